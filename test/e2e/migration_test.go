//go:build e2e

package e2e

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

// migrateUnderWrites confirms a migration, and waits for an OSD whose status matches. No PG may lack a replica
// meanwhile.
func migrateUnderWrites(osds int, migrated OmegaMatcher) {
	GinkgoHelper()
	toolbox(`rm -f /tmp/stop /tmp/degraded; setsid bash -c 'while [ ! -e /tmp/stop ]; do name=$(date +%s%N)
		head -c 4096 /dev/urandom >/tmp/next; rados -p kernel put $name /tmp/next &&
		echo "$name $(sha256sum </tmp/next)" >>/tmp/sums
		ceph pg ls-by-pool kernel -f json | jq -c ".pg_stats[] | select((.acting | length) < 2) |
			{pgid, state, up, acting, reported_epoch, last_change}" >>/tmp/degraded
		sleep 5; done' >/dev/null 2>&1 &`)
	editCluster("add", "/spec/storage/migration", "{confirmation: yes-really-migrate-osds}")
	Eventually(vmOSDs).Should(ContainElement(migrated))
	expectOSDs(osds)
	Expect(toolbox("touch /tmp/stop; cat /tmp/degraded")).To(BeEmpty())
	expectDataOnVM()
}

func migrationToFlash() {
	const osds = 3 + 3
	BeforeAll(func() {
		SetDefaultEventuallyTimeout(15 * time.Minute)
		SetDefaultEventuallyPollingInterval(5 * time.Second)
	})

	It("starts from raw OSDs with data", func() {
		bootVM()
		loadOnVM("dist/image.tar")
		must("kubectl", "label", "node", "v4", cephv1.LabelDeviceClass+"=vm")
		AwaitReady(apply(theCluster(), `spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/rook, %s,
			storage: {nodes: [{name: n1, devices: [{name: /dev/loop311}]}, {name: n2, devices: [{name: /dev/loop321}]},
			{name: n3, devices: [{name: /dev/loop331}]}, {name: v4, devices: [{name: %q}, {name: %q}, {name: %q}]}]}}`,
			image, onVM, sas, sas4K, virtio))
		startToolbox(namespace)
		expectOSDs(osds)
		createKernelPool()
		writeToVM()
	})

	It("moves an OSD's database to an NVMe disk under writes, and leaves the other OSDs up", func() {
		neighbour := *osdWithSerial("LAB42").OSD
		before := upFrom(neighbour)
		editCluster("add", "/spec/storage/nodes/3/devices/0/config", fmt.Sprintf("{metadataDevice: %q}", nvme1))
		Eventually(Condition(theCluster(), "Degraded")).Should(ContainSubstring("OSDsDiffer"))
		flash := onNode(vm, "readlink -f "+nvme1)
		migrateUnderWrites(osds, And(HaveField("Serial", "LAB41"), HaveField("MetadataDevice", flash)))
		Expect(toolbox(fmt.Sprintf("ceph osd metadata %d | jq -r '\"/dev/\" + .bluefs_db_devices'",
			*osdWithSerial("LAB41").OSD))).To(Equal(flash))
		Expect(upFrom(neighbour)).To(Equal(before))
	})
}
