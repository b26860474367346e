//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/operator"
	. "github.com/rookery-io/rookery/test/kit"
)

// The disks of the virtual machine v4.
const (
	vm        = "4"
	nvme1     = "/dev/disk/by-id/nvme-QEMU_NVMe_Ctrl_LAB4000000001"
	nvme2     = "/dev/disk/by-id/nvme-QEMU_NVMe_Ctrl_LAB4000000002"
	sas       = "/dev/disk/by-id/wwn-0x5000c50040000001"
	sas4K     = "/dev/disk/by-id/wwn-0x5000c50040000002"
	multipath = "/dev/disk/by-id/dm-uuid-mpath-35000c50040000003"
	virtio    = "/dev/disk/by-path/pci-0000:00:07.0"

	// lvm is where the suite hides the node's own LVM tools.
	lvm = "/root/lvm "
	// onVM has the settings that let a cluster's pods run on the virtual machine, whose emulated CPU is slow.
	onVM = `placement: {osd: {tolerations: [{key: lab.local/vm, operator: Exists}]},
		prepareosd: {tolerations: [{key: lab.local/vm, operator: Exists}]}},
		healthCheck: {livenessProbe: {osd: {disabled: true}}, startupProbe: {osd: {disabled: true}}},
		crashCollector: {disable: true}, mgr: {count: 1},
		cephConfig: {global: {mon_data_avail_warn: "1", mon_data_avail_crit: "0", osd_heartbeat_grace: "120"},
		osd: {osd_mclock_skip_benchmark: "true"}}`
)

func bootVM() {
	GinkgoHelper()
	lab("start", vm)
	// The links of a multipath device appear after those of its paths.
	Eventually(func() (string, error) {
		return run(nil, "hack/lab/lab", "node", vm, "ls", multipath)
	}).Should(Equal(multipath))
}

func loadOnVM(archive string) {
	GinkgoHelper()
	must("bash", "-c", `hack/lab/lab node "$0" ctr -n k8s.io images import - <"$1"`, vm, archive)
}

// vmOSDs returns the status of each OSD on the virtual machine's disks, by UUID.
func vmOSDs() map[string]cephv1.DeviceStatus {
	found := map[string]cephv1.DeviceStatus{}
	for _, d := range vmDevices() {
		if d.State == cephv1.DeviceOSD {
			found[d.UUID] = d
		}
	}
	return found
}

func vmDevices() []cephv1.DeviceStatus {
	if storage := Read(theCluster()).Status.Storage; storage != nil {
		for _, n := range storage.Nodes {
			if n.Name == "v"+vm {
				return n.Devices
			}
		}
	}
	return nil
}

func osdWithSerial(serial string) cephv1.DeviceStatus {
	GinkgoHelper()
	all := slices.Collect(maps.Values(vmOSDs()))
	Expect(all).To(ContainElement(HaveField("Serial", serial)))
	return all[slices.IndexFunc(all, func(d cephv1.DeviceStatus) bool { return d.Serial == serial })]
}

// expectOSDs waits until the cluster has exactly this many OSDs, all up, and every PG is clean.
func expectOSDs(count int) {
	GinkgoHelper()
	Eventually(try(`ceph status -f json | jq -c '[.osdmap.num_osds, .osdmap.num_up_osds, ` +
		`[.pgmap.pgs_by_state[]?.state_name]]'`)).Should(Equal(fmt.Sprintf(`[%d,%[1]d,["active+clean"]]`, count)))
}

// writeToVM fills a pool that has its replicas only on the virtual machine, and notes the checksums in the toolbox.
func writeToVM() {
	GinkgoHelper()
	toolbox(`for i in $(seq 24); do name=$(date +%s%N); head -c 65536 /dev/urandom >/tmp/object
		rados -p kernel put $name /tmp/object; echo "$name $(sha256sum </tmp/object)" >>/tmp/sums; done`)
}

func expectDataOnVM() {
	GinkgoHelper()
	read := toolbox(`cp /tmp/sums /tmp/checked; while read -r name sum; do
		[ "$(rados -p kernel get $name - | sha256sum)" = "$sum" ] || { echo "$name differs"; exit 1; }; done </tmp/checked
		wc -l </tmp/checked`)
	Expect(read).NotTo(Equal("0"))
	AddReportEntry("objects read back", read)
}

