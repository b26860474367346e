package mon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// AnnotationAddress on a Node gives the address for a mon on that node's host network.
	AnnotationAddress = "network.rook.io/mon-ip"

	labelPlaceholder = "mon_canary"
	placementAdvice  = "add nodes, change spec.placement, lower spec.mon.count or set spec.mon.allowMultiplePerNode"
)

// placeFirst chooses the nodes of a new cluster's mons. It returns nil until every mon has a node.
func (m *reconciler) placeFirst(ctx context.Context, r *status.Report) (mons identity.Mons) {
	var placeholders, used []string
	stuck, count, floating := false, m.c.Spec.MonCount(), m.c.Spec.Mon.FloatingID()
	for _, id := range firstIDs(count, floating) {
		zone := zonesOf(m.c, m.snap).next(used)
		placeholders, used = append(placeholders, placeholderName(id)), append(used, zone)
		wanted := identity.Mon{ID: id, Floating: id == floating, Node: identity.MonNode{Zone: zone}}
		mon, problem, err := m.place(ctx, wanted, newPlaceholder(m.c, &wanted, nil, false), "the cluster is new")
		stuck = r.Failed(err) || problem != "" || stuck
		if mon != nil {
			mons = append(mons, *mon)
		} else if problem != "" {
			r.Wait("MonsUnschedulable", "mon.%s has no node%s: %s; %s", id, inZone(zone), problem, placementAdvice)
		}
	}
	r.Failed(m.deletePlaceholders(ctx, placeholders...))
	if len(mons) == count {
		return mons
	}
	if !stuck {
		r.Wait("PlacingMons", "choosing nodes for %s", status.Count(count, "mon"))
	}
	return nil
}

// firstIDs lists the ids of a new cluster's mons. The floating mon, if there is one, is among them.
func firstIDs(count int, floating string) (ids []string) {
	for i := range count {
		ids = append(ids, scope.Letters(i))
	}
	ids[count-1] = max(ids[count-1], floating)
	return ids
}

func inZone(zone string) string {
	if zone == "" {
		return ""
	}
	return " in the zone " + zone
}

// place lets the scheduler choose a new mon's node, through a placeholder pod. A mon must be pinned to its node before
// it first starts, and only the scheduler can evaluate a placement. The mon is nil until the pod has a node.
func (m *reconciler) place(
	ctx context.Context, wanted identity.Mon, desired *corev1.Pod, why string,
) (mon *identity.Mon, problem string, err error) {
	id := wanted.ID
	placing := audit.As(ctx, audit.Changes, "PlacingMon", "mon."+id,
		"choosing a node for mon.%s with the placeholder pod %s, because %s", id, desired.Name, why)
	if !wanted.Floating {
		if err := m.ensurePVC(placing, id, wanted.Node.Zone); err != nil {
			return nil, "", err
		}
	}
	i := slices.IndexFunc(m.snap.Pods, func(p *corev1.Pod) bool { return p.Name == desired.Name })
	if i < 0 {
		return nil, "", m.kube.Add(placing, desired)
	}
	pod := m.snap.Pods[i]
	outdated := pod.Annotations[job.AnnotationInput] != desired.Annotations[job.AnnotationInput]
	if outdated || pod.Status.Phase == corev1.PodFailed || pod.DeletionTimestamp != nil {
		return nil, "", m.kube.Remove(audit.Record(ctx), pod)
	}
	if i := slices.IndexFunc(m.snap.Nodes, func(n corev1.Node) bool { return n.Name == pod.Spec.NodeName }); i >= 0 {
		mon, err = newMon(m.c, wanted, &m.snap.Nodes[i])
	} else if p := kube.PodProblem(pod); p.Cause == kube.Unschedulable {
		problem = p.Text
	}
	return mon, problem, err
}

var placeholders = scope.GroupPods(func(pod *corev1.Pod) bool { return pod.Labels[labelPlaceholder] == "true" })

func (m *reconciler) deletePlaceholders(ctx context.Context, keep ...string) (err error) {
	for _, pod := range placeholders.In(m.snap)[true] {
		if !slices.Contains(keep, pod.Name) {
			err = errors.Join(err, m.kube.Remove(audit.Record(ctx), pod))
		}
	}
	return err
}

func placeholderName(id string) string { return name(id).Deployment() + "-canary" }

