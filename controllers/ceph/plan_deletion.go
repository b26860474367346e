package ceph

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// A deletion that has waited this long, for any reason, may no longer be wanted.
	confirmAfter = time.Hour
	// `kubectl delete -f` may delete a resource this long before the resources that depend on it.
	deletedTogether = 5 * time.Second
)

// Ownership says whether a deleted resource has anything to remove.
type Ownership int

// The values of Ownership. OwnershipUnknown blocks the deletion.
const (
	OwnershipUnknown Ownership = iota
	OwnsNothing
	OwnsObject
)

// deletionFacts is what a reconcile has observed about a deleted resource.
type deletionFacts struct {
	obj cephv1.Resource
	now time.Time
	// dependents and volumes are the resources and PersistentVolumes that use the resource.
	dependents []cephv1.Resource
	volumes    []string
	ownership  Ownership
	// contents describes the data that the removal would destroy. It is empty if there is none.
	contents string
	// destroys is false if the removal only stops daemons.
	destroys bool
	// unflushed is true while daemons may have data that is not in the pools yet, so that contents is incomplete.
	unflushed bool
}

// deletionStep is the next step of a deletion.
type deletionStep int

const (
	// waitForCeph is for facts that could not be read.
	waitForCeph deletionStep = iota
	waitForDependents
	blockedByDependents
	blockedByVolumes
	blockedByData
	askConfirmation
	// release lets the resource go, and removes nothing.
	release
	// flush makes the daemons write their data to the pools.
	flush
	// stop stops the resource's daemons, and keeps its data.
	stop
	// destroy destroys the resource's object, and then stops its daemons.
	destroy
)

// planRemoval decides whether a deleted resource's daemons and data may be removed now.
func planRemoval(f deletionFacts) deletionStep {
	switch step, used := f.inUse(); {
	case used:
		return step
	case f.ownership == OwnershipUnknown:
		return waitForCeph
	case f.ownership == OwnsNothing:
		return release
	case f.contents != "":
		return blockedByData
	case !f.confirmed():
		return askConfirmation
	case f.unflushed:
		return flush
	case f.destroys:
		return destroy
	default:
		return stop
	}
}

// destroysFilesystem reports whether a filesystem is deleted together with its resource.
func destroysFilesystem(obj *cephv1.CephFilesystem) bool {
	return !obj.Spec.PreserveFilesystemOnDelete && !obj.Spec.PreservePoolsOnDelete
}

// planUnreachable decides about a resource whose cluster or store cannot be reached, so that nothing can be checked.
func planUnreachable(f deletionFacts, runsDaemons bool) deletionStep {
	if runsDaemons || f.obj.Common().FirstReady != nil {
		return waitForCeph
	}
	if step, used := f.inUse(); used {
		return step
	}
	return release
}

// inUse reports whether other resources or volumes block the deletion, and with which step.
func (f deletionFacts) inUse() (deletionStep, bool) {
	stays := func(other cephv1.Resource) bool {
		return other.Common().Deletion.HeldData || (other.GetDeletionTimestamp() == nil && f.waited() > deletedTogether)
	}
	switch {
	case slices.ContainsFunc(f.dependents, stays):
		return blockedByDependents, true
	case len(f.dependents) > 0:
		return waitForDependents, true
	default:
		return blockedByVolumes, len(f.volumes) > 0
	}
}

// confirmed reports whether the deletion is still wanted. A delayed deletion needs the value in its status.
func (f deletionFacts) confirmed() bool {
	st := f.obj.Common().Deletion
	delayed := (st.HeldData && f.destroys) || f.waited() >= confirmAfter
	answer := strings.TrimSpace(f.obj.GetAnnotations()[cephv1.AnnotationConfirmDeletion])
	return !delayed || (st.Confirmation != "" && answer == st.Confirmation)
}

func (f deletionFacts) waited() time.Duration { return f.now.Sub(f.obj.GetDeletionTimestamp().Time) }

// listDependents names the dependents. Only those in another namespace get their namespace as a prefix.
func (f deletionFacts) listDependents() string {
	var names []string
	for _, other := range f.dependents {
		name := strings.TrimPrefix(path.Join(other.GetNamespace(), other.GetName()), f.obj.GetNamespace()+"/")
		names = append(names, fmt.Sprint(kube.KindOf(other), " ", name))
	}
	slices.Sort(names)
	return status.List(names)
}

// AskedToKeep reports whether a resource is annotated to keep its data, or was deleted with --cascade=orphan.
func AskedToKeep(obj cephv1.Resource) bool {
	return cephv1.IsSet(obj, cephv1.AnnotationKeepData) ||
		slices.Contains(obj.GetFinalizers(), metav1.FinalizerOrphanDependents)
}

// clusterStep says what the deletion of a CephCluster does.
type clusterStep int

const (
	waitForTakeover clusterStep = iota
	// releaseCluster needs no checks.
	releaseCluster
	// stopDaemons and startWipe happen only once planRemoval agrees.
	stopDaemons
	startWipe
	continueWipe
)

// planClusterDeletion destroys nothing unless the cleanupPolicy is confirmed.
func planClusterDeletion(obj *cephv1.CephCluster, snap *scope.Snapshot, keepData bool) clusterStep {
	hadQuorum, wipe := obj.Status.FirstQuorum != nil, obj.Spec.CleanupPolicy.Confirmed()
	// A mon's pod is ready only while the mon is in quorum.
	monInQuorum := func(pod *corev1.Pod) bool {
		return pod.Labels[scope.LabelDaemonType] == string(cephv1.ComponentMon) && kube.PodReady(pod)
	}
	switch {
	case keepData, orphaned(snap):
		return releaseCluster
	case !hadQuorum && slices.ContainsFunc(snap.Deployments, workload.HasRookTemplate):
		return waitForTakeover
	// Without a recorded quorum, the disks may belong to another cluster, so nothing is wiped. Daemons can still be
	// running, if the status was lost in a restore.
	case !hadQuorum && slices.ContainsFunc(snap.Pods, monInQuorum):
		return stopDaemons
	case !hadQuorum:
		return releaseCluster
	case wipe && obj.Status.Cleanup != nil:
		return continueWipe
	case wipe && !obj.Spec.External.Enable:
		return startWipe
	default:
		return stopDaemons
	}
}

// orphaned reports whether the garbage collector has already carried out a deletion with --cascade=orphan.
func orphaned(snap *scope.Snapshot) bool {
	var core []*appsv1.Deployment
	for _, daemonType := range scope.CoreTypes() {
		core = append(core, snap.DeploymentsOf(daemonType)...)
	}
	hasOwner := func(d *appsv1.Deployment) bool { return len(d.OwnerReferences) > 0 }
	return len(core) > 0 && !slices.ContainsFunc(core, hasOwner)
}