func createKernelPool() {
	GinkgoHelper()
	apply(&cephv1.CephBlockPool{ObjectMeta: named("kernel")}, `spec: {failureDomain: osd, deviceClass: vm,
		replicated: {size: 2}, parameters: {pg_num: "16", pg_autoscale_mode: "off"}}`)
	Eventually(try("ceph osd pool application get kernel")).Should(ContainSubstring("rbd"))
}

// cutPower stops the virtual machine without a shutdown, and starts it with its disks in another order.
func cutPower(osds int, afterBoot func()) {
	GinkgoHelper()
	const upSince = "ceph osd dump -f json | jq '[.osds[] | select(.up == 1 and .up_from > %s)] | length'"
	onNamespaceNodes := 3
	epoch, names := toolbox("ceph osd dump -f json | jq .epoch"), onNode(vm, "readlink -f "+sas+" "+nvme1)
	lab("stop", vm)
	Expect(os.Setenv("VM_SWAP_DISKS", map[string]string{"": "1", "1": ""}[os.Getenv("VM_SWAP_DISKS")])).To(Succeed())
	bootVM()
	afterBoot()
	Expect(onNode(vm, "readlink -f "+sas+" "+nvme1)).NotTo(Equal(names))
	Eventually(try(fmt.Sprintf(upSince, epoch))).Should(Equal(fmt.Sprint(osds - onNamespaceNodes)))
	expectOSDs(osds)
	expectDataOnVM()
}

// hideTools makes the virtual machine like Talos, which has neither LVM, cryptsetup nor a writable /etc.
func hideTools() {
	GinkgoHelper()
	onNode(vm, `for tool in lvm cryptsetup; do [ -e /root/$tool ] || mv /usr/sbin/$tool /root/; done
		mount --bind -o ro /etc /etc`)
}

// upFrom returns the epoch in which each of some OSDs last came up, or nothing for an OSD that is down.
func upFrom(ids ...int) string {
	GinkgoHelper()
	return toolbox(fmt.Sprintf("ceph osd dump -f json | jq -c '[.osds[] | select(.up == 1 and (.osd | IN(%s))) | "+
		".up_from]'", strings.ReplaceAll(strings.Trim(fmt.Sprint(ids), "[]"), " ", ",")))
}

func editCluster(op, path, value string) {
	GinkgoHelper()
	must("kubectl", "-n", namespace, "patch", "cephcluster", "rook-ceph", "--type=json", "-p",
		fmt.Sprintf("[{op: %s, path: %s, value: %s}]", op, path, value))
}

