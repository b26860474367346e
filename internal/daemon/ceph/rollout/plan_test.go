package rollout

import (
	"math/rand/v2"
	"testing"

	. "github.com/onsi/gomega"
)

func TestPlan(t *testing.T) {
	var (
		current  = member{exists: true, up: true}
		old      = member{exists: true, outdated: true, up: true}
		dead     = member{exists: true, down: true}
		deadOld  = member{exists: true, outdated: true, down: true}
		unsure   = member{exists: true, outdated: true}
		underWay = member{exists: true, restarting: true, down: true}
		held     = member{exists: true, outdated: true, up: true, held: true}
	)
	for name, c := range map[string]struct {
		members []member
		want    []step
	}{
		"the first outdated one only":          {[]member{current, old, old}, []step{keep, restart, leave}},
		"none while one is under way":          {[]member{old, underWay}, []step{leave, keep}},
		"a missing one is made meanwhile":      {[]member{underWay, {down: true}}, []step{keep, keep}},
		"one that is down needs no permission": {[]member{underWay, deadOld}, []step{keep, replace}},
		"one that was dead before blocks none": {[]member{dead, old}, []step{keep, restart}},
		"one in doubt keeps its turn":          {[]member{unsure, old}, []step{leave, leave}},
		"one that is held is passed over":      {[]member{held, old}, []step{leave, restart}},
	} {
		NewWithT(t).Expect(plan(c.members)).To(Equal(c.want), name)
	}
}

// Daemons crash and recover at random while the template changes, for a while to one that does not work.
func TestRolloutsNeverStopTwoAndFinish(t *testing.T) {
	type daemon struct {
		template            int
		running, restarting bool
	}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		daemons, wanted, bad := make([]daemon, 7), 0, -1
		for round := range 400 {
			if calm := round > 200; calm && wanted == bad {
				wanted++
			} else if !calm && random.IntN(20) == 0 {
				if wanted++; random.IntN(2) == 0 {
					bad = wanted
				}
			}
			members := make([]member, len(daemons))
			for i := range daemons {
				d := &daemons[i]
				if random.IntN(3) == 0 {
					d.running = d.template != bad && (round > 200 || random.IntN(15) > 0)
				}
				members[i] = member{exists: true, outdated: d.template != wanted, up: d.running, down: !d.running, restarting: d.restarting}
				d.restarting = d.restarting && !d.running
			}
			stopped := 0
			for i, s := range plan(members) {
				d := &daemons[i]
				if s == restart || s == replace {
					*d = daemon{template: wanted, restarting: d.restarting || d.running}
				}
				if d.restarting {
					stopped++
				}
			}
			if stopped > 1 {
				t.Fatalf("seed %d, round %d: %d daemons were stopped at once", seed, round, stopped)
			}
		}
		NewWithT(t).Expect(daemons).To(HaveEach(daemon{template: wanted, running: true}), "seed %d", seed)
	}
}
