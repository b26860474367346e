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
