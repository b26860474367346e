// Package rollout keeps the daemons' Deployments as specified, and restarts running daemons one at a time.
package rollout

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mon"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// annotationRestarting is written together with a new template, so that a rollout survives the operator.
	annotationRestarting = "rookery.io/restarting"
	labelHandsOff        = "ceph.rook.io/do-not-reconcile"
	// With fewer mons or OSDs than this, Ceph would never agree to stop one.
	minForChecks = 3
)

// Gate can ask Ceph whether a daemon may stop.
type Gate struct {
	Client       *ceph.Client
	MgrAvailable bool
}

type pass struct {
	c       *daemon.Cluster
	r       *status.Report
	daemons []daemon.Daemon
}

// Ensure takes the daemons in rollout order. The gate is nil if Ceph cannot be asked or the list
// may be incomplete; no running daemon is restarted then.
func Ensure(ctx context.Context, c *daemon.Cluster, daemons []daemon.Daemon, gate *Gate, r *status.Report) {
	p := &pass{c: c, r: r, daemons: daemons}
	members := make([]member, len(daemons))
	for i := range daemons {
		members[i] = p.observe(&daemons[i])
	}

	var pending, starting, restarting []string
	for i, s := range plan(members) {
		d, m := &daemons[i], members[i]
		live := c.Deployment(d.Desired.Name)
		switch {
		case live != nil && (live.DeletionTimestamp != nil || handsOff(live)):
		case s == keep || s == replace:
			p.apply(ctx, d, m.restarting && !m.up)
		case s == restart && gate != nil:
			m.restarting = p.restart(ctx, d, gate)
			m.up = !m.restarting
		}

		switch {
		case m.restarting && !m.up:
			restarting = append(restarting, d.String())
			p.explain(d, live, status.Waiting)
		case m.outdated && !m.held && !m.down:
			pending = append(pending, d.String())
		case !m.up && !p.explain(d, live, p.level(d)):
			starting = append(starting, d.String())
		}
	}
	p.summarise(pending, starting, restarting)
}

func (p *pass) summarise(pending, starting, restarting []string) {
	if len(restarting) > 0 {
		p.r.Wait("RollingOut", "restarting %s, with %s to follow", status.List(restarting), status.Count(len(pending), "daemon"))
	} else if len(pending) > 0 {
		p.r.Wait("RollingOut", "still to be restarted: %s", status.List(pending))
	}
	if len(starting) > 0 {
		level := p.c.Outage()
		if slices.ContainsFunc(p.daemons, func(d daemon.Daemon) bool { return d.Fresh }) {
			level = status.Waiting
		}
		p.r.Add(level, "DaemonsNotUp", "not up yet: %s", status.List(starting))
	}
	if len(pending)+len(starting)+len(restarting) > 0 {
		p.r.Poll()
	}
}

func handsOff(live *appsv1.Deployment) bool {
	_, set := live.Labels[labelHandsOff]
	return set
}

func (p *pass) observe(d *daemon.Daemon) member {
	live := p.c.Deployment(d.Desired.Name)
	if live == nil {
		return member{down: true}
	}
	ready := kube.DeploymentReady(live) && live.DeletionTimestamp == nil
	// The Deployment's status lags its pods, and the old pod may serve on while the new template waits.
	pods := p.c.PodsOf(d.Type, d.ID)
	serving := slices.ContainsFunc(pods, kube.PodReady)
	// A pod also looks unready when only its node is cut off from the API server, so without Ceph's word it must have stopped.
	stopped := d.Seen == daemon.Down || (d.Seen == daemon.Unknown && !slices.ContainsFunc(pods, kube.PodRunning))
	m := member{
		exists: true,
		outdated: live.Annotations[daemon.AnnotationTemplate] != d.Desired.Annotations[daemon.AnnotationTemplate] ||
			(!kube.Covers(&live.Spec.Template, &d.Desired.Spec.Template) && !p.c.Kube.KnownMutation(live)),
		up:         ready && serving && d.Seen != daemon.Down,
		down:       !serving && stopped,
		restarting: live.Annotations[annotationRestarting] != "" && !handsOff(live),
		held:       handsOff(live),
	}
	if m.held {
		p.r.Degrade("LeftAlone", "%s is left to the administrator until the label %s is removed", d, labelHandsOff)
	} else if why := p.stranded(d); m.outdated && why != "" {
		m.held = true
		p.r.Wait("RestartHeld", "%s is not restarted, as %s", d, why)
	}
	return m
}

