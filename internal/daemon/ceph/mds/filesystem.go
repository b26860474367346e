// Package mds manages a CephFilesystem: the filesystem, its pools, its metadata servers and its subvolume groups.
package mds

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/pool"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plan"
)

// LabelFilesystem contains the name of the CephFilesystem that an object belongs to.
const LabelFilesystem = "rook_file_system"

// The CSI driver puts volumes in this group by default, but does not create the group.
const defaultGroup = "csi"

// Filesystem manages a CephFilesystem during one reconcile.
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
		Names:    child.LetteredNames(cephv1.ComponentMDS, fs.Name+"-", 2*s.ActiveCount),
		Entity:   scope.Name.String,
		Caps: ceph.Caps{
			"mon": "allow profile mds", "mgr": "allow profile mds", "mds": "allow", "osd": "allow rw tag cephfs *=*",
		},
	}
}

// New returns a Filesystem. The set must have been observed for Child.
func New(set child.Set, fs *cephv1.CephFilesystem) *Filesystem {
	names := fs.PoolNames()
	members := []pool.Member{
		{Name: names[0], Spec: &fs.Spec.MetadataPool.PoolSpec, Field: "spec.metadataPool", IsData: isNotMetadata},
	}
	for i := range fs.Spec.DataPools {
		members = append(members, pool.Member{
			Name: names[i+1], Spec: &fs.Spec.DataPools[i].PoolSpec, Field: fmt.Sprintf("spec.dataPools[%d]", i),
			IsData: func(ceph.Object) bool { return true },
		})
	}
	return &Filesystem{
		fs: fs, Set: set,
		pools: pool.Set{Members: members, Statuses: &fs.Status.Pools, Pool: pool.Pool{
			Client: set.Client, Owners: set.Owners,
			DefaultRoot: set.Cluster.Spec.Storage.CrushRoot(), DefaultApplication: pool.ApplicationFS,
			Stretch: pool.StretchOf(set.Cluster.Object),
		}},
	}
}

func (f *Filesystem) observe(ctx context.Context) (*state, error) {
	m, err := f.Client.FSMap(ctx)
	s := &state{name: f.fs.Name, spec: &f.fs.Spec.MetadataServer, image: f.Builder.Image.Image, snap: f.Snapshot, fsMap: m}
	if entry := m.Find(f.fs.Name); entry != nil {
		s.live = &entry.Map
	}
	return s, err
}

// Ensure takes the filesystem's next steps. It returns the filesystem's entry in the map if clients can use it.
func (f *Filesystem) Ensure(ctx context.Context, r *status.Report) *ceph.FSEntry {
	s, err := f.observe(ctx)
	if r.Failed(err) {
		return nil
	}
	if s.live == nil && f.fs.Spec.DataPools[0].IsErasureCoded() {
		r.Stall("ErasureCodedFirstPool", "spec.dataPools[0] is erasure-coded, but the first data pool stores a small "+
			"object for every file and can never be replaced; put a replicated pool first")
		return nil
	}
	pools, err := f.Client.Pools(ctx)
	if r.Failed(err) || !f.takeOwnership(ctx, s, pools, r) || !f.EnsureKeys(ctx, &f.fs.Status.Cephx, r) {
		return nil
	}
	// The daemons start while the pools are being created.
	f.ensureDaemons(ctx, s, r)
	if !f.checkFixedPools(s.live, pools, r) {
		return nil
	}
	// A dry run does not wait, so that it lists the later steps too.
	poolsExist := f.pools.Ensure(ctx, r) || audit.DryRun(ctx)
	if poolsExist {
		f.attachPools(ctx, s.live, r)
	}
	if audit.DryRun(ctx) && !f.Usable {
		if !f.fs.Status.DefaultGroupCreated {
			audit.Expect(ctx, f.creatingDefaultGroup())
		}
		return cmp.Or(s.fsMap.Find(f.fs.Name), &ceph.FSEntry{})
	}
	if !f.Usable {
		r.Wait("MDSNotActive", "%s", whyNotServing(s.live))
		r.Poll()
		return nil
	}
	if st := &f.fs.Status; !st.DefaultGroupCreated && poolsExist {
		// This step needs a mgr. The filesystem works without a mgr, so a failure only degrades it.
		err := ensureDefaultGroup(audit.With(ctx, f.creatingDefaultGroup()), f.Client, f.fs.Name)
		if st.DefaultGroupCreated = err == nil; err != nil {
			r.Degrade("NoDefaultGroup", "subvolume group %s, which volumes need, cannot be created yet: %v", defaultGroup, err)
			r.After(10 * time.Second)
		}
	}
	r.ReadyMessage = "the filesystem is served by " + status.Count(len(s.live.In), "active metadata server")
	return s.fsMap.Find(f.fs.Name)
}

