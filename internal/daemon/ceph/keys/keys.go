// Package keys rotates the daemons' cephx keys, and maintains the list of ciphers that the cluster accepts.
//
// Each new key can be read back from Ceph with a key that still works, so the operator may stop at any point.
package keys

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plan"
)

// recordKey is the config-key that stores the record.
const recordKey = "rookery/daemon-keys"

// View is what Ceph reports that affects keys.
type View struct {
	Client *ceph.Client
	Mons   *ceph.MonMap
	Quorum []string
	OSDs   []ceph.OSD
	// Upgraded is true if every daemon runs the cluster's image. RollingOut is true if daemons still need a restart.
	Upgraded, RollingOut bool
}

// reconciler does the I/O of one reconcile.
type reconciler struct {
	*View
	kube *kube.Client
	c    scope.Cluster
	snap *scope.Snapshot
	id   *identity.Identity
	// record is the record as it is stored.
	record record
}

// Ensure takes the next steps of a rotation, if one is due, and describes the keys in st.
func Ensure(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, id *identity.Identity, view *View,
	st *cephv1.ClusterStatus, r *status.Report,
) {
	rec := &reconciler{View: view, kube: k, c: c, snap: snap, id: id}
	s, err := rec.observe(ctx)
	if r.Failed(err) {
		return
	}
	if p := planKeys(s); p.Run(ctx, r, rec.perform) {
		r.Failed(errors.Join(ceph.Concurrently(p.replacements, func(steps []plan.Step[op]) (err error) {
			for i := 0; i < len(steps) && err == nil; i++ {
				err = rec.perform(audit.With(ctx, steps[i].Action), steps[i].Op)
			}
			return err
		})...))
	}
	keys := cephv1.CephxKeyStatus{
		KeyGeneration: rec.record.Generation, KeyCephVersion: rec.record.Version, KeyType: rec.record.Type,
	}
	if next := rec.record.Rotation; next != nil && audit.DryRun(ctx) {
		// Child resources rotate their keys once the status shows that this rotation has finished.
		keys.KeyGeneration, keys.KeyType = next.Generation, next.Type
	}
	st.Cephx = cmp.Or(st.Cephx, &cephv1.ClusterCephxStatus{})
	st.Cephx.Admin, st.Cephx.Mon, st.Cephx.Mgr, st.Cephx.OSD = keys, keys, keys, keys
	st.Cephx.Admin.KeyType = ceph.KeyTypeOf(id.AdminKey)
}

func (rec *reconciler) observe(ctx context.Context) (s state, err error) {
	spec := &rec.c.Spec.Security.Cephx
	if rec.record, err = ceph.LoadRecord[record](ctx, rec.Client, recordKey); err == nil && rec.record.Generation == 0 {
		// New keys count as the spec's generation, so a manifest copied from another cluster causes no rotation.
		err = rec.perform(audit.Record(ctx), op{verb: saveRecord, record: record{
			Generation: max(1, spec.Daemon.Generation()), Type: ceph.KeyTypeOf(rec.id.MonKey),
			Version: rec.c.Images.Of(cephv1.ComponentMon).Version,
		}})
	}
	s = state{
		spec: spec, record: rec.record, monKey: rec.id.MonKey, adminKey: rec.id.AdminKey,
		allowed: rec.Mons.Allowed(), preferred: rec.Mons.PreferredCipher.Name, service: rec.Mons.ServiceCipher.Name,
		version: rec.c.Images.Version.String(), upgraded: rec.Upgraded, rollingOut: rec.RollingOut,
	}
	if err != nil || !s.needsUsers() {
		return s, err
	}
	users, err := rec.Client.Users(ctx)
	// Ceph does not list the mons' key until it has been rotated.
	if !slices.ContainsFunc(users, func(u ceph.User) bool { return u.Entity == monEntity }) {
		users = append(users, ceph.User{Entity: monEntity, Key: rec.id.MonKey})
	}
	slices.SortFunc(users, func(a, b ceph.User) int { return strings.Compare(a.Entity, b.Entity) })
	osds := map[string]*ceph.OSD{}
	for i := range rec.OSDs {
		osds[rec.OSDs[i].Name()] = &rec.OSDs[i]
	}
	for _, u := range users {
		s.users = append(s.users, rec.describe(u, osds[u.Entity]))
	}
	if err == nil && s.record.Rotation != nil && s.record.Rotation.Old[rec.id.User] != "" {
		var admin ceph.User
		admin, _, err = rec.Client.User(ctx, rec.id.User)
		s.pendingAdminKey = admin.PendingKey
	}
	return s, err
}

