//go:build e2e

package e2e

import (
	"maps"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/api/common"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/kube"
	. "github.com/rookery-io/rookery/test/kit"
)

func edgefsResurrection() {
	var data []string
	stamps := func() []string {
		return []string{stampOf("n1", loop("n1", 1)), stampOf("n1", loop("n1", 2)), stampOf("n2", loop("n2", 1)),
			stampOf("n3", loop("n3", 1))}
	}
	zaps := func() string { return onNode("n1", "cat /var/lib/edgefs/.etc*/zaps 2>/dev/null | wc -l || true") }
	again := func(mode string) *edgefsv1.Cluster {
		GinkgoHelper()
		must("kubectl", "-n", edge, "delete", "clusters", "--all")
		Expect(labelled(edge)).To(BeEmpty())
		cluster := edgeCluster()
		apply(cluster, `spec: {edgefsImageName: "lab.local/edgefs:1", dataDirHostPath: /var/lib/edgefs, failureDomain: device,
  devicesResurrectMode: %q, storage: {useAllDevices: true, useAllNodes: true}}`, mode)
		return cluster
	}

	It("takes no disk of a deleted Cluster without devicesResurrectMode", func() {
		data = stamps()
		Eventually(Condition(again(""), "Degraded")).Should(ContainAll("no free disk", "devicesResurrectMode"))
		Expect(stamps()).To(Equal(data))
	})

	It("restores a deleted Cluster with its data, and wipes nothing while that runs", func() {
		const opened = "cat /var/lib/edgefs/.state*/opened.json"
		onNode("n1", "rm /var/lib/edgefs/.state*/opened.json")
		cluster := again("restore")
		AwaitReady(cluster)
		Expect(onNode("n1", opened)).To(ContainAll("ata-LAB_n1_1", "ata-LAB_n1_2"), "the disks of both daemons")
		Expect(targetsOf(edge)).To(And(HaveLen(3), HaveEach(HaveField("Spec.Containers", HaveLen(4)))))
		Patch(cluster, `{"spec":{"devicesResurrectMode":"restoreZap"}}`)
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("ResurrectIgnored"))
		Expect(stamps()).To(Equal(data))
		Expect(zaps()).To(Equal("0"))
		AwaitReady(&edgefsv1.NFS{ObjectMeta: inEdge("one")})
	})

	It("wipes once for restoreZap, and not again for a new pod", func() {
		cluster := again("RestoreZap:1")
		AwaitReady(cluster)
		wiped := stamps()
		Expect(wiped).To(And(HaveEach(HavePrefix("standin:")), Not(ContainElement(BeElementOf(data)))))
		old := targetsOf(edge)["n1"]
		must("kubectl", "-n", edge, "delete", "pod", old.Name)
		Eventually(func() bool { pod := targetsOf(edge)["n1"]; return pod.UID != old.UID && kube.PodReady(&pod) }).
			Should(BeTrue())
		Expect(stamps()).To(Equal(wiped))
		Expect(zaps()).To(Equal("2"), "one for each daemon")
	})

	It("outlives the deletion of its CRDs, and is created again without another wipe or a restart", func() {
		before, targets := stamps(), slices.Collect(maps.Values(targetsOf(edge)))
		must("kubectl", "delete", "--wait=false", "crd", "clusters.edgefs.rook.io")
		Eventually(Condition(edgeCluster(), "DeletionIsBlocked")).Should(ContainSubstring("True CRDDeleted"))
		must("sh", "-c", "kubectl get crd -oname | xargs kubectl delete --wait=false")
		Expect(undeleteCRDs()).To(ContainAll("8 CRDs", "Cluster edge/edge"))
		AwaitReady(edgeCluster())
		for _, pod := range targets {
			Expect(targetsOf(edge)[pod.Spec.NodeName].UID).To(Equal(pod.UID))
		}
		Expect(labelled(edge)).To(Equal("n1 n2 n3"))
		Expect(stamps()).To(Equal(before))
		Expect(zaps()).To(Equal("2"))
	})

	It("wipes and idles for restoreZapWait, and keeps Ceph off the blank disks that it has reserved", func() {
		cluster := again("restoreZapWait")
		AwaitReady(cluster)
		Expect(stamps()).To(HaveEach(BeEmpty()))

		must("kubectl", "apply", "--server-side", "--force-conflicts", "-f", "config/crd/bases")
		must("kubectl", "wait", "--for=condition=Established", "-f", "config/crd/bases")
		ceph := &cephv1.CephCluster{ObjectMeta: named("ceph")}
		apply(ceph, `spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/rook, mon: {count: 1}, storage: `+
			`{useAllNodes: true, useAllDevices: true}}`, image)
		AwaitReady(ceph)
		Expect(Outcomes(ceph)).To(And(HaveKeyWithValue("n1 "+loop("n1", 1),
			ContainAll("Refused", "EdgeFS Cluster of namespace edge")),
			HaveKeyWithValue("n2 "+loop("n2", 2), HavePrefix("OSD"))))
		Expect(stamps()).To(HaveEach(BeEmpty()))
	})

	It("takes no disk of Ceph's", func() {
		ceph := &cephv1.CephCluster{ObjectMeta: named("ceph")}
		Patch(ceph, `{"spec":{"storage":{"deviceFilter":"loop322"}}}`)
		AwaitReady(ceph)
		linkDisk("n2", 2, true)
		cluster := again("")
		Eventually(func() []edgefsv1.NodeStatus { return Read(cluster).Status.Nodes }).Should(ContainElement(And(
			HaveField("State", edgefsv1.NodeMember), HaveField("Devices", ConsistOf("/dev/disk/by-id/ata-LAB_n2_1")))))
		must("kubectl", "-n", namespace, "delete", "cephcluster", "ceph")
		must("kubectl", "delete", "namespace", edge)
		Expect(labelled(edge)).To(BeEmpty())
	})
}

