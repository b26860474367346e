package cleanup

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/node/device"
)

// newState describes a cluster on the nodes n1 and n2 whose daemons have stopped.
func newState() state {
	obj := &cephv1.CephCluster{Status: cephv1.ClusterStatus{Cleanup: &cephv1.CleanupStatus{Nodes: []string{"n1", "n2"}}}}
	snap := scope.Snapshot{Now: time.Unix(1e9, 0)}
	for _, name := range obj.Status.Cleanup.Nodes {
		snap.Nodes = append(snap.Nodes, corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: corev1.NodeStatus{
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		}})
	}
	c := scope.NewCluster(obj, scope.Operator{}).With("ours", scope.Images{})
	return state{c: c, snap: scope.NewSnapshot(snap), identityFSID: "ours", jobs: map[string]job.State{}}
}

func (s state) setJob(node string, phase job.Phase, age time.Duration) {
	have := job.State{Phase: phase, Object: &batchv1.Job{}}
	have.Object.ObjectMeta = wipeJob(s.c, s.snap.Node(node), device.WipeRequest{}).Meta
	have.Object.CreationTimestamp = metav1.NewTime(s.snap.Now.Add(-age))
	kube.Annotate(have.Object, "rookery.io/images", kube.Hash([]string{"", ""}))
	if phase == job.Failed {
		have.Problem.Cause = kube.Exited
	}
	s.jobs[node] = have
}

func podOn(node, label, value string) []*corev1.Pod {
	meta := metav1.ObjectMeta{Labels: map[string]string{label: value}}
	return []*corev1.Pod{{ObjectMeta: meta, Spec: corev1.PodSpec{NodeName: node}}}
}

func TestDecide(t *testing.T) {
	second := func(phase job.Phase, age time.Duration) func(*state) {
		return func(s *state) { s.setJob("n1", job.Succeeded, 0); s.setJob("n2", phase, age) }
	}
	pod := func(node, label, value string) func(*state) {
		return func(s *state) { s.snap.Pods = podOn(node, label, value) }
	}
	for name, c := range map[string]struct {
		change func(*state)
		want   []verb
	}{
		"another identity":       {func(s *state) { s.identityFSID = "theirs" }, nil},
		"a Deployment":           {func(s *state) { s.snap.Deployments = []*appsv1.Deployment{{}} }, []verb{stopDaemons}},
		"another Job":            {func(s *state) { s.snap.Jobs = []batchv1.Job{{}} }, []verb{stopDaemons}},
		"a daemon's pod":         {pod("n1", scope.LabelDaemonType, "osd"), []verb{stopDaemons}},
		"a format Job's pod":     {pod("n1", scope.LabelApp, osd.JobApp), []verb{stopDaemons}},
		"a pod on a lost node":   {pod("n9", scope.LabelDaemonType, "osd"), []verb{startWipe, startWipe}},
		"a wipe that runs":       {second(job.Running, time.Hour), nil},
		"a recent failure":       {second(job.Failed, time.Second), nil},
		"an old failure":         {second(job.Failed, time.Hour), []verb{deleteWipeJob}},
		"all nodes wiped":        {second(job.Succeeded, 0), []verb{forget}},
		"all nodes were deleted": {func(s *state) { s.snap = scope.NewSnapshot(scope.Snapshot{}) }, []verb{forget}},
	} {
		s := newState()
		c.change(&s)
		p, last := decide(s)
		var got []verb
		for _, step := range slices.Concat(p.Sequences...) {
			got = append(got, step.Op.verb)
		}
		NewWithT(t).Expect(got).To(Equal(c.want), name)
		NewWithT(t).Expect(last).To(Equal(slices.Contains(c.want, forget)), name)
	}
}

func TestCleanupWithFaults(t *testing.T) {
	for seed := range uint64(100) {
		g, s, random := NewWithT(t), newState(), rand.New(rand.NewPCG(seed, 0))
		s.snap.Deployments, s.snap.Pods = []*appsv1.Deployment{{}}, podOn("n1", scope.LabelDaemonType, "osd")
		wiped, forgotten := map[string]bool{}, false
		for round := 0; !forgotten; round++ {
			g.Expect(round).To(BeNumerically("<", 500), "seed %d", seed)
			s.snap.Now = s.snap.Now.Add(10 * time.Second)
			if len(s.snap.Deployments) == 0 && random.IntN(3) == 0 {
				s.snap.Pods = nil
			}
			if node := s.snap.Nodes[random.IntN(2)].Name; s.jobs[node].Phase == job.Running {
				end := []job.Phase{job.Succeeded, job.Failed}[random.IntN(2)]
				s.setJob(node, end, 0)
				wiped[node] = end == job.Succeeded
			}
			p, _ := decide(s)
			for _, step := range slices.Concat(p.Sequences...) {
				switch o := step.Op; {
				case random.IntN(3) == 0:
				case o.verb == stopDaemons:
					s.snap.Deployments = nil
				case o.verb == startWipe:
					g.Expect(s.snap.Pods).To(BeEmpty(), "seed %d", seed)
					s.setJob(o.node.Name, job.Running, 0)
				case o.verb == deleteWipeJob:
					g.Expect(s.jobs[o.node.Name].Phase).To(Equal(job.Failed), "seed %d", seed)
					delete(s.jobs, o.node.Name)
				default:
					g.Expect(wiped).To(Equal(map[string]bool{"n1": true, "n2": true}), "seed %d", seed)
					forgotten = true
				}
			}
		}
	}
}
