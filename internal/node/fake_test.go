package node

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/node/device"
)

const (
	fsid = "11111111-1111-4111-8111-111111111111"
	// smallDisk is quick to wipe. largeDisk is sparse, and has room for two spare labels.
	smallDisk, largeDisk = 1 << 20, 11 << 30
)

func uuidOf(id int) string { return fmt.Sprintf("aaaaaaaa-0000-4000-8000-%012d", id) }
func keyOf(id int) string  { return fmt.Sprintf("AQB%035d==", id) }

// TestMain lets the test program act as ceph-osd.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "ceph-osd" {
		fakeMkfs()
		return
	}
	os.Exit(m.Run())
}

// fakeMkfs writes labels in the order of ceph-osd 20.2.4. It kills itself before write number $KILL_AT.
func fakeMkfs() {
	flag := func(name string) string { return os.Args[slices.Index(os.Args, name)+1] }
	key, _ := io.ReadAll(os.Stdin)
	id, _ := strconv.Atoi(flag("--id"))
	if string(key) != keyOf(id) || strings.Contains(strings.Join(os.Args, " "), string(key)) {
		panic("the OSD's key must be on standard input, and only there")
	}
	writes := 0
	write := func(link, role string, meta ...string) {
		file, err := os.OpenFile(filepath.Join(flag("--osd-data"), link), os.O_RDWR, 0)
		if err != nil {
			return
		}
		offsets := []int64{0}
		if size, _ := file.Seek(0, io.SeekEnd); role == "main" {
			offsets = device.LabelOffsets(size)
		}
		for _, offset := range offsets {
			if writes++; strconv.Itoa(writes) == os.Getenv("KILL_AT") {
				_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
				select {}
			}
			_, _ = file.WriteAt(label(flag("--osd-uuid"), role, meta...), offset)
		}
	}
	write("block", "main", "multi", "yes")
	write("block.db", "bluefs db")
	write("block.wal", "bluefs wal")
	write("block", "main", "multi", "yes", "ceph_fsid", flag("--fsid"), "whoami", flag("--id"), "ready", "ready")
}

// label encodes a BlueStore label. meta alternates between keys and values.
func label(uuid, role string, meta ...string) []byte {
	raw, _ := hex.DecodeString(strings.ReplaceAll(uuid, "-", ""))
	block := slices.Concat([]byte("bluestore block device\n"+uuid+"\n"), make([]byte, 6), raw, make([]byte, 16))
	for i, text := range append([]string{role}, meta...) {
		block = append(binary.LittleEndian.AppendUint32(block, uint32(len(text))), text...)
		if i == 0 {
			block = binary.LittleEndian.AppendUint32(block, uint32(len(meta)/2))
		}
	}
	return append(block, make([]byte, device.LabelSize-len(block))...)
}

func osdLabel(id int, cluster string) []byte {
	return label(uuidOf(id), "main",
		"multi", "yes", "ceph_fsid", cluster, "whoami", strconv.Itoa(id), "osd_key", keyOf(id), "ready", "ready")
}

var errKilled = errors.New("killed")

// fakeNode is a Node in a temporary folder, whose devices are sparse files.
type fakeNode struct {
	*Node
	*WithT
	t       *testing.T
	output  bytes.Buffer
	numbers map[string]string
	// busy devices cannot be opened exclusively.
	busy map[string]bool
	// beforeWrite can end a wipe as a kill would: no write follows one that has failed.
	beforeWrite func() error
}

type fakeDisk struct {
	*os.File
	node *fakeNode
}

func (d fakeDisk) WriteAt(data []byte, offset int64) (int, error) {
	if err := d.node.beforeWrite(); err != nil {
		return 0, err
	}
	return d.File.WriteAt(data, offset)
}

func (fakeDisk) Sync() error { return nil }

func newFakeNode(t *testing.T) *fakeNode {
	f := &fakeNode{WithT: NewWithT(t), t: t, numbers: map[string]string{}, busy: map[string]bool{}}
	f.Node = New(&f.output)
	f.root, f.beforeWrite = t.TempDir(), func() error { return nil }
	f.deviceNumber = func(info fs.FileInfo) string { return f.numbers[fmt.Sprint(info.Sys().(*syscall.Stat_t).Ino)] }
	f.open = func(path string, flag int) (disk, error) {
		if flag&os.O_EXCL != 0 && f.busy[filepath.Base(path)] {
			return nil, syscall.EBUSY
		}
		file, err := os.OpenFile(path, flag, 0)
		return fakeDisk{file, f}, err
	}
	f.file("/proc/self/mountinfo", "1 0 0:1 / / rw - overlay overlay rw\n")
	f.file("/proc/sys/kernel/random/boot_id", "boot\n")
	f.file(hostRoot+"/dev/null", "")
	f.file("/dev/null", "")
	keyring := ""
	for id := 12; id >= 0; id-- {
		keyring += fmt.Sprintf("[osd.%d]\n\tkey = %s\n\tcaps osd = \"allow *\"\n", id, keyOf(id))
	}
	f.file(keyringFile, keyring)
	self, err := os.Executable()
	f.Expect(err).NotTo(HaveOccurred())
	f.link("/bin/ceph-osd", self)
	t.Setenv("PATH", f.path("/bin")+":"+os.Getenv("PATH")+":/usr/sbin:/sbin")
	t.Setenv(envMonHost, "[v2:127.0.0.1:3300]")
	t.Setenv("KILL_AT", "")
	return f
}

