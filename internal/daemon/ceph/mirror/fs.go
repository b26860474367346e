package mirror

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const infoFSSecret = "fsMirrorBootstrapPeerSecretName"

// fsMirror manages the mirroring of one filesystem.
type fsMirror struct {
	*Site
	servers *child.Set
	fs      *cephv1.CephFilesystem
	r       *status.Report
}

func (s *fsMirror) secret() string { return "fs-peer-token-" + s.fs.Name }

func (s *fsMirror) subject() string { return "filesystem " + s.fs.Name }

// EnsureFilesystem mirrors an active filesystem as its spec says. It leaves mirroring alone that the operator did not
// enable.
func (s *Site) EnsureFilesystem(
	ctx context.Context, servers *child.Set, fs *cephv1.CephFilesystem, live *ceph.FSEntry, r *status.Report,
) {
	m, spec := &fsMirror{s, servers, fs, r}, &fs.Spec.Mirroring
	if !spec.Enabled {
		if fs.Status.Info[infoFSSecret] != "" {
			m.disable(ctx, live)
		}
		return
	}
	if !m.ensureModules(ctx) {
		return
	}
	configuring := audit.With(ctx, mirroringAction("configured", m.subject()))
	if live.Mirror == nil && r.Failed(s.Client.SetFSMirroring(configuring, fs.Name, true)) {
		return
	}
	fs.Status.Info = map[string]string{infoFSSecret: m.secret()}
	user, err := s.Client.EnsureUser(configuring, owner.FSPeerUser(fs.Name).Name, ceph.Caps{
		"mon": "allow r fsname=" + fs.Name, "mds": "allow rwps fsname=" + fs.Name,
		"osd": "allow rw tag cephfs data=" + fs.Name,
	})
	t := token{User: user.Entity, Key: user.Key, Filesystem: fs.Name, SiteName: s.Cluster.Status.Ceph.FSID}
	published := !r.Failed(err) && !r.Failed(servers.Owners.Set(ctx, owner.FSPeerUser(fs.Name))) &&
		s.publish(configuring, m.secret(), "fs", fs.Name, t, r)
	if tokens, all := s.readTokens(ctx, spec.Peers.Names(), false, r); all && published {
		m.ensurePeer(ctx, tokens, live)
	}
	m.ensureSchedules(configuring, spec)
	if !audit.DryRun(ctx) {
		m.updateStatus(ctx, live)
	}
}

// ensureModules enables the mgr modules that mirroring needs, and reports whether the mgr has loaded them.
func (s *fsMirror) ensureModules(ctx context.Context) bool {
	m, err := s.Client.MgrMap(ctx)
	if s.r.Failed(err) {
		return false
	}
	enabled := func(name string) bool { return slices.Contains(m.Enabled, name) || m.IsAlwaysOn(name) }
	missing := slices.DeleteFunc([]string{"mirroring", "snap_schedule"}, enabled)
	for _, module := range s.Cluster.Spec.Mgr.Modules {
		if !module.Enabled && slices.Contains(missing, module.Name) {
			s.r.Stall("ModuleDisabled", "spec.mirroring needs mgr module %s, which the CephCluster's spec.mgr.modules "+
				"disables; enable the module there, or disable mirroring", module.Name)
			return false
		}
	}
	if len(missing) == 0 && m.Available {
		return true
	}
	s.r.Failed(errors.Join(ceph.Concurrently(missing, func(name string) error {
		return s.Client.EnableModule(audit.As(ctx, audit.Changes, "ModuleChanged", "mgr module "+name,
			"enabled mgr module %s, because the mirroring of %s needs it", name, s.subject()), name, false)
	})...))
	s.r.Wait("MgrStarting", "the mgr is loading the modules for mirroring")
	s.r.Poll()
	// A dry run does not wait, so that it lists the later steps too.
	return audit.DryRun(ctx)
}