func realDisks() {
	const (
		osdsOnDisks = 3 + 7
		allOSDs     = osdsOnDisks + 2
		volumeGroup = "mine"
		devices     = `[{name: %q, config: {encryptedDevice: "true", metadataDevice: %q, databaseSizeMB: "7000"}},
			{name: %q, config: {metadataDevice: %[2]q, databaseSizeMB: "7000", walSizeMB: "256", initialWeight: "0.01"}},
			{name: %[4]q, config: {osdsPerDevice: "2"}}, {name: %q, config: {primaryAffinity: "0.5"}},
			{name: %q}, {name: /dev/mine/osd}]`
	)
	onMetadataDevice := func(field string) string {
		return onNode(vm, lvm+"lvs --noheadings --units m -O lv_size -o "+field+" -S vg_name=$("+
			lvm+"pvs --noheadings -o vg_name "+nvme1+" | xargs) | xargs")
	}
	keys := func() []string {
		secret := must("kubectl", "-n", namespace, "get", "secrets", "-l", "pvc_name", `-ogo-template={{range .items}}`+
			`{{with .data}}{{index . "dmcrypt-key" | base64decode}}{{end}}{{end}}`)
		name := strings.TrimPrefix(vault("kv", "list", "-format=yaml", "secret"), "- ")
		inVault := vault("kv", "get", "-field", name, "secret/"+name)
		return []string{secret, inVault, toolbox("ceph config-key get dm-crypt/osd/" + osdWithSerial("LAB41").UUID + "/luks")}
	}
	BeforeAll(func() {
		SetDefaultEventuallyTimeout(15 * time.Minute)
		SetDefaultEventuallyPollingInterval(5 * time.Second)
		startVault()
	})

	It("notices a new disk within a minute, and uses a node's volumeClaimTemplates", func() {
		Patch(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "rookery-system", Name: operator.SettingsConfigMap}},
			`{"data":{"ROOK_ENABLE_DISCOVERY_DAEMON":"true"}}`)
		localVolume("own", "own", "Block", loop("n3", 1), "n3")
		AwaitReady(apply(theCluster(), `spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/rook, %s,
			cleanupPolicy: {wipeDevicesFromOtherClusters: true}, storage: {flappingRestartIntervalHours: 24, nodes: [
			{name: n1, devices: [{name: /dev/loop311}]}, {name: n2, deviceFilter: ^loop322$},
			{name: n3, volumeClaimTemplates: [%s]}]}}`, image, onVM, pvcTemplate("data", "own", "10Gi")))
		startToolbox(namespace)
		Expect(toolbox("ceph osd crush ls n1; ceph osd crush ls n3")).To(MatchRegexp(`^osd\.\d\nosd\.\d$`))
		Consistently(func() []corev1.Pod { return pods(client.MatchingLabels{"app": "rook-ceph-osd-prepare"}) }, "15s").
			Should(BeEmpty())

		attached := time.Now()
		addDisk("n2", 2)
		Eventually(try("ceph osd stat -f json | jq .num_up_osds"), "1m", "1s").Should(Equal("3"))
		AddReportEntry("from attaching a disk until its OSD is up", time.Since(attached).Round(time.Second))
	})

	It("changes a device class when allowed, and keeps a flapping OSD stopped", func() {
		editCluster("add", "/spec/storage/nodes/0/config", "{deviceClass: archive}")
		Eventually(Condition(theCluster(), "Degraded")).Should(ContainSubstring("allowDeviceClassUpdate"))
		editCluster("add", "/spec/storage/allowDeviceClassUpdate", "true")
		Eventually(try("ceph osd crush class ls-osd archive")).Should(HaveLen(1))
		AwaitReady(theCluster())

		id := toolbox("ceph osd crush class ls-osd archive")
		toolbox("ceph tell osd." + id + " config set osd_max_markdown_count 0; ceph osd down " + id)
		Eventually(func() string {
			return must("kubectl", "-n", namespace, "logs", "-c", "osd", "--tail=3", "deployment/rook-ceph-osd-"+id)
		}, "2m").Should(ContainSubstring("starts again in 24 hours"))
		Consistently(try("ceph osd stat -f json | jq .num_up_osds"), "15s").Should(Equal("2"))
		must("kubectl", "-n", namespace, "delete", "pod", "-l", "ceph-osd-id="+id)
		expectOSDs(3)
	})

	It("formats every layout on a node without LVM tools, and resumes after ceph-volume has failed", func() {
		bootVM()
		loadOnVM("dist/image.tar")
		// The second NVMe disk has an OSD of a cluster that is gone. The volume "stranger" has the tags of every OSD id
		// that this cluster will use, so ceph-volume's own cleanup would destroy it.
		onNode(vm, fmt.Sprintf(`printf 'label: gpt\n,5200M\n,\n' | sfdisk -q %s; udevadm settle
			vgcreate -q %s %[1]s-part2; lvcreate -qy -n osd -L 5200M %[2]s
			for name in secret vault; do lvcreate -qy -n $name -L 2500M %[2]s; done
			other=11111111-1111-4111-8111-111111111111
			lvcreate -qy -n stranger -L 8M $(printf ' --addtag ceph.osd_id=%%s' $(seq 0 12)) --addtag ceph.type=block \
				--addtag ceph.osd_fsid=22222222-2222-4222-8222-222222222222 --addtag ceph.cluster_fsid=$other %[2]s
			echo keep me | dd status=none of=/dev/%[2]s/stranger conv=fsync
			vgcreate -q ceph-$other %[3]s
			lvcreate -qy -n osd-block-$other -l 100%%FREE --addtag ceph.osd_id=0 --addtag ceph.type=block \
				--addtag ceph.osd_fsid=$other --addtag ceph.cluster_fsid=$other ceph-$other`, virtio, volumeGroup, nvme2))
		must("kubectl", "label", "node", "v4", cephv1.LabelDeviceClass+"=vm")
		hideTools()
		editCluster("add", "/spec/storage/nodes/-", fmt.Sprintf("{name: v4, devicePathFilter: %q}", virtio+"-part1$"))
		Eventually(vmOSDs).Should(ConsistOf(HaveField("Name", onNode(vm, "readlink -f "+virtio+"-part1"))))

		// ceph-osd --mkfs refuses a size that is not a power of two.
		toolbox("ceph config set osd bluestore_min_alloc_size 5000")
		editCluster("replace", "/spec/storage/nodes/3", "{name: v4, devices: [{name: /dev/mine/osd}]}")
		Eventually(vmDevices).Should(ContainElement(And(HaveField("State", cephv1.DeviceFailed),
			HaveField("Message", ContainSubstring("ceph-volume")))))
		toolbox("ceph config rm osd bluestore_min_alloc_size")
		editCluster("replace", "/spec/storage/nodes/3/devices",
			fmt.Sprintf(devices, sas, nvme1, sas4K, nvme2, multipath, virtio+"-part1"))
		Eventually(vmOSDs).Should(HaveLen(osdsOnDisks - 3))
	})

	It("starts those OSDs, and has left the other volume alone", func() {
		expectOSDs(osdsOnDisks)
		Expect(onNode(vm, "head -n 1 /dev/mine/stranger")).To(Equal("keep me"))
		createKernelPool()
		writeToVM()
		expectDataOnVM()
	})

	It("has given each OSD the layout and the settings of the spec, and names each disk", func() {
		layout := func(link string) string { return onNode(vm, "lsblk -nro TYPE,FSTYPE "+link+" | xargs") }
		Expect(layout(sas)).To(HavePrefix("disk LVM2_member lvm crypto_LUKS crypt"))
		Expect(onMetadataDevice("lv_size")).To(Equal("256.00m 7000.00m 7000.00m"))
		Expect(onNode(vm, lvm+"lvs --noheadings -o lv_tags")).NotTo(ContainSubstring("rookery"))
		encrypted, plain, shared := osdWithSerial("LAB41"), osdWithSerial("LAB42"), osdWithSerial("LAB43")
		Expect(encrypted).To(And(HaveField("Encrypted", true), HaveField("Model", "QEMU HARDDISK"),
			HaveField("Path", HavePrefix("/dev/disk/by-path/")), HaveField("MetadataDevice", HavePrefix("/dev/nvme"))))
		toolbox("ceph device set-life-expectancy QEMU_QEMU_HARDDISK_LAB42 2090-01-01 2090-02-01")
		Eventually(func() string { return osdWithSerial("LAB42").Health }, "3m").
			Should(Equal("expected to fail by 2090-02-01"))
		Expect(toolbox(fmt.Sprintf("ceph osd metadata %d | jq -r '.bluefs_dedicated_db + .bluefs_dedicated_wal'",
			*plain.OSD))).To(Equal("11"))
		inTree := func(d cephv1.DeviceStatus, field string) string {
			return toolbox(fmt.Sprintf("ceph osd tree -f json | jq '.nodes[] | select(.id == %d) | .%s'", *d.OSD, field))
		}
		Expect(inTree(plain, "crush_weight")).To(HavePrefix("0.0099"))
		Eventually(func() string { return inTree(shared, "primary_affinity") }).Should(Equal("0.5"))
		Expect(toolbox("ceph osd crush class ls-osd vm | wc -l")).To(Equal("7"))
	})

	It("encrypts PVCs, with a key in a Secret and in Vault, and formats nothing while Vault is down", func() {
		set := func(name string) string {
			localVolume(name, name, "Block", "/dev/mine/"+name, "v4")
			return fmt.Sprintf(`{name: %s, count: 1, encrypted: true, tuneFastDeviceClass: true, config: {deviceClass: vm},
				placement: {tolerations: [{key: lab.local/vm, operator: Exists}]}, volumeClaimTemplates: [%s]}`,
				name, pvcTemplate("data", name, "2Gi"))
		}
		editCluster("add", "/spec/storage/storageClassDeviceSets", "["+set("secret")+"]")
		expectOSDs(osdsOnDisks + 1)

		editCluster("add", "/spec/security", "{kms: "+vaultWithKubernetesAuth()+"}")
		restore, runs := cutVault(), daemonRuns()
		editCluster("add", "/spec/storage/storageClassDeviceSets/-", set("vault"))
		Eventually(func() string { return fmt.Sprint(Read(theCluster()).Status.Conditions) }).
			Should(ContainSubstring("connection refused"))
		Expect(onNode(vm, "wipefs --no-act /dev/mine/vault")).To(BeEmpty())
		Expect(daemonRuns()).To(Equal(runs))
		restore()
		expectOSDs(allOSDs)
		for _, name := range []string{"secret", "vault"} {
			Expect(onNode(vm, "/root/cryptsetup luksDump /dev/mine/"+name)).
				To(ContainAll("pvc_name="+name+"-data-0", "ceph_fsid="+Read(theCluster()).Status.Ceph.FSID))
		}
		writeToVM()
	})

	It("rotates all three kinds of key, and shows no key", func() {
		before, runs := keys(), daemonRuns()
		editCluster("add", "/spec/security/keyRotation", `{enabled: true, schedule: "* * * * *"}`)
		Eventually(keys).ShouldNot(ContainElement(BeElementOf(before)))
		Eventually(func() *cephv1.KeyRotationStatus { return Read(theCluster()).Status.KeyRotation }).
			Should(And(HaveField("Pending", 0), HaveField("Failures", BeEmpty())))
		editCluster("replace", "/spec/security/keyRotation", "{enabled: false}")
		Expect(daemonRuns()).To(Equal(runs))
		shown := operatorLog() + must("kubectl", "-n", namespace, "get", "pods,jobs,events,cephcluster,configmaps", "-oyaml")
		for _, key := range slices.Concat(before, keys()) {
			Expect(strings.Contains(shown, key[:40])).To(BeFalse())
		}
	})

	It("brings the same OSDs back after a power cut that changes the disks' names", func() {
		before := slices.Sorted(maps.Keys(vmOSDs()))
		// The volumes behind the PersistentVolumes are the administrator's to activate.
		cutPower(allOSDs, func() { hideTools(); onNode(vm, lvm+"vgchange --activate y "+volumeGroup) })
		Eventually(func() []string { return slices.Sorted(maps.Keys(vmOSDs())) }).Should(Equal(before))
	})

	It("replaces a failed disk in its slot on the metadata device, and leaves the other OSDs up", func() {
		failed, neighbour := osdWithSerial("LAB41"), osdWithSerial("LAB42")
		others := []int{*neighbour.OSD}
		for _, v := range Read(theCluster()).Status.Storage.Volumes {
			others = append(others, *v.OSD)
		}
		before := upFrom(others...)
		// The OSD whose key is in Vault must keep running too.
		defer cutVault()()
		onNode(vm, "echo 1 >/sys/block/$(basename $(readlink -f "+sas+"))/device/delete")
		must("kubectl", "-n", namespace, "delete", "pod", "-l", fmt.Sprint("ceph-osd-id=", *failed.OSD), "--now")
		Eventually(vmDevices).Should(ContainElement(And(HaveField("State", cephv1.DeviceNotFound),
			HaveField("OSD", failed.OSD), HaveField("Serial", "LAB41"), HaveField("Path", failed.Path))))
		editCluster("add", "/spec/storage/removals", "[{uuids: ["+failed.UUID+"], reuseDisks: true}]")
		expectOSDs(allOSDs - 1)
		lab("blank-disk", vm, "sas1")
		onNode(vm, "for host in /sys/class/scsi_host/*; do echo '- - -' >$host/scan; done")
		expectOSDs(allOSDs)
		Expect(osdWithSerial("LAB41")).To(And(HaveField("UUID", Not(Equal(failed.UUID))), HaveField("Encrypted", true)))
		Expect(onMetadataDevice("lv_name")).NotTo(ContainSubstring(failed.UUID))
		Expect(upFrom(others...)).To(Equal(before))
		expectDataOnVM()
	})

	It("encrypts an existing OSD under writes, and no object ever lacks a replica", func() {
		old := osdWithSerial("LAB43")
		editCluster("add", "/spec/storage/nodes/3/devices/3/config/encryptedDevice", `"true"`)
		Eventually(Condition(theCluster(), "Degraded")).
			Should(ContainSubstring(fmt.Sprintf("osd.%d is not encrypted", *old.OSD)))
		migrateUnderWrites(allOSDs, And(HaveField("Serial", "LAB43"), HaveField("Encrypted", true)))
	})

	It("wipes every layout in a confirmed cleanup, and nothing else", func() {
		Annotate(&cephv1.CephBlockPool{ObjectMeta: named("kernel")}, cephv1.AnnotationKeepData, "true")
		deleteAndWait(&cephv1.CephBlockPool{ObjectMeta: named("kernel")})
		editCluster("add", "/spec/cleanupPolicy/confirmation", "yes-really-destroy-data")
		deleteAndWait(theCluster())
		Expect(onNode(vm, "wipefs --no-act "+strings.Join([]string{
			nvme1, nvme2, sas, sas4K, multipath, virtio + "-part1", "/dev/mine/{osd,secret,vault}",
		}, " "))).To(BeEmpty())
		Expect(onNode(vm, lvm+"lvs --noheadings -o lv_name,lv_tags mine/osd | xargs; head -n 1 /dev/mine/stranger")).
			To(Equal("osd\nkeep me"))
	})
}

