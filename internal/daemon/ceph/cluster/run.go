package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/agent"
	"github.com/rookery-io/rookery/internal/daemon/ceph/budget"
	"github.com/rookery-io/rookery/internal/daemon/ceph/config"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/keys"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mgr"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rollout"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/upgrade"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// view is what a pass reads from Ceph before it decides anything.
type view struct {
	client   *ceph.Client
	status   ceph.Status
	mons     *ceph.MonMap
	osds     *ceph.OSDMap
	crush    *ceph.CrushMap
	versions map[string]map[string]int
}

func (p *pass) observe(ctx context.Context) (v view, err error) {
	started := func(pod corev1.Pod) bool {
		return pod.Labels[scope.LabelDaemonType] == string(cephv1.ComponentMon) && pod.Status.Phase == corev1.PodRunning
	}
	if p.st.FirstQuorum == nil && !slices.ContainsFunc(p.snap.Pods, started) {
		return v, &ceph.NotConnectedError{}
	}
	if v.client, err = p.conns.Get(ctx, p.c.Namespace, p.id.Target(p.mons.Mons)); err != nil {
		return v, err
	}
	return v, cmp.Or(ceph.Together([]func() error{
		func() (err error) { v.status, err = v.client.Status(ctx); return err },
		func() (err error) { v.mons, err = v.client.MonMap(ctx); return err },
		func() (err error) { v.osds, err = v.client.OSDMap(ctx); return err },
		func() (err error) { v.crush, err = v.client.CrushMap(ctx); return err },
		func() (err error) { v.versions, err = v.client.Versions(ctx); return err },
	}, func(read func() error) error { return read() })...)
}

func (p *pass) run(ctx context.Context) {
	c, r := p.c, p.r
	p.st.Storage = cmp.Or(p.st.Storage, &cephv1.StorageStatus{})
	if p.mons.Restoring != "" {
		mon.Restore(ctx, p.kube, c, p.snap, p.mons, r)
		return
	}
	v, err := p.observe(ctx)
	if err != nil {
		p.withoutQuorum(ctx, err)
		return
	}
	p.connected = true
	if p.id.New {
		if r.Failed(p.id.MarkFormed(ctx, p.kube)) || r.Failed(mon.Announce(ctx, p.kube, c, p.id, p.mons.Mons)) {
			return
		}
		audit.Note(ctx, "QuorumFormed", "", "%s", "the mons have formed their first quorum")
	}
	p.st.FirstQuorum = cmp.Or(p.st.FirstQuorum, new(metav1.Now()))
	describeHealth(c, &v.status, v.versions, p.st.Ceph)
	if !r.Failed(mon.Disarm(ctx, p.kube, c, p.mons)) {
		p.withQuorum(ctx, &v)
	}
}

