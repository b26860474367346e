package mgr

import (
	"math/rand/v2"
	"slices"
	"testing"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/test/podmodel"
)

func mgrs(ids ...string) podmodel.World {
	world := podmodel.World{}
	for _, id := range ids {
		world[name(id)] = podmodel.Running(podmodel.Template{})
	}
	return world
}

func TestPlanRemoval(t *testing.T) {
	for testName, tt := range map[string]struct {
		m         ceph.MgrMap
		leftAlone bool
		now       []string
		later     int
	}{
		"standbys":              {ceph.MgrMap{Active: "a"}, false, []string{"mgr.b", "mgr.c"}, 0},
		"active with a standby": {ceph.MgrMap{Active: "b", Standbys: []ceph.Named{{Name: "a"}}}, false, []string{"mgr.b"}, 1},
		"only surplus standbys": {ceph.MgrMap{Active: "b", Standbys: []ceph.Named{{Name: "c"}}}, false, []string{"mgr.c"}, 1},
		"left alone":            {ceph.MgrMap{Active: "a"}, true, []string{"mgr.c"}, 0},
	} {
		world := mgrs("a", "b", "c")
		world[name("b")].LeftAlone = tt.leftAlone
		p := planRemoval(world.Snapshot(), []scope.Name{name("a")}, &tt.m)
		var now []string
		for _, sequence := range p.Sequences {
			now = append(now, sequence[0].Action.Subject)
		}
		if !slices.Equal(now, tt.now) || len(p.Later) != tt.later {
			t.Errorf("%s: got %v and %d later, want %v and %d", testName, now, len(p.Later), tt.now, tt.later)
		}
	}
}

// Lowering the count must never leave the cluster without a mgr that has a Deployment and is known to the mons.
func TestRemovalWithFaults(t *testing.T) {
	ids := []string{"a", "b", "c"}
	for seed := range uint64(100) {
		random, world := rand.New(rand.NewPCG(seed, 0)), mgrs(ids...)
		world[name("a")].Pod, world[name("a")].Ready = nil, false
		m := ceph.MgrMap{Active: ids[1+random.IntN(2)]}
		for step := range 100 {
			world[name(ids[random.IntN(len(ids))])].Step()
			m.Standbys = nil
			for _, id := range ids {
				if world[name(id)].Ready && !world[name(m.Active)].Ready {
					m.Active = id
				} else if world[name(id)].Ready && id != m.Active {
					m.Standbys = append(m.Standbys, ceph.Named{Name: id})
				}
			}
			for _, sequence := range planRemoval(world.Snapshot(), []scope.Name{name("a")}, &m).Sequences {
				if random.IntN(3) > 0 {
					world[scope.NameFromLabels(sequence[0].Op.Labels)].Deployment = nil
				}
			}
			if !slices.ContainsFunc(ids, func(id string) bool { return m.HasMgr(id) && world[name(id)].Deployment != nil }) {
				t.Fatalf("seed %d, step %d: no mgr is left", seed, step)
			}
		}
		if left := world.Snapshot().Deployments; len(left) != 1 || m.Active != "a" {
			t.Errorf("seed %d: %d mgrs are left, and %s is active", seed, len(left), m.Active)
		}
	}
}

func TestPlanModules(t *testing.T) {
	for testName, tt := range map[string]struct {
		module             cephv1.MgrModule
		available, changed bool
		findings           int
	}{
		"enable":             {cephv1.MgrModule{Name: "stats", Enabled: true}, true, true, 0},
		"no active mgr":      {cephv1.MgrModule{Name: "stats", Enabled: true}, false, false, 1},
		"disable":            {cephv1.MgrModule{Name: prometheus}, false, true, 0},
		"already disabled":   {cephv1.MgrModule{Name: "stats"}, true, false, 0},
		"always on":          {cephv1.MgrModule{Name: "crash"}, true, false, 1},
		"needs an API token": {cephv1.MgrModule{Name: "rook", Enabled: true}, true, false, 0},
	} {
		var spec cephv1.ClusterSpec
		var r status.Report
		spec.Mgr.Modules = []cephv1.MgrModule{tt.module}
		now, _ := planModules(&spec, &ceph.MgrMap{
			Available: tt.available, Enabled: []string{prometheus}, AlwaysOn: map[string][]string{"squid": {"crash"}},
		}, &r)
		if (len(now) > 0) != tt.changed || len(r.Findings) != tt.findings {
			t.Errorf("%s: got %v and %v", testName, now, r.Findings)
		}
	}
}
