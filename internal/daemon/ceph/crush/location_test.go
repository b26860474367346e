package crush

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/internal/ceph"
)

func TestLocation(t *testing.T) {
	g := NewWithT(t)
	location := LocationOf(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "ip-1", Labels: map[string]string{
		corev1.LabelHostname: "a.example.com", "topology.rook.io/rack": "r1", corev1.LabelTopologyZone: "new",
		corev1.LabelFailureDomainBetaZone: "old", corev1.LabelFailureDomainBetaRegion: "eu",
	}}}, "fast")
	g.Expect(location.String()).To(Equal("host=a-example-com rack=r1 zone=new region=eu root=fast"))
	g.Expect(ParseLocation(location.String())).To(Equal(location))
	g.Expect(location.Conflict(&ceph.CrushMap{Buckets: []ceph.Bucket{{Name: "r1", Type: "rack"}}})).To(BeEmpty())
	g.Expect(location.Conflict(&ceph.CrushMap{Buckets: []ceph.Bucket{{Name: "r1", Type: "host"}}})).
		To(ContainSubstring("both a host and a rack"))
}
