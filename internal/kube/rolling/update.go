package rolling

import (
	"context"
	"time"

	appsv1 "k8s.io/api/apps/v1"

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
