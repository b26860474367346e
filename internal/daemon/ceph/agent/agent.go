// Package agent runs the helpers on each node that has a daemon: the crash collector, the log collector and ceph-exporter.
// They hold no state, so they are not part of any rollout.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/monitoring"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	labelNode            = "node_name"
	annotationGeneration = "rookery.io/key-generation"
)

// agent is one sort of helper.
type agent struct {
	component cephv1.Component
	wanted    bool
	// user is nil for one that needs no key. secret holds it.
	user   *ceph.User
	secret string
	run    func(*workload.Pod)
}

func (a *agent) app() string { return "rook-ceph-" + string(a.component) }

// Ensure keeps the helpers. They start once the cluster has been Ready, so as not to hold that up, and only ever degrade it.
func Ensure(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, client *ceph.Client, r *status.Report) {
	if c.Object.Status.FirstReady == nil || c.Spec.DataDirHostPath == "" {
		return
	}
	spec, tools, logs := c.Spec, c.Object.Status.Tools, c.Spec.LogCollector
	settings := ptr.Deref(spec.Monitoring.Exporter, cephv1.ExporterSpec{})
	port := corev1.ContainerPort{Name: "http-metrics", Protocol: corev1.ProtocolTCP, ContainerPort: cmp.Or(settings.Port, 9926)}
	exporter := &agent{
		component: cephv1.ComponentExporter, wanted: tools.Exporter && !spec.Monitoring.MetricsDisabled, secret: "rook-ceph-exporter-keyring",
		user: &ceph.User{Entity: "client.ceph-exporter", Caps: ceph.Caps{"mon": "profile ceph-exporter", "mgr": "allow r", "osd": "allow r", "mds": "allow r"}},
		run: func(pod *workload.Pod) {
			pod.Run("exporter.sh")
			pod.Flag("exporter-http-port", fmt.Sprint(port.ContainerPort))
			pod.Flag("exporter-prio-limit", fmt.Sprint(ptr.Deref(settings.PerfCountersPrioLimit, 5)))
			pod.Flag("exporter-stats-period", fmt.Sprint(ptr.Deref(settings.StatsPeriodSeconds, 5)))
			pod.Container().Ports = []corev1.ContainerPort{port}
		},
	}
	for _, a := range []*agent{exporter, {
		component: cephv1.ComponentCrashCollector, wanted: !ptr.Deref(spec.CrashCollector.Disable, false), secret: "rook-ceph-crash-collector-keyring",
		user: &ceph.User{Entity: "client.crash", Caps: ceph.Caps{"mon": "allow profile crash", "mgr": "allow profile crash"}},
		run:  func(pod *workload.Pod) { pod.Run("crash.sh") },
	}, {
		component: cephv1.ComponentLogCollector, wanted: logs.Enabled,
		run: func(pod *workload.Pod) {
			pod.Run("rotate.py", cmp.Or(logs.Periodicity, "daily"), fmt.Sprint(cmp.Or(logs.MaxLogSize, &resource.Quantity{}).Value()))
		},
	}} {
		if err := a.ensure(ctx, k, c, snap, client, r); err != nil {
			r.Degrade("HelperFailing", "%s: %v", a.app(), err)
		}
	}
	labels := map[string]string{scope.LabelApp: exporter.app(), scope.LabelCluster: c.Namespace}
	service := &corev1.Service{ObjectMeta: c.Owner().Meta(exporter.app(), labels), Spec: corev1.ServiceSpec{
		Selector: labels, IPFamilies: c.IPFamilies(),
		Ports: []corev1.ServicePort{{Name: "ceph-exporter-http-metrics", Protocol: port.Protocol, Port: port.ContainerPort, TargetPort: intstr.FromInt32(port.ContainerPort)}},
	}}
	var err error
	if exporter.wanted {
		_, err = kube.Apply(ctx, k, service)
	} else {
		err = k.RemoveNamed(ctx, c.Namespace, service.Name, &corev1.Service{})
	}
	if err != nil {
		r.Degrade("HelperFailing", "%v", err)
	}
	monitoring.Ensure(ctx, k, c, service, exporter.component, exporter.wanted, r)
}

// hosts lists the nodes that have a daemon, or that one is pinned to.
func hosts(snap *scope.Snapshot) sets.Set[string] {
	names := sets.New[string]()
	note := func(labels map[string]string, name string) {
		if node := snap.Node(name); name != "" && labels[scope.LabelDaemonType] != "" && node != nil {
			names.Insert(kube.Hostname(node))
		}
	}
	for i := range snap.Pods {
		note(snap.Pods[i].Labels, snap.Pods[i].Spec.NodeName)
	}
	for i := range snap.Deployments {
		note(snap.Deployments[i].Labels, snap.Deployments[i].Spec.Template.Spec.NodeSelector[corev1.LabelHostname])
	}
	return names
}

