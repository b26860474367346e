package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Images is the mirroring of a pool or of one of its RADOS namespaces.
type Images struct {
	Site
	Level  ceph.Level
	Status *cephv1.RBDMirrorStatus
	Check  cephv1.PeriodicCheck
}

// EnsurePool mirrors an active pool as its spec says. Mirroring that the operator did not switch on is left alone.
func (s *Site) EnsurePool(ctx context.Context, p *cephv1.CephBlockPool, r *status.Report) {
	spec, secret := &p.Spec.Mirroring, "pool-peer-token-"+p.Name
	m := &Images{Site: *s, Level: ceph.Level{Pool: p.PoolName()}, Status: &p.Status.RBDMirrorStatus, Check: p.Spec.StatusCheck.Mirror}
	if !spec.Enabled {
		if m.Status.MirroringInfo != nil && !r.Failed(s.unpublish(ctx, secret)) {
			m.Disable(ctx, r)
			p.Status.Cephx = cephv1.PeerTokenStatus{}
		}
		return
	}
	if !m.setMode(ctx, spec.Mode, nil, r) {
		return
	}

	holder := peerKey(s.Client, s.Cluster)
	if keyType, ok := holder.Usable(ctx, holder.Spec.KeyType, r); ok {
		user, err := s.Client.EnsureTypedUser(ctx, rbdPeer, ceph.Caps{"mon": "profile rbd-mirror-peer", "osd": "profile rbd"}, keyType)
		if !r.Failed(err) && s.publish(ctx, secret, "pool", p.PoolName(), token{ClientID: strings.TrimPrefix(rbdPeer, "client."), Key: user.Key}, r) {
			p.Status.Info["rbdMirrorBootstrapPeerSecretName"] = secret
			p.Status.Cephx.PeerToken = cmp.Or(s.Cluster.Status.Cephx, &cephv1.ClusterCephxStatus{}).RBDMirrorPeer
		}
	}

	listed, complete := s.listedByDaemons(ctx, p.PoolName(), r)
	tokens, all := s.readTokens(ctx, append(listed, spec.Peers.Names()...), true, r)
	m.ensurePeers(ctx, tokens, all && complete, r)
	m.finish(ctx, spec.Mode, spec.SnapshotSchedules, r)
}

// listedByDaemons finds the Secrets for a pool among those that a CephRBDMirror names, and reports whether it could read all.
func (s *Site) listedByDaemons(ctx context.Context, pool string, r *status.Report) (secrets []string, complete bool) {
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

// EnsureNamespace mirrors a RADOS namespace of a mirrored pool as its spec says, which may be nil.
func (m *Images) EnsureNamespace(ctx context.Context, spec *cephv1.NamespaceMirroringSpec, r *status.Report) {
	switch {
	case spec != nil && spec.Mode != "":
		if m.setMode(ctx, spec.Mode, spec.RemoteNamespace, r) {
			m.finish(ctx, spec.Mode, spec.SnapshotSchedules, r)
		}
	case m.Status.MirroringInfo != nil:
		m.Disable(ctx, r)
	}
}

func (m *Images) change(ctx context.Context, change func(ceph.RBD) error) error {
	return m.Client.ChangeRBD(ctx, m.Level.Pool, m.Level.Namespace, change)
}

func (m *Images) setMode(ctx context.Context, mode string, remote *string, r *status.Report) bool {
	changed, err := ceph.UseRBD(ctx, m.Client, m.Level.Pool, m.Level.Namespace, func(rbd ceph.RBD) (bool, error) {
		have, err := rbd.MirrorMode()
		if err != nil {
			return false, err
		}
		if remote != nil {
			if counterpart, err := rbd.RemoteNamespace(); err != nil || counterpart != *remote {
				if err := rbd.SetRemoteNamespace(*remote); err != nil {
					return false, fmt.Errorf("remoteNamespace needs Ceph 20, and cannot change while mirroring is on: %w", err)
				}
			}
		}
		if have == mode {
			return false, nil
		}
		return true, rbd.SetMirrorMode(mode)
	})
	if scope.Refused(err, "spec.mirroring", r) {
		return false
	}
	if changed {
		audit.Note(ctx, "MirroringChanged", "", "%s is mirrored in %s mode", m.Level, mode)
	}
	m.Status.MirroringInfo = cmp.Or(m.Status.MirroringInfo, &cephv1.MirroringInfo{})
	return true
}

// ensurePeers gives each token's cluster a peer. Unlike `rbd mirror pool peer bootstrap import` it needs no answer from there.
func (m *Images) ensurePeers(ctx context.Context, tokens []token, complete bool, r *status.Report) {
	applied := &m.Status.MirroringApplied.Peers
	var want []string
	if !complete {
		want = slices.Clone(*applied)
	}
	for _, t := range tokens {
		if !r.Failed(m.change(ctx, func(rbd ceph.RBD) error { return ensurePeer(rbd, t) })) || slices.Contains(*applied, t.FSID) {
			want = append(want, t.FSID)
		}
	}
	converge(applied, want, nil, func(fsid string) bool {
		audit.Note(ctx, "PeerAdded", "", "%s", "images are fetched from the cluster "+fsid)
		return true
	}, func(fsid string) bool {
		return !r.Failed(m.change(ctx, func(rbd ceph.RBD) error {
			return removePeers(rbd, func(p cephv1.MirrorPeer) bool { return p.SiteName == fsid })
		}))
	})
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
		// A site has its fsid as its name unless it was given another.
		case p.SiteName != t.FSID && have.Key != t.Key && have.MonHost != t.MonHost:
		case have == want && p.Direction != ceph.PeerSends:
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

func removePeers(rbd ceph.RBD, match func(cephv1.MirrorPeer) bool) error {
	peers, err := rbd.Peers()
	for _, p := range peers {
		if match(p) {
			err = errors.Join(err, rbd.RemovePeer(p.UUID))
		}
	}
	return err
}

// Disable switches mirroring off, and reports whether it is. That would delete the peers' copies, so it waits until no image is mirrored.
func (m *Images) Disable(ctx context.Context, r *status.Report) bool {
	states, err := ceph.UseRBD(ctx, m.Client, m.Level.Pool, m.Level.Namespace, ceph.RBD.ImageStates)
	if r.Failed(err) {
		return false
	}
	if len(states) > 0 {
		r.Degrade("ImagesStillMirrored", "mirroring stays on while %s has mirrored images; run `rbd mirror image disable` on each, in image mode", m.Level)
		return false
	}
	if !m.ensureSchedules(ctx, nil, nil, r) {
		return false
	}
	own, isPool := slices.Clone(m.Status.MirroringApplied.Peers), m.Level.Namespace == ""
	if err := m.change(ctx, func(rbd ceph.RBD) (err error) {
		if isPool {
			// Ceph adds a tx-only peer by itself for each cluster that fetches from here.
			err = removePeers(rbd, func(p cephv1.MirrorPeer) bool {
				return p.Direction == ceph.PeerSends || slices.Contains(own, p.SiteName)
			})
		}
		return cmp.Or(err, rbd.SetMirrorMode(ceph.MirrorDisabled))
	}); err != nil {
		r.Degrade("MirroringNotDisabled", "Ceph keeps mirroring on for %s (%v); switch it off in its RADOS namespaces, and remove peers that were added by hand", m.Level, err)
		return false
	}
	audit.Note(ctx, "MirroringChanged", "", "%s", m.Level.String()+" is no longer mirrored")
	*m.Status = cephv1.RBDMirrorStatus{}
	return true
}
