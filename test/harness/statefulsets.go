package harness

import (
	"cmp"
	"context"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/rolling"
)

// revisions is what a StatefulSet's controller keeps in ControllerRevisions.
type revisions map[string]*corev1.PodTemplateSpec

// runStatefulSet does what Kubernetes' controller does under the policy Parallel, and what the kubelets then do.
func (r *round) runStatefulSet(ctx context.Context, set *appsv1.StatefulSet) {
	if r.site.Frozen {
		return
	}
	update := kube.Hash(set.Spec.Template)
	r.revisions[update] = set.Spec.Template.DeepCopy()
	replicas := int(*set.Spec.Replicas)
	status := appsv1.StatefulSetStatus{ObservedGeneration: set.Generation, UpdateRevision: update,
		CurrentRevision: cmp.Or(set.Status.CurrentRevision, update)}
	pods, partition := make([]*corev1.Pod, replicas), 0
	if s := set.Spec.UpdateStrategy.RollingUpdate; s != nil {
		partition = int(*s.Partition)
	}
	// The cache could show a pod that was just replaced.
	var live corev1.PodList
	if r.plane.Client.List(ctx, &live, client.InNamespace(set.Namespace),
		client.MatchingLabels(set.Spec.Selector.MatchLabels)) != nil {
		return
	}
	for _, pod := range kube.Items[*corev1.Pod](&live) {
		if i := rolling.Ordinal(pod); i >= replicas || pod.DeletionTimestamp != nil {
			r.remove(ctx, pod)
		} else if metav1.IsControlledBy(pod, set) {
			pods[i] = pod
		}
	}
	for i, pod := range pods {
		if pod == nil {
			revision := update
			if i < partition {
				revision = status.CurrentRevision
			}
			r.createOrdinal(ctx, set, i, revision)
			continue
		}
		r.start(ctx, pod)
		status.Replicas++
		for count, is := range map[*int32]bool{
			&status.ReadyReplicas: kube.PodReady(pod), &status.UpdatedReplicas: revisionOf(pod) == update,
			&status.CurrentReplicas: revisionOf(pod) == status.CurrentRevision,
		} {
			if is {
				*count++
			}
		}
	}
	rolls := set.Spec.UpdateStrategy.Type == appsv1.RollingUpdateStatefulSetStrategyType
	if rolls && int(min(status.UpdatedReplicas, status.ReadyReplicas)) == replicas {
		status.CurrentRevision, status.CurrentReplicas = update, status.UpdatedReplicas
	}
	r.site.MostStopped = max(r.site.MostStopped, replicas-int(status.ReadyReplicas))
	for i := replicas - 1; rolls && i >= partition && pods[i] != nil; i-- {
		if revisionOf(pods[i]) != update {
			r.remove(ctx, pods[i])
			break
		}
		if !kube.PodReady(pods[i]) {
			break
		}
	}
	if !equality.Semantic.DeepEqual(set.Status, status) {
		set.Status = status
		_ = r.plane.Client.Status().Update(ctx, set.DeepCopy())
	}
}

func revisionOf(pod *corev1.Pod) string { return pod.Labels[appsv1.StatefulSetRevisionLabel] }

func (r *round) createOrdinal(ctx context.Context, set *appsv1.StatefulSet, ordinal int, revision string) {
	template := r.revisions[revision].DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace, pod.Name = set.Namespace, fmt.Sprint(set.Name, "-", ordinal)
	pod.OwnerReferences = []metav1.OwnerReference{
		*metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("StatefulSet")),
	}
	pod.Labels[appsv1.StatefulSetRevisionLabel] = revision
	kube.Annotate(pod, "created", time.Now().Format(time.RFC3339Nano))
	for _, claim := range set.Spec.VolumeClaimTemplates {
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: claim.Name})
	}
	if r.plane.Client.Create(ctx, pod) == nil {
		r.site.Started = append(r.site.Started, pod.Name)
	}
}

func (r *round) start(ctx context.Context, pod *corev1.Pod) {
	created, _ := time.Parse(time.RFC3339Nano, pod.Annotations["created"])
	crash, crashes := r.site.Crash[pod.Name]
	switch first := len(pod.Status.ContainerStatuses) == 0; {
	case pod.Spec.NodeName == "":
	case pod.Spec.Containers[0].Image == ImageMissing:
		if first {
			r.report(ctx, pod, corev1.PodPending,
				corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull", Message: "not found"}})
		}
	case crashes:
		if first || kube.PodReady(pod) {
			r.report(ctx, pod, corev1.PodRunning, corev1.ContainerState{Terminated: &crash})
		}
	case !kube.PodReady(pod) && time.Since(created) > startTime:
		r.report(ctx, pod, corev1.PodRunning, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}})
	}
}

// runEdgeJob returns how one of EdgeFS's Jobs ends.
func (r *round) runEdgeJob(job *batchv1.Job, pod *corev1.Pod, first bool) *corev1.ContainerStateTerminated {
	if first {
		r.site.Started = append(r.site.Started, job.Name)
		r.logs.Store(job.UID, r.provision(pod))
	}
	end := r.site.Crash[job.Name]
	return &end
}