// describe says how a user's key is replaced. osd is nil unless the user is an OSD.
func (rec *reconciler) describe(from ceph.User, osd *ceph.OSD) user {
	u := user{entity: from.Entity, key: from.Key}
	daemonType, id, _ := strings.Cut(u.entity, ".")
	n := scope.Name{Type: cephv1.Component(daemonType), ID: id}
	switch {
	case u.entity == rec.id.User:
		u.kind = adminUser
	case u.entity == monEntity:
		u.kind, u.blocked = monOrMgrUser, rec.whyNotRestart(n.Type)
		for _, mon := range rec.Mons.Mons {
			u.restarts = append(u.restarts, monEntity+mon.Name)
		}
	case n.Type == cephv1.ComponentMgr && rec.snap.DeploymentOf(n) != nil:
		u.kind, u.blocked, u.restarts = monOrMgrUser, rec.whyNotRestart(n.Type), []string{u.entity}
	case strings.HasPrefix(u.entity, "client.bootstrap-"), strings.HasPrefix(u.entity, "client.osd-lockbox."):
		u.kind = bootstrapUser
	case osd != nil:
		u.kind, u.osd = osdUser, osd.ID
		if osd.Up == 0 {
			u.blocked = "it is down; start the OSD, or remove it"
		} else if workload.DoNotReconcile(rec.snap.DeploymentOf(n)) {
			u.blocked = "it has the label " + workload.LabelDoNotReconcile
		}
	}
	return u
}

// whyNotRestart says why the mons or the mgrs could not all be restarted with a new key, or returns "".
func (rec *reconciler) whyNotRestart(daemonType cephv1.Component) string {
	if rec.c.RolloutPaused() {
		return "the annotation " + cephv1.AnnotationPauseRollout + " is set"
	}
	if daemonType == cephv1.ComponentMon && len(rec.Quorum) < len(rec.Mons.Mons) {
		return "a mon is out of the quorum"
	}
	for _, d := range rec.snap.DeploymentsOf(daemonType) {
		if n := scope.NameFromLabels(d.Labels); workload.DoNotReconcile(d) {
			return n.String() + " has the label " + workload.LabelDoNotReconcile
		} else if !rec.RollingOut && !rec.snap.Serving(n) {
			return n.String() + " is not ready"
		}
	}
	return ""
}

func (rec *reconciler) perform(ctx context.Context, o op) (err error) {
	switch o.verb {
	case saveRecord:
		if err = ceph.SaveRecord(ctx, rec.Client, recordKey, o.record); err == nil {
			rec.record = o.record
		}
	case setCiphers:
		err = rec.Client.SetCiphers(ctx, o.use, o.types...)
	case storeMonKey:
		err = rec.id.SetKeys(ctx, rec.kube, o.user.key, rec.id.AdminKey)
	case rotateKey:
		_, err = rec.Client.RotateKey(ctx, o.user.entity, o.types[0])
	case deliverPendingKey:
		// Creating the pending key changes nothing yet, so it is not logged as the action.
		key, err := rec.Client.PendingKey(audit.With(ctx, audit.Action{}), o.user.entity)
		if err != nil {
			return err
		}
		if o.user.kind == adminUser {
			return rec.id.SetKeys(ctx, rec.kube, rec.id.MonKey, key)
		}
		return rec.Client.SetOSDKey(ctx, o.user.osd, key)
	case commitPendingKey:
		err = rec.Client.CommitPendingKey(ctx, o.user.entity)
	}
	return err
}
