// Package agent runs the agents on each node that has a Ceph daemon: the crash collector, the log collector and
// ceph-exporter. Agents have no state, so they are restarted without a rollout.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/monitoring"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/memo"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const labelNode = "node_name"

// Memory knows which Deployments were up to date in the last reconcile. The zero value is ready for use.
type Memory struct {
	applied memo.Table[string, deploymentInput, bool]
}

type deploymentInput struct {
	live *appsv1.Deployment
	// common is the hash of what the agent's Deployments on all nodes share.
	common string
}

// agent describes one type of agent.
type agent struct {
	component cephv1.Component
	enabled   bool
	// key is nil if the agent needs no Ceph user. secret names the keyring Secret.
	key    *child.Key
	secret string
	run    func(*workload.Pod)
}

func (a *agent) app() string { return scope.Name{Type: a.component}.App() }

func (a *agent) deploymentName(hostname string) string { return kube.FitName(a.app() + "-" + hostname) }

func exporter(c scope.Cluster) (*agent, corev1.ContainerPort) {
	spec := ptr.Deref(c.Spec.Monitoring.Exporter, cephv1.ExporterSpec{})
	port := corev1.ContainerPort{Name: "http-metrics", Protocol: corev1.ProtocolTCP}
	port.ContainerPort = cmp.Or(spec.Port, 9926)
	caps := ceph.Caps{"mon": "profile ceph-exporter", "mgr": "allow r", "osd": "allow r", "mds": "allow r"}
	return &agent{
		component: cephv1.ComponentExporter, enabled: c.Object.Status.Tools.Exporter && !c.Spec.Monitoring.MetricsDisabled,
		key: &child.Key{User: ceph.User{Entity: "client.ceph-exporter", Caps: caps}}, secret: "rook-ceph-exporter-keyring",
		run: func(pod *workload.Pod) {
			pod.Run("exporter.sh")
			pod.Flag("exporter-http-port", fmt.Sprint(port.ContainerPort))
			pod.Flag("exporter-prio-limit", fmt.Sprint(ptr.Deref(spec.PerfCountersPrioLimit, 5)))
			pod.Flag("exporter-stats-period", fmt.Sprint(ptr.Deref(spec.StatsPeriodSeconds, 5)))
			pod.Container().Ports = []corev1.ContainerPort{port}
		},
	}, port
}

func crashCollector(c scope.Cluster) *agent {
	caps := ceph.Caps{"mon": "allow profile crash", "mgr": "allow profile crash"}
	return &agent{
		component: cephv1.ComponentCrashCollector, enabled: !ptr.Deref(c.Spec.CrashCollector.Disable, false),
		key: &child.Key{User: ceph.User{Entity: "client.crash", Caps: caps}}, secret: "rook-ceph-crash-collector-keyring",
		run: func(pod *workload.Pod) { pod.Run("crash.sh") },
	}
}

func logCollector(c scope.Cluster) *agent {
	spec := c.Spec.LogCollector
	maxSize := cmp.Or(spec.MaxLogSize, &resource.Quantity{}).Value()
	return &agent{component: cephv1.ComponentLogCollector, enabled: spec.Enabled, run: func(pod *workload.Pod) {
		pod.Run("rotate.py", cmp.Or(spec.Periodicity, "daily"), fmt.Sprint(maxSize))
	}}
}

// Ensure runs the agents. They start only after the cluster has first been Ready, so that they do not delay it.
// A failing agent only degrades the cluster.
func Ensure(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, client *ceph.Client, memory *Memory,
	r *status.Report,
) {
	defer memory.applied.Sweep()
	if c.Object.Status.FirstReady == nil || c.Spec.DataDirHostPath == "" {
		return
	}
	metrics, port := exporter(c)
	for _, a := range []*agent{metrics, crashCollector(c), logCollector(c)} {
		err := a.ensureKey(ctx, k, c, client)
		if err == nil {
			err = a.ensureDeployments(ctx, k, c, snap, memory)
		}
		if err != nil {
			r.Degrade("HelperFailing", "%s cannot be updated: %v", a.app(), err)
		}
		a.reportProblems(snap, r)
	}

	labels := map[string]string{scope.LabelApp: metrics.app(), scope.LabelCluster: c.Namespace}
	service := &corev1.Service{ObjectMeta: c.Owner().Meta(metrics.app(), labels), Spec: corev1.ServiceSpec{
		Selector: labels, IPFamilies: c.IPFamilies(), IPFamilyPolicy: c.IPFamilyPolicy(),
		Ports: []corev1.ServicePort{workload.ServicePort("ceph-exporter-http-metrics", port.ContainerPort)},
	}}
	var err error
	if metrics.enabled {
		_, err = kube.Apply(ctx, k, service)
	} else {
		err = k.RemoveNamed(ctx, c.Namespace, service.Name, &corev1.Service{})
	}
	if err != nil {
		r.Degrade("HelperFailing", "%v", err)
	}
	monitoring.Ensure(ctx, k, c, service, metrics.component, metrics.enabled, r)
}

