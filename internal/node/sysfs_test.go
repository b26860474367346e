package node

import (
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sys/unix"

	"github.com/rookery-io/rookery/internal/node/device"
)

const wwid = "naa.5000c500a1b2c3d4"

// mapping adds a device of the device mapper on top of other devices.
func (f *fakeNode) mapping(name, uuid string, slaves ...string) {
	f.disk(name, smallDisk, "dm/uuid", uuid)
	for _, slave := range slaves {
		f.link("/sys/block/"+name+"/slaves/"+filepath.Base(slave), f.path("/sys/block", slave))
		f.link("/sys/block/"+slave+"/holders/"+name, f.path("/sys/block", name))
	}
}

// multipath adds dm-0, with the paths sda and sdb.
func (f *fakeNode) multipath(attributes ...string) {
	f.disk("sda", smallDisk, attributes...)
	f.disk("sdb", smallDisk, attributes...)
	f.mapping("dm-0", "mpath-35000c500a1b2c3d4", "sda", "sdb")
}

func (f *fakeNode) number(name string) string { return read(f.path("/sys/block", name, "dev")) }

func (f *fakeNode) udev(name, data string) { f.file("/run/udev/data/b"+f.number(name), data) }

// shared returns why a device of the first node counts as shared.
func shared(name string, nodes ...*fakeNode) string {
	seen, first := device.NodesByIdentity{}, []device.Device{}
	for i, f := range nodes {
		f.file("/proc/sys/kernel/random/boot_id", fmt.Sprint("boot", i))
		report, err := f.Scan(f.t.Context(), device.ScanRequest{})
		f.Expect(err).NotTo(HaveOccurred())
		if seen.Add(fmt.Sprint("n", i), report.Devices); i == 0 {
			first = report.Devices
		}
	}
	for i := range first {
		if first[i].KernelName == name {
			return seen.Shared(&first[i], "n0", first)
		}
	}
	return "no such device"
}

func TestWhatRestsOnAVirtualDeviceOrAPodsVolumeIsNotOpened(t *testing.T) {
	f := newFakeNode(t)
	f.disk("rbd0", smallDisk)
	f.disk("rbd0/rbd0p1", smallDisk, "partition", "1")
	f.mapping("dm-0", "CRYPT-LUKS2-x", "rbd0/rbd0p1")
	f.mapping("dm-1", "LVM-a", "dm-0")
	f.disk("loop0", smallDisk, "loop/backing_file", "/dev/rbd0p1")
	f.disk("loop1", smallDisk, "loop/backing_file", "/mnt/an image/file (deleted)")
	f.disk("loop2", smallDisk, "loop/backing_file", "/cephfs/file")
	f.disk("loop3", smallDisk, "loop/backing_file", "/kubelet/volumeDevices/x")
	f.disk("loop4", smallDisk, "loop/backing_file", "/kubelet/pods/1/volumes/kubernetes.io~csi/pv/mount/file")
	f.mapping("dm-2", "LVM-b", "loop3")
	f.disk("sda", smallDisk)
	f.disk("sda/sda1", smallDisk, "partition", "1")
	f.mapping("dm-3", "LVM-c", "sda/sda1")
	f.disk("loop5", smallDisk, "loop/backing_file", "/cephfs-not/file")
	f.link(hostRoot+"/kubelet/volumeDevices/y", "../../dev/sda")
	f.file("/proc/self/mountinfo", "1 0 0:1 / "+hostRoot+"/kubelet/volumeDevices/y rw - devtmpfs udev rw\n"+
		"2 0 "+f.number("dm-1")+" / "+hostRoot+"/mnt/an\\040image rw shared:1 - ext4 /dev/dm-1 rw\n"+
		"3 0 0:2 / "+hostRoot+"/cephfs rw - ceph admin@.fs=/ rw\n")
	for _, path := range glob(f.path("/dev"), "*[0-9a]") {
		f.write(filepath.Base(path), 0, osdLabel(1, fsid))
	}
	f.program("wipefs", `echo "$5" >>`+f.path("/opened"))

	devices := f.scan(device.ScanRequest{Volumes: map[string]string{"/dev/sda": "pv-1"}})
	f.Expect(read(f.path("/opened"))).To(Equal(f.path("/dev/loop5")))
	for _, name := range []string{"dm-0", "dm-1", "loop0", "loop1", "loop2"} {
		f.Expect(devices[name]).To(And(HaveField("Type", "virtual"), HaveField("Label", BeNil())), name)
	}
	for _, name := range []string{"loop3", "loop4", "dm-2", "sda", "sda1", "dm-3"} {
		f.Expect(devices[name]).To(And(HaveField("UsedBy", Not(BeEmpty())), HaveField("Label", BeNil())), name)
		f.Expect(devices[name].Error).NotTo(BeEmpty(), "a device that was not read must not pass for one without a label")
	}
}

