package mds

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/plan"
	"github.com/rookery-io/rookery/test/podmodel"
)

const oldImage, newImage = "ceph:old", "ceph:new"

// model is a filesystem with four servers, and a simplified mon that assigns their states.
type model struct {
	spec   cephv1.MetadataServerSpec
	names  []scope.Name
	world  podmodel.World
	fs     ceph.Filesystem
	states map[scope.Name]string
	// stopped has the servers whose Deployments have no replicas.
	stopped map[scope.Name]bool
	// broken is an image whose servers never come up.
	broken string
}

// newModel has two ranks, each with a server in standby-replay.
func newModel(image string) *model {
	m := &model{
		spec: cephv1.MetadataServerSpec{ActiveCount: 2, ActiveStandby: true}, world: podmodel.World{},
		fs:     ceph.Filesystem{MaxMDS: 2, In: []int{0, 1}, Flags: ceph.FSFlags{StandbyReplay: true}},
		states: map[scope.Name]string{}, stopped: map[scope.Name]bool{},
	}
	for i := range 4 {
		n := scope.Name{Type: cephv1.ComponentMDS, ID: scope.Letters(i)}
		m.names, m.world[n] = append(m.names, n), podmodel.Running(podmodel.Template{Image: image})
		m.states[n] = []string{ceph.MDSActive, ceph.MDSStandbyReplay}[i/2]
	}
	return m
}

func (m *model) observe() *state {
	fs := m.fs
	fs.Daemons = map[string]ceph.MDS{}
	for n, daemonState := range m.states {
		fs.Daemons[n.ID] = ceph.MDS{Name: n.ID, State: daemonState}
	}
	fsMap := &ceph.FSMap{Filesystems: []ceph.FSEntry{{Map: fs}}}
	snap := m.world.Snapshot()
	for n, stopped := range m.stopped {
		if stopped {
			snap.DeploymentOf(n).Spec.Replicas = new(int32(0))
		}
	}
	return &state{spec: &m.spec, image: newImage, snap: snap, fsMap: fsMap, live: &fs}
}

// stepCeph takes the mon's next step for one server.
func (m *model) stepCeph(n scope.Name) {
	count := func(want string) (found int) {
		for _, have := range m.states {
			if have == want {
				found++
			}
		}
		return found
	}
	active, ranks := count(ceph.MDSActive), len(m.fs.In)
	switch have := m.states[n]; {
	case !m.world[n].Ready || m.world[n].Pod.Image == m.broken:
		delete(m.states, n)
	case have == ceph.MDSActive && ranks > int(m.fs.MaxMDS):
		m.states[n], m.fs.In = ceph.MDSStandby, m.fs.In[:ranks-1]
	case have == ceph.MDSActive:
	case have == "", have == ceph.MDSStandbyReplay && !m.fs.Flags.StandbyReplay:
		m.states[n] = ceph.MDSStandby
	case active < ranks:
		m.states[n] = ceph.MDSActive
	case ranks < int(m.fs.MaxMDS):
		m.states[n], m.fs.In = ceph.MDSActive, append(m.fs.In, ranks)
	case m.fs.Flags.StandbyReplay && count(ceph.MDSStandbyReplay) < ranks:
		m.states[n] = ceph.MDSStandbyReplay
	}
}

// stepWorld lets Kubernetes or the mon take a step. The mon notices a stopped server before the server starts again.
func (m *model) stepWorld(random *rand.Rand) {
	n := m.names[random.IntN(len(m.names))]
	switch {
	case random.IntN(2) == 0:
	case m.stopped[n]:
		m.kill(n)
	default:
		m.world[n].Step()
	}
	m.stepCeph(n)
}

func (m *model) kill(n scope.Name) {
	m.world[n].Pod, m.world[n].Ready, m.world[n].Terminating = nil, false, false
	m.stepCeph(n)
}

// apply performs a plan's steps, of which each may fail, and reports whether all have succeeded.
func (m *model) apply(p *plan.Plan[setting], random *rand.Rand) bool {
	for _, s := range settings(p) {
		if random.IntN(3) == 0 {
			return false
		}
		if ranks, _ := strconv.ParseInt(s.value, 10, 32); s.name == "allow_standby_replay" {
			m.fs.Flags.StandbyReplay = s.value == "true"
		} else {
			m.fs.MaxMDS = int32(ranks) // "down" sets it to 0
		}
	}
	return true
}

func settings(p *plan.Plan[setting]) (all []setting) {
	for _, sequence := range p.Sequences {
		all = append(all, sequence[0].Op)
	}
	return all
}

