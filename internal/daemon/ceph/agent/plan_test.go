package agent

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/test/podmodel"
)

// observe returns a snapshot with the agent's Deployments, given as their labels by node.
func observe(a *agent, world podmodel.World, agents map[string]map[string]string) *scope.Snapshot {
	snap := world.Snapshot()
	for node, labels := range agents {
		d := appsv1.Deployment{}
		d.Name, d.Labels = a.deploymentName(node), kube.Merge(labels, map[string]string{scope.LabelApp: a.app()})
		snap.Deployments = append(snap.Deployments, &d)
	}
	return scope.NewSnapshot(*snap)
}

func nodeOf(a *agent, d *appsv1.Deployment) string { return strings.TrimPrefix(d.Name, a.app()+"-") }

func TestPlan(t *testing.T) {
	leftAlone := map[string]string{workload.LabelDoNotReconcile: "true"}
	fromRook := map[string]string{"rook-version": "v1.18"}
	type agents = map[string]map[string]string
	for name, tt := range map[string]struct {
		enabled       bool
		agents        agents
		apply, delete []string
	}{
		"a node with a daemon":    {true, nil, []string{"0"}, nil},
		"a node without a daemon": {true, agents{"0": nil, "1": nil}, []string{"0"}, []string{"1"}},
		"disabled":                {false, agents{"0": nil}, nil, []string{"0"}},
		"left alone":              {true, agents{"0": leftAlone, "1": leftAlone}, nil, nil},
		"not taken over yet":      {true, agents{"0": fromRook}, nil, nil},
	} {
		a := &agent{component: cephv1.ComponentCrashCollector, enabled: tt.enabled}
		world := podmodel.World{scope.OSDName(0): podmodel.Running(podmodel.Template{}), scope.OSDName(1): {}}
		apply, surplus := a.plan(observe(a, world, tt.agents))
		var deleted []string
		for _, d := range surplus {
			deleted = append(deleted, nodeOf(a, d))
		}
		if !slices.Equal(apply, tt.apply) || !slices.Equal(deleted, tt.delete) {
			t.Errorf("%s: got %v and %v, want %v and %v", name, apply, deleted, tt.apply, tt.delete)
		}
	}
}

// While daemons come and go, no node with a daemon loses its agent, and the agents end up on exactly those nodes.
func TestAgentsWithFaults(t *testing.T) {
	a := &agent{component: cephv1.ComponentCrashCollector, enabled: true}
	for seed := range uint64(50) {
		random, world, agents := rand.New(rand.NewPCG(seed, 0)), podmodel.World{}, map[string]map[string]string{}
		for step := range 40 {
			faults := step < 39
			world[scope.OSDName(random.IntN(4))] = &podmodel.Daemon{Pod: []*podmodel.Template{nil, {}}[random.IntN(2)]}
			apply, surplus := a.plan(observe(a, world, agents))
			for _, node := range apply {
				if !faults || random.IntN(2) == 0 {
					agents[node] = nil
				}
			}
			for _, d := range surplus {
				if world[scope.Name{Type: cephv1.ComponentOSD, ID: nodeOf(a, d)}].Pod != nil {
					t.Fatalf("seed %d, step %d: %s is deleted from a node with a daemon", seed, step, d.Name)
				}
				if !faults || random.IntN(2) == 0 {
					delete(agents, nodeOf(a, d))
				}
			}
		}
		for n, d := range world {
			if _, has := agents[n.ID]; has != (d.Pod != nil) {
				t.Errorf("seed %d: node %s has an agent: %t", seed, n.ID, has)
			}
		}
	}
}
