package target

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/api/common"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
)

func TestWhyNotStop(t *testing.T) {
	for want, c := range map[string]struct {
		paused, cordoned bool
		other            edgefsv1.MemberState
	}{
		"^$":                          {other: edgefsv1.NodePreparing},
		common.AnnotationPauseRollout: {paused: true},
		"node n2 is leaving":          {other: edgefsv1.NodeLeaving},
		"node n1.*cordoned":           {cordoned: true},
	} {
		node := corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n1"}, Spec: corev1.NodeSpec{Unschedulable: c.cordoned}}
		s := &workload.Snapshot{Object: &edgefsv1.Cluster{}, Nodes: []corev1.Node{node}}
		if c.paused {
			s.Object.Annotations = map[string]string{common.AnnotationPauseRollout: "true"}
		}
		record := &layout.Record{Members: []*layout.Member{{Node: "n2", State: c.other}}}
		NewWithT(t).Expect(whyNotStop(s, record, "n1", &corev1.PodSpec{})).To(MatchRegexp(want))
	}
}
