//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// One cluster serves all specs, which therefore run in this order.
var _ = Describe("Rookery on real Ceph", Label("day-one"), Ordered, func() {
	Describe("bring-up", bringUp)
	Describe("pools and clients", poolsAndClients)
	Describe("daemons", daemons)
	Describe("the operator process", process)
	Describe("a second cluster", secondCluster)
	Describe("deletion", deletion)
})

var _ = Describe("Day two, under a writer", Label("day-two"), Ordered, func() {
	BeforeAll(startDayTwo)
	AfterEach(expectWrites)
	Describe("upgrades", upgrades)
	Describe("pools", poolsInUse)
	Describe("drains", drains)
	Describe("outages", outages)
	Describe("mons", mons)
	Describe("OSDs", osds)
	Describe("uninstalling", uninstalling)
})

var _ = Describe("File, object and mirrored storage", Label("storage"), Ordered, ContinueOnFailure, func() {
	Describe("an upgrade", childUpgrade)
	Describe("filesystems", filesystems)
	Describe("volumes", volumes)
	Describe("NFS", nfsServers)
	Describe("object stores", objectStores)
	Describe("buckets", obcs)
	Describe("mirroring", mirroring)
	Describe("plans", plans)
	Describe("removal", storeRemoval)
})

var _ = Describe("The rest of object storage", Label("objects"), Ordered, ContinueOnFailure, func() {
	BeforeAll(startObjects)
	Describe("a store", storeIntegrations)
	Describe("notifications", notifications)
	Describe("accounts", accounts)
	Describe("claims", claimSettings)
	Describe("COSI", cosiDriver)
})

var _ = Describe("Placements with several steps", Label("placements"), Ordered, ContinueOnFailure, placements)

var _ = Describe("A stretch cluster", Label("stretch"), Ordered, ContinueOnFailure, stretchCluster)

var _ = Describe("Rook's stretch cluster on Multus", Label("rooks-stretch"), Ordered, rooksStretch)

var _ = Describe("A change of network, under a writer", Label("networks"), Ordered, networkChanges)

var _ = Describe("IPv6 alone", Label("ipv6"), Ordered, onlyIPv6)

var _ = Describe("Disasters", Label("recovery"), Ordered, disasters)

var _ = Describe("Disasters with encryption and PVCs", Label("recovery-encrypted"), Ordered, encryptedDisasters)

var _ = Describe("Two nodes", Label("two-nodes"), Ordered, twoNodes)

var _ = Describe("NFS with Kerberos", Label("kerberos"), Ordered, kerberos)

var _ = Describe("NVMe-oF gateways, without SPDK", Label("nvmeof"), Ordered, nvmeofGateways)

var _ = Describe("Two zones", Label("multisite"), Ordered, multisite)

var _ = Describe("Rook's zones, topics and claims", Label("rooks-objects"), Ordered, rooksObjects)

var _ = Describe("Simulated EdgeFS", Label("edgefs"), Ordered, func() {
	Describe("raw disks", edgefsLife)
	Describe("resurrection", edgefsResurrection)
	Describe("the other backends", edgefsBackends)
})

var _ = Describe("The rest of a CephCluster", Label("drop-in"), Ordered, ContinueOnFailure, func() {
	Describe("PVCs", onPVCs)
	Describe("the dashboard, metrics, crashes and logs", watchers)
	Describe("an external cluster", external)
	Describe("networks", networks)
})

var _ = Describe("A cluster of Rook's", Label("takeover"), Ordered, takeover)

var _ = Describe("A cluster of the last release", Label("release"), Ordered, operatorUpgrade)

var _ = Describe("Volumes on a real kernel", Label("volumes"), Ordered, ContinueOnFailure, kernelVolumes)

var _ = Describe("Real disks", Label("disks"), Ordered, realDisks)

var _ = Describe("A migration to a metadata device", Label("migration"), Ordered, migrationToFlash)

var _ = Describe("Rook's OSDs on real disks", Label("rooks-disks"), Ordered, rooksDisks)

var _ = Describe("Rook's cluster chart", Label("rook-cluster-chart"), Ordered, ContinueOnFailure, rooksClusterChart)

var _ = Describe("A Rook that Helm has installed", Label("rook-operator-chart"), Ordered, moveFromRooksChart)

var _ = Describe("As it is shipped", Label("shipping"), Ordered, ContinueOnFailure, func() {
	Describe("under OLM", underOLM)
	Describe("the plugin", thePlugin)
	Describe("other ways to install", otherInstalls)
})

// checksums are those of the RBD images that were written, by name.
var checksums = map[string]string{}

func expectData() {
	GinkgoHelper()
	Expect(checksums).NotTo(BeEmpty())
	for name, sum := range checksums {
		Expect(toolbox("rbd export --no-progress "+name+" - | sha256sum")).To(Equal(sum), name)
	}
}
