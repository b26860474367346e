// Package job runs every Job of the operator. A Job is state that a later reconcile reads: the caller runs it in
// each reconcile until it is done, stores the result, and only then deletes the Job.
package job

import (
	"cmp"
	"math"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube"
)

// AnnotationInput contains the hash of a Job's input.
const AnnotationInput = "rookery.io/request"

// InstallContainer is the init container that copies rookery-node from the operator's image.
const InstallContainer = "install-rookery-node"

// annotationImages contains the hash of the images of a Job with an InstallContainer.
const annotationImages = "rookery.io/images"

// For this long, a pending pod with no known problem counts as started, because its status lags behind its container.
const startGrace = 2 * time.Minute

// Spec describes a Job that should run.
type Spec struct {
	Meta metav1.ObjectMeta
	Pod  corev1.PodTemplateSpec
	// Purpose completes the sentence "The Job runs to ...".
	Purpose string
	// InputHash changes when the Job's result would no longer apply. It must not depend on the operator's version.
	InputHash string
	// HashAnnotation is the annotation that stores InputHash. The default is AnnotationInput.
	HashAnnotation string
	// RetryAfter is the age at which a failed Job is replaced. Until then, its log can be read.
	RetryAfter time.Duration
	// Interruptible lets a started Job be replaced when its input changes. It is false for a Job that writes to a disk.
	Interruptible bool
	// KubeletRetries makes the kubelet restart a failed container, instead of the operator replacing the Job.
	KubeletRetries bool
	// NeedsPod is true if the caller reads the result from the pod. The Job then runs again if its pod is deleted.
	NeedsPod bool
}

// Phase says how far a Job has come.
type Phase int

// The phases of a Job.
const (
	Missing Phase = iota
	Pending
	Running
	Succeeded
	Failed
)

// State is what a reconcile observes of a Job.
type State struct {
	Phase Phase
	// Object is nil if the Job is missing, and Pod is nil if the Job has no pod.
	Object  *batchv1.Job
	Pod     *corev1.Pod
	Problem kube.Problem
}

// Finished reports whether the Job has succeeded or failed.
func (s State) Finished() bool { return s.Phase == Succeeded || s.Phase == Failed }

// Started reports whether a container of the Job runs, or may be running although its status does not say so yet.
func (s State) Started(now time.Time) bool {
	running := func(c corev1.ContainerStatus) bool { return c.State.Running != nil }
	if s.Pod != nil && slices.ContainsFunc(s.Pod.Status.InitContainerStatuses, running) {
		return true
	}
	starting := s.Phase == Pending && s.Pod != nil && s.Problem.Cause == kube.NoCause
	return s.Phase == Running || (starting && now.Sub(s.Object.CreationTimestamp.Time) < startGrace)
}

// Step is what to do next about a Job.
type Step int

// The steps.
const (
	// Wait is for a Job that runs, is being deleted, or is outdated and must not be interrupted.
	Wait Step = iota
	Create
	// Replace deletes an outdated Job. The next reconcile creates the new Job.
	Replace
	// ReportProblem is for a Job that has failed or cannot start. State.Problem says why.
	ReportProblem
	// Retry is ReportProblem, and deletes the Job too.
	Retry
	Done
)

// Failing reports whether the caller should put State.Problem into the status.
func (s Step) Failing() bool { return s == ReportProblem || s == Retry }

// Action describes the steps that write: Create, Replace and Retry.
func (s Step) Action(want Spec, have State) audit.Action {
	name := "Job " + want.Meta.Name
	switch s {
	case Create:
		return audit.New(audit.Changes, "JobStarted", name, "started %s to %s", name, want.Purpose)
	case Retry:
		return audit.New(audit.Changes, "JobRetried", name,
			"deleted %s to run it again, because it failed: %s", name, have.Problem.Text)
	default:
		return audit.New(audit.Changes, "JobReplaced", name, "deleted %s to run it again, because it is out of date", name)
	}
}

// Next decides the next step for a Job.
func Next(want Spec, have State, now time.Time) Step {
	switch {
	case have.Phase == Missing:
		return Create
	case have.Object.DeletionTimestamp != nil:
		return Wait
	case want.outdates(have.Object) && !want.Interruptible && have.Started(now):
		return Wait
	case want.outdates(have.Object), have.Phase == Succeeded && want.NeedsPod && have.Pod == nil:
		return Replace
	case have.Phase == Succeeded:
		return Done
	case have.Problem.Cause == kube.NoCause:
		return Wait
	case have.Object.Annotations[annotationImages] != want.imagesHash() && !have.Started(now):
		// InputHash leaves out the operator's image, but another image may be the fix for the problem.
		return Replace
	case want.KubeletRetries && have.Pod != nil && have.Pod.Status.Phase != corev1.PodFailed:
		return ReportProblem
	case have.Phase == Failed && now.Sub(have.Object.CreationTimestamp.Time) >= want.RetryAfter:
		return Retry
	default:
		return ReportProblem
	}
}

func (s Spec) hashAnnotation() string { return cmp.Or(s.HashAnnotation, AnnotationInput) }

func (s Spec) install() *corev1.Container {
	if all := s.Pod.Spec.InitContainers; len(all) > 0 && all[0].Name == InstallContainer {
		return &all[0]
	}
	return nil
}

func (s Spec) imagesHash() string {
	if install := s.install(); install != nil {
		return kube.Hash([]string{install.Image, s.Pod.Spec.Containers[0].Image})
	}
	return ""
}

// outdates reports whether a Job has another input, or was created for an earlier resource with the same name.
func (s Spec) outdates(live *batchv1.Job) bool {
	want, have := metav1.GetControllerOf(&s.Meta), metav1.GetControllerOf(live)
	return live.Annotations[s.hashAnnotation()] != s.InputHash || (want != nil && (have == nil || have.UID != want.UID))
}

func (s Spec) build() *batchv1.Job {
	job := &batchv1.Job{ObjectMeta: s.Meta, Spec: batchv1.JobSpec{BackoffLimit: new(int32(0)), Template: s.Pod}}
	job.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	if s.KubeletRetries {
		job.Spec.BackoffLimit, job.Spec.Template.Spec.RestartPolicy = new(int32(math.MaxInt32)), corev1.RestartPolicyOnFailure
	}
	if s.InputHash != "" {
		kube.Annotate(job, s.hashAnnotation(), s.InputHash)
	}
	if images := s.imagesHash(); images != "" {
		kube.Annotate(job, annotationImages, images)
	}
	return job
}
