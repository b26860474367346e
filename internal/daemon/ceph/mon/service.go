package mon

import (
	"cmp"
	"context"
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/export"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Services lists the mons' Services.
func Services(ctx context.Context, k *kube.Client, c scope.Cluster) ([]corev1.Service, error) {
	var list corev1.ServiceList
	err := k.List(ctx, &list, client.InNamespace(c.Namespace), client.MatchingLabels(labels(c)))
	return list.Items, err
}

func lacksAddress(m identity.Mon) bool { return !m.IP.IsValid() }

// detectExport marks a mon whose Service is exported. Rook's record does not say so.
func (m *reconciler) detectExport(ctx context.Context, mon *identity.Mon) (err error) {
	live, service := &corev1.Service{}, name(mon.ID).Deployment()
	found, err := m.kube.Find(ctx, m.c.Namespace, service, live)
	plain := found && live.Spec.ClusterIP == mon.IP.String() && !m.c.Spec.Network.Exported()
	if err == nil && !mon.Exported && !mon.OnHost() && !lacksAddress(*mon) && !plain {
		mon.Exported, err = export.Exists(ctx, m.kube, m.c, service)
	}
	return err
}

// ensureService maintains the Service whose cluster IP, or exported address, is the mon's address. A new mon gets its
// address from the Service. While it has to wait for that, the report says so.
func (m *reconciler) ensureService(ctx context.Context, mon *identity.Mon, r *status.Report) error {
	if mon.OnHost() {
		return nil
	}
	desired := newService(m.c, mon)
	if mon.Exported {
		_, err := kube.Apply(ctx, m.kube, desired)
		if err = cmp.Or(err, export.Ensure(ctx, m.kube, m.c, desired)); err == nil && lacksAddress(*mon) {
			mon.IP = export.Address(ctx, m.c, desired.Name, r)
		}
		return err
	}
	if mon.IP.IsValid() {
		live := &corev1.Service{}
		found, err := m.kube.FindLive(ctx, desired.Namespace, desired.Name, live)
		if found && live.Spec.ClusterIP != mon.IP.String() {
			// A Service that is restored from a backup gets a new address, but the mons' stores have the old address.
			ctx = audit.As(ctx, audit.Changes, "ServiceReplaced", "Service "+live.Name,
				"replaced Service %s, because it had the address %s, and the address of mon.%s is %s",
				live.Name, live.Spec.ClusterIP, mon.ID, mon.IP)
			found, err = false, m.kube.Remove(ctx, live)
		}
		if !found && err == nil {
			withAddress := desired.DeepCopy()
			withAddress.Spec.ClusterIP = mon.IP.String()
			err = m.kube.Add(ctx, withAddress)
		}
		if err != nil {
			return err
		}
	}
	live, err := kube.Apply(ctx, m.kube, desired)
	if err == nil && !mon.IP.IsValid() {
		mon.IP, err = netip.ParseAddr(live.Spec.ClusterIP)
	}
	return err
}

// newService builds a Service without an owner. If it were garbage-collected, another Service could get its address.
func newService(c scope.Cluster, m *identity.Mon) *corev1.Service {
	var servicePorts []corev1.ServicePort
	for _, p := range ports(m.V2Only) {
		servicePorts = append(servicePorts, workload.ServicePort(p.Name, p.ContainerPort))
	}
	n := name(m.ID)
	meta := c.UnownedMeta(n.Deployment())
	meta.Labels = kube.Merge(c.Owner().DaemonLabels(n), labels(c), c.OperatorLabels())
	return &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{
		Selector:   serviceSelector(c, m),
		Ports:      servicePorts,
		IPFamilies: append(c.IPFamilies(), corev1.IPv4Protocol)[:1],
		// A mon is ready only in a quorum, and it needs this address to join the quorum.
		PublishNotReadyAddresses: true,
	}}
}

func serviceSelector(c scope.Cluster, m *identity.Mon) map[string]string {
	return map[string]string{
		scope.LabelApp: appOf(m), scope.LabelCluster: c.Namespace, scope.LabelDaemonID: m.ID,
		"mon": m.ID, "mon_cluster": c.Namespace,
	}
}
