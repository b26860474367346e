package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

func volume(name string, source corev1.PersistentVolumeSource) {
	pv := Create(&corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.PersistentVolumeSpec{
		Capacity:    corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")},
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}, PersistentVolumeSource: source,
	}})
	DeferCleanup(func() error { return API.Delete(ctx, pv) })
}

var _ = Describe("Storage", func() {
	It("takes only disks that are safe to take, and says why for the others", func() {
		s := newSite()
		used, attached, shared := disk("n1", "sdc"), disk("n1", "sdd"), disk("san", "sde")
		used.Signatures, attached.Links = []string{"ext4"},
			[]string{"/dev/disk/by-id/nvme-Amazon_Elastic_Block_Store_vol0123456789abcdef0"}
		s.attach("n1", used, attached, shared, disk("n1", "sdq"))
		s.attach("n3", shared)
		volume("cloud", corev1.PersistentVolumeSource{
			CSI: &corev1.CSIPersistentVolumeSource{Driver: "example.com", VolumeHandle: "vol-0123456789abcdef0"},
		})
		volume("direct", corev1.PersistentVolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/dev/sdq"}})

		cluster := s.cluster()
		AwaitReady(cluster)
		Expect(s.formatted()).To(ConsistOf("n1 /dev/sdb", "n2 /dev/sdb", "n3 /dev/sdb"))
		Expect(Outcomes(cluster)).To(And(
			HaveKeyWithValue("n1 /dev/sdb", HavePrefix("OSD")),
			HaveKeyWithValue("n1 /dev/sdc", ContainAll("Refused", "ext4")),
			HaveKeyWithValue("n1 /dev/sdd", ContainAll("Refused", "PersistentVolume cloud")),
			HaveKeyWithValue("n1 /dev/sdq", ContainAll("Refused", "PersistentVolume direct")),
			HaveKeyWithValue("n1 /dev/sde", ContainAll("Refused", "node n3")),
			HaveKeyWithValue("n3 /dev/sde", ContainAll("Refused", "node n1"))))
	})

	It("names nodes and devices that match nothing, adds a disk with work on its node only, and removes none", func() {
		s, cluster := readySite(func(c *cephv1.ClusterSpec) {
			sdb := cephv1.Selection{Devices: []cephv1.Device{{Name: "sdb"}}}
			c.Storage = cephv1.StorageSpec{Nodes: []cephv1.StorageNode{
				{Name: "n1", Selection: sdb}, {Name: "n2", Selection: sdb}, {Name: "n9", Selection: sdb},
			}}
		})
		Expect(Outcomes(cluster)).To(HaveKeyWithValue("n9", HavePrefix("NotFound")))
		Expect(Condition(cluster, "Degraded")()).To(ContainAll("node n9"))

		s.attach("n2", disk("n2", "sdc"))
		before := op.Requests("-n1")
		Patch(cluster, `{"spec":{"storage":{"nodes":[{"name":"n1","devices":[{"name":"/dev/sdb"}]},
			{"name":"n2","devices":[{"name":"sdz"},{"name":"sdc","config":{"deviceClass":"fast"}}]}]}}}`)
		AwaitReady(cluster)
		Expect(s.formatted()).To(ConsistOf("n1 /dev/sdb", "n2 /dev/sdb", "n2 /dev/sdc"))
		Expect(s.deployment("rook-ceph-osd-2").Labels).
			To(And(HaveKeyWithValue("device-class", "fast"), HaveKeyWithValue("topology-location-zone", "z2")))
		Expect(Outcomes(cluster)).
			To(And(HaveKeyWithValue("n2 /dev/sdz", HavePrefix("NotFound")), HaveKeyWithValue("n2 /dev/sdb", HavePrefix("OSD"))))
		Expect(op.Requests("-n1")).To(Equal(before))
		Expect(s.stops()).To(BeEmpty())
	})

	It("formats nothing where a request for encryption is misspelled, or is in a list of nodes that is not used", func() {
		s := newSite()
		cluster := s.cluster(func(c *cephv1.ClusterSpec) { c.Storage.Config = cephv1.OSDConfig{"encryptDevice": "True"} })
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("False NoOSDs"))
		Expect(Outcomes(cluster)).To(HaveKeyWithValue("n1 /dev/sdb", ContainAll("Refused", "encryptDevice")))
		Expect(s.formatted()).To(BeEmpty())

		Patch(cluster, `{"spec":{"storage":{"config":null,"nodes":[{"name":"n2","config":{"encryptedDevice":"true"}}]}}}`)
		AwaitReady(cluster)
		Expect(s.formatted()).To(ConsistOf("n1 /dev/sdb", "n3 /dev/sdb"))
		Expect(Condition(cluster, "Degraded")()).To(ContainAll("spec.storage.nodes is not used"))
	})

	It("restarts nothing for a renamed disk, follows one to another node, and makes a deleted Deployment again", func() {
		s, cluster := readySite()
		var id string
		world.With(s.name, func(w *harness.Site) { w.Disks["n1"][0].Path, id = "/dev/sdx", w.Disks["n1"][0].Label.ID })
		Patch(cluster, `{"metadata":{"annotations":{"rookery.io/rescan-devices":"1"}}}`)
		Eventually(func() map[string]string { return Outcomes(cluster) }).
			Should(HaveKeyWithValue("n1 /dev/sdx", HavePrefix("OSD")))
		Consistently(s.stops).Should(BeEmpty())

		world.With(s.name, func(w *harness.Site) {
			w.Disks["n1"], w.Disks["n2"] = nil, append(w.Disks["n2"], w.Disks["n1"]...)
		})
		Patch(cluster, `{"metadata":{"annotations":{"rookery.io/rescan-devices":"2"}}}`)
		Eventually(func() map[string]string { return s.deployment("rook-ceph-osd-" + id).Spec.Template.Spec.NodeSelector }).
			Should(HaveKeyWithValue(corev1.LabelHostname, "n2"))

		lost := s.deployment("rook-ceph-osd-" + id)
		Expect(API.Delete(ctx, lost)).To(Succeed())
		Eventually(Exists(lost), "5s").Should(BeTrue())
		Expect(s.formatted()).To(HaveLen(3))
	})

	It("says how to fix an operator's image that the Jobs cannot pull, and goes on once it is fixed", func() {
		settings := Create(&corev1.ConfigMap{
			ObjectMeta: site{harness.Namespace}.meta(operator.SettingsConfigMap),
			Data:       map[string]string{"ROOKERY_NODE_IMAGE": harness.ImageMissing},
		})
		DeferCleanup(func() error { return client.IgnoreNotFound(API.Delete(ctx, settings)) })
		Eventually(op.Log).Should(ContainSubstring(harness.ImageMissing))
		cluster := newSite().cluster()
		Eventually(Condition(cluster, "Ready")).Should(ContainAll(harness.ImageMissing, "set ROOKERY_NODE_IMAGE"))
		Expect(API.Delete(ctx, settings)).To(Succeed())
		AwaitReady(cluster)
	})

	It("skips a node that the placement does not tolerate, until it does", func() {
		n3 := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n3"}}
		Patch(n3, `{"spec":{"taints":[{"key":"storage","effect":"NoSchedule"}]}}`)
		DeferCleanup(func() { Patch(n3, `{"spec":{"taints":null}}`) })
		s, cluster := readySite(func(c *cephv1.ClusterSpec) { c.Mon.Count = 1 })
		Expect(Outcomes(cluster)).To(HaveKeyWithValue("n3", ContainAll("Skipped", "taint storage")))
		Patch(cluster, `{"spec":{"placement":{"osd":{"tolerations":[{"key":"storage","operator":"Exists"}]}}}}`)
		Eventually(s.formatted).Should(ContainElement("n3 /dev/sdb"))
	})
})
