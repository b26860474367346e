package kube

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Cause classifies the reasons why a pod does not run.
type Cause int

// The causes.
const (
	NoCause Cause = iota
	NotCreated
	Unschedulable
	ImageUnavailable
	CannotStart
	Exited
)

// Problem says why a pod does not run. The zero value means that nothing is known to be wrong.
type Problem struct {
	Cause Cause
	// Text leaves out pod names and back-off times, so that it stays the same between reconciles.
	Text string
	// ExitCode is set for Exited.
	ExitCode int32
}

// PodProblem reads the problem from a pod's status.
func PodProblem(pod *corev1.Pod) Problem {
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse {
			why, _, _ := strings.Cut(c.Message, ". ")
			return Problem{Cause: Unschedulable, Text: "the pod cannot be scheduled: " + why}
		}
	}
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if problem := containerProblem(&c); problem.Cause != NoCause {
			return problem
		}
	}
	if pod.Status.Phase == corev1.PodFailed {
		return Problem{Cause: Exited, Text: "the pod failed: " + cmp.Or(pod.Status.Message, pod.Status.Reason)}
	}
	return Problem{}
}

func containerProblem(c *corev1.ContainerStatus) Problem {
	if w := c.State.Waiting; w != nil {
		switch w.Reason {
		case "ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName", "ImageInspectError":
			why := w.Message
			if _, detail, ok := strings.Cut(why, "ErrImagePull: "); ok {
				why = detail
			}
			text := fmt.Sprintf("the image %s cannot be pulled: %s", c.Image, Shorten(why, 300))
			return Problem{Cause: ImageUnavailable, Text: text}
		case "CreateContainerConfigError", "CreateContainerError":
			return Problem{Cause: CannotStart, Text: "the container cannot be created: " + Shorten(w.Message, 300)}
		}
	}
	end := c.State.Terminated
	if end == nil && !c.Ready {
		end = c.LastTerminationState.Terminated
	}
	if end == nil || end.ExitCode == 0 {
		return Problem{}
	}
	text := cmp.Or(LastLine(end.Message), fmt.Sprintf("the container exited with code %d (%s)", end.ExitCode, end.Reason))
	return Problem{Cause: Exited, ExitCode: end.ExitCode, Text: text}
}

// DeploymentProblem says why a Deployment's pod does not run.
func DeploymentProblem(d *appsv1.Deployment, pods []*corev1.Pod) Problem {
	for _, c := range d.Status.Conditions {
		if c.Type == appsv1.DeploymentReplicaFailure && c.Status == corev1.ConditionTrue {
			return Problem{Cause: NotCreated, Text: "the pod cannot be created: " + Shorten(c.Message, 500)}
		}
	}
	for _, pod := range pods {
		if problem := PodProblem(pod); problem.Cause != NoCause && pod.DeletionTimestamp == nil {
			return problem
		}
	}
	return Problem{}
}

// DeploymentReady reports whether a Deployment is ready, and all of its pods have the current template.
func DeploymentReady(d *appsv1.Deployment) bool {
	s := &d.Status
	return s.ObservedGeneration >= d.Generation && s.ReadyReplicas > 0 &&
		s.ReadyReplicas == s.Replicas && s.UpdatedReplicas == s.Replicas
}

// PodReady reports whether a pod is ready and is not being deleted.
func PodReady(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// ReadySince is when a pod last became ready or unready. It is zero if the pod has no such condition.
func ReadySince(pod *corev1.Pod) time.Time {
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodReady {
			return c.LastTransitionTime.Time
		}
	}
	return time.Time{}
}

// PodRunning reports whether any of a pod's containers runs, ready or not.
func PodRunning(pod *corev1.Pod) bool {
	running := func(c corev1.ContainerStatus) bool { return c.State.Running != nil }
	return slices.ContainsFunc(pod.Status.ContainerStatuses, running)
}

// LastLine returns the last line of a program's output, which usually says why the program failed.
func LastLine(output string) string {
	output = strings.TrimSpace(output)
	return Shorten(strings.TrimSpace(output[strings.LastIndexByte(output, '\n')+1:]), 600)
}

// Literal keeps the kubelet from expanding $(NAME).
func Literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }

// HostDir is a volume for a directory on the node. The kubelet creates the directory if it is missing.
func HostDir(dir string) corev1.VolumeSource {
	source := &corev1.HostPathVolumeSource{Path: dir, Type: new(corev1.HostPathDirectoryOrCreate)}
	return corev1.VolumeSource{HostPath: source}
}

// CanonicalResources returns a copy in which equal amounts are written alike, so that they give the same pod template.
func CanonicalResources(r corev1.ResourceRequirements) corev1.ResourceRequirements {
	r = *r.DeepCopy()
	for _, list := range []corev1.ResourceList{r.Limits, r.Requests} {
		for name, q := range list {
			switch {
			case name == corev1.ResourceCPU:
				list[name] = *resource.NewMilliQuantity(q.MilliValue(), resource.DecimalSI)
			case q.Value()%(1<<20) == 0:
				list[name] = *resource.NewQuantity(q.Value(), resource.BinarySI)
			default:
				list[name] = *resource.NewQuantity(q.Value(), resource.DecimalSI)
			}
		}
	}
	return r
}

// WhyNoPod creates a pod in a dry run, because a Job or a StatefulSet reports a refused pod only in an Event.
func (c *Client) WhyNoPod(ctx context.Context, owner metav1.ObjectMeta, template *corev1.PodTemplateSpec) Problem {
	pod := &corev1.Pod{ObjectMeta: *template.ObjectMeta.DeepCopy(), Spec: *template.Spec.DeepCopy()}
	pod.Namespace, pod.Name = owner.Namespace, owner.Name
	err := c.Client.Create(ctx, pod, client.DryRunAll, client.DisableReadYourWritesConsistency)
	if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) {
		return Problem{Cause: NotCreated, Text: "the pod cannot be created: " + Shorten(err.Error(), 500)}
	}
	return Problem{}
}

// ReportLine returns the last line of a container's log, where a program prints its report after any warnings.
func ReportLine(log []byte) []byte {
	log = bytes.TrimSpace(log)
	return log[bytes.LastIndexByte(log, '\n')+1:]
}

// MountsPVC reports whether a pod has the volume of a PVC.
func MountsPVC(pod *corev1.PodSpec, name string) bool {
	return slices.ContainsFunc(pod.Volumes, func(v corev1.Volume) bool {
		return v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == name
	})
}
