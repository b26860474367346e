// Package operator runs the process: settings, CRDs, certificates, and a manager that can be replaced.
package operator

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
)

// Options are fixed for the life of the process.
type Options struct {
	Config *rest.Config
	// Namespace is the operator's own.
	Namespace   string
	InstallCRDs bool
	LeaderElect bool
	// An address of "0" serves nothing.
	ProbeAddress   string
	WebhookAddress string
	MetricsAddress string
	PprofAddress   string
	// WebhookCertDir contains a certificate that another program manages. If empty, the operator creates a certificate.
	WebhookCertDir string

	Log      logr.Logger
	LogLevel zap.AtomicLevel
	Getenv   func(string) string
	// Reload replaces the manager each time it receives a signal.
	Reload           <-chan os.Signal
	ReconcileTimeout time.Duration
	// Resync is how often a child resource checks Ceph for drift. The default is a minute.
	Resync time.Duration

	Dial ceph.Dialer
	// Logs replaces the reading of pod logs, for an API server that has no kubelets.
	Logs kube.LogReader
}

// restartDelay is the pause before a new manager replaces a manager that has failed.
const restartDelay = 2 * time.Second

// operator has the state that remains when a manager is replaced.
type operator struct {
	Options
	http      *http.Client
	clientset kubernetes.Interface
	recorder  events.EventRecorder

	configMap                                              *kube.Single[*corev1.ConfigMap]
	ceph, edgefs, buckets, csi, drivers, monitors, exports optionalGroup
	// edited signals a change to the settings or to an optional CRD.
	edited   chan struct{}
	settings atomic.Pointer[Settings]
	problems []string
	ownImage atomic.Pointer[string]

	// ready is the current manager's readiness check, or nil between managers.
	ready atomic.Pointer[func(*http.Request) error]
}

// Run serves until ctx ends. It does not return when the API server is unreachable.
func Run(ctx context.Context, options Options) error {
	o := &operator{Options: options, edited: make(chan struct{}, 1)}
	o.Config = rest.CopyConfig(o.Config)
	// No client-side rate limit: the API server's priority and fairness limits requests.
	o.Config.QPS = -1
	// The API server warns about the names of Rook's finalizers, once for every resource.
	o.Config.WarningHandlerWithContext = ctrllog.NewKubeAPIWarningLogger(
		ctrllog.KubeAPIWarningLoggerOptions{Deduplicate: true})
	var err error
	if o.http, err = rest.HTTPClientFor(o.Config); err != nil {
		return fmt.Errorf("set up the API client: %w", err)
	}
	if o.clientset, err = kubernetes.NewForConfigAndClient(o.Config, o.http); err != nil {
		return fmt.Errorf("set up the API client: %w", err)
	}

	var background sync.WaitGroup
	defer background.Wait()
	ctx, cancel := context.WithCancel(logr.NewContext(ctx, o.Log))
	defer cancel()

	broadcaster := events.NewBroadcaster(&events.EventSinkImpl{Interface: o.clientset.EventsV1()})
	defer broadcaster.Shutdown()
	o.recorder = broadcaster.NewRecorder(NewScheme(), "rookery")
	err = errors.Join(broadcaster.StartRecordingToSinkWithContext(ctx),
		o.serveProbes(ctx, &background), o.watchOptional(ctx, &background))
	if err != nil {
		return err
	}
	o.configMap = kube.NewSingle[*corev1.ConfigMap](o.clientset.CoreV1().RESTClient(), "configmaps",
		client.ObjectKey{Namespace: o.Namespace, Name: SettingsConfigMap}, func() { notify(o.edited) })
	background.Go(func() { o.configMap.Run(ctx) })

	for ctx.Err() == nil {
		if err := o.supervise(ctx); err != nil && ctx.Err() == nil {
			o.Log.Error(err, "the manager stopped, and will be started again")
			pause(ctx, restartDelay)
		}
	}
	o.Log.Info("stopped")
	return nil
}

// supervise runs one manager. It returns once the manager has stopped, because it failed or must be replaced.
func (o *operator) supervise(ctx context.Context) error {
	if err := o.refreshSettings(ctx); err != nil {
		return err
	}
	started := *o.settings.Load()
	served, err := o.optionalAPIs(ctx)
	if err != nil {
		return err
	}
	life, stop := context.WithCancel(ctx)
	defer stop()
	changed, done := &kube.Signal{}, make(chan error, 1)
	go func() { done <- o.runManager(life, started, served, changed) }()

	for {
		select {
		case err := <-done:
			if life.Err() != nil && errors.Is(err, context.Canceled) {
				return nil
			}
			return err
		case <-o.Reload:
			o.Log.Info("reloading")
			stop()
		case <-o.edited:
			if now, err := o.optionalAPIs(ctx); err != nil || now != served {
				o.Log.Info("reloading, because CRDs were installed or deleted",
					"ceph", now.Ceph, "edgefs", now.EdgeFS, "buckets", now.Buckets, "csi", now.CSI)
				stop()
			} else if o.refreshSettings(ctx) != nil || o.settings.Load().fixed() != started.fixed() {
				o.Log.Info("reloading, because the watched namespaces changed")
				stop()
			} else {
				changed.Send("")
			}
		}
	}
}

func (o *operator) refreshSettings(ctx context.Context) error {
	configMap, found, err := o.configMap.Get(ctx)
	if err != nil {
		return err
	}
	if !found {
		configMap = &corev1.ConfigMap{}
	}
	last := o.settings.Load()
	now, problems := resolveSettings(last, configMap.Data, o.Getenv)
	o.settings.Store(&now)
	if last == nil || *last != now {
		o.Log.Info("settings", "currentNamespaceOnly", now.CurrentNamespaceOnly, "namespaces", now.Namespaces,
			"logLevel", now.LogLevel, "allowLoopDevices", now.AllowLoopDevices, "csiNamespace", now.CSINamespace,
			"bucketPrefix", now.BucketPrefix, "hostPathsNeedPrivilege", now.HostPathsNeedPrivilege,
			"discoveryImage", now.DiscoveryImage, "nodeImage", now.NodeImage, "discovery", now.Discovery.Runs())
	}
	o.LogLevel.SetLevel(now.LogLevel)
	for _, problem := range problems {
		if !slices.Contains(o.problems, problem) {
			o.Log.Error(nil, problem)
			if found {
				(&kube.Client{Recorder: o.recorder}).Event(configMap, corev1.EventTypeWarning, "BadSetting", problem)
			}
		}
	}
	o.problems = problems
	return nil
}

func notify(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
