package child

import (
	"context"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// RemovalHooks has the steps that a kind adds to the removal of a daemon. Either function may be nil.
type RemovalHooks struct {
	// MayStop reports whether the daemon's Deployment may be deleted now.
	MayStop func(scope.Name) bool
	// Stopped cleans up while the stopped daemon still has its key, and reports whether it has finished.
	Stopped func(scope.Name) bool
}

// RemoveSurplus removes the daemons that are not in Names, and then their Ceph users. It reports whether none is left.
func (s *Set) RemoveSurplus(ctx context.Context, hooks RemovalHooks, r *status.Report) bool {
	var keyrings corev1.SecretList
	selector := client.MatchingLabels(s.Owner.Selector())
	if r.Failed(s.Kube.List(ctx, &keyrings, client.InNamespace(s.Cluster.Namespace), selector)) {
		return false
	}
	slices.SortFunc(keyrings.Items, func(a, b corev1.Secret) int { return strings.Compare(b.Name, a.Name) })
	var left []string
	for i := range keyrings.Items {
		keyring := &keyrings.Items[i]
		n := scope.Name{Type: s.Owner.ChildType, ID: keyring.Labels[scope.LabelDaemonID]}
		surplus := keyring.Annotations[annotationEntity] != "" && !slices.Contains(s.Names, n)
		if surplus && !s.remove(ctx, n, keyring, hooks, r) {
			left = append(left, n.String())
		}
	}
	if len(left) > 0 {
		r.Wait("RemovingDaemons", "removing %s", status.List(left))
		r.Poll()
	}
	return len(left) == 0
}

// remove takes the next step of a daemon's removal, and reports whether that was the last step.
func (s *Set) remove(
	ctx context.Context, n scope.Name, keyring *corev1.Secret, hooks RemovalHooks, r *status.Report,
) bool {
	// A dry run does not wait, so that it lists the later steps too.
	noWait := audit.DryRun(ctx) && planStop(s.Snapshot, n) != leaveAlone
	if !s.Stop(ctx, n, hooks.MayStop, r) && !noWait {
		return false
	}
	if hooks.Stopped != nil && !hooks.Stopped(n) && !noWait {
		return false
	}
	// The Secret is deleted last, because it is the record that the user exists.
	entity := keyring.Annotations[annotationEntity]
	ctx = removingUser(ctx, entity)
	return !r.Failed(s.Client.RemoveUser(ctx, entity)) && !r.Failed(s.Kube.Remove(ctx, keyring))
}

func removingUser(ctx context.Context, entity string) context.Context {
	return audit.As(ctx, audit.Deletes, "KeyringRemoved", entity,
		"removed the Ceph user %s and its keyring, because its daemon was removed", entity)
}

// Stop deletes a daemon's Deployment, if mayStop is nil or agrees. It reports whether the daemon's pods are gone.
func (s *Set) Stop(ctx context.Context, n scope.Name, mayStop func(scope.Name) bool, r *status.Report) bool {
	why := "the spec no longer asks for this daemon"
	if s.Owner.Object.GetDeletionTimestamp() != nil {
		why = "its resource is being deleted"
	}
	action := audit.New(audit.Deletes, "DaemonRemoved", n.String(), "deleted the Deployment of %s, because %s", n, why)
	step := planStop(s.Snapshot, n)
	switch {
	case step == leaveAlone:
		r.Wait("LeftAlone", "%s is not removed while its Deployment has the label %s", n, workload.LabelDoNotReconcile)
	case step != deleteDeployment:
	case mayStop == nil || mayStop(n):
		r.Failed(s.Kube.Remove(audit.With(ctx, action), s.Snapshot.DeploymentOf(n)))
	default:
		audit.Expect(ctx, action)
	}
	return step == stopped
}

// RemoveAll removes all daemons of a resource that is being deleted, and reports whether none is left.
func (s *Set) RemoveAll(ctx context.Context, hooks RemovalHooks, r *status.Report) bool {
	names := s.Names
	s.Names = nil
	if !s.RemoveSurplus(ctx, hooks, r) {
		return false
	}
	// After a foreground deletion, the keyring Secrets that name these users are already gone.
	record, err := s.Owners.Owned(ctx, owner.Main(s.Owner.Object))
	if record != nil {
		err = errors.Join(ceph.Concurrently(names, func(n scope.Name) error {
			return s.Client.RemoveUser(removingUser(ctx, s.Entity(n)), s.Entity(n))
		})...)
	}
	return !r.Failed(err)
}
