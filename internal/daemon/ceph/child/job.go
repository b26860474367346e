package child

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// JobPod builds the pod of a Job that runs a script with a daemon's key.
func (s *Set) JobPod(n scope.Name, script string, args ...string) *workload.Pod {
	pod := s.Builder.NewPod("job", map[string]string{scope.LabelApp: n.App() + "-job"})
	// A daemon's annotations may add a sidecar that never exits, and its resource requests may not fit on any node.
	pod.Annotations, pod.Container().Resources = nil, corev1.ResourceRequirements{}
	kube.Place(&pod.Spec, workload.NodeRules(s.Builder.Placement()))
	pod.Run(script, args...)
	pod.Connect()
	s.mountKey(pod, n)
	return pod
}

// Jobs returns the runner for the resource's Jobs.
func (s *Set) Jobs() job.Runner {
	return job.Runner{Kube: s.Kube, Jobs: s.Snapshot.Jobs, Pods: s.Snapshot.Pods, Now: s.Snapshot.Now}
}

// RunJob takes the next step for a Job, and reports whether the Job has succeeded. The Job remains until EndJob, so
// that the caller can store the result first. The purpose completes the sentence "The Job runs to ...".
func (s *Set) RunJob(ctx context.Context, name, purpose string, pod *workload.Pod, r *status.Report) bool {
	name = kube.FitName(name)
	step, state, err := s.Jobs().Run(ctx, job.Spec{
		Meta: s.Owner.Meta(name, pod.Labels), Pod: pod.PodTemplateSpec, Purpose: purpose,
		InputHash: pod.Hash(), RetryAfter: 20 * time.Second,
	})
	r.Failed(err)
	switch {
	case step == job.Done:
		return true
	case step.Failing():
		r.Wait("JobFailing", "Job %s fails to %s: %s", name, purpose, state.Problem.Text)
	default:
		r.Wait("JobRunning", "waiting for Job %s to %s", name, purpose)
	}
	r.After(5 * time.Second)
	return false
}

// EndJob deletes a Job, if it exists.
func (s *Set) EndJob(ctx context.Context, name string) error {
	return s.Jobs().Delete(ctx, kube.FitName(name))
}
