package rollout

import (
	"cmp"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

const defaultParallelOSDs = 20

// observe reads the state of a daemon, and reports why the daemon is skipped if it is.
func (ro *rollout) observe(d workload.Daemon, tier int) *member {
	live := ro.snap.Deployment(d.Desired.Name)
	m := &member{Daemon: d, live: live, tier: tier, down: true}
	if live == nil {
		return m
	}
	intact := func() bool { return kube.Covers(&live.Spec.Template, &d.Desired.Spec.Template) }
	m.outdated = m.hasNewTemplate() ||
		(!ro.kube.Matches(live, live.Annotations[workload.AnnotationTemplate], intact) && !ro.kube.KnownMutation(live))
	m.restarting = workload.Restarting(live)
	m.awaitingImage = !ro.Owner.IsChild() && ro.c.Images.Of(d.Type).Image != ro.c.Spec.CephVersion.Image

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
	node := ro.snap.Node(workload.PinnedNode(m.Desired))
	if !m.outdated || m.down || node == nil || !kube.NodeReady(node) {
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

// limit is the most OSDs to stop at once. Each change is tried on one OSD first.
func (ro *rollout) limit() int {
	if ro.last.Canary != ro.change() {
		return 1
	}
	return ro.parallelOSDs()
}

func (ro *rollout) parallelOSDs() int {
	return int(cmp.Or(ro.c.Spec.Storage.OSDMaxUpdatesInParallel, defaultParallelOSDs))
}