func (f *Filesystem) creatingDefaultGroup() audit.Action {
	name := "subvolume group " + f.fs.Name + "/" + defaultGroup
	return audit.New(audit.Changes, "SubvolumeGroupChanged", name, "created %s, because the CSI driver needs it", name)
}

func whyNotServing(live *ceph.Filesystem) string {
	switch {
	case live == nil:
		return "the filesystem is being created"
	case len(live.Damaged) > 0:
		return fmt.Sprintf("ranks %v are damaged; repair them with Ceph's tools, then run `ceph mds repaired`", live.Damaged)
	case !live.Flags.Joinable:
		return fmt.Sprintf("the filesystem is marked as failed; run `ceph fs set %s joinable true`", live.Name)
	default:
		return "not every rank has an active metadata server yet"
	}
}

// takeOwnership records this resource as the filesystem's owner. It refuses if the spec names a pool of another
// filesystem, or if a filesystem with this name uses other pools and has never belonged to this resource.
func (f *Filesystem) takeOwnership(ctx context.Context, s *state, pools []ceph.Pool, r *status.Report) bool {
	for _, p := range pools {
		for _, other := range s.fsMap.Filesystems {
			fs := &other.Map
			if fs.Name != f.fs.Name && slices.Contains(f.fs.PoolNames(), p.Name) && slices.Contains(poolsOf(fs), p.ID) {
				r.Stall("NameTaken", "pool %s belongs to filesystem %s; rename the pool in this resource", p.Name, fs.Name)
				return false
			}
		}
	}
	record, err := f.Owners.Owned(ctx, owner.Main(f.fs))
	return !r.Failed(err) && (record != nil || f.checkFixedPools(s.live, pools, r)) &&
		!r.Failed(f.Owners.Set(ctx, owner.Main(f.fs)))
}

// checkFixedPools reports whether the spec names the filesystem's metadata pool and first data pool, which can never
// be replaced. If it does not, no pool may be created or changed.
func (f *Filesystem) checkFixedPools(live *ceph.Filesystem, pools []ceph.Pool, r *status.Report) bool {
	names := f.fs.PoolNames()
	isMetadata := func(p ceph.Pool) bool { return p.ID == live.MetadataPool && p.Name == names[0] }
	isFirstData := func(p ceph.Pool) bool { return p.ID == live.DataPools[0] && slices.Contains(names, p.Name) }
	switch {
	case live != nil && !slices.ContainsFunc(pools, isMetadata):
		r.Stall("PoolsFixed", "the existing filesystem's metadata pool is not %s; "+
			"restore the earlier spec.metadataPool.name and spec.preservePoolNames", names[0])
	case live != nil && !slices.ContainsFunc(pools, isFirstData):
		r.Stall("PoolsFixed", "spec.dataPools lacks the existing filesystem's first data pool; "+
			"restore that entry, with its old name or at its old position")
	default:
		return true
	}
	return false
}

// attachPools creates the filesystem, or adds the data pools that it lacks. It never removes a data pool, because the
// pool may contain files.
func (f *Filesystem) attachPools(ctx context.Context, live *ceph.Filesystem, r *status.Report) {
	fs, names := f.fs.Name, f.fs.PoolNames()
	adding := func(pool string) audit.Action {
		return fsAction(audit.Changes, "DataPoolAdded", fs, "added pool %s to filesystem %s, to match the spec", pool, fs)
	}
	if live == nil {
		ctx := audit.With(ctx, fsAction(audit.Changes, "FilesystemCreated", fs,
			"created filesystem %s, because it did not exist", fs))
		if !scope.Refused(f.Client.CreateFS(ctx, fs, names[0], names[1]), "the filesystem", r) {
			// Otherwise it could use another filesystem's standby, and lose that server when the other is deleted.
			_ = f.set(ctx, setting{"refuse_standby_for_another_fs", "true"})
		}
		for _, name := range names[2:] {
			audit.Expect(ctx, adding(name))
		}
		return
	}
	unlisted := len(live.DataPools)
	for _, name := range names[1:] {
		if slices.Contains(live.DataPools, f.fs.Status.Pools[name].PoolID) {
			unlisted--
		} else {
			scope.Refused(f.Client.AddDataPool(audit.With(ctx, adding(name)), fs, name), "the data pool "+name, r)
		}
	}
	if unlisted > 0 {
		r.Degrade("UnlistedDataPools", "the filesystem has %s that spec.dataPools does not list; "+
			"add each to the spec, or remove it with `ceph fs rm_data_pool`", status.Count(unlisted, "data pool"))
	}
}