func (s *fsMirror) ensureSchedules(ctx context.Context, spec *cephv1.FSMirroringSpec) bool {
	name, applied := s.fs.Name, &s.fs.Status.MirroringApplied
	schedules, retention, dirs := wantedForFilesystem(spec)
	live, err := s.schedules(ctx, dirs)
	if s.r.Failed(err) {
		return false
	}
	succeeded := func(what string, err error) bool {
		if err != nil {
			s.r.Degrade("ScheduleNotApplied", "Ceph refuses %s: %v", what, err)
		}
		return err == nil
	}
	removing := func(what string) context.Context {
		return audit.With(ctx, removal("ScheduleRemoved", s.subject(), what))
	}
	inCeph := func(schedule cephv1.SnapshotSchedule) cephv1.FSSchedule {
		return cephv1.FSSchedule{FS: name, Path: schedule.Path, Schedule: schedule.Interval}
	}

	ok := converge(&applied.Schedules, schedules, func(want cephv1.SnapshotSchedule) bool {
		return !slices.Contains(live, inCeph(want))
	}, func(add cephv1.SnapshotSchedule) bool {
		// Without a start time, Ceph would add the same schedule a second time.
		known := add.StartTime == "" && slices.Contains(live, inCeph(add))
		return known || succeeded("the schedule for "+add.Path, s.Client.AddFSSchedule(ctx, name, add))
	}, func(old cephv1.SnapshotSchedule) bool {
		ctx := removing("the snapshot schedule " + old.Interval + " of " + old.Path)
		live = slices.DeleteFunc(live, func(l cephv1.FSSchedule) bool { return l == inCeph(old) })
		// Ceph drops a directory's retention with its last schedule, so the retention is removed and added again.
		applied.Retention = slices.DeleteFunc(applied.Retention, func(keep cephv1.SnapshotRetention) bool {
			return keep.Path == old.Path && s.Client.RemoveFSRetention(ctx, name, keep) == nil
		})
		return succeeded("to remove the schedule for "+old.Path, s.Client.RemoveFSSchedule(ctx, name, old))
	}) && converge(&applied.Retention, retention, nil, func(add cephv1.SnapshotRetention) bool {
		// A reconcile whose status was lost may have added the policy, and Ceph refuses to add it twice.
		_ = s.Client.RemoveFSRetention(ctx, name, add)
		return succeeded("the retention for "+add.Path, s.Client.AddFSRetention(ctx, name, add))
	}, func(old cephv1.SnapshotRetention) bool {
		ctx := removing("the snapshot retention " + old.Duration + " of " + old.Path)
		return succeeded("to remove the retention for "+old.Path, s.Client.RemoveFSRetention(ctx, name, old))
	})
	if live, err = s.schedules(ctx, dirs); !s.r.Failed(err) {
		st := &s.fs.Status
		st.SnapshotScheduleStatus = stamp(st.SnapshotScheduleStatus, &cephv1.FSScheduleStatus{SnapshotSchedules: live},
			func(st *cephv1.FSScheduleStatus) *cephv1.CheckedAt { return &st.CheckedAt })
	}

	if len(spec.Peers.Names()) == 0 {
		dirs = nil
	}
	return converge(&applied.Directories, dirs, nil, func(dir string) bool {
		return succeeded("to mirror "+dir, s.Client.MirrorDirectory(ctx, name, dir))
	}, func(dir string) bool {
		return succeeded("to stop mirroring "+dir, s.Client.UnmirrorDirectory(removing("directory "+dir), name, dir))
	}) && ok
}

