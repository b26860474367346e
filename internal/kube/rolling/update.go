package rolling

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// AnnotationStarted has the time at which the update under way began.
	AnnotationStarted  = "rookery.io/update-started"
	annotationTemplate = "rookery.io/template-hash"

	// Patience is how long an update may take for each replica, and a pod to become ready.
	Patience = 2 * time.Minute
)

// Update is one pass's view of a StatefulSet. All its state is in the StatefulSet and the pods.
type Update struct {
	Kube *kube.Client
	// Owner gets the Events.
	Owner client.Object
	// Live is nil if there is none yet. Desired needs no strategy.
	Live, Desired *appsv1.StatefulSet
	Pods          []*corev1.Pod
	// Hold says why a running pod must not be stopped, or "".
	Hold func(*corev1.Pod) string
}

// Advance takes the next step, and reports whether no update is under way.
func (u *Update) Advance(ctx context.Context, r *status.Report) (done bool, err error) {
	desired, live := u.Desired.DeepCopy(), u.Live
	replicas := int(*desired.Spec.Replicas)
	kube.Annotate(desired, annotationTemplate, kube.Hash(desired.Spec.Template))
	pods := u.byOrdinal(replicas)
	step, started := Step{Replace: -1}, time.Now()
	if live != nil {
		desired.ResourceVersion = live.ResourceVersion
		step, started, done = u.decide(desired, pods)
	}
	if !done {
		kube.Annotate(desired, AnnotationStarted, started.UTC().Format(time.RFC3339))
	}
	if err := u.write(ctx, desired, step.Strategy); err != nil {
		return false, err
	}
	if step.Replace >= 0 && (step.Delete || (!step.OnDelete && step.Strategy != strategyOf(live))) {
		pod := pods[step.Replace]
		u.Kube.Event(u.Owner, corev1.EventTypeNormal, "Restarting", fmt.Sprintf("restarting %s, as %s", name(pod), cause(pod, &desired.Spec.Template)))
		if step.Delete {
			if err := u.Kube.Remove(ctx, pod); err != nil {
				return false, err
			}
		}
	}
	u.report(ctx, pods, started, done, r)
	return done, nil
}

func (u *Update) decide(desired *appsv1.StatefulSet, pods []*corev1.Pod) (step Step, started time.Time, done bool) {
	live := u.Live
	step = Step{Strategy: strategyOf(live), Replace: -1}
	started, err := time.Parse(time.RFC3339, live.Annotations[AnnotationStarted])
	underWay := err == nil
	if !underWay {
		started = time.Now()
	}
	had := int(ptr.Deref(live.Spec.Replicas, 1))
	edited := live.Annotations[annotationTemplate] != desired.Annotations[annotationTemplate]
	switch {
	case edited || (!kube.Covers(&live.Spec.Template, &desired.Spec.Template) && !u.Kube.KnownMutation(live)):
		// The template and the partition that holds it back go in one write. Only pods that are new get it at once.
		step.Strategy = Strategy{Partition: min(had, len(pods))}
		return step, time.Now(), false
	case had != len(pods):
		return step, time.Now(), false
	case live.Status.ObservedGeneration < live.Generation:
		return step, started, !underWay
	}
	states := make([]Pod, len(pods))
	for i, pod := range pods {
		states[i] = u.state(pod)
	}
	step = Plan(step.Strategy, states)
	st := &live.Status
	counted := !slices.ContainsFunc([]int32{st.Replicas, st.ReadyReplicas, st.CurrentReplicas, st.UpdatedReplicas}, func(n int32) bool { return int(n) != len(pods) })
	if underWay {
		return step, started, counted && !slices.ContainsFunc(states, func(p Pod) bool { return !p.Ready || !p.Updated })
	}
	return step, started, !slices.ContainsFunc(states, func(p Pod) bool { return p.Exists && !p.Updated })
}

func (u *Update) byOrdinal(replicas int) []*corev1.Pod {
	pods := make([]*corev1.Pod, replicas)
	for _, pod := range u.Pods {
		if i := Ordinal(pod); i >= 0 && i < replicas && u.Live != nil && metav1.IsControlledBy(pod, u.Live) {
			pods[i] = pod
		}
	}
	return pods
}

// Ordinal is the number that a StatefulSet's pod ends in, or -1.
func Ordinal(pod *corev1.Pod) int {
	i, err := strconv.Atoi(pod.Name[strings.LastIndexByte(pod.Name, '-')+1:])
	if err != nil {
		return -1
	}
	return i
}

func (u *Update) state(pod *corev1.Pod) Pod {
	if pod == nil || pod.DeletionTimestamp != nil {
		return Pod{}
	}
	p := Pod{Exists: true, Ready: kube.PodReady(pod), Updated: pod.Labels[appsv1.StatefulSetRevisionLabel] == u.Live.Status.UpdateRevision, Held: u.Hold(pod) != ""}
	if !p.Ready {
		cause, since := kube.PodProblem(pod).Cause, cmp.Or(kube.ReadySince(pod), pod.CreationTimestamp.Time)
		p.Broken, p.Failing = cause != kube.NoCause || time.Since(since) > Patience, cause != kube.NoCause && cause != kube.Unschedulable
	}
	return p
}

func strategyOf(set *appsv1.StatefulSet) Strategy {
	s := set.Spec.UpdateStrategy
	if s.Type == appsv1.OnDeleteStatefulSetStrategyType {
		return Strategy{OnDelete: true}
	}
	return Strategy{Partition: int(ptr.Deref(ptr.Deref(s.RollingUpdate, appsv1.RollingUpdateStatefulSetStrategy{}).Partition, 0))}
}

func (u *Update) write(ctx context.Context, desired *appsv1.StatefulSet, s Strategy) error {
	desired.Spec.UpdateStrategy = appsv1.StatefulSetUpdateStrategy{
		Type:          appsv1.RollingUpdateStatefulSetStrategyType,
		RollingUpdate: &appsv1.RollingUpdateStatefulSetStrategy{Partition: new(int32(s.Partition))}, //nolint:gosec // at most the replicas
	}
	if s.OnDelete {
		desired.Spec.UpdateStrategy = appsv1.StatefulSetUpdateStrategy{Type: appsv1.OnDeleteStatefulSetStrategyType}
		// An apply would leave the fields that the API server has defaulted, which OnDelete does not allow.
		live := u.Live.DeepCopy()
		if err := u.Kube.Edit(ctx, live, func() { live.Spec.UpdateStrategy = desired.Spec.UpdateStrategy }); err != nil {
			return err
		}
		desired.ResourceVersion = live.ResourceVersion
	}
	_, err := kube.Apply(ctx, u.Kube, desired)
	return err
}
