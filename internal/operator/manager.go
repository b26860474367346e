package operator

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	controllers "github.com/rookery-io/rookery/controllers/ceph"
	"github.com/rookery-io/rookery/controllers/edgefs"
	"github.com/rookery-io/rookery/controllers/objectbucket"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/bucket"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	csiv1 "github.com/rookery-io/rookery/internal/daemon/ceph/csi/v1"
	mcs "github.com/rookery-io/rookery/internal/daemon/ceph/export/v1alpha1"
	monitoringv1 "github.com/rookery-io/rookery/internal/daemon/ceph/monitoring/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/pass"
	"github.com/rookery-io/rookery/internal/operator/metrics"
)

const (
	// LeaseName is the Lease that the leader holds, in the operator's namespace.
	LeaseName = "rookery-leader"

	maxLog = 8 << 20
)

// NewScheme has the kinds that the operator reads or writes.
func NewScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(corev1.AddToScheme, appsv1.AddToScheme, batchv1.AddToScheme, policyv1.AddToScheme,
		admissionv1.AddToScheme, apiextensionsv1.AddToScheme, storagev1.AddToScheme, rbacv1.AddToScheme,
		cephv1.AddToScheme, edgefsv1.AddToScheme, bucketv1.AddToScheme, csiv1.AddToScheme, monitoringv1.AddToScheme,
		mcs.AddToScheme, discoveryv1.AddToScheme)
	utilruntime.Must(builder.AddToScheme(scheme))
	return scheme
}

// runManager builds and runs a manager. It returns after closing the manager's ports and Ceph connections.
func (o *operator) runManager(ctx context.Context, settings Settings, served apis, settingsChanged *kube.Signal) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	scheme := NewScheme()
	live, err := client.New(o.Config, client.Options{Scheme: scheme, HTTPClient: o.http})
	if err != nil {
		return err
	}
	if err := o.awaitCRDs(ctx, live, served); err != nil {
		return err
	}

	options := o.managerOptions(scheme, settings, served)
	stores := &kube.Stores{}
	options.Cache.NewInformer = stores.NewInformer
	measures := metrics.New()
	options.Metrics = measures.Server(cmp.Or(o.MetricsAddress, "0"), o.clientset)
	certs := &certificates{operator: o, api: live, loaded: make(chan struct{})}
	if options.WebhookServer, err = o.webhookServer(certs); err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(o.Config, options)
	if err != nil {
		return err
	}

	measures.Reader, measures.Elected, measures.Kinds = mgr.GetCache(), mgr.Elected(), served.kinds(scheme)

	stores.Indexer = mgr.GetFieldIndexer()
	reachability := &kube.Signal{}
	k := &kube.Client{
		Client: mgr.GetClient(), Live: live, Recorder: o.recorder, Logs: o.podLogs(),
		Named: kube.NewNamedObjects(o.clientset.CoreV1().RESTClient()), Stores: stores,
	}
	env, buckets, edge := o.newEnvs(k, ceph.NewConnections(o.Dial, reachability.Send), settings, served)
	env.Reachability, env.SettingsChanged, edge.SettingsChanged = reachability, settingsChanged, settingsChanged
	env.Ceph.Timed, env.Ceph.Dropped = measures.Time, measures.Forget
	defer env.Ceph.Close()
	err = mgr.Add(env.Kube.Named)
	if served.Ceph {
		err = errors.Join(err, controllers.Setup(mgr, env))
	}
	if served.Buckets {
		err = errors.Join(err, objectbucket.Setup(mgr, buckets))
	}
	if served.EdgeFS {
		err = errors.Join(err, edgefs.Setup(mgr, edge))
	}
	if err != nil {
		return err
	}
	o.Log.Info("serving the groups whose CRDs are all installed", "ceph", served.Ceph, "edgefs", served.EdgeFS)
	ready := func(*http.Request) error { return nil }
	if options.WebhookServer != nil {
		ready = options.WebhookServer.StartedChecker()
		err := errors.Join(cephv1.SetupWebhooks(mgr), edgefsv1.SetupWebhooks(mgr), objectbucket.SetupWebhooks(mgr, buckets))
		if err != nil {
			return err
		}
		if o.WebhookCertDir == "" {
			if err := mgr.Add(certs); err != nil {
				return err
			}
		}
	}
	o.ready.Store(&ready)
	defer o.ready.Store(nil)
	return mgr.Start(ctx)
}