func (f *fakeNode) file(path, text string) {
	f.Expect(os.MkdirAll(filepath.Dir(f.path(path)), 0o755)).To(Succeed())
	f.Expect(os.WriteFile(f.path(path), []byte(text), 0o755)).To(Succeed())
}

func (f *fakeNode) link(path, target string) {
	f.Expect(os.MkdirAll(filepath.Dir(f.path(path)), 0o755)).To(Succeed())
	f.Expect(os.Symlink(target, f.path(path))).To(Succeed())
}

// program puts a shell script on the PATH.
func (f *fakeNode) program(name, script string) {
	f.Expect(os.RemoveAll(f.path("/bin", name))).To(Succeed())
	f.file("/bin/"+name, "#!/bin/sh\n"+script+"\n")
}

// disk adds a device such as sda or sda/sda1. attributes alternates between sysfs files and their contents.
func (f *fakeNode) disk(name string, size int64, attributes ...string) {
	path, number := "/dev/"+filepath.Base(name), fmt.Sprint("8:", len(f.numbers))
	f.file(path, "")
	f.Expect(os.Truncate(f.path(path), size)).To(Succeed())
	f.Expect(os.Link(f.path(path), f.path(hostRoot, path))).To(Succeed())
	info, err := os.Stat(f.path(path))
	f.Expect(err).NotTo(HaveOccurred())
	f.numbers[fmt.Sprint(info.Sys().(*syscall.Stat_t).Ino)] = number
	f.link("/sys/dev/block/"+number, "../../block/"+name)
	for pair := range slices.Chunk(append(attributes, "dev", number, "size", fmt.Sprint(size/512)), 2) {
		f.file("/sys/block/"+name+"/"+pair[0], pair[1]+"\n")
	}
}

// osd adds a device with a finished OSD, and with data in the block after the label and in the last block.
func (f *fakeNode) osd(name string, size int64, id int, cluster string, attributes ...string) {
	f.disk(name, size, attributes...)
	for _, offset := range device.LabelOffsets(size) {
		f.write(name, offset, osdLabel(id, cluster))
	}
	f.write(name, device.LabelSize, []byte("data"))
	f.write(name, size-device.LabelSize, []byte("data"))
}

func (f *fakeNode) write(name string, offset int64, data []byte) {
	file, err := os.OpenFile(f.path("/dev", name), os.O_WRONLY, 0)
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(file.WriteAt(data, offset)).To(Equal(len(data)))
	f.Expect(file.Close()).To(Succeed())
}

// zero reports whether the block at an offset contains only zeros.
func (f *fakeNode) zero(name string, offset int64) bool {
	block := make([]byte, device.LabelSize)
	file, err := os.Open(f.path("/dev", name))
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(file.ReadAt(block, offset)).To(Equal(len(block)))
	f.Expect(file.Close()).To(Succeed())
	return len(bytes.Trim(block, "\x00")) == 0
}

// scan returns the devices by their paths below /dev.
func (f *fakeNode) scan(request device.ScanRequest) map[string]*device.Device {
	report, err := f.Scan(f.t.Context(), request)
	f.Expect(err).NotTo(HaveOccurred())
	devices := map[string]*device.Device{}
	for _, d := range report.Devices {
		devices[strings.TrimPrefix(d.Path, "/dev/")] = &d
	}
	return devices
}

func (f *fakeNode) device(name string) *device.Device { return f.scan(device.ScanRequest{})[name] }

// killAfter lets this many writes succeed.
func (f *fakeNode) killAfter(writes int) {
	f.beforeWrite = func() error {
		if writes--; writes < 0 {
			return errKilled
		}
		return nil
	}
}

func (f *fakeNode) forbidWrites() {
	f.beforeWrite = func() error {
		f.t.Error("a device was written to")
		return errKilled
	}
}
