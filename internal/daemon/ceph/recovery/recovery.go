// Package recovery brings back a cluster that has lost its mons, its identity or both, from what is left on the nodes.
//
// A recovery searches the nodes for mon stores, and proposes a plan. Once the administrator has confirmed the plan, it
// builds a store for one new mon, from a copy of the newest store or else from the OSDs. No earlier store is changed.
// The ordinary reconcile then starts that mon, adds the others, and finds the OSDs.
package recovery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Recovery does the I/O of one reconcile.
type Recovery struct {
	Kube     *kube.Client
	Cluster  scope.Cluster
	Snapshot *scope.Snapshot
	Identity *identity.Identity
	Status   *cephv1.ClusterStatus

	// record and secret are nil until there is something to recover, and mons is nil if the mons' ConfigMap is missing.
	record *record
	secret *corev1.Secret
	mons   *identity.Record
	r      *status.Report
}

// Load reads the record. It reports whether the recovery must be the only step of the reconcile, so that no mon starts.
func (rec *Recovery) Load(ctx context.Context) (exclusive bool, err error) {
	err = rec.load(ctx)
	return rec.Identity.AwaitsRecovery() || (rec.record != nil && rec.record.Confirmed != ""), err
}

func (rec *Recovery) annotation() string {
	return strings.ToLower(strings.TrimSpace(rec.Cluster.Object.Annotations[cephv1.AnnotationRecover]))
}

// Requested reports whether the administrator has asked for a plan, or is confirming a plan.
func (rec *Recovery) Requested() bool {
	value := rec.annotation()
	return value != "" && (rec.record != nil || !strings.HasPrefix(value, confirmationPrefix))
}

// Run takes the next step. For a new identity it reports false, and does nothing, unless the disks have an earlier
// cluster. Any other identity is taken to have lost its mons.
func (rec *Recovery) Run(ctx context.Context, disks osd.Disks, r *status.Report) (active bool) {
	rec.r = r
	if audit.DryRun(ctx) {
		return false
	}
	var err error
	if rec.mons, err = identity.LoadRecord(ctx, rec.Kube, rec.Cluster); r.Failed(err) {
		return true
	}
	if rec.record != nil && rec.record.Keys != nil {
		r.Failed(rec.finish(ctx))
		return true
	}
	fsid, err := rec.target(ctx, disks)
	if fsid == "" {
		return r.Failed(err)
	}
	r.Failed(rec.advance(ctx, fsid, disks))
	if rec.record != nil && rec.record.Confirmed != "" {
		r.After(time.Second)
	}
	return true
}

// target returns the fsid of the cluster to recover, or "".
func (rec *Recovery) target(ctx context.Context, disks osd.Disks) (string, error) {
	if !rec.Identity.New {
		return rec.Identity.FSID, nil
	}
	ignored := parseList(rec.Cluster.Object.Annotations[cephv1.AnnotationIgnoreClusters])
	for {
		fsid := chooseCluster(disks.OSDs, func(fsid string) bool {
			// A mon store protects a cluster's disks from that setting.
			wiped := rec.Cluster.Spec.CleanupPolicy.WipeDevicesFromOtherClusters && !slices.Contains(disks.MonStores, fsid)
			return wiped || fsid == rec.Identity.FSID || slices.Contains(ignored, fsid)
		})
		if fsid == "" {
			return "", nil
		}
		if existing, err := identity.Existing(ctx, rec.Kube, []string{fsid}, nil); err != nil {
			return "", err
		} else if existing[fsid] == "" {
			return fsid, nil
		}
		ignored = append(ignored, fsid)
	}
}

