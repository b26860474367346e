// Package rgwadmin talks to an object store's gateways.
//
// It does not use go-ceph's client, which puts users' secret keys in URLs. The gateways log every URL.
package rgwadmin

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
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

	// Authorities verifies the certificates at another zone's endpoints. If nil, the system's authorities do.
	Authorities *x509.CertPool
	// Master is the realm's master zone, if that is another zone. Only the master may change users and accounts.
	Master *Client

	// peer names another zone, whose URLs in peerEndpoints take the place of Address. They are tried in order.
	peer          string
	peerEndpoints []string
	kept          *http.Transport
}

// Error is a gateway's reply to a request that failed.
type Error struct {
	Status int
	Code   string
	// Message is the gateway's explanation, which is often empty.
	Message string
}

func (e *Error) Error() string {
	text := fmt.Sprintf("the gateway answers %d %s", e.Status, e.Code)
	if e.Message != "" {
		text += fmt.Sprintf(" (%.300s)", e.Message)
	}
	return text
}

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

// request is one call to a gateway. A GET is a read, and any other method is a write unless reads is set.
type request struct {
	// verb and subject describe the request in errors and audit records, as in "delete" and "bucket photos".
	verb, subject string

	method, path string
	query        url.Values
	header       http.Header
	body         []byte
	reads        bool
	// unsignedBody leaves the body out of the signature. For some requests, a gateway answers 501 to a signed body.
	unsignedBody bool
}

// do sends a request, and reports it if it is a write. In a dry run, a write is reported and not sent.
func (c *Client) do(ctx context.Context, r request) (reply []byte, err error) {
	description, isWrite := r.verb+" "+r.subject, r.method != http.MethodGet && !r.reads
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

func (c *Client) send(ctx context.Context, r request) (reply []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var resp *http.Response
	err = fmt.Errorf("the zone %s has no endpoints; give it a store that serves the admin API", c.peer)
	for _, endpoint := range c.endpoints() {
		if resp, err = c.roundTrip(ctx, endpoint, r); err == nil {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	reply, err = io.ReadAll(io.LimitReader(resp.Body, maxReply))
	if err == nil && resp.StatusCode >= http.StatusMultipleChoices {
		err = parseError(resp.StatusCode, reply)
	}
	return reply, err
}

func (c *Client) roundTrip(ctx context.Context, endpoint string, r request) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, r.method, endpoint, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	req.URL.Path, req.URL.RawQuery = r.path, r.query.Encode()
	maps.Copy(req.Header, r.header)
	hash := Fingerprint(r.body)
	if r.unsignedBody {
		hash = "UNSIGNED-PAYLOAD"
	}
	req.Header.Set("X-Amz-Content-Sha256", hash)
	credentials := aws.Credentials{AccessKeyID: c.Keys.Access, SecretAccessKey: c.Keys.Secret}
	if err := sigv4.NewSigner().SignHTTP(ctx, credentials, req, hash, "s3", "us-east-1", time.Now()); err != nil {
		return nil, err
	}

	resp, err := c.transport(ctx).RoundTrip(req)
	// Leave out the local port, which would change the status message on every reconcile.
	if lookup := (*net.DNSError)(nil); errors.As(err, &lookup) {
		err = errors.New("its name cannot be resolved")
	} else if op := (*net.OpError)(nil); errors.As(err, &op) {
		err = op.Err
	}
	if err != nil {
		return nil, fmt.Errorf("the gateway at %s does not answer: %w", req.URL.Host, err)
	}
	return resp, nil
}

// parseError reads the JSON of the admin API, and the XML of S3 and SNS. Any other format leaves the code empty.
func parseError(status int, reply []byte) *Error {
	type details struct{ Code, Message string }
	var failure struct {
		details
		Error details
	}
	if json.Unmarshal(reply, &failure) != nil {
		_ = xml.Unmarshal(reply, &failure)
	}
	found := cmp.Or(failure.Error, failure.details)
	return &Error{Status: status, Code: found.Code, Message: found.Message}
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

// master returns the client that may change the realm's metadata.
func (c *Client) master() *Client { return cmp.Or(c.Master, c) }

// getMetadata is get for a document that the master zone may have, and this zone not yet.
func getMetadata[T any](ctx context.Context, c *Client, subject, path string, query url.Values) (*T, error) {
	if document, err := get[T](ctx, c, subject, path, query); document != nil || err != nil || c.Master == nil {
		return document, err
	}
	return get[T](ctx, c.Master, subject, path, query)
}

// Ping succeeds if a gateway replies with anything other than a server error.
func (c *Client) Ping(ctx context.Context) error {
	_, err := c.send(ctx, request{method: http.MethodGet, path: "/"})
	if e := (*Error)(nil); errors.As(err, &e) && e.Status < http.StatusInternalServerError {
		return nil
	}
	return err
}
