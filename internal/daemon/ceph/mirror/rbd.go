package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Images manages the mirroring of a pool or of one of its RADOS namespaces.
type Images struct {
	Site
	Level  ceph.RBDLevel
	Status *cephv1.RBDMirrorStatus
	Check  cephv1.PeriodicCheck
}

func (m *Images) subject() string { return "pool " + path.Join(m.Level.Pool, m.Level.Namespace) }

// EnsurePool mirrors an active pool as its spec says. It leaves mirroring alone that the operator did not enable.
func (s *Site) EnsurePool(ctx context.Context, p *cephv1.CephBlockPool, r *status.Report) {
	spec, secret := &p.Spec.Mirroring, "pool-peer-token-"+p.Name
	m := &Images{Site: *s, Status: &p.Status.RBDMirrorStatus, Check: p.Spec.StatusCheck.Mirror}
	m.Level.Pool = p.PoolName()
	if !spec.Enabled {
		if m.Status.MirroringInfo != nil && !r.Failed(s.unpublish(ctx, secret)) {
			m.Disable(ctx, r)
			p.Status.Cephx = cephv1.PeerTokenStatus{}
		}
		return
	}
	ctx = audit.With(ctx, mirroringAction("configured", m.subject()))
	if !m.setMode(ctx, spec.Mode, nil, r) {
		return
	}

	clientKey := peerKey(s.Client, s.Cluster)
	if keyType, ok := clientKey.AllowType(ctx, clientKey.Spec.KeyType, r); ok {
		caps := ceph.Caps{"mon": "profile rbd-mirror-peer", "osd": "profile rbd"}
		user, err := s.Client.EnsureTypedUser(ctx, rbdPeer, caps, keyType)
		t := token{ClientID: strings.TrimPrefix(rbdPeer, "client."), Key: user.Key}
		if !r.Failed(err) && s.publish(ctx, secret, "pool", p.PoolName(), t, r) {
			p.Status.Info["rbdMirrorBootstrapPeerSecretName"] = secret
			p.Status.Cephx.PeerToken = cmp.Or(s.Cluster.Status.Cephx, &cephv1.ClusterCephxStatus{}).RBDMirrorPeer
		}
	}

	listed, complete := s.mirrorSecrets(ctx, p.PoolName(), r)
	tokens, all := s.readTokens(ctx, append(listed, spec.Peers.Names()...), true, r)
	m.ensurePeers(ctx, tokens, all && complete, r)
	m.ensureSchedulesAndStatus(ctx, spec.Mode, spec.SnapshotSchedules, r)
}

// mirrorSecrets lists a pool's Secrets among those that CephRBDMirrors name. complete is false if any is unreadable.
func (s *Site) mirrorSecrets(ctx context.Context, pool string, r *status.Report) (secrets []string, complete bool) {
	var mirrors cephv1.CephRBDMirrorList
	complete = !r.Failed(s.Kube.List(ctx, &mirrors, client.InNamespace(s.Owner.GetNamespace())))
	for i := range mirrors.Items {
		for _, name := range mirrors.Items[i].Spec.Peers.Names() {
			value, found, err := s.Kube.Named.Value(ctx, s.Owner.GetNamespace(), name, "pool")
			if complete = !r.Failed(err) && found && complete; value == pool {
				secrets = append(secrets, name)
			}
		}
	}
	return secrets, complete
}

// EnsureNamespace mirrors a RADOS namespace of a mirrored pool as its spec says. The spec may be nil.
func (m *Images) EnsureNamespace(ctx context.Context, spec *cephv1.NamespaceMirroringSpec, r *status.Report) {
	switch {
	case spec != nil && spec.Mode != "":
		ctx = audit.With(ctx, mirroringAction("configured", m.subject()))
		if m.setMode(ctx, spec.Mode, spec.RemoteNamespace, r) {
			m.ensureSchedulesAndStatus(ctx, spec.Mode, spec.SnapshotSchedules, r)
		}
	case m.Status.MirroringInfo != nil:
		m.Disable(ctx, r)
	}
}

// change runs librbd calls as an action. In a dry run, the pool or namespace may not exist yet.
func (m *Images) change(ctx context.Context, action audit.Action, change func(ceph.RBD) error) error {
	err := m.Client.ChangeRBD(audit.With(ctx, action), m.Level.Pool, m.Level.Namespace, change)
	if audit.DryRun(ctx) && errors.Is(err, syscall.ENOENT) {
		audit.Expect(ctx, action)
		return nil
	}
	return err
}

