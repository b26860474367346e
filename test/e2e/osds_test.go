//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func osdOn(node string, disk int) (found cephv1.DeviceStatus) {
	for _, n := range Read(theCluster()).Status.Storage.Nodes {
		if i := slices.IndexFunc(n.Devices, func(d cephv1.DeviceStatus) bool { return d.Name == loop(node, disk) }); i >= 0 {
			found = n.Devices[i]
		}
	}
	return found
}

func osds() {
	const uuids = "ceph osd dump -f json | jq -r '.osds[].uuid'"

	It("refuses to remove a node whose data has nowhere to go", func() {
		cluster := theCluster()
		Patch(cluster, `{"spec":{"storage":{"removals":[{"node":"n1","uuids":[%q,%q]}]}}}`, osdOn("n1", 1).UUID,
			osdOn("n1", 2).UUID)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("RemovalRefused", "needs 3 hosts and would be left with 2"))
		Patch(cluster, `{"spec":{"storage":{"removals":null}}}`)
		expectHealthy(8)
	})

	It("drains and purges a declared OSD, and gives its id to a new disk while the cluster is full", func() {
		cluster, victim := theCluster(), osdOn("n2", 1)
		Patch(cluster, `{"spec":{"storage":{"removals":[{"osd":%d,"uuids":[%q]}]}}}`, *victim.OSD, victim.UUID)
		AwaitReady(cluster)
		Expect(asAdmin(uuids)()).NotTo(ContainSubstring(victim.UUID))
		expectHealthy(7)

		Patch(cluster, `{"spec":{"storage":{"fullRatio":0.0003,"backfillFullRatio":0.0002,"nearFullRatio":0.0001}}}`)
		Eventually(asAdmin("ceph health")).Should(ContainSubstring("full osd"))
		addDisk("n2", 4)
		Annotate(cluster, cephv1.AnnotationRescanDevices, "2")
		Eventually(asAdmin("ceph osd stat -f json | jq .num_up_osds")).WithPolling(2 * time.Second).Should(Equal("8"))
		Patch(cluster, `{"spec":{"storage":{"fullRatio":0.95,"backfillFullRatio":0.9,"nearFullRatio":0.85}}}`)
		expectHealthy(8)
		Expect(osdOn("n2", 4).OSD).To(Equal(victim.OSD))
		Expect(osdOn("n2", 1).Message).To(ContainAll("former", victim.UUID))

		By("taking the old disk again only when told to")
		Patch(cluster, `{"spec":{"storage":{"removals":[{"uuids":[%q],"reuseDisks":true}]}}}`, victim.UUID)
		expectHealthy(9)
	})

	It("stops a dead OSD once it is out and not needed, unblocks drains, and removes it on a declaration", func() {
		cluster, victim := theCluster(), osdOn("n2", 4)
		Patch(cluster, `{"spec":{"removeOSDsIfOutAndSafeToRemove":true}}`)
		onNode("n2", "rm "+loop("n2", 4))
		Expect(API.Delete(ctx, &pods(client.MatchingLabels{"ceph-osd-id": fmt.Sprint(*victim.OSD)})[0])).To(Succeed())
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("no disk contains"))
		// As Ceph itself would after ten minutes.
		Expect(asAdmin(fmt.Sprint("ceph osd out ", *victim.OSD))()).Error().NotTo(HaveOccurred())
		Eventually(Exists(&appsv1.Deployment{ObjectMeta: named(fmt.Sprint("rook-ceph-osd-", *victim.OSD))})).Should(BeFalse())
		budget := &policyv1.PodDisruptionBudget{ObjectMeta: named("rook-ceph-osd")}
		Eventually(func() int32 { return Read(budget).Status.DisruptionsAllowed }).Should(BeEquivalentTo(1))
		Expect(asAdmin(uuids)()).To(ContainSubstring(victim.UUID))

		Patch(cluster, `{"spec":{"disruptionManagement":null,"storage":{"removals":[{"uuids":[%q]}]}}}`, victim.UUID)
		expectHealthy(8)
		Expect(Exists(budget)()).To(BeFalse())
	})
}
