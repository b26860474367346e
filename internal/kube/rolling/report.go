package rolling

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// whyDown says what is wrong with each pod that is not ready. askAdmission allows a request to the API server.
func (u *Update) whyDown(ctx context.Context, k *kube.Client, askAdmission bool) (causes []string) {
	refusal := sync.OnceValue(func() kube.Problem {
		// The StatefulSet's controller adds a volume for each PVC.
		template := u.Desired.Spec.Template.DeepCopy()
		for _, pvc := range u.Desired.Spec.VolumeClaimTemplates {
			template.Spec.Volumes = append(template.Spec.Volumes, corev1.Volume{Name: pvc.Name})
		}
		return k.WhyNoPod(ctx, u.Desired.ObjectMeta, template)
	})
	for i, pod := range u.byOrdinal() {
		switch {
		case pod == nil && askAdmission && refusal().Cause != kube.NoCause:
			causes = append(causes, fmt.Sprintf("%s-%d: %s", u.Desired.Name, i, refusal().Text))
		case pod == nil:
			causes = append(causes, fmt.Sprintf("%s-%d has not been created", u.Desired.Name, i))
		case pod.DeletionTimestamp != nil:
			causes = append(causes, describe(pod)+" is stopping")
		case kube.PodReady(pod):
		case kube.PodProblem(pod).Cause != kube.NoCause:
			causes = append(causes, describe(pod)+": "+kube.PodProblem(pod).Text)
		default:
			causes = append(causes, describe(pod)+" is not ready")
		}
	}
	return causes
}

func (u *Update) report(ctx context.Context, k *kube.Client, d decision, r *status.Report) {
	pods, elapsed := u.byOrdinal(), u.Now.Sub(d.started)
	down := u.whyDown(ctx, k, !d.done && elapsed > 10*time.Second)
	if d.done {
		switch {
		case 2*len(down) >= len(pods) && len(down) > 0:
			r.Wait("DaemonFailing", "half or more of the pods are down: %s", status.List(down))
		case len(down) > 0:
			r.Degrade("DaemonFailing", "%s", status.List(down))
		}
		return
	}
	// No pod counts as updated while the StatefulSet's status describes another template.
	observed := u.Live != nil && !u.edited() && u.Live.Status.ObservedGeneration >= u.Live.Generation
	count, causes := 0, down
	for _, pod := range pods {
		p := u.state(pod)
		if updated := observed && p.Updated; updated && p.Ready {
			count++
		} else if p.Blocked && !updated && len(down) == 0 {
			causes = append(causes, u.notRestarted(pod))
		}
	}
	progress := fmt.Sprintf("%d of %d pods of %s are updated and ready", count, len(pods), u.Desired.Name)
	why := cmp.Or(status.List(causes), "waiting for the StatefulSet's controller")
	allowed := Patience * time.Duration(max(len(pods), 1))
	if elapsed >= allowed {
		r.Stall("RolloutStalled", "after %s, %s; %s", allowed, progress, why)
	} else {
		r.Wait("RollingOut", "%s; %s", progress, why)
	}
	// No watch fires when a pod has been unready for too long, or when the update times out.
	r.After(allowed - elapsed)
	r.After(15 * time.Second)
}
