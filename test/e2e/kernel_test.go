//go:build e2e

package e2e

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

// clusterValues adapts the quick start's cluster to the lab, and turns on what the later specs use.
const clusterValues = `
cephClusterSpec:
  storage: {deviceFilter: "^loop3.1$"}
  mgr: {count: 1}
  dashboard: {enabled: false}
  ` + labConfig + `
cephObjectStores: []
toolbox: {enabled: true}
cephBlockPoolsVolumeSnapshotClass: {enabled: true}
cephFileSystemVolumeSnapshotClass: {enabled: true}
`

func kernelVolumes() {
	var user userFolder
	BeforeAll(func() {
		SetDefaultEventuallyTimeout(10 * time.Minute)
		SetDefaultEventuallyPollingInterval(2 * time.Second)
		startVM("4")
		nameUpstreamImage(allNodes()...)
		startSnapshotController()
		user = newUserFolder()
		user.write("operator-values.yaml", operatorValues+"  drivers: {nfs: {enabled: true}}\n")
		user.write("cluster-values.yaml", clusterValues)
	})

	It("follows the quick start from helm install to a file on RBD and on CephFS", func() {
		user.follow("quickstart.md", "Install")
		Expect(user.follow("quickstart.md", "Write and read a file")).To(HaveSuffix("hello RBD\nhello CephFS"))
		Expect(app("hello").mountType("/block")).To(HavePrefix("ext4 /dev/rbd"))
		Expect(app("hello").mountType("/shared")).To(HavePrefix("ceph "))
		Expect(Condition(theCluster(), "Degraded")()).NotTo(ContainSubstring("CSI"))
		Expect(Condition(theCluster(), "FieldsIgnored")()).NotTo(HavePrefix("True"))
	})

	Describe("kinds of volume", kindsOfVolume)
	Describe("under a mounted writer", func() { underMountedWriter(&user) })
}

// copyClass makes a StorageClass like another, with some other parameters.
func copyClass(from, name, provisioner string, parameters map[string]string) {
	GinkgoHelper()
	class := Read(&storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: from}})
	class.ObjectMeta, class.Provisioner = metav1.ObjectMeta{Name: name}, provisioner
	maps.Copy(class.Parameters, parameters)
	Create(class)
}

