package budget

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
)

func TestOnlyAnEvictedOSDIsMarkedDown(t *testing.T) {
	type world struct {
		node *corev1.Node
		pod  *corev1.Pod
		osd  *ceph.OSD
	}
	running := []corev1.ContainerStatus{{State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}}}
	for name, c := range map[string]struct {
		edit   func(world)
		marked int
	}{
		"its deleted pod has stopped":     {func(world) {}, 1},
		"its next pod is not scheduled":   {func(w world) { w.pod.DeletionTimestamp, w.pod.Spec.NodeName = nil, "" }, 1},
		"its deleted pod still runs":      {func(w world) { w.pod.Status.ContainerStatuses = running }, 0},
		"its next pod may be starting":    {func(w world) { w.pod.DeletionTimestamp = nil }, 0},
		"its node is not cordoned":        {func(w world) { w.node.Spec.Unschedulable = false }, 0},
		"its node's kubelet is silent":    {func(w world) { w.node.Status.Conditions = nil }, 0},
		"Ceph has already marked it down": {func(w world) { w.osd.Up = 0 }, 0},
	} {
		cluster, n := scope.NewCluster(&cephv1.CephCluster{}, scope.Operator{}), scope.OSDName(0)
		d := &appsv1.Deployment{ObjectMeta: cluster.Owner().Meta(n.Deployment(), cluster.Owner().DaemonLabels(n))}
		d.Spec.Template.Spec.NodeSelector = map[string]string{corev1.LabelHostname: "n1"}
		w := world{&corev1.Node{}, &corev1.Pod{ObjectMeta: d.ObjectMeta}, &ceph.OSD{Up: 1, In: 1, UpFrom: 1}}
		w.node.Name, w.node.Spec.Unschedulable = "n1", true
		w.node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
		w.pod.Spec.NodeName, w.pod.DeletionTimestamp = "n1", &metav1.Time{}
		c.edit(w)
		snap := scope.NewSnapshot(scope.Snapshot{
			Nodes: []corev1.Node{*w.node}, Pods: []*corev1.Pod{w.pod}, Deployments: []*appsv1.Deployment{d},
		})
		b := Observe(nil, cluster, cluster.Owner(), snap, &View{OSDs: []ceph.OSD{*w.osd}})
		NewWithT(t).Expect(planMarkDown(b.osds).Sequences).To(HaveLen(c.marked), name)
	}
}
