package node

import (
	"bytes"
	"errors"
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/node/device"
)

var wipeRequest = device.WipeRequest{FSID: fsid, Logs: "ns", Unfinished: []string{uuidOf(9)}}

func TestWipeTakesOnlyTheClustersDevices(t *testing.T) {
	f := newFakeNode(t)
	f.osd("ours", smallDisk, 1, fsid)
	f.osd("theirs", smallDisk, 1, "another")
	f.osd("path", smallDisk, 2, fsid, "holders/dm-0", "")
	for name, id := range map[string]int{"unfinished": 9, "unknown": 8} {
		f.disk(name, smallDisk)
		f.write(name, 0, label(uuidOf(id), "main"))
	}
	f.Expect(f.Wipe(t.Context(), wipeRequest)).To(Succeed())
	f.Expect(f.output.String()).To(Equal("wiped /dev/unfinished\nwiped /dev/ours\n"))
	f.Expect(os.ReadFile(f.path("/dev/ours"))).To(Equal(make([]byte, smallDisk)))
	for _, name := range []string{"theirs", "path", "unknown"} {
		f.Expect(f.zero(name, 0)).To(BeFalse(), name)
	}
}

func TestWipeRefuses(t *testing.T) {
	for why, arrange := range map[string]func(*fakeNode, *device.WipeRequest){
		"signature linux_raid_member": func(f *fakeNode, _ *device.WipeRequest) {
			f.program("wipefs", "echo ceph_bluestore; echo linux_raid_member")
		},
		"PersistentVolume pv-1": func(_ *fakeNode, r *device.WipeRequest) {
			r.Volumes = map[string]string{"/dev/sdb": "pv-1"}
		},
		"label changed": func(f *fakeNode, _ *device.WipeRequest) {
			// The scan runs wipefs after it has read the label.
			f.file("/other", string(osdLabel(1, "another")))
			f.program("wipefs", `dd if="`+f.path("/other")+`" of="$5" conv=notrunc`)
		},
		"busy":          func(f *fakeNode, _ *device.WipeRequest) { f.busy["sdb"] = true },
		"needs an fsid": func(_ *fakeNode, r *device.WipeRequest) { r.FSID = "" },
		"log folder":    func(_ *fakeNode, r *device.WipeRequest) { r.Logs = "../x" },
	} {
		t.Run(why, func(t *testing.T) {
			f, request := newFakeNode(t), wipeRequest
			f.osd("sdb", smallDisk, 1, fsid)
			f.forbidWrites()
			arrange(f, &request)
			f.Expect(f.Wipe(t.Context(), request)).To(MatchError(ContainSubstring(why)))
		})
	}
}

func TestWipeMethods(t *testing.T) {
	const size, last = headSize + chunkSize, headSize + chunkSize - device.LabelSize
	for name, c := range map[string]struct {
		method     device.Method
		zeroAtEnd  bool
		keepsData  bool
		fullPasses int
	}{
		"quick":           {method: device.Method{}, keepsData: true},
		"complete":        {method: device.Method{Complete: true, Passes: 2}, zeroAtEnd: true, fullPasses: 2},
		"complete random": {method: device.Method{Complete: true, Random: true}, fullPasses: 1},
	} {
		t.Run(name, func(t *testing.T) {
			f, request, writes := newFakeNode(t), wipeRequest, 0
			f.osd("sdb", size, 1, fsid)
			f.beforeWrite = func() error { writes++; return nil }
			request.Method = c.method
			f.Expect(f.Wipe(t.Context(), request)).To(Succeed())
			content, err := os.ReadFile(f.path("/dev/sdb"))
			f.Expect(err).NotTo(HaveOccurred())
			f.Expect(bytes.Count(content[:headSize], []byte{0})).To(Equal(headSize))
			f.Expect(bytes.HasPrefix(content[last:], []byte("data"))).To(Equal(c.keepsData))
			f.Expect(f.zero("sdb", last)).To(Equal(c.zeroAtEnd))
			f.Expect(writes).To(BeNumerically(">", c.fullPasses*size/chunkSize))
		})
	}
}

func TestWipeCanBeKilledAfterEachWrite(t *testing.T) {
	f := newFakeNode(t)
	f.osd("sdb", largeDisk, 1, fsid)
	before := f.device("sdb")
	for writes := 0; ; writes++ {
		f.killAfter(writes)
		err := f.Wipe(t.Context(), wipeRequest)
		if !errors.Is(err, errKilled) {
			f.Expect(err).NotTo(HaveOccurred())
			f.Expect(writes).To(BeNumerically(">", headSize/chunkSize))
			break
		}
		f.Expect(f.device("sdb")).To(Equal(before), "after %d writes", writes)
	}
	f.Expect(f.device("sdb").InUse()).To(BeEmpty())
}

func TestWipeRemovesOnlyTheClustersDirectories(t *testing.T) {
	f := newFakeNode(t)
	for mon, cluster := range map[string]string{"a": fsid, "b": "another", "c": fsid} {
		f.file(dataDir+"/mon-"+mon+"/data/cluster_fsid", cluster+"\n")
		f.file(dataDir+"/mon-"+mon+"/data/store.db/1.sst", "")
		f.file(dataDir+"/mon-"+mon+"/backup-1/store.db/1.sst", "")
	}
	kept := []string{"mon-b/data/store.db/1.sst", "mon-b/backup-1/store.db/1.sst", "mon-c/notes", "other/log/x", "far/x"}
	for _, name := range append([]string{"ns/log/x", "ns/crash/x"}, kept...) {
		f.file(dataDir+"/"+name, "")
	}
	f.link(dataDir+"/mon-a/data/link", f.path(dataDir, "far"))
	for range 2 {
		f.Expect(f.Wipe(t.Context(), wipeRequest)).To(Succeed())
	}
	for _, name := range kept {
		f.Expect(f.path(dataDir, name)).To(BeAnExistingFile())
	}
	for _, name := range []string{"mon-a", "mon-c/data", "mon-c/backup-1", "ns"} {
		f.Expect(f.path(dataDir, name)).NotTo(BeAnExistingFile())
	}
}