// newEnvs builds what the reconcilers of each API group share.
func (o *operator) newEnvs(
	k *kube.Client, connections *ceph.Connections, settings Settings, served apis,
) (*controllers.Env, *objectbucket.Env, *edgefs.Env) {
	watched := settings.watched(o.Namespace)
	env := &controllers.Env{
		Kube: k, Ceph: connections, OperatorNamespace: o.Namespace, ReconcileTimeout: o.ReconcileTimeout,
		Resync: cmp.Or(o.Resync, controllers.Resync), NodeImage: o.nodeImage,
		AllowLoopDevices:       func() bool { return o.settings.Load().AllowLoopDevices },
		HostPathsNeedPrivilege: func() bool { return o.settings.Load().HostPathsNeedPrivilege },
		Discovery:              func() scope.Discovery { return o.settings.Load().Discovery },
		Watches:                func(namespace string) bool { return watched == nil || slices.Contains(watched, namespace) },
		AllowsClaimField: func(name string) bool {
			return slices.Contains(strings.Split(o.settings.Load().ClaimFields, ","), name)
		},
		Buckets: served.Buckets, ServiceMonitors: served.ServiceMonitors, ServiceExports: served.ServiceExports,
		Reservations: &disks.Registry{Kube: k, Namespace: o.Namespace},
		CSI: csi.Drivers{
			Kube: k, Namespace: cmp.Or(settings.CSINamespace, o.Namespace),
			Installed: served.CSI, DriversServed: served.Drivers,
		},
	}
	env.ForManager()
	buckets := &objectbucket.Env{
		Env: env.InAllNamespaces(), Provisioner: bucket.Provisioner{Prefix: settings.BucketPrefix, Watches: env.Watches},
		Uninstalling: func(ctx context.Context) (bool, error) { return uninstalling(ctx, k.Live) },
	}
	return env, buckets, &edgefs.Env{
		Frame: pass.Frame{Kube: k, Timeout: o.ReconcileTimeout}, Reservations: env.Reservations, Watches: env.Watches,
		AllowLoopDevices: env.AllowLoopDevices, HostPathsNeedPrivilege: env.HostPathsNeedPrivilege,
		ScanImage: o.scanImage, NodeImage: o.nodeImage,
	}
}

