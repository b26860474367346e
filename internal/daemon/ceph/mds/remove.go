package mds

import (
	"context"
	"regexp"
	"slices"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// What an MDS, the mgr's modules and the CSI driver keep in the metadata pool of a filesystem with no file.
var metadataObject = regexp.MustCompile(`^([0-9a-f]+\.[0-9a-f]{8}(\.inode)?|mds\d*_.*|snap_db_.*|cephfs_mirror|dir_map_.*|csi\.(volumes|snaps)\.default)$`)

func isNotMetadata(o ceph.Object) bool { return !metadataObject.MatchString(o.Name) }

// IsForeign reports whether this resource has neither created nor adopted its filesystem, and runs no metadata server.
func (f *Filesystem) IsForeign(ctx context.Context) (bool, error) {
	record, err := f.Owners.Owned(ctx, owner.Main(f.fs))
	return err == nil && record == nil && len(f.Snapshot.Deployments) == 0, err
}

// Holds says what would be lost with the filesystem. It is "" only if listings prove that it has no file.
// An empty file shows only once Close has written the journal out.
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
		if slices.ContainsFunc(append(entry.Map.DataPools, entry.Map.MetadataPool), func(id int64) bool { return !slices.Contains(own, id) }) {
			return "it has pools that the spec does not list", nil
		}
	}
	return f.pools.Holds(ctx)
}

// Closing says how far Close has come.
type Closing int

// The states of Close.
const (
	StillOpen Closing = iota
	// NeedsServers says that ranks have a journal to write out, and that their Deployments are missing. Ensure creates those.
	NeedsServers
	Closed
)

// Close has the ranks write their journals out and stop.
// A filesystem that is left like that raises no error, and Ensure opens it again.
func (f *Filesystem) Close(ctx context.Context, r *status.Report) Closing {
	m, err := f.Client.FSMap(ctx)
	if r.Failed(err) {
		return StillOpen
	}
	entry := m.Find(f.fs.Name)
	if entry == nil {
		return Closed
	}
	if len(entry.Map.In) > 0 {
		r.Wait("ClosingFilesystem", "waiting for the metadata servers to write their journals out and stop")
		r.Poll()
		if len(f.Snapshot.Deployments) < len(f.Names) {
			return NeedsServers
		}
	}
	if (entry.Map.MaxMDS > 0 && r.Failed(f.Client.SetFS(ctx, f.fs.Name, "down", "true"))) || len(entry.Map.In) > 0 {
		return StillOpen
	}
	return Closed
}

// Destroy removes a filesystem that is closed, and that Holds has since found empty.
func (f *Filesystem) Destroy(ctx context.Context) error {
	m, err := f.Client.FSMap(ctx)
	if err == nil && m.Find(f.fs.Name) != nil {
		if err = f.Client.RemoveFS(ctx, f.fs.Name); err == nil {
			audit.Note(ctx, "FilesystemDeleted", "", "%s", "deleted the empty filesystem "+f.fs.Name)
		}
	}
	if err != nil {
		return err
	}
	return f.pools.Destroy(ctx)
}
