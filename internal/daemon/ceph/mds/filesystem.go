// Package mds runs a CephFilesystem: its pools, its entry in the map, its metadata servers and its subvolume groups.
package mds

import (
	"context"
	"fmt"
	"slices"
	"time"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/pool"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// LabelFilesystem has the filesystem's name on its objects.
const LabelFilesystem = "rook_file_system"

// The CSI driver puts volumes in this group unless it is told otherwise, and does not create it.
const defaultGroup = "csi"

// Filesystem is one pass's view of a CephFilesystem.
type Filesystem struct {
	child.Set
	fs    *cephv1.CephFilesystem
	pools pool.Set
}

// Child describes a filesystem's daemons.
func Child(fs *cephv1.CephFilesystem) child.Spec {
	s := &fs.Spec.MetadataServer
	return child.Spec{
		Owner:    scope.Owner{Object: fs, ChildType: cephv1.ComponentMDS, NameLabel: LabelFilesystem},
		Settings: workload.Settings{PodSettings: s.PodSettings, StartupProbe: s.StartupProbe, LivenessProbe: s.LivenessProbe},
	}
}

// New takes the view that was made for the Child.
func New(set child.Set, fs *cephv1.CephFilesystem) *Filesystem {
	names := fs.PoolNames()
	members := []pool.Member{{Name: names[0], Spec: &fs.Spec.MetadataPool.PoolSpec, Field: "spec.metadataPool", IsData: isNotMetadata}}
	for i := range fs.Spec.DataPools {
		members = append(members, pool.Member{
			Name: names[i+1], Spec: &fs.Spec.DataPools[i].PoolSpec, Field: fmt.Sprintf("spec.dataPools[%d]", i), IsData: func(ceph.Object) bool { return true },
		})
	}
	set.Names, set.Entity = set.Lettered(fs.Name+"-", 2*fs.Spec.MetadataServer.ActiveCount), scope.Name.String
	set.Caps = ceph.Caps{"mon": "allow profile mds", "mgr": "allow profile mds", "mds": "allow", "osd": "allow rw tag cephfs *=*"}
	return &Filesystem{
		fs: fs, Set: set,
		pools: pool.Set{Members: members, Statuses: &fs.Status.Pools, Pool: pool.Pool{
			Client: set.Client, Owners: set.Owners, DefaultRoot: set.Cluster.Spec.Storage.CrushRoot(), DefaultApplication: pool.ApplicationFS,
		}},
	}
}

// Ensure takes the filesystem's next steps, and returns its entry if it serves.
func (f *Filesystem) Ensure(ctx context.Context, r *status.Report) *ceph.FSEntry {
	m, err := f.Client.FSMap(ctx)
	if r.Failed(err) {
		return nil
	}
	entry := m.Find(f.fs.Name)
	if entry == nil && f.fs.Spec.DataPools[0].IsErasureCoded() {
		r.Stall("ErasureCodedFirstPool", "spec.dataPools[0] is erasure-coded; it would keep a small object for every file and could never be replaced, so put a replicated pool first")
		return nil
	}
	var live *ceph.Filesystem
	if entry != nil {
		live = &entry.Map
	}
	if !f.mayManage(ctx, m, live, r) || !f.EnsureKeys(ctx, &f.fs.Status.Cephx, r) {
		return nil
	}
	// The daemons start while the pools are made.
	f.ensureDaemons(ctx, m, live, r)
	if live != nil && !f.samePools(ctx, live, r) {
		return nil
	}
	poolsExist := f.pools.Ensure(ctx, r)
	if poolsExist {
		f.attach(ctx, live, r)
	}
	if !f.Usable {
		r.Wait("MDSNotActive", "%s", whyNotServing(live))
		r.Poll()
		return nil
	}
	if st := &f.fs.Status; !st.DefaultGroupCreated && poolsExist && live.Serves() {
		// This needs the mgr, and the filesystem does not.
		err := ensureDefaultGroup(ctx, f.Client, f.fs.Name)
		if st.DefaultGroupCreated = err == nil; err != nil {
			r.Degrade("NoDefaultGroup", "the subvolume group %s, which volumes need, cannot be made yet: %v", defaultGroup, err)
			r.After(10 * time.Second)
		}
	}
	r.ReadyMessage = fmt.Sprintf("the filesystem is served by %s", status.Count(len(live.In), "active metadata server"))
	return entry
}

func whyNotServing(live *ceph.Filesystem) string {
	switch {
	case live == nil:
		return "the filesystem is being created"
	case len(live.Damaged) > 0:
		return fmt.Sprintf("the ranks %v are damaged; repair them with Ceph's tools, and run `ceph mds repaired`", live.Damaged)
	case !live.Flags.Joinable:
		return fmt.Sprintf("the filesystem was failed by hand; run `ceph fs set %s joinable true`", live.Name)
	default:
		return "not every rank has an active metadata server yet"
	}
}

// mayManage records the filesystem as this resource's, unless the spec names pools of another filesystem, or a filesystem
// of this name exists on other pools and was never this resource's.
func (f *Filesystem) mayManage(ctx context.Context, m *ceph.FSMap, live *ceph.Filesystem, r *status.Report) bool {
	pools, err := f.Client.Pools(ctx)
	if r.Failed(err) {
		return false
	}
	for _, p := range pools {
		for _, other := range m.Filesystems {
			if fs := &other.Map; fs.Name != f.fs.Name && slices.Contains(f.fs.PoolNames(), p.Name) && (fs.MetadataPool == p.ID || slices.Contains(fs.DataPools, p.ID)) {
				r.Stall("NameTaken", "the pool %s belongs to the filesystem %s; give the pool another name in this resource", p.Name, fs.Name)
				return false
			}
		}
	}
	record, err := f.Owners.Owned(ctx, owner.Main(f.fs))
	if r.Failed(err) || (record == nil && live != nil && !f.samePools(ctx, live, r)) {
		return false
	}
	return !r.Failed(f.Owners.Set(ctx, owner.Main(f.fs)))
}

// samePools reports whether the spec names the two pools that a filesystem keeps for life. If not, no pool is made or changed.
func (f *Filesystem) samePools(ctx context.Context, live *ceph.Filesystem, r *status.Report) bool {
	first, found := false, map[string]int64{}
	for _, m := range f.pools.Members {
		p, err := f.Client.Pool(ctx, m.Name)
		if r.Failed(err) {
			return false
		}
		if p != nil {
			found[m.Name], first = p.ID, first || p.ID == live.DataPools[0]
		}
	}
	switch metadata := f.pools.Members[0].Name; {
	case found[metadata] != live.MetadataPool:
		r.Stall("PoolsFixed", "the filesystem exists, and its metadata pool is not %s; put spec.metadataPool.name and spec.preservePoolNames back", metadata)
	case !first:
		r.Stall("PoolsFixed", "the filesystem exists, and spec.dataPools lacks its first data pool; put that entry back, under its old name or in its old place")
	default:
		return true
	}
	return false
}

// attach creates the filesystem, or adds the data pools that it lacks. It never takes one away: files may be in it.
func (f *Filesystem) attach(ctx context.Context, live *ceph.Filesystem, r *status.Report) {
	names := f.fs.PoolNames()
	if live == nil {
		if !scope.Refused(f.Client.CreateFS(ctx, f.fs.Name, names[0], names[1]), "the filesystem", r) {
			audit.Note(ctx, "FilesystemCreated", "", "%s", "created the filesystem "+f.fs.Name)
			// Otherwise it could borrow another filesystem's standby, and lose it when that one is deleted.
			_ = f.Client.SetFS(ctx, f.fs.Name, "refuse_standby_for_another_fs", "true")
		}
		return
	}
	listed := 0
	for _, name := range names[1:] {
		if slices.Contains(live.DataPools, f.fs.Status.Pools[name].PoolID) {
			listed++
		} else if !scope.Refused(f.Client.AddDataPool(ctx, f.fs.Name, name), "the data pool "+name, r) {
			audit.Note(ctx, "DataPoolAdded", "", "%s", "added the data pool "+name)
		}
	}
	if extra := len(live.DataPools) - listed; extra > 0 {
		r.Degrade("UnlistedDataPools", "the filesystem has %s that spec.dataPools lacks, and keeps them; list them, or remove them with `ceph fs rm_data_pool`", status.Count(extra, "data pool"))
	}
}