func (a *agent) ensure(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, client *ceph.Client, r *status.Report) (err error) {
	wanted := sets.New[string]()
	if a.wanted {
		if err := a.ensureKey(ctx, k, c, client); err != nil {
			return err
		}
		for _, hostname := range sets.List(hosts(snap)) {
			desired := a.newDeployment(c, hostname)
			wanted.Insert(desired.Name)
			if live := snap.Deployment(desired.Name); !workload.DoNotReconcile(live) && !workload.HasRookTemplate(live) {
				workload.KeepRevision(desired, live, snap)
				_, failed := kube.Apply(ctx, k, desired)
				err = errors.Join(err, failed)
			}
		}
	}
	for i := range snap.Deployments {
		if d := &snap.Deployments[i]; d.Labels[scope.LabelApp] == a.app() && !wanted.Has(d.Name) && !workload.DoNotReconcile(d) {
			err = errors.Join(err, k.Remove(ctx, d))
		}
	}
	for i := range snap.Pods {
		pod := &snap.Pods[i]
		// A node that is drained or down has nothing to collect.
		if problem := kube.PodProblem(pod); pod.Labels[scope.LabelApp] == a.app() && problem.Cause != kube.NoCause && snap.OnReadyNode(pod) && pod.DeletionTimestamp == nil {
			r.Degrade("HelperFailing", "%s does not run on node %s: %s", a.app(), pod.Spec.NodeName, problem.Text)
		}
	}
	return err
}

// ensureKey lets the helper's key follow those of the daemons.
func (a *agent) ensureKey(ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client) (err error) {
	if a.user == nil {
		return nil
	}
	live := &corev1.Secret{}
	if _, err = k.Find(ctx, c.Namespace, a.secret, live); err == nil {
		*a.user, err = client.EnsureUser(ctx, a.user.Entity, a.user.Caps)
	}
	want := cmp.Or(c.Object.Status.Cephx, &cephv1.ClusterCephxStatus{}).Mgr
	generation, _ := strconv.ParseInt(live.Annotations[annotationGeneration], 10, 64) // a key with no record counts as current
	if err == nil && want.KeyType != "" && (cmp.Or(generation, want.KeyGeneration) < want.KeyGeneration || ceph.KeyTypeOf(a.user.Key) != want.KeyType) {
		a.user.Key, err = client.RotateKey(ctx, a.user.Entity, want.KeyType)
	}
	if err != nil {
		return err
	}
	secret := c.Owner().KeyringSecret(a.secret, *a.user)
	kube.Annotate(secret, annotationGeneration, strconv.FormatInt(want.KeyGeneration, 10))
	_, err = kube.Apply(ctx, k, secret)
	return err
}

func (a *agent) newDeployment(c scope.Cluster, hostname string) *appsv1.Deployment {
	selector := map[string]string{scope.LabelApp: a.app(), labelNode: hostname}
	pod := workload.For(c, a.component).NewPod(string(a.component), selector)
	pod.Container().Image = c.Images.Of(cephv1.ComponentOSD).Image
	a.run(pod)
	// It goes wherever the daemons may, but leaves a node that is drained.
	var tolerations []corev1.Toleration
	for _, component := range append(scope.CoreTypes(), a.component) {
		tolerations = append(tolerations, c.Spec.Placement[component].Tolerations...)
	}
	for _, set := range c.Spec.Storage.StorageClassDeviceSets {
		tolerations = append(tolerations, set.Placement.Tolerations...)
	}
	kube.Place(&pod.Spec, cephv1.Placement{Tolerations: append(tolerations, c.Spec.Placement[cephv1.ComponentAll].Tolerations...)})
	pod.PinToNode(hostname)
	pod.Spec.TerminationGracePeriodSeconds = new(int64(2))
	pod.MountNodeDirs()
	if a.user != nil {
		pod.Connect()
		pod.MountKeyring(a.secret)
		pod.RestartOnKeyChange(a.user.Key)
		pod.Env("ROOK_CEPH_ID", strings.TrimPrefix(a.user.Entity, "client."))
	}
	return &appsv1.Deployment{ObjectMeta: c.Owner().Meta(kube.FitName(a.app()+"-"+hostname), pod.Labels), Spec: appsv1.DeploymentSpec{
		Replicas: new(int32(1)), RevisionHistoryLimit: new(int32(0)), Strategy: appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType},
		Selector: &metav1.LabelSelector{MatchLabels: selector}, Template: pod.PodTemplateSpec,
	}}
}