func agree(scope.Name) string { return "" }

func TestPlanRanks(t *testing.T) {
	oneRank := func(m *model) {
		m.fs = ceph.Filesystem{MaxMDS: 1, In: []int{0}}
		m.states = map[scope.Name]string{m.names[0]: ceph.MDSActive}
	}
	for name, tt := range map[string]struct {
		image   string
		edit    func(*model)
		want    []setting
		blocked bool
	}{
		"as specified": {newImage, func(*model) {}, nil, false},
		"fewer ranks":  {newImage, func(m *model) { m.spec.ActiveCount = 1 }, []setting{{"max_mds", "1"}}, false},
		"upgrade":      {oldImage, func(*model) {}, []setting{{"allow_standby_replay", "false"}, {"max_mds", "1"}}, true},
		"rank stops":   {oldImage, func(m *model) { oneRank(m); m.fs.In = []int{0, 1} }, nil, true},
		"one rank":     {oldImage, oneRank, nil, false},
		"upgraded":     {newImage, oneRank, []setting{{"allow_standby_replay", "true"}, {"max_mds", "2"}}, false},
		"an old pod is left": {newImage, func(m *model) {
			oneRank(m)
			m.world[m.names[1]].Pod = &podmodel.Template{Image: oldImage}
		}, nil, false},
	} {
		m := newModel(tt.image)
		tt.edit(m)
		s := m.observe()
		if got := settings(new(s.planRanks())); !slices.Equal(got, tt.want) || (s.restartsBlocked() != "") != tt.blocked {
			t.Errorf("%s: got %v and %q", name, got, s.restartsBlocked())
		}
	}
}

func TestImageForAServerThatIsDown(t *testing.T) {
	m := newModel(oldImage)
	delete(m.states, m.names[3])
	if got := m.observe().imageFor(m.names[3]); got != oldImage {
		t.Errorf("next to old servers: got %s", got)
	}
	clear(m.states)
	if got := m.observe().imageFor(m.names[3]); got != newImage {
		t.Errorf("with all servers down: got %s", got)
	}
}

