package job

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/internal/kube"
)

func TestNext(t *testing.T) {
	type change func(*Spec, *State)
	start := time.Now()
	newInput := func(want *Spec, _ *State) { want.InputHash = "new" }
	newOwner := func(want *Spec, _ *State) {
		want.Meta.OwnerReferences = []metav1.OwnerReference{{UID: "new", Controller: new(true)}}
	}
	interruptible := func(want *Spec, _ *State) { want.Interruptible = true }
	kubeletRetries := func(want *Spec, _ *State) { want.KubeletRetries = true }
	needsPod := func(want *Spec, _ *State) { want.NeedsPod = true }
	noPod := func(_ *Spec, have *State) { have.Pod = nil }
	problem := func(_ *Spec, have *State) { have.Problem.Cause = kube.ImageUnavailable }
	initRuns := func(_ *Spec, have *State) {
		running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
		have.Pod.Status.InitContainerStatuses = []corev1.ContainerStatus{{State: running}}
	}
	deleting := func(_ *Spec, have *State) { have.Object.DeletionTimestamp = &metav1.Time{Time: start} }
	for name, c := range map[string]struct {
		phase   Phase
		age     time.Duration
		changes []change
		want    Step
	}{
		"missing":                               {Missing, 0, nil, Create},
		"running":                               {Running, time.Hour, nil, Wait},
		"succeeded":                             {Succeeded, 0, nil, Done},
		"succeeded and being deleted":           {Succeeded, 0, []change{deleting}, Wait},
		"succeeded for another input":           {Succeeded, 0, []change{newInput}, Replace},
		"succeeded for an earlier resource":     {Succeeded, 0, []change{newOwner}, Replace},
		"succeeded, pod deleted":                {Succeeded, 0, []change{noPod}, Done},
		"succeeded, pod with result deleted":    {Succeeded, 0, []change{noPod, needsPod}, Replace},
		"outdated and running":                  {Running, time.Hour, []change{newInput}, Wait},
		"outdated, running and interruptible":   {Running, 0, []change{newInput, interruptible}, Replace},
		"outdated and possibly starting":        {Pending, 0, []change{newInput}, Wait},
		"outdated and pending for long":         {Pending, time.Hour, []change{newInput}, Replace},
		"outdated, and an init container runs":  {Pending, time.Hour, []change{newInput, initRuns}, Wait},
		"outdated and unable to start":          {Pending, 0, []change{newInput, problem}, Replace},
		"unable to start":                       {Pending, time.Hour, []change{problem}, ReportProblem},
		"failed just now":                       {Failed, 0, []change{problem}, ReportProblem},
		"failed long ago":                       {Failed, time.Hour, []change{problem}, Retry},
		"failed, and the kubelet retries":       {Failed, time.Hour, []change{problem, kubeletRetries}, ReportProblem},
		"failed, and the kubelet can not retry": {Failed, time.Hour, []change{problem, kubeletRetries, noPod}, Retry},
	} {
		want := Spec{InputHash: "old", RetryAfter: time.Minute}
		have := State{Phase: c.phase, Object: want.build(), Pod: &corev1.Pod{}}
		have.Object.CreationTimestamp.Time = start
		for _, apply := range c.changes {
			apply(&want, &have)
		}
		if got := Next(want, have, start.Add(c.age)); got != c.want {
			t.Errorf("%s: the step is %d, want %d", name, got, c.want)
		}
	}
}

func TestAnotherOperatorImageReplacesOnlyAJobWithAProblem(t *testing.T) {
	spec := func(image string) Spec {
		return Spec{Pod: corev1.PodTemplateSpec{Spec: corev1.PodSpec{
			InitContainers: []corev1.Container{{Name: InstallContainer, Image: image}}, Containers: []corev1.Container{{}},
		}}}
	}
	for _, c := range []struct {
		image string
		cause kube.Cause
		want  Step
	}{
		{"new", kube.NoCause, Wait}, {"old", kube.ImageUnavailable, ReportProblem}, {"new", kube.ImageUnavailable, Replace},
	} {
		have := State{Phase: Pending, Object: spec("old").build(), Problem: kube.Problem{Cause: c.cause}}
		if got := Next(spec(c.image), have, time.Now()); got != c.want {
			t.Errorf("%+v: got step %d", c, got)
		}
	}
}