func (p *pass) withQuorum(ctx context.Context, v *view) {
	c, r, domains := p.c, p.r, v.crush.FailureDomains(v.osds.Pools)
	var (
		mgrs, osds                                  workload.Tier
		monsChanging                                bool
		forMon, forMgr, forOSD, forRest, forClients status.Report
		running                                     sync.WaitGroup
	)
	// Steer changes the record while the other steps run.
	members := slices.Clone(p.mons.Mons)
	running.Go(func() {
		monsChanging = mon.Steer(ctx, p.kube, c, p.snap, p.mons, &mon.View{Client: v.client, Map: v.mons, Quorum: v.status.Quorum}, &forMon)
	})
	running.Go(func() { mgrs = mgr.Ensure(ctx, p.kube, c, p.snap, v.client, &forMgr) })
	running.Go(func() {
		forOSD.Failed(crush.EnsureInitial(ctx, p.kube, c, v.client, v.crush))
		osds = osd.Ensure(ctx, p.kube, c, p.snap, p.reservations, &osd.View{Client: v.client, OSDs: v.osds, Crush: v.crush, Domains: domains, MgrAvailable: v.status.Mgr.Available}, p.st.Storage, &forOSD)
	})
	running.Go(func() {
		config.Ensure(ctx, p.kube, c, v.client, v.status.Mgr.Available, &forRest)
		forRest.Failed(ensureMutes(ctx, c, v.client, &v.status.Health))
		agent.Ensure(ctx, p.kube, c, p.snap, v.client, &forRest)
	})
	running.Go(func() { p.serveClients(ctx, v, members, &forClients) })
	running.Wait()
	for _, step := range []*status.Report{&forMon, &forOSD, &forMgr, &forRest, &forClients} {
		r.Merge(step)
	}

	disruptions := budget.Observe(p.kube, c, c.Owner(), p.snap, &budget.View{Client: v.client, Seen: &v.status, Mons: len(v.mons.Mons), OSDs: v.osds.OSDs, Domains: domains})
	gate := &rollout.Gate{Client: v.client, Seen: &v.status, Budget: disruptions, MonsChanging: monsChanging}
	p.st.Rollout = rollout.Ensure(ctx, p.kube, c, p.snap, p.group(mon.Daemons(c, p.snap, p.id, p.mons, &v.status), mgrs, osds), gate, r)
	disruptions.Ensure(ctx, monsChanging, r)

	upgraded := upgrade.Advance(ctx, p.kube, c, p.snap, p.id, &upgrade.View{Client: v.client, Health: v.status.Health, Mons: v.mons, OSDs: v.osds, Versions: v.versions}, p.st, r)
	keys.Ensure(ctx, p.kube, c, p.snap, p.id, &keys.View{
		Client: v.client, Mons: v.mons, Quorum: v.status.Quorum, OSDs: v.osds.OSDs, Upgraded: upgraded, RollingOut: p.st.Rollout != nil,
	}, p.st, r)
	r.ReadyMessage = fmt.Sprintf("Ceph runs with %s, %s and %s",
		status.Count(len(p.mons.Mons), "mon"), status.Count(len(mgrs.Daemons), "mgr"), status.Count(len(osds.Daemons), "OSD"))
}

func (p *pass) group(mons []workload.Daemon, others ...workload.Tier) rollout.Group {
	return rollout.Group{Owner: p.c.Owner(), Tiers: append([]workload.Tier{{Daemons: mons}}, others...), DownLevel: p.c.DaemonDownLevel()}
}

// withoutQuorum keeps the mons' Deployments and scans disks, so that OSDs can follow the quorum at once. It stops and removes nothing.
func (p *pass) withoutQuorum(ctx context.Context, cause error) {
	c, r := p.c, p.r
	notConnected := &ceph.NotConnectedError{}
	switch {
	case !errors.As(cause, &notConnected):
		// The mons may well answer, so nothing is concluded from this.
		r.Failed(cause)
		rollout.Ensure(ctx, p.kube, c, p.snap, p.group(mon.Daemons(c, p.snap, p.id, p.mons, nil)), nil, r)
		return
	case notConnected.Silent() && p.st.FirstQuorum == nil:
		r.Wait("WaitingForQuorum", "waiting for the mons to form a quorum")
		if !p.id.New {
			r.Wait("WaitingForQuorum", "they are those of the earlier cluster %s; if its nodes were wiped on purpose, delete this CephCluster, the Secrets %s and %s and the ConfigMap %s",
				c.FSID, identity.SpareKey(c), identity.SecretName, identity.EndpointsConfigMap)
		}
	default:
		r.Wait("NoQuorum", "%v; more than half of the %s must run and reach each other", notConnected, status.Count(len(p.mons.Mons), "mon"))
		describeOutage(p.st.Ceph, notConnected)
	}
	if notConnected.Silent() && !p.id.New {
		if mon.Arm(ctx, p.kube, c, p.snap, p.mons, r); p.mons.Restoring != "" {
			return
		}
	}
	rollout.Ensure(ctx, p.kube, c, p.snap, p.group(mon.Daemons(c, p.snap, p.id, p.mons, nil)), nil, r)
	budget.Observe(p.kube, c, c.Owner(), p.snap, nil).Ensure(ctx, false, r)
	upgrade.Advance(ctx, p.kube, c, p.snap, p.id, nil, p.st, r)
	osd.Ensure(ctx, p.kube, c, p.snap, p.reservations, nil, p.st.Storage, r)
}
