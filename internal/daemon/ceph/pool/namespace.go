package pool

import (
	"context"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
)

// Namespace is a RADOS namespace of a block pool. An empty name means the pool itself.
type Namespace struct {
	Client *ceph.Client
	ceph.RBDLevel
}

// Ensure creates the namespace if it is missing.
func (n Namespace) Ensure(ctx context.Context) error {
	if n.Namespace == "" {
		return nil
	}
	ctx = audit.As(ctx, audit.Changes, "NamespaceCreated", "RADOS namespace "+n.String(),
		"created the RADOS namespace %s, because it did not exist", n)
	return n.Client.ChangeRBD(ctx, n.Pool, "", func(rbd ceph.RBD) error {
		if exists, err := rbd.HasNamespace(n.Namespace); exists || err != nil {
			return err
		}
		return rbd.CreateNamespace(n.Namespace)
	})
}

// Contents describes the user data in the namespace. It returns "" only if a listing shows none.
func (n Namespace) Contents(ctx context.Context) (string, error) {
	isData := func(o ceph.Object) bool { return o.Namespace == n.Namespace && !isIndex(o.Name) }
	if object, err := n.Client.FindObject(ctx, n.Pool, isData); object == nil {
		return "", err
	}
	return n.String() + " contains images or other objects; some may be in the trash", nil
}

// Remove removes the namespace. Call it only after Contents has found no data in the same reconcile.
func (n Namespace) Remove(ctx context.Context) error {
	ctx = audit.As(ctx, audit.Deletes, "NamespaceDeleted", "RADOS namespace "+n.String(),
		"removed the empty RADOS namespace %s, because its resource was deleted", n)
	return n.Client.ChangeRBD(ctx, n.Pool, "", func(rbd ceph.RBD) error {
		if exists, err := rbd.HasNamespace(n.Namespace); !exists {
			return err
		}
		return rbd.RemoveNamespace(n.Namespace)
	})
}
