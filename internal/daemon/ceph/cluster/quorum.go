package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/agent"
	"github.com/rookery-io/rookery/internal/daemon/ceph/budget"
	"github.com/rookery-io/rookery/internal/daemon/ceph/config"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/discovery"
	"github.com/rookery-io/rookery/internal/daemon/ceph/diskkey"
	"github.com/rookery-io/rookery/internal/daemon/ceph/export"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/keys"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mgr"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mirror"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/network"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rollout"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/stretch"
	"github.com/rookery-io/rookery/internal/daemon/ceph/upgrade"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// view is what a reconcile reads from Ceph before it decides anything.
type view struct {
	client   *ceph.Client
	status   ceph.Status
	mons     *ceph.MonMap
	osds     *ceph.OSDMap
	crush    *ceph.CrushMap
	versions map[string]map[string]int
}

// runDaemons takes the steps that depend on whether the mons have a quorum. It reports whether the mons have accepted
// the identity.
func (s *steps) runDaemons(ctx context.Context) (connected bool) {
	if s.mons.Restoring != "" {
		mon.Restore(ctx, s.Kube, s.c, s.snap, s.mons, s.r)
		return false
	}
	v, err := s.readCeph(ctx)
	if notConnected := (*ceph.NotConnectedError)(nil); errors.As(err, &notConnected) {
		s.withoutQuorum(ctx, notConnected)
		return false
	}
	if s.r.Failed(err) {
		// The mons may still have a quorum, so no outage is reported.
		s.rollOut(ctx, nil, s.monTier(nil))
		return false
	}
	if s.id.New && s.mayHaveEarlierCluster(ctx) {
		return false
	}
	if !s.r.Failed(errors.Join(s.recovery.Discard(ctx), s.recordQuorum(ctx, v))) {
		s.withQuorum(ctx, v)
	}
	return true
}

func (s *steps) readCeph(ctx context.Context) (v *view, err error) {
	monStarted := func(pod *corev1.Pod) bool {
		return scope.NameFromLabels(pod.Labels).Type == cephv1.ComponentMon && pod.Status.Phase == corev1.PodRunning
	}
	if s.st.FirstQuorum == nil && !slices.ContainsFunc(s.snap.Pods, monStarted) {
		return nil, &ceph.NotConnectedError{}
	}
	v = &view{}
	if v.client, err = s.Ceph.Get(ctx, s.c.Namespace, s.id.Target(s.mons.ForClients())); err != nil {
		return nil, err
	}
	err = cmp.Or(ceph.Concurrently([]func() error{
		func() (err error) { v.mons, err = v.client.MonMap(ctx); return err },
		func() (err error) { v.osds, v.crush, err = v.client.OSDAndCrushMaps(ctx); return err },
		func() (err error) { v.versions, err = v.client.Versions(ctx); return err },
		// This read is last, so that another read's error takes precedence over ErrElection.
		func() (err error) { v.status, err = v.client.Status(ctx); return err },
	}, func(read func() error) error { return read() })...)
	if errors.Is(err, ceph.ErrElection) {
		// The mons answer the other reads only in a quorum, so the election has ended.
		v.status, err = v.client.Status(ctx)
	}
	return v, err
}

// recordQuorum stores that the mons have a quorum, and copies Ceph's health into the status.
func (s *steps) recordQuorum(ctx context.Context, v *view) error {
	if s.id.New {
		ctx := audit.As(ctx, audit.Changes, "QuorumFormed", "mon", "the mons have formed their first quorum")
		if err := s.id.MarkFirstQuorum(ctx, s.Kube); err != nil {
			return err
		}
		if err := mon.PublishAddresses(ctx, s.Kube, s.c, s.id, s.mons.ForClients()); err != nil {
			return err
		}
	}
	if s.mons.Recovered {
		s.mons.Recovered = false
		if err := s.mons.Save(ctx, s.Kube, s.c); err != nil {
			return err
		}
	}
	s.st.FirstQuorum = cmp.Or(s.st.FirstQuorum, new(metav1.Now()))
	describeHealth(s.c, &v.status, v.versions, s.st.Ceph)
	return mon.DiscardRestoreRequest(ctx, s.Kube, s.c, s.mons)
}

