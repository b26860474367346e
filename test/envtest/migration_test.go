package envtest

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/operator"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = It("storage.migration drains and recreates the OSDs of one failure domain at a time", func() {
	const (
		storage = `storage: {nodes: [{name: n1, devices: [{name: sdb}]}, {name: n2, devices: [{name: sdb}], config: {%s}},
			{name: n3, devices: [{name: sdb}]}], config: {%s}, storageClassDeviceSets: [{name: set, count: 1, %s}]}`
		confirm = "storage: {migration: {confirmation: yes-really-migrate-osds}}"
	)
	s := newSite()
	s.attach("n2", flash("n2"))
	cluster := s.clusterWith("mon: {count: 1}, "+storage, "", "", templates("data"))
	AwaitReady(cluster)
	AwaitReady(s.pool("data", cephv1.PoolSpec{Replicated: cephv1.ReplicatedSpec{Size: 2}}))
	// The PVC is on n1.
	old := slices.Concat([]cephv1.DeviceStatus{volumeOf(cluster, "set")},
		osdsOn(cluster, "n1"), osdsOn(cluster, "n2"), osdsOn(cluster, "n3"))
	admin := s.admin()
	drained := func() (uuids []string) {
		m, err := admin.CrushMap(ctx)
		Expect(err).NotTo(HaveOccurred())
		for _, d := range old {
			if m.OSDLocations()[*d.OSD].Weight == 0 {
				uuids = append(uuids, d.UUID)
			}
		}
		return uuids
	}
	pending := func() int { return Read(cluster).Status.Storage.OSD.MigrationStatus.Pending }

	By("only reporting the difference without a confirmation")
	patchSpec(cluster, storage, "metadataDevice: nvme0n1", `encryptedDevice: "true"`,
		"encrypted: true, "+templates("data"))
	Eventually(Condition(cluster, "Degraded")).Should(ContainAll("OSDsDiffer", "is not encrypted", "yes-really-migrate"))
	Expect(pending()).To(Equal(4))
	Expect(s.planned(manifest("CephCluster", "ceph", "{"+confirm+"}"))).
		To(HaveKeyWithValue(audit.Formats, ConsistOf("PVC set-data-0", "n1 /dev/sdb", "n2 /dev/sdb", "n3 /dev/sdb")))

	By("refusing while the other OSDs have no room")
	s.fake().SetUsed(0.7)
	patchSpec(cluster, confirm)
	Eventually(Condition(cluster, "Degraded")).Should(ContainAll("MigrationRefused", "over 90% full"))
	Expect(drained()).To(BeEmpty())

	By("keeping the first host's OSDs up while they are drained")
	// A migration begins only while the PGs are clean, so the drain is delayed until they are not.
	var asked, allowed atomic.Bool
	restartOperator(nil, func(o *operator.Options) {
		o.Dial = world.Dialer(func(request string) error {
			if strings.Contains(request, "crush reweight") && !allowed.Load() {
				asked.Store(true)
				return errors.New("not yet")
			}
			return nil
		})
	})
	beginDrain := func() {
		GinkgoHelper()
		Eventually(asked.Load).Should(BeTrue())
		s.fake().SetRecovering(true)
		allowed.Store(true)
		TriggerReconcile(cluster)
		Eventually(drained).Should(ConsistOf(old[0].UUID, old[1].UUID))
	}
	s.fake().SetUsed(0.1)
	TriggerReconcile(cluster)
	beginDrain()
	Consistently(s.osds).Should(And(HaveLen(4), HaveEach(HaveField("Up", 1))))
	Expect(drained()).To(HaveLen(2))

	By("giving the OSDs their data back when the confirmation is withdrawn")
	patchSpec(cluster, "storage: {migration: null}")
	Eventually(drained).Should(BeEmpty())
	s.fake().SetRecovering(false)
	Eventually(Condition(cluster, "Degraded")).Should(ContainAll("OSDsDiffer"))
	Expect(s.formatted()).To(HaveLen(4))

	By("finishing after the operator has restarted during a drain")
	asked.Store(false)
	allowed.Store(false)
	patchSpec(cluster, confirm)
	beginDrain()
	Expect(op.Stop()).To(Succeed())
	s.fake().SetRecovering(false)
	writes := len(s.fake().Writes())
	restartOperator(nil)
	Eventually(s.formatted, "90s").Should(HaveLen(8))
	s.awaitOSDs(cluster, 4)
	Expect(pending()).To(BeZero())
	recreated := s.formatted()[4:]
	Expect(recreated[:2]).To(ConsistOf("n1 /dev/sdb", "set-data-0"))
	Expect(recreated[2:]).To(HaveExactElements("n2 /dev/sdb", "n3 /dev/sdb"))
	Expect(slices.Concat(cluster.Status.Storage.Volumes, osdsOn(cluster, "n1"), osdsOn(cluster, "n2"),
		osdsOn(cluster, "n3"))).To(And(HaveLen(4), HaveEach(HaveField("Encrypted", true))))
	Expect(osdsOn(cluster, "n2")).To(ConsistOf(HaveField("MetadataDevice", "/dev/nvme0n1")))
	steps := slices.DeleteFunc(s.fake().Writes()[writes:], func(w string) bool {
		return !slices.Contains([]string{"osd crush reweight", "osd purge", "osd new"}, w)
	})
	// The first two OSDs are drained already. Only the OSD on the PVC is registered by the operator.
	Expect(steps[:3]).To(ConsistOf("osd purge", "osd purge", "osd new"))
	Expect(steps[3:]).To(HaveExactElements("osd crush reweight", "osd purge", "osd crush reweight", "osd purge"))
	Expect(s.fake().Violations()).To(BeEmpty())
	s.expectIdle(cluster)
})
