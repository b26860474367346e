package pool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-logr/logr"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
)

// isIndex tells the indexes that are kept even where there is no image from users' objects.
// Every image, in the trash too, has objects of its own besides these.
func isIndex(name string) bool {
	return strings.HasPrefix(name, "rbd_mirror_instance.") || slices.Contains([]string{
		"rbd_info", "rbd_directory", "rbd_trash", "rbd_children", "rbd_namespace", "rbd_task", "rbd_group_directory",
		"rbd_mirroring", "rbd_mirror_leader", "rbd_trash_purge_schedule", "rbd_mirror_snapshot_schedule",
		"csi.volumes.default", "csi.snaps.default",
	}, name)
}

// IsData tells users' objects in a block pool from the bookkeeping of RBD and of the CSI driver.
// A RADOS namespace counts even when it is empty, and has a directory until it is removed.
func IsData(o ceph.Object) bool {
	return !isIndex(o.Name) || (o.Namespace != "" && o.Name == "rbd_directory")
}

// Own reads the pool; nil if it is gone, or if this resource has not created or adopted the pool that now has the name.
func (p *Pool) Own(ctx context.Context) (*ceph.Pool, error) {
	record, err := p.Owners.Owned(ctx, owner.Pool(p.Name))
	if record == nil {
		return nil, err
	}
	live, err := p.Client.Pool(ctx, p.Name)
	if err != nil || live == nil || live.ID != cmp.Or(record.PoolID, p.Status.PoolID) {
		return nil, err
	}
	return live, nil
}

// Holds says what is in the pool. It is "" only if a listing proves it empty.
func (p *Pool) Holds(ctx context.Context, live *ceph.Pool, isData func(ceph.Object) bool) (string, error) {
	if len(live.Snapshots) > 0 {
		return fmt.Sprintf("the snapshot %q", live.Snapshots[0].Name), nil
	}
	// The statistics lag by seconds, so only a listing will do.
	object, err := p.Client.FindObject(ctx, p.Name, isData)
	switch {
	case err != nil || object == nil:
		return "", err
	case object.Namespace != "":
		return fmt.Sprintf("objects in the RADOS namespace %q", object.Namespace), nil
	case strings.HasPrefix(object.Name, "rbd_"):
		return "RBD images, or their data; some may be in the trash", nil
	default:
		return fmt.Sprintf("objects such as %q", object.Name), nil
	}
}

// Destroy deletes the resource's own pool, which Holds has just found empty, with its CRUSH rules, profiles and record.
func (p *Pool) Destroy(ctx context.Context) error {
	record, err := p.Owners.Owned(ctx, owner.Pool(p.Name))
	if record == nil {
		return err
	}
	live, err := p.Own(ctx)
	if err != nil {
		return err
	}
	if live != nil {
		if err := p.Client.DestroyPool(ctx, p.Name); err != nil {
			return err
		}
		audit.Note(ctx, "PoolDeleted", "", "%s", "deleted the empty pool "+p.Name)
	}

	// Ceph refuses these while another pool uses them, and leaving them does no harm.
	var leftover error
	for _, rule := range record.CrushRules {
		leftover = errors.Join(leftover, p.Client.RemoveRule(ctx, rule))
	}
	for _, profile := range record.ErasureCodeProfiles {
		leftover = errors.Join(leftover, p.Client.RemoveErasureCode(ctx, profile))
	}
	if leftover != nil {
		logr.FromContextOrDiscard(ctx).Info("left the deleted pool's rule or profile in place", "cause", leftover.Error())
	}
	return p.Owners.Remove(ctx, owner.Pool(p.Name))
}