func (m *Images) setMode(ctx context.Context, mode string, remote *string, r *status.Report) bool {
	action := audit.New(audit.Changes, "MirroringChanged", m.subject(),
		"enabled mirroring of %s in %s mode, to match the spec", m.subject(), mode)
	if scope.Refused(m.change(ctx, action, func(rbd ceph.RBD) error {
		have, err := rbd.MirrorMode()
		if err != nil {
			return err
		}
		if remote != nil {
			if live, err := rbd.RemoteNamespace(); err != nil || live != *remote {
				if err := rbd.SetRemoteNamespace(*remote); err != nil {
					return fmt.Errorf("remoteNamespace needs Ceph 20, and cannot change while mirroring is enabled: %w", err)
				}
			}
		}
		if have == mode {
			return nil
		}
		return rbd.SetMirrorMode(mode)
	}), "spec.mirroring", r) {
		return false
	}
	m.Status.MirroringInfo = cmp.Or(m.Status.MirroringInfo, &cephv1.MirroringInfo{})
	return true
}

// ensurePeers adds a peer for each token. Unlike `rbd mirror pool peer bootstrap import`, it never contacts the peer.
func (m *Images) ensurePeers(ctx context.Context, tokens []token, allRead bool, r *status.Report) {
	applied := &m.Status.MirroringApplied.Peers
	for _, t := range tokens {
		action := audit.New(audit.Changes, "PeerAdded", m.subject(),
			"added or updated cluster %s as a peer of %s, to match the peer's token", t.FSID, m.subject())
		err := m.change(ctx, action, func(rbd ceph.RBD) error { return ensurePeer(rbd, t) })
		if !r.Failed(err) && !slices.Contains(*applied, t.FSID) {
			*applied = append(*applied, t.FSID)
		}
	}
	for _, fsid := range obsolete(*applied, wantedPeers(*applied, tokens, allRead)) {
		if !r.Failed(m.change(ctx, removal("PeerRemoved", m.subject(), "peer "+fsid), func(rbd ceph.RBD) error {
			peers, err := rbd.Peers()
			for _, p := range peers {
				if p.SiteName == fsid {
					err = errors.Join(err, rbd.RemovePeer(p.UUID))
				}
			}
			return err
		})) {
			*applied = slices.DeleteFunc(*applied, func(other string) bool { return other == fsid })
		}
	}
}

func ensurePeer(rbd ceph.RBD, t token) error {
	want := ceph.PeerAccess{Client: "client." + t.ClientID, MonHost: t.MonHost, Key: t.Key}
	peers, err := rbd.Peers()
	if err != nil {
		return err
	}
	for _, p := range peers {
		have, err := rbd.PeerAccess(p.UUID)
		have.Client = p.ClientName
		switch {
		case err != nil:
			return err
		// A site's name is its FSID unless the administrator has renamed it, so the key and the mons identify it too.
		case p.SiteName != t.FSID && have.Key != t.Key && have.MonHost != t.MonHost:
		case have == want && p.Direction != ceph.PeerTxOnly:
			return nil
		default:
			return rbd.SetPeerAccess(p.UUID, want)
		}
	}
	uuid, err := rbd.AddPeer(t.FSID, want.Client)
	if err != nil {
		return fmt.Errorf("add the peer %s: %w", t.FSID, err)
	}
	return rbd.SetPeerAccess(uuid, want)
}

// Disable disables mirroring once no image is mirrored, and reports whether mirroring is now disabled.
func (m *Images) Disable(ctx context.Context, r *status.Report) bool {
	images, errImages := ceph.UseRBD(ctx, m.Client, m.Level.Pool, m.Level.Namespace, ceph.RBD.ImageStates)
	peers, errPeers := ceph.UseRBD(ctx, m.Client, m.Level.Pool, "", ceph.RBD.Peers)
	if r.Failed(cmp.Or(errImages, errPeers)) {
		return false
	}
	remove, allowed := planDisable(m.Level, images, peers, m.Status.MirroringApplied.Peers)
	if !allowed {
		r.Degrade("ImagesStillMirrored", "mirroring stays enabled, because %s has mirrored images; "+
			"use image mode, and run `rbd mirror image disable` on each image", m.subject())
		return false
	}
	if !m.convergeSchedules(ctx, nil, nil, r) {
		return false
	}
	if err := m.change(ctx, mirroringAction("disabled", m.subject()), func(rbd ceph.RBD) error {
		for _, uuid := range remove {
			if err := rbd.RemovePeer(uuid); err != nil {
				return err
			}
		}
		return rbd.SetMirrorMode(ceph.MirrorDisabled)
	}); err != nil {
		r.Degrade("MirroringNotDisabled", "Ceph refuses to disable mirroring of %s (%v); "+
			"disable it in the pool's RADOS namespaces, and remove the peers that you added yourself", m.subject(), err)
		return false
	}
	*m.Status = cephv1.RBDMirrorStatus{}
	return true
}

