// Rookery is a Kubernetes operator for Ceph and EdgeFS.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	uberzap "go.uber.org/zap"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"github.com/rookery-io/rookery/internal/ceph/librados"
	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/internal/release"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "rookery:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	o := operator.Options{LogLevel: uberzap.NewAtomicLevel(), Getenv: os.Getenv, PassTimeout: time.Minute, Dial: librados.Dial}
	inPod, _ := os.ReadFile("/var/run/secrets/kubernetes.io/serviceaccount/namespace")
	flag.StringVar(&o.Namespace, "namespace", cmp.Or(os.Getenv("POD_NAMESPACE"), strings.TrimSpace(string(inPod)), "rookery-system"),
		"the operator's own namespace, for its settings, lease and certificate")
	flag.BoolVar(&o.InstallCRDs, "install-crds", false, "register the CRDs instead of waiting for them")
	flag.BoolVar(&o.LeaderElect, "leader-elect", true, "act only while holding the lease")
	flag.StringVar(&o.ProbeAddress, "health-probe-bind-address", ":8081", "where to serve /healthz and /readyz; 0 for nowhere")
	flag.StringVar(&o.WebhookAddress, "webhook-bind-address", ":9443", "where to serve the webhooks; 0 for nowhere")
	flag.StringVar(&o.MetricsAddress, "metrics-bind-address", "0", "where to serve /metrics, over TLS; 0 for nowhere")
	flag.StringVar(&o.PprofAddress, "pprof-bind-address", "0", "where to serve /debug/pprof, with no authentication; 0 for nowhere")
	flag.StringVar(&o.WebhookCertDir, "webhook-cert-dir", "", "a directory with tls.crt and tls.key; if empty, the operator makes its own certificate")
	version := flag.Bool("version", false, "print the release and exit")
	flag.Parse()
	if *version {
		fmt.Println("rookery", release.Version)
		return nil
	}

	reload := make(chan os.Signal, 1)
	signal.Notify(reload, syscall.SIGHUP)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	o.Reload = reload
	o.Log = zap.New(zap.Level(o.LogLevel), zap.StacktraceLevel(uberzap.DPanicLevel))
	ctrl.SetLogger(o.Log)
	klog.SetLogger(o.Log)
	if o.Config, err = ctrl.GetConfig(); err != nil {
		return fmt.Errorf("find the cluster; set KUBECONFIG or --kubeconfig: %w", err)
	}
	o.Log.Info("starting", "version", release.Version, "namespace", o.Namespace)
	return operator.Run(ctx, o)
}
