// Package rollout applies the daemons' Deployments, and restarts running daemons one failure domain at a time.
package rollout

import (
	"context"

	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/budget"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Group is the daemons of one resource.
type Group struct {
	Owner scope.Owner
	// Tiers has the daemons in the order in which they are restarted.
	Tiers []workload.Tier
	// DownLevel is the level at which to report a daemon that has run before and is down now.
	DownLevel status.Level
}

// Gate has what is needed to decide whether running daemons may stop.
type Gate struct {
	Client *ceph.Client
	Seen   *ceph.Status
	Budget *budget.Budget
	// MonsChanging is true while a mon is joining or leaving.
	MonsChanging bool
	// Hold blocks all restarts if it is not empty, and says why.
	Hold string
}

// rollout is one reconcile of a Group.
type rollout struct {
	Group
	kube    *kube.Client
	c       scope.Cluster
	snap    *scope.Snapshot
	gate    *Gate
	r       *status.Report
	members []*member
	// last is the stored status, and next is the status that this reconcile returns.
	last, next cephv1.RolloutStatus
}

// Ensure takes the next step of a rollout. It returns the rollout's status, or nil if no rollout is in progress.
// The gate is nil if Ceph cannot be asked. No running daemon is restarted then.
func Ensure(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, group Group, gate *Gate, r *status.Report,
) *cephv1.RolloutStatus {
	ro := &rollout{Group: group, kube: k, c: c, snap: snap, gate: gate, r: r}
	if !group.Owner.IsChild() {
		ro.last = ptr.Deref(c.Object.Status.Rollout, cephv1.RolloutStatus{})
	}
	ro.next.Canary = ro.last.Canary
	for tier := range group.Tiers {
		for _, d := range group.Tiers[tier].Daemons {
			ro.members = append(ro.members, ro.observe(d, tier))
		}
	}
	if audit.DryRun(ctx) {
		ro.preview(ctx)
		return nil
	}

	var batch []*member
	for i, step := range nextSteps(ro.members, ro.limit()) {
		switch m := ro.members[i]; {
		case m.untouchable():
		case step == keep || step == replace:
			ro.apply(ctx, m, m.restarting && !m.up)
		case step == await:
			ro.block(ctx, m, "its pod and Ceph disagree on whether it runs")
		case step == restart && gate != nil:
			batch = append(batch, m)
		}
	}
	if len(batch) > 0 {
		ro.restart(ctx, batch)
	}
	return ro.summarise()
}
