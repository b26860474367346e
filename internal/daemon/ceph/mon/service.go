package mon

import (
	"context"
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// Services lists the mons' Services.
func Services(ctx context.Context, k *kube.Client, c scope.Cluster) ([]corev1.Service, error) {
	var list corev1.ServiceList
	err := k.List(ctx, &list, client.InNamespace(c.Namespace), client.MatchingLabels(labels(c)))
	return list.Items, err
}

// ensureService maintains the Service whose cluster IP is the mon's address. A new mon gets its address from it.
func (m *reconciler) ensureService(ctx context.Context, mon *identity.Mon) error {
	if mon.OnHost() {
		return nil
	}
	desired := newService(m.c, mon)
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
		servicePorts = append(servicePorts, corev1.ServicePort{
			Name: p.Name, Protocol: p.Protocol, Port: p.ContainerPort, TargetPort: intstr.FromInt32(p.ContainerPort),
		})
	}
	n := name(m.ID)
	meta := c.UnownedMeta(n.Deployment())
	meta.Labels = kube.Merge(c.Owner().DaemonLabels(n), labels(c), c.OperatorLabels())
	return &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{
		Selector: map[string]string{
			scope.LabelApp: n.App(), scope.LabelCluster: c.Namespace, scope.LabelDaemonID: m.ID,
			"mon": m.ID, "mon_cluster": c.Namespace,
		},
		Ports:      servicePorts,
		IPFamilies: append(c.IPFamilies(), corev1.IPv4Protocol)[:1],
		// A mon is ready only in a quorum, and it needs this address to join the quorum.
		PublishNotReadyAddresses: true,
	}}
}
