package mon

import (
	"cmp"
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	labelCanary   = "mon_canary"
	placementMend = "add nodes, change spec.placement, lower spec.mon.count or set spec.mon.allowMultiplePerNode"
)

// placeFirst chooses the nodes of a new cluster's mons. It returns nil until each has one.
func placeFirst(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, r *status.Report) identity.Mons {
	var (
		mons   identity.Mons
		wanted []string
		stuck  bool
	)
	for i := range c.Spec.MonCount() {
		id := scope.Letters(i)
		canary := newCanary(c, id, nil)
		wanted = append(wanted, canary.Name)
		m, why, err := place(ctx, k, c, snap, id, canary)
		stuck = r.Failed(err) || why != "" || stuck
		if m != nil {
			mons = append(mons, *m)
		} else if why != "" {
			r.Wait("MonsUnschedulable", "mon.%s has no node, as %s; %s", id, why, placementMend)
		}
	}
	r.Failed(removeCanaries(ctx, k, snap, wanted))
	if len(mons) == c.Spec.MonCount() {
		return mons
	}
	if !stuck {
		r.Wait("PlacingMons", "choosing nodes for %s", status.Count(c.Spec.MonCount(), "mon"))
	}
	return nil
}

// place returns a new mon once its stand-in has a node.
func place(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, id string, canary *corev1.Pod) (m *identity.Mon, why string, err error) {
	if err := ensureClaim(ctx, k, c, id); err != nil {
		return nil, "", err
	}
	node, why, err := bind(ctx, k, snap, canary)
	if node == nil {
		return nil, why, err
	}
	settled, err := settle(c, id, node)
	if err != nil {
		return nil, "", err
	}
	return &settled, "", nil
}

// bind lets the scheduler choose a mon's node, by binding a stand-in pod. A mon must be pinned before it first
// starts, and only the scheduler knows all that a placement means. Without a node yet, why may say what is in the way.
func bind(ctx context.Context, k *kube.Client, snap *scope.Snapshot, canary *corev1.Pod) (node *corev1.Node, why string, err error) {
	at := slices.IndexFunc(snap.Pods, func(p corev1.Pod) bool { return p.Name == canary.Name })
	if at < 0 {
		return nil, "", k.Add(ctx, canary)
	}
	pod := &snap.Pods[at]
	if pod.Annotations[workload.AnnotationRequest] != canary.Annotations[workload.AnnotationRequest] || pod.Status.Phase == corev1.PodFailed || pod.DeletionTimestamp != nil {
		return nil, "", k.Remove(ctx, pod)
	}
	if i := slices.IndexFunc(snap.Nodes, func(n corev1.Node) bool { return n.Name == pod.Spec.NodeName }); i >= 0 {
		return &snap.Nodes[i], "", nil
	}
	if problem := kube.PodProblem(pod); problem.Cause == kube.Unschedulable {
		why = problem.Text
	}
	return nil, why, nil
}

func removeCanaries(ctx context.Context, k *kube.Client, snap *scope.Snapshot, keep []string) (err error) {
	for i := range snap.Pods {
		if pod := &snap.Pods[i]; pod.Labels[labelCanary] == "true" && !slices.Contains(keep, pod.Name) {
			err = errors.Join(err, k.Remove(ctx, pod))
		}
	}
	return err
}

// spreadRule is a node label of which each mon needs a value of its own, from values if there are any.
type spreadRule struct {
	label  string
	values []string
}

func spreadRules(c scope.Cluster) (rules []spreadRule) {
	spec := &c.Spec.Mon
	if !spec.AllowMultiplePerNode {
		rules = append(rules, spreadRule{label: corev1.LabelHostname})
	}
	if spec.FailureDomainLabel != "" || len(spec.Zones) > 0 {
		rule := spreadRule{label: cmp.Or(spec.FailureDomainLabel, corev1.LabelTopologyZone)}
		for _, zone := range spec.Zones {
			rule.values = append(rule.values, zone.Name)
		}
		rules = append(rules, rule)
	}
	return rules
}

// newCanary keeps clear of the nodes of the mons that stay. Their pods will not do for that:
// one may be away just now, and the mon that is being replaced must not block its own node.
func newCanary(c scope.Cluster, id string, staying []*corev1.Node) *corev1.Pod {
	n := name(id)
	pod := workload.For(c, cephv1.ComponentMon).NewPod("canary", map[string]string{scope.LabelApp: n.App(), labelCanary: "true"})
	pod.Container().Command = []string{"sleep", "infinity"}
	pod.Spec.TerminationGracePeriodSeconds = new(int64(0))

	if c.Spec.Mon.VolumeClaimTemplate != nil {
		pod.Mount(corev1.VolumeMount{Name: "store", MountPath: "/rookery/mon"}, claimOf(id))
	}
	if pod.Spec.HostNetwork {
		// So that the scheduler finds a node where they are free.
		pod.Container().Ports = ports(&identity.Mon{V2Only: c.Spec.Network.V2Only()})
	}
	kube.Place(&pod.Spec, spread(c, staying))

	canary := &corev1.Pod{ObjectMeta: c.Owner().Meta(n.Deployment()+"-canary", pod.Labels), Spec: pod.Spec}
	canary.Annotations = kube.Merge(pod.Annotations, map[string]string{workload.AnnotationRequest: kube.Hash(pod.PodTemplateSpec)})
	return canary
}

// spread keeps a mon apart from the nodes of those that stay or, for nil, from the other mons' pods.
func spread(c scope.Cluster, staying []*corev1.Node) cephv1.Placement {
	placement := workload.Placement(c.Spec, cephv1.ComponentMon)
	for _, label := range []string{corev1.LabelHostname, corev1.LabelTopologyZone} {
		kube.Separate(&placement, name("").App(), label, false)
	}
	for _, rule := range spreadRules(c) {
		in := corev1.NodeSelectorRequirement{Key: rule.label, Operator: corev1.NodeSelectorOpExists}
		if rule.values != nil {
			in.Operator, in.Values = corev1.NodeSelectorOpIn, rule.values
		}
		kube.Require(&placement, in)
		if staying == nil {
			kube.Separate(&placement, name("").App(), rule.label, true)
		}
		for _, node := range staying {
			if value, ok := node.Labels[rule.label]; ok {
				kube.Require(&placement, corev1.NodeSelectorRequirement{Key: rule.label, Operator: corev1.NodeSelectorOpNotIn, Values: []string{value}})
			}
		}
	}
	return placement
}

func nodeOf(node *corev1.Node) identity.MonNode {
	placed := identity.MonNode{Name: node.Name, Hostname: kube.Hostname(node)}
	if i := slices.IndexFunc(node.Status.Addresses, func(a corev1.NodeAddress) bool { return a.Type == corev1.NodeInternalIP }); i >= 0 {
		placed.Address = node.Status.Addresses[i].Address
	}
	return placed
}
