//go:build e2e

package e2e

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

const labConfig = `cephConfig: {global: {mon_data_avail_warn: "1", mon_data_avail_crit: "0", mon_max_pg_per_osd: ` +
	`"900"}}`

// connectionModes lists the modes and the compression of the connections between OSDs. It asks every OSD: when two OSDs
// connect to each other at once, the end that replaces its connection reports the mode as unknown.
const connectionModes = `for id in $(ceph osd ls); do ceph tell osd.$id messenger dump cluster; done |
	jq -sc '[.. | .v2? | select(.state? == "READY" and .con_mode != "unknown") | [.con_mode, .compression.tx]] | unique'`

// localVolume creates a local PersistentVolume for a path on the nodes, and its StorageClass if that is missing.
func localVolume(name, class, mode, path string, nodes ...string) {
	GinkgoHelper()
	apply(&storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: class}},
		"provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer, allowVolumeExpansion: true")
	apply(&corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: name}},
		`spec: {storageClassName: %s, volumeMode: %s, local: {path: %s},
		capacity: {storage: 12Gi}, accessModes: [ReadWriteOnce],
		nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In,
		values: [%s]}]}]}}}`,
		class, mode, path, strings.Join(nodes, ","))
}

func pvcTemplate(name, class, size string) string {
	return fmt.Sprintf("{metadata: {name: %s}, spec: {storageClassName: %s, volumeMode: Block, accessModes: "+
		"[ReadWriteOnce], resources: {requests: {storage: %s}}}}", name, class, size)
}

// applyOnPVCs applies a cluster whose mons and OSDs use PVCs. The text more has further device sets.
func applyOnPVCs(portableSize, more string) *cephv1.CephCluster {
	GinkgoHelper()
	return apply(theCluster(), `spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/rook, %s,
		mon: {count: 3, volumeClaimTemplate: {spec: {storageClassName: mons, resources: {requests: {storage: 1Gi}}}}},
		network: {connections: {requireMsgr2: true, encryption: {enabled: true}, compression: {enabled: true}}},
		dashboard: {enabled: true, ssl: true}, monitoring: {enabled: true}, logCollector: {enabled: true, maxLogSize: 50k},
		storage: {allowOsdCrushWeightUpdate: true, storageClassDeviceSets: [
			{name: spread, count: 3, volumeClaimTemplates: [%s],
			placement: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname,
				whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {ceph.rook.io/DeviceSet: spread}}}]}},
			{name: roving, count: 1, portable: true, volumeClaimTemplates: [%s, %s]}, %s]}}`,
		image, labConfig, pvcTemplate("data", "disks", "10Gi"), pvcTemplate("data", "shared", portableSize),
		pvcTemplate("metadata", "shared-fast", "1Gi"), more)
}

