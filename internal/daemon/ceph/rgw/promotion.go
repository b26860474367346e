package rgw

import (
	"context"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// promotionRecord is stored in Ceph, so that a resource which is restored from a backup repeats no promotion.
type promotionRecord struct {
	// Done is the highest generation that needs no more work.
	Done *int64 `json:"done"`
}

func (z *Zone) promotionKey() string { return "rookery/zone-promotions/" + z.zone.Name }

// decidePromotion reports false if the record cannot be read or written. The period may be nil.
func (z *Zone) decidePromotion(ctx context.Context, period *rgwadmin.Period, r *status.Report) (promotionPlan, bool) {
	record, err := ceph.LoadRecord[promotionRecord](ctx, z.Client, z.promotionKey())
	if r.Failed(err) {
		return promotionPlan{}, false
	}
	state := promotionState{zone: z.zone.Name, spec: z.zone.Spec.Promotion, done: record.Done, sync: z.zone.Status.Sync}
	if period != nil {
		_, group := period.ZoneNamed(z.zone.Name)
		state.master = period.ZoneWithID(group.MasterID).Name
	}
	if running := z.Jobs().Observe(ctx, z.realmJob()); running.Object != nil {
		state.started = isPromotion(&running.Object.Spec.Template.Spec.Containers[0])
		state.failed = running.Phase == job.Failed
	}
	p := planPromotion(state)
	r.Merge(&p.Report)
	if p.step == recordAsDone {
		return p, z.recordPromotion(ctx, r)
	}
	z.zone.Status.PromotionGeneration = *record.Done
	return p, true
}

func isPromotion(container *corev1.Container) bool {
	var request Request
	err := json.Unmarshal([]byte(workload.ContainerEnv(container, EnvRealm)), &request)
	return err == nil && request.Multisite != nil && request.Multisite.Promote
}

func (z *Zone) recordPromotion(ctx context.Context, r *status.Report) bool {
	generation := z.zone.Spec.Promotion.Generation
	if r.Failed(ceph.SaveRecord(audit.Record(ctx), z.Client, z.promotionKey(), promotionRecord{Done: &generation})) {
		return false
	}
	z.zone.Status.PromotionGeneration = generation
	return true
}

// finishPromotion runs after the Job has committed the period.
func (z *Zone) finishPromotion(ctx context.Context, r *status.Report) {
	if z.recordPromotion(ctx, r) {
		z.zone.Status.MasterZone = z.zone.Name
		audit.Note(ctx, "ZonePromoted", "zone "+z.zone.Name,
			"made the zone %s the master of its zone group, because spec.promotion.generation increased", z.zone.Name)
	}
}
