package mon

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// stretched has the tiebreaker a, the mons b and d in the east, and the mons c and e in the west.
func stretched() membership {
	s := healthy("abcde")
	s.want, s.tiebreaker = 5, "a"
	s.zones = zones{arbiter: "middle", places: []string{"middle", "east", "west", "east", "west"}}
	for i := range s.mons {
		s.mons[i].zone = s.zones.places[i]
	}
	return s
}

// fail takes mons out of the quorum for longer than the timeout.
func (s *membership) fail(running bool, ids ...string) {
	s.record.OutSince = map[string]time.Time{}
	for i, m := range s.mons {
		if slices.Contains(ids, m.id) {
			s.quorum, s.record.OutSince[m.id] = without(s.quorum, m.id), s.now.Add(-time.Hour)
			s.mons[i].running, s.mons[i].serving = running, false
		}
	}
}

// changes plays all changes through, and describes each.
func changes(s membership) (steps []string) {
	names := map[changeKind]string{promoteMon: "promote ", removeMon: "remove ", moveTiebreaker: "tiebreaker "}
	for c := s.nextChange(); c.kind != noChange; c = s.nextChange() {
		if c.kind == addMon {
			steps = append(steps, "add "+s.newID()+" "+s.newMon(c).Node.Zone)
		} else {
			steps = append(steps, names[c.kind]+c.id)
		}
		s = s.after(c)
	}
	return steps
}

func TestFailoverInAStretchCluster(t *testing.T) {
	g := NewWithT(t)
	after := func(running bool, failed ...string) []string {
		s := stretched()
		s.fail(running, failed...)
		return changes(s)
	}
	g.Expect(after(false, "c")).To(HaveExactElements("add f west", "promote f", "remove c"))
	g.Expect(after(false, "a")).To(HaveExactElements("add f middle", "promote f", "tiebreaker f", "remove a"))
	g.Expect(after(true, "c", "e")).To(BeEmpty(), "a zone that is cut off")
	g.Expect(after(false, "c", "e")).
		To(HaveExactElements("add f west", "promote f", "remove e", "add g west", "promote g", "remove c"))
}

func TestAStretchClusterShrinksInBothDataZones(t *testing.T) {
	s := stretched()
	s.want, s.zones.places = 3, s.zones.places[:3]
	s.mons[3].zone, s.mons[2].zone = "west", "east"
	NewWithT(t).Expect(changes(s)).To(HaveExactElements("remove e", "remove c"))
}

func TestFloatingAndExternalMonsAreNotReplaced(t *testing.T) {
	g, s := NewWithT(t), healthy("abc")
	s.mons[2].floating, s.floating = true, "c"
	s.fail(false, "c")
	g.Expect(changes(s)).To(BeEmpty())

	s = healthy("ab")
	s.want, s.external, s.monMap = 2, []string{"c"}, []string{"a", "b", "c"}
	p, next := planMembers(s)
	g.Expect(summary(p)).To(Equal("; "))
	g.Expect(next.kind).To(Equal(noChange))
	g.Expect(s.newID()).To(Equal("d"))
}
