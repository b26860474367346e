package child

import (
	"math/rand/v2"
	"slices"
	"testing"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/test/podmodel"
)

func mds(id string) scope.Name { return scope.Name{Type: cephv1.ComponentMDS, ID: id} }

// rotated is a cluster whose own daemons have keys of generation 2.
func rotated() scope.Cluster {
	cluster := &cephv1.CephCluster{}
	cluster.Status.Cephx = &cephv1.ClusterCephxStatus{
		Mgr: cephv1.CephxKeyStatus{KeyGeneration: 2, KeyType: cephv1.KeyTypeAES256K},
	}
	return scope.Cluster{Object: cluster}
}

func newKey(keyType cephv1.KeyType, generation int64) Key {
	return Key{User: ceph.User{Key: ceph.NewKey(keyType)}, Generation: generation}
}

func TestPlanRotation(t *testing.T) {
	type input struct {
		cluster *cephv1.CephCluster
		a       *podmodel.Daemon
		keys    []Key
	}
	both := []int{1, 0}
	for name, tt := range map[string]struct {
		edit     func(input)
		outdated []int
		now      bool
	}{
		"last daemon first":   {func(input) {}, both, true},
		"one key is current":  {func(in input) { in.keys[1].Generation = 2 }, []int{0}, true},
		"no rotation yet":     {func(in input) { in.cluster.Status.Cephx = nil }, nil, true},
		"another key type":    {func(in input) { in.keys[0] = newKey(cephv1.KeyTypeAES, 2) }, both, false},
		"a daemon is down":    {func(in input) { in.a.Ready = false }, both, false},
		"a daemon is missing": {func(in input) { *in.a = podmodel.Daemon{} }, both, false},
		"left alone":          {func(in input) { in.a.LeftAlone = true }, both, false},
		"cluster rollout":     {func(in input) { in.cluster.Status.Rollout = &cephv1.RolloutStatus{} }, both, false},
		"cluster spec is new": {func(in input) { in.cluster.Generation++ }, both, false},
		"rollout is paused": {func(in input) {
			in.cluster.Annotations = map[string]string{cephv1.AnnotationPauseRollout: "true"}
		}, both, false},
	} {
		c, names := rotated(), []scope.Name{mds("a"), mds("b")}
		keys, world := []Key{newKey(cephv1.KeyTypeAES256K, 1), newKey(cephv1.KeyTypeAES256K, 1)}, podmodel.World{}
		for i, n := range names {
			world[n] = podmodel.Running(podmodel.Template{Key: keys[i].Key})
		}
		tt.edit(input{c.Object, world[names[0]], keys})
		outdated, now := planRotation(c, world.Snapshot(), names, keys)
		if !slices.Equal(outdated, tt.outdated) || now != tt.now {
			t.Errorf("%s: got %v %t, want %v %t", name, outdated, now, tt.outdated, tt.now)
		}
	}
}

// At most one daemon may run with a key that Ceph no longer accepts, wherever the operator stops.
func TestRotationWithFaults(t *testing.T) {
	names := []scope.Name{mds("a"), mds("b"), mds("c")}
	for seed := range uint64(25) {
		random, c, world := rand.New(rand.NewPCG(seed, 0)), rotated(), podmodel.World{}
		// keys has Ceph's keys, with the generations that the Secrets record.
		var keys []Key
		for i, n := range names {
			keys = append(keys, newKey(cephv1.KeyTypeAES256K, 1))
			world[n] = podmodel.Running(podmodel.Template{Key: keys[i].Key})
		}
		lockedOut, oldGeneration := 0, func(k Key) bool { return k.Generation == 1 }
		for step := 0; step < 2000 && (lockedOut > 0 || slices.ContainsFunc(keys, oldGeneration)); step++ {
			fails := func() bool { return step < 150 && random.IntN(3) == 0 }
			switch i := random.IntN(len(names)); random.IntN(3) {
			case 0:
				if outdated, now := planRotation(c, world.Snapshot(), names, keys); now && len(outdated) > 0 && !fails() {
					if keys[outdated[0]].Key = ceph.NewKey(cephv1.KeyTypeAES256K); !fails() {
						keys[outdated[0]].Generation = 2
					}
				}
			case 1:
				world[names[i]].Deployment = &podmodel.Template{Key: keys[i].Key}
			default:
				world[names[i]].Step()
			}
			lockedOut = 0
			for i, n := range names {
				if d := world[n]; !d.Ready || d.Pod.Key != keys[i].Key {
					lockedOut++
				}
			}
			if lockedOut > 1 {
				t.Fatalf("seed %d, step %d: %d daemons are down or have a replaced key", seed, step, lockedOut)
			}
		}
		if outdated, _ := planRotation(c, world.Snapshot(), names, keys); len(outdated)+lockedOut > 0 {
			t.Errorf("seed %d: the rotation did not finish", seed)
		}
	}
}

func TestPlanStop(t *testing.T) {
	some := &podmodel.Template{}
	for name, tt := range map[string]struct {
		daemon podmodel.Daemon
		want   stopStep
	}{
		"running":            {podmodel.Daemon{Deployment: some, Pod: some}, deleteDeployment},
		"left alone":         {podmodel.Daemon{Deployment: some, LeftAlone: true}, leaveAlone},
		"terminating":        {podmodel.Daemon{Pod: some, Terminating: true}, waitForPods},
		"pod on a dead node": {podmodel.Daemon{Pod: some, NodeDown: true}, stopped},
		"gone":               {podmodel.Daemon{}, stopped},
	} {
		if got := planStop(podmodel.World{mds("a"): &tt.daemon}.Snapshot(), mds("a")); got != tt.want {
			t.Errorf("%s: got %v, want %v", name, got, tt.want)
		}
	}
}

// A daemon must keep its Ceph user for as long as its pod runs.
func TestRemovalWithFaults(t *testing.T) {
	for seed := range uint64(25) {
		random, d, hasUser := rand.New(rand.NewPCG(seed, 0)), podmodel.Running(podmodel.Template{}), true
		for step := range 100 {
			next := planStop(podmodel.World{mds("a"): d}.Snapshot(), mds("a"))
			switch {
			case random.IntN(2) == 0:
				d.Step()
			case random.IntN(3) == 0: // the write fails
			case next == deleteDeployment:
				d.Deployment = nil
			case next == stopped:
				hasUser = false
			}
			if !hasUser && d.Pod != nil {
				t.Fatalf("seed %d, step %d: the user was removed while the pod ran", seed, step)
			}
		}
		if hasUser {
			t.Errorf("seed %d: the removal did not finish", seed)
		}
	}
}