func edgefsBackends() {
	start := func(ns, spec string) *edgefsv1.Cluster {
		GinkgoHelper()
		Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: ns}})
		cluster := &edgefsv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: ns}}
		apply(cluster, `spec: {edgefsImageName: "lab.local/edgefs:1", %s}`, spec)
		return cluster
	}
	privileged := func(ns string) bool {
		return ptr.Deref(targetsOf(ns)["n1"].Spec.Containers[0].SecurityContext.Privileged, false)
	}

	It("runs directories on the host's network with a gateway, PVCs, key-value disks and a hybrid layout", func() {
		must("kubectl", "label", "node", "n3", "folders-nodetype=gateway")
		folders := start("folders", `dataDirHostPath: /var/lib/folders, sysRepCount: 2,
			network: {provider: host, selectors: {server: eth0}},
  storage: {useAllNodes: true, directories: [{path: /var/lib/a/d}, {path: /var/lib/b/d}]}`)

		Create(&storagev1.StorageClass{
			ObjectMeta: metav1.ObjectMeta{
				Name: "local", Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"},
			},
			Provisioner: "kubernetes.io/no-provisioner", VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer),
		})
		for _, node := range []string{"n1", "n2"} {
			onNode(node, "mkdir /var/lib/volume")
			apply(&corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: node}},
				`spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], storageClassName: local,
  local: {path: /var/lib/volume}, nodeAffinity: {required: {nodeSelectorTerms:
    [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%s]}]}]}}}`, node)
		}
		claims := start("claims", `dataVolumeSize: 1Gi, sysRepCount: 2, storage: {nodes: [{name: n1}, {name: n2}]}`)
		nfs := &edgefsv1.NFS{ObjectMeta: metav1.ObjectMeta{Namespace: "claims", Name: "one"}}
		apply(nfs, "spec: {instances: 1}")

		for disk, rotates := range map[int]bool{3: false, 4: false, 5: true} {
			addDisk("n1", disk)
			linkDisk("n1", disk, rotates)
		}
		kvs := start("kvs", `dataDirHostPath: /var/lib/kvs, sysRepCount: 1, storage: {directories: [{path: /var/lib/journal}],
			config: {useRtkvsBackend: kvssd},
  nodes: [{name: n1, devices: [{name: loop313}]}]}`)
		hybrid := start("hybrid", `dataDirHostPath: /var/lib/hybrid, sysRepCount: 1, storage: {config: `+
			`{useMetadataOffload: "true"}, nodes: [{name: n1, deviceFilter: "loop31[45]"}]}`)

		for _, obj := range []common.Resource{folders, claims, nfs, kvs, hybrid} {
			AwaitReady(obj)
		}
		Expect([]string{
			stampOf("n1", "/var/lib/a/d/chunks"), stampOf("n2", "/var/lib/b/d/chunks"),
			stampOf("n2", "/var/lib/volume/device-3/chunks"),
			stampOf("n1", loop("n1", 3)), stampOf("n1", loop("n1", 4)), stampOf("n1", loop("n1", 5)),
		}).To(HaveEach(HavePrefix("standin:")))
		Expect(onNode("n3", "ls /var/lib/a/d")).To(BeEmpty())
		Expect([]bool{privileged("folders"), privileged("claims"), privileged("kvs")}).To(Equal([]bool{true, false, true}))
		Eventually(fetch("claims", "rook-edgefs-mgr", 6789, "rook-edgefs-nfs-one")).Should(Equal("nfs one"))
		Eventually(fetch("folders", "rook-edgefs-restapi", 8080, "")).Should(Equal("mgmt"))
	})
}
