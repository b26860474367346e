package rgwadmin

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"time"
)

// A gateway that has not accepted a connection after this long counts as down, and the next endpoint is tried.
const dialTimeout = 5 * time.Second

// Fingerprint returns the SHA-256 hash of a certificate in DER form.
func Fingerprint(der []byte) string {
	sum := sha256.Sum256(der)
	return hex.EncodeToString(sum[:])
}

// Dialer opens a TCP connection to the address of a Service in a namespace.
type Dialer func(namespace string, address netip.AddrPort) (net.Conn, error)

type dialerKey struct{}

// WithDialer returns a context whose requests reach a Service through dial, for use outside the Kubernetes cluster.
func WithDialer(ctx context.Context, dial Dialer) context.Context {
	return context.WithValue(ctx, dialerKey{}, dial)
}

func (c *Client) endpoints() []string {
	switch {
	case c.peer != "":
		return c.peerEndpoints
	case len(c.Certificates) > 0:
		return []string{"https://" + c.Address.String()}
	default:
		return []string{"http://" + c.Address.String()}
	}
}

func (c *Client) transport(ctx context.Context) *http.Transport {
	if c.kept != nil {
		return c.kept
	}
	// Requests are rare, so a kept connection would often lead to a gateway that has stopped.
	t := &http.Transport{DisableKeepAlives: true, DialContext: (&net.Dialer{Timeout: dialTimeout}).DialContext}
	if c.peer != "" {
		t.TLSClientConfig = &tls.Config{RootCAs: c.Authorities, MinVersion: tls.VersionTLS12}
		return t
	}
	t.TLSClientConfig = &tls.Config{
		// The certificate is pinned instead, because it need not name the Service or come from a known authority.
		InsecureSkipVerify: true, //nolint:gosec // see VerifyConnection
		VerifyConnection: func(state tls.ConnectionState) error {
			if !slices.Contains(c.Certificates, Fingerprint(state.PeerCertificates[0].Raw)) {
				return errors.New("its certificate is not one of the certificates configured for the store")
			}
			return nil
		},
	}
	if dial, found := ctx.Value(dialerKey{}).(Dialer); found && c.Namespace != "" {
		t.DialContext = func(context.Context, string, string) (net.Conn, error) { return dial(c.Namespace, c.Address) }
	}
	return t
}

// keepingConnections returns a client for many requests in a row. Call done afterwards.
func (c *Client) keepingConnections(ctx context.Context, connections int) (kept *Client, done func()) {
	kept = new(*c)
	kept.kept = c.transport(ctx)
	kept.kept.DisableKeepAlives, kept.kept.MaxIdleConnsPerHost = false, connections
	return kept, kept.kept.CloseIdleConnections
}
