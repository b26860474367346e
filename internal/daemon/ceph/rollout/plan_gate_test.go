package rollout

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
)

func withImage(image string) *appsv1.Deployment {
	d := &appsv1.Deployment{}
	d.Spec.Template.Spec.Containers = []corev1.Container{{Image: image}}
	return d
}

// newChecks has 3 mons, 2 mgrs and 3 hosts with 4 OSDs each. All daemons are up and await a new image.
func newChecks() *checks {
	g := &checks{
		c: scope.Cluster{Spec: &cephv1.ClusterSpec{}}, now: time.Unix(1e9, 0), seen: &ceph.Status{},
		tiers: make([]workload.Tier, 3), whyNotStop: func(okToStop) string { return "" },
	}
	g.seen.Mgr.Available = true
	for tier, count := range []int{3, 2, 12} {
		for i := range count {
			m := &member{live: withImage("old"), tier: tier, outdated: true, up: true}
			m.Name, m.Desired = scope.Name{Type: scope.CoreTypes()[tier], ID: strconv.Itoa(i)}, withImage("new")
			if m.Type == cephv1.ComponentOSD {
				m.FailureDomain = strconv.Itoa(i / 4)
			}
			g.members = append(g.members, m)
		}
	}
	return g
}

func TestAdmit(t *testing.T) {
	type change = func(*checks)
	unsafe := func(id string) change {
		return func(g *checks) {
			g.whyNotStop = func(q okToStop) string {
				return map[bool]string{true: "unsafe"}[slices.Contains(strings.Fields(q.ids), id)]
			}
		}
	}
	waited := func(daemon string, minutes time.Duration) change {
		return func(g *checks) {
			g.lastBlock = &cephv1.RolloutBlock{Daemon: daemon, Since: metav1.NewTime(g.now.Add(-minutes * time.Minute))}
		}
	}
	var (
		skipChecks = func(g *checks) { g.c.Spec.SkipUpgradeChecks = true }
		force      = func(g *checks) { g.c.Spec.ContinueUpgradeAfterChecksEvenIfNotHealthy = true }
		blockAll   = func(g *checks) { g.blockAll = "not now" }
		incomplete = func(g *checks) { g.tiers[1].Incomplete = "no list" }
		joining    = func(g *checks) { g.monsChanging = true }
		noMgr      = func(g *checks) { g.seen.Mgr.Available = false }
		mgrDown    = func(g *checks) { g.members[4].up = false }
		twoMons    = func(g *checks) { g.members = g.members[:2] }
		sameImage  = func(g *checks) { g.members[0].live = withImage("new") }
		unhealthy  = func(g *checks) { g.seen.Health.Checks = map[string]ceph.HealthCheck{"X": {Severity: "HEALTH_ERR"}} }
	)
	stretched := func(g *checks) {
		g.c.Spec.Mon.StretchCluster = &cephv1.StretchClusterSpec{Zones: make([]cephv1.MonZone, 3)}
		g.seen.Mons.Count, g.seen.Usage.States = 1, []ceph.PGCount{{State: "active+undersized", Count: 1}}
	}
	const mon, mgr, osds = "mon.0", "mgr.0", "osd.0 osd.1 osd.2 osd.3"
	for _, c := range []struct {
		name, batch                string
		changes                    []change
		admitted, blocked, warning string
	}{
		{"Ceph agrees", osds, nil, osds, "", ""},
		{"halved", osds, []change{unsafe("2")}, "osd.0 osd.1", "", ""},
		{"refused", osds, []change{unsafe("0"), waited("osd.0", 9)}, "", "Ceph says: unsafe", ""},
		{"another daemon has waited", osds, []change{unsafe("0"), waited(mon, 11), force}, "", "unsafe", ""},
		{"passed over", osds, []change{unsafe("0"), waited("osd.0", 11)}, "osd.1", "unsafe", ""},
		{"forced", osds, []change{unsafe("0"), waited("osd.0", 11), force}, "osd.0", "", "RestartForced"},
		{"no mgr", osds, []change{noMgr}, "", "no active mgr", ""},
		{"checks skipped", osds, []change{unsafe("0"), unhealthy, skipChecks}, osds, "", ""},
		{"mons are always checked", mon, []change{unsafe("0"), skipChecks}, "", "unsafe", ""},
		{"too few to check", mon, []change{unsafe("0"), twoMons}, mon, "", "RestartUnchecked"},
		{"an external mon counts", mon, []change{unsafe("0"), twoMons, func(g *checks) { g.seen.Mons.Count = 3 }},
			"", "unsafe", ""},
		{"a zone may lack a mon", mon, []change{stretched}, "", "that zone's mons", ""},
		{"a zone may lack a replica", osds, []change{stretched}, "", "must keep a replica", ""},
		{"a mon joins", mon, []change{joining, skipChecks}, "", "joining", ""},
		{"a joining mon blocks no mgr", mgr, []change{joining}, mgr, "", ""},
		{"a peer is down", mgr, []change{mgrDown}, "", "mgr.1", ""},
		{"an error blocks a new image", mon, []change{unhealthy}, "", "error X", ""},
		{"an error blocks no other change", mon, []change{unhealthy, sameImage}, mon, "", ""},
		{"all blocked", mgr, []change{blockAll, skipChecks}, "", "not now", ""},
		{"before an incomplete tier", mon, []change{incomplete}, mon, "", ""},
		{"in an incomplete tier", mgr, []change{incomplete}, "", "no list", ""},
		{"after an incomplete tier", osds, []change{incomplete, skipChecks}, "", "no list", ""},
	} {
		g := newChecks()
		for _, apply := range c.changes {
			apply(g)
		}
		v := g.admit(slices.DeleteFunc(slices.Clone(g.members), func(m *member) bool {
			return !slices.Contains(strings.Fields(c.batch), m.String())
		}))
		if admitted := strings.Join(names(v.admitted), " "); admitted != c.admitted || v.warningReason != c.warning ||
			!strings.Contains(v.blocked, c.blocked) || (v.blocked == "") != (c.blocked == "") {
			t.Errorf("%s: admitted %q, blocked by %q, warning %q", c.name, admitted, v.blocked, v.warningReason)
		}
	}
}

