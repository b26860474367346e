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

type clientReconciler struct{ *Env }

func (*clientReconciler) Watch(w Watcher) {
	w.Owns(&corev1.Secret{}, builder.WithPredicates(watch.NoCreates()))
}

func (c *clientReconciler) Converge(ctx context.Context, obj *cephv1.CephClient, r *status.Report) {
	if obj.DeletionTimestamp != nil {
		return
	}
	c.withCeph(ctx, obj, r, func(s session) {
		user.Client{Kube: c.Kube, Ceph: s.client, Owners: s.owners, Cluster: s.cluster, Object: obj}.Ensure(ctx, r)
	})
}

// Finalize removes the Ceph user, which revokes its key.
func (c *clientReconciler) Finalize(ctx context.Context, obj *cephv1.CephClient, d *Deletion) bool {
	secret := corev1.SecretReference{Namespace: obj.Namespace, Name: obj.KeySecretName()}
	uses := func(volume *corev1.CSIPersistentVolumeSource) bool {
		return slices.Contains(csi.SecretsOf(volume), secret)
	}
	// If a change of spec.name was refused, the resource still owns the user with the earlier name.
	obj = obj.DeepCopy()
	if name, ok := strings.CutPrefix(obj.Status.Entity, "client."); ok {
		obj.Spec.Name = name
	}
	return c.removeFromCeph(ctx, obj, d, Usage{Volumes: uses}, func(s session) Removal {
		return Removal{
			Ownership: OwnsObject, Destroys: true, Consequence: "revoke the user's key",
			Destroy: func(ctx context.Context) error { return removeUser(ctx, s.owners, owner.Main(obj)) },
		}
	})
}

// removeUser removes a Ceph user of a deleted resource, if the resource owns that user.
func removeUser(ctx context.Context, owners *owner.Records, user owner.Object) error {
	return owners.RemoveUser(removing(ctx, "UserDeleted", user.Name), user)
}
