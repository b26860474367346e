package envtest

import (
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

func (s site) endpoints() string { return s.configMap("rook-ceph-mon-endpoints").Data["data"] }

// members lists the mons that clients are told of, as in "a,b,c".
func (s site) members() string {
	ids := strings.Split(s.endpoints(), ",")
	for i := range ids {
		ids[i], _, _ = strings.Cut(ids[i], "=")
	}
	return strings.Join(ids, ",")
}

func (s site) monNode(id string) string {
	return s.deployment("rook-ceph-mon-" + id).Spec.Template.Spec.NodeSelector[corev1.LabelHostname]
}

func failoverAfter(timeout string) func(*cephv1.ClusterSpec) {
	return func(c *cephv1.ClusterSpec) { c.HealthCheck.DaemonHealth.Mon.Timeout = timeout }
}

var _ = Describe("The mons", func() {
	It("grow and shrink in number without losing the quorum, and clients follow", func() {
		s, cluster := readySite(func(c *cephv1.ClusterSpec) { c.Mon.Count = 1 })
		Patch(cluster, `{"spec":{"mon":{"count":3}}}`)
		AwaitReady(cluster)
		Expect(monNodes(s)).To(ConsistOf("n1", "n2", "n3"))
		Expect(s.secret("rook-ceph-config").Data["mon_initial_members"]).To(BeEquivalentTo("a,b,c"))

		Patch(cluster, `{"spec":{"mon":{"count":4}}}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("False MonsUnschedulable", "mon.d"))
		Patch(cluster, `{"spec":{"mon":{"count":1}}}`)
		AwaitReady(cluster)
		Expect(s.members()).To(Equal("a"))
		Expect(s.deployments()).NotTo(ContainElement(MatchRegexp("mon-[b-z]")))
		Expect(Exists(&corev1.Service{ObjectMeta: s.meta("rook-ceph-mon-b")})()).To(BeFalse())
		Expect(s.configMap("rook-ceph-mon-endpoints").Data["csi-cluster-config-json"]).
			To(MatchRegexp(`"monitors":\["[\d.]+:6789"\]`))
		Expect(s.stops()).To(BeEmpty())
		Expect(s.fake().Violations()).To(BeEmpty())
	})

	It("move into the zones that the spec comes to name", func() {
		s, cluster := readySite()
		extraNode("n4")
		Patch(cluster, `{"spec":{"mon":{"zones":[{"name":"z2"},{"name":"z3"},{"name":"z4"}]}}}`)
		Eventually(s.members).Should(MatchRegexp(`^.,.,d$`))
		for id := range strings.SplitSeq(s.members(), ",") {
			Expect(s.monNode(id)).NotTo(Equal("n1"))
		}
		Expect(s.fake().Violations()).To(BeEmpty())
	})

	It("replace a mon that stays out of the quorum, by a timer that survives an operator restart", func() {
		s, cluster := readySite(failoverAfter("25s"))
		home := s.monNode("b")
		s.crash("rook-ceph-mon-b", 1, "corrupt store")
		Eventually(Condition(cluster, "Degraded")).
			Should(ContainAll("mon.b is out of the quorum", "replaced if it is not back by"))
		Consistently(s.members, "3s").Should(Equal("a,b,c"))
		Expect(op.Stop()).To(Succeed())
		time.Sleep(22 * time.Second)
		restartOperator(nil)
		// A timer that had started again would need 25 seconds.
		Eventually(s.members, "23s").Should(Equal("a,c,d"))
		Expect(s.monNode("d")).To(Equal(home))
		Expect(s.fake().Violations()).To(BeEmpty())
	})

	It("replace a mon whose Node is gone as soon as there is another node", func() {
		doomed := extraNode("n0")
		s, cluster := readySite(func(c *cephv1.ClusterSpec) { c.Mon.Count = 4 })
		Expect(API.Delete(ctx, doomed)).To(Succeed())
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("mon.e is needed", "must be replaced", "has no node"))
		Expect(s.members()).To(Equal("a,b,c,d"))
		extraNode("n4")
		Eventually(s.members).Should(MatchRegexp(`^.,.,.,e$`))
		Expect(s.monNode("e")).To(Equal("n4"))
	})

	It("keep a mon that is left to the administrator, and all mons with a timeout of 0", func() {
		s, cluster := readySite(failoverAfter("0"))
		s.crash("rook-ceph-mon-b", 1, "down")
		Consistently(s.deployments, "2s").ShouldNot(ContainElement("rook-ceph-mon-d"))
		Patch(s.deployment("rook-ceph-mon-b"), `{"metadata":{"labels":{"ceph.rook.io/do-not-reconcile":"true"}}}`)
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("mon.b is left to the administrator"))
		Patch(cluster, `{"spec":{"healthCheck":{"daemonHealth":{"mon":{"timeout":"1s"}}}}}`)
		Consistently(s.deployments, "2s").ShouldNot(ContainElement("rook-ceph-mon-d"))
	})

	Describe("without a quorum", func() {
		lose := func(s site, cluster *cephv1.CephCluster, ids ...string) {
			for _, id := range ids {
				s.crash("rook-ceph-mon-"+id, 1, "gone")
			}
			Eventually(Condition(cluster, "Ready")).Should(ContainAll("False NoQuorum", cephv1.AnnotationRestoreQuorum))
		}

		It("are left alone, until an annotation restores the quorum, and only once", func() {
			s, cluster := readySite()
			Annotate(cluster, cephv1.AnnotationRestoreQuorum, "b")
			Eventually(s.events).Should(ContainElement(HavePrefix("RestoreNotNeeded")))
			lose(s, cluster, "a", "c")
			Patch(cluster, `{"spec":{"healthCheck":{"daemonHealth":{"mon":{"timeout":"1s"}}},"mon":{"count":1}}}`)
			Consistently(s.deployments, "2s").Should(HaveLen(7))
			Patch(cluster, `{"spec":{"healthCheck":null,"mon":null}}`)

			Annotate(cluster, cephv1.AnnotationRestoreQuorum, "x")
			Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True RestoreRefused", "a, b, c"))
			Annotate(cluster, cephv1.AnnotationRestoreQuorum, "b/2")
			Eventually(s.members).Should(Equal("b,d,e"))
			AwaitReady(cluster)
			Expect(s.fake().Violations()).To(ConsistOf(ContainSubstring("broke the quorum")), "only the test itself did")

			By("ignoring the same value at the next outage, even after it was taken off and put back")
			Patch(cluster, `{"metadata":{"annotations":null}}`)
			lose(s, cluster, "d", "e")
			Annotate(cluster, cephv1.AnnotationRestoreQuorum, "b/2")
			Consistently(s.members, "2s").Should(Equal("b,d,e"))
			Expect(s.state().Restores).To(Equal(1))
		})

		It("start again only with the backup in place, once the store may have been changed", func() {
			s, cluster := readySite()
			s.crash("rook-ceph-mon-restore inject", 137, "killed")
			mend := s.crash("rook-ceph-mon-restore undo", 1, "no room")
			lose(s, cluster, "a", "c")
			Annotate(cluster, cephv1.AnnotationRestoreQuorum, "b")
			Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True RestoreFailed", "killed"))
			Patch(cluster, `{"metadata":{"annotations":null}}`)
			Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True RestoreFailed", "cannot be put back"))
			Consistently(s.deployments).ShouldNot(ContainElement(HavePrefix("rook-ceph-mon")))

			mend()
			world.With(s.name, func(w *harness.Site) { clear(w.Crash) })
			Expect(API.Delete(ctx, &batchv1.Job{ObjectMeta: s.meta("rook-ceph-mon-restore")},
				client.PropagationPolicy(metav1.DeletePropagationBackground))).To(Succeed())
			AwaitReady(cluster)
			Expect(s.state().RestoreSteps).To(Equal([]string{"backup", "inject", "undo", "undo"}))
			Expect(s.members()).To(Equal("a,b,c"))
		})

		It("start again when a restore that failed is cancelled", func() {
			s, cluster := readySite()
			s.crash("rook-ceph-mon-restore", 1, "its store cannot be read")
			lose(s, cluster, "a", "c")
			Annotate(cluster, cephv1.AnnotationRestoreQuorum, "a")
			Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True RestoreFailed", "its store cannot be read"))
			Expect(s.deployments()).NotTo(ContainElement(HavePrefix("rook-ceph-mon")))
			world.With(s.name, func(w *harness.Site) { clear(w.Crash) })
			Patch(cluster, `{"metadata":{"annotations":null}}`)
			AwaitReady(cluster)
			Expect(s.members()).To(Equal("a,b,c"))
		})
	})
})
