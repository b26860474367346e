package recovery

import (
	"cmp"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
)

// twoNodes has an OSD and a mon store on each of two nodes. The store of mon.b is the newer.
func twoNodes() facts {
	f := facts{record: &record{Nonce: "n", FSID: "f", Surveys: map[string]survey{}}, own: true, dataDir: "/var/lib/rook"}
	for i, id := range []string{"a", "b"} {
		at := place{name: fmt.Sprint("n", i)}
		f.places = append(f.places, at)
		f.osds = append(f.osds, osd.Found{UUID: "u" + id, Name: fmt.Sprint("osd.", i), Hostname: at.name, Device: "/dev/sdb"})
		f.record.Surveys[surveyJob(at)] = survey{IDs: []string{id}, Node: at.name, Stores: []store{
			{ID: id, osdMap: osdMap{Epoch: 10, OSDs: []int{0, 1}}, Commit: int64(70 + i), Mons: []string{"a", "b", "c"}},
		}}
	}
	return f
}

func (f *facts) store(i int) *store { return &f.record.Surveys[surveyJob(f.places[i])].Stores[0] }

func TestTheNewestUsableStoreIsAdopted(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*facts)
		want   string
	}{
		"the later commit":          {func(*facts) {}, "b"},
		"the later epoch":           {func(f *facts) { f.store(0).Epoch++ }, "a"},
		"a store that is damaged":   {func(f *facts) { f.store(1).Problem = "unreadable" }, "a"},
		"a store that is left out":  {func(f *facts) { f.without = parseList("osd.9,MON.b") }, "a"},
		"an OSD with the same map":  {func(f *facts) { f.record.NewestMap.Epoch = 10 }, "b"},
		"an OSD with a later epoch": {func(f *facts) { f.record.NewestMap.Epoch = 11 }, ""},
	} {
		f := twoNodes()
		c.change(&f)
		p := propose(f)
		NewWithT(t).Expect(cmp.Or(p.source, &source{}).ID).To(Equal(c.want), name)
		NewWithT(t).Expect(p.Confirmation).To(HavePrefix(confirmationPrefix), name)
	}
}

func TestARecoveryIsRefused(t *testing.T) {
	for want, change := range map[string]func(*facts){
		"mon.a of the old cluster still runs on node n0": func(f *facts) { f.store(0).Locked = true },
		"still runs on /dev/sdb of node n1": func(f *facts) {
			f.record.Surveys[surveyJob(f.places[1])] = survey{Busy: []string{"/dev/sdb"}}
		},
		"answers at 10.0.0.3":        func(f *facts) { f.store(0).Answering = map[string]string{"c": "10.0.0.3"} },
		"node n1 may have a running": func(f *facts) { f.places[1].problem = "is not ready" },
		"most mons have ready pods":  func(f *facts) { f.ownAddresses, f.readyMons = []string{"1", "2", "3"}, 2 },
		"osd.1 may be running":       func(f *facts) { f.unmanaged = []string{"osd.1"} },
		"set spec.dataDirHostPath":   func(f *facts) { f.dataDir = "" },
		"neither a mon store nor":    func(f *facts) { f.osds, f.record.Surveys = nil, nil },
		"encrypted osd.0 are missing; restore a backup": func(f *facts) {
			f.osds[0].KeyMissing, f.record.Surveys = true, nil
		},
		"encrypted osd.1 are missing": func(f *facts) { f.osds[1].KeyMissing, f.osds[1].Device = true, "" },
	} {
		f := twoNodes()
		change(&f)
		NewWithT(t).Expect(propose(f).RecoveryStatus).To(And(HaveField("State", cephv1.RecoveryRefused),
			HaveField("Confirmation", ""), HaveField("Obstacles", ConsistOf(ContainSubstring(want)))), want)
	}
}

