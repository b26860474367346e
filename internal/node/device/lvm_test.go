package device

import (
	"testing"

	. "github.com/onsi/gomega"
)

const groupName = "ceph-22222222-2222-4222-8222-222222222222"

func onLVM(uuid, fsid string, role Role) *Part {
	return &Part{Label: Label{UUID: uuid, FSID: fsid, ID: "1", Complete: role == Data}, Role: role, Layout: OnLVM}
}

// physical returns a disk with a volume group, which has an active volume for each part.
func physical(name string, parts ...*Part) Device {
	d := Device{Path: "/dev/sdb", Type: "disk", Size: 1 << 30, Signatures: []string{SignatureLVM}}
	d.LVM = &LVM{Group: &VolumeGroup{Name: name, Size: 1<<30 - ExtentSize, Disks: []string{d.Path}}}
	for _, part := range parts {
		d.Group().Volumes, d.Holders = append(d.Group().Volumes, LogicalVolume{OSD: part}), append(d.Holders, "dm-0")
	}
	return d
}

func logical(part *Part, signatures ...string) Device {
	return Device{
		Path: "/dev/sdb", Type: "lvm", Size: 1 << 30, Signatures: signatures, LVM: &LVM{Volume: &LogicalVolume{OSD: part}},
	}
}

func encrypted(path, uuid, fsid string) Device {
	return Device{
		Path: path, Type: "disk", Size: 1 << 30, Signatures: []string{SignatureLUKS}, LUKS: &LUKS{UUID: uuid, FSID: fsid},
	}
}

func with(d Device, change func(*Device)) Device {
	change(&d)
	return d
}

func TestPartsAndOtherUse(t *testing.T) {
	data, database := onLVM("a", "ours", Data), onLVM("a", "ours", Metadata)
	for name, c := range map[string]struct {
		device   Device
		parts    int
		has      bool
		otherUse string
	}{
		"ceph-volume's group": {physical(groupName, data, onLVM("b", "ours", Data)), 2, true, ""},
		"an older name":       {physical("ceph-block-dbs"+groupName[4:], database), 1, false, ""},
		"no group yet":        {physical(""), 0, false, ""},
		"the user's group":    {physical("ceph-pool", data), 0, false, "dm-0"},
		"the user's volume":   {physical(groupName, data, nil), 0, false, "dm-0"},
		"a second disk": {with(physical(groupName, data), func(d *Device) { d.Group().Disks = []string{d.Path, ""} }),
			0, false, "dm-0"},
		"a second signature": {with(physical(groupName, data), func(d *Device) {
			d.Signatures = append(d.Signatures, "linux_raid_member")
		}), 1, true, "linux_raid_member"},
		"a PersistentVolume":       {with(physical(groupName, data), func(d *Device) { d.UsedBy = "pv" }), 1, true, "pv"},
		"an encrypted volume":      {logical(data, SignatureLUKS), 1, true, ""},
		"tags on a filesystem":     {logical(data, "xfs"), 1, true, "xfs"},
		"an empty volume":          {logical(nil), 0, false, ""},
		"an encrypted data PVC":    {encrypted(PVCPrefix+"data", "a", "ours"), 1, true, ""},
		"an encrypted WAL PVC":     {encrypted(PVCPrefix+"wal", "a", "ours"), 1, false, ""},
		"a PVC before its mkfs":    {encrypted(PVCPrefix+"data", "a", ""), 1, false, ""},
		"a header that is damaged": {Device{Signatures: []string{SignatureLUKS}}, 0, false, SignatureLUKS},
	} {
		g := NewWithT(t)
		g.Expect(c.device.Parts()).To(HaveLen(c.parts), name)
		g.Expect(c.device.Has("a")).To(Equal(c.has), name)
		expectReason(t, name, c.device.OtherUse(), c.otherUse)
	}
}

