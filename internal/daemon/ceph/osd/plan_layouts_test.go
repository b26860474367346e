package osd

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/node/device"
)

// layouts describes what each disk of a node or a PVC contains, with sizes in MiB.
func (w *world) layouts(place string) (all []string) {
	for i := range w.disks[place] {
		d := &w.disks[place][i]
		for _, p := range d.Parts() {
			text := fmt.Sprint(d.KernelName, " ", p.Layout)
			if p.Layout == device.OnLVM {
				text += fmt.Sprint(" ", p.Role, " ", p.Size>>20)
			}
			if p.Encrypted {
				text += " encrypted"
			}
			if p.Unfinished || w.osd(p.UUID) < 0 {
				text += " unused"
			}
			all = append(all, text)
		}
	}
	slices.Sort(all)
	return all
}

func logicalVolume(name string) device.Device {
	d := blank(name)
	d.Type, d.LVM = "lvm", &device.LVM{Volume: &device.LogicalVolume{Group: "vg", Name: name}}
	return d
}

func worldWith(config cephv1.OSDConfig, names ...string) *world {
	w := newWorld()
	w.storage().Config = config
	for _, name := range names {
		w.disks["n1"] = append(w.disks["n1"], blank(name))
	}
	return w
}

func (w *world) uuidOn(node string, disk int) string { return w.disks[node][disk].Parts()[0].UUID }

func (w *world) purge(uuid string) {
	w.osds = slices.DeleteFunc(w.osds, func(o ceph.OSD) bool { return o.UUID == uuid })
}

func messages(p *planner) string { return fmt.Sprint(p.nodeStatus, p.volumeStatus, p.Findings) }

func TestLayouts(t *testing.T) {
	for name, c := range map[string]struct {
		config cephv1.OSDConfig
		want   []string
		why    string
	}{
		"plain": {want: []string{"a raw", "b raw", "m raw"}},
		"encrypted": {config: cephv1.OSDConfig{"encryptedDevice": "true"}, want: []string{
			"a lvm data 16320 encrypted", "b lvm data 16320 encrypted", "m lvm data 16320 encrypted",
		}},
		"equal shares": {config: cephv1.OSDConfig{"metadataDevice": "m"}, want: []string{
			"a lvm data 16320", "b lvm data 16320", "m lvm metadata 8160", "m lvm metadata 8160",
		}},
		"two on each, with sizes": {
			config: cephv1.OSDConfig{"metadataDevice": "m", "osdsPerDevice": "2", "databaseSizeMB": "7001", "walSizeMB": "512"},
			want: []string{
				"a lvm data 8160", "a lvm data 8160", "m lvm metadata 7004", "m lvm metadata 7004",
				"m lvm wal 512", "m lvm wal 512",
			},
			why: "needs 7516Mi, and 1288Mi are free",
		},
	} {
		g, w := NewWithT(t), worldWith(c.config, "a", "b", "m")
		g.Expect(messages(w.settle())).To(ContainSubstring(c.why), name)
		g.Expect(w.layouts("n1")).To(Equal(c.want), name)
		g.Expect(w.broken).To(BeEmpty(), name)
		g.Expect(w.osds).To(HaveEach(HaveField("Up", 1)), name)
	}
}

func TestANodeCannotOverrideTheClustersEncryption(t *testing.T) {
	w := worldWith(cephv1.OSDConfig{"encryptedDevice": "true"}, "a")
	onlyNode(cephv1.StorageNode{Config: cephv1.OSDConfig{"encryptedDevice": "false"}})(w)
	w.settle()
	NewWithT(t).Expect(w.layouts("n1")).To(ConsistOf(HaveSuffix("encrypted")))
}

func TestALogicalVolumeIsUsedWhole(t *testing.T) {
	g, w := NewWithT(t), worldWith(cephv1.OSDConfig{"metadataDevice": "db"}, "a")
	w.disks["n1"] = append([]device.Device{logicalVolume("data"), logicalVolume("db")}, w.disks["n1"]...)
	w.storage().Devices = []cephv1.Device{{Name: "data"}, {Name: "a"}}
	g.Expect(messages(w.settle())).To(ContainSubstring("its metadata device /dev/db cannot be used"))
	g.Expect(w.layouts("n1")).To(Equal([]string{"data lvm data 0", "db lvm metadata 0"}))
}

func TestAReplacedDiskTakesTheSlotOfTheFailedDisk(t *testing.T) {
	g, w := NewWithT(t), worldWith(cephv1.OSDConfig{"metadataDevice": "m"}, "a", "b", "m")
	w.settle()
	failed, healthy := w.uuidOn("n1", 0), w.uuidOn("n1", 1)
	w.detach("n1")
	w.disks["n1"] = append(w.disks["n1"], blank("c"))
	g.Expect(messages(w.settle())).To(ContainSubstring("to replace a failed OSD, list it in spec.storage.removals"))
	w.purge(failed)
	g.Expect(messages(w.settle())).To(ContainSubstring("list " + failed + " in spec.storage.removals with reuseDisks"))
	w.storage().Removals = []cephv1.OSDRemoval{{UUIDs: []string{failed, healthy}, ReuseDisks: true}}
	w.settle()
	g.Expect(w.layouts("n1")).To(Equal([]string{
		"b lvm data 16320", "c lvm data 16320", "m lvm metadata 8160", "m lvm metadata 8160",
	}))
	g.Expect(w.uuidOn("n1", 0), w.broken).To(Equal(healthy))
}

