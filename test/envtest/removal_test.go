package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	. "github.com/rookery-io/rookery/test/kit"
)

func declare(cluster *cephv1.CephCluster, format string, args ...any) {
	GinkgoHelper()
	Patch(cluster, `{"spec":{"storage":{"removals":[`+format+`]}}}`, args...)
}

func (s site) weight(d cephv1.DeviceStatus) func() int64 {
	admin := s.admin()
	return func() int64 {
		m, err := admin.CrushMap(ctx)
		Expect(err).NotTo(HaveOccurred())
		return m.OSDLocations()[*d.OSD].Weight
	}
}

func withUUID(d cephv1.DeviceStatus) OmegaMatcher { return ContainElement(HaveField("UUID", d.UUID)) }

var _ = Describe("An OSD", func() {
	var (
		s       site
		cluster *cephv1.CephCluster
		victim  cephv1.DeviceStatus
	)
	BeforeEach(func() {
		s = newSite()
		s.attach("n1", disk("n1", "sdc"))
		cluster = s.cluster()
		AwaitReady(cluster)
		AwaitReady(s.pool("data", threeCopies()))
		victim = osdsOn(cluster, "n1")[0]
	})

	It("is removed only by its UUID, once it is drained, and neither its disk nor its successor is touched", func() {
		declare(cluster, `{"osd":%d}`, *victim.OSD)
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("RemovalUnconfirmed", "uuids: ["+victim.UUID+"]"))
		declare(cluster, `{"node":"n2","uuids":[%q]}`, victim.UUID)
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("RemovalMismatch"))
		Expect(s.weight(victim)()).NotTo(BeZero())

		s.fake().SetRecovering(true)
		declare(cluster, `{"osd":%d,"uuids":[%q]}`, *victim.OSD, victim.UUID)
		Eventually(s.weight(victim)).Should(BeZero())
		Consistently(s.deployments).Should(ContainElement(osdDeployment(victim)))
		Expect(Read(cluster).Status.Storage.Removals).
			To(ConsistOf(And(HaveField("State", cephv1.RemovalDraining), HaveField("Message", ContainAll("pgs")))))
		s.fake().SetRecovering(false)
		AwaitReady(cluster)
		Expect(s.osds()).NotTo(withUUID(victim))
		Expect(s.deployments()).NotTo(ContainElement(osdDeployment(victim)))

		s.attach("n1", disk("n1", "sdd"))
		Annotate(cluster, cephv1.AnnotationRescanDevices, "1")
		Eventually(s.weight(victim)).ShouldNot(BeZero(), "the new OSD has the old id")
		Consistently(s.weight(victim)).ShouldNot(BeZero())
		Expect(Outcomes(cluster)).To(HaveKeyWithValue("n1 "+victim.Name, ContainAll("Refused", "former", "reuseDisks")))
		Expect(s.formatted()).To(HaveLen(5))

		declare(cluster, `{"uuids":[%q],"reuseDisks":true}`, victim.UUID)
		Eventually(s.osds).Should(HaveLen(5))
		AwaitReady(cluster)
		Expect(s.formatted()).To(HaveLen(6))
	})

	It("stays while the other OSDs cannot store the data", func() {
		both := osdsOn(cluster, "n1")
		declare(cluster, `{"node":"n1","uuids":[%q,%q]}`, both[0].UUID, both[1].UUID)
		Eventually(Condition(cluster, "Ready")).
			Should(ContainAll("RemovalRefused", "data needs 3 hosts and would be left with 2"))
		s.fake().SetUsed(0.7)
		declare(cluster, `{"uuids":[%q]}`, victim.UUID)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("RemovalRefused", "over 90% full"))
		Expect(s.weight(victim)()).NotTo(BeZero())
	})

	It("gets its weight back when the declaration is withdrawn", func() {
		before := s.weight(victim)()
		s.fake().SetRecovering(true)
		declare(cluster, `{"uuids":[%q]}`, victim.UUID)
		Eventually(s.weight(victim)).Should(BeZero())
		declare(cluster, "")
		Eventually(s.weight(victim)).Should(Equal(before))
	})

	It("that is out and not needed loses its Deployment, if the spec says so, and is not purged", func() {
		admin, o := s.admin(), &ceph.OSD{ID: *victim.OSD}
		s.crash(osdDeployment(victim), 1, "dead disk")
		s.fake().SetRecovering(true)
		Expect(admin.SetIn(ctx, o, false)).To(Succeed())
		Patch(cluster, `{"spec":{"removeOSDsIfOutAndSafeToRemove":true,"storage":{"nearFullRatio":0.7,"fullRatio":0}}}`)
		Consistently(s.deployments).Should(ContainElement(osdDeployment(victim)))
		s.fake().SetRecovering(false)
		Eventually(s.deployments).ShouldNot(ContainElement(osdDeployment(victim)))
		Expect(s.osds()).To(withUUID(victim))
		Expect(admin.OSDMap(ctx)).
			To(And(HaveField("NearFullRatio", BeNumerically("~", 0.7, 1e-6)), HaveField("FullRatio", 0.95)))

		Expect(admin.SetIn(ctx, o, true)).To(Succeed())
		TriggerReconcile(cluster)
		Eventually(s.deployments).Should(ContainElement(osdDeployment(victim)))
	})
})