// rooksDisks moves a cluster with Rook's LVM, encrypted and metadata-device OSDs to Rookery and back.
func rooksDisks() {
	const osds = 3 + 4
	uuids := func() string { return toolbox("ceph osd dump -f json | jq -c '[.osds[].uuid]'") }
	var before string
	BeforeAll(func() {
		SetDefaultEventuallyTimeout(30 * time.Minute)
		SetDefaultEventuallyPollingInterval(5 * time.Second)
	})

	It("is made by Rook", func() {
		bootVM()
		loadOnVM(rookFile("image.tar"))
		loadOnVM("dist/image.tar")
		installRook()
		localVolume("claimed", "disks", "Block", virtio, "v4")
		template := strings.Replace(pvcTemplate("data", "disks", "10Gi"), "name: data", "name: data, annotations: "+
			"{crushDeviceClass: vm}", 1)
		apply(theCluster(), `spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/rook, mon: {count: 3}, %s,
			storage: {nodes: [{name: n1, devices: [{name: /dev/loop311}]}, {name: n2, devices: [{name: /dev/loop321}]},
			{name: n3, devices: [{name: /dev/loop331}]}, {name: v4, config: {encryptedDevice: "true", deviceClass: vm},
			devices: [{name: %q, config: {metadataDevice: %q}}]}],
			storageClassDeviceSets: [{name: set, count: 1, encrypted: true, volumeClaimTemplates: [%s],
			placement: {tolerations: [{key: lab.local/vm, operator: Exists}]}}]}}`, image, onVM, sas, nvme1, template)
		Eventually(phaseOf("cephcluster", namespace, "rook-ceph")).Should(Equal("Ready"))
		startToolbox(namespace)
		// Rook reads encryptedDevice only for a whole node.
		must("kubectl", "-n", namespace, "patch", "cephcluster", "rook-ceph", "--type=json", "-p", fmt.Sprintf(
			`[{op: remove, path: /spec/storage/nodes/3/config/encryptedDevice},
			{op: add, path: /spec/storage/nodes/3/devices/-, value: {name: %q, config: {osdsPerDevice: "2"}}}]`, nvme2))
		expectOSDs(osds)
		createKernelPool()
		writeToVM()
		before = uuids()
	})

	It("is taken over, and comes back after a power cut", func() {
		must("make", "deploy")
		scaleRook("0")
		Eventually(func() int { rooks, _ := rooksDaemons(); return rooks }).Should(BeZero())
		AwaitReady(theCluster())
		writeToVM()
		cutPower(osds, func() {})
		Expect(uuids()).To(Equal(before))
	})

	It("goes back to Rook, with an encrypted OSD that Rookery has formatted", func() {
		must("kubectl", "-n", namespace, "patch", "cephcluster", "rook-ceph", "--type=json", "-p", fmt.Sprintf(
			`[{op: add, path: /spec/storage/nodes/3/devices/-, value: {name: %q, config: {encryptedDevice: "true"}}}]`,
			multipath))
		expectOSDs(osds + 1)
		writeToVM()
		before = uuids()
		must("make", "undeploy")
		must("kubectl", "apply", "--server-side", "--force-conflicts", "-f", rookFile("crds.yaml"))
		scaleRook("1")
		Eventually(func() int { _, others := rooksDaemons(); return others }).Should(BeZero())
		expectOSDs(osds + 1)
		expectDataOnVM()
		Expect(uuids()).To(Equal(before))
	})
}
