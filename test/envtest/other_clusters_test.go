package envtest

import (
	"github.com/google/uuid"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/test/diskmodel"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

// diskOf returns a disk with an OSD of another cluster.
func diskOf(fsid, node, name string, layout device.Layout) device.Device {
	devices := []device.Device{disk(node, name)}
	target := device.Target{Path: devices[0].Path, VolumeSize: devices[0].Capacity()}
	order := device.Order{UUID: uuid.NewString(), Layout: layout}
	order.Devices = map[device.Role]device.Target{device.Data: target}
	for _, step := range diskmodel.Steps(fsid, order, devices) {
		step()
	}
	return devices[0]
}

var _ = It("wipeDevicesFromOtherClusters wipes only the disks of clusters that have left no trace", func() {
	oneMon := func(c *cephv1.ClusterSpec) { c.Mon.Count = 1 }
	other, neighbour := readySite(oneMon)
	s := newSite()
	s.attach("n1", diskOf(neighbour.Status.Ceph.FSID, "n1", "sdc", device.Raw))
	s.attach("n2", diskOf("lost", "n2", "sdc", device.Raw))
	s.attach("n3", diskOf("gone", "n3", "sdc", device.Raw), diskOf("gone", "n3", "sdd", device.OnLVM))
	cluster := s.cluster(oneMon)
	Annotate(cluster, cephv1.AnnotationIgnoreClusters, "lost, gone")
	AwaitReady(cluster)
	Expect(s.formatted()).To(HaveLen(3))
	// The store protects the disks of every node.
	world.With(s.name, func(w *harness.Site) {
		w.Files = map[string]map[string]string{"n1": {"/var/lib/rook/mon-z/data/cluster_fsid": "lost\n"}}
	})
	wiped := func() []string { return s.formatted()[3:] }
	expectKept := func(disk, why string) {
		GinkgoHelper()
		TriggerReconcile(cluster)
		Eventually(func() string { return Outcomes(cluster)[disk] }).Should(ContainAll("Refused", "does not wipe it", why))
		Expect(wiped()).NotTo(ContainElement(disk))
	}

	const wipe = "cleanupPolicy: {wipeDevicesFromOtherClusters: true}"
	Expect(s.planned(manifest("CephCluster", "ceph", "{"+wipe+"}"))).To(And(
		HaveKeyWithValue(audit.Formats, ContainElements("n3 /dev/sdc", "n3 /dev/sdd")),
		HaveKeyWithValue(audit.Refuses, ContainElement("n1 /dev/sdc"))))
	patchSpec(cluster, wipe)
	Eventually(wiped).Should(ConsistOf("n3 /dev/sdc", "n3 /dev/sdd"))
	Eventually(s.events).Should(ContainElement(ContainAll("FormattingDisks", "cluster gone be wiped from /dev/sdd")))
	expectKept("n2 /dev/sdc", "node n1 has a mon store of that cluster in /var/lib/rook/mon-z")
	expectKept("n1 /dev/sdc", "the CephCluster "+other.name+"/ceph")

	deleted(neighbour)
	expectKept("n1 /dev/sdc", "Secret "+other.name+"/rook-ceph-mon has that cluster's identity")
	deleted(other.secret("rook-ceph-mon"))
	expectKept("n1 /dev/sdc", "has a backup of that cluster's identity")
	// The OSDs on the wiped disks may still be starting.
	Eventually(Condition(cluster, "Ready")).Should(ContainAll("True", "5 OSDs"))
	Eventually(Condition(cluster, "Degraded")).Should(BeEmpty())
	s.expectIdle(cluster)

	deleted(&other.identityBackups()[0])
	TriggerReconcile(cluster)
	Eventually(wiped).Should(ConsistOf("n3 /dev/sdc", "n3 /dev/sdd", "n1 /dev/sdc"))
})