func kindsOfVolume() {
	const hello = app("hello")
	var blockSum, sharedSum string

	It("shares CephFS between two pods, and gives RBD as a block device", func() {
		blockSum, sharedSum = hello.put("/block/data"), hello.put("/shared/data")
		Expect(hello.sum("/block/data")).To(Equal(blockSum))
		newPVC("raw", "ceph-block", "volumeMode: Block")
		second := startApp("second", "shared", "raw")
		Expect(second.sum("/shared/data")).To(Equal(sharedSum))
		reply, raw := second.put("/shared/reply"), second.put("/raw")
		Expect(hello.sum("/shared/reply")).To(Equal(reply))
		Expect(second.sh(nil, "test -b /raw")).To(BeEmpty())
		Expect(second.sum("/raw")).To(Equal(raw))
		second.stop()
	})

	It("grows both while they are mounted", func() {
		for _, name := range []string{"block", "shared"} {
			Patch(&corev1.PersistentVolumeClaim{ObjectMeta: inDefault(name)},
				`{"spec":{"resources":{"requests":{"storage":"2Gi"}}}}`)
		}
		for _, name := range []string{"block", "shared"} {
			Eventually(field("pvc/"+name, ".status.capacity.storage")).Should(Equal("2Gi"))
			Eventually(func() (int, error) {
				size, _ := hello.sh(nil, "df -m --output=size /"+name+" | tail -n 1")
				return strconv.Atoi(size)
			}).Should(BeNumerically("~", 2000, 100), name)
		}
		Expect(hello.sum("/block/data")).To(Equal(blockSum))
		Expect(hello.sum("/shared/data")).To(Equal(sharedSum))
	})

	It("restores a snapshot and makes a clone of both", func() {
		classes := map[string]string{"block": "ceph-block", "shared": "ceph-filesystem"}
		snapshotted, latest := map[string]string{"block": blockSum, "shared": sharedSum}, map[string]string{}
		for name, class := range classes {
			takeSnapshot(name, class)
			latest[name] = hello.put("/" + name + "/data")
			const size = "resources: {requests: {storage: 2Gi}}, "
			newPVC(name+"-restored", class, size+"dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: "+
				name+"}")
			newPVC(name+"-clone", class, size+"dataSource: {kind: PersistentVolumeClaim, name: "+name+"}")
		}
		copies := startApp("copies", "block-restored", "block-clone", "shared-restored", "shared-clone")
		for name := range classes {
			Expect(copies.sum("/" + name + "-restored/data")).To(Equal(snapshotted[name]))
			Expect(copies.sum("/" + name + "-clone/data")).To(Equal(latest[name]))
		}
		copies.stop()
	})

	It("keeps volumes in a RADOS namespace and in a subvolume group", func() {
		tenant := apply(&cephv1.CephBlockPoolRadosNamespace{ObjectMeta: named("tenant")},
			"spec: {blockPoolName: ceph-blockpool}")
		group := apply(&cephv1.CephFilesystemSubVolumeGroup{ObjectMeta: named("group")},
			"spec: {filesystemName: ceph-filesystem}")
		AwaitReady(tenant)
		AwaitReady(group)
		awaitProfile("rbd", tenant.Status.Info["clusterID"])
		awaitProfile("cephfs", group.Status.Info["clusterID"])
		copyClass("ceph-block", "tenant", "rook-ceph.rbd.csi.ceph.com",
			map[string]string{"clusterID": tenant.Status.Info["clusterID"]})
		copyClass("ceph-filesystem", "group-filesystem", "rook-ceph.cephfs.csi.ceph.com",
			map[string]string{"clusterID": group.Status.Info["clusterID"]})
		inTenant, inGroup := newPVC("tenant", "tenant", ""), newPVC("group", "group-filesystem", "")
		apart := startApp("apart", "tenant", "group")
		for _, path := range []string{"/tenant/data", "/group/data"} {
			sum := apart.put(path)
			Expect(apart.sum(path)).To(Equal(sum))
		}
		Expect(inChartsToolbox("rbd ls ceph-blockpool/tenant")()).To(Equal(volumeAttribute(inTenant, "imageName")))
		Expect(inChartsToolbox("ceph fs subvolume ls ceph-filesystem group | jq -r '.[].name'")()).
			To(Equal(volumeAttribute(inGroup, "subvolumeName")))
		apart.stop()
	})

	It("mounts an export with the kernel's NFS client", func() {
		server := apply(&cephv1.CephNFS{ObjectMeta: named("share")}, "spec: {server: {active: 1}}")
		AwaitReady(server)
		copyClass("ceph-filesystem", "nfs-filesystem", "rook-ceph.nfs.csi.ceph.com",
			map[string]string{"nfsCluster": "share", "server": "rook-ceph-nfs-share-a." + namespace + ".svc"})
		exported := newPVC("exported", "nfs-filesystem", "")
		overNFS := startApp("over-nfs", "exported")
		Expect(overNFS.mountType("/exported")).To(HavePrefix("nfs4 "))
		sum := overNFS.put("/exported/data")
		Expect(overNFS.sum("/exported/data")).To(Equal(sum))
		overNFS.stop()
		deleteAndWait(exported, server)
	})
}

// awaitProfile waits until the kubelet has given a driver's provisioner a new clusterID. A PVC that is created earlier
// would wait for five minutes.
func awaitProfile(driver, clusterID string) {
	GinkgoHelper()
	Eventually(func() (string, error) {
		return run(nil, "kubectl", "-n", namespace, "exec", "deployment/rook-ceph."+driver+".csi.ceph.com-ctrlplugin", "-c",
			"csi-"+driver+"plugin",
			"--", "cat", "/etc/ceph-csi-config/config.json")
	}).Should(ContainSubstring(clusterID))
}

