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

	"go.uber.org/zap"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/rookery-io/rookery/internal/ceph/librados"
	"github.com/rookery-io/rookery/internal/daemon/ceph/discovery"
	"github.com/rookery-io/rookery/internal/node"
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
	o := operator.Options{
		LogLevel: zap.NewAtomicLevel(), Getenv: os.Getenv, ReconcileTimeout: time.Minute, Dial: librados.Dial,
	}
	inPod, _ := os.ReadFile("/var/run/secrets/kubernetes.io/serviceaccount/namespace")
	namespace := cmp.Or(os.Getenv("POD_NAMESPACE"), strings.TrimSpace(string(inPod)), "rookery-system")
	flag.StringVar(&o.Namespace, "namespace", namespace, "the namespace of the operator's settings, lease and certificate")
	flag.BoolVar(&o.InstallCRDs, "install-crds", false, "install the CRDs instead of waiting for them")
	flag.BoolVar(&o.LeaderElect, "leader-elect", true, "reconcile only while this process is the leader")
	flag.StringVar(&o.ProbeAddress, "health-probe-bind-address", ":8081", "address for /healthz and /readyz; 0 disables")
	flag.StringVar(&o.WebhookAddress, "webhook-bind-address", ":9443", "address for the webhooks; 0 disables")
	flag.StringVar(&o.MetricsAddress, "metrics-bind-address", "0", "address for /metrics, over TLS; 0 disables")
	flag.StringVar(&o.PprofAddress, "pprof-bind-address", "0", "address for /debug/pprof, unauthenticated; 0 disables")
	flag.StringVar(&o.WebhookCertDir, "webhook-cert-dir", "",
		"a directory with tls.crt and tls.key; if empty, the operator creates its own certificate")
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
	// After the first signal, restore the default handling, so that a second signal ends the process immediately.
	context.AfterFunc(ctx, stop)

	o.Reload = reload
	o.Log = operator.NewLogger(os.Stderr, o.LogLevel)
	ctrl.SetLogger(o.Log)
	klog.SetLogger(o.Log)
	if o.Config, err = ctrl.GetConfig(); err != nil {
		return fmt.Errorf("cannot find the Kubernetes cluster; set KUBECONFIG or --kubeconfig: %w", err)
	}
	if flag.Arg(0) == discovery.Command {
		return discovery.Watch(ctrl.LoggerInto(ctx, o.Log), o.Config, os.Getenv, node.New(os.Stdout).Fingerprint)
	}
	o.Log.Info("starting", "version", release.Version, "namespace", o.Namespace)
	operator.LimitGarbage(o.Log)
	return operator.Run(ctx, o)
}
