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
	"syscall"
	"time"

	uberzap "go.uber.org/zap"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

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

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	return operator.Run(ctx, o)
}
