package rolling

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube"
)

// newUpdate returns a StatefulSet whose three pods are ready and updated.
func newUpdate() *Update {
	set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "s", UID: "u"}}
	set.Spec.Replicas, set.Spec.Template.Spec.Containers = new(int32(3)), []corev1.Container{{Image: "old"}}
	u := &Update{Desired: set, Live: set.DeepCopy(), Now: time.Now(), WhyNotStop: func(*corev1.Pod) string { return "" }}
	kube.Annotate(u.Live, annotationTemplate, kube.Hash(set.Spec.Template))
	u.Live.Status = appsv1.StatefulSetStatus{Replicas: 3, ReadyReplicas: 3, CurrentReplicas: 3, UpdatedReplicas: 3}
	for i := range 3 {
		pod := &corev1.Pod{Spec: *set.Spec.Template.Spec.DeepCopy()}
		pod.Name, pod.CreationTimestamp.Time = fmt.Sprint("s-", i), u.Now
		pod.OwnerReferences = []metav1.OwnerReference{{UID: "u", Controller: new(true)}}
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		u.Pods = append(u.Pods, pod)
	}
	return u
}

func edit(u *Update) { u.Desired.Spec.Template.Spec.Containers[0].Image = "new" }

func blockLast(u *Update) {
	u.WhyNotStop = func(pod *corev1.Pod) string { return map[string]string{"s-2": "its node is cordoned"}[pod.Name] }
}

func TestDecide(t *testing.T) {
	type change func(*Update)
	started := func(u *Update) { kube.Annotate(u.Live, AnnotationStarted, u.Now.Format(time.RFC3339)) }
	outdated := func(u *Update) {
		u.Live.Status.UpdateRevision = "new"
		u.Live.Spec.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{Partition: new(int32(3))}
	}
	unobserved := func(u *Update) { u.Live.Generation++ }
	drift := func(u *Update) { u.Live.Spec.Template.Spec.Containers[0].Image = "other" }
	grow := func(u *Update) { *u.Desired.Spec.Replicas = 4 }
	empty := func(u *Update) {
		*u.Desired.Spec.Replicas, *u.Live.Spec.Replicas, u.Live.Status = 0, 0, appsv1.StatefulSetStatus{}
	}
	firstDown := func(u *Update) { u.Pods[0].Status.Conditions = nil }
	anHourLater := func(u *Update) { u.Now = u.Now.Add(time.Hour) }
	onDelete := func(u *Update) { u.Live.Spec.UpdateStrategy.Type = appsv1.OnDeleteStatefulSetStrategyType }
	for name, c := range map[string]struct {
		changes []change
		want    string
	}{
		"idle":                      {nil, "partition 0, done"},
		"missing":                   {[]change{func(u *Update) { u.Live = nil }}, "partition 0, Created StatefulSet s"},
		"edited":                    {[]change{edit}, "partition 3, Updated StatefulSet s"},
		"changed by someone else":   {[]change{drift}, "partition 3, Updated StatefulSet s"},
		"scaled":                    {[]change{grow}, "partition 0, Updated StatefulSet s"},
		"edited and scaled":         {[]change{edit, grow}, "partition 3, Updated StatefulSet s"},
		"not yet observed":          {[]change{started, outdated, unobserved}, "partition 3"},
		"outdated":                  {[]change{started, outdated}, "partition 2, Restarting Pod s-2"},
		"outdated, last is blocked": {[]change{started, outdated, blockLast}, "OnDelete"},
		"out of order":              {[]change{outdated, blockLast, onDelete}, "OnDelete, delete, Restarting Pod s-1"},
		"broken":                    {[]change{outdated, firstDown, anHourLater}, "OnDelete"},
		"updated, one is not ready": {[]change{started, firstDown}, "partition 0"},
		"updated and ready":         {[]change{started}, "partition 0, done"},
		"no replicas, not observed": {[]change{started, empty, unobserved}, "partition 0"},
		"no replicas, and observed": {[]change{started, empty}, "partition 0, done"},
	} {
		u := newUpdate()
		for _, apply := range c.changes {
			apply(u)
		}
		d := u.decide(false)
		got := fmt.Sprint("partition ", d.Partition)
		if d.OnDelete {
			got = "OnDelete"
		}
		if d.Delete {
			got += ", delete"
		}
		if d.action.Reason != "" {
			got += ", " + d.action.Reason + " " + d.action.Subject
		}
		if d.done {
			got += ", done"
		}
		NewWithT(t).Expect(got).To(Equal(c.want), name)
	}
}

func TestLaterRestarts(t *testing.T) {
	g, u := NewWithT(t), newUpdate()
	blockLast(u)
	g.Expect(u.laterRestarts(u.decide(false))).To(BeEmpty())
	edit(u)
	later, blocked := u.laterRestarts(u.decide(false))
	g.Expect(blocked).To(BeTrue())
	g.Expect(later).To(HaveExactElements(HaveField("Effect", audit.Refuses),
		audit.New(audit.Restarts, "Restarting", "Pod s-1", "restarting s-1, because its image changed"),
		HaveField("Subject", "Pod s-0")))
}
