package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("A mgr module that needs an API token", func() {
	backend := ceph.Option{Who: "mgr", Name: "mgr/orchestrator/orchestrator"}

	It("is reported, and never enabled", func() {
		s, cluster := readySite(func(c *cephv1.ClusterSpec) {
			c.Mgr.Modules = []cephv1.MgrModule{
				{Name: "rook", Enabled: true}, {Name: "stats", Enabled: true}, {Name: "k8sevents", Enabled: true},
			}
		})
		Expect(s.admin().MgrMap(ctx)).To(HaveField("Enabled", ConsistOf("iostat", "stats", "prometheus")))
		Expect(Condition(cluster, "FieldsIgnored")()).
			To(ContainAll("True", "spec.mgr.modules[0]", "rook", "spec.mgr.modules[2]", "k8sevents"))
		s.expectIdle(cluster)
	})

	It("is disabled, and is no longer the orchestrator's backend, by the time that a mgr is restarted", func() {
		s, cluster := readySite()
		admin := s.admin()
		Expect(op.Stop()).To(Succeed())
		Expect(admin.EnableModule(ctx, "rook", true)).To(Succeed())
		Expect(admin.SetConfig(ctx, backend, "rook")).To(Succeed())
		Patch(cluster, `{"spec":{"annotations":{"mgr":{"example.com/a":"1"}}}}`)
		restartOperator(nil)
		AwaitReady(cluster)
		Expect(s.stops()).To(ConsistOf("rook-ceph-mgr-a"))
		Expect(s.fake().Violations()).To(BeEmpty())
		Expect(admin.Config(ctx)).NotTo(HaveKey(backend))

		By("clearing a backend whose module is disabled already")
		Expect(admin.SetConfig(ctx, backend, "rook")).To(Succeed())
		TriggerReconcile(cluster)
		Eventually(admin.Config).WithContext(ctx).ShouldNot(HaveKey(backend))

		By("keeping the backend if the spec sets it")
		Patch(cluster, `{"spec":{"cephConfig":{"mgr":{%q:"rook"}}}}`, backend.Name)
		Eventually(admin.Config).WithContext(ctx).Should(HaveKey(backend))
		TriggerReconcile(cluster)
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("OrchestratorUnavailable", "spec.cephConfig"))
		s.expectIdle(cluster)
	})
})