func (m *Images) ensureSchedulesAndStatus(
	ctx context.Context, mode string, schedules []cephv1.SnapshotSchedule, r *status.Report,
) {
	st := m.Status
	if len(schedules)+len(st.MirroringApplied.Schedules) > 0 {
		m.ensureSchedules(ctx, schedules, r)
	}
	if audit.DryRun(ctx) {
		return
	}
	info, err := ceph.UseRBD(ctx, m.Client, m.Level.Pool, "", func(rbd ceph.RBD) (*cephv1.MirroringInfo, error) {
		site, errSite := rbd.SiteName()
		peers, errPeers := rbd.Peers()
		return &cephv1.MirroringInfo{Mode: mode, SiteName: site, Peers: peers}, errors.Join(errSite, errPeers)
	})
	if r.Failed(err) {
		return
	}
	st.MirroringInfo = stamp(st.MirroringInfo, info,
		func(i *cephv1.MirroringInfo) *cephv1.CheckedAt { return &i.CheckedAt })
	if !recheck(m.Check, r) {
		st.MirroringStatus = nil
		return
	}

	states, errStates := ceph.UseRBD(ctx, m.Client, m.Level.Pool, m.Level.Namespace, ceph.RBD.ImageStates)
	daemons, errDaemons := m.Client.CountServiceDaemons(ctx, string(cephv1.ComponentRBDMirror))
	if r.Failed(cmp.Or(errStates, errDaemons)) {
		return
	}
	fetches := slices.ContainsFunc(info.Peers, func(p cephv1.MirrorPeer) bool { return p.Direction != ceph.PeerTxOnly })
	summary := summarise(states, fetches, daemons)
	if summary.DaemonHealth != healthy {
		r.Degrade("NoMirrorDaemon", "no image is fetched, because no mirror daemon runs; create a CephRBDMirror")
		r.After(10 * time.Second)
	}
	if n := states["error"]; n > 0 {
		r.Degrade("MirroringFails", "mirroring fails for %s; run `rbd mirror pool status --verbose` to see why",
			status.Count(n, "image"))
	}
	st.MirroringStatus = stamp(st.MirroringStatus, &cephv1.MirroringHealth{Summary: summary},
		func(h *cephv1.MirroringHealth) *cephv1.CheckedAt { return &h.CheckedAt })
}

const healthy, warning, failing = "OK", "WARNING", "ERROR"

func summarise(states map[string]int, fetches bool, daemons int) cephv1.MirrorSummary {
	s := cephv1.MirrorSummary{Health: healthy, DaemonHealth: healthy, ImageHealth: healthy}
	s.ImageStates, s.States = states, states
	if fetches && daemons == 0 {
		s.DaemonHealth, s.Health = warning, warning
	}
	for state := range states {
		// A primary image counts as stopped.
		if state != "replaying" && state != "stopped" {
			s.ImageHealth, s.Health = warning, warning
		}
	}
	if states["error"] > 0 {
		s.ImageHealth, s.Health = failing, failing
	}
	return s
}

func (m *Images) ensureSchedules(ctx context.Context, want []cephv1.SnapshotSchedule, r *status.Report) {
	live, err := m.Client.RBDSchedules(ctx, m.Level)
	if r.Failed(ignoreInDryRun(ctx, err)) || !m.convergeSchedules(ctx, want, live, r) {
		return
	}
	if live, err = m.Client.RBDSchedules(ctx, m.Level); r.Failed(ignoreInDryRun(ctx, err)) {
		return
	}
	level := cephv1.RBDSchedules{Pool: m.Level.Pool, Namespace: m.Level.Namespace, Items: live}
	now := &cephv1.RBDScheduleStatus{SnapshotSchedules: []cephv1.RBDSchedules{level}}
	m.Status.SnapshotScheduleStatus = stamp(m.Status.SnapshotScheduleStatus, now,
		func(s *cephv1.RBDScheduleStatus) *cephv1.CheckedAt { return &s.CheckedAt })
}

func (m *Images) convergeSchedules(
	ctx context.Context, want []cephv1.SnapshotSchedule, live []cephv1.RBDSchedule, r *status.Report,
) bool {
	return converge(&m.Status.MirroringApplied.Schedules, want, func(s cephv1.SnapshotSchedule) bool {
		sameInterval := func(l cephv1.RBDSchedule) bool { return minutes(l.Interval) == minutes(s.Interval) }
		return !slices.ContainsFunc(live, sameInterval)
	}, func(s cephv1.SnapshotSchedule) bool {
		return !scope.Refused(m.Client.AddRBDSchedule(ctx, m.Level, s), "spec.mirroring.snapshotSchedules", r)
	}, func(s cephv1.SnapshotSchedule) bool {
		action := removal("ScheduleRemoved", m.subject(), "the snapshot schedule "+s.Interval)
		return !r.Failed(m.Client.RemoveRBDSchedule(audit.With(ctx, action), m.Level, s))
	})
}

// minutes parses an interval. Ceph reports each interval in its largest whole unit, so 60m becomes 1h.
func minutes(interval string) int {
	digits := strings.TrimRight(interval, "dhm")
	n, _ := strconv.Atoi(digits) // validated
	return n * cmp.Or(map[string]int{"d": 24 * 60, "h": 60}[interval[len(digits):]], 1)
}
