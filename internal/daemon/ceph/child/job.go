package child

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// A Job that has failed stays this long, for its message to be read, before it is tried again.
const retryAfter = 20 * time.Second

// JobPod starts the pod of a Job that runs a script with a daemon's key.
func (s *Set) JobPod(n scope.Name, script string, args ...string) *workload.Pod {
	pod := s.Builder.NewPod("job", map[string]string{scope.LabelApp: n.App() + "-job"})
	// What suits a daemon may keep a Job from ever ending, such as an annotation that adds a sidecar, or from starting.
	pod.Annotations, pod.Container().Resources = nil, corev1.ResourceRequirements{}
	placement := s.Builder.Placement()
	kube.Place(&pod.Spec, cephv1.Placement{NodeAffinity: placement.NodeAffinity, Tolerations: placement.Tolerations})
	pod.Run(script, args...)
	pod.Connect()
	s.giveKey(pod, n)
	return pod
}

// RunJob takes a Job one step on, and reports whether it has succeeded. It stays until EndJob, so that
// the outcome can be recorded first. The purpose completes "the Job that is to".
func (s *Set) RunJob(ctx context.Context, name, purpose string, pod *workload.Pod, r *status.Report) bool {
	desired := kube.NewJob(s.Owner.Meta(kube.FitName(name), pod.Labels), pod.PodTemplateSpec)
	kube.Annotate(desired, workload.AnnotationRequest, pod.Hash())
	job := s.Snapshot.Job(desired.Name)
	if job == nil {
		r.Failed(client.IgnoreAlreadyExists(s.Kube.Add(ctx, desired)))
		r.Wait("JobRunning", "waiting for the Job that is to %s", purpose)
		return false
	}
	state := s.Kube.ObserveJob(ctx, job, s.Snapshot.Pods)
	current := job.Annotations[workload.AnnotationRequest] == desired.Annotations[workload.AnnotationRequest]
	switch {
	case current && state.Phase == kube.JobSucceeded:
		return true
	case current && state.Problem.Cause != kube.NoCause:
		r.Wait("JobFailing", "the Job that is to %s fails: %s", purpose, state.Problem.Text)
	default:
		r.Wait("JobRunning", "waiting for the Job that is to %s", purpose)
	}
	if (!current && state.Phase != kube.JobRunning) || (state.Phase == kube.JobFailed && time.Since(job.CreationTimestamp.Time) > retryAfter) {
		r.Failed(s.Kube.Remove(ctx, job))
	}
	r.After(5 * time.Second)
	return false
}

// EndJob removes a Job, if it is there.
func (s *Set) EndJob(ctx context.Context, name string) error {
	if job := s.Snapshot.Job(kube.FitName(name)); job != nil {
		return s.Kube.Remove(ctx, job)
	}
	return nil
}
