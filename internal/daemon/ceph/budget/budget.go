// Package budget maintains the PodDisruptionBudgets that drains and rollouts share, and sets noout during a drain.
package budget

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// OSDs report to the mgr every 5 seconds, and the mgr reports to the mons every 2 seconds.
	settleTime = 10 * time.Second
	// No watch announces that placement groups have become clean.
	recheck    = 3 * time.Second
	windowsKey = "rookery/maintenance"

	podsPerPage = 500
)

// View is what Ceph reports about the daemons.
type View struct {
	Client *ceph.Client
	Seen   *ceph.Status
	// Mons counts the members of the mon map that the operator runs. ExternalMons names the other members.
	Mons         int
	ExternalMons []string
	OSDs         []ceph.OSD
	// Domains has each OSD's failure domain.
	Domains map[int]string
	// Wanted has the daemons that a child resource asks for. Only a dry run uses it.
	Wanted []workload.Daemon
}

// Budget manages an owner's PodDisruptionBudgets during one reconcile.
type Budget struct {
	kube    *kube.Client
	c       scope.Cluster
	owner   scope.Owner
	snap    *scope.Snapshot
	view    *View
	enabled bool
	osds    []osd
	// settlesIn is the time until the OSD that started last has been up for settleTime.
	settlesIn time.Duration
	// reserved is the daemon type whose budget a rollout has reserved in this reconcile.
	reserved cephv1.Component
}

var podsByReadySince = scope.GroupPods(func(pod *corev1.Pod) int64 {
	if scope.NameFromLabels(pod.Labels).Type != cephv1.ComponentOSD {
		return 0
	}
	return kube.ReadySince(pod).Unix()
})

// Observe reads the state of the OSDs. The view is nil if Ceph cannot be asked. No pod may be evicted then.
func Observe(k *kube.Client, c scope.Cluster, owner scope.Owner, snap *scope.Snapshot, view *View) *Budget {
	b := &Budget{kube: k, c: c, owner: owner, snap: snap, view: view}
	if b.enabled = c.Spec.DisruptionManagement.ManagePodBudgets; view == nil {
		return b
	}
	b.osds = make([]osd, 0, len(view.OSDs))
	starting := map[scope.Name]bool{}
	for second, pods := range podsByReadySince.In(snap) {
		if left := settleTime - snap.Now.Sub(time.Unix(second, 0)); left > 0 {
			for _, pod := range pods {
				starting[scope.NameFromLabels(pod.Labels)] = true
			}
			b.settlesIn = max(b.settlesIn, left)
		}
	}
	anyCordoned := slices.ContainsFunc(snap.Nodes, func(n corev1.Node) bool { return n.Spec.Unschedulable })
	for i, inCeph := range view.OSDs {
		n := scope.OSDName(inCeph.ID)
		o := osd{
			id: n.ID, inCeph: &view.OSDs[i], domain: view.Domains[inCeph.ID],
			counts: inCeph.UpFrom > 0 && (inCeph.Up == 1 || inCeph.In == 1),
			up:     inCeph.Up == 1 && snap.Serving(n), settled: !starting[n],
		}
		if anyCordoned && snap.DeploymentOf(n) != nil {
			if node := snap.Node(workload.PinnedNode(snap.DeploymentOf(n))); node != nil && node.Spec.Unschedulable {
				o.cordonedNode = node.Name
				// Only a ready node's kubelet can confirm that a pod has stopped.
				o.evicted = kube.NodeReady(node) && !slices.ContainsFunc(snap.PodsOf(n), mayRun)
			}
		}
		b.osds = append(b.osds, o)
	}
	return b
}

// mayRun is true for a pod on a node until the pod is being deleted and its containers have stopped.
func mayRun(pod *corev1.Pod) bool {
	return pod.Spec.NodeName != "" && (pod.DeletionTimestamp == nil || kube.PodRunning(pod))
}

