package mon

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// AllLost reports whether no member can ever start again, because its Node is deleted or its store is gone.
func AllLost(snap *scope.Snapshot, record *identity.Record) bool {
	hasNoStore := func(pod *corev1.Pod) bool { return kube.PodProblem(pod).ExitCode == exitNoStore }
	return !slices.ContainsFunc(record.Mons, func(m identity.Mon) bool {
		nodeDeleted := m.Node.Hostname != "" && nodeOfMon(snap, &m) == nil
		return !nodeDeleted && !slices.ContainsFunc(snap.PodsOf(name(m.ID)), hasNoStore)
	})
}

// NewRecovered describes the first mon of a recovered cluster, and gives it an address. Its store is on its node,
// whatever the spec says. A mon that does not match the spec is replaced later, like any other.
func NewRecovered(
	ctx context.Context, k *kube.Client, c scope.Cluster, id string, node *corev1.Node,
) (*identity.Mon, error) {
	wanted := identity.Mon{ID: id}
	if c.Spec.Mon.IsStretched() {
		wanted.Node.Zone = node.Labels[c.Spec.Mon.ZoneLabel()]
	}
	m, err := newMon(c, wanted, node)
	if err != nil {
		return nil, err
	}
	if m.OnPVC, m.Exported = false, false; m.Node.Hostname == "" {
		m.Node = monNode(node)
		m.Node.Zone = wanted.Node.Zone
	}
	return m, (&reconciler{kube: k, c: c}).ensureService(ctx, m, &status.Report{})
}

// StartOver makes a recovered mon the only member. record is nil if the ConfigMap is missing.
func StartOver(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, record *identity.Record,
	first identity.Mon,
) error {
	record = cmp.Or(record, &identity.Record{})
	next := *record
	next.Mons, next.External, next.Joining, next.OutSince = identity.Mons{first}, nil, nil, nil
	next.ZoneType, next.Recovered = c.Spec.Mon.ZoneType(), true
	if node := snap.Node(first.Node.Hostname); node != nil && !MayRunOn(c, node) {
		next.Forced = first.ID
	}
	return record.Replace(ctx, k, c, next)
}

// MayRunOn reports whether the mons' placement allows a node.
func MayRunOn(c scope.Cluster, node *corev1.Node) bool {
	return workload.Fits(node, workload.Placement(c.Spec, cephv1.ComponentMon))
}
