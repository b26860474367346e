package rollout

import (
	"math/rand/v2"
	"slices"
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
		early    = member{exists: true, outdated: true, up: true, early: true}
	)
	in := func(domain string, m member) member { m.tier, m.domain = 2, domain; return m }
	for name, c := range map[string]struct {
		members []member
		want    []step
	}{
		"the first outdated one only":          {[]member{current, old, old}, []step{keep, restart, leave}},
		"none while one is under way":          {[]member{old, underWay}, []step{leave, keep}},
		"a missing one is made meanwhile":      {[]member{underWay, {down: true}}, []step{keep, keep}},
		"one that is down needs no permission": {[]member{underWay, deadOld}, []step{keep, replace}},
		"one that was dead before blocks none": {[]member{dead, old}, []step{keep, restart}},
		"one in doubt keeps its turn":          {[]member{unsure, old}, []step{await, leave}},
		"one that awaits its image is too":     {[]member{early}, []step{leave}},
		"one domain, up to the limit":          {[]member{in("a", old), in("b", old), in("a", old), in("a", old)}, []step{restart, leave, restart, leave}},
		"a later tier's failure blocks none":   {[]member{old, in("a", underWay), in("a", old)}, []step{restart, keep, leave}},
		"one that is held is passed over":      {[]member{held, old}, []step{leave, restart}},
	} {
		NewWithT(t).Expect(plan(c.members, 2)).To(Equal(c.want), name)
	}
}

// Daemons crash and recover at random while the template changes, for a while to one that does not work.
func TestRolloutsStopOneDomainAndFinish(t *testing.T) {
	type daemon struct {
		template            int
		running, restarting bool
	}
	// Three mons, then OSDs on two hosts.
	domains := []string{"", "", "", "a", "a", "a", "b", "b"}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		daemons, wanted, bad, limit := make([]daemon, len(domains)), 0, -1, 1+random.IntN(3)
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
				members[i] = member{
					tier: len(domains[i]), domain: domains[i],
					exists: true, outdated: d.template != wanted, up: d.running, down: !d.running, restarting: d.restarting,
				}
				d.restarting = d.restarting && !d.running
			}
			stopped := map[string]int{}
			for i, s := range plan(members, limit) {
				d := &daemons[i]
				if s == restart && domains[i] != "" && slices.ContainsFunc(members[:3], func(m member) bool { return m.outdated && m.up }) {
					t.Fatalf("seed %d, round %d: an OSD went ahead of a mon", seed, round)
				}
				// A write may fail.
				if (s == restart || s == replace) && (round > 200 || random.IntN(5) > 0) {
					*d = daemon{template: wanted, restarting: d.restarting || d.running}
				}
				if d.restarting {
					stopped[domains[i]]++
				}
			}
			if stopped[""] > 1 || min(stopped["a"], stopped["b"]) > 0 || stopped["a"]+stopped["b"] > limit {
				t.Fatalf("seed %d, round %d: stopped at once, by domain: %v", seed, round, stopped)
			}
		}
		NewWithT(t).Expect(daemons).To(HaveEach(daemon{template: wanted, running: true}), "seed %d", seed)
	}
}
