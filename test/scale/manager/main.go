// Manager is the operator with the simulated world in place of Ceph. It prints each API request that it makes, and
// serves profiles.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/rpc"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	uberzap "go.uber.org/zap"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/test/scale/remote"
)

type printing struct{ next http.RoundTripper }

func (p printing) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Query().Get("watch") != "true" {
		fmt.Println(req.Method, req.URL.Path)
	}
	return p.next.RoundTrip(req)
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	o := operator.Options{
		LogLevel: uberzap.NewAtomicLevel(), Getenv: os.Getenv, ReconcileTimeout: time.Minute, ProbeAddress: "0",
	}
	flag.StringVar(&o.Namespace, "namespace", "", "the operator's own namespace")
	flag.StringVar(&o.WebhookAddress, "webhooks", "0", "where to serve the webhooks")
	flag.StringVar(&o.PprofAddress, "profiles", "0", "where to serve /debug/pprof")
	flag.DurationVar(&o.Resync, "resync", 0, "how often child resources check for drift")
	counts := flag.String("metrics", "", "where to serve controller-runtime's metrics, without authentication")
	flag.BoolFunc("no-heap-profile", "sample no allocations, because the samples take more and more memory",
		func(string) error { runtime.MemProfileRate = 0; return nil })
	world := flag.String("world", "", "the world's address")
	flag.Parse()

	connection, err := rpc.Dial("tcp", *world)
	if err != nil {
		return err
	}
	o.Dial, o.Logs = remote.Client{RPC: connection}.Dial, remote.Client{RPC: connection}.Log
	o.Log = zap.New(zap.Level(o.LogLevel), zap.StacktraceLevel(uberzap.DPanicLevel))
	ctrl.SetLogger(o.Log)
	klog.SetLogger(o.Log)
	if o.Config, err = ctrl.GetConfig(); err != nil {
		return err
	}
	o.Config.Wrap(func(next http.RoundTripper) http.RoundTripper { return printing{next} })

	if *counts != "" {
		server := &http.Server{Addr: *counts, Handler: promhttp.HandlerFor(metrics.Registry, promhttp.HandlerOpts{})}
		go func() { log.Fatal(server.ListenAndServe()) }()
	}

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	operator.LimitGarbage(o.Log)
	return operator.Run(ctx, o)
}
