// Package rollout keeps the daemons' Deployments as specified, and restarts running daemons a failure domain at a time.
package rollout

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const defaultParallelOSDs = 20

// Group is the daemons of one resource, in the order in which they are restarted.
type Group struct {
	Owner   scope.Owner
	Daemons []workload.Daemon
	// DownLevel is the level at which to report a daemon that has run before and is down now.
	DownLevel status.Level
}

type pass struct {
	kube      *kube.Client
	c         scope.Cluster
	owner     scope.Owner
	downLevel status.Level
	snap      *scope.Snapshot
	r         *status.Report
	gate      *Gate
	daemons   []workload.Daemon
	members   []member
	// last is the stored status, and next the one that this pass leaves.
	last, next cephv1.RolloutStatus
	failures   []failure
}

// failure is one reason for which daemons do not run, so that a rare one is not lost among hundreds that are alike.
type failure struct {
	level   status.Level
	text    string
	daemons []string
}

// Ensure takes the daemons in rollout order, and returns the rollout's status; nil if there is none under way.
// The gate is nil if Ceph cannot be asked. No running daemon is restarted then.
func Ensure(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, group Group, gate *Gate, r *status.Report) *cephv1.RolloutStatus {
	daemons := group.Daemons
	p := &pass{kube: k, c: c, owner: group.Owner, downLevel: group.DownLevel, snap: snap, r: r, gate: gate, daemons: daemons}
	if !group.Owner.IsChild() {
		p.last = ptr.Deref(c.Object.Status.Rollout, cephv1.RolloutStatus{})
	}
	p.next = cephv1.RolloutStatus{Total: len(daemons), Canary: p.last.Canary}
	for i := range daemons {
		p.members = append(p.members, p.observe(&daemons[i]))
	}

	if k.Preview != nil {
		p.preview()
		return nil
	}

	var batch []int
	for i, s := range plan(p.members, p.limit()) {
		d, m := &daemons[i], p.members[i]
		live := snap.Deployment(d.Desired.Name)
		switch {
		case live != nil && (live.DeletionTimestamp != nil || workload.DoNotReconcile(live)):
		case s == keep || s == replace:
			p.apply(ctx, d, m.restarting && !m.up)
		case s == await:
			p.block(d, "its pod and Ceph disagree on whether it runs")
		case s == restart && gate != nil:
			batch = append(batch, i)
		}
	}
	if len(batch) > 0 {
		p.restart(ctx, batch)
	}
	return p.summarise()
}

// change identifies what the rollout is for.
func (p *pass) change() string {
	return fmt.Sprint(p.c.Object.Generation, "-", kube.Hash(p.c.Images.Target)[:8])
}

// limit is the most OSDs to stop at once. Each change goes to one first.
func (p *pass) limit() int {
	if p.last.Canary != p.change() {
		return 1
	}
	return p.parallel()
}

func (p *pass) parallel() int {
	return int(cmp.Or(p.c.Spec.Storage.OSDMaxUpdatesInParallel, defaultParallelOSDs))
}

func (p *pass) restart(ctx context.Context, batch []int) {
	head := &p.daemons[batch[0]]
	admitted, why, err := p.admit(ctx, batch)
	if p.r.Failed(err) {
		return
	}
	if why != "" {
		p.block(head, why)
	}
	if len(admitted) == 0 {
		return
	}
	if overtaken, err := p.overtaken(ctx, p.members[batch[0]].tier); p.r.Failed(err) || overtaken {
		return
	}
	for _, i := range admitted {
		if !p.apply(ctx, &p.daemons[i], true) {
			return
		}
		p.members[i].restarting, p.members[i].up = true, false
		if head.Type == cephv1.ComponentOSD {
			p.next.Canary = p.change()
		}
	}
}

