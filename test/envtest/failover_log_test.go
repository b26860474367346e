package envtest

import (
	"encoding/json"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/rookery-io/rookery/test/kit"
)

type monAction struct{ Reason, Object, Message string }

// monActions lists the actions on the site's mons that the operator has logged.
func (s site) monActions() (actions []monAction) {
	for text := range strings.Lines(op.Log()) {
		var line struct {
			Msg, Namespace string
			monAction
		}
		isAction := json.Unmarshal([]byte(text), &line) == nil && line.Msg == "action"
		if isAction && line.Namespace == s.name && strings.HasPrefix(line.Object, "mon.") {
			actions = append(actions, line.monAction)
		}
	}
	return actions
}

var _ = Describe("The log and the Events", func() {
	It("show each step of a mon failover exactly once, with its object and its cause", func() {
		s, cluster := readySite(failoverAfter("3s"))
		before, node := len(s.monActions()), s.monNode("b")

		s.crash("rook-ceph-mon-b", 1, "corrupt store")
		Eventually(s.members).Should(Equal("a,c,d"))
		Eventually(s.deployments).ShouldNot(ContainElement("rook-ceph-mon-b"))
		AwaitReady(cluster)
		Poke(cluster)

		line := func(reason, object string, parts ...string) OmegaMatcher {
			return And(HaveField("Reason", reason), HaveField("Object", object), HaveField("Message", Saying(parts...)))
		}
		const cause = "because mon.b is out of the quorum and must be replaced"

		aboutMons := s.monActions()[before:]
		Expect(aboutMons).To(HaveExactElements(
			line("MonLeftQuorum", "mon.b", "mon.b is out of the quorum", "will be replaced if it is not back by 20"),
			line("PlacingMon", "mon.d", "choosing a node for mon.d", cause),
			line("MonAdded", "mon.d", "adding mon.d on node "+node, cause),
			line("DaemonCreated", "mon.d", "starting mon.d"),
			line("MonJoined", "mon.d", "made mon.d a member", "because it has joined"),
			line("MonRemoved", "mon.b", "removed mon.b, because it is out of the quorum", "store stays on node "+node),
			line("MonDeleted", "mon.b", "deleted the Deployment", "no longer in the cluster"),
		))

		for _, l := range aboutMons {
			note := l.Reason + ": " + l.Message
			Eventually(func() []string {
				return slices.DeleteFunc(s.events(), func(event string) bool { return event != note })
			}).Should(HaveLen(1), note)
		}
	})
})