func (rec *Recovery) advance(ctx context.Context, fsid string, disks osd.Disks) (err error) {
	if rec.record == nil || rec.record.FSID != fsid {
		if rec.record, err = newRecord(); err != nil {
			return err
		}
		rec.record.FSID = fsid
	}
	value := rec.annotation()
	if value != "" && !strings.HasPrefix(value, confirmationPrefix) {
		rec.record.Request = value
	}
	f, err := rec.observe(ctx, disks)
	if err != nil {
		return err
	}

	searching := false
	if rec.record.Confirmed == "" {
		// The surveys look at the OSDs' devices, so they follow the scans.
		if searching = disks.Scanning; !searching {
			if searching, err = rec.survey(ctx, &f); err != nil {
				return err
			}
		}
	}
	p := propose(f)
	if searching {
		p.RecoveryStatus = cephv1.RecoveryStatus{State: cephv1.RecoverySearching, FSID: fsid}
	}
	p.Request, rec.Status.Recovery = rec.Cluster.Object.Annotations[cephv1.AnnotationRecover], &p.RecoveryStatus

	switch confirmed := p.Confirmation != "" && value == p.Confirmation; {
	case confirmed && rec.record.Confirmed == p.Confirmation:
		p.State = cephv1.RecoveryRunning
		return rec.carryOut(ctx, &p)
	case rec.record.Confirmed != "":
		rec.record.attempt = attempt{}
		rec.r.Wait("Recovering", "the recovery stops, because its plan has changed or is no longer confirmed")
		return rec.save(audit.As(ctx, audit.Changes, "RecoveryStopped", "cluster "+fsid,
			"stopped the recovery of cluster %s, because its plan has changed or is no longer confirmed", fsid))
	case confirmed:
		p.State, rec.record.Confirmed = cephv1.RecoveryRunning, p.Confirmation
		rec.r.Wait("Recovering", "starting the recovery of cluster %s", fsid)
		action := audit.New(audit.Restarts, "RecoveryStarted", "cluster "+fsid,
			"started the recovery of cluster %s, as the annotation %s confirms", fsid, cephv1.AnnotationRecover)
		action.Warning = true
		return rec.save(audit.With(ctx, action))
	default:
		rec.report(&p)
		return errors.Join(rec.save(ctx), rec.deleteJobs(ctx, func(name string) bool { return !isSurvey(name) }))
	}
}

// report describes a plan that has not started.
func (rec *Recovery) report(p *proposal) {
	situation, decline := "the mons of cluster "+p.FSID+" cannot start", ""
	if rec.Identity.New {
		situation = "the disks have the earlier cluster " + p.FSID + ", so nothing is formatted"
		decline = fmt.Sprintf("; to create a new cluster on the blank disks instead, annotate the CephCluster with %s=%s",
			cephv1.AnnotationIgnoreClusters, p.FSID)
	}
	switch p.State {
	case cephv1.RecoverySearching:
		rec.r.Wait("SearchingForData", "%s; searching the nodes for its mon stores and OSDs", situation)
	case cephv1.RecoveryRefused:
		rec.r.Stall("RecoveryRefused", "%s; it cannot be recovered yet, because %s%s", situation, p.Obstacles[0], decline)
	default:
		rec.r.Stall("RecoveryNotConfirmed", "%s; found %s; run `kubectl rookery recover`, or read the plan in "+
			"status.recovery and annotate the CephCluster with %s=%s%s",
			situation, status.List(p.Found), cephv1.AnnotationRecover, p.Confirmation, decline)
	}
}

// Discard deletes what a recovery has left, once the recovery is finished or is not needed.
func (rec *Recovery) Discard(ctx context.Context) error {
	rec.Status.Recovery = nil
	if rec.secret == nil || audit.DryRun(ctx) {
		return nil
	}
	ctx = audit.Record(ctx)
	err := errors.Join(rec.deleteJobs(ctx, func(string) bool { return true }),
		rec.Kube.RemoveNamed(ctx, rec.Cluster.Namespace, inputSecret, &corev1.Secret{}))
	if err == nil {
		err = rec.Kube.Remove(ctx, rec.secret)
		rec.record, rec.secret = nil, nil
	}
	return err
}
