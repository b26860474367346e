package operator

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"
)

// serveProbes runs outside the manager, so that a reload or a wait for CRDs does not get the process killed.
func (o *operator) serveProbes(ctx context.Context, background *sync.WaitGroup) error {
	if o.ProbeAddress == "0" {
		return nil
	}
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", o.ProbeAddress)
	if err != nil {
		return fmt.Errorf("serve the health probes: %w", err)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/healthz", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("/readyz", func(w http.ResponseWriter, req *http.Request) {
		err := errors.New("the manager is not running")
		if ready := o.ready.Load(); ready != nil {
			err = (*ready)(req)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		}
	})
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 5 * time.Second}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	background.Go(func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			o.Log.Error(err, "the health probes are no longer served")
		}
	})
	return nil
}
