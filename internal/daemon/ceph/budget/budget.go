// Package budget keeps the PodDisruptionBudgets that drains and rollouts share, and holds off rebalancing during maintenance.
package budget

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// OSDs report to the mgr every 5 seconds, and the mgr to the mons every 2.
	settleTime = 10 * time.Second
	// Nothing announces that placement groups have become clean.
	recheck = 3 * time.Second
)

func (b *Budget) name(tier cephv1.Component) string {
	if b.owner.IsChild() {
		return b.owner.GroupName()
	}
	if tier == cephv1.ComponentOSD {
		return "rook-ceph-osd"
	}
	return "rook-ceph-" + string(tier) + "-pdb"
}

// View is what Ceph says, as far as it bears on stopping daemons.
type View struct {
	Client *ceph.Client
	Seen   *ceph.Status
	// Mons counts the members of the mon map.
	Mons int
	OSDs []ceph.OSD
	// Domains has each OSD's failure domain.
	Domains map[int]string
}

// Budget is one pass's view of the disruptions.
type Budget struct {
	kube  *kube.Client
	c     scope.Cluster
	owner scope.Owner
	snap  *scope.Snapshot
	view  *View
	osds  []osd
	// claimed is the tier whose budget a rollout has taken in this pass.
	claimed cephv1.Component
}

// Observe starts a pass's work on the budgets. The view is nil if Ceph cannot be asked; nothing may be evicted then.
func Observe(k *kube.Client, c scope.Cluster, owner scope.Owner, snap *scope.Snapshot, view *View) *Budget {
	b := &Budget{kube: k, c: c, owner: owner, snap: snap, view: view}
	if view == nil || !b.enabled() {
		return b
	}
	for _, o := range view.OSDs {
		n := osdName(&o)
		b.osds = append(b.osds, osd{
			id: n.ID, domain: view.Domains[o.ID], counts: o.UpFrom > 0 && (o.Up == 1 || o.In == 1), up: o.Up == 1 && snap.Serving(n),
			settled: !slices.ContainsFunc(snap.PodsOf(n), func(pod *corev1.Pod) bool { return time.Since(kube.ReadySince(pod)) < settleTime }),
		})
	}
	return b
}

func osdName(o *ceph.OSD) scope.Name {
	return scope.Name{Type: cephv1.ComponentOSD, ID: strconv.Itoa(o.ID)}
}

func (b *Budget) enabled() bool { return b.c.Spec.DisruptionManagement.ManagePodBudgets }

// Claim takes the budget for restarting a daemon, with others of its failure domain, or says who has it.
//
// It first forbids evictions, and then looks for any that came before: each shows in the budget's status until its pod shows it.
func (b *Budget) Claim(ctx context.Context, n scope.Name) (why string, err error) {
	tier := n.Type
	if !b.enabled() || !b.guards(tier) {
		return "", nil
	}
	if tier == cephv1.ComponentOSD {
		if why := taken(b.osds, n.ID); why != "" {
			return why, nil
		}
	}

	b.claimed = tier
	budget, err := kube.Apply(ctx, b.kube, b.newBudget(tier, 0, nil))
	if err != nil {
		return "", err
	}
	var pods corev1.PodList
	if err := errors.Join(
		b.kube.Live.Get(ctx, client.ObjectKeyFromObject(budget), budget),
		b.kube.Live.List(ctx, &pods, client.InNamespace(b.c.Namespace), client.MatchingLabels(b.selector(tier))),
	); err != nil {
		return "", err
	}
	staying := map[string]bool{}
	for _, pod := range kube.Items[*corev1.Pod](&pods) {
		if _, evicted := budget.Status.DisruptedPods[pod.Name]; !evicted && kube.PodReady(pod) {
			staying[pod.Labels[scope.LabelDaemonID]] = true
		}
	}
	for _, d := range b.snap.DeploymentsOf(tier) {
		if peer := (scope.Name{Type: tier, ID: d.Labels[scope.LabelDaemonID]}); b.snap.Serving(peer) && !staying[peer.ID] {
			return peer.String() + " is being evicted", nil
		}
	}
	return "", nil
}

// guards is false where a budget would block every drain.
func (b *Budget) guards(tier cephv1.Component) bool {
	return b.size(tier) >= cmp.Or(map[cephv1.Component]int{cephv1.ComponentMon: 3, cephv1.ComponentOSD: 1}[tier], 2)
}

// size counts a mon whose Deployment is missing too, which Kubernetes would not.
func (b *Budget) size(tier cephv1.Component) int {
	if tier == cephv1.ComponentMon && b.view != nil {
		return b.view.Mons
	}
	return b.pods(tier)
}

