package mon

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// RestoreJob backs the surviving mon's store up and makes that mon the only member.
	RestoreJob = "rook-ceph-mon-restore"

	restoreRetry = time.Minute
)

// request is the value of the restore annotation, unless it is used up.
func request(c *daemon.Cluster, record *identity.Record) string {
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
func Disarm(ctx context.Context, c *daemon.Cluster, record *identity.Record) error {
	value := request(c, record)
	if value == "" {
		return nil
	}
	record.Restored = append(record.Restored, value)
	err := record.Save(ctx, c)
	if err == nil {
		c.Event("RestoreNotNeeded", fmt.Sprintf("the mons have a quorum, so %s=%s does nothing, now or later", cephv1.AnnotationRestoreQuorum, value))
	}
	return err
}

// Arm is for mons that do not answer. It accepts the administrator's request to restore their quorum, if there is one.
func Arm(ctx context.Context, c *daemon.Cluster, record *identity.Record, r *status.Report) {
	value := request(c, record)
	survivor := record.Mons.Find(survivorOf(value))
	ready := 0
	for _, m := range record.Mons {
		if slices.ContainsFunc(c.PodsOf(cephv1.ComponentMon, m.ID), kube.PodReady) {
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
	case survivor.Node.Hostname != "" && (nodeOfMon(c, survivor) == nil || !kube.NodeReady(nodeOfMon(c, survivor))):
		r.Stall("RestoreRefused", "the store of mon.%s is on node %s, which is not ready; name another mon in %s", survivor.ID, survivor.Node.Name, cephv1.AnnotationRestoreQuorum)
	default:
		record.Restoring = value
		if !r.Failed(record.Save(ctx, c)) {
			c.Kube.Event(c.Object, corev1.EventTypeWarning, "RestoringQuorum", "stopping all mons, to restore the quorum from mon."+survivor.ID)
			r.Poll()
		}
	}
}

// Restore takes the next step of a restore that was accepted. No mon may be started until the record says that it is over.
func Restore(ctx context.Context, c *daemon.Cluster, record *identity.Record, r *status.Report) {
	survivor, job := record.Mons.Find(survivorOf(record.Restoring)), c.Job(RestoreJob)
	var state kube.JobState
	if job != nil {
		if job.Annotations[daemon.AnnotationRequest] != kube.Hash(record.Restoring) || job.DeletionTimestamp != nil {
			r.Wait("RestoringQuorum", "removing the Job of an earlier restore")
			r.Failed(c.Kube.Remove(ctx, job))
			return
		}
		state = c.Kube.ObserveJob(ctx, job, c.Pods)
	}
	// Once the store may have been changed there is no way back: the other mons could form a second quorum.
	untouched := job == nil || state.Problem.Cause != kube.NoCause && (state.Phase == kube.JobPending || state.Problem.ExitCode != 0)
	r.Poll()
	switch {
	case survivor == nil || (untouched && request(c, record) != record.Restoring):
		record.Restoring = ""
		r.Wait("RestoringQuorum", "the restore was called off")
		r.Failed(record.Save(ctx, c))
	case job == nil:
		if running := stopAll(ctx, c, r); len(running) > 0 {
			r.Wait("RestoringQuorum", "waiting for %s to stop", status.List(running))
		} else if !r.Failed(c.Kube.Add(ctx, newRestoreJob(c, survivor, record.Restoring))) {
			r.Wait("RestoringQuorum", "backing up the store of mon.%s", survivor.ID)
		}
	case state.Phase == kube.JobSucceeded:
		backup := backupName(record.Restoring)
		if !survivor.OnClaim {
			backup = c.HostPath("mon-"+survivor.ID, backup)
		}
		record.Mons, record.Joining, record.OutSince = identity.Mons{*survivor}, nil, nil
		record.Restored, record.Restoring = append(record.Restored, record.Restoring), ""
		r.Wait("RestoringQuorum", "starting mon.%s", survivor.ID)
		if !r.Failed(record.Save(ctx, c)) {
			c.Event("QuorumRestored", fmt.Sprintf("mon.%s is now the only mon; its former store is in %s on %s", survivor.ID, backup, where(survivor)))
		}
	case state.Problem.Cause != kube.NoCause:
		r.Stall("RestoreFailed", "the quorum cannot be restored from mon.%s: %s; name another mon in %s, or remove it to start the mons again",
			survivor.ID, state.Problem.Text, cephv1.AnnotationRestoreQuorum)
		if state.Phase == kube.JobFailed && time.Since(job.CreationTimestamp.Time) > restoreRetry {
			r.Failed(c.Kube.Remove(ctx, job))
		}
	default:
		r.Wait("RestoringQuorum", "backing up the store of mon.%s", survivor.ID)
	}
}

// stopAll lists the mons that have yet to stop. One on a node that does not answer never confirms it; its Service goes before the survivor starts.
func stopAll(ctx context.Context, c *daemon.Cluster, r *status.Report) (running []string) {
	var err error
	for _, d := range c.DeploymentsOf(cephv1.ComponentMon) {
		err = errors.Join(err, c.Kube.Remove(ctx, d))
		running = append(running, name(d.Labels[daemon.LabelDaemonID]).String())
	}
	for i := range c.Pods {
		if pod := &c.Pods[i]; pod.Labels[daemon.LabelDaemonType] == string(cephv1.ComponentMon) && c.OnReadyNode(pod) {
			running = append(running, name(pod.Labels[daemon.LabelDaemonID]).String())
		}
	}
	r.Failed(err)
	slices.Sort(running)
	return slices.Compact(running)
}

func newRestoreJob(c *daemon.Cluster, survivor *identity.Mon, request string) *batchv1.Job {
	pod := c.NewPod(cephv1.ComponentMon, "restore", map[string]string{daemon.LabelApp: RestoreJob})
	pod.Run("restore.sh")
	if survivor.Node.Hostname != "" {
		pod.Visit(survivor.Node.Hostname)
	}
	store := kube.HostDir(c.HostPath("mon-" + survivor.ID))
	if survivor.OnClaim {
		store = claimOf(survivor.ID)
	}
	pod.Env("ROOK_FSID", c.FSID)
	pod.Env("ROOK_DAEMON_ID", survivor.ID)
	pod.Env("ROOKERY_BACKUP", backupName(request))
	pod.Mount(corev1.VolumeMount{Name: "mon", MountPath: "/rookery/mon"}, store)
	job := kube.NewJob(c.Owned(RestoreJob, pod.Labels), pod.PodTemplateSpec)
	kube.Annotate(job, daemon.AnnotationRequest, kube.Hash(request))
	return job
}