func TestDevicesThatCannotAnswerAreNotOpened(t *testing.T) {
	f := newFakeNode(t)
	f.multipath("device/state", "transport-offline")
	f.mapping("dm-1", "LVM-a", "dm-0")
	f.disk("dm-2", smallDisk, "dm/uuid", "LVM-b", "dm/suspended", "1")
	f.Expect(f.device("dm-1").Error).To(ContainSubstring("dm-0 has no working path"))
	f.Expect(f.device("dm-2").Error).To(ContainSubstring("dm-2 is suspended"))
	f.file("/sys/block/sdb/device/state", "running")
	f.Expect(f.device("dm-1").InUse()).To(BeEmpty())
}

func TestADeviceThatHangsDoesNotHangTheScan(t *testing.T) {
	defer func(before time.Duration) { readTimeout = before }(readTimeout)
	readTimeout = 3 * time.Second
	f := newFakeNode(t)
	f.osd("sda", smallDisk, 1, fsid)
	f.disk("sdb", smallDisk)
	f.osd("sdc", smallDisk, 2, fsid)
	// Opening a named pipe blocks. The sleep outlives the kill, as a process in uninterruptible sleep does.
	f.Expect(os.Remove(f.path("/dev/sdb"))).To(Succeed())
	f.Expect(unix.Mkfifo(f.path("/dev/sdb"), 0o600)).To(Succeed())
	info, _ := os.Stat(f.path("/dev/sdb"))
	f.numbers[fmt.Sprint(info.Sys().(*syscall.Stat_t).Ino)] = f.number("sdb")
	f.program("wipefs", `case $5 in *sdc) sleep 12; esac`)

	began := time.Now()
	devices := f.scan(device.ScanRequest{})
	f.Expect(time.Since(began)).To(BeNumerically("<", 10*time.Second))
	f.Expect(devices["sda"]).To(And(HaveField("Label.ID", "1"), HaveField("Error", "")))
	f.Expect(devices["sdb"].InUse()).To(ContainSubstring("no answer within 3s"))
	f.Expect(devices["sdc"]).To(And(HaveField("Label.ID", "2"), HaveField("Error", ContainSubstring("no answer"))))
}

func TestMadeUpNVMeIDsAreNoProofAcrossNodes(t *testing.T) {
	madeUp := func(vendor, serial, model string) string {
		return fmt.Sprintf("nvme.%s-%s-%s-00000001", vendor, hex.EncodeToString([]byte(serial)),
			hex.EncodeToString([]byte(model)))
	}
	for id, same := range map[string]bool{
		madeUp("1ae0", "nvme_card", "nvme_card"):                             false,
		madeUp("15ad", "VMWare NVME_0000", "VMware Virtual NVMe Disk"):       false,
		madeUp("126f", "AA000000000000000001", "SSD"):                        false,
		madeUp("1e4b", "0123456789ABCDEF", "SSD"):                            false,
		madeUp("1d0f", "vol0a1b2c3d4e5f67890", "Amazon Elastic Block Store"): true,
		"eui.0025388b91b12345":                                               true,
	} {
		a, b := newFakeNode(t), newFakeNode(t)
		a.disk("nvme0n1", smallDisk, "wwid", id)
		b.disk("nvme0n1", smallDisk, "wwid", id)
		a.Expect(a.device("nvme0n1").Identities).To(Equal([]string{"kernel:boot:8:0#", "serial:" + id + ":2048#"}),
			"stored identities must still match")
		refused := shared("nvme0n1", a, b) != ""
		a.Expect(refused).To(Equal(same), id)
	}
}

func TestAMultipathDeviceStandsForItsPaths(t *testing.T) {
	f, other := newFakeNode(t), newFakeNode(t)
	f.multipath("device/wwid", wwid, "queue/rotational", "1", "device/model", "ST8000  ",
		"device/vpd_pg80", "\x00\x80\x00\x0a  ZA1B2C3Dxx")
	f.file("/sys/block/dm-0/dm/name", "mpatha")
	f.link("/dev/mapper/mpatha", "../dm-0")
	f.link("/dev/disk/by-id/wwn-1", "../../dm-0")
	devices := f.scan(device.ScanRequest{})
	f.Expect(devices["mapper/mpatha"]).To(Equal(&device.Device{
		Path: "/dev/mapper/mpatha", KernelName: "dm-0", Links: []string{"/dev/dm-0", "/dev/disk/by-id/wwn-1"},
		Type: "mpath", Size: smallDisk, Rotational: true, Model: "ST8000", Serial: "ZA1B2C3D",
		Identities: []string{"kernel:boot:8:2#", "serial:" + wwid + ":2048#"},
	}))
	f.Expect(devices["sda"].Unsuitable(true, true)).To(ContainSubstring("one path of a multipath device"))
	f.Expect(shared("dm-0", f)).To(BeEmpty())
	other.multipath("device/wwid", wwid)
	f.Expect(shared("dm-0", f, other)).To(ContainSubstring("seen from node n1"))

	f.write("sda", 0, osdLabel(1, fsid))
	f.Expect(f.device("sda")).To(And(HaveField("Label", BeNil()), HaveField("Error", Not(BeEmpty()))))
	f.disk("sdc", smallDisk)
	f.udev("sdc", "E:DM_MULTIPATH_DEVICE_PATH=1\n")
	f.Expect(f.device("sdc").Unsuitable(true, true)).NotTo(BeEmpty(), "multipathd is about to take the path")
}

