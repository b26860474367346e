package envtest

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("The log and the Events", func() {
	It("show each step of a mon failover exactly once, with its object and its cause", func() {
		s, cluster := readySite(failoverAfter("3s"))
		before, node := len(s.loggedActions()), s.monNode("b")

		s.crash("rook-ceph-mon-b", 1, "corrupt store")
		Eventually(s.members).Should(Equal("a,c,d"))
		Eventually(s.deployments).ShouldNot(ContainElement("rook-ceph-mon-b"))
		AwaitReady(cluster)
		TriggerReconcile(cluster)

		const cause = "because mon.b is out of the quorum and must be replaced"

		aboutOthers := func(l loggedAction) bool { return !strings.HasPrefix(l.Object, "mon.") }
		aboutMons := slices.DeleteFunc(s.loggedActions()[before:], aboutOthers)
		Expect(aboutMons).To(HaveExactElements(
			beLine("MonLeftQuorum", "mon.b", "mon.b is out of the quorum", "will be replaced if it is not back by 20"),
			beLine("PlacingMon", "mon.d", "choosing a node for mon.d", cause),
			beLine("MonAdded", "mon.d", "adding mon.d on node "+node, cause),
			beLine("DaemonCreated", "mon.d", "starting mon.d"),
			beLine("MonJoined", "mon.d", "made mon.d a member", "because it has joined"),
			beLine("MonRemoved", "mon.b", "removed mon.b, because it is out of the quorum", "store stays on node "+node),
			beLine("MonDeleted", "mon.b", "deleted the Deployment", "no longer in the cluster"),
		))
		s.expectOneEventEach(aboutMons)
	})
})
