// Package cluster has the order of an EdgeFS Cluster's pass: members, targets, and then the manager and the services.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/members"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/mgr"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/target"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Reconcile takes the next steps, and fills in the Cluster's status.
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
	if record == nil || r.Failed(c.EnsureAccount(ctx)) {
		return
	}
	if joined := record.Joined(); len(joined) > 0 {
		// Targets must not be given a setting that they cannot meet. New members may mend that.
		if err := layout.CheckReplication(c.Spec, record, joined); err != nil {
			r.Stall("NotEnoughFailureDomains", "%v", err)
			if !members.KeepReplication(ctx, c, r) {
				return
			}
		}
	}
	if !members.Ensure(ctx, c, record, r) {
		if !r.Blocked() {
			r.Wait("NodesJoining", "waiting for the first members")
		}
		return
	}
	settings := c.Settings()
	updated := target.Ensure(ctx, c, record, live, r)
	if !updated && st.Shared != nil {
		settings = st.Shared
	}
	if target.Idle(c.Spec, record) {
		r.ReadyMessage = "the data is wiped, and the targets idle until this Cluster is deleted"
		return
	}
	if ready := mgr.Ensure(ctx, c, settings, r); updated && (ready || st.Shared == nil) {
		st.Shared = settings
	}
	r.ReadyMessage = fmt.Sprintf("%s on %s", status.Count(len(record.Joined()), "target"), record.Backend)
}

// findTargets returns the Cluster's StatefulSet, or nil if it has none yet.
func findTargets(ctx context.Context, c *workload.Cluster, r *status.Report) (live *appsv1.StatefulSet, ok bool) {
	live = &appsv1.StatefulSet{}
	found, err := c.Kube.FindLive(ctx, c.Namespace(), layout.TargetName, live)
	switch owner := metav1.GetControllerOf(live); {
	case !found:
		return nil, !r.Failed(err)
	case live.Labels[workload.LabelPart] == "":
		r.Stall("NameTaken", "the StatefulSet %s is another operator's; delete that Cluster, and apply it again with devicesResurrectMode: restore", live.Name)
		r.After(time.Minute)
	case live.DeletionTimestamp != nil || (owner != nil && owner.UID != c.Object.UID):
		r.Wait("OldClusterLeaving", "waiting for the StatefulSet %s to be deleted", live.Name)
	default:
		return live, true
	}
	return nil, false
}

// Remove takes a namespace's labels off the nodes, and leaves its claims to guard the data.
func Remove(ctx context.Context, c *workload.Cluster) error {
	if err := c.Observe(ctx); err != nil {
		return err
	}
	none := func(string) bool { return false }
	return errors.Join(members.Label(ctx, c, none), members.Release(ctx, c.Claims, c.Namespace(), none))
}
