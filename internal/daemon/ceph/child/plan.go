package child

import (
	"cmp"
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

// Key is a daemon's Ceph user, with the generation that its keyring Secret records.
type Key struct {
	ceph.User
	Generation int64
}

// Outdated reports whether the key must be replaced to match the keys of the CephCluster's own daemons.
func (k *Key) Outdated(c scope.Cluster) bool {
	want := clusterKeys(c)
	return want.KeyType != "" && (k.Generation < want.KeyGeneration || ceph.KeyTypeOf(k.Key) != want.KeyType)
}

func clusterKeys(c scope.Cluster) cephv1.CephxKeyStatus {
	return cmp.Or(c.Object.Status.Cephx, &cephv1.ClusterCephxStatus{}).Mgr
}

// blockedByCluster says why the daemons of child resources must not be restarted now, or returns "".
func blockedByCluster(cluster *cephv1.CephCluster) string {
	if cluster.Status.Rollout != nil || cluster.Status.ObservedGeneration != cluster.Generation {
		return "the CephCluster restarts its own daemons first"
	}
	return ""
}

// planRotation lists the indexes of the outdated keys, in the order in which they are replaced, and reports whether
// the first may be replaced now. Ceph stops accepting the old key at once, so the daemon must be able to restart
// immediately: every daemon must be up with its current key, and nothing may block a restart.
func planRotation(c scope.Cluster, snap *scope.Snapshot, names []scope.Name, keys []Key) (outdated []int, now bool) {
	now = blockedByCluster(c.Object) == "" && !c.RolloutPaused()
	for i, n := range slices.Backward(names) {
		d := snap.DeploymentOf(n)
		now = now && snap.Serving(n) && !workload.DoNotReconcile(d) && !workload.Restarting(d) &&
			workload.EnvOf(d, workload.EnvKeyHash) == kube.Hash(keys[i].Key)
		if keys[i].Outdated(c) {
			outdated = append(outdated, i)
		}
	}
	return outdated, now
}

// stopStep is the next step for a daemon that should not run.
type stopStep int

const (
	leaveAlone stopStep = iota
	deleteDeployment
	waitForPods
	// stopped allows the removal of the daemon's Ceph user.
	stopped
)

func planStop(snap *scope.Snapshot, n scope.Name) stopStep {
	switch d := snap.DeploymentOf(n); {
	case workload.DoNotReconcile(d):
		return leaveAlone
	case d != nil:
		return deleteDeployment
	// A pod on a node that is not ready may never finish terminating, so it is not waited for.
	case slices.ContainsFunc(snap.PodsOf(n), snap.OnReadyNode):
		return waitForPods
	default:
		return stopped
	}
}
