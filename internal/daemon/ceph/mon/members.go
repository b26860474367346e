package mon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const defaultTimeout = 10 * time.Minute

// View is what Ceph says of the mons.
type View struct {
	Client *ceph.Client
	Map    *ceph.MonMap
	Quorum []string
}

type steering struct {
	kube   *kube.Client
	c      scope.Cluster
	snap   *scope.Snapshot
	record *identity.Record
	view   *View
	r      *status.Report
	// saved is the record before the step. A step that cannot be recorded must not be acted on.
	saved identity.Record
}

// Steer takes one step towards the number and the spread of mons that the spec asks for, and replaces those that have failed.
// It reports whether the membership is changing, in which case no mon may be stopped.
func Steer(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, record *identity.Record, view *View, r *status.Report) (changing bool) {
	s := &steering{kube: k, c: c, snap: snap, record: record, view: view, r: r}
	if r.Failed(s.startTimers(ctx)) {
		return true
	}
	if changed, err := s.expelStrays(ctx); r.Failed(err) || changed {
		return true
	}
	s.saved = *record
	next := decide(s.seats(), len(view.Map.Mons), c.Spec.MonCount())
	if next.action != stay {
		k.Preview.Add(kube.Changes, fmt.Sprintf("they are added, replaced or removed one at a time, until there are %d where the spec wants them", c.Spec.MonCount()), "the mons")
	}
	if next.action != add {
		r.Failed(removeCanaries(ctx, k, snap, nil))
	}
	switch next.action {
	case stay:
		s.explain()
		return record.Joining != nil
	case add:
		return s.add(ctx, next.id)
	case admit:
		record.Mons, record.Joining = record.All(), nil
		s.commit(ctx, "MonJoined", "mon.%s has joined the quorum", next.id)
	case expel:
		if !r.Failed(view.Client.RemoveMon(ctx, next.id)) {
			s.retire(ctx, next.id)
		}
	case retire:
		s.retire(ctx, next.id)
	}
	return true
}

// timeout is 0 if failed mons are not to be replaced.
func (s *steering) timeout() time.Duration {
	check := s.c.Spec.HealthCheck.DaemonHealth.Mon
	if check.Disabled {
		return 0
	}
	if timeout, err := time.ParseDuration(check.Timeout); err == nil {
		return timeout
	}
	return defaultTimeout
}

func (s *steering) startTimers(ctx context.Context) error {
	out := map[string]time.Time{}
	for _, m := range s.record.All() {
		if !slices.Contains(s.view.Quorum, m.ID) {
			out[m.ID] = cmp.Or(s.record.OutSince[m.ID], time.Now().UTC().Truncate(time.Second))
			s.r.After(time.Until(out[m.ID].Add(s.timeout())))
		}
	}
	s.record.OutSince = out
	return s.record.Save(ctx, s.kube, s.c)
}

// expelStrays removes a mon that joined just as it was given up. Losing one that is out of the quorum costs nothing.
func (s *steering) expelStrays(ctx context.Context) (changed bool, err error) {
	for _, m := range s.view.Map.Mons {
		switch {
		case s.record.All().Find(m.Name) != nil:
		case !s.record.Retired(m.Name):
			s.r.Degrade("UnknownMon", "mon.%s is in Ceph's mon map and not in the ConfigMap %s; it is left alone, and `ceph mon rm` removes it", m.Name, identity.EndpointsConfigMap)
		case !slices.Contains(s.view.Quorum, m.Name):
			s.r.Poll()
			return true, s.view.Client.RemoveMon(ctx, m.Name)
		}
	}
	return false, nil
}

