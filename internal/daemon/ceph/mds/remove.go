package mds

import (
	"context"
	"regexp"
	"slices"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// What an MDS, the mgr's modules and the CSI driver keep in the metadata pool of a filesystem with no file.
var metadataObject = regexp.MustCompile(`^([0-9a-f]+\.[0-9a-f]{8}(\.inode)?|mds\d*_.*|snap_db_.*|cephfs_mirror|dir_map_.*|csi\.(volumes|snaps)\.default)$`)

func isNotMetadata(o ceph.Object) bool { return !metadataObject.MatchString(o.Name) }

// Holds says what would be lost with the filesystem. It is "" only if listings prove that it has no file.
// An empty file shows only once Close has written the journal out.
func (f *Filesystem) Holds(ctx context.Context) (string, error) {
	m, err := f.Client.FSMap(ctx)
	if err != nil {
		return "", err
	}
	if entry := m.Find(f.fs.Name); entry != nil {
		var own []int64
		for _, name := range f.fs.PoolNames() {
			own = append(own, f.fs.Status.Pools[name].PoolID)
		}
		if slices.ContainsFunc(append(entry.Map.DataPools, entry.Map.MetadataPool), func(id int64) bool { return !slices.Contains(own, id) }) {
			return "it has pools that the spec does not list", nil
		}
	}
	return f.pools.Holds(ctx)
}

// Close has the ranks write their journals out and stop, and reports whether they have.
// A filesystem that is left like that raises no error, and Ensure opens it again.
func (f *Filesystem) Close(ctx context.Context, r *status.Report) bool {
	m, err := f.Client.FSMap(ctx)
	if r.Failed(err) {
		return false
	}
	entry := m.Find(f.fs.Name)
	if entry == nil {
		return true
	}
	if entry.Map.MaxMDS > 0 && r.Failed(f.Client.SetFS(ctx, f.fs.Name, "down", "true")) {
		return false
	}
	if len(entry.Map.In) > 0 {
		r.Wait("ClosingFilesystem", "waiting for the metadata servers to write their journals out and stop")
		r.Poll()
	}
	return len(entry.Map.In) == 0
}

// Destroy removes a filesystem that is closed, and that Holds has since found empty.
func (f *Filesystem) Destroy(ctx context.Context) error {
	m, err := f.Client.FSMap(ctx)
	if err == nil && m.Find(f.fs.Name) != nil {
		if err = f.Client.RemoveFS(ctx, f.fs.Name); err == nil {
			f.Event("FilesystemDeleted", "deleted the empty filesystem "+f.fs.Name)
		}
	}
	if err != nil {
		return err
	}
	return f.pools.Destroy(ctx)
}
