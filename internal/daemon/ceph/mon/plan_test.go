package mon

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
)

// healthy has one serving mon for each letter, and wants three mons.
func healthy(ids string) membership {
	s := membership{now: time.Unix(1e9, 0), record: recordOf(ids), want: 3, timeout: time.Minute}
	s.monMap, s.quorum = strings.Split(ids, ""), strings.Split(ids, "")
	for _, id := range s.monMap {
		s.mons = append(s.mons, monState{id: id, serving: true, running: true})
	}
	return s
}

func without(ids []string, id string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(other string) bool { return other == id })
}

func TestMembershipChanges(t *testing.T) {
	type edit = func(*membership)
	out := func(id string, since time.Duration) edit {
		return func(s *membership) {
			if s.quorum = without(s.quorum, id); since > 0 {
				s.record.OutSince = map[string]time.Time{id: s.now.Add(-since)}
			}
		}
	}
	joining := func(s *membership) { s.record.Joining, s.record.Mons = &s.record.Mons[3], s.record.Mons[:3] }
	notInMap := func(s *membership) { s.monMap = without(s.monMap, "d") }
	stray := func(maxID int) edit {
		return func(s *membership) { s.monMap, s.record.MaxID = append(s.monMap, "d"), maxID }
	}
	failed := out("b", time.Minute)
	misplaced := func(s *membership) { s.mons[0].misplaced = true }
	osdStarts := func(s *membership) { s.startingOSD = "osd.0" }
	for name, c := range map[string]struct {
		ids   string
		edits []edit
		kind  changeKind
		want  string
	}{
		"healthy":        {"abc", nil, noChange, "; "},
		"too few":        {"ab", nil, addMon, "; "},
		"too many":       {"abcd", nil, removeMon, "MonRemoved mon.d; MonsChanging"},
		"just left":      {"abc", []edit{out("b", 0)}, noChange, "MonLeftQuorum mon.b; MonOutOfQuorum"},
		"not failed yet": {"abc", []edit{out("b", 59*time.Second)}, noChange, "; MonOutOfQuorum"},
		"failed":         {"abc", []edit{failed}, addMon, "; "},
		"back": {"abc", []edit{failed, func(s *membership) { s.quorum = s.monMap }}, noChange,
			"MonRejoinedQuorum mon.b; "},
		"node deleted": {"abc", []edit{out("b", 0), func(s *membership) { s.mons[1].nodeDeleted = true }}, addMon,
			"MonLeftQuorum mon.b; "},
		"failover off": {"abc", []edit{failed, func(s *membership) { s.timeout = 0 }}, noChange, "; "},
		"unmanaged":    {"abc", []edit{failed, func(s *membership) { s.mons[1].unmanaged = true }}, noChange, "; "},
		"replaced":     {"abcd", []edit{failed}, removeMon, "MonRemoved mon.b; MonsChanging"},
		"misplaced":    {"abcd", []edit{misplaced}, removeMon, "MonRemoved mon.a; MonsChanging"},
		"OSD starts":   {"abcd", []edit{misplaced, osdStarts}, noChange, "; MonsChanging, MonsChanging"},
		"failed while an OSD starts": {"abcd", []edit{failed, osdStarts}, removeMon,
			"MonRemoved mon.b; MonsChanging"},
		"too few live": {"abcd", []edit{failed, func(s *membership) { s.mons[0].serving, s.mons[2].serving = false, false }},
			noChange, "; MonsChanging, MonOutOfQuorum"},
		"joined":          {"abcd", []edit{joining}, promoteMon, "MonJoined mon.d; MonsChanging"},
		"in the election": {"abcd", []edit{joining, out("d", 0)}, noChange, "; MonJoining"},
		"timed out in the mon map": {"abcd", []edit{joining, out("d", time.Hour)}, promoteMon,
			"MonJoined mon.d; MonsChanging"},
		"stopped in the mon map": {"abcd", []edit{joining, out("d", 0), func(s *membership) { s.mons[3].running = false }},
			promoteMon, "MonJoined mon.d; MonsChanging"},
		"never joined": {"abcd", []edit{joining, out("d", time.Hour), notInMap}, forgetMon,
			"MonRemoved mon.d; MonsChanging"},
		"abandoned, then joined": {"abc", []edit{stray(3)}, removeMon, "MonRemoved mon.d; "},
		"unknown":                {"abc", []edit{stray(2)}, noChange, "; UnknownMon"},
	} {
		s := healthy(c.ids)
		for _, edit := range c.edits {
			edit(&s)
		}
		if p, next := planMembers(s); next.kind != c.kind || summary(p) != c.want {
			t.Errorf("%s: got %+v and %q, want kind %d and %q", name, next, summary(p), c.kind, c.want)
		}
	}
}

