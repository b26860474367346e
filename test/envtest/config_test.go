package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("Ceph's configuration", func() {
	scrubs, target := ceph.Option{Who: "osd", Name: "osd_max_scrubs"},
		ceph.Option{Who: "osd/class:ssd", Name: "osd_memory_target"}

	It("follows cephConfig, and touches only what it set", func() {
		s, cluster := readySite(func(c *cephv1.ClusterSpec) {
			c.CephConfig = map[string]map[string]string{
				"osd.*": {"osd max scrubs": "5"}, "osd/class:ssd": {"osd_memory_target": "4G"},
			}
		})
		admin := s.admin()
		config := func() (map[ceph.Option]string, error) { return admin.Config(ctx) }
		Expect(config()).To(And(HaveKeyWithValue(scrubs, "5"), HaveKeyWithValue(target, "4294967296")))

		By("not setting a value again that Ceph spells differently")
		writes := s.fake().Writes()
		TriggerReconcile(cluster)
		Consistently(s.fake().Writes).Should(Equal(writes))

		By("fixing drift")
		Expect(admin.SetConfig(ctx, scrubs, "9")).To(Succeed())
		TriggerReconcile(cluster)
		Eventually(config).Should(HaveKeyWithValue(scrubs, "5"))

		By("removing what left the spec, and not what an administrator set")
		byHand := ceph.Option{Who: "mon", Name: "mon_by_hand"}
		Expect(admin.SetConfig(ctx, byHand, "1")).To(Succeed())
		Patch(cluster, `{"spec":{"cephConfig":{"osd.*":null,"global":{"no_such_option":"1"}}}}`)
		Eventually(Condition(cluster, "Stalled")).
			Should(ContainAll("spec.cephConfig[global][no_such_option]", "unrecognized config option"))
		Expect(config()).To(And(Not(HaveKey(scrubs)), HaveKey(byHand), HaveKey(target)))
		Expect(s.stops()).To(BeEmpty())
	})

	It("follows a Secret, and never shows its value", func() {
		s := newSite()
		cluster := s.cluster(func(c *cephv1.ClusterSpec) {
			c.CephConfigFromSecret = map[string]map[string]corev1.SecretKeySelector{
				"osd": {"osd_max_scrubs": {LocalObjectReference: corev1.LocalObjectReference{Name: "tuning"}, Key: "scrubs"}},
			}
		})
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("False", "the key scrubs of the Secret tuning"))
		secret := Create(&corev1.Secret{ObjectMeta: s.meta("tuning"), StringData: map[string]string{"scrubs": "7\n"}})
		AwaitReady(cluster)
		admin := s.admin()
		Expect(admin.Config(ctx)).To(HaveKeyWithValue(scrubs, "7"))

		Patch(secret, `{"stringData":{"scrubs":"hunter2"}}`)
		Eventually(Condition(cluster, "Stalled"), "5s").Should(ContainAll("True ConfigRefused", "cephConfigFromSecret"))
		Expect(append(s.events(), cluster.Status.Message, op.Log())).NotTo(ContainElement(ContainSubstring("hunter2")))

		By("keeping the value while the Secret is missing")
		Expect(API.Delete(ctx, secret)).To(Succeed())
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("SecretMissing"))
		Expect(admin.Config(ctx)).To(HaveKeyWithValue(scrubs, "7"))
	})
})