// ensureKey writes the agent's keyring. An outdated key is replaced at once, because agents may all restart together.
func (a *agent) ensureKey(ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client) error {
	if !a.enabled || a.key == nil {
		return nil
	}
	ctx = child.WritingKeyrings(ctx, a.app())
	err := a.key.Ensure(ctx, k, client, c, a.secret)
	if err == nil && a.key.Outdated(c) {
		ctx = audit.With(ctx, a.key.Rotation())
		err = a.key.Rotate(ctx, client, c)
	}
	if err == nil {
		_, err = kube.Apply(ctx, k, a.key.Secret(c.Owner(), a.secret))
	}
	return err
}

func (a *agent) ensureDeployments(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, memory *Memory,
) error {
	hostnames, surplus := a.plan(snap)
	var errs []error
	updating := audit.As(ctx, audit.Changes, "AgentUpdated", a.app(),
		"created or updated Deployments of %s, so that each node with a Ceph daemon runs the current version", a.app())
	common := ""
	if len(hostnames) > 0 {
		common = kube.Hash(a.newDeployment(c, "")) + kube.Hash(workload.Revisions(snap))
	}
	for _, hostname := range hostnames {
		name := a.deploymentName(hostname)
		live := snap.Deployment(name)
		desired := func() *appsv1.Deployment {
			d := a.newDeployment(c, hostname)
			workload.KeepRevision(d, live, snap)
			return d
		}
		isApplied := func() bool { return live != nil && kube.IsApplied(live, desired()) }
		if !memory.applied.Get(name, deploymentInput{live, common}, isApplied) {
			_, err := kube.Apply(updating, k, desired())
			errs = append(errs, err)
		}
	}
	removing := audit.As(ctx, audit.Deletes, "AgentRemoved", a.app(),
		"deleted Deployments of %s, because it is disabled or their nodes no longer have a Ceph daemon", a.app())
	for _, d := range surplus {
		errs = append(errs, k.Remove(removing, d))
	}
	return errors.Join(errs...)
}

func (a *agent) reportProblems(snap *scope.Snapshot, r *status.Report) {
	for _, pod := range snap.PodsOfApp(a.app()) {
		// A node that is drained or down has nothing to collect.
		if !snap.OnReadyNode(pod) || pod.DeletionTimestamp != nil {
			continue
		}
		if problem := kube.PodProblem(pod); problem.Cause != kube.NoCause {
			r.Degrade("HelperFailing", "%s does not run on node %s: %s", a.app(), pod.Spec.NodeName, problem.Text)
		}
	}
}

func (a *agent) newDeployment(c scope.Cluster, hostname string) *appsv1.Deployment {
	selector := map[string]string{scope.LabelApp: a.app(), labelNode: hostname}
	pod := workload.For(c, a.component).NewPod(string(a.component), selector)
	pod.Container().Image = c.Images.Of(cephv1.ComponentOSD).Image
	a.run(pod)
	// The agent tolerates only the taints that the daemons tolerate, so that a drain evicts it.
	var tolerations []corev1.Toleration
	for _, component := range append(scope.CoreTypes(), a.component) {
		tolerations = append(tolerations, c.Spec.Placement[component].Tolerations...)
	}
	for _, set := range c.Spec.Storage.StorageClassDeviceSets {
		tolerations = append(tolerations, set.Placement.Tolerations...)
	}
	tolerations = append(tolerations, c.Spec.Placement[cephv1.ComponentAll].Tolerations...)
	kube.Place(&pod.Spec, cephv1.Placement{Tolerations: tolerations})
	pod.PinToNode(hostname)
	pod.Spec.TerminationGracePeriodSeconds = new(int64(2))
	pod.MountNodeDirs()
	if a.key != nil {
		pod.Connect()
		pod.MountKeyring(a.secret)
		pod.RestartOnKeyChange(a.key.Key)
		pod.Env("ROOK_CEPH_ID", strings.TrimPrefix(a.key.Entity, "client."))
	}
	meta := c.Owner().Meta(a.deploymentName(hostname), pod.Labels)
	return &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
		Replicas: new(int32(1)), RevisionHistoryLimit: new(int32(0)),
		Strategy: appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType},
		Selector: &metav1.LabelSelector{MatchLabels: selector}, Template: pod.PodTemplateSpec,
	}}
}
