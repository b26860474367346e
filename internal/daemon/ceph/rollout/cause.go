package rollout

import (
	"cmp"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
)

// cause names what differs between two templates, for the Event of a restart.
func cause(before, after *appsv1.Deployment) string {
	if workload.HasRookTemplate(before) {
		return "it is taken over from Rook"
	}
	live, desired := &before.Spec.Template, &after.Spec.Template
	same := equality.Semantic.DeepEqual
	have, want := &live.Spec.Containers[0], &desired.Spec.Containers[0]
	var changed []string
	for _, part := range []struct {
		name string
		same bool
	}{
		{"image", have.Image == want.Image},
		{"key", variable(have, workload.EnvKeyHash) == variable(want, workload.EnvKeyHash)},
		{"annotations", same(live.Annotations, desired.Annotations)},
		{"labels", same(live.Labels, desired.Labels)},
		{"resources", same(have.Resources, want.Resources)},
		{"network", live.Spec.HostNetwork == desired.Spec.HostNetwork && variable(have, "CEPH_ARGS") == variable(want, "CEPH_ARGS")},
		{"volume's size", variable(have, workload.EnvVolumeSizes) == variable(want, workload.EnvVolumeSizes)},
		{"scripts", before.Annotations[workload.AnnotationTemplate] != after.Annotations[workload.AnnotationTemplate] || workload.Revision(before) == workload.Revision(after)},
		{"probes", same(have.LivenessProbe, want.LivenessProbe) && same(have.StartupProbe, want.StartupProbe)},
		{"priority class", live.Spec.PriorityClassName == desired.Spec.PriorityClassName},
		{"node", same(live.Spec.NodeSelector, desired.Spec.NodeSelector)},
		{"placement", same(live.Spec.Affinity, desired.Spec.Affinity) && same(live.Spec.Tolerations, desired.Spec.Tolerations) &&
			same(live.Spec.TopologySpreadConstraints, desired.Spec.TopologySpreadConstraints)},
	} {
		if !part.same {
			changed = append(changed, part.name)
		}
	}
	return "its " + cmp.Or(strings.Join(changed, ", "), "pod template") + " changed"
}

func variable(container *corev1.Container, name string) string {
	for _, env := range container.Env {
		if env.Name == name {
			return env.Value
		}
	}
	return ""
}