func TestCapacity(t *testing.T) {
	g := NewWithT(t)
	g.Expect(new(physical(groupName)).Capacity()).To(BeEquivalentTo(1<<30 - ExtentSize))
	g.Expect(new(physical("")).Capacity()).To(BeEquivalentTo(1<<30 - groupOverhead))
	g.Expect((&Device{Size: 1 << 20}).Capacity()).To(BeZero())
}

func TestRefusalOfLVMAndLUKS(t *testing.T) {
	whole := Target{Path: "/dev/sdb", Size: 1 << 30}
	share, reuse, wipe, resized := whole, whole, whole, whole
	share.VolumeSize, reuse.Former, resized.Size = ExtentSize, []string{"old"}, 1
	wipe.Former, wipe.OtherClusters = reuse.Former, true
	unfinished := with(physical(groupName, onLVM("new", "ours", Data)), func(d *Device) {
		d.Group().Volumes[0].OSD.Complete = false
	})
	ours, theirs := onLVM("old", "ours", Data), onLVM("old", "theirs", Data)
	for name, c := range map[string]struct {
		target Target
		device Device
		want   string
	}{
		"a share beside our OSD":          {share, physical(groupName, ours), ""},
		"a share beside another cluster":  {share, physical(groupName, theirs), "cluster theirs"},
		"a share of the user's group":     {share, physical("mine"), SignatureLVM},
		"a share of a logical volume":     {share, logical(ours), "osd.1"},
		"a share beside itself, complete": {share, physical(groupName, onLVM("new", "ours", Data)), "osd.1"},
		"a raw OSD over a group":          {whole, physical(groupName, ours), "osd.1"},
		"a former OSD":                    {reuse, physical(groupName, ours), ""},
		"a former OSD and a live OSD":     {reuse, physical(groupName, ours, onLVM("live", "ours", WAL)), "OSD live"},
		"a former UUID, another cluster":  {reuse, physical(groupName, theirs), "cluster theirs"},
		"another cluster, if allowed":     {wipe, physical(groupName, theirs), ""},
		"another cluster's other OSD":     {wipe, physical(groupName, onLVM("x", "theirs", Data)), "cluster theirs"},
		"a disk that has changed":         {resized, physical(groupName), "has changed"},
		"an earlier attempt":              {resized, unfinished, ""},
		"LUKS of an earlier attempt":      {whole, encrypted("/dev/sdb", "new", ""), ""},
		"LUKS that is not Ceph's":         {wipe, encrypted("/dev/sdb", "home", ""), SignatureLUKS},
		"LUKS of another cluster":         {reuse, encrypted("/dev/sdb", "old", "theirs"), "cluster theirs"},
	} {
		expectReason(t, name, c.target.Refusal(&c.device, "ours", "new"), c.want)
	}
}

func TestOrderOnLVM(t *testing.T) {
	g := NewWithT(t)
	order := Order{UUID: "new", Layout: OnLVM, Devices: map[Role]Target{Data: {Path: "/dev/sdc", Size: 1 << 30}}}
	blank := Device{Path: "/dev/sdc", Type: "disk", Size: 1 << 30}
	database := physical(groupName, onLVM("new", "ours", Metadata))
	g.Expect(order.Done("ours", []Device{physical(groupName, onLVM("new", "ours", Data))})).To(BeTrue(), "with any id")
	g.Expect(order.Done("ours", []Device{physical(groupName, onLVM("new", "theirs", Data)), database})).To(BeFalse())

	found, refusals := order.Check("ours", []Device{blank, database})
	g.Expect(found).To(BeEmpty())
	g.Expect(refusals).To(HaveKeyWithValue("/dev/sdc", ContainSubstring("already on /dev/sdb")))

	order.Devices[Metadata] = Target{Path: "/dev/sdb", Size: 1 << 30, VolumeSize: ExtentSize}
	found, refusals = order.Check("ours", []Device{blank, database})
	g.Expect(refusals).To(BeEmpty())
	g.Expect(found).To(HaveLen(2))
}
