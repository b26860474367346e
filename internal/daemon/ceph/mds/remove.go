package mds

import (
	"context"
	"regexp"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// metadataObject matches what the MDS, the mgr modules and the CSI driver store in an empty filesystem's metadata pool.
var metadataObject = regexp.MustCompile(`^([0-9a-f]+\.[0-9a-f]{8}(\.inode)?|mds\d*_.*|snap_db_.*|cephfs_mirror|` +
	`dir_map_.*|csi\.(volumes|snaps)\.default)$`)

func isNotMetadata(o ceph.Object) bool { return !metadataObject.MatchString(o.Name) }

// IsForeign reports whether this resource has neither created nor adopted its filesystem, and runs no metadata server.
func (f *Filesystem) IsForeign(ctx context.Context) (bool, error) {
	record, err := f.Owners.Owned(ctx, owner.Main(f.fs))
	return err == nil && record == nil && len(f.Snapshot.Deployments) == 0, err
}

// Holds says what would be lost with the filesystem. It returns "" only if listings of the pools prove that there is
// no file. An empty file appears in a listing only after Close has flushed the journals.
func (f *Filesystem) Holds(ctx context.Context) (string, error) {
	m, err := f.Client.FSMap(ctx)
	if err != nil {
		return "", err
	}
	if entry := m.Find(f.fs.Name); entry != nil {
		own, err := f.pools.OwnIDs(ctx)
		if err != nil {
			return "", err
		}
		if hasOtherPools(&entry.Map, own) {
			return "the filesystem has pools that the spec does not list", nil
		}
	}
	return f.pools.Holds(ctx)
}

// Close takes the filesystem down: the ranks flush their journals and stop. This raises no health error in Ceph, and
// Ensure would bring the filesystem up again.
func (f *Filesystem) Close(ctx context.Context, r *status.Report) Closing {
	s, err := f.observe(ctx)
	if r.Failed(err) {
		return StillOpen
	}
	p, result := s.planDown(len(f.Names))
	if !p.Run(ctx, r, f.set) {
		return StillOpen
	}
	return result
}

// Destroy removes the filesystem and its pools. Call it only after Close has returned Closed, and Holds has then
// found no data.
func (f *Filesystem) Destroy(ctx context.Context) error {
	s, err := f.observe(ctx)
	if err == nil && s.live != nil {
		err = f.Client.RemoveFS(audit.With(ctx, fsAction(audit.Deletes, "FilesystemDeleted", s.name,
			"removed filesystem %s, because it is empty and its CephFilesystem is being deleted", s.name)), s.name)
	}
	if err != nil {
		return err
	}
	return f.pools.Destroy(ctx)
}
