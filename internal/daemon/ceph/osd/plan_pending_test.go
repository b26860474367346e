package osd

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/device"
)

// untilFormat runs until the format Jobs exist, which must take one reconcile after the scans.
func (w *world) untilFormat(g *WithT) {
	w.reconcile(never)
	w.runJobs(never)
	w.reconcile(never)
	g.Expect(w.jobs).To(HaveKey(HavePrefix(JobApp)))
}

// killAt kills a Job at a point: 1 before any write, 3 after the first label, and 4 after mkfs.
func killAt(point int) func() bool { return func() bool { point--; return point == 0 } }

func (w *world) detach(node string) {
	if all := w.disks[node]; len(all) > 0 {
		w.detached, w.disks[node] = append(w.detached, all[0]), all[1:]
	}
}

// reboot changes the identities of a node's disks, except those from serial numbers.
func (w *world) reboot(node int) {
	boot := w.unique()
	w.nodes[node].Status.NodeInfo.BootID = boot
	all := w.disks[w.nodes[node].Name]
	for i := range all {
		all[i].Identities = append([]string{boot + all[i].Path}, all[i].Identities[1:]...)
	}
}

func mentions(p *planner, text string) bool {
	return slices.ContainsFunc(p.Findings, func(f status.Finding) bool { return strings.Contains(f.Message, text) })
}

func TestWhatBecomesOfAPendingOSD(t *testing.T) {
	const runs, purged, kept = "runs", "purged", "kept"
	nothing := func(*world) {}
	gone := func(w *world) { w.detach("n1") }
	reboot := func(w *world) { w.reboot(0) }
	deselect := func(w *world) { w.storage().DeviceFilter = "none" }
	dropNodes := func(w *world) { w.storage().UseAllNodes = false }
	used := func(w *world) { w.disks["n1"][0].Signatures = []string{"xfs"} }
	unreadable := func(w *world) { w.disks["n1"][0].Label, w.disks["n1"][0].Error = nil, "I/O error" }
	for name, c := range map[string]struct {
		serial bool
		// kill is the point at which the first Job is killed. With 0, the change comes before the Job runs.
		kill   int
		change func(*world)
		want   string
	}{
		"killed before writing":                 {false, 1, nothing, runs},
		"killed halfway":                        {false, 3, nothing, runs},
		"killed halfway by a reboot":            {false, 3, reboot, runs},
		"killed before its report":              {false, 4, nothing, runs},
		"deselected after mkfs":                 {false, 4, deselect, runs},
		"a reboot of a disk with a serial":      {true, 1, reboot, runs},
		"a reboot before the Job runs":          {false, 0, reboot, purged},
		"gone before the Job runs":              {false, 0, gone, purged},
		"used by someone before the Job runs":   {false, 0, used, purged},
		"deselected before the Job runs":        {false, 0, deselect, purged},
		"its node dropped before the Job runs":  {false, 0, dropNodes, purged},
		"deselected halfway":                    {false, 3, deselect, purged},
		"gone after a Job without a report":     {false, 4, gone, kept},
		"unreadable after a Job with no report": {false, 4, unreadable, kept},
		"not recognisable after a reboot":       {false, 1, reboot, kept},
		"its Node deleted":                      {false, 4, func(w *world) { w.nodes = w.nodes[1:] }, kept},
	} {
		t.Run(name, func(t *testing.T) {
			g, w := NewWithT(t), newWorld()
			w.disks["n1"] = []device.Device{blank("sdb")}
			if c.serial {
				w.disks["n1"][0].Identities = []string{"sdb", device.SerialPrefix + "1"}
			}
			w.untilFormat(g)
			uuid := w.osds[0].UUID
			if c.kill > 0 {
				w.runJobs(killAt(c.kill))
			}
			c.change(w)
			w.reconcile(never)
			p := w.settle()
			got := purged
			if i := w.osd(uuid); i >= 0 && w.osds[i].Up == 1 {
				got = runs
			} else if i >= 0 {
				got = kept
			}
			g.Expect(got).To(Equal(c.want))
			g.Expect(mentions(p, "list the UUID "+uuid)).To(Equal(c.want == kept))
			g.Expect(p.Blocked()).To(BeFalse())
			g.Expect(w.broken).To(BeEmpty())
			g.Expect(w.secrets).To(BeEmpty())
		})
	}
}

