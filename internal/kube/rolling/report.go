package rolling

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

func name(pod *corev1.Pod) string {
	if pod.Spec.NodeName == "" {
		return pod.Name
	}
	return pod.Name + " on node " + pod.Spec.NodeName
}

// cause says why a pod is replaced.
func cause(pod *corev1.Pod, template *corev1.PodTemplateSpec) string {
	if pod.Spec.Containers[0].Image != template.Spec.Containers[0].Image {
		return "its image changed"
	}
	for _, key := range slices.Sorted(maps.Keys(template.Annotations)) {
		if pod.Annotations[key] != template.Annotations[key] {
			return "its annotation " + key + " changed"
		}
	}
	return "its template changed"
}

// down says what is wrong with each pod that is not ready.
func (u *Update) down(ctx context.Context, pods []*corev1.Pod, long bool) (causes []string) {
	refusal := sync.OnceValue(func() kube.Problem { return u.Kube.WhyNoPod(ctx, u.Desired.ObjectMeta, probe(u.Desired)) })
	for i, pod := range pods {
		switch {
		case pod == nil && long && refusal().Cause != kube.NoCause:
			causes = append(causes, fmt.Sprintf("%s-%d: %s", u.Desired.Name, i, refusal().Text))
		case pod == nil:
			causes = append(causes, fmt.Sprintf("%s-%d has not been created", u.Desired.Name, i))
		case pod.DeletionTimestamp != nil:
			causes = append(causes, name(pod)+" is stopping")
		case kube.PodReady(pod):
		case kube.PodProblem(pod).Cause != kube.NoCause:
			causes = append(causes, name(pod)+": "+kube.PodProblem(pod).Text)
		default:
			causes = append(causes, name(pod)+" is not ready")
		}
	}
	return causes
}

// probe is a template with the volumes that the controller would add.
func probe(set *appsv1.StatefulSet) *corev1.PodTemplateSpec {
	template := set.Spec.Template.DeepCopy()
	for _, claim := range set.Spec.VolumeClaimTemplates {
		template.Spec.Volumes = append(template.Spec.Volumes, corev1.Volume{Name: claim.Name})
	}
	return template
}

func (u *Update) report(ctx context.Context, pods []*corev1.Pod, started time.Time, done bool, r *status.Report) {
	allowed := Patience * time.Duration(max(len(pods), 1))
	left := allowed - time.Since(started)
	down := u.down(ctx, pods, !done && time.Since(started) > 10*time.Second)
	if done {
		switch {
		case 2*len(down) >= len(pods) && len(down) > 0:
			r.Wait("DaemonFailing", "half or more of the pods are down: %s", status.List(down))
		case len(down) > 0:
			r.Degrade("DaemonFailing", "%s", status.List(down))
		}
		return
	}
	updated, causes := 0, down
	for _, pod := range pods {
		if p := u.current(pod); p.Updated && p.Ready {
			updated++
		} else if p.Held && !p.Updated && len(down) == 0 {
			causes = append(causes, name(pod)+" is not restarted, as "+u.Hold(pod))
		}
	}
	progress := fmt.Sprintf("%d of %d pods of %s are updated and ready", updated, len(pods), u.Desired.Name)
	why := cmp.Or(status.List(causes), "waiting for the StatefulSet's controller")
	if left <= 0 {
		r.Stall("RolloutStalled", "after %s, %s; %s", allowed, progress, why)
	} else {
		r.Wait("RollingOut", "%s; %s", progress, why)
	}
	// Time alone makes a pod count as broken, and the update as stalled.
	r.After(left)
	r.After(15 * time.Second)
}

// current is state, except that no pod is updated while the StatefulSet's status is about another template.
func (u *Update) current(pod *corev1.Pod) Pod {
	p := u.state(pod)
	p.Updated = p.Updated && u.Live.Annotations[annotationTemplate] == kube.Hash(u.Desired.Spec.Template) && u.Live.Status.ObservedGeneration >= u.Live.Generation
	return p
}
