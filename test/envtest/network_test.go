package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("A change of network", func() {
	It("restarts no daemon until the probes reach each other", func() {
		s, cluster := readySite()
		world.With(s.name, func(w *harness.Site) { w.Unreachable = []string{"mon.a"} })
		Patch(cluster, `{"spec":{"network":{"dualStack":true}}}`)
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True NetworkCheckFailed", "cannot reach mon.a"))
		Consistently(s.stops).Should(BeEmpty())

		world.With(s.name, func(w *harness.Site) { w.Unreachable = nil })
		AwaitReady(cluster)
		Expect(cluster.Status.Network.DualStack).To(BeTrue())
		Expect(workload.EnvOf(s.deployment("rook-ceph-osd-0"), "CEPH_ARGS")).To(ContainSubstring("--ms_bind_ipv6=true"))
		Expect(s.fake().Violations()).To(BeEmpty())
	})

	It("waits for a missing attachment", func() {
		s, cluster := readySite()
		Patch(cluster, `{"spec":{"network":{"provider":"multus","selectors":{"public":"fast"}}}}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("False NetworkMissing", s.name+"/fast"))
		Consistently(s.stops).Should(BeEmpty())
	})
})
