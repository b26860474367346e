package rolling

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Advance takes the next step, and reports whether no update is in progress.
// In a dry run, it reports whether the update will be able to finish.
func (u *Update) Advance(ctx context.Context, k *kube.Client, r *status.Report) (done bool, err error) {
	d := u.decide(u.Live != nil && k.KnownMutation(u.Live))
	if d.Delete {
		if err = u.write(audit.Record(ctx), k, d); err == nil {
			err = k.Remove(audit.With(ctx, d.action), u.byOrdinal()[d.Replace])
		}
	} else {
		err = u.write(audit.With(ctx, d.action), k, d)
	}
	if err != nil {
		return false, err
	}
	u.report(ctx, k, d, r)
	if audit.DryRun(ctx) {
		later, blocked := u.laterRestarts(d)
		audit.Expect(ctx, later...)
		return !blocked, nil
	}
	return d.done, nil
}

func (u *Update) write(ctx context.Context, k *kube.Client, d decision) error {
	desired := u.Desired.DeepCopy()
	kube.Annotate(desired, annotationTemplate, kube.Hash(desired.Spec.Template))
	if !d.done {
		kube.Annotate(desired, AnnotationStarted, d.started.UTC().Format(time.RFC3339))
	}
	if u.Live != nil {
		desired.ResourceVersion = u.Live.ResourceVersion
	}
	partition := int32(d.Partition) //nolint:gosec // at most the replicas
	desired.Spec.UpdateStrategy = appsv1.StatefulSetUpdateStrategy{
		Type:          appsv1.RollingUpdateStatefulSetStrategyType,
		RollingUpdate: &appsv1.RollingUpdateStatefulSetStrategy{Partition: &partition},
	}
	if d.OnDelete {
		desired.Spec.UpdateStrategy = appsv1.StatefulSetUpdateStrategy{Type: appsv1.OnDeleteStatefulSetStrategyType}
		// An apply would keep the fields that the API server has defaulted, and OnDelete does not allow those.
		live := u.Live.DeepCopy()
		if err := k.Edit(ctx, live, func() { live.Spec.UpdateStrategy = desired.Spec.UpdateStrategy }); err != nil {
			return err
		}
		desired.ResourceVersion = live.ResourceVersion
	}
	_, err := kube.Apply(ctx, k, desired)
	return err
}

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
	allowed := ReplicaTimeout * time.Duration(max(len(pods), 1))
	if elapsed >= allowed {
		r.Stall("RolloutStalled", "after %s, %s; %s", allowed, progress, why)
	} else {
		r.Wait("RollingOut", "%s; %s", progress, why)
	}
	// No watch fires when a pod has been unready for too long, or when the update times out.
	r.After(allowed - elapsed)
	r.After(15 * time.Second)
}
