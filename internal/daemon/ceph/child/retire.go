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

// Leaving lets a kind have a say in the removal of a daemon. Either function may be nil.
type Leaving struct {
	// MayStop is asked while it runs.
	MayStop func(scope.Name) bool
	// Stopped runs while it still has its key, and reports whether it is done.
	Stopped func(scope.Name) bool
}

// Retire removes the daemons that are not among the Names, and then their keys. It reports whether none is left.
func (s *Set) Retire(ctx context.Context, leaving Leaving, r *status.Report) bool {
	var keyrings corev1.SecretList
	if r.Failed(s.Kube.List(ctx, &keyrings, client.InNamespace(s.Cluster.Namespace), client.MatchingLabels(s.Owner.Selector()))) {
		return false
	}
	slices.SortFunc(keyrings.Items, func(a, b corev1.Secret) int { return strings.Compare(b.Name, a.Name) })
	var left []string
	for i := range keyrings.Items {
		keyring := &keyrings.Items[i]
		n, entity := scope.Name{Type: s.Owner.ChildType, ID: keyring.Labels[scope.LabelDaemonID]}, keyring.Annotations[annotationEntity]
		if entity == "" || slices.Contains(s.Names, n) {
			continue
		}
		if !s.Stop(ctx, n, leaving.MayStop, r) || (leaving.Stopped != nil && !leaving.Stopped(n)) ||
			r.Failed(s.Client.RemoveUser(ctx, entity)) || r.Failed(s.Kube.Remove(ctx, keyring)) {
			left = append(left, n.String())
		}
	}
	if len(left) > 0 {
		r.Wait("RemovingDaemons", "removing %s", status.List(left))
		r.Poll()
	}
	return len(left) == 0
}

// Stop removes a daemon's Deployment, if mayStop is nil or agrees, and reports whether its pods are gone.
func (s *Set) Stop(ctx context.Context, n scope.Name, mayStop func(scope.Name) bool, r *status.Report) bool {
	switch d := s.Snapshot.DeploymentOf(n); {
	case d == nil:
		return !slices.ContainsFunc(s.Snapshot.PodsOf(n), s.Snapshot.OnReadyNode)
	case workload.DoNotReconcile(d):
		r.Wait("LeftAlone", "%s is not removed while it has the label %s", n, workload.LabelDoNotReconcile)
	case (mayStop == nil || mayStop(n)) && !r.Failed(s.Kube.Remove(ctx, d)):
		audit.Note(ctx, "DaemonRemoved", "", "%s", "removed the Deployment of "+n.String())
	}
	return false
}

// RetireAll is Retire for a resource that is being deleted.
func (s *Set) RetireAll(ctx context.Context, leaving Leaving, r *status.Report) bool {
	names := s.Names
	s.Names = nil
	if !s.Retire(ctx, leaving, r) {
		return false
	}
	// A foreground deletion has removed the keyrings that name these users.
	record, err := s.Owners.Owned(ctx, owner.Main(s.Owner.Object))
	if record != nil {
		err = errors.Join(ceph.Together(names, func(n scope.Name) error { return s.Client.RemoveUser(ctx, s.Entity(n)) })...)
	}
	return !r.Failed(err)
}
