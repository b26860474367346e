package mon

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// RestoreJob is the name of the Job that takes one step of a quorum restore.
const RestoreJob = "rook-ceph-mon-restore"

// DiscardRestoreRequest marks a restore request as used while the mons have a quorum, so that a later outage does not
// trigger it.
func DiscardRestoreRequest(ctx context.Context, k *kube.Client, c scope.Cluster, record *identity.Record) error {
	request := unusedRequest(c.Object.Annotations[restoreAnnotation], record)
	if request == "" {
		return nil
	}
	record.Restored = append(record.Restored, request)
	return record.Save(audit.As(ctx, audit.Changes, "RestoreNotNeeded", "mon."+survivorID(request),
		"ignored %s=%s, now and in later outages, because the mons have a quorum", restoreAnnotation, request), k, c)
}

// AcceptRestoreRequest accepts the administrator's request to restore the quorum, if there is one. Call it when no mon
// answers.
func AcceptRestoreRequest(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, record *identity.Record, r *status.Report,
) {
	state := outage{
		record: *record, request: unusedRequest(c.Object.Annotations[restoreAnnotation], record),
		hadQuorum: c.Object.Status.FirstQuorum != nil, arbiterZone: c.Spec.Mon.ArbiterZone(),
	}
	for _, m := range record.Mons {
		if slices.ContainsFunc(snap.PodsOf(name(m.ID)), kube.PodReady) {
			state.readyMons++
		}
		if node := nodeOfMon(snap, &m); m.Node.Hostname != "" && (node == nil || !kube.NodeReady(node)) {
			state.onUnreadyNode = append(state.onUnreadyNode, m.ID)
		}
	}
	p := planRestoreRequest(state)
	p.Run(ctx, r, (&reconciler{kube: k, c: c, snap: snap, record: record}).perform)
}

// Restore takes the next step of an accepted restore. No mon may be started while record.Restoring is set.
func Restore(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, record *identity.Record, r *status.Report,
) {
	m := &reconciler{kube: k, c: c, snap: snap, record: record}
	want, have := restoreJobSpec(c, record), m.jobs().Observe(ctx, RestoreJob)
	state := restoreState{
		record: *record, request: unusedRequest(c.Object.Annotations[restoreAnnotation], record), dataDir: c.HostPath(),
		job: job.Next(want, have, snap.Now), problem: have.Problem.Text,
		deployments: deploymentIDs(snap), running: storeUsers(snap),
	}
	p := planRestore(state)
	p.Run(ctx, r, func(stepCtx context.Context, o op) error {
		if o.verb == runRestoreJob {
			return m.jobs().Take(ctx, state.job, want, have)
		}
		return m.perform(stepCtx, o)
	})
}

// storeUsers names the mons and the restore pods that may have a mon store open. It leaves out a mon on a node that
// is not ready, which never confirms that it has stopped. That mon's Service is deleted before the survivor starts.
func storeUsers(snap *scope.Snapshot) (users []string) {
	for _, pod := range snap.Pods {
		// A pod's status lags behind its container, so a pending pod may be running.
		mayRun := kube.PodRunning(pod) || (pod.Status.Phase == corev1.PodPending && snap.OnReadyNode(pod))
		if n := scope.NameFromLabels(pod.Labels); n.Type == cephv1.ComponentMon && snap.OnReadyNode(pod) {
			users = append(users, n.String())
		} else if pod.Labels[scope.LabelApp] == RestoreJob && mayRun {
			users = append(users, "pod "+pod.Name)
		}
	}
	return users
}

// restoreJobSpec describes the Job of the current step. The Spec is empty if the survivor is not a member.
func restoreJobSpec(c scope.Cluster, record *identity.Record) job.Spec {
	survivor, step := record.Mons.Find(survivorID(record.Restoring)), string(restoreStep(record))
	if survivor == nil {
		return job.Spec{}
	}
	pod := workload.For(c, cephv1.ComponentMon).NewPod("restore", map[string]string{scope.LabelApp: RestoreJob})
	pod.Run("restore.sh", step)
	if survivor.Node.Hostname != "" {
		pod.ForceOntoNode(survivor.Node.Hostname)
	}
	store := kube.HostDir(c.HostPath("mon-" + survivor.ID))
	if survivor.OnPVC {
		store = pvcSource(survivor.ID)
	}
	pod.Env("ROOK_FSID", c.FSID)
	pod.Env("ROOK_DAEMON_ID", survivor.ID)
	pod.Env("ROOKERY_BACKUP", backupName(record.Restoring))
	pod.Mount(corev1.VolumeMount{Name: "mon", MountPath: "/rookery/mon"}, store)
	return job.Spec{
		Meta: c.Owner().Meta(RestoreJob, pod.Labels), Pod: pod.PodTemplateSpec,
		Purpose:   "take the " + step + " step of the quorum restore on the store of mon." + survivor.ID,
		InputHash: restoreInputHash(record), RetryAfter: time.Minute,
	}
}
