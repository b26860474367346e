package budget

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
)

// Drains and rollouts take what they are granted while OSDs also crash, die for good and come back.
func TestDisruptionsStayInOneDomainAndAreGrantedAgain(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		osds := make([]osd, 9)
		for i := range osds {
			osds[i] = osd{id: strconv.Itoa(i), domain: strconv.Itoa(i / 3), counts: true, up: true, settled: true}
		}
		var (
			unclean []string
			g       grant
		)
		for round := range 300 {
			calm, o := round > 150, &osds[(round+random.IntN(2))%len(osds)]
			down := downDomains(osds)
			agreed := len(unclean) == 0 || random.IntN(2) == 0
			g = decide(osds, unclean, agreed)
			evicted := g.why == "" || slices.Contains(g.free, o.id)
			switch event := random.IntN(10); {
			case !o.up && event == 0:
				o.counts = false
			case !o.up && (o.counts || !calm):
				o.up, o.counts, o.settled = true, true, false
			case calm || !o.up || event > 4:
				o.settled = true
			case event == 0:
				o.up = false
			case event == 1 && whyNotRestart(osds, o.id) == "", event > 1 && evicted:
				if slices.ContainsFunc(down, func(domain string) bool { return domain != o.domain }) {
					t.Fatalf("seed %d, round %d: an OSD of domain %s was stopped while %v were down", seed, round, o.domain, down)
				}
				if event > 1 && ((len(down) == 0 && len(unclean) > 0) || !agreed) {
					t.Fatalf("seed %d, round %d: an OSD was evicted while the data was not safe", seed, round)
				}
				o.up = false
			}
			if len(downDomains(osds)) > 0 {
				unclean = []string{"degraded"}
			} else if random.IntN(3) == 0 {
				unclean = nil
			}
		}
		if g.why != "" {
			t.Fatalf("seed %d: drains stay blocked, as %s", seed, g.why)
		}
	}
}

var (
	start   = time.Unix(1e9, 0)
	managed = &cephv1.DisruptionManagementSpec{ManagePodBudgets: true}
	noOut   = []string{"noout"}
)

func (op noOutOp) String() string {
	if op.windows != nil {
		return "store"
	}
	return map[bool]string{true: "set", false: "clear"}[op.set]
}

func TestPlanNoOut(t *testing.T) {
	recent, expired := &window{Since: start.Add(-29 * time.Minute)}, &window{Since: start.Add(-30 * time.Minute)}
	for name, c := range map[string]struct {
		up, cordoned, turnedOff bool
		flags, want             []string
		window                  *window
	}{
		"drained":                {cordoned: true, want: []string{"store", "set"}},
		"crashed":                {},
		"only cordoned":          {up: true, cordoned: true},
		"an administrator's":     {cordoned: true, flags: noOut},
		"stored but not set":     {window: recent, want: []string{"set"}},
		"in the window":          {window: recent, flags: noOut},
		"timed out":              {window: expired, flags: noOut, want: []string{"clear", "store"}},
		"set again by hand":      {window: &window{Over: true}, flags: noOut, cordoned: true},
		"back up":                {up: true, window: recent, flags: noOut, want: []string{"clear", "store"}},
		"budgets are turned off": {turnedOff: true, window: recent, flags: noOut, want: []string{"clear", "store"}},
	} {
		o, stored := osd{counts: true, up: c.up, inCeph: &ceph.OSD{UUID: "u", State: c.flags}}, map[string]window{}
		if c.cordoned {
			o.cordonedNode = "node"
		}
		if c.window != nil {
			stored["u"] = *c.window
		}
		var got []string
		spec := &cephv1.DisruptionManagementSpec{ManagePodBudgets: !c.turnedOff}
		for _, step := range planNoOut(spec, []osd{o}, stored, start).Sequences[0] {
			got = append(got, step.Op.String())
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// OSDs are drained and come back, and the operator stops after any step. An administrator has set noout on osd.0.
func TestOnlyTheOperatorsOwnFlagsAreCleared(t *testing.T) {
	for seed := range uint64(300) {
		random, osds := rand.New(rand.NewPCG(seed, 0)), make([]osd, 4)
		for i := range osds {
			osds[i] = osd{counts: true, up: true, cordonedNode: "node", inCeph: &ceph.OSD{ID: i, UUID: string(rune('a' + i))}}
		}
		osds[0].inCeph.State = noOut
		var stored map[string]window
		for round := range 60 {
			calm := round > 50
			for i := range osds {
				osds[i].up = calm || osds[i].up != (random.IntN(6) == 0)
			}
			for _, step := range planNoOut(managed, osds, stored, start.Add(time.Duration(round)*7*time.Minute)).Sequences[0] {
				if !calm && random.IntN(4) == 0 {
					break
				}
				if step.Op.windows != nil {
					stored = step.Op.windows
				}
				for _, o := range step.Op.osds {
					o.State = map[bool][]string{true: noOut}[step.Op.set]
				}
				for i, o := range osds {
					w, recorded := stored[o.inCeph.UUID]
					if flagged := o.inCeph.NoOut(); (i == 0 && !flagged) || (i > 0 && flagged && (!recorded || w.Over)) {
						t.Fatalf("seed %d, round %d: after %s, osd.%d has the flags %v", seed, round, step.Op, i, o.inCeph.State)
					}
				}
			}
		}
		if len(stored) > 0 {
			t.Fatalf("seed %d: windows remain: %v", seed, stored)
		}
	}
}
