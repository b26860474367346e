package mon

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// world is the mons as Ceph and Kubernetes have them. Its seats double as the record.
type world struct {
	random *rand.Rand
	seats  []seat
	next   int
}

func (w *world) count(match func(seat) bool) int {
	return len(slices.DeleteFunc(slices.Clone(w.seats), func(s seat) bool { return !match(s) }))
}

func (w *world) members() int { return w.count(func(s seat) bool { return s.member }) }

func (w *world) quorate() bool {
	return 2*w.count(func(s seat) bool { return s.member && s.running }) > w.members()
}

// join lets a new mon add itself, which it does whenever it likes.
func (w *world) join() {
	for i := range w.seats {
		if s := &w.seats[i]; s.joining && s.running && w.quorate() && w.random.IntN(3) == 0 {
			s.member = true
		}
	}
}

// drift starts and stops mons. Once it is calm, those that have failed stay dead and the others run.
func (w *world) drift(calm bool) {
	for i := range w.seats {
		s := &w.seats[i]
		switch {
		case s.failed && calm && w.quorate():
		case calm || w.random.IntN(4) == 0:
			s.running = calm || w.random.IntN(5) > 0
		}
		if !calm && w.random.IntN(100) == 0 {
			s.misplaced = true
		}
	}
	w.join()
	for i := range w.seats {
		s := &w.seats[i]
		s.live = s.member && s.running
		s.out = !s.live
		s.failed = !s.live && (s.failed || (!calm && w.random.IntN(6) == 0))
	}
}

// take carries a move out. The operator may die between removing a mon from Ceph and recording that.
func (w *world) take(m move) {
	at := slices.IndexFunc(w.seats, func(s seat) bool { return s.id == m.id })
	switch m.action {
	case stay:
	case add:
		w.next++
		w.seats = append(w.seats, seat{id: strconv.Itoa(w.next), joining: true})
	case admit:
		w.seats[at].joining = false
	case expel:
		w.seats[at].member = false
	case retire:
		if w.seats[at].member {
			// It joined just as it was stopped.
			w.seats[at] = seat{id: m.id, member: true, failed: true}
			return
		}
		w.seats = slices.Delete(w.seats, at, at+1)
	}
}

func TestMembershipNeverCostsTheQuorumAndSettles(t *testing.T) {
	for seed := range uint64(2000) {
		w := &world{random: rand.New(rand.NewPCG(seed, 0)), seats: []seat{{id: "0", member: true, running: true}}}
		want := 3
		for round := range 400 {
			calm := round > 200
			if !calm && w.random.IntN(30) == 0 {
				want = 1 + w.random.IntN(5)
			}
			if w.drift(calm); !w.quorate() {
				continue
			}
			m, before := decide(w.seats, w.members(), want), w.members()
			if w.join(); !w.quorate() {
				continue
			}
			if w.take(m); !w.quorate() {
				t.Fatalf("seed %d, round %d: %+v broke the quorum of %+v", seed, round, m, w.seats)
			}
			if m.action == expel && before <= want {
				t.Fatalf("seed %d, round %d: a mon was removed before its successor joined", seed, round)
			}
		}
		if len(w.seats) != want || w.count(func(s seat) bool { return s.live && !s.joining && !s.misplaced }) != want {
			t.Fatalf("seed %d: %d mons were wanted, and it settled on %+v", seed, want, w.seats)
		}
	}
}

func TestANewMonIsAdmittedOnceItIsInTheQuorumOrWillNotGetThere(t *testing.T) {
	for name, c := range map[string]struct {
		joiner seat
		want   action
	}{
		"in the election": {seat{running: true, out: true}, stay},
		"in the quorum":   {seat{running: true}, admit},
		"stopped":         {seat{out: true}, admit},
		"timed out":       {seat{running: true, out: true, failed: true}, admit},
	} {
		c.joiner.id, c.joiner.joining, c.joiner.member = "c", true, true
		seats := []seat{{id: "a", member: true, live: true}, {id: "b", member: true, live: true}, c.joiner}
		if got := decide(seats, len(seats), len(seats)); got.action != c.want {
			t.Errorf("%s: got %+v, want the action %d", name, got, c.want)
		}
	}
}
