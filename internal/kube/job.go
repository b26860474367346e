package kube

import (
	"context"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// JobPhase says how far a Job has come.
type JobPhase int

// The phases of a Job.
const (
	JobPending JobPhase = iota
	JobRunning
	JobSucceeded
	JobFailed
)

// A Job with no pod after this long is being refused one.
const podCreationGrace = 5 * time.Second

// JobState is a Job as a later pass finds it.
type JobState struct {
	Phase   JobPhase
	Problem Problem
	// Pod is nil until the Job has one.
	Pod *corev1.Pod
}

// NewJob wraps a pod that runs once. The operator decides about retries, so the Job makes none.
func NewJob(meta metav1.ObjectMeta, pod corev1.PodTemplateSpec) *batchv1.Job {
	pod.Spec.RestartPolicy = corev1.RestartPolicyNever
	return &batchv1.Job{ObjectMeta: meta, Spec: batchv1.JobSpec{BackoffLimit: new(int32(0)), Template: pod}}
}

// ObserveJob reads a Job's state from its pod, which knows sooner and says more than the Job's status.
func (c *Client) ObserveJob(ctx context.Context, job *batchv1.Job, pods []corev1.Pod) JobState {
	i := 0
	for i < len(pods) && !metav1.IsControlledBy(&pods[i], job) {
		i++
	}
	if i == len(pods) {
		if job.Status.Failed+job.Status.Succeeded > 0 {
			return JobState{Phase: JobFailed, Problem: Problem{Cause: Exited, Text: "its pod was deleted"}}
		}
		return JobState{Problem: c.whyNoPod(ctx, job)}
	}
	state := JobState{Pod: &pods[i], Problem: PodProblem(&pods[i])}
	for _, container := range state.Pod.Status.ContainerStatuses {
		if container.State.Running != nil {
			state.Phase = JobRunning
		} else if end := container.State.Terminated; end != nil && end.ExitCode == 0 {
			state.Phase = JobSucceeded
		}
	}
	if state.Problem.Cause == Exited {
		state.Phase = JobFailed
	}
	return state
}

func (c *Client) whyNoPod(ctx context.Context, job *batchv1.Job) Problem {
	if time.Since(job.CreationTimestamp.Time) < podCreationGrace {
		return Problem{}
	}
	return c.WhyNoPod(ctx, job.ObjectMeta, &job.Spec.Template)
}

// WhyNoPod asks admission, since a Job or a StatefulSet reports a refused pod only in an Event.
func (c *Client) WhyNoPod(ctx context.Context, owner metav1.ObjectMeta, template *corev1.PodTemplateSpec) Problem {
	pod := &corev1.Pod{ObjectMeta: *template.ObjectMeta.DeepCopy(), Spec: *template.Spec.DeepCopy()}
	pod.Namespace, pod.Name = owner.Namespace, owner.Name
	err := c.Client.Create(ctx, pod, client.DryRunAll, client.DisableReadYourWritesConsistency)
	if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) {
		return Problem{Cause: NotCreated, Text: "its pod cannot be created: " + Shorten(err.Error(), 500)}
	}
	return Problem{}
}