func (p *pass) block(d *workload.Daemon, why string) {
	p.next.Blocked = &cephv1.RolloutBlock{Daemon: d.String(), Message: why, Since: metav1.Now()}
	if last := p.last.Blocked; last != nil && last.Daemon == d.String() {
		p.next.Blocked.Since = last.Since
	}
	p.r.Wait("NotSafeToStop", "%s is next to be restarted, and that is not safe yet: %s", d, why)
}

func (p *pass) summarise() *cephv1.RolloutStatus {
	var pending, starting []string
	fresh, left := false, 0
	for i, m := range p.members {
		d := &p.daemons[i]
		live := p.snap.Deployment(d.Desired.Name)
		switch {
		case m.restarting && !m.up:
			p.next.Restarting = append(p.next.Restarting, d.String())
			p.explain(d, live, status.Waiting)
			continue
		case (m.outdated || p.c.Images.Of(d.Type).Image != p.c.Images.Target) && !workload.DoNotReconcile(live) && live != nil:
			// An OSD that is being passed over goes on waiting while the others restart.
			if last := p.last.Blocked; p.next.Blocked == nil && last != nil && last.Daemon == d.String() && !p.paused() {
				p.next.Blocked = last
			}
			// What holds an upgrade up is reported by the upgrade.
			if left++; !m.early {
				pending = append(pending, d.String())
			}
		default:
			p.next.Updated++
		}
		if !m.up && !p.explain(d, live, p.level(d)) {
			starting, fresh = append(starting, d.String()), fresh || d.New
		}
	}

	for _, f := range p.failures {
		verb := "is"
		if len(f.daemons) > 1 {
			verb = "are"
		}
		p.r.Add(f.level, "DaemonFailing", "%s %s not running: %s", status.List(f.daemons), verb, f.text)
	}
	progress := fmt.Sprintf("%d of %d daemons are up to date", p.next.Updated, p.next.Total)
	switch {
	case left > 0 && p.paused():
		p.r.Wait("RolloutPaused", "%s; remove the CephCluster's annotation %s to go on", progress, cephv1.AnnotationPauseRollout)
	case len(p.next.Restarting) > 0:
		p.r.Wait("RollingOut", "restarting %s; %s", status.List(p.next.Restarting), progress)
		p.r.Poll()
	case len(pending) > 0:
		p.r.Wait("RollingOut", "still to be restarted: %s", status.List(pending))
		p.r.Poll()
	}
	if len(starting) > 0 {
		p.r.Add(p.level(&workload.Daemon{New: fresh}), "DaemonsNotUp", "not up yet: %s", status.List(starting))
		p.r.Poll()
	}
	if p.next.Updated == p.next.Total {
		return nil
	}
	return &p.next
}

func (p *pass) paused() bool { return cephv1.IsSet(p.c.Object, cephv1.AnnotationPauseRollout) }

func (p *pass) observe(d *workload.Daemon) member {
	live := p.snap.Deployment(d.Desired.Name)
	if live == nil {
		return member{down: true}
	}
	pods := p.snap.PodsOf(d.Name)
	// A pod also looks unready when only its node is cut off from the API server, so without Ceph's word it must have stopped.
	stopped := d.InCeph == workload.Down || (d.InCeph == workload.Unknown && !slices.ContainsFunc(pods, kube.PodRunning))
	digest := d.Desired.Annotations[workload.AnnotationTemplate]
	intact := func() bool { return kube.Covers(&live.Spec.Template, &d.Desired.Spec.Template) }
	m := member{
		tier: slices.Index(p.owner.DaemonTypes(), d.Type), domain: d.FailureDomain, exists: true,
		outdated: workload.HasRookTemplate(live) || live.Annotations[workload.AnnotationTemplate] != digest ||
			(!p.kube.Matches(live, digest, intact) && !p.kube.KnownMutation(live)),
		up:         p.snap.Serving(d.Name) && d.InCeph != workload.Down,
		down:       !slices.ContainsFunc(pods, kube.PodReady) && stopped,
		restarting: workload.Restarting(live),
		early:      !p.owner.IsChild() && p.c.Images.Of(d.Type).Image != p.c.Spec.CephVersion.Image,
		held:       workload.DoNotReconcile(live) || p.paused(),
	}
	if live.Spec.Strategy.Type == appsv1.RollingUpdateDeploymentStrategyType {
		// Kubernetes keeps the old pods of one that has not finished, and only a new template can correct it.
		m.down = !m.up
	}
	if workload.DoNotReconcile(live) {
		p.r.Degrade("LeftAlone", "%s is left to the administrator until the label %s is removed", d, workload.LabelDoNotReconcile)
	} else if why := p.stranded(d); m.outdated && !m.down && why != "" {
		m.held = true
		p.r.Wait("RestartHeld", "%s is not restarted, as %s", d, why)
	} else if m.down && p.diskKeyInDoubt(d) {
		m.held = true
		p.r.Wait("RestartHeld", "%s is down, and keeps Rook's pod, as its disk may have a key that Rook has since rotated; "+
			"bring it up, list it in spec.storage.removals or, if its key was never rotated, delete the Deployment %s", d, live.Name)
	}
	return m
}

