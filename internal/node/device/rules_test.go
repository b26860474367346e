package device

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

var (
	finished = &Label{UUID: "new", FSID: "ours", ID: "3", Complete: true}
	begun    = &Label{UUID: "new"}
	purged   = &Label{UUID: "old", FSID: "ours", ID: "1", Complete: true}
)

// expectReason checks that a rule gave a reason with this fragment, or no reason if the fragment is empty.
func expectReason(t *testing.T, name, got, fragment string) {
	t.Helper()
	if !strings.Contains(got, fragment) || (fragment == "" && got != "") {
		t.Errorf("%s: got %q, want %q", name, got, fragment)
	}
}

func TestBlankAndSafeToWipe(t *testing.T) {
	for name, c := range map[string]struct {
		device Device
		// unsafe is for the same device with a label.
		inUse, unsafe string
	}{
		"blank":       {Device{}, "", ""},
		"volume":      {Device{UsedBy: "pv-1"}, "used by pv-1", "used by pv-1"},
		"clientKey":   {Device{Holders: []string{"dm-0"}}, "used by dm-0", "used by dm-0"},
		"RAID member": {Device{Signatures: []string{"linux_raid_member"}}, "linux_raid", "linux_raid_member besides"},
		"GPT":         {Device{Partitions: []string{"sda1"}, Signatures: []string{"gpt"}}, "sda1", "gpt besides"},
		"Atari":       {Device{Partitions: []string{"sda2"}, Signatures: []string{"atari"}}, "sda2", ""},
		"read-only":   {Device{ReadOnly: true}, "read-only", "read-only"},
		"unreadable":  {Device{Error: "I/O error"}, "I/O error", "I/O error"},
	} {
		expectReason(t, name, c.device.InUse(), c.inUse)
		expectReason(t, name, c.device.UnsafeToWipe(), "no BlueStore label")
		c.device.Label = finished
		expectReason(t, name, c.device.InUse(), "contains osd.3 of the Ceph cluster ours")
		expectReason(t, name, c.device.UnsafeToWipe(), c.unsafe)
	}
}

func TestRefusal(t *testing.T) {
	for name, c := range map[string]struct {
		label  *Label
		change func(*Device, *Target)
		want   string
	}{
		"blank":                 {nil, nil, ""},
		"resized":               {nil, func(d *Device, _ *Target) { d.Size++ }, "has changed"},
		"swapped":               {nil, func(d *Device, _ *Target) { d.Identities = []string{"b"} }, "has changed"},
		"node disk, path alone": {nil, func(_ *Device, t *Target) { *t = Target{Path: t.Path} }, "has changed"},
		"PVC, path alone":       {nil, func(_ *Device, t *Target) { *t = Target{Path: PVCPrefix + "data"} }, ""},
		"virtual":               {nil, func(d *Device, _ *Target) { d.Type = "virtual" }, "network storage"},
		"CD drive":              {nil, func(d *Device, _ *Target) { d.Type = "rom" }, "not supported"},
		"file system":           {nil, func(d *Device, _ *Target) { d.Signatures = []string{"ext4"} }, "ext4"},
		"begun":                 {begun, nil, ""},
		"begun, then a reboot":  {begun, func(d *Device, _ *Target) { d.Identities = []string{"b"} }, ""},
		"begun, then taken":     {begun, func(d *Device, _ *Target) { d.UsedBy = "pv-1" }, "pv-1"},
		"begun elsewhere":       {&Label{UUID: "new", FSID: "theirs"}, nil, "never finished"},
		"another OSD begun":     {&Label{UUID: "other"}, nil, "never finished"},
		"finished":              {finished, nil, "contains osd.3"},
		"finished, and former":  {finished, func(_ *Device, t *Target) { t.Former = []string{"new"} }, "contains osd.3"},
		"purged":                {purged, nil, ""},
		"purged, not named":     {purged, func(_ *Device, t *Target) { t.Former = nil }, "contains osd.1"},
		"purged, then resized":  {purged, func(d *Device, _ *Target) { d.Size++ }, "has changed"},
		"purged, then taken":    {purged, func(d *Device, _ *Target) { d.Signatures = []string{"LVM2"} }, "LVM2"},
		"another cluster's":     {&Label{UUID: "old", FSID: "theirs", Complete: true}, nil, "cluster theirs"},
	} {
		d := Device{Path: "/dev/sdb", Type: "disk", Size: 9, Identities: []string{"a"}, Label: c.label}
		target := Target{Path: d.Path, Size: d.Size, Identities: d.Identities, Former: []string{"old"}}
		if c.change != nil {
			c.change(&d, &target)
		}
		expectReason(t, name, target.Refusal(&d, "ours", "new"), c.want)
	}
}

