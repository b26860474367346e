//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"os"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/rookery-io/rookery/test/kit"
)

// encryptedDisasters keeps the control plane, which the virtual machine is tied to, and deletes its objects instead.
func encryptedDisasters() {
	const file, passphrase = "dist/encrypted-backup.age", "dist/encrypted-backup.passphrase"
	onDisk := fmt.Sprintf(`nodes: [{name: v4, config: {encryptedDevice: "true", deviceClass: vm},
		devices: [{name: %q}]}]`, sas)
	applyCluster := func(mon, storage string) {
		apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}, "spec: {}")
		apply(theCluster(), `spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/rook, %s, mon: {count: 1, %s},
			storage: {%s}}`, image, onVM, mon, storage)
	}
	applyAll := func() {
		applyCluster("volumeClaimTemplate: {spec: {storageClassName: mons, resources: {requests: {storage: 1Gi}}}}",
			onDisk+`, storageClassDeviceSets: [{name: set, count: 1, encrypted: true, config: {deviceClass: vm},
			placement: {tolerations: [{key: lab.local/vm, operator: Exists}]}, volumeClaimTemplates: [`+
				pvcTemplate("data", "disks", "10Gi")+`]}]`)
	}
	monVolume := func(node string) {
		onNode(node, "mkdir -p /var/lib/mon-volume")
		localVolume("mon-"+node, "mons", "Filesystem", "/var/lib/mon-volume", node)
	}
	loseObjects := func() {
		must("kubectl", "delete", "namespace", namespace, "--timeout=10m")
		must("kubectl", "delete", "persistentvolumes", "--all")
		for _, label := range []string{"rookery.io/identity-of", "rookery.io/keys-of"} {
			must("kubectl", "delete", "secrets", "-A", "-l", label)
		}
	}
	restore := func() {
		Expect(rookery("", "rookery", "restore", "-f", file, "--passphrase-file", passphrase, "--yes")).
			To(ContainSubstring("kubectl rookery recover"))
	}
	const checksum = "for i in $(seq 4); do rados -p kernel get $i -; done | sha256sum"
	expectBack := func(monsOnPVC string) {
		AwaitReady(theCluster())
		Eventually(func() []corev1.Pod { return pods(client.MatchingLabels{"mon_daemon": "true"}) }).
			Should(ConsistOf(HaveField("Spec.NodeName", monsOnPVC)))
		AwaitReady(theCluster())
		restartToolbox()
		expectOSDs(2)
		Expect(toolbox(checksum)).To(Equal(toolbox(seeded + "for i in $(seq 4); do seeded $i; done | sha256sum")))
	}

	BeforeAll(func() {
		SetDefaultEventuallyTimeout(10 * time.Minute)
		SetDefaultEventuallyPollingInterval(3 * time.Second)
		bootVM()
		loadOnVM("dist/image.tar")
	})

	It("has a doctor that names the node whose clock is wrong", doctorFindsSkew)

	It("stores data on an encrypted disk and an encrypted PVC, and is backed up", func() {
		monVolume("n1")
		localVolume("claimed", "disks", "Block", virtio, "v4")
		applyAll()
		AwaitReady(theCluster())
		startToolbox(namespace)
		createKernelPool()
		toolbox(seeded + "for i in $(seq 4); do seeded $i >/tmp/object; rados -p kernel put $i /tmp/object; done")
		Expect(errors.Join(os.RemoveAll(file), os.WriteFile(passphrase, []byte("a test\n"), 0o600))).To(Succeed())
		Expect(rookery("", "rookery", "backup", "-f", file, "--passphrase-file", passphrase)).To(ContainSubstring("Wrote"))
	})

	It("adopts the mon store on a restored PVC", func() {
		loseObjects()
		restore()
		monVolume("n2")
		Expect(recoverCluster("--yes", "--timeout=15m")).
			To(ContainSubstring("copy the store of mon.a on PVC rook-ceph-mon-a"))
		expectBack("n2")
	})

	It("asks for the backup when only the encrypted OSDs are left, and rebuilds the store with its keys", func() {
		loseObjects()
		for _, node := range allNodes() {
			onNode(node, "rm -rf /var/lib/rook /var/lib/mon-volume/*")
		}
		// The new cluster's mon.a must run on another node than the volume of the old mon.a.
		must("kubectl", "cordon", "n1")
		applyCluster("", onDisk)
		Eventually(func() []corev1.Pod { return pods(client.MatchingLabels{"mon_daemon": "true"}) }).
			Should(ConsistOf(HaveField("Spec.NodeName", BeElementOf("n2", "n3"))))
		must("kubectl", "uncordon", "n1")
		Eventually(Condition(theCluster(), "Ready")).
			Should(ContainAll("RecoveryRefused", "encrypted osd.", "restore a backup"))

		restore()
		monVolume("n3")
		applyAll()
		Expect(recoverCluster("--yes", "--timeout=15m")).To(ContainAll("2 OSDs", "build a store"))
		expectBack("n3")
	})
}
