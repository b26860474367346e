// Package cluster runs one pass over a CephCluster: the steps up to quorum in order, and all others at once.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/config"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mgr"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rollout"
	"github.com/rookery-io/rookery/internal/daemon/ceph/version"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Ceph announces nothing, so a pass looks this often. One that finds no change writes nothing.
const checkEvery = 10 * time.Second

type pass struct {
	c     *daemon.Cluster
	conns *ceph.Connections
	st    *cephv1.ClusterStatus
	r     *status.Report

	id   *identity.Identity
	mons identity.Mons
}

// Reconcile takes the cluster's next steps and fills in st.
func Reconcile(ctx context.Context, c *daemon.Cluster, conns *ceph.Connections, st *cephv1.ClusterStatus, r *status.Report) {
	p := &pass{c: c, conns: conns, st: st, r: r}
	r.After(checkEvery)
	r.After(max(time.Second, statusInterval(c)))
	err := p.establish(ctx)
	if damaged := (*identity.DamagedError)(nil); errors.As(err, &damaged) {
		r.Stall("IdentityDamaged", "%v", err)
	} else if !r.Failed(err) && p.mons != nil {
		p.run(ctx)
	}
}

// establish takes the steps that must come before any daemon. It leaves p.mons nil while one is waiting.
func (p *pass) establish(ctx context.Context) (err error) {
	c := p.c
	if err := c.Observe(ctx); err != nil {
		return err
	}
	for i := range c.Deployments {
		if d := &c.Deployments[i]; strings.HasPrefix(d.Labels["rook-version"], "v1.") && d.Annotations[daemon.AnnotationTemplate] == "" {
			p.r.Stall("ManagedByRook", "the Deployment %s was made by Rook, and taking over a Rook cluster is not supported; nothing is changed", d.Name)
			return nil
		}
	}

	if p.id, err = identity.Load(ctx, c.Kube, c.Namespace()); err != nil {
		return err
	}
	if p.id != nil {
		c.StoredVersion = p.id.Version
	}
	if !version.Ensure(ctx, c, p.st, p.r) {
		return nil
	}
	if p.id == nil {
		if p.id, err = identity.Create(ctx, c); err != nil {
			return err
		}
	}
	c.FSID = p.id.FSID
	describeIdentity(p.st, p.id, c.Version)
	if p.id.Doomed() {
		p.r.Degrade("IdentityDeleted", "the Secret %s was deleted and will go with this CephCluster; save a copy now, as the data cannot be opened without it", identity.SecretName)
	}

	scripts, err := c.Scripts()
	if err != nil {
		return err
	}
	_, err = kube.Apply(ctx, c.Kube, scripts)
	if err = errors.Join(err, config.EnsureOverride(ctx, c), p.id.Publish(ctx, c)); err != nil {
		return err
	}
	p.mons, err = mon.Ensure(ctx, c, p.id, p.r)
	return err
}

func (p *pass) run(ctx context.Context) {
	c, r := p.c, p.r
	if p.st.Storage == nil {
		p.st.Storage = &cephv1.StorageStatus{}
	}
	client, seen, err := p.connect(ctx)
	if err != nil {
		p.withoutQuorum(ctx, err)
		return
	}
	if p.id.New {
		if r.Failed(p.id.MarkFormed(ctx, c)) || r.Failed(mon.Announce(ctx, c, p.id, p.mons)) {
			return
		}
		c.Event("QuorumFormed", "the mons have formed their first quorum")
	}

	var (
		mgrs, osds              []daemon.Daemon
		forMgr, forOSD, forRest status.Report
		running                 sync.WaitGroup
	)
	running.Go(func() { mgrs = mgr.Ensure(ctx, c, client, &forMgr) })
	running.Go(func() { osds = p.storage(ctx, client, &forOSD) })
	running.Go(func() {
		config.Ensure(ctx, c, client, seen.Mgr.Available, &forRest)
		forRest.Failed(describeHealth(ctx, c, client, seen, p.st.Ceph))
	})
	running.Wait()

	var gate *rollout.Gate
	if forMgr.Err() == nil && forOSD.Err() == nil {
		gate = &rollout.Gate{Client: client, MgrAvailable: seen.Mgr.Available}
	}
	r.Merge(&forOSD)
	r.Merge(&forMgr)
	r.Merge(&forRest)
	rollout.Ensure(ctx, c, slices.Concat(mon.Daemons(c, p.mons, seen), mgrs, osds), gate, r)
	r.ReadyMessage = fmt.Sprintf("Ceph runs with %s, %s and %s",
		status.Count(len(p.mons), "mon"), status.Count(len(mgrs), "mgr"), status.Count(len(osds), "OSD"))
	if len(p.mons) != c.Spec.MonCount() {
		r.Degrade("MonCountFixed", "spec.mon.count is %d, but the cluster keeps the %s that it was made with: changing their number is not supported",
			c.Spec.MonCount(), status.Count(len(p.mons), "mon"))
	}
}

func (p *pass) connect(ctx context.Context) (*ceph.Client, *ceph.Status, error) {
	started := func(pod corev1.Pod) bool {
		return pod.Labels[daemon.LabelDaemonType] == string(cephv1.ComponentMon) && pod.Status.Phase == corev1.PodRunning
	}
	if p.st.Ceph.Health == "" && !slices.ContainsFunc(p.c.Pods, started) {
		return nil, nil, &ceph.NotConnectedError{}
	}
	client, err := p.conns.Get(ctx, p.c.Namespace(), p.id.Target(p.mons))
	if err != nil {
		return nil, nil, err
	}
	seen, err := client.Status(ctx)
	return client, &seen, err
}

// withoutQuorum keeps the mons' Deployments and scans disks, so that OSDs can follow the quorum at once.
func (p *pass) withoutQuorum(ctx context.Context, cause error) {
	if notConnected := (*ceph.NotConnectedError)(nil); !errors.As(cause, &notConnected) {
		p.r.Failed(cause)
	} else if p.st.Ceph.Health == "" && notConnected.Silent() {
		p.r.Wait("WaitingForQuorum", "waiting for the mons to form a quorum")
	} else {
		p.r.Wait("NoQuorum", "%v; more than half of the %s must run and reach each other", notConnected, status.Count(len(p.mons), "mon"))
		describeOutage(p.st.Ceph, notConnected)
	}
	rollout.Ensure(ctx, p.c, mon.Daemons(p.c, p.mons, nil), nil, p.r)
	osd.Ensure(ctx, p.c, nil, p.st.Storage, p.r)
}

func (p *pass) storage(ctx context.Context, client *ceph.Client, r *status.Report) []daemon.Daemon {
	osds, err := client.OSDs(ctx)
	if r.Failed(err) {
		return nil
	}
	crushMap, err := client.CrushMap(ctx)
	if r.Failed(err) {
		return nil
	}
	r.Failed(crush.EnsureInitial(ctx, p.c, client, crushMap))
	return osd.Ensure(ctx, p.c, &osd.View{Client: client, OSDs: osds, Crush: crushMap}, p.st.Storage, r)
}
