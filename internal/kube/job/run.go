package job

import (
	"context"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube"
)

// If a Job has no pod after this long, admission is probably refusing the pod.
const podCreationGrace = 5 * time.Second

// Runner runs Jobs, given the Jobs and pods that a reconcile has observed.
type Runner struct {
	Kube *kube.Client
	Jobs []batchv1.Job
	Pods []*corev1.Pod
	Now  time.Time
}

// Run takes the next step for a Job, and returns that step with the state that it was based on.
func (r Runner) Run(ctx context.Context, want Spec) (Step, State, error) {
	have := r.Observe(ctx, want.Meta.Name)
	step := Next(want, have, r.Now)
	return step, have, r.Take(ctx, step, want, have)
}

// Take performs a step that Next has returned. Its writes are logged as the context's action, if there is one.
func (r Runner) Take(ctx context.Context, step Step, want Spec, have State) error {
	switch step {
	case Create:
		if install := want.install(); install != nil && install.Image == "" && !audit.DryRun(ctx) {
			return fmt.Errorf("the Job %s cannot start, because the operator's image is not known; set ROOKERY_NODE_IMAGE",
				want.Meta.Name)
		}
		return client.IgnoreAlreadyExists(r.Kube.Add(audit.Default(ctx, step.Action(want, have)), want.build()))
	case Replace, Retry:
		return r.Kube.Remove(audit.Default(ctx, step.Action(want, have)), have.Object)
	default:
		return nil
	}
}

// Delete deletes a Job, if it exists. Call it after the Job's result is stored.
func (r Runner) Delete(ctx context.Context, name string) error {
	if job := r.find(name); job != nil {
		return r.Kube.Remove(audit.Record(ctx), job)
	}
	return nil
}

// Observe reads the state of a Job from its pod, whose status is earlier and more detailed than the Job's status.
func (r Runner) Observe(ctx context.Context, name string) State {
	job := r.find(name)
	if job == nil {
		return State{}
	}
	state := State{Phase: Pending, Object: job}
	for i := 0; i < len(r.Pods) && state.Pod == nil; i++ {
		if metav1.IsControlledBy(r.Pods[i], job) {
			state.Pod = r.Pods[i]
		}
	}
	switch {
	case state.Pod != nil:
		state.Problem = kube.PodProblem(state.Pod)
		installFails := slices.ContainsFunc(state.Pod.Status.InitContainerStatuses, awaitsInstall)
		if installFails && state.Problem.Cause == kube.ImageUnavailable {
			state.Problem.Text += "; the Job copies rookery-node from that image, so add a pull secret for it to the " +
				"pod's ServiceAccount, or set ROOKERY_NODE_IMAGE to a copy of the operator's image that the node can pull"
		}
		switch {
		case state.Problem.Cause == kube.Exited:
			state.Phase = Failed
		case kube.PodRunning(state.Pod):
			state.Phase = Running
		case slices.ContainsFunc(state.Pod.Status.ContainerStatuses, exitedWithZero):
			state.Phase = Succeeded
		}
	case job.Status.Succeeded > 0:
		state.Phase = Succeeded
	case job.Status.Failed > 0:
		state.Phase, state.Problem = Failed, kube.Problem{Cause: kube.Exited, Text: "the pod was deleted"}
	case r.Now.Sub(job.CreationTimestamp.Time) >= podCreationGrace:
		state.Problem = r.Kube.WhyNoPod(ctx, job.ObjectMeta, &job.Spec.Template)
	}
	return state
}

func awaitsInstall(c corev1.ContainerStatus) bool {
	return c.Name == InstallContainer && c.State.Waiting != nil
}

func exitedWithZero(c corev1.ContainerStatus) bool {
	return c.State.Terminated != nil && c.State.Terminated.ExitCode == 0
}

func (r Runner) find(name string) *batchv1.Job {
	for i := range r.Jobs {
		if r.Jobs[i].Name == name {
			return &r.Jobs[i]
		}
	}
	return nil
}