func (s *steps) withQuorum(ctx context.Context, v *view) {
	k, c, snap := s.Kube, s.c, s.snap
	mgrAvailable := v.status.Mgr.Available
	domains := s.Memory.domains.Get(domainsInput{v.crush, kube.Hash(v.osds.Pools)},
		func() map[int]string { return v.crush.FailureDomains(v.osds.Pools) })

	// The OSDs' pods depend on what the key Secrets say.
	diskKeys := diskkey.Maintain(ctx, k, c, snap, s.r)

	// First, list the daemons that should run, and configure Ceph. None of these steps waits for another.
	var (
		mgrs, osds   workload.Tier
		monsChanging bool
	)
	// The mons' step changes the mon record while the clients' step reads the members.
	members := s.mons.ForClients()
	stretched := stretch.State{Spec: c.Spec, Mons: v.mons, Quorum: v.status.Quorum, OSDs: v.osds, Crush: v.crush}
	s.concurrently(func(r *status.Report) {
		seen := &mon.View{Client: v.client, Map: v.mons, Quorum: v.status.Quorum, Frozen: stretched.Conflict() != ""}
		monsChanging = mon.EnsureMembers(ctx, k, c, snap, s.mons, seen, r)
	}, func(r *status.Report) {
		r.Failed(crush.EnsureInitial(ctx, k, c, v.client, v.crush))
		seen := &osd.View{
			Client: v.client, OSDs: v.osds, Crush: v.crush, Domains: domains, MgrAvailable: mgrAvailable,
			Unclean: v.status.Unclean(c.CleanPGStates()), Memory: &s.Memory.osds,
		}
		if mgrAvailable {
			// The health is only shown, so a failure leaves it out.
			seen.DiskHealth, _ = discovery.DiskHealth(ctx, v.client, s.DiskHealth, c.Namespace, snap.Now)
		}
		osds = osd.Ensure(ctx, k, c, snap, s.Reservations, seen, s.st.Storage, r)
		if osds.Incomplete == "" {
			if err := export.EnsureOSDs(ctx, k, c, snap, osds.Daemons); r.Failed(err) {
				osds.Incomplete = fmt.Sprintf("the OSDs' Services cannot be exported: %v", err)
			}
		}
	}, func(r *status.Report) {
		mgrs = mgr.Ensure(ctx, k, c, snap, v.client, r)
	}, func(r *status.Report) {
		config.Ensure(ctx, k, c, v.client, mgrAvailable, r)
		r.Failed(ensureMutes(ctx, c, v.client, &v.status.Health))
		if !audit.DryRun(ctx) {
			agent.Ensure(ctx, k, c, snap, v.client, &s.Memory.agents, r)
		}
	}, func(r *status.Report) {
		s.serveClients(ctx, v, members, r)
	}, func(r *status.Report) {
		network.CheckPublic(ctx, c, v.osds.OSDs, r)
		out := func(m identity.Mon) bool { return !slices.Contains(v.status.Quorum, m.ID) }
		network.CheckChange(ctx, k, c, snap, v.client, slices.DeleteFunc(slices.Clone(members), out), s.st, r)
	})
	s.st.Stretch = stretch.Ensure(ctx, v.client, stretched, monsChanging, s.r)

	// Then apply the Deployments, and restart the next daemons if that is safe.
	external := slices.DeleteFunc(slices.Clone(mon.ExternalIDs(c)), func(id string) bool {
		return !v.mons.Has(id) || s.mons.All().Find(id) != nil
	})
	budgets := budget.Observe(k, c, c.Owner(), snap, &budget.View{
		Client: v.client, Seen: &v.status, OSDs: v.osds.OSDs, Domains: domains,
		Mons: len(v.mons.Mons) - len(external), ExternalMons: external,
	})
	gate := &rollout.Gate{
		Client: v.client, Seen: &v.status, Budget: budgets, MonsChanging: monsChanging, WhyNoKey: diskKeys.WhyNotRestart,
		BlockedBy: stretched.WhyNotRestart(),
	}
	s.st.Rollout = s.rollOut(ctx, gate, s.monTier(&v.status), mgrs, osds)
	budgets.Ensure(ctx, monsChanging, s.r)
	s.st.KeyRotation = diskKeys.Finish(ctx,
		diskkey.View{Client: v.client, OSDs: v.osds.OSDs, RollingOut: s.st.Rollout != nil}, s.st.KeyRotation, s.r)

	// Last, advance an upgrade and a key rotation. Later reconciles make the restarts that these two steps cause.
	s.upgradeChecked = true
	upgraded := upgrade.Advance(ctx, k, c, snap, s.id, &upgrade.View{
		Client: v.client, Health: v.status.Health, Mons: v.mons, OSDs: v.osds, Versions: v.versions,
	}, s.st, s.r)
	keys.Ensure(ctx, k, c, snap, s.id, &keys.View{
		Client: v.client, Mons: v.mons, Quorum: v.status.Quorum, OSDs: osd.WithoutPending(v.osds.OSDs, snap),
		Upgraded: upgraded, RollingOut: s.st.Rollout != nil,
	}, s.st, s.r)
	if audit.DryRun(ctx) {
		// The agents' keys follow the stored status, so a dry run plans the agents with the status that it would store.
		c.Object = s.obj
		agent.Ensure(ctx, k, c, snap, v.client, &s.Memory.agents, s.r)
	}
	s.r.ReadyMessage = fmt.Sprintf("Ceph runs with %s, %s and %s", status.Count(len(s.mons.Mons), "mon"),
		status.Count(len(mgrs.Daemons), "mgr"), status.Count(len(osds.Daemons), "OSD"))
	if s.st.Stretch != nil {
		s.r.ReadyMessage += ", in " + strings.ToLower(string(s.st.Stretch.Mode)) + " stretch mode"
	}
}