func TestRestartOrder(t *testing.T) {
	m := newModel(oldImage)
	if got, want := m.observe().restartOrder(m.names), slices.Concat(m.names[2:], m.names[:2]); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Active and standby-replay servers must never run two images at the same time, and the upgrade must finish even if
// all servers are down or the old image is broken.
func TestUpgradeWithFaults(t *testing.T) {
	for seed := range uint64(36) {
		random, m := rand.New(rand.NewPCG(seed, 0)), newModel(oldImage)
		if seed%3 > 0 {
			for _, n := range m.names {
				m.kill(n)
			}
		}
		if seed%9 == 1 {
			m.broken = oldImage
		}
		done := func() bool {
			s := m.observe()
			return s.live.Count(ceph.MDSActive) == 2 && m.fs.Flags.StandbyReplay && !s.upgrading()
		}
		for step := 0; step < 1000 && !done(); step++ {
			n := m.names[random.IntN(len(m.names))]
			switch event := random.IntN(12); {
			case event == 0 && step < 100:
				m.kill(n)
			case event < 4:
				s := m.observe()
				// In half of the runs, Ceph at first refuses every setting, so servers crash while restarts are blocked.
				if seed%2 == 0 || step > 150 {
					m.apply(new(s.planRanks()), random)
				}
				// The rollout updates a server that is down at once, and a running server unless that is blocked.
				// Each reconcile writes one Deployment, as if the other writes had failed.
				want := podmodel.Template{Image: s.imageFor(n)}
				if m.states[n] == "" || s.restartsBlocked() == "" || want == *m.world[n].Deployment {
					m.world[n].Deployment, m.stopped[n] = &want, s.staysStopped(n)
				}
			default:
				m.stepWorld(random)
			}
			images := map[string]bool{}
			for n, daemonState := range m.states {
				if daemonState != ceph.MDSStandby {
					images[m.world[n].Pod.Image] = true
				}
			}
			if len(images) > 1 {
				t.Fatalf("seed %d, step %d: two images serve the filesystem: %v", seed, step, m.states)
			}
		}
		if !done() {
			t.Errorf("seed %d: the upgrade did not finish: %+v", seed, m.fs)
		}
	}
}

func TestMayStop(t *testing.T) {
	for name, tt := range map[string]struct {
		other     func(*podmodel.Daemon)
		ranks     int32
		objection string
		want      bool
	}{
		"allowed":               {func(*podmodel.Daemon) {}, 2, "", true},
		"Ceph objects":          {func(*podmodel.Daemon) {}, 2, "no standby", false},
		"a surplus rank":        {func(*podmodel.Daemon) {}, 1, "", false},
		"another terminates":    {func(d *podmodel.Daemon) { d.Terminating = true }, 2, "", false},
		"another was deleted":   {func(d *podmodel.Daemon) { d.Deployment = nil }, 2, "", false},
		"another's node failed": {func(d *podmodel.Daemon) { d.Terminating, d.NodeDown = true, true }, 2, "", true},
	} {
		m := newModel(newImage)
		m.spec.ActiveCount = tt.ranks
		tt.other(m.world[m.names[2]])
		if got := m.observe().mayStop(m.names[3], func(scope.Name) string { return tt.objection }); got != tt.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestASurplusServerWithTheOldImageDoesNotKeepTheOthersStopped(t *testing.T) {
	m := newModel(oldImage)
	m.spec.ActiveCount = 1
	clear(m.states)
	if !m.observe().mayStop(m.names[3], agree) {
		t.Error("two servers are enough for two ranks, so the surplus server must be removed")
	}
	if m.fs.In = []int{0, 1, 2}; m.observe().mayStop(m.names[3], agree) {
		t.Error("the third rank needs the surplus server")
	}
}

// Surplus servers must stop one at a time, and only after the surplus rank is gone.
func TestShrinkingWithFaults(t *testing.T) {
	for seed := range uint64(20) {
		random, m := rand.New(rand.NewPCG(seed, 0)), newModel(newImage)
		m.spec.ActiveCount = 1
		c, d := m.world[m.names[2]], m.world[m.names[3]]
		for step := 0; step < 300 && (c.Pod != nil || d.Pod != nil); step++ {
			m.stepWorld(random)
			s, n := m.observe(), m.names[2+random.IntN(2)]
			if m.apply(new(s.planRanks()), random) && s.mayStop(n, agree) {
				m.world[n].Deployment = nil
			}
			stopsC, stopsD := c.Deployment == nil && c.Pod != nil, d.Deployment == nil && d.Pod != nil
			if (stopsC && stopsD) || ((stopsC || stopsD) && len(m.fs.In) > 1) {
				t.Fatalf("seed %d, step %d: a server stops too early", seed, step)
			}
		}
		if c.Pod != nil || d.Pod != nil {
			t.Errorf("seed %d: a surplus server is left", seed)
		}
	}
}

func TestPlanDown(t *testing.T) {
	for name, tt := range map[string]struct {
		live    *ceph.Filesystem
		servers int
		down    bool
		want    Closing
	}{
		"removed":          {nil, 4, false, Closed},
		"active":           {&ceph.Filesystem{MaxMDS: 1, In: []int{0}}, 4, true, StillOpen},
		"servers missing":  {&ceph.Filesystem{MaxMDS: 1, In: []int{0}}, 5, false, NeedsServers},
		"flushing":         {&ceph.Filesystem{In: []int{0}}, 4, false, StillOpen},
		"never had a rank": {&ceph.Filesystem{MaxMDS: 1}, 5, true, Closed},
		"down":             {&ceph.Filesystem{}, 4, false, Closed},
	} {
		s := newModel(newImage).observe()
		s.live = tt.live
		if p, got := s.planDown(tt.servers); got != tt.want || (len(p.Sequences) > 0) != tt.down {
			t.Errorf("%s: got %v and %v", name, got, settings(&p))
		}
	}
}

// A filesystem must count as closed only if no rank is left and none can start.
func TestDownWithFaults(t *testing.T) {
	for seed := range uint64(20) {
		random, m, closed := rand.New(rand.NewPCG(seed, 0)), newModel(newImage), false
		for step := range 100 {
			m.stepWorld(random)
			p, result := m.observe().planDown(len(m.names))
			closed = closed || (m.apply(&p, random) && result == Closed)
			if closed && len(m.fs.In)+int(m.fs.MaxMDS) > 0 {
				t.Fatalf("seed %d, step %d: a closed filesystem has ranks: %+v", seed, step, m.fs)
			}
		}
		if !closed {
			t.Errorf("seed %d: the filesystem was not closed", seed)
		}
	}
}

func TestHasOtherPools(t *testing.T) {
	fs := &ceph.Filesystem{MetadataPool: 1, DataPools: []int64{2, 3}}
	if hasOtherPools(fs, []int64{1, 2, 3}) || !hasOtherPools(fs, []int64{1, 2}) || !hasOtherPools(fs, []int64{2, 3}) {
		t.Error("every pool of the filesystem, and no other, must be checked")
	}
}
