// Package objectbucket has the reconciler of each kind of objectbucket.io. They ignore other provisioners' resources.
package objectbucket

import (
	"context"

	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/keymutex"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	controllers "github.com/rookery-io/rookery/controllers/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/bucket"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=storage.k8s.io,resources=storageclasses,verbs=get;list;watch

// Env is what the reconcilers share.
type Env struct {
	*controllers.Env
	Provisioner bucket.Provisioner
	// Uninstalling reports whether a CRD of the group is being deleted. That deletes every OBC, and must lose no data.
	Uninstalling func(context.Context) (bool, error)
}

// reconcilers is the table from kind to reconciler.
func reconcilers(e *Env) controllers.Table {
	return controllers.Table{
		"ObjectBucketClaim": controllers.For(e.Env, &obcReconciler{e, keymutex.NewHashed(256)}),
		"ObjectBucket":      controllers.For(e.Env, &bucketReconciler{e}),
	}
}

// Setup adds the reconciler of every kind to a manager.
func Setup(mgr ctrl.Manager, env *Env) error { return reconcilers(env).Setup(mgr, bucketv1.Kinds()) }

// DryRun is controllers.DryRun for the kinds of this group.
func DryRun(ctx context.Context, env *Env, obj cephv1.Resource, r *status.Report) bool {
	return reconcilers(env).DryRun(ctx, obj, r)
}

// SetupWebhooks serves the group's webhooks.
func SetupWebhooks(mgr ctrl.Manager, env *Env) error {
	return bucketv1.SetupWebhooks(mgr,
		func(ctx context.Context, obc *bucketv1.ObjectBucketClaim) bool {
			ours, _ := env.ours(ctx, mgr.GetAPIReader(), obc) // fails open; the reconciler makes the same checks
			return ours
		},
		func(_ context.Context, record *bucketv1.ObjectBucket) bool { return env.Provisioner.Made(record) })
}

// ours reports whether an OBC is for the operator's provisioner. Deleting its StorageClass does not change that.
func (e *Env) ours(ctx context.Context, reader client.Reader, obc *bucketv1.ObjectBucketClaim) (bool, error) {
	// Rook manages the OBC until its cluster is taken over.
	if controllerutil.ContainsFinalizer(obc, bucket.RookFinalizer) {
		return false, nil
	}
	if name := obc.Status.ObjectBucketName; name != "" {
		record := &bucketv1.ObjectBucket{}
		if err := reader.Get(ctx, client.ObjectKey{Name: name}, record); !apierrors.IsNotFound(err) {
			return err == nil && e.Provisioner.Made(record), err
		}
	}
	marked := controllerutil.ContainsFinalizer(obc, bucket.OBCFinalizer)
	class, err := classOf(ctx, reader, obc)
	if class == nil {
		return marked, err
	}
	_, ours := e.Provisioner.StoreOf(class)
	// An OBC that has no bucket yet may have been moved to another provisioner, and must still lose the finalizer.
	return ours || (marked && obc.DeletionTimestamp != nil), nil
}

// classOf returns an OBC's StorageClass, or nil if there is none.
func classOf(
	ctx context.Context, reader client.Reader, obc *bucketv1.ObjectBucketClaim,
) (class *storagev1.StorageClass, err error) {
	if name := obc.Spec.StorageClassName; name != "" {
		class = &storagev1.StorageClass{}
		if err = reader.Get(ctx, client.ObjectKey{Name: name}, class); err != nil {
			class = nil
		}
	}
	return class, client.IgnoreNotFound(err)
}