func (b *Budget) pods(tier cephv1.Component) (n int) {
	for _, d := range b.snap.DeploymentsOf(tier) {
		// One that an administrator has scaled to nothing counts as a daemon that is away.
		n += max(1, int(*d.Spec.Replicas))
	}
	return n
}

// Ensure keeps the budgets and the noout flags, or removes them if the feature is off. Call it after any Claim.
func (b *Budget) Ensure(ctx context.Context, monsChanging bool, r *status.Report) {
	for _, tier := range b.owner.DaemonTypes() {
		var err error
		switch count := b.pods(tier); {
		case !b.enabled() || !b.guards(tier):
			err = b.kube.RemoveNamed(ctx, b.c.Namespace, b.name(tier), &policyv1.PodDisruptionBudget{})
		case tier == b.claimed:
			r.Poll()
		case b.view == nil || count != b.size(tier) || (tier == cephv1.ComponentMon && monsChanging) ||
			(tier != cephv1.ComponentOSD && slices.ContainsFunc(b.snap.DeploymentsOf(tier), workload.Restarting)):
			_, err = kube.Apply(ctx, b.kube, b.newBudget(tier, 0, nil))
		case tier == cephv1.ComponentOSD:
			err = b.ensureOSDs(ctx, r)
		default:
			_, err = kube.Apply(ctx, b.kube, b.newBudget(tier, max(1, (count-1)/2), nil))
		}
		r.Failed(err)
	}
	if b.view != nil && !b.owner.IsChild() {
		r.Failed(b.ensureNoOut(ctx, r))
	}
}

func (b *Budget) ensureOSDs(ctx context.Context, r *status.Report) (errAsk error) {
	agreed := b.view.Seen.Mgr.Available
	if ids := toOpen(b.osds); len(ids) > 0 && agreed {
		var why string
		why, errAsk = b.view.Client.OSDObjection(ctx, ids...)
		agreed = why == "" && errAsk == nil
	}
	g, allowed := decide(b.osds, b.view.Seen.Unclean(b.c.CleanPGStates()), agreed), 1
	if !g.one {
		allowed = 0
		r.After(recheck)
		var nodes []string
		for _, o := range b.osds {
			if node := b.cordonedNode(o.id); node != "" && o.up && !slices.Contains(g.free, o.id) {
				nodes = append(nodes, node)
			}
		}
		if slices.Sort(nodes); len(nodes) > 0 {
			r.Degrade("DrainBlocked", "the OSDs on %s may not be evicted while %s", status.List(slices.Compact(nodes)), g.why)
		}
	}
	_, err := kube.Apply(ctx, b.kube, b.newBudget(cephv1.ComponentOSD, allowed, g.free))
	return errors.Join(errAsk, err)
}

// cordonedNode names an OSD's node if that is cordoned, which is all that shows of a drain.
func (b *Budget) cordonedNode(id string) string {
	if d := b.snap.Deployment(scope.Name{Type: cephv1.ComponentOSD, ID: id}.Deployment()); d != nil {
		if node := b.snap.Node(d.Spec.Template.Spec.NodeSelector[corev1.LabelHostname]); node != nil && node.Spec.Unschedulable {
			return node.Name
		}
	}
	return ""
}

func (b *Budget) selector(tier cephv1.Component) map[string]string {
	labels := map[string]string{scope.LabelApp: fmt.Sprint("rook-ceph-", tier), scope.LabelDaemonType: string(tier)}
	if b.owner.IsChild() {
		labels = kube.Merge(labels, b.owner.Selector())
		// Pods that Rook made lack it.
		delete(labels, scope.LabelChild)
	}
	return labels
}

// newBudget covers a tier's pods but for the free ones. One object for each tier means that each change is atomic.
func (b *Budget) newBudget(tier cephv1.Component, allowed int, free []string) *policyv1.PodDisruptionBudget {
	selector := &metav1.LabelSelector{MatchLabels: b.selector(tier)}
	if len(free) > 0 {
		selector.MatchExpressions = []metav1.LabelSelectorRequirement{{Key: scope.LabelDaemonID, Operator: metav1.LabelSelectorOpNotIn, Values: free}}
	}
	return &policyv1.PodDisruptionBudget{ObjectMeta: b.owner.Meta(b.name(tier)), Spec: policyv1.PodDisruptionBudgetSpec{
		Selector: selector, MaxUnavailable: new(intstr.FromInt(allowed)), UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
	}}
}
