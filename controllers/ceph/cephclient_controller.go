package ceph

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/user"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/kube/watch"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephclients,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephclients/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephclients/finalizers,verbs=update

// ClientReconciler reconciles CephClients.
type ClientReconciler struct{ *Env }

// Watch adds the kind's own watches.
func (*ClientReconciler) Watch(w Watcher) {
	w.Owns(&corev1.Secret{}, builder.WithPredicates(watch.NoCreates()))
}

// Converge takes the next steps.
func (c *ClientReconciler) Converge(ctx context.Context, obj *cephv1.CephClient, r *status.Report) {
	if obj.DeletionTimestamp != nil {
		return
	}
	c.withCeph(ctx, obj, r, func(s session) { user.Ensure(ctx, c.Kube, s.client, s.owners, obj, s.cluster, r) })
}

// Finalize reports whether a deleted resource may go.
func (c *ClientReconciler) Finalize(ctx context.Context, obj *cephv1.CephClient, d *Deletion) bool {
	uses := func(volume *corev1.CSIPersistentVolumeSource) bool {
		return slices.Contains(csi.SecretsOf(volume), corev1.SecretReference{Namespace: obj.Namespace, Name: obj.KeySecretName()})
	}
	unused := func() bool { return d.unusedByVolumes(ctx, c.Kube.Live, uses, "delete them") }
	// After a change of spec.name that was refused, the resource still has the user of the earlier name.
	obj = obj.DeepCopy()
	if name, ok := strings.CutPrefix(obj.Status.Entity, "client."); ok {
		obj.Spec.Name = name
	}
	return c.removeNamed(ctx, d, obj, removal{unused, func(s session) bool {
		return d.Confirmed(true, "revoke the user's key") && !d.Failed(s.owners.RemoveUser(ctx, owner.Main(obj)))
	}})
}
