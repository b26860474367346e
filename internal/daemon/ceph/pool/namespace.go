package pool

import (
	"context"

	"github.com/rookery-io/rookery/internal/ceph"
)

// Namespace is a RADOS namespace of a block pool. Without a name it stands for the pool itself.
type Namespace struct {
	Client *ceph.Client
	ceph.Level
}

// Ensure creates the namespace if it is missing, and reports whether it did.
func (n Namespace) Ensure(ctx context.Context) (created bool, err error) {
	if n.Namespace == "" {
		return false, nil
	}
	return ceph.UseRBD(ctx, n.Client, n.Pool, "", func(rbd ceph.RBD) (bool, error) {
		if exists, err := rbd.HasNamespace(n.Namespace); exists || err != nil {
			return false, err
		}
		return true, rbd.CreateNamespace(n.Namespace)
	})
}

// Holds says what is in the namespace. It is "" only if a listing proves it empty.
func (n Namespace) Holds(ctx context.Context) (string, error) {
	object, err := n.Client.FindObject(ctx, n.Pool, func(o ceph.Object) bool { return o.Namespace == n.Namespace && !isIndex(o.Name) })
	if object == nil {
		return "", err
	}
	return n.String() + " holds images or other objects; some may be in the trash", nil
}

// Remove deletes a namespace that Holds has just found empty.
func (n Namespace) Remove(ctx context.Context) error {
	return n.Client.ChangeRBD(ctx, n.Pool, "", func(rbd ceph.RBD) error {
		if exists, err := rbd.HasNamespace(n.Namespace); !exists {
			return err
		}
		return rbd.RemoveNamespace(n.Namespace)
	})
}
