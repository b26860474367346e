// Package rollout applies the daemons' Deployments, and restarts running daemons one failure domain at a time.
package rollout

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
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

const defaultParallelOSDs = 20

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
	// BlockedBy blocks all restarts if it is not empty, and says why.
	BlockedBy string
	// WhyNoKey says why OSDs could not get their encryption keys with their new Deployments, or returns "". It is nil
	// for a group without OSDs.
	WhyNoKey func(context.Context, []*appsv1.Deployment) (string, error)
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
	marked := markedDeployments.In(snap)
	for tier := range group.Tiers {
		for _, d := range group.Tiers[tier].Daemons {
			ro.members = append(ro.members, ro.observe(d, tier, len(marked[d.Name]) > 0))
		}
	}
	limit := int(cmp.Or(c.Spec.Storage.OSDMaxUpdatesInParallel, defaultParallelOSDs))
	if audit.DryRun(ctx) {
		ro.preview(ctx, limit)
		return nil
	}
	if ro.last.Canary != ro.change() {
		limit = 1 // Each change is tried on one OSD first.
	}

	var batch, unrestricted []*member
	for i, step := range nextSteps(ro.members, limit) {
		switch m := ro.members[i]; {
		case m.isApplied(), m.untouchable():
		case step == keep || step == replace:
			unrestricted = append(unrestricted, m)
		case step == await:
			ro.block(ctx, m, "its pod and Ceph disagree on whether it runs")
		case step == restart && gate != nil:
			batch = append(batch, m)
		}
	}
	ro.applyAll(ctx, unrestricted, (*member).isStillRestarting)
	if ids := osdsToFlush(ro.members, batch); gate != nil && len(ids) > 0 {
		// This only makes Ceph's next answers more recent, so nothing waits for it and an error changes nothing.
		go func() { _ = gate.Client.FlushPGStats(context.WithoutCancel(ctx), ids...) }()
	}
	if len(batch) > 0 {
		ro.restart(ctx, batch)
	}
	return ro.summarise()
}

// markedDeployments has the Deployments that are restarting, or are left to the administrator.
var markedDeployments = scope.GroupDeployments(func(d *appsv1.Deployment) scope.Name {
	if workload.Restarting(d) || workload.DoNotReconcile(d) {
		return scope.NameFromLabels(d.Labels)
	}
	return scope.Name{}
})

// observe reads the state of a daemon, and reports why the daemon is skipped if it is.
func (ro *rollout) observe(d workload.Daemon, tier int, marked bool) *member {
	live := ro.snap.Deployment(d.Desired.Name)
	m := &member{Daemon: d, live: live, tier: tier, down: true}
	if live == nil {
		return m
	}
	m.awaitingImage = !ro.Owner.IsChild() && ro.c.Images.Of(d.Type).Image != ro.c.Spec.CephVersion.Image
	if m.isApplied() && !marked && d.InCeph == workload.Up && ro.snap.Serving(d.Name) {
		// This is the state of nearly all daemons, and it is known without looking into their objects.
		m.up, m.down = true, false
		return m
	}
	intact := func() bool { return kube.Covers(&live.Spec.Template, &d.Desired.Spec.Template) }
	m.outdated = !m.isApplied() && (m.hasNewTemplate() ||
		(!ro.kube.Matches(live, live.Annotations[workload.AnnotationTemplate], intact) && !ro.kube.KnownMutation(live)))
	m.restarting = workload.Restarting(live)

	// A pod is also unready when only its node has lost the API server. So unless Ceph reports the daemon as down,
	// the daemon counts as down only if its containers have stopped.
	pods := ro.snap.PodsOf(d.Name)
	stopped := d.InCeph == workload.Down || (d.InCeph == workload.Unknown && !slices.ContainsFunc(pods, kube.PodRunning))
	m.up = ro.snap.Serving(d.Name) && d.InCeph != workload.Down
	m.down = stopped && !slices.ContainsFunc(pods, kube.PodReady)
	if live.Spec.Strategy.Type == appsv1.RollingUpdateDeploymentStrategyType {
		// A rolling update that is stuck keeps its old pods, and only a new template can fix it.
		m.down = !m.up
	}

	m.skipped = true
	if workload.DoNotReconcile(live) {
		ro.r.Degrade("LeftAlone", "%s is left to the administrator until the label %s is removed from its Deployment",
			m, workload.LabelDoNotReconcile)
	} else if why := ro.whyNotReturn(m); why != "" {
		ro.r.Wait("RestartHeld", "%s is not restarted, because %s", m, why)
	} else if m.down && m.diskKeyMayBeStale() {
		ro.r.Wait("RestartHeld", "%s is down, and keeps Rook's pod because its disk may have a key that Rook has since "+
			"rotated; bring the OSD up, list it in spec.storage.removals or, if its key was never rotated, "+
			"delete the Deployment %s", m, live.Name)
	} else {
		m.skipped = ro.c.RolloutPaused()
	}
	return m
}

// whyNotReturn says why a running, outdated daemon could not start again on the node that it is pinned to.
func (ro *rollout) whyNotReturn(m *member) string {
	if !m.outdated || m.down {
		return ""
	}
	node := ro.snap.Node(workload.PinnedNode(m.Desired))
	if node == nil || !kube.NodeReady(node) {
		return ""
	}
	if why := kube.Unfit(node, &m.Desired.Spec.Template.Spec); why != "" {
		return fmt.Sprintf("its data is on node %s and %s", node.Name, why)
	}
	return ""
}

// change identifies the spec and the image that are being rolled out.
func (ro *rollout) change() string {
	return fmt.Sprint(ro.c.Object.Generation, "-", kube.Hash(ro.c.Images.Target)[:8])
}
