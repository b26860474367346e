// Package rgwadmin talks to an object store's gateways.
//
// It does not use go-ceph's client, which puts users' secret keys in URLs. The gateways log every URL.
package rgwadmin

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sigv4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/rookery-io/rookery/internal/audit"
)

const (
	timeout  = 20 * time.Second
	maxReply = 16 << 20
)

// Keys are a pair of S3 keys.
type Keys struct {
	Access string `json:"access_key"`
	Secret string `json:"secret_key"`
}

// NewKeys returns a random pair of keys.
func NewKeys() Keys { return Keys{Access: rand.Text()[:20], Secret: (rand.Text() + rand.Text())[:40]} }

// Client sends signed requests to one store.
type Client struct {
	Address netip.AddrPort
	// Namespace is the namespace of the Service that has this Address. It is empty for an external gateway.
	Namespace string
	// Certificates lists the Fingerprint of each certificate that a gateway may present. If empty, HTTP is used.
	Certificates []string
	Keys         Keys
}

// Fingerprint returns the SHA-256 hash of a certificate in DER form.
func Fingerprint(der []byte) string {
	sum := sha256.Sum256(der)
	return hex.EncodeToString(sum[:])
}

// Error is a gateway's reply to a request that failed.
type Error struct {
	Status int
	Code   string
}

func (e *Error) Error() string { return fmt.Sprintf("the gateway answers %d %s", e.Status, e.Code) }

// HasStatus reports whether err is a gateway's reply with this HTTP status.
func HasStatus(err error, status int) bool {
	var e *Error
	return errors.As(err, &e) && e.Status == status
}

// unlessAbsent ignores a NoSuch error. It keeps any other 404, which may mean that the gateway lacks the API.
func unlessAbsent(err error) error {
	var e *Error
	if errors.As(err, &e) && e.Status == http.StatusNotFound && strings.HasPrefix(e.Code, "NoSuch") {
		return nil
	}
	return err
}

// Dialer opens a TCP connection to the address of a Service in a namespace.
type Dialer func(namespace string, address netip.AddrPort) (net.Conn, error)

type dialerKey struct{}

// WithDialer returns a context whose requests reach a Service through dial, for use outside the Kubernetes cluster.
func WithDialer(ctx context.Context, dial Dialer) context.Context {
	return context.WithValue(ctx, dialerKey{}, dial)
}

func (c *Client) transport(ctx context.Context) *http.Transport {
	// Requests are rare, so a kept connection would often lead to a gateway that has stopped.
	t := &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{
		// The certificate is pinned instead, because it need not name the Service or come from a known authority.
		InsecureSkipVerify: true, //nolint:gosec // see VerifyConnection
		VerifyConnection: func(state tls.ConnectionState) error {
			if !slices.Contains(c.Certificates, Fingerprint(state.PeerCertificates[0].Raw)) {
				return errors.New("its certificate is not one of the certificates configured for the store")
			}
			return nil
		},
	}}
	if dial, found := ctx.Value(dialerKey{}).(Dialer); found && c.Namespace != "" {
		t.DialContext = func(context.Context, string, string) (net.Conn, error) { return dial(c.Namespace, c.Address) }
	}
	return t
}

// request is one call to a gateway. A GET is a read, and any other method is a write.
type request struct {
	// verb and subject describe the request in errors and audit records, as in "delete" and "bucket photos".
	verb, subject string

	method, path string
	query        url.Values
	body         []byte
}

// do sends a request, and reports it if it is a write. In a dry run, a write is reported and not sent.
func (c *Client) do(ctx context.Context, r request) (reply []byte, err error) {
	description, isWrite := r.verb+" "+r.subject, r.method != http.MethodGet
	if skip := isWrite && audit.DryRun(ctx); !skip {
		if reply, err = c.send(ctx, r); err != nil {
			return nil, fmt.Errorf("%s: %w", description, err)
		}
	}
	if isWrite {
		audit.Report(ctx, audit.Write{Verb: r.verb, Subject: r.subject, Description: description})
	}
	return reply, nil
}

func (c *Client) send(ctx context.Context, r request) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	target := url.URL{Scheme: "http", Host: c.Address.String(), Path: r.path, RawQuery: r.query.Encode()}
	if len(c.Certificates) > 0 {
		target.Scheme = "https"
	}
	req, err := http.NewRequestWithContext(ctx, r.method, target.String(), bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	hash := Fingerprint(r.body)
	req.Header.Set("X-Amz-Content-Sha256", hash)
	credentials := aws.Credentials{AccessKeyID: c.Keys.Access, SecretAccessKey: c.Keys.Secret}
	if err := sigv4.NewSigner().SignHTTP(ctx, credentials, req, hash, "s3", "us-east-1", time.Now()); err != nil {
		return nil, err
	}

	resp, err := c.transport(ctx).RoundTrip(req)
	if op := (*net.OpError)(nil); errors.As(err, &op) {
		// Leave out the local port, which would change the status message on every reconcile.
		err = op.Err
	}
	if err != nil {
		return nil, fmt.Errorf("the gateway at %s does not answer: %w", c.Address, err)
	}
	defer func() { _ = resp.Body.Close() }()
	reply, err := io.ReadAll(io.LimitReader(resp.Body, maxReply))
	if err == nil && resp.StatusCode >= http.StatusMultipleChoices {
		var failure struct{ Code string }
		if json.Unmarshal(reply, &failure) != nil {
			_ = xml.Unmarshal(reply, &failure) // S3 errors are XML; any other format leaves the code empty
		}
		err = &Error{Status: resp.StatusCode, Code: failure.Code}
	}
	return reply, err
}

// get reads a document from the admin API. It returns nil if there is none.
func get[T any](ctx context.Context, c *Client, subject, path string, query url.Values) (document *T, err error) {
	r := request{verb: "read", subject: subject, method: http.MethodGet, path: "/admin/" + path, query: query}
	reply, err := c.do(ctx, r)
	if err != nil {
		return nil, unlessAbsent(err)
	}
	if err := json.Unmarshal(reply, &document); err != nil {
		return nil, fmt.Errorf("read %s: %w", subject, err)
	}
	return document, nil
}

// Ping succeeds if a gateway replies with anything other than a server error.
func (c *Client) Ping(ctx context.Context) error {
	_, err := c.send(ctx, request{method: http.MethodGet, path: "/"})
	if e := (*Error)(nil); errors.As(err, &e) && e.Status < http.StatusInternalServerError {
		return nil
	}
	return err
}