// ReserveForRestart reserves the budget for restarting a daemon and others in its failure domain, or says why it
// cannot. It forbids evictions first, and then looks for an eviction that came just before. The budget's status lists
// an evicted pod until the pod itself shows the eviction.
func (b *Budget) ReserveForRestart(ctx context.Context, n scope.Name) (why string, err error) {
	if !b.needed(n.Type) {
		return "", nil
	}
	if n.Type == cephv1.ComponentOSD {
		if why := whyNotRestart(b.osds, n.ID); why != "" {
			return why, nil
		}
	}
	b.reserved = n.Type
	budget, err := b.apply(ctx, n.Type, 0, nil, n.String()+" is about to restart")
	if err != nil {
		return "", err
	}
	if err := b.kube.Live.Get(ctx, client.ObjectKeyFromObject(budget), budget); err != nil {
		return "", err
	}
	pods, err := b.livePods(ctx, n.Type)
	if err != nil {
		return "", err
	}
	staying := map[string]bool{}
	for _, pod := range pods {
		if _, evicted := budget.Status.DisruptedPods[pod.Name]; !evicted && kube.PodReady(pod) {
			staying[pod.Labels[scope.LabelDaemonID]] = true
		}
	}
	for _, d := range b.snap.DeploymentsOf(n.Type) {
		if peer := scope.NameFromLabels(d.Labels); b.snap.Serving(peer) && !staying[peer.ID] {
			return peer.String() + " is being evicted", nil
		}
	}
	return "", nil
}

// livePods returns the pods of a daemon type as the API server has them. There can be thousands, so it lists their
// metadata in pages, and reads only the pods that differ from the snapshot.
func (b *Budget) livePods(ctx context.Context, daemonType cephv1.Component) (pods []*corev1.Pod, err error) {
	selector := client.MatchingLabels(b.selector(daemonType))
	for next, more := "", true; more; more = next != "" {
		var page metav1.PartialObjectMetadataList
		page.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("PodList"))
		err := b.kube.Live.List(ctx, &page, client.InNamespace(b.c.Namespace), selector, client.Limit(podsPerPage),
			client.Continue(next))
		if err != nil {
			return nil, err
		}
		for _, item := range kube.Items[client.Object](&page) {
			known := b.snap.PodsOf(scope.NameFromLabels(item.GetLabels()))
			same := func(pod *corev1.Pod) bool { return pod.ResourceVersion == item.GetResourceVersion() }
			if i := slices.IndexFunc(known, same); i >= 0 {
				pods = append(pods, known[i])
				continue
			}
			pod := &corev1.Pod{}
			if err := b.kube.Live.Get(ctx, client.ObjectKeyFromObject(item), pod); client.IgnoreNotFound(err) != nil {
				return nil, err
			}
			pods = append(pods, pod)
		}
		next = page.Continue
	}
	return pods, nil
}

// ExpectRestart tells a dry run that a restart will change the budget of a daemon type.
func (b *Budget) ExpectRestart(ctx context.Context, daemonType cephv1.Component) {
	if b.needed(daemonType) {
		audit.Expect(ctx, b.action(daemonType, "allows no eviction during each restart"))
	}
}

// needed is false if budgets are turned off, or if there are so few daemons that a budget would block every drain.
func (b *Budget) needed(daemonType cephv1.Component) bool {
	fewest := cmp.Or(map[cephv1.Component]int{cephv1.ComponentMon: 3, cephv1.ComponentOSD: 1}[daemonType], 2)
	if daemonType == cephv1.ComponentMon && b.view != nil {
		// The mon map also has the mons whose Deployments are missing.
		return b.enabled && b.view.Mons+len(b.view.ExternalMons) >= fewest
	}
	return b.enabled && b.pods(daemonType) >= fewest
}

// typeAndReplicas is a daemon type, and the number of pods that a Deployment of that type has.
type typeAndReplicas struct {
	daemonType cephv1.Component
	replicas   int
}

var byReplicas = scope.GroupDeployments(func(d *appsv1.Deployment) typeAndReplicas {
	// A Deployment that an administrator has scaled to 0 counts as a daemon that is down.
	return typeAndReplicas{scope.NameFromLabels(d.Labels).Type, max(1, int(ptr.Deref(d.Spec.Replicas, 1)))}
})