func TestARecoveryIsNotRefused(t *testing.T) {
	for name, change := range map[string]func(*facts){
		"the operator's own mon answers": func(f *facts) {
			f.store(0).Answering, f.ownAddresses = map[string]string{"c": "10.0.0.3"}, []string{"10.0.0.3"}
		},
		"the unused cluster has a quorum": func(f *facts) {
			f.ownAddresses, f.readyMons, f.unusedFSID = []string{"1"}, 1, "new"
		},
		"the store has the encryption key": func(f *facts) { f.osds[0].KeyMissing = true },
		"the node is left out": func(f *facts) {
			f.places[1].problem, f.without = "is not ready", []string{"n1"}
		},
	} {
		f := twoNodes()
		change(&f)
		NewWithT(t).Expect(propose(f).Obstacles).To(BeEmpty(), name)
	}
}

func TestAConfirmationCoversWhatTheAdministratorWasTold(t *testing.T) {
	g, first := NewWithT(t), propose(twoNodes()).Confirmation
	for name, change := range map[string]func(*facts){
		"another recovery":                   func(f *facts) { f.record.Nonce = "other" },
		"another store":                      func(f *facts) { f.store(0).Epoch++ },
		"another disk":                       func(f *facts) { f.osds[0].UUID = "other" },
		"a missing OSD":                      func(f *facts) { f.record.NewestMap.OSDs = []int{0, 1, 2} },
		"an OSD's Deployment without a disk": func(f *facts) { f.deployed = []int{5} },
	} {
		f := twoNodes()
		change(&f)
		g.Expect(propose(f).Confirmation).NotTo(Equal(first), name)
	}
	f := twoNodes()
	f.record.addReading(f.osds[0], reading{osdMap: osdMap{Epoch: 10, OSDs: []int{0, 1}}})
	g.Expect(propose(f).Confirmation).To(Equal(first))
}

func TestAnOSDOnPVCsIsNotMissingBeforeItsIDIsKnown(t *testing.T) {
	g, f := NewWithT(t), twoNodes()
	f.osds[1].Name, f.osds[1].Device = f.osds[1].UUID, ""
	before := propose(f)
	g.Expect(before.Lost).To(HaveLen(1))
	f.record.addReading(f.osds[1], reading{ID: 1})
	g.Expect(propose(f).Confirmation).To(Equal(before.Confirmation))
	f.record.addReading(f.osds[1], reading{ID: 4})
	g.Expect(propose(f).Lost).To(ContainElement(ContainSubstring("only osd.1 had")))
}

func TestTheNewMonHasAnUnusedID(t *testing.T) {
	g, surveys := NewWithT(t), twoNodes().record.Surveys
	g.Expect(nextMonID(surveys, -1)).To(Equal("d"))
	g.Expect(nextMonID(surveys, 7)).To(Equal("i"))
	surveys["other"] = survey{IDs: []string{"z", "a.bak"}, Stores: []store{{Mons: []string{"ext", "node-1"}}}}
	g.Expect(nextMonID(surveys, 7)).To(Equal("aa"))
}

func TestTheStoreIsRebuiltFromTheNewestMap(t *testing.T) {
	g, osds := NewWithT(t), twoNodes().osds
	at := func(node string, epoch int64) reading { return reading{Node: node, osdMap: osdMap{Epoch: epoch}} }
	onlyN1 := func(hostname string) bool { return hostname == "n1" }
	g.Expect(newestOSD(osds, map[string]reading{"ua": at("n0", 5), "ub": at("n1", 5)}, onlyN1).Name).To(Equal("osd.1"))
	g.Expect(newestOSD(osds, map[string]reading{"ua": at("n0", 6), "ub": at("n1", 5)}, onlyN1).Name).To(Equal("osd.0"))
}

func TestTheClusterWithTheMostSelectedOSDsIsChosen(t *testing.T) {
	g := NewWithT(t)
	osds := []osd.Found{{FSID: "a", Selected: true}, {FSID: "b", Selected: true}, {FSID: "b", Selected: true}, {FSID: "c"}}
	g.Expect(chooseCluster(osds, func(string) bool { return false })).To(Equal("b"))
	g.Expect(chooseCluster(osds, func(fsid string) bool { return fsid != "c" })).To(BeEmpty())
}
