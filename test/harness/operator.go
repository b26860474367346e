package harness

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	uberzap "go.uber.org/zap"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/operator"
)

// Operator is a running operator, whose log and API requests are recorded.
type Operator struct {
	// WebhookAddress is where the plane calls its webhooks.
	WebhookAddress string

	stop   func() error
	reload chan os.Signal

	mu       sync.Mutex
	log      bytes.Buffer
	requests []string
	fault    Fault
	watches  []io.Closer
}

// Fault may answer a request in the API server's place. It returns nil twice to let the request through.
type Fault func(*http.Request) (*http.Response, error)

// StartOperator runs the operator as it is shipped, watching all namespaces. The world may be nil.
func (p *Plane) StartOperator(world *World, fault Fault, adjust ...func(*operator.Options)) *Operator {
	o := &Operator{reload: make(chan os.Signal, 1), fault: fault, WebhookAddress: p.webhookAddress}
	options := operator.Options{
		Config: rest.CopyConfig(p.operator.Config()), Namespace: Namespace, ProbeAddress: "0",
		WebhookAddress: p.webhookAddress,
		LogLevel:       uberzap.NewAtomicLevel(), Reload: o.reload, ReconcileTimeout: time.Minute,
		Getenv: func(name string) string {
			return map[string]string{
				"ROOK_CURRENT_NAMESPACE_ONLY": "false", "ROOKERY_NODE_IMAGE": "example.invalid/rookery:1",
			}[name]
		},
		Dial: func(ceph.Target) (ceph.Conn, error) { return nil, &ceph.Error{Errno: syscall.ETIMEDOUT} },
	}
	if world != nil {
		options.Dial, options.Logs = world.Dialer(nil), world.PodLog
	}
	options.Log = zap.New(zap.WriteTo(o), zap.Level(options.LogLevel), zap.StacktraceLevel(uberzap.DPanicLevel))
	options.Config.Wrap(func(next http.RoundTripper) http.RoundTripper { return tap{o, next} })
	for _, change := range adjust {
		change(&options)
	}

	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- operator.Run(ctx, options) }()
	o.stop = sync.OnceValue(func() error {
		cancel()
		select {
		case err := <-done:
			return err
		case <-time.After(30 * time.Second):
			return errors.New("the operator did not stop")
		}
	})
	return o
}

// Stop stops the operator, as SIGTERM does.
func (o *Operator) Stop() error { return o.stop() }

// Reload reloads the operator, as SIGHUP does.
func (o *Operator) Reload() { o.reload <- syscall.SIGHUP }

func (o *Operator) Write(line []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.log.Write(line)
}

// Log is everything logged so far.
func (o *Operator) Log() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.log.String()
}

// Requests lists "METHOD path" for each request so far whose path contains the text, except watches, leases and Events.
func (o *Operator) Requests(text string) []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(o.requests), func(r string) bool { return !strings.Contains(r, text) })
}

// SetFault installs a fault, or removes it for nil, and breaks every open watch.
func (o *Operator) SetFault(fault Fault) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.fault = fault
	for _, watch := range o.watches {
		_ = watch.Close()
	}
	o.watches = nil
}

// IsWork tells the requests of reconcilers from watches, leases and Events.
func IsWork(req *http.Request) bool {
	return req.URL.Query().Get("watch") != "true" && !strings.Contains(req.URL.Path, "/leases") &&
		!strings.Contains(req.URL.Path, "/events")
}

type tap struct {
	*Operator
	next http.RoundTripper
}

func (t tap) RoundTrip(req *http.Request) (*http.Response, error) {
	t.mu.Lock()
	fault := t.fault
	if IsWork(req) {
		t.requests = append(t.requests, req.Method+" "+req.URL.Path)
	}
	t.mu.Unlock()
	if fault != nil {
		if resp, err := fault(req); resp != nil || err != nil {
			return resp, err
		}
	}
	resp, err := t.next.RoundTrip(req)
	if err == nil && req.URL.Query().Get("watch") == "true" {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.watches = append(t.watches, resp.Body)
	}
	return resp, err
}
