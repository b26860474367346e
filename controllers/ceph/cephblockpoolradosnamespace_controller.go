package ceph

import (
	"context"
	"fmt"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	csiv1 "github.com/rookery-io/rookery/internal/daemon/ceph/csi/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mirror"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/pool"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephblockpoolradosnamespaces,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephblockpoolradosnamespaces/status,verbs=patch

// RadosNamespaceReconciler reconciles CephBlockPoolRadosNamespace resources.
type RadosNamespaceReconciler struct{ *Env }

// Watch adds the kind's own watches.
func (*RadosNamespaceReconciler) Watch(w Watcher) {
	w.phaseOf(&cephv1.CephBlockPool{})
	w.csi(&csiv1.ClientProfile{})
}

// Converge takes the next steps.
func (n *RadosNamespaceReconciler) Converge(ctx context.Context, obj *cephv1.CephBlockPoolRadosNamespace, r *status.Report) {
	n.withCeph(ctx, obj, r, func(s session) { n.ensure(ctx, obj, s, r) })
}

func (n *RadosNamespaceReconciler) ensure(ctx context.Context, obj *cephv1.CephBlockPoolRadosNamespace, s session, r *status.Report) {
	parent := &cephv1.CephBlockPool{}
	if _, err := n.Kube.Find(ctx, obj.Namespace, obj.Spec.BlockPoolName, parent); r.Failed(err) {
		return
	}
	switch {
	case parent.Spec.IsErasureCoded() || parent.Spec.Name != "":
		r.Stall("NotAnImagePool", "the CephBlockPool %s cannot hold images; create this resource again with a replicated pool of your own in spec.blockPoolName", parent.Name)
		return
	case parent.Status.FirstReady == nil:
		r.Wait("WaitingForPool", "waiting for the CephBlockPool %s", obj.Spec.BlockPoolName)
		return
	}

	images := n.images(obj, s)
	created, err := pool.Namespace{Client: s.client, Level: images.Level}.Ensure(ctx)
	if r.Failed(err) || r.Failed(s.owners.Set(ctx, owner.Main(obj))) {
		return
	}
	if created {
		audit.Note(ctx, "NamespaceCreated", "", "%s", "created the RADOS namespace "+images.Level.String())
	}
	obj.Status.Info = map[string]string{"clusterID": obj.ClusterID()}
	n.CSI.EnsureProfile(ctx, obj, obj.ClusterID(), csiv1.ProfileSpec{RBD: csi.RBD(s.cluster, obj.RadosName())}, r)
	r.ReadyMessage = fmt.Sprintf("images go to %s under the clusterID %s", images.Level, obj.ClusterID())

	images.Check = parent.Spec.StatusCheck.Mirror
	switch spec := obj.Spec.Mirroring; {
	case obj.RadosName() == "" && spec != nil:
		r.Degrade("MirroredByPool", "spec.mirroring has no effect on the pool itself; set it on the CephBlockPool %s", parent.Name)
	case spec != nil && spec.Mode != "" && parent.Status.MirroringInfo == nil:
		r.Wait("PoolNotMirrored", "spec.mirroring needs spec.mirroring.enabled on the CephBlockPool %s", parent.Name)
		r.Poll()
	default:
		images.EnsureNamespace(ctx, spec, r)
	}
}

func (n *RadosNamespaceReconciler) images(obj *cephv1.CephBlockPoolRadosNamespace, s session) *mirror.Images {
	return &mirror.Images{
		Site:  mirror.Site{Kube: n.Kube, Client: s.client, Cluster: s.cluster, Owner: obj},
		Level: ceph.Level{Pool: obj.Spec.BlockPoolName, Namespace: obj.RadosName()}, Status: &obj.Status.RBDMirrorStatus,
	}
}

// Finalize reports whether a deleted resource may go.
func (n *RadosNamespaceReconciler) Finalize(ctx context.Context, obj *cephv1.CephBlockPoolRadosNamespace, d *Deletion) bool {
	return n.removeProfile(ctx, obj.ClusterID(), d, func(s session) bool {
		images := n.images(obj, s)
		live, err := s.client.Pool(ctx, images.Level.Pool)
		if live == nil || obj.RadosName() == "" {
			return !d.Failed(err)
		}
		namespace := pool.Namespace{Client: s.client, Level: images.Level}
		return d.empty(ctx, "NamespaceNotEmpty", namespace.Holds) && d.Confirmed(true, "remove the empty RADOS namespace") &&
			(obj.Status.MirroringInfo == nil || images.Disable(ctx, &d.Report)) && !d.Failed(namespace.Remove(ctx))
	})
}