// stranded says why a daemon that is pinned to a node could not start there again.
func (p *pass) stranded(d *workload.Daemon) string {
	pod := &d.Desired.Spec.Template.Spec
	hostname, pinned := pod.NodeSelector[corev1.LabelHostname]
	node := p.snap.Node(hostname)
	if !pinned || node == nil || !kube.NodeReady(node) {
		return ""
	}
	if why := kube.Unfit(node, pod); why != "" {
		return fmt.Sprintf("its data is on node %s and %s", node.Name, why)
	}
	return ""
}

func (p *pass) level(d *workload.Daemon) status.Level {
	if d.New {
		return status.Waiting
	}
	return p.downLevel
}

// explain notes why a daemon's pod does not run, if that is known.
func (p *pass) explain(d *workload.Daemon, live *appsv1.Deployment, level status.Level) bool {
	if live == nil {
		return false
	}
	problem := kube.DeploymentProblem(live, p.snap.PodsOf(d.Name))
	switch {
	case problem.Cause == kube.NoCause:
		return false
	case d.Type == cephv1.ComponentMon && problem.ExitCode == mon.ExitForeignStore:
		p.r.Stall("ForeignMonStore", "%s does not start: %s. The store was not touched; move it away, or restore that cluster's Secret rook-ceph-mon", d, problem.Text)
	default:
		i := slices.IndexFunc(p.failures, func(f failure) bool { return f.level == level && f.text == problem.Text })
		if i < 0 {
			i, p.failures = len(p.failures), append(p.failures, failure{level: level, text: problem.Text})
		}
		p.failures[i].daemons = append(p.failures[i].daemons, d.String())
	}
	return true
}

// apply reports whether it went through. The decision holds only for the Deployment as it was observed.
func (p *pass) apply(ctx context.Context, d *workload.Daemon, restarting bool) bool {
	desired, before := *d.Desired, p.snap.Deployment(d.Desired.Name)
	if before != nil {
		desired.ResourceVersion = before.ResourceVersion
	}
	if workload.HasRookTemplate(before) {
		var err error
		if desired.ResourceVersion, err = p.kube.TakeFields(ctx, before); apierrors.IsConflict(err) || p.r.Failed(err) {
			return false
		}
	}
	if restarting {
		kube.Annotate(&desired, workload.AnnotationRestarting, "true")
	}
	after, err := kube.Apply(ctx, p.kube, &desired)
	switch {
	case apierrors.IsConflict(err), p.r.Failed(err):
		// After a conflict, the change that caused it brings the next pass.
		return false
	case before == nil:
		audit.Note(ctx, "DaemonCreated", "", "%s", "created the Deployment of "+d.String())
	case !equality.Semantic.DeepEqual(before.Spec.Template, after.Spec.Template):
		audit.Note(ctx, "DaemonRestarted", "", "restarting %s: %s", d, cause(before, after))
	}
	return true
}