func (s *fsMirror) schedules(ctx context.Context, dirs []string) (all []cephv1.FSSchedule, err error) {
	for _, dir := range dirs {
		found, err := s.Client.FSSchedules(ctx, s.fs.Name, dir)
		if ignoreInDryRun(ctx, err) != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func (s *fsMirror) updateStatus(ctx context.Context, live *ceph.FSEntry) {
	st := &s.fs.Status
	if !recheck(s.fs.Spec.StatusCheck.Mirror, s.r) {
		st.MirroringStatus = nil
		return
	}
	daemons, err := s.Client.FSMirrorDaemons(ctx)
	if s.r.Failed(err) {
		return
	}
	isOther := func(fs cephv1.MirroredFilesystem) bool { return fs.Name != s.fs.Name }
	for i := range daemons {
		daemons[i].Filesystems = slices.DeleteFunc(daemons[i].Filesystems, isOther)
	}
	if len(daemons) == 0 && live.Mirror != nil && len(live.Mirror.Peers) > 0 {
		s.r.Degrade("NoMirrorDaemon", "no snapshot is sent, because no mirror daemon runs; create a CephFilesystemMirror")
		s.r.After(10 * time.Second)
	}
	st.MirroringStatus = stamp(st.MirroringStatus, &cephv1.FSMirroringStatus{DaemonsStatus: daemons},
		func(st *cephv1.FSMirroringStatus) *cephv1.CheckedAt { return &st.CheckedAt })
}

// disable undoes what the operator has set up. The snapshots are kept, in both clusters.
func (s *fsMirror) disable(ctx context.Context, live *ceph.FSEntry) {
	if !s.ensureSchedules(ctx, &cephv1.FSMirroringSpec{}) || !s.ensurePeer(ctx, nil, live) {
		return
	}
	ctx, user := audit.With(ctx, mirroringAction("disabled", s.subject())), owner.FSPeerUser(s.fs.Name)
	if (live.Mirror != nil && s.r.Failed(s.Client.SetFSMirroring(ctx, s.fs.Name, false))) ||
		s.r.Failed(errors.Join(s.unpublish(ctx, s.secret()), s.servers.Owners.RemoveUser(ctx, user))) {
		return
	}
	st := &s.fs.Status
	st.Info, st.MirroringStatus, st.SnapshotScheduleStatus = nil, nil, nil
}

const peerAdvice = "; check that the peer's mons are reachable and that its filesystem is active"

// ensurePeer manages the filesystem's only peer. Its record is SITE/HASH, so that a new token replaces the peer.
func (s *fsMirror) ensurePeer(ctx context.Context, tokens []token, live *ceph.FSEntry) bool {
	peers := maps.Clone(cmp.Or(live.Mirror, &ceph.FSMirrorInfo{}).Peers)
	missing := func(record string) bool { return findFSPeer(peers, record) == "" }
	var want []string
	for _, t := range tokens {
		want = append(want, t.SiteName+"/"+kube.Hash(t))
	}
	if len(want) == 0 || !missing(want[0]) {
		s.r.Failed(s.servers.DeleteJob(ctx, s.peerJob()))
	}
	return converge(&s.fs.Status.MirroringApplied.Peers, want, missing, func(record string) bool {
		return !missing(record) || s.addPeer(ctx, &tokens[0])
	}, func(record string) bool {
		id := findFSPeer(peers, record)
		delete(peers, id)
		site, _, _ := strings.Cut(record, "/")
		ctx := audit.With(ctx, removal("PeerRemoved", s.subject(), "peer "+site))
		return id == "" || !s.r.Failed(s.Client.RemoveFSPeer(ctx, s.fs.Name, id))
	})
}

func (s *fsMirror) peerJob() string { return "rook-ceph-mds-" + s.fs.Name + "-peer" }

// addPeer reports whether the peer has been added. The mgr's command for this would put the token into the mons' audit
// log. Instead, a Job marks the peer as this filesystem's target, and the key is then stored in a config-key.
func (s *fsMirror) addPeer(ctx context.Context, t *token) bool {
	secret := s.fs.Spec.Mirroring.Peers.Names()[0]
	pod := s.servers.JobPod(s.servers.Names[0], "fs_peer.py")
	pod.RestartOnKeyChange(kube.Hash(t))
	pod.EnvFromSecret("ROOKERY_SOURCE", s.secret(), "token")
	pod.EnvFromSecret("ROOKERY_TARGET", secret, "token")

	added := audit.New(audit.Changes, "PeerAdded", s.subject(),
		"added filesystem %s of cluster %s as the peer of %s, to match the spec", t.Filesystem, t.FSID, s.subject())
	var job status.Report
	if !s.servers.RunJob(ctx, s.peerJob(), "add the peer in the Secret "+secret, pod, &job) {
		// The filesystem works without its peer, so a failure only degrades it.
		for i := range job.Findings {
			if finding := &job.Findings[i]; finding.Reason == "JobFailing" || s.peerFailedBefore() {
				finding.Level, finding.Reason = status.Degraded, "PeerNotAdded"
				finding.Message += peerAdvice
			}
		}
		s.r.Merge(&job)
		audit.Expect(ctx, added)
		return false
	}
	// A retry gets the same UUID, so it overwrites the config-key of the earlier attempt.
	id := uuid.NewSHA1(uuid.Nil, []byte(s.fs.Name+"/"+kube.Hash(t))).String()
	peer := ceph.FSPeer{
		UUID: id, User: t.User, Site: t.SiteName, Filesystem: t.Filesystem, FSID: t.FSID, MonHost: t.MonHost, Key: t.Key,
	}
	return !s.r.Failed(s.Client.AddFSPeer(audit.With(ctx, added), s.fs.Name, &peer)) &&
		!s.r.Failed(s.servers.DeleteJob(ctx, s.peerJob()))
}

func (s *fsMirror) peerFailedBefore() bool {
	hasAdvice := func(c metav1.Condition) bool { return strings.Contains(c.Message, peerAdvice) }
	return slices.ContainsFunc(s.fs.Status.Conditions, hasAdvice)
}
