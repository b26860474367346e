package keys

import (
	"context"
	"errors"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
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
	case kind == "mgr" && p.snap.Deployment(scope.Name{Type: cephv1.ComponentMgr, ID: id}.Deployment()) != nil:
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
	p.r.Poll()
	users, err := p.users(ctx)
	if err != nil {
		return err
	}
	for _, user := range users {
		if user.Entity == monEntity && user.Key != p.id.MonKey {
			// The Secret follows Ceph, and a new key in it restarts the mons.
			p.r.Wait("RotatingKeys", "giving the mons their new key")
			return p.id.SetKeys(ctx, p.kube, user.Key, p.id.AdminKey)
		}
	}

	due := slices.DeleteFunc(users, func(user ceph.User) bool { return rotation.Old[user.Entity] != kube.Hash(user.Key) })
	if len(due) == 0 && !p.view.RollingOut {
		return p.finish(ctx)
	}
	var names, ready []string
	restarts := false
	for _, user := range due {
		h := p.holder(user.Entity)
		if why := p.obstacle(user.Entity); why != "" {
			p.r.Wait("RotatingKeys", "the key of %s cannot be replaced while %s", user.Entity, why)
			continue
		}
		names = append(names, user.Entity)
		switch {
		case len(ready) == perPass, user.Entity == p.id.User && len(due) > 1:
			// The admin key goes last, as the operator's connection goes with it.
		case h != mgr && h != mons:
			ready = append(ready, user.Entity)
		case !restarts && !p.view.RollingOut:
			// These need a restart straight afterwards, so they go one by one, with no other rollout in the way.
			ready, restarts = append(ready, user.Entity), true
		}
	}
	if len(names) > 0 {
		p.r.Wait("RotatingKeys", "replacing the keys of %s", status.List(names))
	}
	return errors.Join(ceph.Together(ready, func(entity string) error { return p.replace(ctx, entity) })...)
}

func (p *pass) obstacle(entity string) string {
	kind, id, _ := strings.Cut(entity, ".")
	h, n := p.holder(entity), scope.Name{Type: cephv1.Component(kind), ID: id}
	switch {
	case h == osd && p.osd(entity).Up == 0:
		return "it is down; bring it back, or remove it"
	case h == osd && workload.DoNotReconcile(p.snap.DeploymentOf(n)):
		return "it has the label " + workload.LabelDoNotReconcile
	case h != mgr && h != mons:
		return ""
	case cephv1.IsSet(p.c.Object, cephv1.AnnotationPauseRollout):
		return "the annotation " + cephv1.AnnotationPauseRollout + " is set"
	case h == mons && len(p.view.Quorum) < len(p.view.Mons.Mons):
		return "a mon is out of the quorum"
	}
	for _, d := range p.snap.DeploymentsOf(n.Type) {
		if n.ID = d.Labels[scope.LabelDaemonID]; workload.DoNotReconcile(d) || (!p.view.RollingOut && !p.snap.Serving(n)) {
			return n.String() + " is not ready, or is left to the administrator"
		}
	}
	return ""
}

func (p *pass) replace(ctx context.Context, entity string) error {
	client := p.view.Client
	// Mons and mgrs get no pending key: a mgr that starts with one crashes, as Ceph answers it in the old key.
	if p.holder(entity) != osd && entity != p.id.User {
		_, err := client.RotateKey(ctx, entity, p.ledger.Rotation.Type)
		return err
	}
	// Ceph accepts both keys until the commit, which it also makes by itself once the new one has been used.
	pending, err := client.PendingKey(ctx, entity)
	switch {
	case err != nil:
	case entity != p.id.User:
		err = client.GiveOSDKey(ctx, p.osd(entity).ID, pending)
	case pending != p.id.AdminKey:
		return p.id.SetKeys(ctx, p.kube, p.id.MonKey, pending)
	}
	if err != nil {
		return err
	}
	return client.CommitKey(ctx, entity)
}

func (p *pass) finish(ctx context.Context) error {
	done := p.ledger.Rotation
	if p.view.Mons.ServiceCipher.Name != done.Type {
		if err := p.view.Client.SetCiphers(ctx, ceph.CipherService, done.Type); err != nil {
			return err
		}
	}
	p.ledger = ledger{Generation: done.Generation, Type: done.Type, Version: p.c.Images.Version.String()}
	if err := p.save(ctx); err != nil {
		return err
	}
	audit.Note(ctx, "KeysRotated", "", "the daemons' keys are of generation %d and type %s", done.Generation, done.Type)
	return nil
}