// newPlaceholder builds a pod that avoids the nodes of the mons that stay. Pod anti-affinity would not work: a mon's
// pod may be missing at the moment, and the mon that is being replaced must not block its own node.
func newPlaceholder(c scope.Cluster, m *identity.Mon, staying []*corev1.Node, yield bool) *corev1.Pod {
	podLabels := map[string]string{scope.LabelApp: appOf(m), labelPlaceholder: "true"}
	if yield {
		// The anti-affinity of the mon that will be stopped does not match this label.
		podLabels[scope.LabelApp] += "-canary"
	}
	if c.Spec.Network.Exported() {
		// An exported Service gets its address only once it has an endpoint.
		podLabels = kube.Merge(podLabels, serviceSelector(c, m))
	}
	pod := builder(c, m).NewPod("canary", podLabels)
	pod.Container().Command = []string{"sleep", "infinity"}
	pod.Spec.TerminationGracePeriodSeconds = new(int64(0))
	if c.Spec.Mon.TemplateFor(m.Node.Zone) != nil && !m.Floating {
		pod.Mount(corev1.VolumeMount{Name: "store", MountPath: "/rookery/mon"}, pvcSource(m.ID))
	}
	if pod.Spec.HostNetwork {
		// The scheduler must find a node where these ports are free.
		pod.Container().Ports = ports(c.Spec.Network.V2Only())
	}
	kube.Place(&pod.Spec, spread(c, m, staying))

	meta := c.Owner().Meta(placeholderName(m.ID), pod.Labels)
	meta.Annotations = kube.Merge(pod.Annotations, map[string]string{job.AnnotationInput: pod.Hash()})
	return &corev1.Pod{ObjectMeta: meta, Spec: pod.Spec}
}

// spreadRules lists the node labels for which each mon needs a different value, with the values that are allowed.
func spreadRules(c scope.Cluster) (rules []corev1.NodeSelectorRequirement) {
	spec := &c.Spec.Mon
	if !spec.AllowMultiplePerNode {
		rules = []corev1.NodeSelectorRequirement{{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpExists}}
	}
	if !spec.IsStretched() && (spec.FailureDomainLabel != "" || len(spec.Zones) > 0) {
		rule := corev1.NodeSelectorRequirement{Key: spec.ZoneLabel(), Operator: corev1.NodeSelectorOpExists}
		for _, zone := range spec.Zones {
			rule.Operator, rule.Values = corev1.NodeSelectorOpIn, append(rule.Values, zone.Name)
		}
		rules = append(rules, rule)
	}
	return rules
}

// fitsSpread reports whether a mon may be on a node, given the nodes of other mons.
func fitsSpread(c scope.Cluster, node *corev1.Node, others []*corev1.Node) bool {
	return !slices.ContainsFunc(spreadRules(c), func(rule corev1.NodeSelectorRequirement) bool {
		value, labelled := node.Labels[rule.Key]
		taken := slices.ContainsFunc(others, func(other *corev1.Node) bool { return other.Labels[rule.Key] == value })
		return !labelled || taken || (rule.Values != nil && !slices.Contains(rule.Values, value))
	})
}

// spread keeps a mon away from the nodes in staying or, if that is nil, from the pods of other mons. It also
// keeps the mon in its zone. The floating mon shares its node with another mon.
func spread(c scope.Cluster, m *identity.Mon, staying []*corev1.Node) cephv1.Placement {
	placement := builder(c, m).Placement()
	if m.Floating {
		return workload.NodeRules(placement)
	}
	if slices.ContainsFunc(c.Spec.Mon.AllZones(), func(z cephv1.MonZone) bool { return z.Name == m.Node.Zone }) {
		kube.Require(&placement, corev1.NodeSelectorRequirement{
			Key: c.Spec.Mon.ZoneLabel(), Operator: corev1.NodeSelectorOpIn, Values: []string{m.Node.Zone},
		})
	}
	for _, label := range []string{corev1.LabelHostname, corev1.LabelTopologyZone} {
		kube.Separate(&placement, name("").App(), label, false)
	}
	for _, rule := range spreadRules(c) {
		kube.Require(&placement, rule)
		if staying == nil {
			kube.Separate(&placement, name("").App(), rule.Key, true)
		}
		for _, node := range staying {
			if value, ok := node.Labels[rule.Key]; ok {
				rule.Operator, rule.Values = corev1.NodeSelectorOpNotIn, []string{value}
				kube.Require(&placement, rule)
			}
		}
	}
	return placement
}

