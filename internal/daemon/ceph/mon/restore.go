package mon

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// RestoreJob takes one step of a restore.
	RestoreJob = "rook-ceph-mon-restore"

	restoreRetry = time.Minute
)

// request is the value of the restore annotation, unless it is used up.
func request(c scope.Cluster, record *identity.Record) string {
	value := strings.TrimSpace(c.Object.Annotations[cephv1.AnnotationRestoreQuorum])
	if slices.Contains(record.Restored, value) {
		return ""
	}
	return value
}

func survivorOf(request string) string {
	id, _, _ := strings.Cut(request, "/")
	return strings.TrimPrefix(id, "mon.")
}

func backupName(request string) string { return "backup-" + kube.Hash(request)[:8] }

// Disarm uses up a request that is seen while there is a quorum, so that it cannot fire at a later outage.
func Disarm(ctx context.Context, k *kube.Client, c scope.Cluster, record *identity.Record) error {
	value := request(c, record)
	if value == "" {
		return nil
	}
	record.Restored = append(record.Restored, value)
	err := record.Save(ctx, k, c)
	if err == nil {
		audit.Note(ctx, "RestoreNotNeeded", "", "the mons have a quorum, so %s=%s does nothing, now or later", cephv1.AnnotationRestoreQuorum, value)
	}
	return err
}

// Arm is for mons that do not answer. It accepts the administrator's request to restore their quorum, if there is one.
func Arm(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, record *identity.Record, r *status.Report) {
	value := request(c, record)
	survivor := record.Mons.Find(survivorOf(value))
	ready := 0
	for _, m := range record.Mons {
		if slices.ContainsFunc(snap.PodsOf(scope.Name{Type: cephv1.ComponentMon, ID: m.ID}), kube.PodReady) {
			ready++
		}
	}
	switch {
	case value == "" && c.Object.Status.FirstQuorum == nil:
	case value == "":
		r.Wait("NoQuorum", "if the others are gone for good, annotate the CephCluster with %s=ID/%d, where ID is the mon that survives",
			cephv1.AnnotationRestoreQuorum, len(record.Restored)+1)
	case survivor == nil:
		r.Stall("RestoreRefused", "the annotation %s names the mon %q; name one of %s", cephv1.AnnotationRestoreQuorum, survivorOf(value),
			record.Mons.Join(", ", func(m identity.Mon) string { return m.ID }))
	case 2*ready > len(record.Mons):
		// A mon is ready only in a quorum, so it may be the operator that is cut off.
		r.Wait("RestoreHeld", "the quorum is not restored while most mons' pods are ready")
	case survivor.Node.Hostname != "" && (nodeOfMon(snap, survivor) == nil || !kube.NodeReady(nodeOfMon(snap, survivor))):
		r.Stall("RestoreRefused", "the store of mon.%s is on node %s, which is not ready; name another mon in %s", survivor.ID, survivor.Node.Name, cephv1.AnnotationRestoreQuorum)
	default:
		record.Restoring, record.RestoreStep = value, identity.StepBackUp
		if !r.Failed(record.Save(ctx, k, c)) {
			audit.Warn(ctx, "RestoringQuorum", "", "%s", "stopping all mons, to restore the quorum from mon."+survivor.ID)
			r.Poll()
		}
	}
}

