package ceph

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/bucket"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rgw"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/kube/watch"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectstores,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectstores/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephobjectstores/finalizers,verbs=update

type objectStoreReconciler struct{ *Env }

func (*objectStoreReconciler) Watch(w Watcher) {
	w.daemons(cephv1.ComponentRGW)
	w.inNamespace(&cephv1.CephObjectZone{}, watch.Changed(rgw.ZoneDigest))
	w.Anywhere(&cephv1.CephBucketTopic{}, watch.NoCreates(),
		watch.Changed(func(t *cephv1.CephBucketTopic) int64 { return t.Status.AMQPLoginChanged }))
}

func (s *objectStoreReconciler) Converge(ctx context.Context, obj *cephv1.CephObjectStore, r *status.Report) {
	if rgw.IsExternal(obj) {
		r.After(s.Resync)
		rgw.EnsureExternal(ctx, s.Kube, obj, r)
		return
	}
	s.withDaemons(ctx, rgw.Child(obj), r, func(set child.Set) { rgw.New(set, obj).Ensure(ctx, r) })
}

// Finalize stops the gateways. Unless the spec preserves the store, it destroys that once it is empty.
func (s *objectStoreReconciler) Finalize(ctx context.Context, obj *cephv1.CephObjectStore, d *Deletion) bool {
	key := client.ObjectKeyFromObject(obj)
	users := ListOf(&cephv1.CephObjectStoreUserList{}, "", func(u *cephv1.CephObjectStoreUser) bool {
		return storeOf(u) == key && obj.AllowsUsersIn(u.Namespace) && s.Watches(u.Namespace)
	})
	accounts := ListOf(&cephv1.CephObjectStoreAccountList{}, obj.Namespace,
		func(a *cephv1.CephObjectStoreAccount) bool { return a.Spec.Store == obj.Name })
	topics := ListOf(&cephv1.CephBucketTopicList{}, "",
		func(t *cephv1.CephBucketTopic) bool { return topicStore(t) == key && t.Status.ARN != "" })
	usage := Usage{Dependents: []Dependents{users, accounts, topics}}
	if s.Buckets {
		usage.Dependents = append(usage.Dependents, ListOf(&bucketv1.ObjectBucketList{}, "",
			func(b *bucketv1.ObjectBucket) bool {
				return bucket.Store(b) == key && b.Status.Phase != bucketv1.PhaseReleased
			}))
	}
	if rgw.IsExternal(obj) {
		return d.releaseWhenUnused(ctx, usage.Dependents...)
	}
	return s.removeDaemons(ctx, rgw.Child(obj), d, usage, func(set child.Set) Removal {
		store := rgw.New(set, obj)
		return Removal{
			Ownership: OwnsObject, Destroys: !rgw.Preserved(obj), NotEmpty: "StoreNotEmpty",
			Consequence: "stop the gateways and, without a preserve flag, destroy the empty store",
			Borrowers:   storesUsing(set.Owners, obj, store.OwnPools()...), Contents: store.Contents,
			Remove: func() bool {
				done, contents := store.Remove(ctx, &d.Report)
				if contents != "" {
					d.block("StoreNotEmpty", blockedBecause, contents)
				}
				return done
			},
		}
	})
}
