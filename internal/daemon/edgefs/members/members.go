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
)

// reconciler does the I/O for a planner.
type reconciler struct {
	*planner
	jobs    *workload.Jobs
	scanner *discovery.Scanner
}

// Ensure advances every node by one step, and stores the record. It reports whether the targets may run from the
// record. A dry run advances the nodes as far as later reconciles will, assuming that every Job succeeds.
func Ensure(ctx context.Context, c *workload.Cluster, record *layout.Record, r *status.Report) bool {
	jobs := &workload.Jobs{Cluster: c, Report: r}
	scanner, errScanner := discovery.NewScanner(ctx, jobs)
	reservations, errReservations := c.Claims.List(ctx)
	p := &planner{Snapshot: &c.Snapshot, record: record, reservations: reservations, report: r, dryRun: audit.DryRun(ctx)}
	if r.Failed(errors.Join(errScanner, errReservations)) || !p.followSpec() {
		return false
	}
	rec := reconciler{p, jobs, scanner}
	rec.admitNodes(ctx)
	// A wipe mounts nesetup.json, and starts only from a stored record.
	if r.Failed(store(ctx, c, record, audit.Action{})) {
		return false
	}
	rec.runJobs(ctx)
	p.join()
	if p.dryRun {
		audit.Expect(ctx, p.assumeRemovals()...)
	}
	removed := p.remove()
	p.summarise()
	if r.Failed(store(ctx, c, record, removed)) {
		return false
	}
	jobs.Sweep(ctx)
	r.Failed(rec.syncReservations(ctx))
	if r.Failed(Label(ctx, c, record)) {
		return false
	}
	p.evictions().Run(ctx, r, func(ctx context.Context, pod *corev1.Pod) error { return c.Kube.Remove(ctx, pod) })
	return len(record.Joined()) > 0
}

func (rec reconciler) admitNodes(ctx context.Context) {
	candidates := rec.candidates()
	for _, n := range candidates {
		if rec.needsScan(n) {
			rec.scan(ctx, n)
		}
	}
	rec.admit(candidates, rec.scanner.Sightings()).Run(ctx, rec.report, func(ctx context.Context, op diskOp) error {
		if op.release {
			return rec.jobs.Claims.Leave(ctx, rec.reservations, op.reservation)
		}
		return rec.jobs.Claims.Take(ctx, op.reservation, op.devices)
	})
}

// scan gives the node an inventory that is newer than the Cluster's reservation there, or says why there is none.
func (rec reconciler) scan(ctx context.Context, n *node) {
	if job, err := rec.jobs.Claims.Formatting(ctx, n.Name); rec.report.Failed(err) || job != "" {
		n.wait("Job " + job + " is formatting disks there")
		rec.report.After(2 * time.Second)
		return
	}
	request := kube.Hash(rec.reservationOn(n.Name).Disks) + rec.requestHash(n) + rec.record.DataDir.HostPath
	var trouble string
	if n.inventory, trouble = rec.scanner.Scan(ctx, n.object, request, rec.reservations); trouble != "" {
		n.refuse(trouble)
	} else if n.inventory == nil {
		n.wait("scanning its disks")
	}
}

// runJobs prepares and wipes the joining nodes.
func (rec reconciler) runJobs(ctx context.Context) {
	for _, m := range rec.toPrepare() {
		rec.setPrepared(m, prepare.Host(ctx, rec.jobs, rec.Node(m.Node)))
	}
	for _, m := range rec.toWipe() {
		rec.setWiped(m, prepare.Wipe(ctx, rec.jobs, rec.record, m))
	}
	// Only withdrawing the request interrupts a wipe. A problem with another node does not.
	for _, m := range rec.record.Members {
		if m.Wipe {
			rec.jobs.KeepIfStarted(ctx, prepare.WipeJob(m.Node))
		}
	}
}

// syncReservations makes the reservations match the members, and deletes the inventories that are no longer needed.
func (rec reconciler) syncReservations(ctx context.Context) error {
	err := errors.Join(rec.scanner.Forget(audit.Record(ctx), rec.needs), Release(ctx, rec.jobs.Cluster, rec.needs))
	for _, m := range rec.record.Joined() {
		err = errors.Join(err, rec.jobs.Claims.Save(audit.Record(ctx), rec.reservationFor(m)))
	}
	return err
}
