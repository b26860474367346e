package cleanup

import (
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/internal/plan"
)

const retryAfter = 30 * time.Second

// state is everything that the planner reads.
type state struct {
	c    scope.Cluster
	snap *scope.Snapshot
	// identityFSID is the FSID in the identity Secret. c.FSID is the FSID in the status.
	identityFSID string
	// jobs has each node's wipe Job, by the name of the Node.
	jobs map[string]job.State
}

type verb int

const (
	// stopDaemons deletes every Deployment, and every Job that does not wipe.
	stopDaemons verb = iota
	startWipe
	deleteWipeJob
	// forget deletes the identity, and the other objects that outlive a CephCluster.
	forget
)

type op struct {
	verb verb
	node *corev1.Node
}

// nodesToWipe returns the names of the Nodes that have these names or hostnames.
func nodesToWipe(snap *scope.Snapshot, names []string) (nodes []string) {
	for _, name := range names {
		if node := snap.Node(name); node != nil {
			nodes = append(nodes, node.Name)
		}
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// decide stops the daemons, then wipes the nodes, and then forgets the identity. last is true for that last step.
func decide(s state) (p plan.Plan[op], last bool) {
	if s.identityFSID != s.c.FSID {
		p.Stall("IdentityDamaged", "nothing is wiped, because the Secret %s belongs to the cluster %s and not to %s",
			identity.SecretName, s.identityFSID, s.c.FSID)
		return p, false
	}
	p.After(retryAfter / 2)
	nodes := s.c.Object.Status.Cleanup.Nodes
	if s.daemonsLeft() {
		p.Wait("DestroyingData", "stopping the daemons, to wipe their data")
		p.Do(op{verb: stopDaemons}, stopAction())
		p.Later = laterActions(s.c.FSID, nodes)
		return p, false
	}
	var left []string
	for _, name := range nodes {
		if node := s.snap.Node(name); node != nil && !s.planWipe(&p, node) {
			left = append(left, name)
		}
	}
	if len(left) > 0 {
		p.Wait("DestroyingData", "wiping this cluster's disks and directories on %s", status.List(left))
		p.Later = append(p.Later, forgetAction(s.c.FSID, nodes))
		return p, false
	}
	p.Do(op{verb: forget}, forgetAction(s.c.FSID, nodes))
	return p, true
}

// daemonsLeft reports whether anything but a wipe may still write to the cluster's disks.
func (s state) daemonsLeft() bool {
	// A pod on a node that is not ready may never end. The wipe of that node waits for the node.
	writes := func(pod *corev1.Pod) bool {
		return (pod.Labels[scope.LabelDaemonType] != "" || pod.Labels[scope.LabelApp] == osd.JobApp) &&
			s.snap.OnReadyNode(pod)
	}
	return len(s.snap.Deployments) > 0 || len(otherJobs(s.snap)) > 0 || slices.ContainsFunc(s.snap.Pods, writes)
}

func otherJobs(snap *scope.Snapshot) []batchv1.Job {
	return slices.DeleteFunc(slices.Clone(snap.Jobs), func(j batchv1.Job) bool {
		return j.Labels[scope.LabelApp] == JobApp
	})
}

// planWipe adds a node's next step to p, and reports whether the node has been wiped.
func (s state) planWipe(p *plan.Plan[op], node *corev1.Node) (wiped bool) {
	have := s.jobs[node.Name]
	switch step := job.Next(wipeJob(s.c, node, device.WipeRequest{}), have, s.snap.Now); {
	case step == job.Done:
		return true
	case step == job.Create:
		p.Do(op{startWipe, node}, wipeAction(node.Name))
	case !kube.NodeReady(node):
		p.Wait("CleanupFailed", "node %s is not ready; bring it back, or delete the Node to leave its data there", node.Name)
	case step != job.Wait:
		if have.Problem.Cause != kube.NoCause {
			p.Wait("CleanupFailed", "node %s cannot be wiped: %s", node.Name, have.Problem.Text)
		}
		if step != job.ReportProblem {
			p.Do(op{deleteWipeJob, node}, audit.Action{})
		}
	}
	return false
}

const cause = "because spec.cleanupPolicy is confirmed"

func stopAction() audit.Action {
	return audit.New(audit.Deletes, "StoppingDaemons", "all daemons", "stopping all daemons and Jobs, "+cause)
}

func wipeAction(node string) audit.Action {
	return audit.New(audit.Formats, "WipingNode", "node "+node,
		"wiping the cluster's disks and directories on node %s, "+cause, node)
}

func forgetAction(fsid string, nodes []string) audit.Action {
	return audit.New(audit.Deletes, "DataDestroyed", "cluster "+fsid,
		"wiped the cluster %s from %s and deleted its identity, "+cause, fsid, status.List(nodes))
}

// laterActions lists what follows once the daemons have stopped.
func laterActions(fsid string, nodes []string) (actions []audit.Action) {
	for _, node := range nodes {
		actions = append(actions, wipeAction(node))
	}
	return append(actions, forgetAction(fsid, nodes))
}
