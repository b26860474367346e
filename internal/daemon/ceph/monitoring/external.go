package monitoring

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const externalService = "rook-ceph-mgr-external"

// EnsureExternal maintains a Service that leads to the metrics of an external cluster's mgr, and its ServiceMonitor.
// A failure only degrades the cluster.
func EnsureExternal(ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, r *status.Report) {
	spec := &c.Spec.Monitoring
	port := workload.ServicePort("http-external-metrics", cmp.Or(spec.ExternalMgrPrometheusPort, 9283))
	service := &corev1.Service{
		ObjectMeta: c.Owner().Meta(externalService, map[string]string{scope.LabelApp: "rook-ceph-mgr"}),
		Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{port}},
	}
	var err error
	if spec.Enabled {
		err = applyExternal(ctx, k, c, client, service)
	} else {
		err = errors.Join(k.RemoveNamed(ctx, c.Namespace, externalService, &discoveryv1.EndpointSlice{}),
			k.RemoveNamed(ctx, c.Namespace, externalService, &corev1.Service{}))
	}
	if err != nil {
		r.Degrade("NoExternalMetrics", "the Service %s does not lead to the external mgr: %v", externalService, err)
	}
	Ensure(ctx, k, c, service, cephv1.ComponentMonitoring, true, r)
}

func applyExternal(
	ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, service *corev1.Service,
) error {
	// The imported user may not be allowed to read the mgr map. The spec's list is then used alone.
	mgrs, _ := client.MgrMap(ctx)
	addresses := mgrAddresses(c.Spec.Monitoring.ExternalMgrEndpoints, mgrs.ActiveAddresses)
	if len(addresses) == 0 {
		return errors.New("no mgr is active; start a mgr, or list the mgrs in spec.monitoring.externalMgrEndpoints")
	}
	port := service.Spec.Ports[0]
	slice := &discoveryv1.EndpointSlice{
		ObjectMeta: c.Owner().Meta(externalService, service.Labels, map[string]string{
			discoveryv1.LabelServiceName: externalService, discoveryv1.LabelManagedBy: kube.FieldManager,
		}),
		AddressType: discoveryv1.AddressTypeIPv4,
		Ports:       []discoveryv1.EndpointPort{{Name: &port.Name, Port: &port.Port, Protocol: &port.Protocol}},
	}
	if addresses[0].Is6() {
		slice.AddressType = discoveryv1.AddressTypeIPv6
	}
	for _, address := range addresses {
		if address.Is6() == addresses[0].Is6() {
			slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{
				Addresses: []string{address.String()}, Conditions: discoveryv1.EndpointConditions{Ready: new(true)},
			})
		}
	}
	_, errService := kube.Apply(ctx, k, service)
	_, errSlice := kube.Apply(ctx, k, slice)
	return errors.Join(errService, errSlice)
}

// mgrAddresses returns only the active mgr, because a standby serves no metrics. If the spec does not list that
// address, the mgr may be behind address translation, so the spec's addresses are returned too.
func mgrAddresses(listed []cephv1.MgrEndpoint, active ceph.Addresses) (addresses []netip.Addr) {
	for _, endpoint := range listed {
		if address, err := netip.ParseAddr(strings.TrimSpace(endpoint.IP)); err == nil {
			addresses = append(addresses, address)
		}
	}
	switch at := active.First().Addr(); {
	case !at.IsValid() || at.IsUnspecified():
		return addresses
	case slices.Contains(addresses, at):
		return []netip.Addr{at}
	default:
		return append(addresses, at)
	}
}
