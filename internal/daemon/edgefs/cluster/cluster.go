// Package cluster orders the steps of an EdgeFS Cluster's reconcile: members, targets, the manager, then the services.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/health"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/members"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/mgr"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/target"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Reconcile takes the next steps, and fills in the Cluster's status.
// A dry run does not wait between the steps, so it reports the writes of later reconciles too.
func Reconcile(ctx context.Context, c *workload.Cluster, r *status.Report) {
	if r.Failed(c.Observe(ctx)) {
		return
	}
	st := &c.Object.Status
	live, ok := findTargets(ctx, c, r)
	if !ok {
		return
	}
	record := members.Load(ctx, c, live != nil || st.Backend != "", r)
	if record == nil || r.Failed(c.EnsureAccount(ctx)) || !ensureMembers(ctx, c, record, r) {
		return
	}
	settings, desired := c.Settings(), target.NewSet(&c.Snapshot, record, live)
	if !settings.Network.Host() {
		settings.TargetsHash = kube.Hash(&desired.Spec.Template)
	}
	updated := target.Ensure(ctx, c, record, live, desired, r)
	if !updated && st.Shared != nil {
		settings = st.Shared
	}
	if target.Idle(c.Spec, record) {
		r.ReadyMessage = "the data is wiped, and the targets stay idle until this Cluster is deleted"
		return
	}
	if ready := mgr.Ensure(ctx, c, settings, r); updated && (ready || st.Shared == nil || audit.DryRun(ctx)) {
		st.Shared = settings
	}
	health.Ensure(ctx, c, *settings, r)
	r.ReadyMessage = fmt.Sprintf("%s on %s", status.Count(len(record.Joined()), "target"), record.Backend)
}

// ensureMembers is members.Ensure, but does not give the targets a replication setting that they cannot meet.
// Nodes may still join, because more members can fix that.
func ensureMembers(ctx context.Context, c *workload.Cluster, record *layout.Record, r *status.Report) (ok bool) {
	spec := c.Spec
	unmet := layout.CheckReplication(spec, record, record.Joined())
	if unmet == nil || len(record.Joined()) == 0 {
		return members.Ensure(ctx, c, record, r)
	}
	var later status.Report
	ok = members.KeepReplication(ctx, c, &later) && members.Ensure(ctx, c, record, &later)
	if audit.DryRun(ctx) && layout.CheckReplication(spec, record, record.Joined()) == nil {
		c.Spec = spec
	} else {
		r.Stall("NotEnoughFailureDomains", "%v", unmet)
	}
	r.Merge(&later)
	return ok
}

// findTargets returns the Cluster's StatefulSet, or nil if the Cluster has none yet.
func findTargets(ctx context.Context, c *workload.Cluster, r *status.Report) (live *appsv1.StatefulSet, ok bool) {
	live = &appsv1.StatefulSet{}
	found, err := c.Kube.FindLive(ctx, c.Namespace(), layout.TargetName, live)
	switch owner := metav1.GetControllerOf(live); {
	case !found:
		return nil, !r.Failed(err)
	case live.Labels[workload.LabelPart] == "":
		r.Stall("NameTaken", "StatefulSet %s belongs to another operator. Delete that operator's Cluster, "+
			"and create the Cluster again with devicesResurrectMode: restore", live.Name)
		r.After(time.Minute)
	case live.DeletionTimestamp != nil || (owner != nil && owner.UID != c.Object.UID):
		r.Wait("OldClusterLeaving", "waiting for StatefulSet %s to be deleted", live.Name)
	default:
		return live, true
	}
	return nil, false
}

// Remove removes the Cluster's label from all nodes, and releases its reservations. Disks with data stay protected.
func Remove(ctx context.Context, c *workload.Cluster) error {
	if err := c.Observe(ctx); err != nil {
		return err
	}
	noNode := func(string) bool { return false }
	return errors.Join(members.Label(ctx, c, &layout.Record{}), members.Release(ctx, c, noNode))
}
