package node

import (
	"encoding/json"
	"os"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/sys/unix"

	"github.com/rookery-io/rookery/internal/node/device"
)

func TestReportHasTheLabelWithoutTheKey(t *testing.T) {
	f := newFakeNode(t)
	f.osd("sdb", smallDisk, 3, fsid, "queue/rotational", "1", "device/wwid", "naa.12345678", "serial", "QM00000001")
	f.link("/dev/a-link", "sdb")
	f.link("/dev/disk/by-id/x", "../../sdb")
	f.link("/dev/block/8:0", "../sdb")
	f.disk("sr0", 0)
	report, err := f.Scan(t.Context(), device.ScanRequest{})
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(json.Marshal(report)).To(MatchJSON(`{"devices": [{
		"path": "/dev/sdb", "kernelName": "sdb", "links": ["/dev/a-link", "/dev/disk/by-id/x"], "type": "disk",
		"size": 1048576, "rotational": true, "serial": "QM00000001",
		"identities": ["kernel:boot:8:0#", "serial:naa.12345678:2048#"],
		"label": {"uuid": "` + uuidOf(3) + `", "fsid": "` + fsid + `", "id": "3", "complete": true}}]}`))
}

func TestDeviceTypes(t *testing.T) {
	f := newFakeNode(t)
	for _, name := range []string{"nvme0n1", "loop1", "md0", "zd16", "sr0", "rbd0"} {
		f.disk(name, smallDisk)
	}
	f.disk("nvme0n1/nvme0n1p1", smallDisk, "partition", "1")
	f.disk("rbd0/rbd0p1", smallDisk, "partition", "1")
	f.disk("dm-0", smallDisk, "dm/uuid", "LVM-abc")
	f.disk("dm-1", smallDisk, "dm/uuid", "part1-mpath-abc")
	f.disk("dm-2", smallDisk, "dm/uuid", "")
	f.write("rbd0", 0, osdLabel(1, fsid))
	devices, types := f.scan(device.ScanRequest{}), map[string]string{}
	for name, d := range devices {
		types[name] = d.Type
	}
	f.Expect(types).To(Equal(map[string]string{
		"nvme0n1": "disk", "nvme0n1p1": "part", "loop1": "loop", "md0": "raid", "zd16": "zvol", "sr0": "rom",
		"rbd0": "virtual", "rbd0p1": "virtual", "dm-0": "lvm", "dm-1": "part", "dm-2": "dm",
	}))
	f.Expect(devices["rbd0"].Label).To(BeNil(), "a virtual device is never read")
}

func TestScanFindsWhatUsesADevice(t *testing.T) {
	f := newFakeNode(t)
	for _, name := range []string{"blank", "busy", "swap", "pv", "pod", "damaged"} {
		f.disk(name, smallDisk)
	}
	f.busy["busy"] = true
	f.write("swap", 1024, []byte{1, 0, 0, 0, 255})
	f.write("swap", 4086, []byte("SWAPSPACE2"))
	f.write("damaged", 0, append(label(uuidOf(1), "main")[:98], 255, 255, 255, 255))
	f.disk("spare", largeDisk)
	f.write("spare", 10<<30, osdLabel(1, fsid))
	f.disk("held", smallDisk, "holders/dm-0", "")
	f.disk("held/held1", smallDisk, "partition", "1")
	f.disk("pv/pv1", smallDisk, "partition", "1")
	f.osd("osd", smallDisk, 1, fsid)
	f.disk("osd/osd1", smallDisk, "partition", "1")
	f.disk("loop0", smallDisk, "loop/backing_file", "/kubelet/volumeDevices/x")
	f.link(hostRoot+"/mnt/disks", "/srv/../../dev")
	f.file(hostRoot+"/srv/file", "")
	f.link(hostRoot+"/kubelet/volumeDevices/y", "../../dev/pod")
	f.file("/proc/self/mountinfo", "1 0 0:1 / "+hostRoot+"/kubelet/volumeDevices/y rw - devtmpfs udev rw\n")

	volumes := map[string]string{"/mnt/disks/pv": "pv-1", "/gone": "pv-2", "/srv": "pv-3", "/srv/file/x": "pv-4"}
	devices := f.scan(device.ScanRequest{Volumes: volumes})
	f.Expect(devices["blank"].InUse()).To(BeEmpty())
	for name, why := range map[string]string{
		"busy": "busy", "swap": "signature swap", "damaged": "label is damaged", "spare": "spare BlueStore label",
		"held": "partitions held1", "held1": "used by dm-0", "osd1": "ceph_bluestore on /dev/osd",
		"pv": "PersistentVolume pv-1", "pv1": "PersistentVolume pv-1", "pod": "a pod's", "loop0": "a pod's",
	} {
		f.Expect(devices[name].InUse()).To(ContainSubstring(why), name)
	}
}

func TestNoDeviceIsBlankIfWipefsFails(t *testing.T) {
	f := newFakeNode(t)
	f.disk("sda", smallDisk)
	f.osd("sdb", smallDisk, 1, fsid)
	f.program("wipefs", "exit 1")
	f.Expect(f.device("sda").InUse()).To(ContainSubstring("wipefs"))
	f.Expect(f.device("sdb").Label).NotTo(BeNil())
	f.Expect(f.device("sdb").UnsafeToWipe()).To(ContainSubstring("wipefs"))
}

func TestScanFailsIfAVolumeCannotBeFollowed(t *testing.T) {
	f := newFakeNode(t)
	f.link(hostRoot+"/loop", "/loop")
	request := device.ScanRequest{Volumes: map[string]string{"/loop": "pv-1"}}
	f.Expect(f.Scan(t.Context(), request)).Error().To(MatchError(unix.ELOOP))
	f.Expect(os.RemoveAll(f.path(hostRoot))).To(Succeed())
	f.Expect(f.Scan(t.Context(), request)).Error().To(MatchError(os.ErrNotExist))
}

func TestScanReadsTheNodesFiles(t *testing.T) {
	f := newFakeNode(t)
	f.link(hostRoot+"/var/edge[fs]", "/data")
	f.file(hostRoot+"/data/.etc/ccow/other.json", "other")
	f.link(hostRoot+"/data/.etc/ccow/rt-lfs.json", "/real.json")
	f.file(hostRoot+"/real.json", "the node's")
	f.file("/real.json", "the pod's")
	request := device.ScanRequest{Folder: "/var/edge[fs]", Files: ".etc*/ccow/rt-*.json"}
	f.Expect(f.Scan(t.Context(), request)).To(HaveField("Files",
		Equal(map[string]string{"/var/edge[fs]/.etc/ccow/rt-lfs.json": "the node's"})))
	request.Folder = "/missing"
	f.Expect(f.Scan(t.Context(), request)).To(HaveField("Files", BeEmpty()))
}

func TestLockIsAFlockOnDev(t *testing.T) {
	f := newFakeNode(t)
	lock, err := f.Lock()
	f.Expect(err).NotTo(HaveOccurred())
	dev, err := os.Open(f.path("/dev"))
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(unix.Flock(int(dev.Fd()), unix.LOCK_SH|unix.LOCK_NB)).To(MatchError(unix.EWOULDBLOCK))
	f.Expect(lock.Close()).To(Succeed())
	f.Expect(unix.Flock(int(dev.Fd()), unix.LOCK_SH|unix.LOCK_NB)).To(Succeed())
	f.Expect(dev.Close()).To(Succeed())
}
