package rollout

import (
	"cmp"
	"maps"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
)

// action describes what applying the Deployment does to the daemon. ok is false if the daemon is not affected.
func (m *member) action() (action audit.Action, ok bool) {
	switch name := m.String(); {
	case m.live == nil:
		return audit.New(audit.Starts, "DaemonCreated", name, "starting %s, because it has no Deployment", name), true
	case m.outdated:
		return m.restartAction(), true
	default:
		return m.upAction(), m.restarting && m.up
	}
}

func (m *member) restartAction() audit.Action {
	why := cause(m.live, m.Desired)
	return audit.New(audit.Restarts, "DaemonRestarted", m.String(), "restarting %s, because %s", m, why)
}

func (m *member) upAction() audit.Action {
	return audit.New(audit.Changes, "DaemonUp", m.String(), "%s is up again after its restart", m)
}

func (m *member) storeKeyAction() audit.Action {
	return audit.New(audit.Changes, "OSDKeyStored", m.String(),
		"wrote the current key of %s to its disk, because the OSD reads it from there after the takeover", m)
}

// cause names what differs between the pod templates of two Deployments.
func cause(live, desired *appsv1.Deployment) string {
	if workload.HasRookTemplate(live) {
		return "it is taken over from Rook"
	}
	same := equality.Semantic.DeepEqual
	sameEnv := func(name string) bool { return workload.EnvOf(live, name) == workload.EnvOf(desired, name) }
	have, want := &live.Spec.Template, &desired.Spec.Template
	// `kubectl rollout restart` adds this annotation, and the operator leaves it in place.
	annotations := maps.Clone(have.Annotations)
	delete(annotations, "kubectl.kubernetes.io/restartedAt")
	// A daemon that restarts for any other reason gets the newest scripts too.
	otherChanges := live.Annotations[workload.AnnotationTemplate] != desired.Annotations[workload.AnnotationTemplate]

	var changed []string
	check := func(part string, unchanged bool) {
		if !unchanged {
			changed = append(changed, part)
		}
	}
	check("image (now "+container(desired).Image+")", container(live).Image == container(desired).Image)
	check("key", sameEnv(workload.EnvKeyHash))
	check("annotations", same(annotations, want.Annotations))
	check("labels", same(have.Labels, want.Labels))
	check("resources", same(container(live).Resources, container(desired).Resources))
	check("network", have.Spec.HostNetwork == want.Spec.HostNetwork && sameEnv("CEPH_ARGS"))
	check("PVC size", sameEnv(workload.EnvVolumeSizes))
	check("scripts", otherChanges || workload.Revision(live) == workload.Revision(desired))
	check("probes", same(container(live).LivenessProbe, container(desired).LivenessProbe) &&
		same(container(live).StartupProbe, container(desired).StartupProbe))
	check("priority class", have.Spec.PriorityClassName == want.Spec.PriorityClassName)
	check("node", same(have.Spec.NodeSelector, want.Spec.NodeSelector))
	check("placement", same(have.Spec.Affinity, want.Spec.Affinity) &&
		same(have.Spec.Tolerations, want.Spec.Tolerations) &&
		same(have.Spec.TopologySpreadConstraints, want.Spec.TopologySpreadConstraints))
	return "its " + cmp.Or(strings.Join(changed, ", "), "pod template") + " changed"
}

func container(d *appsv1.Deployment) *corev1.Container { return &d.Spec.Template.Spec.Containers[0] }
