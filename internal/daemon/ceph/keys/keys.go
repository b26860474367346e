// Package keys replaces the daemons' cephx keys, and keeps the ciphers that the cluster accepts.
//
// Each new key can be read back from Ceph with a key that still works, so the operator may stop at any point.
package keys

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	ledgerKey = "rookery/daemon-keys"
	monEntity = "mon."
)

// ledger describes the daemons' keys. The mons keep it.
type ledger struct {
	Generation int64          `json:"generation"`
	Type       cephv1.KeyType `json:"type"`
	Version    string         `json:"version"`
	Rotation   *rotation      `json:"rotation,omitempty"`
}

// rotation is one that is under way.
type rotation struct {
	Generation int64          `json:"generation"`
	Type       cephv1.KeyType `json:"type"`
	// Old has the digest of each key that is to be replaced, by entity.
	Old map[string]string `json:"old"`
}

// View is what Ceph says, as far as it bears on keys.
type View struct {
	Client *ceph.Client
	Mons   *ceph.MonMap
	Quorum []string
	OSDs   []ceph.OSD
	// Upgraded says that every daemon runs the cluster's image, and RollingOut that some are still to be restarted.
	Upgraded, RollingOut bool
}

type pass struct {
	kube   *kube.Client
	c      scope.Cluster
	snap   *scope.Snapshot
	id     *identity.Identity
	view   *View
	spec   *cephv1.ClusterCephxSpec
	r      *status.Report
	ledger ledger
}

// Ensure takes the next steps of a rotation, if one is due, and describes the keys.
func Ensure(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, id *identity.Identity, view *View, st *cephv1.ClusterStatus, r *status.Report) {
	p := &pass{kube: k, c: c, snap: snap, id: id, view: view, spec: &c.Spec.Security.Cephx, r: r}
	if r.Failed(p.load(ctx)) {
		return
	}
	switch {
	case p.ledger.Rotation != nil:
		r.Failed(p.rotate(ctx))
		r.Failed(p.allowListed(ctx))
	case !view.Upgraded:
	case len(view.Mons.AllowedCiphers) == 0:
		if d := p.spec.Daemon; d.Generation() > p.ledger.Generation || d.KeyType == cephv1.KeyTypeAES256K || slices.Contains(p.spec.AllowedCiphers, cephv1.KeyTypeAES256K) {
			r.Degrade("KeysNotRotated", "spec.security.cephx needs Ceph 19.2.6, 20.2.4 or later; change spec.cephVersion.image")
		}
	default:
		if !view.RollingOut {
			r.Failed(p.begin(ctx))
		}
		r.Failed(p.allowListed(ctx))
	}

	daemons := cephv1.CephxKeyStatus{KeyGeneration: p.ledger.Generation, KeyCephVersion: p.ledger.Version, KeyType: p.ledger.Type}
	st.Cephx = cmp.Or(st.Cephx, &cephv1.ClusterCephxStatus{})
	st.Cephx.Admin, st.Cephx.Mon, st.Cephx.Mgr, st.Cephx.OSD = daemons, daemons, daemons, daemons
	st.Cephx.Admin.KeyType = ceph.KeyTypeOf(id.AdminKey)
}

func (p *pass) load(ctx context.Context) (err error) {
	if p.ledger, err = ceph.LoadRecord[ledger](ctx, p.view.Client, ledgerKey); err != nil || p.ledger.Generation > 0 {
		return err
	}
	// A manifest that has seen rotations elsewhere does not ask for one of keys that are new.
	p.ledger = ledger{Generation: max(1, p.spec.Daemon.Generation()), Type: ceph.KeyTypeOf(p.id.MonKey), Version: p.c.Images.Of(cephv1.ComponentMon).Version}
	return p.save(ctx)
}

func (p *pass) save(ctx context.Context) error {
	return ceph.SaveRecord(ctx, p.view.Client, ledgerKey, p.ledger)
}

// users lists every entity. Ceph leaves the mons' own out until it has been rotated.
func (p *pass) users(ctx context.Context) ([]ceph.User, error) {
	users, err := p.view.Client.Users(ctx)
	if !slices.ContainsFunc(users, func(u ceph.User) bool { return u.Entity == monEntity }) {
		users = append(users, ceph.User{Entity: monEntity, Key: p.id.MonKey})
	}
	slices.SortFunc(users, func(a, b ceph.User) int { return strings.Compare(a.Entity, b.Entity) })
	return users, err
}

// begin starts a rotation if the spec asks for one, or if the daemons' keys are of a type that this Ceph calls an error.
// The admin key changes only on request, as tools outside the cluster hold it.
func (p *pass) begin(ctx context.Context) error {
	spec := p.spec.Daemon
	next := &rotation{Generation: max(p.ledger.Generation, spec.Generation()), Type: cmp.Or(spec.KeyType, cephv1.KeyTypeAES256K), Old: map[string]string{}}
	if slices.Equal(p.spec.AllowedCiphers, []cephv1.KeyType{cephv1.KeyTypeAES}) {
		next.Type = cephv1.KeyTypeAES
	}
	renew := next.Generation > p.ledger.Generation
	withAdmin := renew || (spec.KeyType != "" && spec.KeyType != ceph.KeyTypeOf(p.id.AdminKey))
	if !withAdmin && next.Type == p.ledger.Type {
		return nil
	}
	if spec.Frozen() {
		p.r.Degrade("KeysNotRotated", "the daemons' keys are not made %s while spec.security.cephx.daemon.keyRotationPolicy is Disabled", next.Type)
		return nil
	}

	users, err := p.users(ctx)
	if err != nil {
		return err
	}
	for _, user := range users {
		if (p.holder(user.Entity) != nobody || (withAdmin && user.Entity == p.id.User)) && (renew || ceph.KeyTypeOf(user.Key) != next.Type) {
			next.Old[user.Entity] = kube.Hash(user.Key)
		}
	}
	p.ledger.Rotation = next
	if err := p.save(ctx); err != nil {
		return err
	}
	message := fmt.Sprintf("replacing %s with ones of type %s", status.Count(len(next.Old), "key"), next.Type)
	audit.Note(ctx, "RotatingKeys", "", "%s", message)
	p.r.Wait("RotatingKeys", "%s", message)
	p.r.Poll()
	return nil
}