func TestAPlanAnnouncesTheWholeReplacement(t *testing.T) {
	s := healthy("abc")
	s.mons[0].misplaced = true
	p, _ := planMembers(s)
	var got []string
	for _, action := range p.Later {
		got = append(got, action.Reason+" "+action.Subject)
	}
	want := []string{"MonAdded mon.d", "DaemonCreated mon.d", "MonJoined mon.d", "MonRemoved mon.a", "MonDeleted mon.a"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCleanupDeletesOnlyRetiredMons(t *testing.T) {
	record := recordOf("acd")
	record.Restoring, record.Joining, record.Mons = "a", &record.Mons[2], record.Mons[:2]
	steps := planCleanup(&record, []string{"a", "b", "d", "b", "e", ""})
	if len(steps) != 1 || steps[0].Op.verb != deleteMon || steps[0].Op.id != "b" {
		t.Errorf("got %+v, want only the deletion of mon.b", steps)
	}
}

// membersWorld has the mons as Ceph and Kubernetes see them.
type membersWorld struct {
	*rand.Rand
	membership
	// deployed has the mons that have a Deployment. Broken mons never start again.
	deployed                   []string
	running, broken, misplaced map[string]bool
}

func (w *membersWorld) hasQuorum() bool {
	w.quorum = slices.DeleteFunc(slices.Clone(w.monMap), func(id string) bool { return !w.running[id] })
	return 2*len(w.quorum) > len(w.monMap)
}

// join lets a new mon add itself to the mon map, which it can do at any time.
func (w *membersWorld) join() {
	for _, id := range w.deployed {
		if w.running[id] && w.record.Mons.Find(id) == nil && !slices.Contains(w.monMap, id) && w.IntN(3) == 0 &&
			w.hasQuorum() {
			w.monMap = append(w.monMap, id)
		}
	}
}

func (w *membersWorld) drift(faults bool) {
	for _, id := range w.deployed {
		switch {
		case !faults:
			w.running[id] = w.running[id] || !w.broken[id] || !w.hasQuorum()
		case w.IntN(4) == 0:
			w.running[id] = w.IntN(5) > 0
			w.broken[id], w.misplaced[id] = !w.running[id] && w.IntN(2) == 0, w.misplaced[id] || w.IntN(25) == 0
		}
	}
	w.join()
}

func (w *membersWorld) cleanUp() string {
	for _, step := range planCleanup(&w.record, w.deployed) {
		if id := step.Op.id; step.Op.verb == deleteMon {
			if w.deployed, w.running[id] = without(w.deployed, id), false; !w.hasQuorum() {
				return "deleting mon." + id + " broke the quorum"
			}
		}
	}
	return ""
}

// reconcile reports the first invariant that the operator breaks. With faults, the operator may die after any step.
func (w *membersWorld) reconcile(faults bool) string {
	if !w.hasQuorum() {
		return ""
	}
	w.mons = nil
	for _, m := range w.record.All() {
		running := w.running[m.ID]
		w.mons = append(w.mons, monState{id: m.ID, running: running, serving: running, misplaced: w.misplaced[m.ID]})
	}
	p, next := planMembers(w.membership)
	newID := w.newID()
	w.join()
	for _, step := range p.Sequences[0] {
		switch id := step.Op.id; {
		case faults && w.IntN(10) == 0:
			return w.cleanUp()
		case step.Op.verb == saveRecord:
			w.record = step.Op.record
		case w.record.Mons.Find(id) != nil && len(w.record.Mons) <= w.want:
			return "mon." + id + " was removed before its replacement joined"
		default:
			if w.monMap = without(w.monMap, id); !w.hasQuorum() {
				return "removing mon." + id + " broke the quorum"
			}
			w.running[id], w.broken[id] = false, true
		}
	}
	if broken := w.cleanUp(); broken != "" {
		return broken
	}
	if next.kind == addMon {
		if _, used := w.running[newID]; used {
			return "the id " + newID + " was used twice"
		}
		w.record.Joining, w.record.MaxID = &identity.Mon{ID: newID}, scope.LetterIndex(newID)
		w.deployed, w.running[newID] = append(w.deployed, newID), false
	}
	return ""
}

func TestMembershipChangesNeverBreakTheQuorumAndConverge(t *testing.T) {
	for seed := range uint64(200) {
		w := &membersWorld{
			Rand: rand.New(rand.NewPCG(seed, 0)), membership: healthy("a"), deployed: []string{"a"},
			running: map[string]bool{"a": true}, broken: map[string]bool{}, misplaced: map[string]bool{},
		}
		for round := range 350 {
			faults := round < 200
			if w.now = w.now.Add(20 * time.Second); faults && w.IntN(30) == 0 {
				w.want = 1 + w.IntN(5)
			}
			w.drift(faults)
			if broken := w.reconcile(faults); broken != "" {
				t.Fatalf("seed %d, round %d: %s: %+v", seed, round, broken, w.membership)
			}
		}
		misplaced := slices.ContainsFunc(w.mons, func(m monState) bool { return m.misplaced })
		if len(w.monMap) != w.want || len(w.quorum) != w.want || len(w.deployed) != w.want || misplaced {
			t.Fatalf("seed %d: the mons did not converge: %+v", seed, w.membership)
		}
	}
}
