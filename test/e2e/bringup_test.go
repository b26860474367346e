//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"os"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func theCluster() *cephv1.CephCluster { return &cephv1.CephCluster{ObjectMeta: named("rook-ceph")} }

// lowSpaceLimits keeps the mons from warning about free space, because the nodes share the machine's disk.
func lowSpaceLimits() map[string]map[string]string {
	return map[string]map[string]string{"global": {"mon_data_avail_warn": "1", "mon_data_avail_crit": "0"}}
}

func bringUp() {
	// The disks that must not be formatted, as "node path", with what the status must say.
	hazards := map[string]string{}
	contents := func() map[string]string {
		sums := map[string]string{}
		for disk := range hazards {
			sums[disk] = onNode(disk[:2], "head -c 16M "+disk[3:]+" | sha256sum")
		}
		return sums
	}
	var before map[string]string

	BeforeAll(func() {
		onNode("n1", "mkswap -q "+addDisk("n1", 2))
		hazards["n1 "+loop("n1", 2)] = "signature swap"

		onNode("n1", "addpart "+addDisk("n1", 3)+" 1 2048 2048")
		hazards["n1 "+loop("n1", 3)] = "partitions loop313p1"

		held, err := os.OpenFile(addDisk("n2", 2), os.O_RDONLY|syscall.O_EXCL, 0)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(held.Close)
		hazards["n2 "+loop("n2", 2)] = "exclusively"

		onNode("n2", "mkdir /var/lib/disks; ln -s "+addDisk("n2", 3)+" /var/lib/disks/theirs")
		Create(&corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: "theirs"}, Spec: corev1.PersistentVolumeSpec{
			Capacity:    corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")},
			VolumeMode:  new(corev1.PersistentVolumeBlock),
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			PersistentVolumeSource: corev1.PersistentVolumeSource{
				Local: &corev1.LocalVolumeSource{Path: "/var/lib/disks/theirs"},
			},
			NodeAffinity: &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{
				NodeSelectorTerms: []corev1.NodeSelectorTerm{{
					MatchExpressions: []corev1.NodeSelectorRequirement{
						{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: []string{"n2"}},
					},
				}},
			}},
		}})
		hazards["n2 "+loop("n2", 3)] = "PersistentVolume theirs"

		onNode("n1", "mknod /dev/shared b "+onNode("n3", "stat -c '%Hr %Lr' "+addDisk("n3", 2)))
		hazards["n3 "+loop("n3", 2)], hazards["n1 /dev/shared"] = "seen from node n1", "seen from node n3"

		// A second OSD on n3, so that two disks can swap names later.
		addDisk("n3", 3)
		before = contents()
		Patch(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n1"}},
			`{"metadata":{"labels":{"topology.rook.io/room":"cellar"}}}`)
	})

	It("names an image that cannot be pulled, and one that is not Ceph, within seconds", func() {
		Create(&corev1.ConfigMap{ObjectMeta: named("rook-config-override"), Data: map[string]string{
			"config": "[global]\nmon_osd_report_timeout = 901\n",
		}})
		Create(&corev1.Secret{ObjectMeta: named("tuning"), StringData: map[string]string{"scrubs": "4"}})
		cluster := theCluster()
		cluster.Spec = cephv1.ClusterSpec{
			// Loopback, where no registry listens.
			CephVersion: cephv1.CephVersionSpec{Image: "127.0.0.1:1/absent:1"}, DataDirHostPath: "/var/lib/rook/",
			Mgr:        cephv1.MgrSpec{Count: 2, Modules: []cephv1.MgrModule{{Name: "stats", Enabled: true}}},
			Storage:    cephv1.StorageSpec{UseAllNodes: true, Selection: cephv1.Selection{UseAllDevices: new(true)}},
			CephConfig: lowSpaceLimits(),
			CephConfigFromSecret: map[string]map[string]corev1.SecretKeySelector{
				"osd": {"osd_max_scrubs": {LocalObjectReference: corev1.LocalObjectReference{Name: "tuning"}, Key: "scrubs"}},
			},
			Resources: map[cephv1.Component]corev1.ResourceRequirements{
				"osd": {Requests: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi")}},
			},
		}
		Create(cluster)
		Eventually(Condition(cluster, "Stalled"), 30*time.Second).
			Should(ContainAll("True ImageUnavailable", "127.0.0.1:1/absent:1"))
		Patch(cluster, `{"spec":{"cephVersion":{"image":"lab.local/pause:1"}}}`)
		Eventually(Condition(cluster, "Stalled"), 30*time.Second).
			Should(ContainAll("True NotACephImage", "lab.local/pause:1"))
	})

	It("becomes a healthy cluster", func() {
		cluster := theCluster()
		Patch(cluster, `{"spec":{"cephVersion":{"image":%q}}}`, image)
		AwaitReady(cluster)
		startToolbox(namespace)
		Expect(toolbox(`ceph status -f json | jq -c '[.fsid, (.quorum|length), .mgrmap.num_standbys, .osdmap.num_up_osds]'`)).
			To(Equal(fmt.Sprintf(`[%q,3,1,4]`, cluster.Status.Ceph.FSID)))
		Eventually(func() *cephv1.CephStatus { return Read(cluster).Status.Ceph }).Should(And(
			// Ceph warns of the CSI users' keys, and of nothing else.
			HaveField("Details", WithTransform(maps.Keys[map[string]cephv1.HealthDetail],
				HaveEach(HavePrefix("AUTH_INSECURE_")))), HaveField("Health", "HEALTH_WARN"),
			HaveField("Capacity.BytesTotal", BeEquivalentTo(48<<30)), HaveField("Versions.OSD", ConsistOf(4))))
		Expect(daemonRuns()).To(And(HaveLen(9), HaveEach(BeZero())))
	})

	It("leaves every disk alone that may be in use, and says why", func() {
		for disk, why := range hazards {
			Expect(Outcomes(theCluster())).To(HaveKeyWithValue(disk, ContainAll("Refused", why)))
		}
		Expect(contents()).To(Equal(before))
		// From here on only the OSDs' disks are selected, because the test is about to close the disk that it opened
		// exclusively.
		Patch(theCluster(), `{"spec":{"storage":{"deviceFilter":"^loop3(.1|33)$"}}}`)
		AwaitReady(theCluster())
	})

	It("places OSDs by the nodes' labels, and passes the configuration on", func() {
		osd := onlyOSD("n1")
		Expect(toolbox("ceph osd find " + osd + " | jq -cS .crush_location")).
			To(Equal(`{"host":"n1","room":"cellar","root":"default","zone":"z1"}`))
		Expect(toolbox("ceph osd crush show-tunables | jq .optimal_tunables")).To(Equal("1"))
		for _, daemon := range []string{"mon.a", "osd." + osd, "mgr"} {
			Expect(toolbox("ceph tell "+daemon+" config get mon_osd_report_timeout | jq -r '.[]'")).To(Equal("901"), daemon)
		}
		Expect(toolbox("ceph tell osd." + osd + " config show | jq -c '[.osd_max_scrubs, .osd_memory_target]'")).
			To(Equal(`["4","1073741824"]`))
		Expect(toolbox("ceph mgr dump | jq -c .modules")).To(ContainAll(`"stats"`, `"prometheus"`))
	})
}

func onlyOSD(node string) string {
	GinkgoHelper()
	found := pods(map[string]string{"app": "rook-ceph-osd", "failure-domain": node})
	Expect(found).To(HaveLen(1))
	return found[0].Labels["ceph-osd-id"]
}
