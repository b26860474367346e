package ceph

import (
	"context"
	"fmt"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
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

type radosNamespace = cephv1.CephBlockPoolRadosNamespace

type radosNamespaceReconciler struct{ *Env }

func (*radosNamespaceReconciler) Watch(w Watcher) {
	w.phaseOf(&cephv1.CephBlockPool{})
	w.csi(&csiv1.ClientProfile{})
}

func (n *radosNamespaceReconciler) Converge(ctx context.Context, obj *radosNamespace, r *status.Report) {
	n.withCeph(ctx, obj, r, func(s session) { n.ensure(ctx, obj, s, r) })
}

func (n *radosNamespaceReconciler) ensure(ctx context.Context, obj *radosNamespace, s session, r *status.Report) {
	parent := &cephv1.CephBlockPool{}
	switch _, err := n.Kube.Find(ctx, obj.Namespace, obj.Spec.BlockPoolName, parent); {
	case r.Failed(err):
		return
	case parent.Spec.IsErasureCoded() || parent.Spec.Name != "":
		r.Stall("NotAnImagePool", "the CephBlockPool %s cannot store images; create this resource again, with a "+
			"replicated pool that is not built in as spec.blockPoolName", parent.Name)
		return
	case parent.Status.FirstReady == nil:
		r.Wait("WaitingForPool", "waiting for the CephBlockPool %s", obj.Spec.BlockPoolName)
		return
	}

	images := n.images(obj, s)
	namespace := pool.Namespace{Client: s.client, RBDLevel: images.Level}
	if r.Failed(namespace.Ensure(ctx)) || r.Failed(s.owners.Set(ctx, owner.Main(obj))) {
		return
	}
	obj.Status.Info = map[string]string{"clusterID": obj.ClusterID()}
	n.CSI.EnsureProfile(ctx, obj, obj.ClusterID(), csiv1.ProfileSpec{RBD: csi.RBD(s.cluster, obj.RadosName())}, r)
	r.ReadyMessage = fmt.Sprintf("images go to %s under the clusterID %s", images.Level, obj.ClusterID())

	images.Check = parent.Spec.StatusCheck.Mirror
	switch spec := obj.Spec.Mirroring; {
	case obj.RadosName() == "" && spec != nil:
		r.Degrade("MirroredByPool", "spec.mirroring has no effect on the pool itself; set it on the CephBlockPool %s",
			parent.Name)
	case spec != nil && spec.Mode != "" && parent.Status.MirroringInfo == nil:
		r.Wait("PoolNotMirrored", "spec.mirroring needs spec.mirroring.enabled on the CephBlockPool %s", parent.Name)
		r.Poll()
	default:
		images.EnsureNamespace(ctx, spec, r)
	}
}

func (n *radosNamespaceReconciler) images(obj *radosNamespace, s session) *mirror.Images {
	return &mirror.Images{
		Site:  mirror.Site{Kube: n.Kube, Client: s.client, Cluster: s.cluster, Owner: obj},
		Level: ceph.RBDLevel{Pool: obj.Spec.BlockPoolName, Namespace: obj.RadosName()}, Status: &obj.Status.RBDMirrorStatus,
	}
}

// Finalize removes the RADOS namespace once it is empty.
func (n *radosNamespaceReconciler) Finalize(ctx context.Context, obj *radosNamespace, d *Deletion) bool {
	return n.removeProfile(ctx, obj.ClusterID(), d, func(s session) Removal {
		images := n.images(obj, s)
		namespace := pool.Namespace{Client: s.client, RBDLevel: images.Level}
		live, err := s.client.Pool(ctx, images.Level.Pool)
		return Removal{
			Ownership: d.Owns(live != nil && obj.RadosName() != "", err), Destroys: true,
			Consequence: "remove the empty RADOS namespace", Contents: namespace.Contents, NotEmpty: "NamespaceNotEmpty",
			Remove: func() bool {
				unmirrored := obj.Status.MirroringInfo == nil || images.Disable(ctx, &d.Report)
				return unmirrored && !d.Failed(namespace.Remove(ctx))
			},
		}
	})
}
