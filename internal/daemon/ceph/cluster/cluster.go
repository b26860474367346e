// Package cluster runs one pass over a CephCluster: the steps up to quorum in order, and all others at once.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"time"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/config"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/takeover"
	"github.com/rookery-io/rookery/internal/daemon/ceph/upgrade"
	"github.com/rookery-io/rookery/internal/daemon/ceph/version"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Ceph announces nothing, so a pass looks this often. One that finds no change writes nothing.
const checkEvery = 10 * time.Second

type pass struct {
	c       *daemon.Cluster
	conns   *ceph.Connections
	drivers csi.Drivers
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
func Reconcile(ctx context.Context, c *daemon.Cluster, conns *ceph.Connections, drivers csi.Drivers, obj *cephv1.CephCluster, r *status.Report) {
	p := &pass{c: c, conns: conns, drivers: drivers, obj: obj, st: &obj.Status, r: r}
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
	if err := c.Observe(ctx); err != nil {
		return err
	}
	if ready, err := takeover.Ensure(ctx, c, p.drivers.Namespace, p.st, p.r); !ready {
		return err
	}
	if err := ensureAccounts(ctx, c); err != nil {
		p.r.Degrade("AccountsNotSetUp", "the toolbox may lack its ServiceAccount, and pods their image pull secrets: %v", err)
	}
	if c.Spec.External.Enable {
		return p.external(ctx)
	}
	if c.Kube.Preview != nil && p.st.Version == nil {
		c.Kube.Preview.Add(kube.Starts, "of a new cluster", status.Count(c.Spec.MonCount(), "mon"), status.Count(c.Spec.MgrCount(), "mgr"))
		osd.Ensure(ctx, c, nil, &cephv1.StorageStatus{}, p.r)
		return nil
	}
	if p.id, err = identity.Load(ctx, c.Kube, c.Namespace()); err != nil {
		return err
	}
	if p.id, err = identity.Recover(ctx, c, p.id); err != nil {
		return err
	}
	if !version.Ensure(ctx, c, cmp.Or(p.id, &identity.Identity{}).Versions, p.st, p.r) {
		return nil
	}
	if p.id == nil {
		if p.id, err = identity.Create(ctx, c); err != nil {
			return err
		}
	}
	c.FSID = p.id.FSID
	p.st.Ceph = cmp.Or(p.st.Ceph, &cephv1.CephStatus{})
	p.st.Ceph.FSID = c.FSID
	if err := upgrade.Observe(ctx, c, p.id, p.st); err != nil {
		return err
	}
	if p.id.Doomed() {
		p.r.Degrade("IdentityDeleted", "the Secret %s was deleted and will go with this CephCluster; its copy in the Secret %s then opens the data", identity.SecretName, identity.SpareKey(c))
	}

	if err := errors.Join(p.publishScripts(ctx), config.EnsureOverride(ctx, c), p.id.Publish(ctx, c)); err != nil {
		return err
	}
	p.mons, err = mon.Ensure(ctx, c, p.id, p.r)
	return err
}

// keepSpare does not hold the cluster up when it fails.
func (p *pass) keepSpare(ctx context.Context) {
	if err := p.id.KeepSpare(ctx, p.c, p.mons, p.connected); err != nil {
		p.r.Degrade("NoSpareIdentity", "the identity has no current copy outside this namespace: %v", err)
	}
}

func (p *pass) publishScripts(ctx context.Context) error {
	scripts, err := p.c.Scripts()
	if err == nil {
		_, err = kube.Apply(ctx, p.c.Kube, scripts)
	}
	return err
}
