package network

import (
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/node/probe"
)

// listening has both probes of each node, with a public address each.
func listening(nodes ...string) (probes []prober) {
	for _, node := range nodes {
		for _, isNew := range []bool{false, true} {
			at := netip.AddrPortFrom(netip.MustParseAddr("192.0.2.1"), uint16(len(probes)))
			p := prober{node: node, isNew: isNew, report: &probe.Report{Addresses: map[string][]netip.AddrPort{"public": {at}}}}
			p.name = p.network() + "-" + node
			probes = append(probes, p)
		}
	}
	return probes
}

func TestProbesTryEveryPathThatTheRolloutNeeds(t *testing.T) {
	g, probes, mons := NewWithT(t), listening("a", "b"), identity.Mons{{ID: "x"}}
	at := func(what string) OmegaMatcher { return HaveField("What", what) }
	g.Expect(targetsOf(probes, 0, mons)).
		To(ConsistOf(at("the new public address on node a"), at("the new public address on node b")))
	g.Expect(targetsOf(probes, 1, mons)).To(ConsistOf(at("mon.x"), at("the current public address on node a"),
		at("the current public address on node b"), at("the new public address on node b")))
	g.Expect(targetsOf(listening(make([]string, 500)...), 1, nil)).To(HaveLen(2*neighbours + 1))
}

func TestOnlyResultsForTheCurrentTargetsCount(t *testing.T) {
	g, probes := NewWithT(t), listening("a", "b")
	probes[3].report.Failures = []string{"an old target"}
	first := planCheck(probes, nil)
	g.Expect(first.waiting).To(BeTrue())
	g.Expect(first.failures).To(BeEmpty())
	for i, p := range probes {
		probes[i].targets, p.report.Checked = first.give[p.name], probe.Digest([]byte(first.give[p.name]))
	}
	g.Expect(planCheck(probes, nil).failures).
		To(ConsistOf("an OSD on node b with the new network cannot reach an old target"))
	probes[3].report.Failures = nil
	g.Expect(planCheck(probes, nil)).To(Equal(outcome{give: map[string]string{}}))
	probes[2].report = nil
	g.Expect(planCheck(probes, nil)).To(Equal(outcome{waiting: true}))
}