func TestARefusalProvesNothingAboutAnEarlierJob(t *testing.T) {
	g, w := NewWithT(t), newWorld()
	w.disks["n1"] = []device.Device{blank("sdb")}
	w.untilFormat(g)
	// The first Job formats the disk, and is deleted before its report is read.
	w.runJobs(never)
	clear(w.jobs)
	w.detach("n1")
	g.Expect(mentions(w.settle(), "is kept")).To(BeTrue())
	g.Expect(w.broken).To(BeEmpty())
}

func TestAPendingOSDOnAPVCThatIsNoLongerWanted(t *testing.T) {
	for point, want := range map[int]int{1: 0, 3: 0, 4: 1} {
		g, w := NewWithT(t), newWorld()
		w.addSet(1)
		w.untilFormat(g)
		w.runJobs(killAt(point))
		w.storage().StorageClassDeviceSets = nil
		w.settle()
		g.Expect(w.osds).To(HaveLen(want), "killed at %d", point)
		g.Expect(w.broken).To(BeEmpty())
	}
}

func TestAnOSDThatHasStartedIsNotFormattedAgainAfterItsPVCIsRestored(t *testing.T) {
	g, w := NewWithT(t), newWorld()
	w.addSet(1)
	w.untilFormat(g)
	backup := w.pvcs["set-data-0"]
	w.settle()
	g.Expect(w.osds).To(ConsistOf(HaveField("Up", 1)))
	w.pvcs["set-data-0"], w.disks["set-data-0"][0].Label = backup, nil
	w.settle()
	g.Expect(w.disks["set-data-0"][0].Label).To(BeNil())
	g.Expect(w.pvcs["set-data-0"].Formatted).To(BeTrue())
}

func TestTheRecordFitsIntoAConfigKey(t *testing.T) {
	g, w := NewWithT(t), newWorld()
	for i := range 500 {
		w.disks["n1"] = append(w.disks["n1"], blank(fmt.Sprint("sd", i)))
	}
	w.untilFormat(g)
	record := pendingOSDs{}
	for uuid, e := range w.pending {
		e.Retried = true
		record[fmt.Sprintf("%36s", uuid)] = e
	}
	text, err := json.Marshal(record)
	g.Expect(len(text), err).To(BeNumerically("~", 56<<10, 8<<10))
	for range 2 {
		w.runJobs(never)
		w.reconcile(never)
	}
	g.Expect(w.osds).To(HaveLen(500))
}

func TestProvisioningWithFaults(t *testing.T) {
	for seed := range uint64(40) {
		g, w, random := NewWithT(t), newWorld(), rand.New(rand.NewPCG(seed, 0))
		foreign := blank("sdx")
		foreign.Label = &device.Label{UUID: "theirs"}
		w.disks["n1"], w.disks["n2"] = []device.Device{blank("sdb"), blank("sdc")}, []device.Device{blank("sdd"), foreign}
		w.disks["n1"][1].Identities = []string{"sdc", device.SerialPrefix + "1"}
		w.addSet(1)
		fails := func() bool { return random.IntN(6) == 0 }
		for range 30 {
			w.now = w.now.Add(time.Duration(random.IntN(120)) * time.Second)
			switch n := random.IntN(24); {
			case n == 0:
				w.detach("n1")
			case n == 1:
				w.reboot(random.IntN(2))
			case n == 2:
				clear(w.jobs)
			case n == 3:
				clear(w.inventories)
			case n < 6:
				w.storage().DeviceFilter = []string{"", "sdb", "none"}[random.IntN(3)]
				w.storage().StorageClassDeviceSets[0].Count = random.Int64N(2)
			case n < 13:
				w.runJobs(fails)
			default:
				w.reconcile(fails)
			}
		}
		w.storage().DeviceFilter, w.storage().StorageClassDeviceSets[0].Count = "", 1
		p := w.settle()
		g.Expect(w.broken).To(BeEmpty(), "seed %d", seed)
		g.Expect(w.disks["n2"][1].Label).To(Equal(foreign.Label))
		g.Expect(w.secrets).To(BeEmpty(), "seed %d", seed)
		g.Expect(p.Blocked()).To(BeFalse(), "seed %d", seed)
		for _, d := range slices.Concat(w.disks["n1"], w.disks["n2"][:1], w.disks["set-data-0"]) {
			g.Expect(w.osds).To(ContainElement(And(HaveField("UUID", d.Label.UUID), HaveField("Up", 1))), "seed %d", seed)
		}
		// No OSD id leaks silently.
		g.Expect(w.osds).To(HaveEach(Satisfy(func(o ceph.OSD) bool {
			return o.Up == 1 || mentions(p, o.UUID)
		})), "seed %d", seed)
	}
}