// Restore takes the next step of a restore that was accepted. No mon may be started until the record says that it is over.
func Restore(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, record *identity.Record, r *status.Report) {
	r.Poll()
	survivor, job := record.Mons.Find(survivorOf(record.Restoring)), snap.Job(RestoreJob)
	// The single Job of format version 1 may have changed the store at any time.
	step, wanted := cmp.Or(record.RestoreStep, identity.StepInject), request(c, record) == record.Restoring
	var state kube.JobState
	if job != nil {
		if job.Annotations[workload.AnnotationRequest] != kube.Hash(record.Restoring+string(record.RestoreStep)) || job.DeletionTimestamp != nil {
			r.Wait("RestoringQuorum", "removing the Job of an earlier step")
			r.Failed(k.Remove(ctx, job))
			return
		}
		state = k.ObserveJob(ctx, job, snap.Pods)
	}
	advance := func(next identity.RestoreStep, message string) bool {
		if record.RestoreStep = next; next == "" {
			record.Restoring = ""
		}
		r.Wait("RestoringQuorum", "%s", message)
		return !r.Failed(record.Save(ctx, k, c))
	}
	succeeded, failing := state.Phase == kube.JobSucceeded, state.Problem.Cause != kube.NoCause
	switch {
	case survivor == nil, step == identity.StepBackUp && !wanted, step == identity.StepUndo && succeeded:
		advance("", "the restore was called off")
	case step == identity.StepInject && !wanted && (job == nil || failing):
		// With the changed store, the survivor would be a quorum by itself, and the other mons could form a second quorum.
		advance(identity.StepUndo, "putting the backup of the store of mon."+survivor.ID+" back")
	case job == nil:
		if running := stopAll(ctx, k, snap, r); len(running) > 0 {
			r.Wait("RestoringQuorum", "waiting for %s to stop", status.List(running))
		} else if !r.Failed(k.Add(ctx, newRestoreJob(c, survivor, record, step))) {
			r.Wait("RestoringQuorum", "running the step %s on the store of mon.%s", step, survivor.ID)
		}
	case succeeded && step == identity.StepBackUp:
		advance(identity.StepInject, "making mon."+survivor.ID+" the only member of its mon map")
	case succeeded:
		backup := backupName(record.Restoring)
		if !survivor.OnClaim {
			backup = c.HostPath("mon-"+survivor.ID, backup)
		}
		record.Mons, record.Joining, record.OutSince = identity.Mons{*survivor}, nil, nil
		record.Restored = append(record.Restored, record.Restoring)
		if advance("", "starting mon."+survivor.ID) {
			audit.Note(ctx, "QuorumRestored", "", "mon.%s is now the only mon; its former store is in %s on %s", survivor.ID, backup, where(survivor))
		}
	case failing:
		if step == identity.StepUndo {
			r.Stall("RestoreFailed", "the backup of the store of mon.%s cannot be put back: %s; no mon starts until it is, so repair that mon's node or volume",
				survivor.ID, state.Problem.Text)
		} else {
			r.Stall("RestoreFailed", "the quorum cannot be restored from mon.%s: %s; name another mon in %s, or remove it to start the mons again",
				survivor.ID, state.Problem.Text, cephv1.AnnotationRestoreQuorum)
		}
		if state.Phase == kube.JobFailed && time.Since(job.CreationTimestamp.Time) > restoreRetry {
			r.Failed(k.Remove(ctx, job))
		}
	default:
		r.Wait("RestoringQuorum", "running the step %s on the store of mon.%s", step, survivor.ID)
	}
}

// stopAll lists the mons that have yet to stop. One on a node that does not answer never confirms it; its Service goes before the survivor starts.
func stopAll(ctx context.Context, k *kube.Client, snap *scope.Snapshot, r *status.Report) (running []string) {
	var err error
	for _, d := range snap.DeploymentsOf(cephv1.ComponentMon) {
		err = errors.Join(err, k.Remove(ctx, d))
		running = append(running, name(d.Labels[scope.LabelDaemonID]).String())
	}
	for i := range snap.Pods {
		if pod := &snap.Pods[i]; pod.Labels[scope.LabelDaemonType] == string(cephv1.ComponentMon) && snap.OnReadyNode(pod) {
			running = append(running, name(pod.Labels[scope.LabelDaemonID]).String())
		} else if pod.Labels[scope.LabelApp] == RestoreJob && kube.PodRunning(pod) {
			running = append(running, "the pod "+pod.Name)
		}
	}
	r.Failed(err)
	slices.Sort(running)
	return slices.Compact(running)
}

func newRestoreJob(c scope.Cluster, survivor *identity.Mon, record *identity.Record, step identity.RestoreStep) *batchv1.Job {
	pod := workload.For(c, cephv1.ComponentMon).NewPod("restore", map[string]string{scope.LabelApp: RestoreJob})
	pod.Run("restore.sh", string(step))
	if survivor.Node.Hostname != "" {
		pod.ForceOntoNode(survivor.Node.Hostname)
	}
	store := kube.HostDir(c.HostPath("mon-" + survivor.ID))
	if survivor.OnClaim {
		store = claimOf(survivor.ID)
	}
	pod.Env("ROOK_FSID", c.FSID)
	pod.Env("ROOK_DAEMON_ID", survivor.ID)
	pod.Env("ROOKERY_BACKUP", backupName(record.Restoring))
	pod.Mount(corev1.VolumeMount{Name: "mon", MountPath: "/rookery/mon"}, store)
	job := kube.NewJob(c.Owner().Meta(RestoreJob, pod.Labels), pod.PodTemplateSpec)
	kube.Annotate(job, workload.AnnotationRequest, kube.Hash(record.Restoring+string(record.RestoreStep)))
	return job
}
