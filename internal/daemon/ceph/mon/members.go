package mon

import (
	"context"
	"errors"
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

const defaultFailoverTimeout = 10 * time.Minute

// View is what Ceph reports about the mons.
type View struct {
	Client *ceph.Client
	Map    *ceph.MonMap
	Quorum []string
}

// Steer takes one step towards the number and placement of mons that the spec asks for, and replaces failed mons.
// It reports whether the membership is changing, in which case no mon may be stopped.
func Steer(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, record *identity.Record, view *View,
	r *status.Report,
) (changing bool) {
	m := &reconciler{kube: k, c: c, snap: snap, record: record, ceph: view.Client}
	state := m.observeMembers(view)
	p, next := planMembers(state)
	if !p.Run(ctx, r, m.perform) {
		return true
	}
	if next.kind == addMon {
		return m.add(ctx, state.newID(), next, r)
	}
	r.Failed(m.deletePlaceholders(ctx))
	return next.kind != noChange || record.Joining != nil
}

func (m *reconciler) observeMembers(view *View) membership {
	s := membership{now: m.snap.Now, record: *m.record, quorum: view.Quorum, want: m.c.Spec.MonCount()}
	if check := m.c.Spec.HealthCheck.DaemonHealth.Mon; !check.Disabled {
		var err error
		if s.timeout, err = time.ParseDuration(check.Timeout); err != nil {
			s.timeout = defaultFailoverTimeout
		}
	}
	for _, entry := range view.Map.Mons {
		s.monMap = append(s.monMap, entry.Name)
	}
	// Of two mons in one failure domain, the newer mon is the misplaced one.
	var wellPlaced []*corev1.Node
	for _, mon := range m.record.All() {
		n, node := name(mon.ID), nodeOfMon(m.snap, &mon)
		misplaced := needsReplacing(m.c, &mon) || (node != nil && !fitsSpread(m.c, node, wellPlaced))
		if node != nil && !misplaced {
			wellPlaced = append(wellPlaced, node)
		}
		s.mons = append(s.mons, monState{
			id: mon.ID, serving: m.snap.Serving(n), misplaced: misplaced,
			running:     node != nil && kube.NodeReady(node) && slices.ContainsFunc(m.snap.PodsOf(n), kube.PodRunning),
			nodeDeleted: node == nil && mon.Node.Hostname != "",
			unmanaged:   workload.DoNotReconcile(m.snap.DeploymentOf(n)),
		})
	}
	return s
}

// add places a new mon and records it as joining. It reports whether the mon has a node.
func (m *reconciler) add(ctx context.Context, id string, next change, r *status.Report) bool {
	var staying []*corev1.Node
	for _, mon := range m.record.Mons {
		if node := nodeOfMon(m.snap, &mon); node != nil && mon.ID != next.id {
			staying = append(staying, node)
		}
	}
	level := status.Waiting
	if next.id != "" {
		// The cluster stays usable, however long a replacement takes.
		level = status.Degraded
	}
	joining, problem, err := m.place(ctx, id, staying, next.why)
	switch {
	case r.Failed(errors.Join(err, m.deletePlaceholders(ctx, placeholderName(id)))):
		return false
	case problem != "":
		r.Add(level, "MonsUnschedulable", "mon.%s is needed because %s, but has no node: %s; %s",
			id, next.why, problem, placementAdvice)
		return false
	case joining == nil:
		r.Add(level, "PlacingMons", "choosing a node for mon.%s", id)
		return false
	}
	if !r.Failed(m.ensureService(audit.Record(ctx), joining)) {
		record := *m.record
		record.Joining = joining
		action := audit.New(audit.Starts, "MonAdded", "mon."+id, "adding mon.%s on %s, because %s",
			id, location(joining), next.why)
		r.Failed(m.perform(audit.With(ctx, action), save(record)))
		r.Wait("MonsChanging", "%s", action.Message)
		r.Poll()
	}
	return true
}
