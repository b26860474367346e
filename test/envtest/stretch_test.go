package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	. "github.com/rookery-io/rookery/test/kit"
)

// stretchSite has the data zones z1 and z2, with two nodes each, and the arbiter zone z3.
func stretchSite() (site, *cephv1.CephCluster) {
	GinkgoHelper()
	s := newSite()
	for node, zone := range map[string]string{"n4": "z1", "n5": "z2"} {
		Patch(extraNode(node), `{"metadata":{"labels":{%q:%q}}}`, corev1.LabelTopologyZone, zone)
		s.attach(node, disk(node, "sdb"))
	}
	cluster := s.cluster(failoverAfter("1s"), func(c *cephv1.ClusterSpec) {
		c.Mon.Count, c.Mon.StretchCluster = 5, &cephv1.StretchClusterSpec{
			Zones: []cephv1.MonZone{{Name: "z1"}, {Name: "z2"}, {Name: "z3", Arbiter: true}},
		}
	})
	Eventually(Condition(cluster, "Ready")).Should(ContainAll("False EnablingStretchMode", "the mgr to create its pool"))
	Expect(s.admin().CreatePool(ctx, ceph.PoolRequest{Name: ".mgr", Rule: "replicated_rule", Size: 3})).To(Succeed())
	AwaitReady(cluster)
	return s, cluster
}

var _ = Describe("A stretch cluster", func() {
	It("replaces its tiebreaker, and restarts nothing and creates no pool in degraded mode", func() {
		s, cluster := stretchSite()
		Expect(cluster.Status.Stretch).To(Equal(&cephv1.StretchStatus{Mode: cephv1.StretchHealthy, Tiebreaker: "a"}))
		Expect(s.formatted()).To(And(HaveLen(4), Not(ContainElement(HavePrefix("n3")))))
		s.expectIdle(cluster)
		s.crash("rook-ceph-mon-a", 1, "corrupt store")
		Eventually(s.members).Should(Equal("b,c,d,e,f"))
		AwaitReady(cluster)
		Expect(s.monNode("f")).To(Equal("n3"))
		Expect(cluster.Status.Stretch.Tiebreaker).To(Equal("f"))

		s.fake().SetStretchState(ceph.StretchState{Degraded: 1})
		Patch(cluster, `{"spec":{"annotations":{"mgr":{"example.com/a":"b"}}}}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainSubstring("one zone has the only current data"))
		pool := s.pool("four", cephv1.PoolSpec{Replicated: cephv1.ReplicatedSpec{Size: 4}})
		Eventually(Condition(pool, "Ready")).Should(HavePrefix("False WaitingForStretchMode"))
		Expect(s.stops()).To(BeEmpty())
		s.fake().SetStretchState(ceph.StretchState{})
		TriggerReconcile(cluster)
		AwaitReady(pool)
		Eventually(s.stops).Should(ConsistOf("rook-ceph-mgr-a"))
		Expect(s.fake().Violations()).To(BeEmpty())
	})
})
