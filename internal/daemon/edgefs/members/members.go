// Package members adds nodes to an EdgeFS Cluster and removes them. The files named plan*.go decide, without I/O.
// Each step is stored in the Cluster's record before anything depends on the step.
package members

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/discovery"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/prepare"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/device"
)

// effects is the I/O of a reconcile. The fault runs replace it with a model.
type effects interface {
	// scan gives each node an inventory that is newer than the Cluster's reservation there, or says why there is none.
	scan(context.Context, []*node) device.NodesByIdentity
	reserve(context.Context, diskOp) error
	// store writes the record, as the given action, and then nesetup.json.
	store(context.Context, audit.Action) error
	prepare(context.Context, *layout.Member) workload.Run
	wipe(context.Context, *layout.Member) workload.Run
	// cleanUp deletes the Jobs and inventories that are no longer needed, and matches the reservations to the members.
	cleanUp(context.Context) error
	label(context.Context) error
	evict(context.Context, *corev1.Pod) error
}

// Ensure advances every node by one step, and stores the record. It reports whether the targets may run from the
// record. A dry run advances the nodes as far as later reconciles will, assuming that every Job succeeds.
func Ensure(ctx context.Context, c *workload.Cluster, record *layout.Record, r *status.Report) bool {
	jobs := &workload.Jobs{Cluster: c, Report: r}
	scanner, errScanner := discovery.NewScanner(ctx, jobs)
	reservations, errReservations := c.Reservations.List(ctx)
	p := &planner{Snapshot: &c.Snapshot, record: record, reservations: reservations, report: r, dryRun: audit.DryRun(ctx)}
	return !r.Failed(errors.Join(errScanner, errReservations)) && advance(ctx, p, reconciler{p, jobs, scanner})
}

// advance orders the decisions and the effects of one reconcile.
func advance(ctx context.Context, p *planner, do effects) bool {
	if !p.followSpec() {
		return false
	}
	r, candidates := p.report, p.candidates()
	p.admit(candidates, do.scan(ctx, candidates)).Run(ctx, r, do.reserve)
	// A wipe mounts nesetup.json, and starts only from a stored record.
	if r.Failed(do.store(ctx, audit.Action{})) {
		return false
	}
	for _, m := range p.toPrepare() {
		p.setPrepared(m, do.prepare(ctx, m))
	}
	for _, m := range p.toWipe() {
		p.setWiped(m, do.wipe(ctx, m))
	}
	p.join()
	if p.dryRun {
		audit.Expect(ctx, p.assumeRemovals()...)
	}
	removed := p.remove()
	p.summarise()
	if r.Failed(do.store(ctx, removed)) {
		return false
	}
	r.Failed(do.cleanUp(ctx))
	if r.Failed(do.label(ctx)) {
		return false
	}
	p.evictions().Run(ctx, r, do.evict)
	return len(p.record.Joined()) > 0
}

// reconciler performs the effects through the Kubernetes API.
type reconciler struct {
	*planner
	jobs    *workload.Jobs
	scanner *discovery.Scanner
}

func (rec reconciler) scan(ctx context.Context, nodes []*node) device.NodesByIdentity {
	for _, n := range nodes {
		if !rec.needsScan(n) {
			continue
		}
		if job, err := rec.jobs.Reservations.Formatting(ctx, n.Name); rec.report.Failed(err) || job != "" {
			n.wait("Job " + job + " is formatting disks there")
			rec.report.After(2 * time.Second)
			continue
		}
		request := kube.Hash(rec.reservationOn(n.Name).Disks) + rec.requestHash(n) + rec.record.DataDir.HostPath
		var trouble string
		if n.inventory, trouble = rec.scanner.Scan(ctx, n.object, request, rec.reservations); trouble != "" {
			n.refuse(trouble)
		} else if n.inventory == nil {
			n.wait("scanning its disks")
		}
	}
	return rec.scanner.NodesByIdentity()
}

func (rec reconciler) reserve(ctx context.Context, op diskOp) error {
	if op.release {
		return rec.jobs.Reservations.Leave(ctx, rec.reservations, op.reservation)
	}
	return rec.jobs.Reservations.Take(ctx, op.reservation, op.devices)
}

func (rec reconciler) prepare(ctx context.Context, m *layout.Member) workload.Run {
	return prepare.Host(ctx, rec.jobs, rec.Node(m.Node))
}

func (rec reconciler) wipe(ctx context.Context, m *layout.Member) workload.Run {
	return prepare.Wipe(ctx, rec.jobs, rec.record, m)
}

func (rec reconciler) cleanUp(ctx context.Context) error {
	// Only withdrawing the request interrupts a wipe. A problem with another node does not.
	for _, m := range rec.record.Members {
		if m.Wipe {
			rec.jobs.KeepIfStarted(ctx, prepare.WipeJob(m.Node))
		}
	}
	rec.jobs.DeleteUnwanted(ctx)
	err := errors.Join(rec.scanner.Forget(audit.Record(ctx), rec.needs), Release(ctx, rec.jobs.Cluster, rec.needs))
	for _, m := range rec.record.Joined() {
		err = errors.Join(err, rec.jobs.Reservations.Save(audit.Record(ctx), rec.reservationFor(m)))
	}
	return err
}

func (rec reconciler) label(ctx context.Context) error {
	return Label(ctx, rec.jobs.Cluster, rec.record)
}

func (rec reconciler) evict(ctx context.Context, pod *corev1.Pod) error {
	return rec.jobs.Kube.Remove(ctx, pod)
}
