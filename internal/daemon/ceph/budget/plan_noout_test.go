package budget

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
)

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
