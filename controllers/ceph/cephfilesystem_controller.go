package ceph

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mds"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mirror"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystems,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystems/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephfilesystems/finalizers,verbs=update

type filesystemReconciler struct{ *Env }

func (*filesystemReconciler) Watch(w Watcher) {
	w.daemons(cephv1.ComponentMDS)
	w.Owns(&corev1.Secret{})
}

func (f *filesystemReconciler) Converge(ctx context.Context, obj *cephv1.CephFilesystem, r *status.Report) {
	f.withDaemons(ctx, mds.Child(obj), r, func(set child.Set) {
		fs := mds.New(set, obj)
		if live := fs.Ensure(ctx, r); live != nil {
			site := mirror.Site{Kube: f.Kube, Client: set.Client, Cluster: set.Cluster.Object, Owner: obj}
			site.EnsureFilesystem(ctx, &fs.Set, obj, live, r)
		}
	})
}

// Finalize stops the metadata servers. Unless the spec preserves the filesystem, it destroys that once it is empty.
func (f *filesystemReconciler) Finalize(ctx context.Context, obj *cephv1.CephFilesystem, d *Deletion) bool {
	groups := ListOf(&cephv1.CephFilesystemSubVolumeGroupList{}, obj.Namespace,
		func(g *subVolumeGroup) bool { return g.Spec.FilesystemName == obj.Name })
	usage := Usage{Dependents: []Dependents{groups}, Volumes: usesAny(obj, "fsName")}
	return f.removeDaemons(ctx, mds.Child(obj), d, usage, func(set child.Set) Removal {
		fs := mds.New(set, obj)
		removeServers := func() bool { return fs.RemoveAll(ctx, child.RemovalHooks{}, &d.Report) }
		foreign, err := fs.IsForeign(ctx)
		return Removal{
			Ownership: d.Owns(!foreign, err), Destroys: destroysFilesystem(obj), Destroy: fs.Destroy,
			Contents: fs.Contents, NotEmpty: "FilesystemNotEmpty",
			Consequence: "stop the metadata servers and, without a preserve flag, destroy the empty filesystem",
			Flush: func() bool {
				state := fs.Close(ctx, &d.Report)
				d.underWay = state != mds.NeedsServers
				return state == mds.Closed
			},
			Remove: func() bool {
				return !d.Failed(removeUser(ctx, set.Owners, owner.FSPeerUser(obj.Name))) && removeServers()
			},
			Release: removeServers,
		}
	})
}
