package workload

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/release"
)

const (
	// AnnotationTemplate contains the hash of the pod template that the operator last gave a Deployment.
	AnnotationTemplate = "rookery.io/template-hash"
	// AnnotationRestarting is written together with a new template, so that a rollout survives an operator restart.
	AnnotationRestarting = "rookery.io/restarting"
	// LabelRestarting goes with AnnotationRestarting, so that the API server can select such Deployments.
	LabelRestarting = AnnotationRestarting
	// LabelDoNotReconcile makes the operator leave a Deployment alone.
	LabelDoNotReconcile = "ceph.rook.io/do-not-reconcile"
	// LabelVersion contains the Ceph version of a Deployment's image.
	LabelVersion = "ceph-version"
	// EnvKeyHash contains the hash of a daemon's key.
	EnvKeyHash = "ROOKERY_KEY_DIGEST"
	// EnvVolumeSizes contains the sizes of an OSD's PVCs. When a PVC grows, the OSD restarts and expands.
	EnvVolumeSizes = "ROOKERY_VOLUME_SIZES"
)

// NewDaemonPod starts the pod of a long-running daemon. The pod runs the script that is named after the daemon type.
func (b Builder) NewDaemonPod(n scope.Name, labels map[string]string) *Pod {
	p := b.NewPod(string(n.Type), kube.Merge(b.Owner.DaemonLabels(n), labels))
	p.Run(string(n.Type) + ".sh")
	p.Connect()
	p.Env("ROOK_DAEMON_ID", n.ID)
	p.EnvFromField("ROOK_POD_IP", "status.podIP")
	p.EnvFromField("NODE_NAME", "spec.nodeName")
	p.MountNodeDirs()

	check := func(state string) corev1.ProbeHandler {
		return corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: scriptCommand("probe.py", state, n.String())}}
	}
	// A daemon opens its admin socket before it loads its store, so 15 minutes is enough for any daemon.
	p.Container().StartupProbe = Probe(check("alive"), 2, 450, b.Settings.StartupProbe)
	p.Container().LivenessProbe = Probe(check("alive"), 20, 3, b.Settings.LivenessProbe)
	p.Container().ReadinessProbe = Probe(check("ready"), 5, 3, cephv1.ProbeSpec{})
	return p
}

// Probe builds a probe whose timings the spec can override. It returns nil if the spec disables the probe.
func Probe(handler corev1.ProbeHandler, period, failures int32, spec cephv1.ProbeSpec) *corev1.Probe {
	if spec.Disabled {
		return nil
	}
	override := cmp.Or(spec.Probe, &corev1.Probe{})
	return &corev1.Probe{
		ProbeHandler:                  handler,
		InitialDelaySeconds:           override.InitialDelaySeconds,
		TimeoutSeconds:                cmp.Or(override.TimeoutSeconds, 5),
		PeriodSeconds:                 cmp.Or(override.PeriodSeconds, period),
		SuccessThreshold:              cmp.Or(override.SuccessThreshold, 1),
		FailureThreshold:              cmp.Or(override.FailureThreshold, failures),
		TerminationGracePeriodSeconds: override.TerminationGracePeriodSeconds,
	}
}

// TCPCheck checks that a port is open.
func TCPCheck(port int32) corev1.ProbeHandler {
	return corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(port)}}
}

// Deployment builds a daemon's Deployment. Its selector has the app and cluster labels, and the selectorKeys.
func (p *Pod) Deployment(n scope.Name, snap *scope.Snapshot, selectorKeys ...string) *appsv1.Deployment {
	// Ceph sizes its caches from these variables.
	resources := p.Container().Resources
	if limit, ok := resources.Limits[corev1.ResourceMemory]; ok {
		p.Env("POD_MEMORY_LIMIT", fmt.Sprint(limit.Value()))
	}
	if request, ok := resources.Requests[corev1.ResourceMemory]; ok {
		p.Env("POD_MEMORY_REQUEST", fmt.Sprint(request.Value()))
	}

	selector := maps.Clone(p.Labels)
	maps.DeleteFunc(selector, func(key, _ string) bool {
		return key != scope.LabelApp && key != scope.LabelCluster && !slices.Contains(selectorKeys, key)
	})
	live := snap.DeploymentOf(n)
	if live != nil && !maps.Equal(live.Spec.Selector.MatchLabels, selector) {
		// A selector is immutable, and some of Rook's selectors differ from ours.
		selector = live.Spec.Selector.MatchLabels
		p.Labels = kube.Merge(p.Labels, selector)
	}
	b := p.builder
	versions := map[string]string{LabelVersion: b.Image.Version, "rook-version": "v" + release.Version}
	meta := b.Owner.Meta(n.Deployment(), p.Labels, b.Cluster.OperatorLabels(), versions)
	meta.Annotations = kube.Merge(p.Annotations, map[string]string{AnnotationTemplate: p.Hash()})
	desired := &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
		Replicas:             new(int32(1)),
		RevisionHistoryLimit: new(int32(2)),
		Strategy:             appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType},
		Selector:             &metav1.LabelSelector{MatchLabels: selector},
		Template:             p.PodTemplateSpec,
	}}
	KeepRevision(desired, live, snap)
	return desired
}

// DoNotReconcile reports whether a Deployment has LabelDoNotReconcile. The Deployment may be nil.
func DoNotReconcile(d *appsv1.Deployment) bool {
	return d != nil && metav1.HasLabel(d.ObjectMeta, LabelDoNotReconcile)
}

// HasRookTemplate reports whether a Deployment still has the template that Rook gave it. The Deployment may be nil.
func HasRookTemplate(d *appsv1.Deployment) bool {
	return d != nil && strings.HasPrefix(d.Labels["rook-version"], "v1.")
}

// Restarting reports whether the operator has restarted a daemon and has not seen it up since.
func Restarting(d *appsv1.Deployment) bool {
	return d.Annotations[AnnotationRestarting] != "" && !DoNotReconcile(d)
}

// EnvOf returns the literal value of an environment variable in a Deployment.
func EnvOf(d *appsv1.Deployment, name string) string {
	for i := range d.Spec.Template.Spec.Containers {
		if value := ContainerEnv(&d.Spec.Template.Spec.Containers[i], name); value != "" {
			return value
		}
	}
	return ""
}

// ContainerEnv returns the literal value of an environment variable in a container.
func ContainerEnv(container *corev1.Container, name string) string {
	for _, env := range container.Env {
		if env.Name == name {
			return strings.ReplaceAll(env.Value, "$$", "$")
		}
	}
	return ""
}