func (b *Budget) pods(daemonType cephv1.Component) (n int) {
	for group, deployments := range byReplicas.In(b.snap) {
		if group.daemonType == daemonType {
			n += group.replicas * len(deployments)
		}
	}
	return n
}

// Ensure maintains the budgets and the noout flags, or removes them if budgets are turned off. Call it after any
// ReserveForRestart.
func (b *Budget) Ensure(ctx context.Context, monsChanging bool, r *status.Report) {
	if audit.DryRun(ctx) && b.view != nil && r.Failed(b.lookAhead(ctx)) {
		return
	}
	for _, daemonType := range b.owner.DaemonTypes() {
		var err error
		switch count := b.pods(daemonType); {
		case !b.needed(daemonType):
			err = b.kube.RemoveNamed(ctx, b.c.Namespace, b.name(daemonType), &policyv1.PodDisruptionBudget{})
		case daemonType == b.reserved:
			r.Poll()
		case b.view == nil:
			_, err = b.apply(ctx, daemonType, 0, nil, "Ceph cannot be asked")
		case daemonType == cephv1.ComponentOSD:
			err = b.ensureOSDs(ctx, r)
		case daemonType == cephv1.ComponentMon && (monsChanging || count != b.view.Mons):
			_, err = b.apply(ctx, daemonType, 0, nil, "a mon is joining or leaving")
		case slices.ContainsFunc(b.snap.DeploymentsOf(daemonType), workload.Restarting):
			_, err = b.apply(ctx, daemonType, 0, nil, "a daemon is restarting")
		case daemonType == cephv1.ComponentMon:
			_, err = b.apply(ctx, daemonType, b.spareMons(), nil, "it covers "+status.Count(count, "pod"))
		default:
			_, err = b.apply(ctx, daemonType, max(1, (count-1)/2), nil, "it covers "+status.Count(count, "pod"))
		}
		r.Failed(err)
	}
	if b.view != nil && !b.owner.IsChild() {
		b.ensureNoOut(ctx, r)
		planMarkDown(b.osds).Run(ctx, r, b.view.Client.MarkDown)
	}
}

// spareMons is the number of mons that may be down at once. A stretch cluster can spare only one, because the OSDs of
// a zone use only that zone's mons.
func (b *Budget) spareMons() int {
	if b.c.Spec.Mon.IsStretched() {
		return 1
	}
	spare := (b.view.Mons + len(b.view.ExternalMons) - 1) / 2
	for _, id := range b.view.ExternalMons {
		if !slices.Contains(b.view.Seen.Quorum, id) {
			spare--
		}
	}
	return max(0, spare)
}

// lookAhead makes a dry run show the budgets as they will be once daemons have been added, scaled and removed.
func (b *Budget) lookAhead(ctx context.Context) (err error) {
	if wanted := b.c.Spec.MonCount(); b.view.Mons > wanted {
		if b.needed(cephv1.ComponentMon) {
			audit.Expect(ctx, b.action(cephv1.ComponentMon, "allows no eviction while a mon is leaving"))
		}
		b.view.Mons = wanted
	}
	if !b.owner.IsChild() {
		b.snap, err = scope.Observe(ctx, b.kube, b.owner)
		return err
	}
	// A child's surplus daemons are removed only after this, and an outdated Deployment is scaled only by its restart.
	var wanted scope.Snapshot
	for _, d := range b.view.Wanted {
		wanted.Deployments = append(wanted.Deployments, d.Desired)
	}
	b.snap = scope.NewSnapshot(wanted)
	return nil
}