// withoutQuorum applies the mons' Deployments, and scans disks so that OSDs can start as soon as there is a quorum.
// It stops and removes nothing, unless the administrator has asked for a quorum restore or a recovery.
func (s *steps) withoutQuorum(ctx context.Context, cause *ceph.NotConnectedError) {
	var scans status.Report
	lost := s.id.New || s.recovery.Requested() || mon.AllLost(s.snap, s.mons)
	if recovering, _ := s.searchAndRecover(ctx, lost, &scans); recovering && s.id.New {
		return
	}
	switch {
	case s.mons.Recovered && cause.TimedOut():
		s.r.Wait("WaitingForQuorum", "waiting for the recovered mon.%s to start", s.mons.Mons[0].ID)
	case cause.TimedOut() && s.st.FirstQuorum == nil:
		s.r.Wait("WaitingForQuorum", "waiting for the mons to form a quorum")
		if !s.id.New {
			s.r.Wait("WaitingForQuorum", "these are the mons of the earlier cluster %s; if its nodes were wiped on "+
				"purpose, delete this CephCluster, the Secrets %s and %s, and the ConfigMap %s",
				s.c.FSID, identity.BackupKey(s.c), identity.SecretName, identity.EndpointsConfigMap)
		}
	default:
		s.r.Wait("NoQuorum", "%v; more than half of the %s must run and reach each other",
			cause, status.Count(len(s.mons.ForClients()), "mon"))
		describeOutage(s.st.Ceph, cause)
		if s.st.Stretch != nil {
			s.st.Stretch = &cephv1.StretchStatus{Mode: cephv1.StretchUnknown}
		}
	}
	if cause.TimedOut() && !s.id.New && !s.mons.Recovered {
		if mon.AcceptRestoreRequest(ctx, s.Kube, s.c, s.snap, s.mons, s.r); s.mons.Restoring != "" {
			return
		}
	}
	s.rollOut(ctx, nil, s.monTier(nil))
	budget.Observe(s.Kube, s.c, s.c.Owner(), s.snap, nil).Ensure(ctx, false, s.r)
	s.upgradeChecked = true
	upgrade.Advance(ctx, s.Kube, s.c, s.snap, s.id, nil, s.st, s.r)
	s.r.Merge(&scans)
}

// concurrently runs steps at the same time, each with its own report, and merges the reports in order.
func (s *steps) concurrently(all ...func(*status.Report)) {
	var running sync.WaitGroup
	reports := make([]status.Report, len(all))
	for i, step := range all {
		running.Go(func() { step(&reports[i]) })
	}
	running.Wait()
	for i := range reports {
		s.r.Merge(&reports[i])
	}
}

func (s *steps) monTier(seen *ceph.Status) workload.Tier {
	return workload.Tier{Daemons: mon.Daemons(s.c, s.snap, s.id, s.mons, seen)}
}

func (s *steps) rollOut(ctx context.Context, gate *rollout.Gate, tiers ...workload.Tier) *cephv1.RolloutStatus {
	group := rollout.Group{Owner: s.c.Owner(), Tiers: tiers, DownLevel: s.c.DaemonDownLevel()}
	return rollout.Ensure(ctx, s.Kube, s.c, s.snap, group, gate, s.r)
}

// serveClients maintains the keys and settings that the CSI drivers and the mirroring peers need.
func (s *steps) serveClients(ctx context.Context, v *view, mons identity.Mons, r *status.Report) {
	s.st.Cephx = cmp.Or(s.st.Cephx, &cephv1.ClusterCephxStatus{})
	csi.EnsureUsers(ctx, s.Kube, s.c, v.client, &s.st.Cephx.CSI, r)
	mirror.RotatePeerKey(ctx, s.c, v.client, &s.st.Cephx.RBDMirrorPeer, r)
	mirror.EnsureWorkers(ctx, s.Kube, s.c, v.client, r)
	s.describeToDrivers(ctx, mons, v.versions, r)
}

// describeToDrivers tells the CSI drivers about the cluster. A failure only degrades the cluster, because Ceph works
// without the drivers.
func (s *steps) describeToDrivers(
	ctx context.Context, mons identity.Mons, versions map[string]map[string]int, r *status.Report,
) {
	var drivers status.Report
	s.Drivers.EnsureCluster(ctx, s.c, s.snap, s.obj, mons, s.osdVersions(versions), &drivers)
	for _, finding := range drivers.Findings {
		if finding.Level == status.Degraded {
			r.Findings = append(r.Findings, finding)
		} else {
			r.Degrade("CSINotConfigured", "%s", finding.Message)
		}
	}
}

// osdVersions lists the versions that the OSDs run, would run once started, or are being upgraded to.
func (s *steps) osdVersions(running map[string]map[string]int) []ceph.Version {
	texts := sets.KeySet(running[string(cephv1.ComponentOSD)]).Union(workload.VersionsOf(s.snap, cephv1.ComponentOSD))
	versions := []ceph.Version{s.c.Images.Version}
	for _, text := range sets.List(texts) {
		if v, err := ceph.ParseVersion(text); err == nil {
			versions = append(versions, v)
		}
	}
	return versions
}
