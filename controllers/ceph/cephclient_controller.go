package ceph

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/user"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/kube/watch"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephclients,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephclients/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephclients/finalizers,verbs=update

// indexEntity finds the CephClients that ask for a Ceph user or manage it.
const indexEntity = "entity"

// ClientReconciler reconciles CephClients.
type ClientReconciler struct{ *Env }

// SetupWithManager registers the reconciler and its watches.
func (c *ClientReconciler) SetupWithManager(mgr ctrl.Manager) error {
	err := mgr.GetFieldIndexer().IndexField(context.Background(), &cephv1.CephClient{}, indexEntity, func(obj client.Object) []string {
		if cc, ok := obj.(*cephv1.CephClient); ok {
			return slices.Compact([]string{user.Entity(cc), cc.Status.Entity})
		}
		return nil
	})
	if err != nil {
		return err
	}
	return c.childController(mgr, &cephv1.CephClient{}, &cephv1.CephClientList{}).
		Owns(&corev1.Secret{}, builder.WithPredicates(watch.NoCreates())).
		Complete(c)
}

// Reconcile runs one pass.
func (c *ClientReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	return RunPass(ctx, c.Env, c, req, &cephv1.CephClient{})
}

// Finalizer names the finalizer that the resources get.
func (*ClientReconciler) Finalizer() string { return "cephclient.ceph.rook.io" }

// Converge takes the next steps.
func (c *ClientReconciler) Converge(ctx context.Context, obj *cephv1.CephClient, r *status.Report) {
	if obj.DeletionTimestamp != nil {
		return
	}
	cluster, client := c.connect(ctx, obj.Namespace, r)
	if client == nil || !c.claims(ctx, obj, r) {
		return
	}
	user.Ensure(ctx, c.Kube, client, obj, cluster, r)
}

// Finalize reports whether a deleted resource may go.
func (c *ClientReconciler) Finalize(ctx context.Context, obj *cephv1.CephClient, d *Deletion) bool {
	uses := func(volume *corev1.CSIPersistentVolumeSource) bool {
		return slices.Contains(csi.SecretsOf(volume), corev1.SecretReference{Namespace: obj.Namespace, Name: obj.KeySecretName()})
	}
	return obj.Status.Entity == "" || c.removeFromCeph(ctx, d, func(_ *cephv1.CephCluster, client *ceph.Client) bool {
		return d.unusedByVolumes(ctx, c.Kube.Live, uses, "delete them") && d.Confirmed(true, "revoke the user's key") &&
			!d.Failed(client.RemoveUser(ctx, obj.Status.Entity))
	})
}

// claims reports whether the Ceph user is obj's to manage: it has it already, or it is the first to ask.
func (c *ClientReconciler) claims(ctx context.Context, obj *cephv1.CephClient, r *status.Report) bool {
	entity := user.Entity(obj)
	if obj.Status.Entity == entity {
		return true
	}
	var rivals cephv1.CephClientList
	// Not waiting for the cache keeps a batch of new clients from queueing behind each other's writes.
	if r.Failed(c.Kube.List(ctx, &rivals, client.InNamespace(obj.Namespace), client.MatchingFields{indexEntity: entity}, client.DisableReadYourWritesConsistency)) {
		return false
	}
	for i := range rivals.Items {
		if other := &rivals.Items[i]; other.UID != obj.UID && (other.Status.Entity == entity || kube.Older(other, obj)) {
			r.Stall("NameTaken", "the CephClient %s manages %s; choose another spec.name", other.Name, entity)
			return false
		}
	}
	return true
}