// An MDS sometimes needs about twice the size of its cache.
const defaultLimitFactor, defaultRequestFactor = 0.5, 0.8

func (f *Filesystem) ensureDaemons(ctx context.Context, s *state, r *status.Report) {
	ranks := s.planRanks()
	ranks.Run(ctx, r, f.set)

	var daemons []workload.Daemon
	for _, n := range s.restartOrder(f.Names) {
		d := f.Daemon(n, f.newPod(n, s.imageFor(n)))
		d.InCeph = workload.StateOf(s.fsMap.State(n.ID) != "")
		if s.staysStopped(n) {
			d.Desired.Spec.Replicas = new(int32(0))
			r.Wait("RestartHeld", "%s stays stopped until no Deployment or pod of the filesystem has the old image", n)
		}
		daemons = append(daemons, d)
	}
	f.Usable = s.live != nil && s.live.IsAvailable()
	f.Run(ctx, daemons, s.restartsBlocked(), r)

	// The snapshot does not show what this reconcile stops, so it stops one server at most.
	stoppedOne := false
	okToStop := func(n scope.Name) (string, error) { return f.Client.WhyNotStopMDS(ctx, n.ID) }
	f.RemoveSurplus(ctx, child.RemovalHooks{MayStop: func(n scope.Name) bool {
		if stoppedOne {
			return false
		}
		stoppedOne = plan.Decide(r, okToStop, func(answer plan.Objection[scope.Name]) bool { return s.mayStop(n, answer) })
		return stoppedOne
	}}, r)
}

func (f *Filesystem) set(ctx context.Context, s setting) error {
	return f.Client.SetFS(ctx, f.fs.Name, s.name, s.value)
}

func (f *Filesystem) newPod(n scope.Name, image string) *workload.Pod {
	pod := f.Pod(n, nil)
	pod.Container().Image = image
	kube.Annotate(&pod.ObjectMeta, annotationImage, image)
	pod.Flag("mds-join-fs", f.fs.Name)
	if size := cacheSize(&f.fs.Spec.MetadataServer); size > 0 {
		// This is only a default, so the administrator's own setting overrides it.
		pod.Flag("default-mds-cache-memory-limit", strconv.FormatInt(size, 10))
	}
	return pod
}

// cacheSize is 0 if the spec has neither a memory limit nor a memory request.
func cacheSize(s *cephv1.MetadataServerSpec) int64 {
	if limit := s.Resources.Limits.Memory(); !limit.IsZero() {
		return int64(float64(limit.Value()) * cmp.Or(s.CacheMemoryLimitFactor, defaultLimitFactor))
	}
	request := s.Resources.Requests.Memory()
	return int64(float64(request.Value()) * cmp.Or(s.CacheMemoryRequestFactor, defaultRequestFactor))
}

// metadataObject matches what the MDS, the mgr modules and the CSI driver store in an empty filesystem's metadata pool.
var metadataObject = regexp.MustCompile(`^([0-9a-f]+\.[0-9a-f]{8}(\.inode)?|mds\d*_.*|snap_db_.*|cephfs_mirror|` +
	`dir_map_.*|csi\.(volumes|snaps)\.default)$`)

func isNotMetadata(o ceph.Object) bool { return !metadataObject.MatchString(o.Name) }

// IsForeign reports whether this resource has neither created nor adopted its filesystem, and runs no metadata server.
func (f *Filesystem) IsForeign(ctx context.Context) (bool, error) {
	record, err := f.Owners.Owned(ctx, owner.Main(f.fs))
	return err == nil && record == nil && len(f.Snapshot.Deployments) == 0, err
}

// Contents says what would be lost with the filesystem. It returns "" only if listings of the pools prove that there is
// no file. An empty file appears in a listing only after Close has flushed the journals.
func (f *Filesystem) Contents(ctx context.Context) (string, error) {
	s, err := f.observe(ctx)
	if err != nil {
		return "", err
	}
	if s.live != nil {
		own, err := f.pools.OwnIDs(ctx)
		if err != nil {
			return "", err
		}
		if hasOtherPools(s.live, own) {
			return "the filesystem has pools that the spec does not list", nil
		}
	}
	return f.pools.Contents(ctx)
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