func takeSnapshot(pvc, class string) {
	GinkgoHelper()
	applyText(`{apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshot, metadata: {name: %s},
		spec: {volumeSnapshotClassName: %s, source: {persistentVolumeClaimName: %[1]s}}}`, pvc, class)
	Eventually(field("volumesnapshot/"+pvc, ".status.readyToUse")).Should(Equal("true"))
}

func underMountedWriter(user *userFolder) {
	const nodeKeys = `ceph auth ls -f json | jq -r '.auth_dump[].entity | select(test("csi-(rbd|cephfs)-node"))' | xargs`
	var writer *volumeWriter
	upgrade := func(flags ...string) {
		GinkgoHelper()
		must("helm", append([]string{
			"upgrade", "rookery", operatorChart, "-n", namespace, "--wait", "-f", string(*user) + "/operator-values.yaml",
		}, flags...)...)
	}
	BeforeAll(func() {
		must("kubectl", "delete", "pods", "--all")
		writer = startVolumeWriter()
	})
	AfterEach(func() {
		if !CurrentSpecReport().Failed() {
			writer.expectIntact()
		}
	})

	It("rotates the CSI keys, and keeps the old keys by default while a volume is mounted", func() {
		Patch(theCluster(), `{"spec":{"security":{"cephx":{"csi":{"keyRotationPolicy":"KeyGeneration","keyGeneration":2}}}}}`)
		Eventually(Condition(theCluster(), "Degraded")).Should(ContainAll("OldKeysInUse", "10.77.0.14"))
		Expect(secretOf(namespace, "rook-csi-rbd-node")).To(HaveKeyWithValue("userID", BeEquivalentTo("csi-rbd-node.2")))
		Expect(inChartsToolbox(nodeKeys)()).
			To(Equal("client.csi-cephfs-node client.csi-cephfs-node.2 client.csi-rbd-node client.csi-rbd-node.2"))
	})

	It("replaces a mon, and tells the drivers", func() {
		id := monOn("n2")
		Patch(theCluster(), `{"spec":{"healthCheck":{"daemonHealth":{"mon":{"timeout":"20s"}}}}}`)
		onNode("n2", "echo garbage >/var/lib/rook/mon-"+id+"/data/store.db/CURRENT; kill -KILL $(pgrep -x ceph-mon)")
		Eventually(endpoints).ShouldNot(ContainSubstring(id + "="))
		Patch(theCluster(), `{"spec":{"healthCheck":null}}`)
		AwaitReady(theCluster())
		service := Read(&corev1.Service{ObjectMeta: named("rook-ceph-mon-" + monOn("n2"))})
		Expect(field("cephconnection/"+namespace, ".spec.monitors[*]", "-n", namespace)()).
			To(And(ContainSubstring(service.Spec.ClusterIP+":"), WithTransform(strings.Fields, HaveLen(3))))
	})

	It("restarts every mon, mgr, OSD and metadata server", func() {
		before := pods(client.MatchingLabels{"rook_cluster": namespace})
		Patch(theCluster(), `{"spec":{"annotations":{"all":{"example.com/restart":"1"}},`+
			`"placement":{"osd":{"tolerations":[{"key":"lab.local/vm","operator":"Exists"}]}}}}`)
		filesystem := &cephv1.CephFilesystem{ObjectMeta: named("ceph-filesystem")}
		Patch(filesystem, `{"spec":{"metadataServer":{"annotations":{"example.com/restart":"1"}}}}`)
		AwaitReady(theCluster())
		AwaitReady(filesystem)
		for _, pod := range before {
			if slices.Contains([]string{"mon", "mgr", "osd", "mds"}, pod.Labels["ceph_daemon_type"]) {
				Eventually(Exists(&pod)).Should(BeFalse(), pod.Name)
			}
		}
	})

	It("moves the volumes of a node that lost power, and then revokes the old keys", func() {
		startVM("5")
		Eventually(field("csinode/v5", ".spec.drivers[*].name")).Should(ContainAll("rbd", "cephfs"))
		writer.earlier = writer.log()
		lab("stop", "4")
		Eventually(field("node/v4", `.status.conditions[?(@.type=="Ready")].status`)).Should(Equal("Unknown"))
		start := time.Now()
		must("env", "NODE=v4", "bash", "-c", documented("volumes.md", "A node that has lost power")[0])
		writer.awaitPodOn("v5")
		AddReportEntry("from the taint to a running pod", time.Since(start).Round(time.Second))
		Eventually(inChartsToolbox(nodeKeys)).Should(Equal("client.csi-cephfs-node.2 client.csi-rbd-node.2"))
		Expect(API.Delete(ctx, aNode("v4"))).To(Succeed())
	})

	It("restarts no daemon in an upgrade of the chart, "+
		"which updates the CRDs and moves the operator to cgroup v2", func() {
		const crd, column = "crd/cephclients.ceph.rook.io", ".spec.versions[0].additionalPrinterColumns"
		Expect(onNode("5", "stat -fc %T /sys/fs/cgroup")).To(Equal("cgroup2fs"))
		archive, err := os.Open("dist/image.tar")
		Expect(err).NotTo(HaveOccurred())
		Expect(run(archive, "hack/lab/lab", "node", "5", "ctr", "-n", "k8s.io", "images", "import", "-")).Error().
			NotTo(HaveOccurred())
		must("kubectl", "patch", crd, "--field-manager=helm", "--type=json", "-p",
			`[{"op":"remove","path":"/spec/versions/0/additionalPrinterColumns"}]`)
		AwaitReady(theCluster())
		runs, plugins := daemonRuns(),
			must("kubectl", "-n", namespace, "get", "daemonsets", "-ojsonpath={..metadata.generation}")

		upgrade("--force-conflicts", "-f",
			user.write("vm.yaml", `{nodeSelector: {kubernetes.io/hostname: v5}, tolerations: [`+vmToleration+`]}`))
		Expect(field(crd, column)()).NotTo(BeEmpty())
		Eventually(func() []corev1.Pod { return pods(client.MatchingLabels{"app.kubernetes.io/name": "rookery"}) }).
			Should(ConsistOf(HaveField("Spec.NodeName", "v5")))
		AwaitReady(apply(&cephv1.CephClient{ObjectMeta: named("later")}, "spec: {caps: {mon: allow r}}"))
		Consistently(daemonRuns, 15*time.Second).Should(Equal(runs))
		Expect(field("daemonsets", "..metadata.generation", "-n", namespace)()).To(Equal(plugins))
	})

	It("runs an OSD on cgroup v2", func() {
		Patch(theCluster(), `{"spec":{"storage":{"deviceFilter":"^(loop3.1|nvme0n1)$"}}}`)
		Eventually(inChartsToolbox("ceph osd metadata 3 | jq -r .hostname; ceph osd stat")).Should(ContainAll("v5\n", "4 up"))
		Eventually(inChartsToolbox("ceph pg ls-by-osd 3 active -f json | jq '.pg_stats | length > 0'")).Should(Equal("true"))
	})

	It("keeps the CRDs, the cluster, the drivers and the data when both charts are uninstalled", func() {
		runs, crds := daemonRuns(), must("kubectl", "get", "crds", "-oname")
		must("helm", "uninstall", "-n", namespace, "--wait", "ceph", "rookery")
		Expect(must("kubectl", "get", "crds", "-oname")).To(Equal(crds))
		Expect(Read(theCluster()).DeletionTimestamp).To(BeNil())
		Expect(daemonRuns()).To(Equal(runs))
		Expect(startApp("afterwards", "shared").sh(nil, "cat /shared/greeting")).To(Equal("hello CephFS"))
	})
}
