// Package cluster runs one pass over a CephCluster: the steps up to quorum in order, and all others at once.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/config"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/takeover"
	"github.com/rookery-io/rookery/internal/daemon/ceph/upgrade"
	"github.com/rookery-io/rookery/internal/daemon/ceph/version"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Ceph announces nothing, so a pass looks this often. One that finds no change writes nothing.
const checkEvery = 10 * time.Second

// Clients are what a reconcile of a CephCluster reads and writes through.
type Clients struct {
	Kube    *kube.Client
	Ceph    *ceph.Connections
	Drivers csi.Drivers
	// Reservations has the disks that EdgeFS has reserved.
	Reservations *disks.Registry
}

type pass struct {
	reservations *disks.Registry
	kube         *kube.Client
	c            scope.Cluster
	snap         *scope.Snapshot
	conns        *ceph.Connections
	drivers      csi.Drivers
	// obj is the resource whose status the pass fills in.
	obj *cephv1.CephCluster
	st  *cephv1.ClusterStatus
	r   *status.Report

	id   *identity.Identity
	mons *identity.Record
	// connected says that the mons have accepted the identity in this pass.
	connected bool
}

// Reconcile takes the cluster's next steps and fills in obj's status.
func Reconcile(ctx context.Context, clients Clients, c scope.Cluster, obj *cephv1.CephCluster, r *status.Report) {
	p := &pass{kube: clients.Kube, c: c, conns: clients.Ceph, drivers: clients.Drivers, reservations: clients.Reservations, obj: obj, st: &obj.Status, r: r}
	r.After(checkEvery)
	checks := &c.Spec.HealthCheck.DaemonHealth
	for _, interval := range []string{checks.Status.Interval, checks.Mon.Interval, checks.OSD.Interval} {
		if d, _ := time.ParseDuration(interval); d > 0 { // validated
			r.After(max(time.Second, d))
		}
	}
	err := p.establish(ctx)
	if damaged := (*identity.DamagedError)(nil); errors.As(err, &damaged) {
		r.Stall("IdentityDamaged", "%v", err)
	} else if !r.Failed(err) && p.mons != nil {
		p.run(ctx)
		p.keepSpare(ctx)
	}
}

// establish takes the steps that must come before any daemon. It leaves p.mons nil while one is waiting.
func (p *pass) establish(ctx context.Context) (err error) {
	c := p.c
	if p.snap, err = scope.Observe(ctx, p.kube, c.Owner()); err != nil {
		return err
	}
	if ready, err := takeover.Ensure(ctx, p.kube, c, p.snap, p.drivers.Namespace, p.st, p.r); !ready {
		return err
	}
	if err := ensureAccounts(ctx, p.kube, c); err != nil {
		p.r.Degrade("AccountsNotSetUp", "the toolbox may lack its ServiceAccount, and pods their image pull secrets: %v", err)
	}
	if c.Spec.External.Enable {
		return p.external(ctx)
	}
	if p.kube.Preview != nil && p.st.Version == nil {
		p.kube.Preview.Add(kube.Starts, "of a new cluster", status.Count(c.Spec.MonCount(), "mon"), status.Count(c.Spec.MgrCount(), "mgr"))
		osd.Ensure(ctx, p.kube, c, p.snap, p.reservations, nil, &cephv1.StorageStatus{}, p.r)
		return nil
	}
	if p.id, err = identity.Load(ctx, p.kube, c.Namespace); err != nil {
		return err
	}
	if p.id, err = identity.Recover(ctx, p.kube, c, p.id); err != nil {
		return err
	}
	images, ok := version.Ensure(ctx, p.kube, c, p.snap, cmp.Or(p.id, &identity.Identity{}).Versions, p.st, p.r)
	if !ok {
		return nil
	}
	c = c.With("", images)
	if p.id == nil {
		if p.id, err = identity.Create(ctx, p.kube, c, p.snap); err != nil {
			return err
		}
	}
	p.st.Ceph = cmp.Or(p.st.Ceph, &cephv1.CephStatus{})
	p.st.Ceph.FSID = p.id.FSID
	if images, err = upgrade.Observe(ctx, p.kube, c, p.snap, p.id, p.st); err != nil {
		return err
	}
	c = c.With(p.id.FSID, images)
	p.c = c
	if p.id.Doomed() {
		p.r.Degrade("IdentityDeleted", "the Secret %s was deleted and will go with this CephCluster; its copy in the Secret %s then opens the data", identity.SecretName, identity.SpareKey(c))
	}

	if err := errors.Join(p.publishScripts(ctx), config.EnsureOverride(ctx, p.kube, c), p.id.Publish(ctx, p.kube, c)); err != nil {
		return err
	}
	p.mons, err = mon.Ensure(ctx, p.kube, c, p.snap, p.id, p.r)
	return err
}

// keepSpare does not hold the cluster up when it fails.
func (p *pass) keepSpare(ctx context.Context) {
	if err := p.id.KeepSpare(ctx, p.kube, p.c, p.mons, p.connected); err != nil {
		p.r.Degrade("NoSpareIdentity", "the identity has no current copy outside this namespace: %v", err)
	}
}

// publishScripts creates the newest revision of the scripts, and deletes the revisions that no pod needs any more.
func (p *pass) publishScripts(ctx context.Context) error {
	ctx = audit.Record(ctx)
	_, err := kube.Apply(ctx, p.kube, workload.Scripts(p.c))
	for _, name := range workload.UnusedScripts(p.snap) {
		err = errors.Join(err, p.kube.RemoveNamed(ctx, p.c.Namespace, name, &corev1.ConfigMap{}))
	}
	return err
}
