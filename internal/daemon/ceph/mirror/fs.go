package mirror

import (
	"context"
	"errors"
	"slices"
	"time"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const infoFSSecret = "fsMirrorBootstrapPeerSecretName"

// snapshots is the mirroring of one filesystem.
type snapshots struct {
	*Site
	servers *child.Set
	fs      *cephv1.CephFilesystem
	r       *status.Report
}

func (s *snapshots) secret() string { return "fs-peer-token-" + s.fs.Name }

// EnsureFilesystem mirrors a filesystem that serves as its spec says. Mirroring that the operator did not switch on is left alone.
func (s *Site) EnsureFilesystem(ctx context.Context, servers *child.Set, fs *cephv1.CephFilesystem, live *ceph.FSEntry, r *status.Report) {
	m, spec := &snapshots{s, servers, fs, r}, &fs.Spec.Mirroring
	if !spec.Enabled {
		if fs.Status.Info[infoFSSecret] != "" {
			m.disable(ctx, live)
		}
		return
	}
	if !m.ensureModules(ctx) || (live.Mirror == nil && r.Failed(s.Client.SetFSMirroring(ctx, fs.Name, true))) {
		return
	}
	fs.Status.Info = map[string]string{infoFSSecret: m.secret()}
	user, err := s.Client.EnsureUser(ctx, owner.FSPeerUser(fs.Name).Name, ceph.Caps{
		"mon": "allow r fsname=" + fs.Name, "mds": "allow rwps fsname=" + fs.Name, "osd": "allow rw tag cephfs data=" + fs.Name,
	})
	published := !r.Failed(err) && !r.Failed(servers.Owners.Set(ctx, owner.FSPeerUser(fs.Name))) &&
		s.publish(ctx, m.secret(), "fs", fs.Name, token{User: user.Entity, Key: user.Key, Filesystem: fs.Name, SiteName: s.Cluster.Status.Ceph.FSID}, r)
	if tokens, all := s.readTokens(ctx, spec.Peers.Names(), false, r); all && published {
		m.ensurePeer(ctx, tokens, live)
	}
	m.ensureSchedules(ctx, spec)
	m.describe(ctx, live)
}

// ensureModules reports whether the mgr has loaded the two that mirroring needs.
func (s *snapshots) ensureModules(ctx context.Context) bool {
	m, err := s.Client.MgrMap(ctx)
	if s.r.Failed(err) {
		return false
	}
	missing := slices.DeleteFunc([]string{"mirroring", "snap_schedule"}, func(name string) bool { return slices.Contains(m.Enabled, name) || m.IsAlwaysOn(name) })
	for _, name := range missing {
		if slices.ContainsFunc(s.Cluster.Spec.Mgr.Modules, func(listed cephv1.MgrModule) bool { return listed.Name == name && !listed.Enabled }) {
			s.r.Stall("ModuleDisabled", "spec.mirroring needs the mgr module %s, which the CephCluster's spec.mgr.modules disables; change one of the two", name)
			return false
		}
	}
	if len(missing) == 0 && m.Available {
		return true
	}
	s.r.Failed(errors.Join(ceph.Together(missing, func(name string) error { return s.Client.EnableModule(ctx, name, false) })...))
	s.r.Wait("MgrStarting", "the mgr is loading the modules for mirroring")
	s.r.Poll()
	return false
}

func (s *snapshots) ensureSchedules(ctx context.Context, spec *cephv1.FSMirroringSpec) bool {
	var (
		name, applied = s.fs.Name, &s.fs.Status.MirroringApplied
		schedules     []cephv1.SnapshotSchedule
		retention     []cephv1.SnapshotRetention
		dirs          []string
	)
	for _, schedule := range spec.SnapshotSchedules {
		schedules, dirs = append(schedules, schedule.Normal()), append(dirs, schedule.Normal().Path)
	}
	for _, keep := range spec.SnapshotRetention {
		retention = append(retention, keep.Normal())
	}
	dirs = slices.Compact(slices.Sorted(slices.Values(dirs)))
	live, err := s.schedules(ctx, dirs)
	if s.r.Failed(err) {
		return false
	}
	did := func(what string, err error) bool {
		if err != nil {
			s.r.Degrade("ScheduleNotApplied", "Ceph refuses %s: %v", what, err)
		}
		return err == nil
	}

	ok := converge(&applied.Schedules, schedules, func(want cephv1.SnapshotSchedule) bool {
		return !slices.Contains(live, cephv1.FSSchedule{FS: name, Path: want.Path, Schedule: want.Interval})
	}, func(add cephv1.SnapshotSchedule) bool {
		// Ceph would add a second schedule for one with no start time.
		known := add.StartTime == "" && slices.Contains(live, cephv1.FSSchedule{FS: name, Path: add.Path, Schedule: add.Interval})
		return known || did("the schedule for "+add.Path, s.Client.AddFSSchedule(ctx, name, add))
	}, func(old cephv1.SnapshotSchedule) bool {
		live = slices.DeleteFunc(live, func(l cephv1.FSSchedule) bool { return l.Path == old.Path && l.Schedule == old.Interval })
		// Ceph drops a directory's retention with its last schedule.
		applied.Retention = slices.DeleteFunc(applied.Retention, func(keep cephv1.SnapshotRetention) bool {
			return keep.Path == old.Path && s.Client.RemoveFSRetention(ctx, name, keep) == nil
		})
		return did("to remove the schedule for "+old.Path, s.Client.RemoveFSSchedule(ctx, name, old))
	}) && converge(&applied.Retention, retention, nil, func(add cephv1.SnapshotRetention) bool {
		// It may be there from a pass whose status was lost, and Ceph refuses it twice.
		_ = s.Client.RemoveFSRetention(ctx, name, add)
		return did("the retention for "+add.Path, s.Client.AddFSRetention(ctx, name, add))
	}, func(old cephv1.SnapshotRetention) bool {
		return did("to remove the retention for "+old.Path, s.Client.RemoveFSRetention(ctx, name, old))
	})
	if live, err = s.schedules(ctx, dirs); !s.r.Failed(err) {
		s.fs.Status.SnapshotScheduleStatus = stamp(s.fs.Status.SnapshotScheduleStatus, &cephv1.FSScheduleStatus{SnapshotSchedules: live},
			func(st *cephv1.FSScheduleStatus) *cephv1.CheckedAt { return &st.CheckedAt })
	}

	if len(spec.Peers.Names()) == 0 {
		dirs = nil
	}
	return converge(&applied.Directories, dirs, nil, func(dir string) bool {
		return did("to mirror "+dir, s.Client.MirrorDirectory(ctx, name, dir))
	}, func(dir string) bool {
		return did("to stop mirroring "+dir, s.Client.UnmirrorDirectory(ctx, name, dir))
	}) && ok
}

func (s *snapshots) schedules(ctx context.Context, dirs []string) (all []cephv1.FSSchedule, err error) {
	for _, dir := range dirs {
		found, err := s.Client.FSSchedules(ctx, s.fs.Name, dir)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func (s *snapshots) describe(ctx context.Context, live *ceph.FSEntry) {
	st := &s.fs.Status
	if !recheck(s.fs.Spec.StatusCheck.Mirror, s.r) {
		st.MirroringStatus = nil
		return
	}
	daemons, err := s.Client.FSMirrorDaemons(ctx)
	if s.r.Failed(err) {
		return
	}
	for i := range daemons {
		daemons[i].Filesystems = slices.DeleteFunc(daemons[i].Filesystems, func(fs cephv1.MirroredFilesystem) bool { return fs.Name != s.fs.Name })
	}
	if len(daemons) == 0 && live.Mirror != nil && len(live.Mirror.Peers) > 0 {
		s.r.Degrade("NoMirrorDaemon", "no snapshot is sent to the peer, as no mirror daemon runs; create a CephFilesystemMirror")
		s.r.After(10 * time.Second)
	}
	st.MirroringStatus = stamp(st.MirroringStatus, &cephv1.FSMirroringStatus{DaemonsStatus: daemons}, func(st *cephv1.FSMirroringStatus) *cephv1.CheckedAt { return &st.CheckedAt })
}

// disable undoes what the operator set up. Snapshots stay, here and at the peer.
func (s *snapshots) disable(ctx context.Context, live *ceph.FSEntry) {
	if !s.ensureSchedules(ctx, &cephv1.FSMirroringSpec{}) || !s.ensurePeer(ctx, nil, live) ||
		(live.Mirror != nil && s.r.Failed(s.Client.SetFSMirroring(ctx, s.fs.Name, false))) ||
		s.r.Failed(errors.Join(s.unpublish(ctx, s.secret()), s.servers.Owners.RemoveUser(ctx, owner.FSPeerUser(s.fs.Name)))) {
		return
	}
	audit.Note(ctx, "MirroringChanged", "", "%s", "the filesystem is no longer mirrored")
	st := &s.fs.Status
	st.Info, st.MirroringStatus, st.SnapshotScheduleStatus = nil, nil, nil
}