func TestOrder(t *testing.T) {
	order := Order{UUID: "new", ID: 3, Devices: map[Role]Target{Data: {Path: "a"}, WAL: {Path: "b"}}}
	disk := func(path string, label *Label, holders ...string) Device {
		return Device{Path: path, Type: "disk", Label: label, Holders: holders}
	}
	otherID := &Label{UUID: "new", FSID: "ours", ID: "4", Complete: true}
	for name, c := range map[string]struct {
		devices       []Device
		done          bool
		wipe, refused string
	}{
		"blank":                 {devices: []Device{disk("a", nil), disk("b", nil), disk("c", purged)}},
		"begun":                 {devices: []Device{disk("a", begun), disk("b", nil)}, wipe: "a"},
		"finished":              {devices: []Device{disk("a", finished), disk("b", begun)}, done: true},
		"finished and renamed":  {devices: []Device{disk("a", nil), disk("c", finished)}, done: true},
		"finished with id 4":    {devices: []Device{disk("a", otherID), disk("b", begun)}, refused: "a"},
		"data device missing":   {devices: []Device{disk("b", begun)}, refused: "a"},
		"WAL device taken":      {devices: []Device{disk("a", begun), disk("b", purged)}, refused: "b"},
		"begun on another disk": {devices: []Device{disk("a", nil), disk("b", nil), disk("c", begun)}, refused: "a"},
		"multipath":             {devices: []Device{disk("a", begun), disk("b", nil), disk("c", begun, "a")}, wipe: "a"},
	} {
		g := NewWithT(t)
		g.Expect(order.Done("ours", c.devices)).To(Equal(c.done), name)
		if c.done {
			continue
		}
		var wiped, refused string
		found, refusals := order.Check("ours", c.devices)
		for _, d := range found {
			if len(d.Parts()) > 0 {
				wiped += d.Path
			}
		}
		for path := range refusals {
			refused += path
		}
		g.Expect([]string{wiped, refused}).To(Equal([]string{c.wipe, c.refused}), name)
	}
}

func TestCovers(t *testing.T) {
	request := WipeRequest{FSID: "ours", Unfinished: []string{"new"}}
	for name, c := range map[string]struct {
		device Device
		want   bool
	}{
		"no label":            {Device{}, false},
		"ours":                {Device{Label: purged}, true},
		"our metadata device": {Device{Label: &Label{UUID: purged.UUID}}, true},
		"another cluster's":   {Device{Label: &Label{UUID: "new", FSID: "theirs"}}, false},
		"unfinished":          {Device{Label: begun}, true},
		"unknown unfinished":  {Device{Label: &Label{UUID: "other"}}, false},
	} {
		uuids := request.OSDs([]Device{{Label: purged}, c.device})
		covers := func(p Part) bool { return request.Covers(p, uuids) }
		NewWithT(t).Expect(slices.ContainsFunc(c.device.Parts(), covers)).To(Equal(c.want), name)
	}
}

func TestShared(t *testing.T) {
	var devices []Device
	for _, identity := range []string{"own", "shared", "twice", "twice"} {
		devices = append(devices, Device{Path: "/dev/" + identity, Identities: []string{identity}})
	}
	seen := NodesByIdentity{}
	seen.Add("n1", devices)
	seen.Add("n2", devices[1:2])
	for i, want := range []string{"", "seen from node n2;", "also /dev/twice"} {
		expectReason(t, devices[i].Path, seen.Shared(&devices[i], "n1", devices), want)
	}
}

func TestParseReportTakesTheLastReportOfAPythonJob(t *testing.T) {
	log := ReportPrefix + "{}\n" + ReportPrefix + `{"devices": [{"path": "/dev/sdb", "kernelName": "sdb", "size": 9, ` +
		`"label": null, "claimedBy": "pv-1"}], "failures": {"/dev/sdb": "why"}}`
	NewWithT(t).Expect(ParseReport([]byte(log))).To(Equal(Report{
		Devices:  []Device{{Path: "/dev/sdb", KernelName: "sdb", Size: 9, UsedBy: "pv-1"}},
		Failures: map[string]string{"/dev/sdb": "why"},
	}))
}
