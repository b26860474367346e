package pool

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
)

// isIndex reports whether RBD or the CSI driver keeps an object even in a pool without images.
// Every image, in the trash too, has other objects as well.
func isIndex(name string) bool {
	return strings.HasPrefix(name, "rbd_mirror_instance.") || slices.Contains([]string{
		"rbd_info", "rbd_directory", "rbd_trash", "rbd_children", "rbd_namespace", "rbd_task", "rbd_group_directory",
		"rbd_mirroring", "rbd_mirror_leader", "rbd_trash_purge_schedule", "rbd_mirror_snapshot_schedule",
		"csi.volumes.default", "csi.snaps.default",
	}, name)
}

// IsData reports whether an object of a block pool is user data. The directory of a RADOS namespace counts as data,
// so that even an empty namespace blocks the deletion of its pool.
func IsData(o ceph.Object) bool {
	return !isIndex(o.Name) || (o.Namespace != "" && o.Name == "rbd_directory")
}

// isOwn reports whether a pool is the pool that a resource has created or adopted, and not a later pool with the same
// name. The record is nil if the resource does not own the name. A record of format version 1 has no pool ID.
func isOwn(live *ceph.Pool, record *owner.Record, idInStatus int64) bool {
	return live != nil && record != nil && live.ID == cmp.Or(record.PoolID, idInStatus)
}

// describeData says what blocks the deletion of a pool, given the first object with user data that a listing has
// found. It returns "" if the pool may be deleted.
func describeData(live *ceph.Pool, found *ceph.Object) string {
	contains := "the pool " + live.Name + " contains "
	switch {
	case len(live.Snapshots) > 0:
		return contains + fmt.Sprintf("the snapshot %q", live.Snapshots[0].Name)
	case found == nil:
		return ""
	case found.Namespace != "":
		return contains + fmt.Sprintf("objects in the RADOS namespace %q", found.Namespace)
	case strings.HasPrefix(found.Name, "rbd_"):
		return contains + "RBD images, or their data; some may be in the trash"
	default:
		return contains + fmt.Sprintf("objects such as %q", found.Name)
	}
}