func (s *steering) seats() (seats []seat) {
	taken := map[string]bool{}
	for _, m := range s.record.All() {
		n, node := name(m.ID), nodeOfMon(s.snap, &m)
		since, out := s.record.OutSince[m.ID]
		this := seat{
			id: m.ID, joining: s.record.Mons.Find(m.ID) == nil, member: s.view.Map.Has(m.ID), out: out,
			live:    !out && s.snap.Serving(n),
			failed:  out && s.timeout() > 0 && ((node == nil && m.Node.Hostname != "") || time.Since(since) >= s.timeout()),
			running: node != nil && kube.NodeReady(node) && slices.ContainsFunc(s.snap.PodsOf(n), kube.PodRunning),
			held:    workload.DoNotReconcile(s.snap.DeploymentOf(n)),
		}
		if this.misplaced = outmoded(s.c, &m); node != nil {
			for _, rule := range spreadRules(s.c) {
				value, labelled := node.Labels[rule.label]
				this.misplaced = this.misplaced || !labelled || taken[rule.label+value] || (rule.values != nil && !slices.Contains(rule.values, value))
			}
			for _, rule := range spreadRules(s.c) {
				taken[rule.label+node.Labels[rule.label]] = taken[rule.label+node.Labels[rule.label]] || !this.misplaced
			}
		}
		seats = append(seats, this)
	}
	return seats
}

func (s *steering) explain() {
	want, have := s.c.Spec.MonCount(), len(s.record.Mons)
	switch {
	case s.record.Joining != nil:
		s.r.Wait("MonJoining", "waiting for mon.%s on %s to join the quorum", s.record.Joining.ID, where(s.record.Joining))
		s.r.Poll()
	case have != want:
		s.r.Wait("MonsChanging", "going from %s to %d, which needs every mon to be in the quorum and ready", status.Count(have, "mon"), want)
		s.r.Poll()
	}
	for _, m := range s.record.Mons {
		if since, out := s.record.OutSince[m.ID]; out && s.timeout() > 0 && !workload.DoNotReconcile(s.snap.DeploymentOf(name(m.ID))) {
			s.r.Degrade("MonOutOfQuorum", "mon.%s is out of the quorum, and is replaced if it is not back by %s", m.ID, since.Add(s.timeout()).Format(time.RFC3339))
		}
	}
}

// add reports whether the new mon has a node.
func (s *steering) add(ctx context.Context, leaver string) bool {
	index := s.record.MaxID + 1
	for s.view.Map.Has(scope.Letters(index)) {
		index++
	}
	id := scope.Letters(index)
	var staying []*corev1.Node
	for _, m := range s.record.Mons {
		if node := nodeOfMon(s.snap, &m); node != nil && m.ID != leaver {
			staying = append(staying, node)
		}
	}
	// A mon that has failed leaves the cluster usable, however long its successor takes.
	level, purpose := status.Waiting, "as spec.mon.count is "+fmt.Sprint(s.c.Spec.MonCount())
	if leaver != "" {
		level, purpose = status.Degraded, "in place of mon."+leaver+", which is not where spec.mon or spec.network wants it"
		if _, out := s.record.OutSince[leaver]; out {
			purpose = "in place of mon." + leaver + ", which is out of the quorum"
		}
	}

	canary := newCanary(s.c, id, staying)
	joining, why, err := place(ctx, s.kube, s.c, s.snap, id, canary)
	if s.r.Failed(errors.Join(err, removeCanaries(ctx, s.kube, s.snap, []string{canary.Name}))) {
		return false
	}
	if joining == nil {
		if why != "" {
			s.r.Add(level, "MonsUnschedulable", "mon.%s is wanted %s, and has no node, as %s; %s", id, purpose, why, placementMend)
		} else {
			s.r.Add(level, "PlacingMons", "choosing a node for mon.%s", id)
		}
		return false
	}
	if !s.r.Failed(ensureService(ctx, s.kube, s.c, joining)) {
		s.record.Joining = joining
		s.commit(ctx, "MonAdded", "adding mon.%s on %s, %s", id, where(joining), purpose)
	}
	return true
}

func (s *steering) retire(ctx context.Context, id string) {
	gone := s.record.All().Find(id)
	s.record.Mons = slices.DeleteFunc(slices.Clone(s.record.Mons), func(m identity.Mon) bool { return m.ID == id })
	if j := s.record.Joining; j != nil && j.ID == id {
		s.record.Joining = nil
	}
	s.commit(ctx, "MonRemoved", "removed mon.%s; its store stays on %s", id, where(gone))
}

func (s *steering) commit(ctx context.Context, reason, format string, args ...any) {
	if s.r.Failed(s.record.Save(ctx, s.kube, s.c)) {
		*s.record = s.saved
		return
	}
	audit.Note(ctx, reason, "", format, args...)
	s.r.Wait("MonsChanging", format, args...)
	s.r.Poll()
}
