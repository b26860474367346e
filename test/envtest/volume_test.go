package envtest

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("A device set", func() {
	const set = "{name: %s, count: %d, %s volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: " +
		"{storage: 16Gi}}}}]}"
	withSets := func(s site, sets ...string) *cephv1.CephCluster {
		return create(&cephv1.CephCluster{ObjectMeta: s.meta("ceph")},
			"{cephVersion: {image: %q}, dataDirHostPath: /var/lib/rook, storage: {storageClassDeviceSets: [%s]}}", image,
			strings.Join(sets, ","))
	}

	It("formats each blank volume once, and keeps its OSDs when the count falls or the CephCluster is made again", func() {
		s := newSite()
		cluster := withSets(s, fmt.Sprintf(set, "a", 2, ""))
		AwaitReady(cluster)
		Eventually(s.deployments).Should(ContainElements("rook-ceph-osd-0", "rook-ceph-osd-1", "rook-ceph-crashcollector-n1"))
		s.expectIdle(cluster)
		deleted(cluster)
		Eventually(s.deployments).Should(BeEmpty())
		AwaitReady(withSets(s, fmt.Sprintf(set, "a", 1, "")))
		Expect(s.osds()).To(And(HaveLen(2), HaveEach(HaveField("Up", BeEquivalentTo(1)))))
		Expect(s.formatted()).To(ConsistOf("a-data-0", "a-data-1"))
	})

	It("formats neither another cluster's volume nor a volume with a misspelled setting", func() {
		s := newSite()
		world.With(s.name, func(w *harness.Site) {
			w.Volumes["used-data-0"] = &device.Label{UUID: "u", FSID: "another", ID: "0", Complete: true}
		})
		cluster := withSets(s, fmt.Sprintf(set, "used", 1, ""),
			fmt.Sprintf(set, "typo", 1, `config: {encryptDevice: "true"},`))
		awaitPlan(cluster, "another", "on PVC used-data-0")
		Annotate(cluster, cephv1.AnnotationIgnoreClusters, "another")
		Eventually(func() *cephv1.StorageStatus { return Read(cluster).Status.Storage }).
			Should(HaveField("Volumes", And(HaveLen(2), HaveEach(HaveField("State", cephv1.DeviceRefused)))))
		Consistently(s.formatted).Should(BeEmpty())
	})
})