func TestRemainingBatchesTryOneOSDFirst(t *testing.T) {
	var batches []string
	for _, batch := range remainingBatches(newChecks().members[4:12], 2) {
		batches = append(batches, strings.Join(names(batch), " "))
	}
	NewWithT(t).Expect(batches).To(HaveExactElements("mgr.1", "osd.0", "osd.1 osd.2", "osd.3", "osd.4 osd.5", "osd.6"))
}

// Daemons crash, Ceph objects and writes fail at random. Ceph agrees only while at most one domain or mon is down.
func TestGatedRolloutsKeepTheQuorumAndTheData(t *testing.T) {
	for seed := range uint64(200) {
		random, g := rand.New(rand.NewPCG(seed, 0)), newChecks()
		downDomains := func(daemonType cephv1.Component, alsoDown ...string) int {
			domains := map[string]bool{}
			for _, m := range g.members {
				if m.Type == daemonType && (!m.up || slices.Contains(alsoDown, m.ID)) {
					domains[cmp.Or(m.FailureDomain, m.ID)] = true
				}
			}
			return len(domains)
		}
		for round := range 100 {
			fault := func(odds int) bool { return round < 70 && random.IntN(odds) == 0 }
			for _, m := range g.members {
				m.up = (m.up && !fault(60)) || (!m.up && !fault(2))
				m.down, m.restarting = !m.up, m.restarting && !m.up
			}
			g.tiers[1].Incomplete = map[bool]string{true: "no list"}[fault(5)]
			g.whyNotStop = func(q okToStop) string {
				return map[bool]string{true: "unsafe"}[fault(4) || downDomains(q.daemonType, strings.Fields(q.ids)...) > 1]
			}
			var batch []*member
			for i, step := range nextSteps(g.members, 3) {
				switch step {
				case restart:
					batch = append(batch, g.members[i])
				case replace:
					g.members[i].outdated = false
				}
			}
			if len(batch) == 0 {
				continue
			}
			for _, m := range g.admit(batch).admitted {
				if fault(5) {
					break
				}
				m.outdated, m.up, m.restarting = false, false, true
				if downDomains(m.Type) > 1 || (m.tier > 0 && g.tiers[1].Incomplete != "") {
					t.Fatalf("seed %d, round %d: it was not safe to stop %s", seed, round, m)
				}
			}
		}
		if slices.ContainsFunc(g.members, func(m *member) bool { return m.outdated || !m.up }) {
			t.Fatalf("seed %d: the rollout has not finished", seed)
		}
	}
}

// plan.Decide repeats the checks for each question, so work that is repeated for each OSD would be quadratic.
func TestPlacementGroupsAreCheckedOnceForAllOSDs(t *testing.T) {
	g := newChecks()
	// Each check compiles an expression from the spec, which shows in the allocations.
	g.c.Spec.DisruptionManagement.PGHealthyRegex = `^active\+clean$`
	g.lastBlock, g.whyNotStop = &cephv1.RolloutBlock{Daemon: "osd.0"}, func(okToStop) string { return "unsafe" }
	allocations := func() float64 { return testing.AllocsPerRun(1, func() { g.admit(g.members[5:9]) }) }
	without, oneCheck := allocations(), testing.AllocsPerRun(1, func() { g.c.CleanPGStates() })
	g.c.Spec.UpgradeOSDRequiresHealthyPGs = true
	NewWithT(t).Expect(allocations() - without).To(BeNumerically("<", 2*oneCheck))
}