func TestPartitionsOfAMultipathDevice(t *testing.T) {
	f := newFakeNode(t)
	f.multipath("device/wwid", wwid, "queue/rotational", "1", "device/serial", "S1")
	f.disk("sda/sda1", smallDisk, "partition", "1")
	f.mapping("dm-1", "part1-mpath-35000c500a1b2c3d4", "dm-0")
	f.mapping("dm-2", "part2-mpath-35000c500a1b2c3d4", "dm-0")
	devices := f.scan(device.ScanRequest{})
	f.Expect(devices["dm-0"]).To(And(HaveField("Partitions", []string{"dm-1", "dm-2"}), HaveField("Holders", BeEmpty())))
	f.Expect(devices["dm-1"]).To(And(HaveField("Type", "part"), HaveField("InUse()", ""), HaveField("Class()", "hdd"),
		HaveField("Serial", "S1"), HaveField("Identities", ContainElement("serial:"+wwid+":2048#1"))))
	f.Expect(devices["sda1"].Unsuitable(true, true)).NotTo(BeEmpty())
	f.Expect(shared("dm-1", f)).To(BeEmpty())
	f.write("dm-0", 0, osdLabel(1, fsid))
	f.Expect(f.device("dm-1").InUse()).To(ContainSubstring("ceph_bluestore on /dev/dm-0"))
}

func TestLogicalVolumesAreDistinctAndSurviveAReboot(t *testing.T) {
	build := func(attributes ...string) *fakeNode {
		f := newFakeNode(t)
		f.disk("sda", smallDisk, attributes...)
		f.mapping("dm-0", "LVM-vgA", "sda")
		f.mapping("dm-1", "LVM-vgB", "sda")
		return f
	}
	f := build("serial", "V1")
	f.link("/dev/vg/a", "../dm-0")
	f.program("wipefs", `case $5 in *sda) echo LVM2_member; esac`)
	f.Expect(f.device("sda").Signatures).To(ConsistOf("LVM2_member"))
	f.Expect(f.device("dm-0")).To(And(HaveField("Links", ConsistOf("/dev/vg/a")), HaveField("Serial", "V1"),
		HaveField("Identities", []string{"kernel:boot:8:1#", "serial:dm.LVM-vgA#"})))
	f.Expect(shared("dm-0", f, build())).To(BeEmpty(), "clones of a virtual machine have the same UUIDs")
	f.Expect(shared("dm-0", build("device/wwid", wwid))).To(BeEmpty())
	f.Expect(shared("dm-0", build("device/wwid", wwid), build("device/wwid", wwid))).To(ContainSubstring("n1"))
}

func TestNVMeMultipath(t *testing.T) {
	f := newFakeNode(t)
	f.disk("nvme0n1", smallDisk, "wwid", "eui.0025388b91b12345", "device/model", "PM1733", "device/serial", "S4Y ")
	f.file("/sys/block/nvme0c0n1/hidden", "1")
	f.link("/sys/block/nvme0n1/slaves/nvme0c0n1", f.path("/sys/block/nvme0c0n1"))
	f.Expect(f.scan(device.ScanRequest{})).To(ConsistOf(And(HaveField("InUse()", ""), HaveField("Model", "PM1733"),
		HaveField("Serial", "S4Y"))))
	f.mapping("dm-0", "mpath-eui.0025388b91b12345", "nvme0n1")
	f.Expect(f.device("dm-0").Class()).To(Equal("nvme"))
}

func TestModelAndSerialFromUdev(t *testing.T) {
	f := newFakeNode(t)
	f.disk("sda", smallDisk, "device/model", "Samsung SSD 870")
	f.udev("sda", "E:ID_BUS=ata\nE:ID_MODEL=Samsung_SSD_870_EVO\nE:ID_SERIAL_SHORT=S6P\n")
	f.disk("sdb", smallDisk)
	f.udev("sdb", "E:ID_BUS=scsi\nE:ID_SERIAL_SHORT=5000c500a1b2c3d4\n")
	f.Expect(f.device("sda")).To(And(HaveField("Model", "Samsung SSD 870 EVO"), HaveField("Serial", "S6P")))
	f.Expect(f.device("sdb").Serial).To(BeEmpty(), "the WWID is not the serial number")
}

func TestAPVCKeepsItsPathWhateverTheNodeCallsIt(t *testing.T) {
	f := newFakeNode(t)
	f.disk("rbd0", smallDisk)
	f.mapping("dm-3", "LVM-a", "rbd0")
	f.file("/sys/block/dm-3/dm/name", "a")
	f.link("/dev/mapper/a", "../dm-3")
	f.write("dm-3", 0, osdLabel(1, fsid))
	f.Expect(os.Link(f.path("/dev/dm-3"), f.path(device.PVCPrefix+"data"))).To(Succeed())
	f.Expect(f.scan(device.ScanRequest{PVCs: true})).To(ConsistOf(And(HaveField("Path", device.PVCPrefix+"data"),
		HaveField("Type", "disk"), HaveField("Label.ID", "1"))))
}
