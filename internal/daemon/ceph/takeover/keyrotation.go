package takeover

import (
	"context"
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// +kubebuilder:rbac:groups=batch,resources=cronjobs,verbs=list;delete

// stopKeyRotation deletes the CronJobs with which Rook rotates encryption keys, and their finished Jobs. It returns the
// name of a Job that has not finished, or "". An interrupted Job would leave an unknown passphrase on its devices.
func stopKeyRotation(ctx context.Context, k *kube.Client, c scope.Cluster) (running string, err error) {
	var (
		cronJobs batchv1.CronJobList
		jobs     batchv1.JobList
	)
	rooks := []client.ListOption{
		client.InNamespace(c.Namespace), client.MatchingLabels{scope.LabelApp: "rook-ceph-osd-key-rotation"},
	}
	remove := func(obj client.Object, policy metav1.DeletionPropagation) {
		if subject := kube.KindOf(obj) + " " + obj.GetName(); err == nil && obj.GetDeletionTimestamp() == nil {
			deleting := audit.As(ctx, audit.Deletes, "Deleted", subject, "deleted Rook's %s, to take over from Rook", subject)
			err = client.IgnoreNotFound(
				k.Delete(deleting, obj, client.PropagationPolicy(policy), client.DisableReadYourWritesConsistency))
		}
	}
	err = k.Live.List(ctx, &cronJobs, rooks...)
	for i := range cronJobs.Items {
		remove(&cronJobs.Items[i], metav1.DeletePropagationOrphan)
	}
	if err == nil {
		err = k.Live.List(ctx, &jobs, rooks...)
	}
	for i, job := range jobs.Items {
		if slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
			return (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) && c.Status == corev1.ConditionTrue
		}) {
			remove(&jobs.Items[i], metav1.DeletePropagationBackground)
		} else if running == "" {
			running = job.Name
		}
	}
	if err != nil {
		return "", fmt.Errorf("stop Rook's key rotation: %w", err)
	}
	return running, nil
}
