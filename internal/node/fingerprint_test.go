package node

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"
)

func TestFingerprint(t *testing.T) {
	const osd = "E:ID_FS_TYPE=ceph_bluestore\n"
	for name, c := range map[string]struct {
		change  func(*fakeNode)
		noticed bool
	}{
		"a new disk":      {func(f *fakeNode) { f.disk("sdc", smallDisk); f.udev("sdc", "") }, true},
		"a removed disk":  {func(f *fakeNode) { _ = os.Remove(f.path("/sys/dev/block", f.number("sdb"))) }, true},
		"a replaced disk": {func(f *fakeNode) { f.file("/sys/block/sdb/diskseq", "9") }, true},
		"a larger disk":   {func(f *fakeNode) { f.file("/sys/block/sdb/size", "4096") }, true},
		"a wiped disk":    {func(f *fakeNode) { f.udev("sda", "") }, true},
		"a partition": {func(f *fakeNode) {
			f.disk("sdb/sdb1", smallDisk, "partition", "1")
			f.udev("sdb/sdb1", "")
		}, true},
		"a volume":      {func(f *fakeNode) { f.mapping("dm-0", "LVM-a", "sdb"); f.udev("dm-0", "") }, true},
		"a loop device": {func(f *fakeNode) { f.disk("loop0", smallDisk); f.udev("loop0", "") }, true},

		"a disk that udev has not handled": {func(f *fakeNode) { f.disk("sdc", smallDisk) }, false},
		"I/O": {func(f *fakeNode) {
			f.file("/sys/block/sda/stat", "1 2 3")
			f.udev("sda", "I:12345\n"+osd)
		}, false},
		"an Atari partition in an OSD's data": {func(f *fakeNode) {
			f.udev("sda", osd+"E:ID_PART_TABLE_TYPE=atari\n")
			f.disk("sda/sda2", smallDisk, "partition", "2")
			f.udev("sda/sda2", "")
		}, false},
		"an OSD that starts": {func(f *fakeNode) {
			f.mapping("dm-0", "LVM-a", "sdb")
			f.file("/sys/block/dm-0/dm/name", "ceph--1-osd--block--2")
			f.mapping("dm-1", "CRYPT-LUKS2-a", "sdb")
			f.udev("dm-0", "")
			f.udev("dm-1", "")
		}, false},
		"pods' volumes": {func(f *fakeNode) {
			f.disk("rbd0", smallDisk)
			f.mapping("dm-0", "LVM-a", "rbd0")
			f.disk("loop0", smallDisk, "loop/backing_file", "/kubelet/volumeDevices/x")
			for _, name := range []string{"rbd0", "dm-0", "loop0"} {
				f.udev(name, "")
			}
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFakeNode(t)
			f.open = nil
			f.disk("sda", smallDisk)
			f.disk("sdb", smallDisk)
			f.udev("sda", osd)
			f.udev("sdb", "")
			before, err := f.Fingerprint(true)
			f.Expect(before, err).To(HaveLen(16))
			c.change(f)
			after, err := f.Fingerprint(true)
			noticed := after != before
			f.Expect(noticed, err).To(Equal(c.noticed))
		})
	}
}

func TestFingerprintWithoutUdev(t *testing.T) {
	f := newFakeNode(t)
	f.Expect(f.Fingerprint(false)).Error().To(HaveOccurred(), "sysfs is missing")
	f.disk("sda", smallDisk)
	before, _ := f.Fingerprint(false)
	f.disk("loop0", smallDisk)
	f.Expect(f.Fingerprint(false)).To(Equal(before))
	f.disk("sdb", smallDisk)
	f.Expect(f.Fingerprint(false)).NotTo(Equal(before))
}