func (b *Budget) ensureOSDs(ctx context.Context, r *status.Report) error {
	agreed := b.view.Seen.Mgr.Available
	if ids := restOfDomain(b.osds); len(ids) > 0 && agreed {
		why, err := b.view.Client.WhyNotStopOSDs(ctx, ids...)
		agreed = !r.Failed(err) && why == ""
	}
	g, allowed := decide(b.osds, b.view.Seen.Unclean(b.c.CleanPGStates()), agreed), 1
	if g.why != "" {
		allowed = 0
		if g.why == justStarted {
			r.After(b.settlesIn)
		} else {
			r.After(recheck)
		}
		var nodes []string
		for _, o := range b.osds {
			if o.cordonedNode != "" && o.up && !slices.Contains(g.free, o.id) {
				nodes = append(nodes, o.cordonedNode)
			}
		}
		if slices.Sort(nodes); len(nodes) > 0 {
			r.Degrade("DrainBlocked", "the OSDs on %s may not be evicted while %s", status.List(slices.Compact(nodes)), g.why)
		}
	}
	_, err := b.apply(ctx, cephv1.ComponentOSD, allowed, g.free, cmp.Or(g.why, "the placement groups are clean"))
	return err
}

func (b *Budget) ensureNoOut(ctx context.Context, r *status.Report) {
	stored, err := ceph.LoadRecord[map[string]window](ctx, b.view.Client, windowsKey)
	if r.Failed(err) {
		return
	}
	planNoOut(&b.c.Spec.DisruptionManagement, b.osds, stored, b.snap.Now).Run(ctx, r,
		func(ctx context.Context, op noOutOp) error {
			if op.windows != nil {
				return ceph.SaveRecord(ctx, b.view.Client, windowsKey, op.windows)
			}
			setFlag := func(o *ceph.OSD) error { return b.view.Client.SetNoOut(ctx, o, op.set) }
			return errors.Join(ceph.Concurrently(op.osds, setFlag)...)
		})
}

func (b *Budget) name(daemonType cephv1.Component) string {
	if b.owner.IsChild() {
		return b.owner.GroupName()
	}
	if daemonType == cephv1.ComponentOSD {
		return "rook-ceph-osd"
	}
	return "rook-ceph-" + string(daemonType) + "-pdb"
}

func (b *Budget) selector(daemonType cephv1.Component) map[string]string {
	app := scope.Name{Type: daemonType}.App()
	labels := map[string]string{scope.LabelApp: app, scope.LabelDaemonType: string(daemonType)}
	hasOtherApp := func(d *appsv1.Deployment) bool { return d.Labels[scope.LabelApp] != app }
	if daemonType == cephv1.ComponentMon && slices.ContainsFunc(b.snap.DeploymentsOf(daemonType), hasOtherApp) {
		// The floating mon has another app label.
		delete(labels, scope.LabelApp)
	}
	if b.owner.IsChild() {
		labels = kube.Merge(labels, b.owner.Selector())
		// Pods that Rook created lack this label.
		delete(labels, scope.LabelChild)
	}
	return labels
}

func (b *Budget) action(daemonType cephv1.Component, text string) audit.Action {
	subject := "PodDisruptionBudget " + b.name(daemonType)
	return audit.New(audit.Changes, "BudgetChanged", subject, "%s %s", subject, text)
}

// apply writes the budget for all pods of a daemon type except the free OSDs. Each daemon type has a single budget,
// so that each change is atomic.
func (b *Budget) apply(
	ctx context.Context, daemonType cephv1.Component, allowed int, free []string, why string,
) (*policyv1.PodDisruptionBudget, error) {
	selector := &metav1.LabelSelector{MatchLabels: b.selector(daemonType)}
	text := "allows " + status.Count(allowed, "eviction") + ", because " + why
	if len(free) > 0 {
		selector.MatchExpressions = []metav1.LabelSelectorRequirement{
			{Key: scope.LabelDaemonID, Operator: metav1.LabelSelectorOpNotIn, Values: free},
		}
		text += "; it does not cover the OSDs " + status.List(free)
	}
	return kube.Apply(audit.With(ctx, b.action(daemonType, text)), b.kube, &policyv1.PodDisruptionBudget{
		ObjectMeta: b.owner.Meta(b.name(daemonType)),
		Spec: policyv1.PodDisruptionBudgetSpec{
			Selector: selector, MaxUnavailable: new(intstr.FromInt(allowed)),
			UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
		},
	})
}
