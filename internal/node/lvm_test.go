package node

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/node/device"
)

const cephGroup = "ceph-22222222-2222-4222-8222-222222222222"

// osdTags are the tags that ceph-volume gives to a volume of an encrypted OSD.
func osdTags(id int, cluster, kind string) string {
	return fmt.Sprintf("ceph.cephx_lockbox_secret=%s,ceph.cluster_fsid=%s,ceph.encrypted=1,ceph.osd_fsid=%s,"+
		"ceph.osd_id=%d,ceph.type=%s", keyOf(id), cluster, uuidOf(id), id, kind)
}

func TestTagsOfALogicalVolume(t *testing.T) {
	unfinished := unfinishedTag + "=" + fsid + "/" + uuidOf(1)
	part := func(change func(*device.Part)) *device.Part {
		p := &device.Part{
			Label: device.Label{UUID: uuidOf(1), FSID: fsid, ID: "1"}, Role: device.Data, Layout: device.OnLVM,
			Encrypted: true, Size: smallDisk,
		}
		change(p)
		return p
	}
	for name, c := range map[string]struct {
		tags string
		want *device.Part
	}{
		"data": {osdTags(1, fsid, "block"), part(func(p *device.Part) { p.Complete = true })},
		"data with a database": {osdTags(1, fsid, "block") + ",ceph.db_uuid=x",
			part(func(p *device.Part) { p.Complete, p.HasMetadata = true, true })},
		"WAL": {osdTags(1, fsid, "wal"), part(func(p *device.Part) { p.Role = device.WAL })},
		"tagged, but not finished": {osdTags(1, fsid, "block") + "," + unfinished,
			part(func(p *device.Part) { p.Unfinished = true })},
		"only created, so the name gives the role": {unfinished,
			part(func(p *device.Part) { p.Unfinished, p.Role, p.ID, p.Encrypted = true, device.Metadata, "", false })},
		"no tags":               {"", nil},
		"zapped by ceph-volume": {"ceph.cluster_fsid=null,ceph.osd_fsid=null,ceph.osd_id=null,ceph.type=null", nil},
		"FileStore's journal":   {osdTags(1, fsid, "journal"), nil},
	} {
		row := lvmRow{VGName: "vg", LVName: "osd-db-x", LVSize: smallDisk, TagList: c.tags}
		NewWithT(t).Expect(row.volume().OSD).To(Equal(c.want), name)
	}
}

// fakeLVM makes the devices sd* physical volumes, and has lvm print these rows. lvm logs its arguments in /calls.
func (f *fakeNode) fakeLVM(pvs, lvs []lvmRow) {
	for kind, rows := range map[string][]lvmRow{"pv": pvs, "lv": lvs} {
		text, err := json.Marshal(rows)
		f.Expect(err).NotTo(HaveOccurred())
		f.file("/"+kind+"s", fmt.Sprintf(`{"report": [{%q: %s}], "log": []}`, kind, text))
	}
	f.program("wipefs", `case $5 in */sd?) echo LVM2_member;; esac`)
	f.program("lvm", fmt.Sprintf(`cd %q; echo "$*" >>calls; [ ! -e "$1" ] || cat "$1"`, f.root))
}

