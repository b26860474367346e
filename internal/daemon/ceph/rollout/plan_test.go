package rollout

import (
	"math/rand/v2"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
)

func TestNextSteps(t *testing.T) {
	var (
		current    = &member{up: true}
		old        = &member{outdated: true, up: true}
		dead       = &member{down: true}
		deadOld    = &member{outdated: true, down: true}
		unsure     = &member{outdated: true}
		restarting = &member{restarting: true, down: true}
		skipped    = &member{outdated: true, up: true, skipped: true}
		noImageYet = &member{outdated: true, up: true, awaitingImage: true}
	)
	in := func(domain string, m member) *member { m.tier, m.FailureDomain = 2, domain; return &m }
	a, b := in("a", *old), in("b", *old)
	for name, c := range map[string]struct {
		members []*member
		want    []step
	}{
		"only the first outdated daemon":    {[]*member{current, old, old}, []step{keep, restart, leave}},
		"none during a restart":             {[]*member{old, restarting}, []step{leave, keep}},
		"a daemon that is down, at once":    {[]*member{restarting, deadOld}, []step{keep, replace}},
		"an earlier crash blocks nothing":   {[]*member{dead, old}, []step{keep, restart}},
		"neither up nor down keeps a turn":  {[]*member{unsure, old}, []step{await, leave}},
		"not before its type has the image": {[]*member{noImageYet}, []step{leave}},
		"one domain, up to the limit":       {[]*member{a, b, a, a}, []step{restart, leave, restart, leave}},
		"a later tier blocks nothing":       {[]*member{old, in("a", *restarting), a}, []step{restart, keep, leave}},
		"a skipped daemon is passed over":   {[]*member{skipped, old}, []step{leave, restart}},
	} {
		NewWithT(t).Expect(nextSteps(c.members, 2)).To(Equal(c.want), name)
	}
}

func TestOSDsReportAtOnceOnlyDuringTheirRolloutInASmallCluster(t *testing.T) {
	g, members := NewWithT(t), []*member{{Daemon: workload.Daemon{Name: scope.Name{Type: "mon", ID: "a"}}, up: true}}
	for id := range maxFlushedOSDs + 1 {
		members = append(members, &member{Daemon: workload.Daemon{Name: scope.OSDName(id)}, up: true})
	}
	few := members[:4]
	g.Expect(osdsToFlush(few, few[:1])).To(BeEmpty(), "a mon is next")
	g.Expect(osdsToFlush(few, few[1:2])).To(Equal([]int{0, 1, 2}))
	g.Expect(osdsToFlush(members, few[1:2])).To(BeEmpty())
	few[1].up, few[1].restarting = false, true
	g.Expect(osdsToFlush(few, nil)).To(Equal([]int{1, 2}))
}

// Daemons crash and recover at random while the template changes, sometimes to a faulty template.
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
			members := make([]*member, len(daemons))
			for i := range daemons {
				d := &daemons[i]
				if random.IntN(3) == 0 {
					d.running = d.template != bad && (round > 200 || random.IntN(15) > 0)
				}
				members[i] = &member{
					tier: len(domains[i]), Daemon: workload.Daemon{FailureDomain: domains[i]},
					outdated: d.template != wanted, up: d.running, down: !d.running, restarting: d.restarting,
				}
				d.restarting = d.restarting && !d.running
			}
			stopped := map[string]int{}
			for i, s := range nextSteps(members, limit) {
				d := &daemons[i]
				monWaits := slices.ContainsFunc(members[:3], func(m *member) bool { return m.outdated && m.up })
				if s == restart && domains[i] != "" && monWaits {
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
