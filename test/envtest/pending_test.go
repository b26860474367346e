package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("A pending OSD", func() {
	// halfFormatted has a cluster whose fourth OSD, on /dev/sdc of n1, was left unfinished by mkfs.
	halfFormatted := func() (site, *cephv1.CephCluster) {
		s := newSite()
		s.attach("n1", disk("n1", "sdc"))
		world.With(s.name, func(w *harness.Site) { w.MkfsFails = []string{"n1 /dev/sdc"} })
		cluster := s.cluster()
		AwaitReady(cluster)
		Expect(Outcomes(cluster)).To(HaveKeyWithValue("n1 /dev/sdc", ContainAll("Failed", "mkfs failed")))
		Expect(s.osds()).To(HaveLen(4))
		return s, cluster
	}
	record := func(s site) func() ([]byte, error) {
		admin := s.admin()
		return func() ([]byte, error) { return admin.ConfigKey(ctx, "rookery/pending-osds") }
	}
	label := func(s site) (l *device.Label) {
		world.With(s.name, func(w *harness.Site) { l = w.Disks["n1"][1].Label })
		return l
	}

	It("is finished under the same UUID, and leaves no record or key behind", func() {
		s, cluster := halfFormatted()
		uuid := label(s).UUID
		world.With(s.name, func(w *harness.Site) { w.MkfsFails = nil })
		Annotate(cluster, cephv1.AnnotationRescanDevices, "1")
		Eventually(s.osds).Should(And(HaveLen(4), HaveEach(HaveField("Up", 1)), ContainElement(HaveField("UUID", uuid))))
		Eventually(record(s)).Should(BeNil())
		Eventually(Exists(&corev1.Secret{ObjectMeta: s.meta("rook-ceph-osd-prepare-n1-keyring")})).Should(BeFalse())
	})

	It("blocks no key rotation, is purged when its disk is deselected, and is wiped with the cluster", func() {
		s, cluster := halfFormatted()
		Patch(cluster, `{"spec":{"security":{"cephx":{"daemon":{"keyRotationPolicy":"KeyGeneration","keyGeneration":2}}}}}`)
		Eventually(s.events, "60s").Should(ContainElement(HavePrefix("KeysRotated")))

		Patch(cluster, `{"spec":{"storage":{"deviceFilter":"sdb"}}}`)
		Eventually(s.osds).Should(HaveLen(3))
		Expect(label(s)).NotTo(BeNil())

		Patch(cluster, `{"spec":{"cleanupPolicy":{"confirmation":"yes-really-destroy-data"}}}`)
		deleted(cluster)
		Expect(label(s)).To(BeNil())
	})

	It("is kept if its disk disappears after it may have been written, until the spec lists its UUID", func() {
		s, cluster := halfFormatted()
		uuid := label(s).UUID
		world.With(s.name, func(w *harness.Site) { w.Disks["n1"] = w.Disks["n1"][:1] })
		Annotate(cluster, cephv1.AnnotationRescanDevices, "1")
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("OSDUnfinished", "is kept", uuid))
		AwaitReady(cluster)
		Expect(s.osds()).To(HaveLen(4))

		Patch(cluster, `{"spec":{"storage":{"removals":[{"uuids":[%q]}]}}}`, uuid)
		Eventually(s.osds).Should(HaveLen(3))
		Eventually(record(s)).Should(BeNil())
	})
})