func (o *operator) managerOptions(scheme *runtime.Scheme, settings Settings, served apis) ctrl.Options {
	ours := cache.ByObject{Label: labels.SelectorFromSet(labels.Set{kube.LabelManagedBy: kube.ManagedBy})}
	// OBCs with their Secrets, ConfigMaps, topics and notifications, and the CSI resources, may be in namespaces that
	// are not otherwise watched.
	everywhere := func(by cache.ByObject) cache.ByObject {
		by.Namespaces = map[string]cache.Config{}
		return by
	}
	options := ctrl.Options{
		Scheme: scheme,
		Logger: o.Log,
		Cache: cache.Options{
			HTTPClient:       o.http,
			DefaultTransform: cache.TransformStripManagedFields(),
			ByObject: map[client.Object]cache.ByObject{
				&appsv1.Deployment{}:  {Label: ours.Label, Transform: new(sharing).slimDeployment},
				&appsv1.StatefulSet{}: ours, &batchv1.Job{}: ours,
				&policyv1.PodDisruptionBudget{}: ours, &corev1.Service{}: ours, &corev1.PersistentVolumeClaim{}: ours,
				&corev1.ServiceAccount{}: ours, &rbacv1.Role{}: ours, &rbacv1.RoleBinding{}: ours, &appsv1.DaemonSet{}: ours,
				&discoveryv1.EndpointSlice{}: ours,
				&corev1.Secret{}:             everywhere(ours), &corev1.ConfigMap{}: everywhere(ours),
				&corev1.Node{}: {Transform: slimNode}, &corev1.Pod{}: {Label: ours.Label, Transform: slimPod},
			},
		},
		Client: client.Options{HTTPClient: o.http, Cache: &client.CacheOptions{EnableReadYourWritesConsistency: new(true)}},
		// Each reload registers the same controllers again.
		Controller: config.Controller{SkipNameValidation: new(true)},

		PprofBindAddress: o.PprofAddress,

		LeaderElection:                o.LeaderElect,
		LeaderElectionID:              LeaseName,
		LeaderElectionNamespace:       o.Namespace,
		LeaderElectionReleaseOnCancel: true,
		GracefulShutdownTimeout:       new(20 * time.Second),
	}
	if served.Ceph {
		options.Cache.ByObject[&cephv1.CephBucketTopic{}] = everywhere(cache.ByObject{})
		options.Cache.ByObject[&cephv1.CephBucketNotification{}] = everywhere(cache.ByObject{})
	}
	if served.Buckets {
		options.Cache.ByObject[&bucketv1.ObjectBucketClaim{}] = everywhere(cache.ByObject{})
	}
	if served.ServiceMonitors {
		options.Cache.ByObject[&monitoringv1.ServiceMonitor{}] = ours
	}
	if served.ServiceExports {
		options.Cache.ByObject[&mcs.ServiceExport{}] = ours
	}
	if served.CSI {
		options.Cache.ByObject[&csiv1.CephConnection{}] = everywhere(ours)
		options.Cache.ByObject[&csiv1.ClientProfile{}] = everywhere(ours)
	}
	if served.Drivers {
		options.Cache.ByObject[&csiv1.Driver{}] = everywhere(cache.ByObject{})
	}
	if watched := settings.watched(o.Namespace); watched != nil {
		options.Cache.DefaultNamespaces = map[string]cache.Config{}
		for _, namespace := range watched {
			options.Cache.DefaultNamespaces[namespace] = cache.Config{}
		}
	}
	return options
}

func (o *operator) webhookServer(certs *certificates) (server webhook.Server, err error) {
	if o.WebhookAddress == "0" {
		return server, nil
	}
	options := webhook.Options{CertDir: o.WebhookCertDir}
	var port string
	if options.Host, port, err = net.SplitHostPort(o.WebhookAddress); err == nil {
		options.Port, err = strconv.Atoi(port)
	}
	if err != nil {
		return nil, fmt.Errorf("--webhook-bind-address must look like :9443: %w", err)
	}
	if o.WebhookCertDir == "" {
		options.TLSOpts = []func(*tls.Config){func(c *tls.Config) { c.GetCertificate = certs.current }}
	}
	return webhook.NewServer(options), nil
}

func (o *operator) podLogs() kube.LogReader {
	if o.Logs != nil {
		return o.Logs
	}
	return func(ctx context.Context, pod *corev1.Pod) ([]byte, error) {
		options := &corev1.PodLogOptions{Container: pod.Spec.Containers[0].Name, LimitBytes: new(int64(maxLog))}
		return o.clientset.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, options).DoRaw(ctx)
	}
}

// nodeImage returns the image that Jobs copy rookery-node from, or "" if it is not known.
func (o *operator) nodeImage(ctx context.Context) string {
	if image := o.settings.Load().NodeImage; image != "" {
		return image
	}
	if image := o.ownImage.Load(); image != nil {
		return *image
	}
	// The pod says which image runs, however the operator was installed.
	name := cmp.Or(o.Getenv("POD_NAME"), o.Getenv("HOSTNAME"))
	pod, err := o.clientset.CoreV1().Pods(o.Namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		o.Log.Error(err, "cannot read the operator's own pod, to find its image")
		return ""
	}
	own := max(slices.IndexFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == "manager" }), 0)
	o.ownImage.Store(&pod.Spec.Containers[own].Image)
	return pod.Spec.Containers[own].Image
}

// scanImage returns the image in which EdgeFS's disk scans run.
func (o *operator) scanImage(ctx context.Context) (string, error) {
	return cmp.Or(o.settings.Load().DiscoveryImage, o.nodeImage(ctx)), nil
}