func TestWhichDisksOfOtherClustersAreWiped(t *testing.T) {
	for name, c := range map[string]struct {
		wipe    bool
		checked map[string]string
		why     string
	}{
		"not asked for":  {false, map[string]string{"theirs": ""}, "of the Ceph cluster theirs"},
		"not checked":    {true, nil, "it is not known yet"},
		"still existing": {true, map[string]string{"theirs": "it is there"}, "does not wipe it, because it is there"},
		"gone":           {true, map[string]string{"theirs": ""}, ""},
	} {
		g, w := NewWithT(t), worldWith(nil, "a", "unselected")
		w.addSet(1)
		theirs := &device.Label{UUID: "u", FSID: "theirs", ID: "0", Complete: true}
		w.disks["n1"][0].Label, w.disks["n1"][1].Label = theirs, theirs
		w.disks["set-data-0"][0].LUKS = &device.LUKS{UUID: "v", FSID: "theirs", PVC: "x"}
		w.cluster.Spec.CleanupPolicy.WipeDevicesFromOtherClusters, w.otherClusters = c.wipe, c.checked
		w.storage().DeviceFilter = "^a$"
		g.Expect(messages(w.settle())).To(ContainSubstring(c.why), name)
		wiped := w.disks["n1"][0].Label != theirs
		g.Expect(wiped).To(Equal(c.why == ""), name)
		g.Expect(w.disks["set-data-0"][0].LUKS == nil).To(Equal(c.why == ""), name)
		g.Expect(w.disks["n1"][1].Label).To(Equal(theirs), name)
	}
}

func TestTheClassChangesOnlyIfTheSpecAllowsIt(t *testing.T) {
	g, w := NewWithT(t), worldWith(nil, "a")
	w.settle()
	w.storage().Config = cephv1.OSDConfig{"deviceClass": "fast", "primaryAffinity": "0.25"}
	g.Expect(messages(w.settle())).To(ContainSubstring("set spec.storage.allowDeviceClassUpdate"))
	g.Expect(w.classes).To(ConsistOf("ssd"))
	g.Expect(w.osds).To(ConsistOf(HaveField("PrimaryAffinity", 0.25)))
	w.storage().AllowDeviceClassUpdate = true
	g.Expect(w.reconcile(never).located).To(ConsistOf(HaveField("Class", "fast")))
	g.Expect(w.settle().Sequences).To(BeEmpty())
	g.Expect(w.classes).To(ConsistOf("fast"))
}

// TestLayoutsWithFaults makes plain OSDs or OSDs on LVM, and migrates them to encryption and a metadata device.
func TestLayoutsWithFaults(t *testing.T) {
	for seed := range uint64(24) {
		g, w, random := NewWithT(t), worldWith(nil, "a", "b", "m"), rand.New(rand.NewPCG(seed, 0))
		w.disks["n2"], w.room = []device.Device{blank("c"), blank("m")}, 1+int(seed%2)
		w.disks["n2"][1].Identities = []string{"m2"}
		w.storage().DeviceFilter = "^[abc]$"
		w.addSet(1)
		fails := func() bool { return random.IntN(12) == 0 }
		for _, config := range []cephv1.OSDConfig{
			{"osdsPerDevice": fmt.Sprint(1 + seed/2%2)},
			{"osdsPerDevice": fmt.Sprint(1 + seed/2%2), "encryptedDevice": "true", "metadataDevice": "m"},
		} {
			w.storage().Config, w.storage().Migration.Confirmation = config, "yes-really-migrate-osds"
			for range 40 {
				w.now = w.now.Add(time.Duration(random.IntN(300)) * time.Second)
				switch n := random.IntN(24); {
				case n == 0:
					w.reboot(random.IntN(2))
				case n == 1:
					clear(w.jobs)
				case n == 2:
					clear(w.inventories)
				case n < 12:
					w.runJobs(fails)
				default:
					w.reconcile(fails)
				}
			}
		}
		for range 3 {
			w.settle()
		}
		g.Expect(w.broken).To(BeEmpty(), "seed %d", seed)
		g.Expect(w.migration).To(BeZero(), "seed %d: %s", seed, messages(w.settle()))
		all := slices.Concat(w.layouts("n1"), w.layouts("n2"), w.layouts("set-data-0"))
		g.Expect(all).To(And(HaveLen(1+6*int(1+seed/2%2)), HaveEach(HaveSuffix("encrypted"))), "seed %d: %v", seed,
			w.settle().Findings)
	}
}

func TestLockboxKeysAreReadOnlyWhenTheyMayHaveChanged(t *testing.T) {
	g, w := NewWithT(t), worldWith(cephv1.OSDConfig{"encryptedDevice": "true"}, "a")
	g.Expect(w.settle().Sequences).To(BeEmpty())
	w.cluster.Status.Cephx = &cephv1.ClusterCephxStatus{OSD: cephv1.CephxKeyStatus{KeyGeneration: 2}}
	g.Expect(w.reconcile(never).Sequences).To(HaveLen(1))
	g.Expect(w.reconcile(never).Sequences).To(BeEmpty())
	w.osds[0].Up = 0
	g.Expect(w.reconcile(never).Sequences).To(HaveLen(1))
}

func TestAWatchedNodeIsScannedOnlyForAReason(t *testing.T) {
	g, w := NewWithT(t), worldWith(nil, "a", "b")
	onlyNode(cephv1.StorageNode{Selection: cephv1.Selection{Devices: []cephv1.Device{{Name: "a"}, {Name: "b"}}}})(w)
	w.fingerprints, w.disks["n1"][1].Error = map[string]string{"n1": "same"}, "Device or resource busy"
	w.settle()
	w.disks["n1"][1].Error = ""
	w.settle()
	g.Expect(w.osds).To(HaveLen(2))
	w.now = w.now.Add(2 * rescanEvery)
	g.Expect(w.reconcile(never).Sequences).To(BeEmpty())
}
