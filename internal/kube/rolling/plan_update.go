package rolling

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube"
)

const (
	// AnnotationStarted contains the time at which the update in progress began.
	AnnotationStarted  = "rookery.io/update-started"
	annotationTemplate = "rookery.io/template-hash"

	// ReplicaTimeout is how long an update may take for each replica, and how long a pod may take to become ready.
	ReplicaTimeout = 2 * time.Minute
)

// Update is what one reconcile observes of a StatefulSet. The StatefulSet and its pods store all state of an update.
type Update struct {
	// Live is nil if the StatefulSet does not exist. Desired needs no update strategy.
	Live, Desired *appsv1.StatefulSet
	Pods          []*corev1.Pod
	Now           time.Time
	// WhyNotStop returns the reason why a running pod must not be stopped, or "".
	WhyNotStop func(*corev1.Pod) string
}

type decision struct {
	Step
	// action describes the deletion of the pod if Delete is set, and otherwise the write to the StatefulSet.
	action  audit.Action
	started time.Time
	done    bool
}

// decide chooses the next step. mutated is true if admission causes the difference between Live and Desired.
func (u *Update) decide(mutated bool) decision {
	live, pods, subject := u.Live, u.byOrdinal(), "StatefulSet "+u.Desired.Name
	d := decision{Step: Step{Replace: -1}, started: u.Now}
	if live == nil {
		d.action = audit.New(audit.Starts, "Created", subject, "created %s, because it did not exist", subject)
		return d
	}
	d.Strategy = strategyOf(live)
	switch had := int(ptr.Deref(live.Spec.Replicas, 1)); {
	case u.edited() || (!mutated && !kube.Covers(&live.Spec.Template, &u.Desired.Spec.Template)):
		// One write sets the template and a partition that protects all existing pods. Only new pods get the template.
		d.Strategy = Strategy{Partition: min(had, len(pods))}
		d.action = audit.New(audit.Changes, "Updated", subject, "updated the pod template of %s, to match the spec", subject)
		return d
	case had != len(pods):
		d.action = audit.New(audit.Changes, "Updated", subject,
			"scaled %s from %d to %d pods, to match the members", subject, had, len(pods))
		return d
	}
	started, err := time.Parse(time.RFC3339, live.Annotations[AnnotationStarted])
	inProgress := err == nil
	if inProgress {
		d.started = started
	}
	if live.Status.ObservedGeneration < live.Generation {
		d.done = !inProgress
		return d
	}
	states := make([]Pod, len(pods))
	for i, pod := range pods {
		states[i] = u.state(pod)
	}
	d.Step = Plan(d.Strategy, states)
	if d.Replace >= 0 && (d.Delete || (!d.OnDelete && d.Strategy != strategyOf(live))) {
		d.action = u.restart(pods[d.Replace])
	}
	if st := &live.Status; inProgress {
		counts := []int32{st.Replicas, st.ReadyReplicas, st.CurrentReplicas, st.UpdatedReplicas}
		d.done = !slices.ContainsFunc(counts, func(n int32) bool { return int(n) != len(pods) }) &&
			!slices.ContainsFunc(states, func(p Pod) bool { return !p.Ready || !p.Updated })
	} else {
		d.done = !slices.ContainsFunc(states, func(p Pod) bool { return p.Exists && !p.Updated })
	}
	return d
}

// laterRestarts describes the restarts that follow a decision, and reports whether any of them is blocked.
func (u *Update) laterRestarts(d decision) (later []audit.Action, blocked bool) {
	edited := u.Live != nil && u.edited()
	for i, pod := range slices.Backward(u.byOrdinal()) {
		switch p := u.state(pod); {
		case !p.Exists || (p.Updated && !edited) || (i == d.Replace && d.action.Reason != ""):
		case p.Blocked && !p.Broken:
			blocked = true
			later = append(later, audit.New(audit.Refuses, "Restarting", "Pod "+pod.Name, "%s", u.notRestarted(pod)))
		default:
			later = append(later, u.restart(pod))
		}
	}
	return later, blocked
}

func (u *Update) edited() bool {
	return u.Live.Annotations[annotationTemplate] != kube.Hash(u.Desired.Spec.Template)
}

func (u *Update) restart(pod *corev1.Pod) audit.Action {
	return audit.New(audit.Restarts, "Restarting", "Pod "+pod.Name,
		"restarting %s, because %s changed", describe(pod), difference(pod, &u.Desired.Spec.Template))
}

func (u *Update) notRestarted(pod *corev1.Pod) string {
	return describe(pod) + " is not restarted, because " + u.WhyNotStop(pod)
}

func difference(pod *corev1.Pod, template *corev1.PodTemplateSpec) string {
	if pod.Spec.Containers[0].Image != template.Spec.Containers[0].Image {
		return "its image"
	}
	for _, key := range slices.Sorted(maps.Keys(template.Annotations)) {
		if pod.Annotations[key] != template.Annotations[key] {
			return "its annotation " + key
		}
	}
	return "its template"
}

func describe(pod *corev1.Pod) string {
	if pod.Spec.NodeName == "" {
		return pod.Name
	}
	return pod.Name + " on node " + pod.Spec.NodeName
}

// byOrdinal has an entry for each desired replica. The entry is nil if the pod does not exist.
func (u *Update) byOrdinal() []*corev1.Pod {
	pods := make([]*corev1.Pod, *u.Desired.Spec.Replicas)
	for _, pod := range u.Pods {
		if i := Ordinal(pod); i >= 0 && i < len(pods) && u.Live != nil && metav1.IsControlledBy(pod, u.Live) {
			pods[i] = pod
		}
	}
	return pods
}

// Ordinal returns the number at the end of a pod's name, or -1.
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
	p := Pod{
		Exists: true, Ready: kube.PodReady(pod), Blocked: u.WhyNotStop(pod) != "",
		Updated: pod.Labels[appsv1.StatefulSetRevisionLabel] == u.Live.Status.UpdateRevision,
	}
	if !p.Ready {
		cause, since := kube.PodProblem(pod).Cause, cmp.Or(kube.ReadySince(pod), pod.CreationTimestamp.Time)
		p.Broken = cause != kube.NoCause || u.Now.Sub(since) > ReplicaTimeout
		p.Failing = cause != kube.NoCause && cause != kube.Unschedulable
	}
	return p
}

func strategyOf(set *appsv1.StatefulSet) Strategy {
	switch s := set.Spec.UpdateStrategy; {
	case s.Type == appsv1.OnDeleteStatefulSetStrategyType:
		return Strategy{OnDelete: true}
	case s.RollingUpdate == nil:
		return Strategy{}
	default:
		return Strategy{Partition: int(ptr.Deref(s.RollingUpdate.Partition, 0))}
	}
}
