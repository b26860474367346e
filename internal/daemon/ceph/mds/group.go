package mds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const noQuota = "infinite"

// ActiveFilesystem returns a filesystem only if all its ranks are active, because the mgr would otherwise hang on a
// command
// about its subvolume groups. If it returns nil, the report says why.
func ActiveFilesystem(
	ctx context.Context, client *ceph.Client, fs string, r *status.Report,
) (_ *ceph.Filesystem, exists bool) {
	m, err := client.FSMap(ctx)
	if r.Failed(err) {
		return nil, true
	}
	entry := m.Find(fs)
	if entry == nil || !entry.Map.IsAvailable() {
		r.Wait("WaitingForFilesystem", "waiting for filesystem %s to become active", fs)
		r.Poll()
		return nil, entry != nil
	}
	return &entry.Map, true
}

// readGroup reads a group. If the mgr's session was evicted when the filesystem was taken down, readGroup restarts the
// mgr, because no volume can be created until then.
func readGroup(ctx context.Context, client *ceph.Client, g ceph.SubvolumeGroup) (*ceph.SubvolumeGroupInfo, error) {
	info, err := client.Group(ctx, g)
	if !errors.Is(err, ceph.ErrMgrSessionEvicted) {
		return info, err
	}
	m, errMgr := client.MgrMap(ctx)
	if errMgr == nil {
		errMgr = client.FailMgr(audit.As(ctx, audit.Restarts, "MgrFailedOver", "mgr."+m.Active,
			"failed mgr.%s over, because filesystem %s has evicted its session", m.Active, g.FS), m.Active)
	}
	return nil, errors.Join(fmt.Errorf("%w, and is being restarted", err), errMgr)
}

// GroupContents says what a group contains. It returns "" if the group has no subvolume, or does not exist.
func GroupContents(ctx context.Context, client *ceph.Client, obj *cephv1.CephFilesystemSubVolumeGroup) (string, error) {
	if info, err := readGroup(ctx, client, GroupOf(obj)); info == nil {
		return "", err
	}
	subvolumes, err := client.Subvolumes(ctx, GroupOf(obj))
	if len(subvolumes) == 0 {
		return "", err
	}
	return "the group contains " + status.Count(len(subvolumes), "subvolume"), nil
}

func ensureDefaultGroup(ctx context.Context, client *ceph.Client, fs string) error {
	g := ceph.SubvolumeGroup{FS: fs, Name: defaultGroup}
	if info, err := readGroup(ctx, client, g); info != nil || err != nil {
		return err
	}
	return client.CreateGroup(ctx, g, "")
}

// GroupOf names the subvolume group of a resource.
func GroupOf(g *cephv1.CephFilesystemSubVolumeGroup) ceph.SubvolumeGroup {
	return ceph.SubvolumeGroup{FS: g.Spec.FilesystemName, Name: g.GroupName()}
}

// EnsureGroup creates or updates a subvolume group of an active filesystem, and reports whether that worked.
// A setting that is removed from the spec is undone. A setting that the spec never had is left alone.
func EnsureGroup(
	ctx context.Context, client *ceph.Client, obj *cephv1.CephFilesystemSubVolumeGroup, fs *ceph.Filesystem,
	r *status.Report,
) bool {
	g, applied := GroupOf(obj), kube.Merge(obj.Status.Info)
	obj.Status.Info = applied
	defer maps.DeleteFunc(applied, func(_, value string) bool { return value == "" })
	name := "subvolume group " + g.FS + "/" + g.Name
	ctx = audit.As(ctx, audit.Changes, "SubvolumeGroupChanged", name, "created or updated %s, to match the spec", name)
	live, err := readGroup(ctx, client, g)
	if r.Failed(err) {
		return false
	}
	pool := obj.Spec.DataPoolName
	if pool == "" && applied["dataPool"] != "" {
		m, err := client.OSDMap(ctx)
		if r.Failed(err) {
			return false
		}
		pool = m.PoolName(fs.DataPools[0])
	}
	if live == nil || (pool != "" && live.DataPool != pool) {
		if scope.Refused(client.CreateGroup(ctx, g, pool), "the group with spec.dataPoolName", r) {
			return false
		}
		if live == nil {
			delete(applied, "pinning")
		}
		if live, err = readGroup(ctx, client, g); audit.DryRun(ctx) {
			live = cmp.Or(live, &ceph.SubvolumeGroupInfo{})
		}
		if r.Failed(err) || live == nil {
			return false
		}
	}
	applied["dataPool"] = obj.Spec.DataPoolName

	quota := ""
	if q := obj.Spec.Quota; q != nil && q.Sign() > 0 {
		quota = strconv.FormatInt(q.Value(), 10)
	}
	want, managed := cmp.Or(quota, noQuota), obj.Spec.Quota != nil || applied["quota"] != ""
	differs := managed && strings.Trim(string(live.Quota), `"`) != want
	if differs && scope.Refused(client.ResizeGroup(ctx, g, want), "spec.quota", r) {
		return false
	}
	applied["quota"] = quota

	// Ceph has no command to read a pin back.
	if pin, value := pinning(&obj.Spec.Pinning); applied["pinning"] != pin+"="+value {
		old, _, _ := strings.Cut(applied["pinning"], "=")
		off := map[string]string{"export": "-1", "distributed": "0", "random": "0"}[old]
		if (off != "" && old != pin && r.Failed(client.PinGroup(ctx, g, old, off))) ||
			scope.Refused(client.PinGroup(ctx, g, pin, value), "spec.pinning", r) {
			return false
		}
		applied["pinning"] = pin + "=" + value
	}
	r.ReadyMessage = fmt.Sprintf("subvolume group %s exists in filesystem %s", g.Name, g.FS)
	return true
}

func pinning(p *cephv1.Pinning) (pin, value string) {
	switch {
	case p.Export != nil:
		return "export", fmt.Sprint(*p.Export)
	case p.Random != nil:
		return "random", strconv.FormatFloat(*p.Random, 'f', -1, 64)
	default:
		return "distributed", fmt.Sprint(ptr.Deref(p.Distributed, 1))
	}
}