// stranded says why a daemon that is pinned to a node could not start there again.
func (p *pass) stranded(d *daemon.Daemon) string {
	pod := &d.Desired.Spec.Template.Spec
	hostname, pinned := pod.NodeSelector[corev1.LabelHostname]
	node := p.c.Node(hostname)
	if !pinned || node == nil || !kube.NodeReady(node) {
		return ""
	}
	if why := kube.Unfit(node, pod); why != "" {
		return fmt.Sprintf("its data is on node %s and %s", node.Name, why)
	}
	return ""
}

func (p *pass) level(d *daemon.Daemon) status.Level {
	if d.Fresh {
		return status.Waiting
	}
	return p.c.Outage()
}

// explain reports why a daemon's pod does not run, if that is known.
func (p *pass) explain(d *daemon.Daemon, live *appsv1.Deployment, level status.Level) bool {
	if live == nil {
		return false
	}
	problem := kube.DeploymentProblem(live, p.c.PodsOf(d.Type, d.ID))
	switch {
	case problem.Cause == kube.NoCause:
		return false
	case d.Type == cephv1.ComponentMon && problem.ExitCode == mon.ExitForeignStore:
		p.r.Stall("ForeignMonStore", "%s does not start: %s. The store was not touched; move it away, or restore that cluster's Secret rook-ceph-mon", d, problem.Text)
	default:
		p.r.Add(level, "DaemonFailing", "%s is not running: %s", d, problem.Text)
	}
	return true
}

// apply reports whether it went through. The decision holds only for the Deployment as it was observed.
func (p *pass) apply(ctx context.Context, d *daemon.Daemon, restarting bool) bool {
	desired, before := *d.Desired, p.c.Deployment(d.Desired.Name)
	if before != nil {
		desired.ResourceVersion = before.ResourceVersion
	}
	if restarting {
		kube.Annotate(&desired, annotationRestarting, "true")
	}
	after, err := kube.Apply(ctx, p.c.Kube, &desired)
	switch {
	case apierrors.IsConflict(err), p.r.Failed(err):
		// After a conflict, the change that caused it brings the next pass.
		return false
	case before == nil:
		p.c.Event("DaemonCreated", "created the Deployment of "+d.String())
	case !equality.Semantic.DeepEqual(before.Spec.Template, after.Spec.Template):
		p.c.Event("DaemonRestarted", fmt.Sprintf("restarting %s: %s", d, cause(&before.Spec.Template, &after.Spec.Template)))
	}
	return true
}

// restart reports whether it went ahead.
func (p *pass) restart(ctx context.Context, d *daemon.Daemon, gate *Gate) bool {
	why, err := p.objection(ctx, d, gate)
	if p.r.Failed(err) {
		return false
	}
	if why != "" {
		p.r.Wait("NotSafeToStop", "%s is next to be restarted, and Ceph says that it is not safe yet: %s", d, why)
		return false
	}
	// The cache may not show a restart that an earlier pass, or an earlier operator, began.
	var live appsv1.DeploymentList
	if p.r.Failed(p.c.Kube.Live.List(ctx, &live, client.InNamespace(p.c.Namespace()), client.MatchingLabels{daemon.LabelCluster: p.c.Namespace()})) {
		return false
	}
	for i := range live.Items {
		if other := &live.Items[i]; other.Annotations[annotationRestarting] != "" && !handsOff(other) && !kube.DeploymentReady(other) && p.describes(other.Name) {
			return false
		}
	}
	return p.apply(ctx, d, true)
}

func (p *pass) describes(deployment string) bool {
	return slices.ContainsFunc(p.daemons, func(d daemon.Daemon) bool { return d.Desired.Name == deployment })
}

func (p *pass) objection(ctx context.Context, d *daemon.Daemon, gate *Gate) (string, error) {
	peers := 0
	for i := range p.daemons {
		if p.daemons[i].Type == d.Type {
			peers++
		}
	}
	switch {
	case p.c.Spec.SkipUpgradeChecks || d.Type == cephv1.ComponentMgr:
		return "", nil
	case peers < minForChecks:
		p.c.Kube.Event(p.c.Object, corev1.EventTypeWarning, "RestartUnchecked",
			fmt.Sprintf("with only %s, clients may have to wait while %s restarts", status.Count(peers, string(d.Type)), d))
		return "", nil
	case d.Type == cephv1.ComponentMon:
		return gate.Client.MonObjection(ctx, d.ID)
	case !gate.MgrAvailable:
		return "there is no active mgr to ask", nil
	default:
		return gate.Client.OSDObjection(ctx, d.ID)
	}
}
