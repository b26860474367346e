package osd

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/node/device"
)

func TestARememberedDeploymentFollowsEveryInput(t *testing.T) {
	type inputs struct {
		spec  *cephv1.ClusterSpec
		osd   *OSD
		image *string
	}
	limits := corev1.ResourceRequirements{Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("4Gi")}}
	edits := map[string]func(inputs){
		"the image":    func(in inputs) { *in.image = "ceph:2" },
		"the class":    func(in inputs) { in.osd.Class = "ssd" },
		"the location": func(in inputs) { in.osd.Location = crush.ParseLocation("host=n2 root=default") },
		"an interval":  func(in inputs) { in.spec.Storage.FlappingRestartIntervalHours = 2 },
		"the resources of a class": func(in inputs) {
			in.spec.Resources = map[cephv1.Component]corev1.ResourceRequirements{"osd-hdd": limits}
		},
		"the resources of the place": func(in inputs) {
			if in.spec.Storage.Nodes = []cephv1.StorageNode{{Name: "n1", Resources: limits}}; in.osd.volume != nil {
				in.osd.volume.set.Resources = limits
			}
		},
	}
	for name, edit := range edits {
		for _, onPVC := range []bool{false, true} {
			g, cluster, memory := NewWithT(t), &cephv1.CephCluster{}, &Memory{}
			in := inputs{&cluster.Spec, &OSD{UUID: "u", Hostname: "n1", Class: "hdd"}, new("ceph:1")}
			if onPVC {
				pvcs := map[device.Role]*corev1.PersistentVolumeClaim{device.Data: {}}
				in.osd.volume = &volume{set: &cephv1.DeviceSet{}, pvcs: pvcs}
			}
			snap := scope.Snapshot{Nodes: []corev1.Node{{ObjectMeta: metav1.ObjectMeta{Name: "n1"}}}}
			desired := func(m *Memory) *appsv1.Deployment {
				c := scope.NewCluster(cluster, scope.Operator{}).With(fsid, scope.Images{Target: *in.image})
				s := newState(c, scope.NewSnapshot(snap), m, nil)
				return s.desired(in.osd, s.commonInput())
			}
			snap.Deployments = append(snap.Deployments, desired(memory))
			before := desired(memory)
			g.Expect(desired(memory)).To(BeIdenticalTo(before), "nothing has changed")
			edit(in)
			g.Expect(desired(memory)).To(And(Equal(desired(&Memory{})), Not(Equal(before))), "%s, on a PVC: %t", name, onPVC)
		}
	}
}

func TestAnOutdatedOSDSharesOnlyWhatIsEqual(t *testing.T) {
	g, memory := NewWithT(t), &Memory{}
	withImage := func(image string, live ...*appsv1.Deployment) *state {
		c := scope.NewCluster(&cephv1.CephCluster{}, scope.Operator{}).With(fsid, scope.Images{Target: image})
		return newState(c, scope.NewSnapshot(scope.Snapshot{Deployments: live}), memory, nil)
	}
	osds, old := []*OSD{{ID: 0, UUID: "a", Class: "hdd"}, {ID: 1, UUID: "b", Class: "hdd"}}, withImage("ceph:1")
	live := []*appsv1.Deployment{old.deployment(osds[0]), old.deployment(osds[1])}
	osds[1].Class = "ssd"

	s := withImage("ceph:2", live...)
	first, second := s.desired(osds[0], s.commonInput()), s.desired(osds[1], s.commonInput())
	g.Expect(first).To(Equal(s.deployment(osds[0])))
	g.Expect(second).To(Equal(s.deployment(osds[1])))
	env := func(d *appsv1.Deployment) *corev1.EnvVar { return &d.Spec.Template.Spec.Containers[0].Env[0] }
	g.Expect(env(first)).To(BeIdenticalTo(env(live[0])))
	g.Expect(&second.Spec.Template.Spec.Volumes[0]).To(BeIdenticalTo(&first.Spec.Template.Spec.Volumes[0]))
}