// newMon describes a mon with the network and storage that the spec asks for, on the node that was chosen.
func newMon(c scope.Cluster, m identity.Mon, node *corev1.Node) (*identity.Mon, error) {
	network, zone := &c.Spec.Network, m.Node.Zone
	m.V2Only, m.Exported = network.V2Only(), network.Exported()
	m.OnPVC = c.Spec.Mon.TemplateFor(zone) != nil && !m.Floating
	if network.OnHost() || (!m.OnPVC && !m.Floating) {
		m.Node = monNode(node)
		m.Node.Zone = zone
	}
	if network.OnHost() {
		if m.IP = hostAddress(network, node); !m.IP.IsValid() {
			return nil, fmt.Errorf("node %s has no address for mon.%s that fits spec.network; annotate it with %s=ADDRESS",
				node.Name, m.ID, AnnotationAddress)
		}
		m.Node.Address = m.IP.String()
	}
	return &m, nil
}

// needsReplacing reports whether the spec asks for a network or storage that an existing mon cannot change to.
func needsReplacing(c scope.Cluster, m *identity.Mon, zone string) bool {
	return m.OnHost() != c.Spec.Network.OnHost() || m.OnPVC != (c.Spec.Mon.TemplateFor(zone) != nil) ||
		m.Exported != c.Spec.Network.Exported() || (m.V2Only && !c.Spec.Network.V2Only())
}

// hostAddress returns an invalid address if the node has no address that fits the network.
func hostAddress(network *cephv1.NetworkSpec, node *corev1.Node) netip.Addr {
	if text, set := node.Annotations[AnnotationAddress]; set {
		address, _ := netip.ParseAddr(strings.TrimSpace(text))
		return address.WithZone("")
	}
	public, _ := network.Ranges()
	for _, kind := range []corev1.NodeAddressType{corev1.NodeInternalIP, corev1.NodeExternalIP} {
		for _, reported := range node.Status.Addresses {
			address, err := netip.ParseAddr(reported.Address)
			inRange := len(public) == 0 || slices.ContainsFunc(public, func(p netip.Prefix) bool { return p.Contains(address) })
			if err == nil && reported.Type == kind && address.Is6() == network.IPv6() && inRange {
				return address
			}
		}
	}
	return netip.Addr{}
}

func monNode(node *corev1.Node) identity.MonNode {
	placed := identity.MonNode{Name: node.Name, Hostname: kube.Hostname(node)}
	for _, address := range node.Status.Addresses {
		if address.Type == corev1.NodeInternalIP {
			placed.Address = cmp.Or(placed.Address, address.Address)
		}
	}
	return placed
}

// nodeOfMon returns the node that a mon is pinned to, or else the node of its pod, or nil.
func nodeOfMon(snap *scope.Snapshot, m *identity.Mon) *corev1.Node {
	if m.Node.Hostname != "" {
		return snap.Node(m.Node.Hostname)
	}
	for _, pod := range snap.PodsOf(name(m.ID)) {
		if pod.Spec.NodeName != "" {
			return snap.Node(pod.Spec.NodeName)
		}
	}
	return nil
}

// add places a new mon and records it as joining. It reports whether the mon has a node. With yield, the mon that
// is being replaced is stopped until the new mon has joined or is abandoned.
func (m *reconciler) add(ctx context.Context, wanted identity.Mon, next change, yield bool, r *status.Report) bool {
	id := wanted.ID
	var staying []*corev1.Node
	for _, mon := range m.record.Mons {
		if node := nodeOfMon(m.snap, &mon); node != nil && mon.ID != next.id && !mon.Floating {
			staying = append(staying, node)
		}
	}
	level := status.Waiting
	if next.id != "" {
		// The cluster stays usable, however long a replacement takes.
		level = status.Degraded
	}
	joining, problem, err := m.place(ctx, wanted, newPlaceholder(m.c, &wanted, staying, yield), next.why)
	switch {
	case r.Failed(errors.Join(err, m.deletePlaceholders(ctx, placeholderName(id)))):
		return false
	case problem != "":
		r.Add(level, "MonsUnschedulable", "mon.%s is needed because %s, but has no node%s: %s; %s",
			id, next.why, inZone(wanted.Node.Zone), problem, placementAdvice)
		return false
	case joining == nil:
		r.Add(level, "PlacingMons", "choosing a node for mon.%s", id)
		return false
	}
	if !r.Failed(m.ensureService(audit.Record(ctx), joining, r)) && !lacksAddress(*joining) {
		record := *m.record
		if record.Joining = joining; yield {
			record.Stopped = next.id
		}
		action := audit.New(audit.Starts, "MonAdded", "mon."+id, "adding mon.%s on %s, because %s",
			id, location(joining), next.why)
		r.Failed(m.perform(audit.With(ctx, action), save(record)))
		r.Wait("MonsChanging", "%s", action.Message)
		r.Poll()
	}
	return true
}
