package mds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const noQuota = "infinite"

// Serving returns a filesystem that can be asked about its groups: the mgr would hang otherwise. If it is nil, the report says why.
func Serving(ctx context.Context, client *ceph.Client, fs string, r *status.Report) (live *ceph.Filesystem, exists bool) {
	m, err := client.FSMap(ctx)
	if r.Failed(err) {
		return nil, true
	}
	entry := m.Find(fs)
	if entry == nil || !entry.Map.Serves() {
		r.Wait("WaitingForFilesystem", "waiting for the filesystem %s to be served", fs)
		r.Poll()
		return nil, entry != nil
	}
	return &entry.Map, true
}

// readGroup restarts a mgr that still has its session from before the filesystem was closed. No volume could be made otherwise.
func readGroup(ctx context.Context, client *ceph.Client, g ceph.Group) (*ceph.GroupInfo, error) {
	info, err := client.Group(ctx, g)
	if !errors.Is(err, ceph.ErrMgrEvicted) {
		return info, err
	}
	m, errMgr := client.MgrMap(ctx)
	if errMgr == nil {
		errMgr = client.FailMgr(ctx, m.Active)
	}
	return nil, errors.Join(fmt.Errorf("%w, and is being restarted", err), errMgr)
}

// GroupHolds says what is in a group. It is "" if that has no subvolume, or is gone.
func GroupHolds(ctx context.Context, client *ceph.Client, obj *cephv1.CephFilesystemSubVolumeGroup) (string, error) {
	if info, err := readGroup(ctx, client, GroupOf(obj)); info == nil {
		return "", err
	}
	subvolumes, err := client.Subvolumes(ctx, GroupOf(obj))
	if len(subvolumes) == 0 {
		return "", err
	}
	return "the group holds " + status.Count(len(subvolumes), "subvolume"), nil
}

func ensureDefaultGroup(ctx context.Context, client *ceph.Client, fs string) error {
	g := ceph.Group{FS: fs, Name: defaultGroup}
	if info, err := readGroup(ctx, client, g); info != nil || err != nil {
		return err
	}
	return client.CreateGroup(ctx, g, "")
}

// GroupOf names a resource's group.
func GroupOf(g *cephv1.CephFilesystemSubVolumeGroup) ceph.Group {
	return ceph.Group{FS: g.Spec.FilesystemName, Name: g.GroupName()}
}

// EnsureGroup keeps a subvolume group of a filesystem that serves, and reports whether it could.
// What left the spec is undone; what it never had stays.
func EnsureGroup(ctx context.Context, client *ceph.Client, obj *cephv1.CephFilesystemSubVolumeGroup, fs *ceph.Filesystem, r *status.Report) bool {
	g, set := GroupOf(obj), kube.Merge(obj.Status.Info)
	obj.Status.Info = set
	live, err := readGroup(ctx, client, g)
	if r.Failed(err) {
		return false
	}
	pool := obj.Spec.DataPoolName
	if pool == "" && set["dataPool"] != "" {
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
			delete(set, "pinning")
		}
		if live, err = readGroup(ctx, client, g); r.Failed(err) || live == nil {
			return false
		}
	}
	note(set, "dataPool", obj.Spec.DataPoolName)

	quota := ""
	if q := obj.Spec.Quota; q != nil && q.Sign() > 0 {
		quota = strconv.FormatInt(q.Value(), 10)
	}
	want, managed := cmp.Or(quota, noQuota), obj.Spec.Quota != nil || set["quota"] != ""
	if managed && strings.Trim(string(live.Quota), `"`) != want && scope.Refused(client.ResizeGroup(ctx, g, want), "spec.quota", r) {
		return false
	}
	note(set, "quota", quota)

	// Ceph has no command to read a pin back.
	if pin, value := pinning(&obj.Spec.Pinning); set["pinning"] != pin+"="+value {
		old, _, _ := strings.Cut(set["pinning"], "=")
		off := map[string]string{"export": "-1", "distributed": "0", "random": "0"}[old]
		if (off != "" && old != pin && r.Failed(client.PinGroup(ctx, g, old, off))) || scope.Refused(client.PinGroup(ctx, g, pin, value), "spec.pinning", r) {
			return false
		}
		set["pinning"] = pin + "=" + value
	}
	r.ReadyMessage = fmt.Sprintf("the group %s exists in the filesystem %s", g.Name, g.FS)
	return true
}

func note(info map[string]string, key, value string) {
	if info[key] = value; value == "" {
		delete(info, key)
	}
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