func TestScanDescribesLVMWithoutTheLockboxKey(t *testing.T) {
	f := newFakeNode(t)
	f.disk("sda", smallDisk, "holders/dm-0", "")
	f.disk("dm-0", smallDisk, "dm/uuid", "LVM-v1l1", "dm/name", "ceph-osd")
	f.disk("sdb", smallDisk, "holders/dm-1", "")
	f.osd("dm-1", smallDisk, 2, fsid, "dm/uuid", "LVM-v2l2", "dm/name", "own-osd")
	f.disk("sdc", smallDisk)
	f.disk("sdd", smallDisk)
	f.disk("sde", smallDisk, "holders/dm-2", "")
	f.disk("dm-2", smallDisk, "dm/uuid", "mpath-x", "dm/name", "mpatha", "slaves/sde", "")
	f.fakeLVM([]lvmRow{
		{PVName: "/dev/sda", VGName: cephGroup, VGUUID: "v-1", VGSize: smallDisk},
		{PVName: "/dev/sdb", VGName: "own", VGUUID: "v-2"}, {PVName: "[unknown]", VGName: "own", VGUUID: "v-2"},
		{PVName: "/dev/sdc", PVUUID: ownPVPrefix + "-1"}, {PVName: "/dev/sdd", PVUUID: "theirs-1"},
	}, []lvmRow{
		{VGName: cephGroup, VGUUID: "v-1", LVName: "osd", LVUUID: "l-1", TagList: osdTags(1, fsid, "block")},
		{VGName: "own", VGUUID: "v-2", LVName: "osd", LVUUID: "l-2", TagList: osdTags(2, fsid, "block")},
	})
	f.forbidWrites()
	found := f.scan(withFormats)

	f.Expect(found["sda"].Has(uuidOf(1))).To(BeTrue())
	f.Expect(found["sda"].Capacity()).To(BeEquivalentTo(smallDisk))
	f.Expect(found).NotTo(HaveKey("dm-0"), "the volume only shows the inside of sda")
	f.Expect(found["sdb"].Group().Disks).To(Equal([]string{"/dev/sdb", ""}))
	f.Expect(found["sdb"].Parts()).To(BeEmpty(), "the group is the administrator's")
	f.Expect(found["dm-1"].Parts()).To(ConsistOf(And(HaveField("Layout", device.OnLVM), HaveField("UUID", uuidOf(2)))))
	f.Expect(found["sdc"].OtherUse()).To(BeEmpty(), "an interrupted format created the physical volume")
	f.Expect(found["sdd"].OtherUse()).To(ContainSubstring(device.SignatureLVM))
	f.Expect(json.Marshal(found)).NotTo(Or(ContainSubstring(keyOf(1)), ContainSubstring(keyOf(2))))
	for call := range strings.Lines(read(f.path("/calls"))) {
		f.Expect(call).To(And(ContainSubstring("--readonly"), ContainSubstring(`"a|^/dev/sdd$|","r|.*|"]`)))
	}
}

func TestAFailureOfLVMLeavesNoVolumeUsableAndQuotesNoKey(t *testing.T) {
	for why, script := range map[string]string{
		"cannot be read": `echo '{"report": [{"lv": [{"lv_size": "` + keyOf(1) + `"}]}]}'`,
		"lvm lvs failed": "echo bad tag " + osdTags(1, fsid, "block") + " >&2; exit 5",
	} {
		f := newFakeNode(t)
		f.disk("sda", smallDisk, "holders/dm-0", "")
		f.osd("dm-0", smallDisk, 1, fsid, "dm/uuid", "LVM-v1l1", "dm/name", "ceph-osd")
		f.fakeLVM(nil, nil)
		f.program("lvm", script)
		found := f.scan(withFormats)
		f.Expect(found).To(And(HaveLen(2), HaveEach(And(HaveField("Parts()", BeEmpty()),
			HaveField("Error", And(ContainSubstring(why), Not(ContainSubstring(keyOf(1)))))))))
	}
}

func TestWipeRemovesOnlyTheClustersVolumesFromASharedDisk(t *testing.T) {
	f := newFakeNode(t)
	f.disk("sda", smallDisk)
	f.write("sda", 512, []byte("LABELONE"))
	var volumes []lvmRow
	for id, cluster := range []string{fsid, "another"} {
		name := fmt.Sprint("db", id)
		f.file("/dev/"+cephGroup+"/"+name, strings.Repeat("x", smallDisk))
		volumes = append(volumes, lvmRow{
			VGName: cephGroup, VGUUID: "v", LVName: name, LVSize: smallDisk, TagList: osdTags(id, cluster, "db"),
		})
	}
	disks := []lvmRow{{PVName: "/dev/sda", VGName: cephGroup, VGUUID: "v"}}
	f.fakeLVM(disks, volumes)
	f.Expect(f.Wipe(t.Context(), wipeRequest)).To(Succeed())
	f.Expect([]bool{f.zero(cephGroup+"/db0", 0), f.zero(cephGroup+"/db1", 0), f.zero("sda", 0)}).
		To(Equal([]bool{true, false, false}))
	f.Expect(read(f.path("/calls"))).To(And(MatchRegexp(`lvremove .*/db0`), Not(ContainSubstring("/db1"))))

	f.fakeLVM(disks, volumes[1:])
	f.Expect(f.Wipe(t.Context(), device.WipeRequest{FSID: "another", Logs: "ns"})).To(Succeed())
	f.Expect([]bool{f.zero(cephGroup+"/db1", 0), f.zero("sda", 0)}).To(HaveEach(BeTrue()))
}
