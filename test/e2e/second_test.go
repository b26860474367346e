//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func secondCluster() {
	const other = "other"
	in := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: other, Name: name} }
	newCluster := func(dataDir string) *cephv1.CephCluster {
		return &cephv1.CephCluster{ObjectMeta: in("small"), Spec: cephv1.ClusterSpec{
			CephVersion: cephv1.CephVersionSpec{Image: image}, DataDirHostPath: dataDir, CephConfig: lowSpaceLimits(),
			Mon: cephv1.MonSpec{Count: 1}, Monitoring: cephv1.MonitoringSpec{MetricsDisabled: true},
		}}
	}
	remove := func(cluster *cephv1.CephCluster) {
		Expect(API.Delete(ctx, cluster)).To(Succeed())
		Eventually(Exists(cluster)).Should(BeFalse())
		Eventually(Exists(&appsv1.Deployment{ObjectMeta: in("rook-ceph-mon-a")})).Should(BeFalse())
	}

	It("reports another cluster's mon store, and does not touch it", func() {
		Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: other}})
		// The store has no file cluster_fsid, like a store that Rookery did not create.
		const sums = "cd /var/lib/stale; find mon-a -type f -exec sha256sum {} + | sort"
		home := pods(client.MatchingLabels{"mon": "c"})[0].Spec.NodeName
		before := onNode(home,
			"mkdir /var/lib/stale; mv /var/lib/lost /var/lib/stale/mon-a; rm /var/lib/stale/mon-a/data/cluster_fsid; "+sums)

		cluster := newCluster("/var/lib/stale")
		cluster.Spec.Mon.Zones = []cephv1.MonZone{{Name: "z" + home[1:]}}
		Create(cluster)
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True ForeignMonStore"))
		Expect(cluster.Status.Message).
			To(ContainAll("node "+home, "/var/lib/stale/mon-a/data", Read(theCluster()).Status.Ceph.FSID,
				cluster.Status.Ceph.FSID))
		Expect(onNode(home, sums)).To(Equal(before))
		remove(cluster)
	})

	It("reports a format that fails halfway, resumes it, and wipes no disk of the first cluster for it", func() {
		// This cluster's first OSD gets the id 0 too.
		node := pods(client.MatchingLabels{"ceph-osd-id": "0"})[0].Spec.NodeName
		disk := addDisk(node, 4)
		onNode(node, "mkdir -p /dev/disk/by-id; ln -s ../.."+disk[len("/dev"):]+" /dev/disk/by-id/spare")
		override := &corev1.ConfigMap{ObjectMeta: in("rook-config-override")}
		Patch(override, `{"data":{"config":"[osd]\nbluestore_rocksdb_options_annex = nonsense=1\n"}}`)

		cluster := newCluster("/var/lib/other")
		cluster.Spec.Storage = cephv1.StorageSpec{Config: cephv1.OSDConfig{"crushRoot": "spare", "deviceClass": "slow"},
			Nodes: []cephv1.StorageNode{{
				Name: node, Selection: cephv1.Selection{DevicePathFilter: "by-id/spare$|loop3.[13]$"},
			}}}
		Create(cluster)
		outcomes := func() map[string]string { return Outcomes(cluster) }
		Eventually(outcomes).Should(HaveKeyWithValue(node+" "+disk, ContainAll("Failed", "nonsense")))
		const uuidOnDisk = "head -c 59 /dev/disk/by-id/spare | tail -c 36"
		uuid := onNode(node, uuidOnDisk)
		Expect(outcomes()).
			To(ContainElement(ContainAll("Refused", "osd.0 of the Ceph cluster "+Read(theCluster()).Status.Ceph.FSID)))

		Patch(override, `{"data":{"config":""}}`)
		AwaitReady(cluster)
		Expect(onNode(node, uuidOnDisk)).To(And(HaveLen(36), Equal(uuid)))
		Expect(Read(cluster).Status.Storage.Nodes[0].Devices).
			To(ContainElement(And(HaveField("UUID", uuid), HaveField("OSD", HaveValue(BeZero())))))
	})

	It("runs beside the first, under its own CRUSH root", func() {
		pool := &cephv1.CephBlockPool{ObjectMeta: in("single")}
		pool.Spec.Replicated.Size, pool.Spec.DeviceClass = 1, "slow"
		AwaitReady(Create(pool))
		startToolbox(other)
		Expect(tryIn(other, nil, "echo kept | rados -p single put x -; rados -p single get x -; rados -p single rm x; ceph "+
			"osd crush ls default; ceph osd crush ls spare")).
			To(MatchRegexp(`^kept\nz\d$`))
		expectData()
		deleteAndWait(pool)
	})

	It("wipes its own disk under a confirmed cleanupPolicy, and no disk of the first cluster", func() {
		node := pods(client.MatchingLabels{"ceph-osd-id": "0"})[0].Spec.NodeName
		const labels = "for disk in /dev/disk/by-id/spare /dev/loop3?1; do head -c 64 $disk | grep -ac 'bluestore block " +
			"device' || true; done | xargs"
		Expect(onNode(node, labels)).To(Equal("1 1"))
		cluster := newCluster("")
		Patch(cluster, `{"spec":{"cleanupPolicy":{"confirmation":"yes-really-destroy-data"}}}`)
		remove(cluster)
		Expect(onNode(node, labels)).To(Equal("0 1"))
		expectData()
	})
}
