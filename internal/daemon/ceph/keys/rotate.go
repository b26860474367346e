package keys

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// A pass replaces no more keys than this, to stay well within its deadline.
const perPass = 32

// holder says who has a key, which decides how it is replaced.
type holder int

const (
	// nobody is for keys that are not the operator's to replace.
	nobody holder = iota
	mons
	mgr
	osd
	// jobs fetch their key each time.
	jobs
)

func (p *pass) holder(entity string) holder {
	kind, id, _ := strings.Cut(entity, ".")
	switch {
	case entity == monEntity:
		return mons
	case kind == "mgr" && p.c.Deployment(daemon.Name{Type: cephv1.ComponentMgr, ID: id}.Object()) != nil:
		return mgr
	case p.osd(entity) != nil:
		return osd
	case strings.HasPrefix(entity, "client.bootstrap-"):
		return jobs
	default:
		return nobody
	}
}

func (p *pass) osd(entity string) *ceph.OSD {
	if i := slices.IndexFunc(p.view.OSDs, func(o ceph.OSD) bool { return o.Name() == entity }); i >= 0 {
		return &p.view.OSDs[i]
	}
	return nil
}

// rotate replaces what is left of the old keys, and ends the rotation once there are none.
func (p *pass) rotate(ctx context.Context) error {
	client, rotation := p.view.Client, p.ledger.Rotation
	why, err := Allow(ctx, client, p.spec, p.view.Mons, rotation.Type)
	if why != "" {
		p.r.Wait("RotatingKeys", "the keys cannot be replaced, as %s", why)
	}
	// Pending keys are always of the preferred type.
	if why == "" && err == nil && p.view.Mons.PreferredCipher.Name != rotation.Type {
		err = client.SetCiphers(ctx, ceph.CipherPreferred, rotation.Type)
	}
	if why != "" || err != nil {
		return err
	}
	users, err := p.users(ctx)
	if err != nil {
		return err
	}
	if err := p.publish(ctx, users); err != nil {
		return err
	}

	p.r.Poll()
	due := slices.DeleteFunc(users, func(user ceph.User) bool {
		old, listed := rotation.Old[user.Entity]
		// An OSD stays listed until its disk is known to have the new key.
		return !listed || (old != kube.Hash(user.Key) && p.holder(user.Entity) != osd)
	})
	if len(due) == 0 {
		return p.finish(ctx)
	}
	var (
		names []string
		ready []ceph.User
	)
	for _, user := range due {
		if why := p.obstacle(user); why != "" {
			p.r.Wait("RotatingKeys", "the key of %s cannot be replaced while %s", user.Entity, why)
		} else if names = append(names, user.Entity); !p.mustFollow(user.Entity, due) && len(ready) < perPass {
			ready = append(ready, user)
		}
	}
	if len(names) > 0 {
		p.r.Wait("RotatingKeys", "replacing the keys of %s", status.List(names))
	}
	return p.replaceAll(ctx, ready)
}

// publish makes the Secrets follow Ceph. A new key for the mons restarts them.
//
// While a key is pending, Ceph lets a daemon start with no other. So an OSD that stops before its disk has that key gets it from a Secret.
func (p *pass) publish(ctx context.Context, users []ceph.User) (err error) {
	secret := &corev1.Secret{ObjectMeta: p.c.Owned(daemon.OSDKeysSecret), Type: daemon.SecretType, Data: map[string][]byte{}}
	for _, user := range users {
		if user.Entity == monEntity {
			err = p.id.SetKeys(ctx, p.c, user.Key, p.id.AdminKey)
		}
		old, listed := p.ledger.Rotation.Old[user.Entity]
		if key := cmp.Or(user.PendingKey, user.Key); listed && p.holder(user.Entity) == osd && kube.Hash(key) != old {
			secret.Data[p.osd(user.Entity).UUID] = ceph.Keyring(ceph.User{Entity: user.Entity, Key: key})
		}
	}
	_, errSecret := kube.Apply(ctx, p.c.Kube, secret)
	return errors.Join(err, errSecret)
}

func (p *pass) obstacle(user ceph.User) string {
	kind, id, _ := strings.Cut(user.Entity, ".")
	switch h := p.holder(user.Entity); {
	case h == mons && len(p.view.Quorum) < len(p.view.Mons.Mons):
		return "a mon is out of the quorum"
	case h == osd && p.osd(user.Entity).Up == 0:
		return "it is down; bring it back, or remove it"
	case user.PendingKey != "":
		return ""
	case h == mgr && (p.view.RollingOut || cephv1.IsSet(p.c.Object, cephv1.AnnotationPauseRollout)):
		// It would stop working within hours, unless it is restarted with its pending key.
		return "a rollout is under way or paused"
	case daemon.HandsOff(p.c.Deployment(daemon.Name{Type: cephv1.Component(kind), ID: id}.Object())):
		return "it has the label " + daemon.LabelHandsOff
	default:
		return ""
	}
}

// mustFollow keeps the mgrs' restarts from queueing behind the mons', and the operator's own connection until the end.
func (p *pass) mustFollow(entity string, due []ceph.User) bool {
	return slices.ContainsFunc(due, func(other ceph.User) bool {
		return (entity == monEntity && p.holder(other.Entity) == mgr) || (entity == p.id.User && other.Entity != entity)
	})
}

func (p *pass) replaceAll(ctx context.Context, users []ceph.User) error {
	errs, before := ceph.Together(users, func(user ceph.User) error { return p.replace(ctx, user) }), len(p.ledger.Rotation.Old)
	for i, user := range users {
		if errs[i] == nil && p.holder(user.Entity) == osd && p.hasNewKey(user) {
			delete(p.ledger.Rotation.Old, user.Entity)
		}
	}
	if len(p.ledger.Rotation.Old) < before {
		errs = append(errs, p.save(ctx))
	}
	return errors.Join(errs...)
}

func (p *pass) hasNewKey(user ceph.User) bool {
	return kube.Hash(cmp.Or(user.PendingKey, user.Key)) != p.ledger.Rotation.Old[user.Entity]
}

func (p *pass) replace(ctx context.Context, user ceph.User) error {
	client := p.view.Client
	switch h := p.holder(user.Entity); {
	case h == osd && p.hasNewKey(user):
		err := client.GiveOSDKey(ctx, p.osd(user.Entity).ID, cmp.Or(user.PendingKey, user.Key))
		if err != nil || user.PendingKey == "" {
			return err
		}
		return client.CommitKey(ctx, user.Entity)
	case h == osd, h == mgr:
		// The next pass hands it over. A mgr is restarted with it, and Ceph commits a pending key when it is first used.
		_, err := client.PendingKey(ctx, user.Entity)
		return err
	case user.Entity == p.id.User:
		pending, err := client.PendingKey(ctx, user.Entity)
		if err != nil {
			return err
		}
		return p.id.SetKeys(ctx, p.c, p.id.MonKey, pending)
	default:
		_, err := client.RotateKey(ctx, user.Entity, p.ledger.Rotation.Type)
		return err
	}
}

func (p *pass) finish(ctx context.Context) error {
	done := p.ledger.Rotation
	if p.view.Mons.ServiceCipher.Name != done.Type {
		if err := p.view.Client.SetCiphers(ctx, ceph.CipherService, done.Type); err != nil {
			return err
		}
	}
	p.ledger = ledger{Generation: done.Generation, Type: done.Type, Version: p.c.Version.String()}
	if err := p.save(ctx); err != nil {
		return err
	}
	p.c.Event("KeysRotated", fmt.Sprintf("the daemons' keys are of generation %d and type %s", done.Generation, done.Type))
	return nil
}