func onPVCs() {
	roving := func() corev1.Pod {
		found := pods(client.MatchingLabels{"app": "rook-ceph-osd", "ceph.rook.io/DeviceSet": "roving"})
		if len(found) != 1 {
			return corev1.Pod{}
		}
		return found[0]
	}
	metadata := func(field string) func() (string, error) {
		return func() (string, error) {
			return try("ceph osd metadata " + roving().Labels["osd"] + " | jq -r ." + field)()
		}
	}

	It("runs mons and OSDs on local volumes, spread over the nodes and without privilege", func() {
		for _, node := range allNodes() {
			Patch(aNode(node), `{"metadata":{"labels":{"topology.kubernetes.io/zone":"one"}}}`)
			onNode(node, "mkdir /var/lib/mon-volume")
			localVolume("mon-"+node, "mons", "Filesystem", "/var/lib/mon-volume", node)
			localVolume("disk-"+node, "disks", "Block", loop(node, 1), node)
		}
		// Without the spread constraint, this volume could take a second OSD to n1.
		localVolume("disk-spare", "disks", "Block", addDisk("n1", 2), "n1")
		for class, disk := range map[string]int{"shared": 2, "shared-fast": 3} {
			onNode("n3", "mknod "+loop("n2", disk)+" b "+onNode("n2", "stat -c '%Hr %Lr' "+addDisk("n2", disk)))
			localVolume(class, class, "Block", loop("n2", disk), "n2", "n3")
		}
		AwaitReady(applyOnPVCs("10Gi", ""))
		AwaitReady(Create(journal()))
		startToolbox(namespace)
		toolbox("head -c 20M /dev/urandom | rbd import --no-progress - journal/kept")
		checksums["journal/kept"] = toolbox("rbd export --no-progress journal/kept - | sha256sum")

		spread := pods(client.MatchingLabels{"app": "rook-ceph-osd", "ceph.rook.io/DeviceSet": "spread"})
		Expect(spread).
			To(ConsistOf(HaveField("Spec.NodeName", "n1"), HaveField("Spec.NodeName", "n2"), HaveField("Spec.NodeName", "n3")))
		Expect(spread[0].Spec.Containers[0].SecurityContext.Privileged).To(BeNil())
		Expect(metadata("bluefs_dedicated_db")()).To(Equal("1"))
		Expect(onNode("n1", "ls /var/lib/mon-volume/data /var/lib/rook")).
			To(And(ContainSubstring("store.db"), Not(MatchRegexp(`mon-[abc]`))))
	})

	It("uses only msgr2, encrypted, and says that Ceph then compresses nothing", func() {
		Expect(toolbox("ceph mon dump 2>/dev/null; ceph osd dump")).
			To(And(ContainSubstring("v2:"), Not(ContainSubstring("v1:"))))
		Expect(toolbox("timeout 5 rados --ms_client_mode=crc -p journal stat rbd_info 2>/dev/null || echo refused")).
			To(Equal("refused"))
		Expect(toolbox(connectionModes)).To(Equal(`[["secure","UNCOMPRESSED"]]`))
		Expect(Condition(theCluster(), "FieldsIgnored")()).
			To(ContainAll("spec.network.connections.compression", "ms_compress_secure"))
	})

	It("moves a portable OSD to another node, without moving data", func() {
		before, tree := roving(), toolbox("ceph osd crush tree")
		Patch(aNode(before.Spec.NodeName), `{"spec":{"unschedulable":true}}`)
		Expect(API.Delete(ctx, &before)).To(Succeed())
		Eventually(roving).Should(And(HaveField("Spec.NodeName", Not(BeElementOf("", before.Spec.NodeName))),
			HaveField("Status.ContainerStatuses", ConsistOf(HaveField("Ready", true)))))
		Patch(aNode(before.Spec.NodeName), `{"spec":{"unschedulable":false}}`)
		Expect(toolbox("ceph osd crush tree")).To(Equal(tree))
		expectData()
	})

	It("grows an OSD with its volume", func() {
		applyOnPVCs("20Gi", "")
		pvc := &corev1.PersistentVolumeClaim{ObjectMeta: named(roving().Labels["ceph.rook.io/pvc"])}
		Eventually(func() string { return Read(pvc).Spec.Resources.Requests.Storage().String() }).Should(Equal("20Gi"))
		// A local volume has no resizer, so the test resizes it.
		must("truncate", "-s", "20G", must("losetup", "-nO", "BACK-FILE", loop("n2", 2)))
		must("losetup", "-c", loop("n2", 2))
		must("kubectl", "-n", namespace, "patch", "pvc", pvc.Name, "--subresource=status", "-p",
			`{"status":{"capacity":{"storage":"20Gi"}}}`)
		Eventually(metadata("bluestore_bdev_size")).Should(Equal(fmt.Sprint(20 << 30)))
		Eventually(try("ceph osd df osd."+roving().Labels["osd"]+
			" -f json | jq -c '.nodes[0] | [(.crush_weight * 1024 | round), (.kb / 1048576 | round)]'")).
			Should(Equal("[32,32]"), "20 GiB of data and 12 of metadata")
		expectData()
	})

	It("does not format a volume with data on it", func() {
		onNode("n3", "mkswap -q "+addDisk("n3", 2))
		localVolume("used", "used", "Block", loop("n3", 2), "n3")
		sum := "head -c 16M " + loop("n3", 2) + " | sha256sum"
		before := onNode("n3", sum)
		cluster := applyOnPVCs("20Gi",
			fmt.Sprintf("{name: used, count: 1, volumeClaimTemplates: [%s]}", pvcTemplate("data", "used", "10Gi")))
		Eventually(Condition(cluster, "Degraded")).Should(ContainSubstring("signature swap"))
		Expect(onNode("n3", sum)).To(Equal(before))
		Expect(toolbox("ceph osd ls | wc -l")).To(Equal("4"))
		AwaitReady(applyOnPVCs("20Gi", ""))
	})
}
