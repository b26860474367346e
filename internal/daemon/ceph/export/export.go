// Package export makes the Services of mons and OSDs reachable from other Kubernetes clusters, for
// spec.network.multiClusterService.
package export

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	mcs "github.com/rookery-io/rookery/internal/daemon/ceph/export/v1alpha1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// An OSD that is alone in its pod binds these ports first.
const osdPortV2, osdPortV1 = 6800, 6801

// ErrNoCRD means that nothing in this Kubernetes cluster can export a Service.
var ErrNoCRD = errors.New("spec.network.multiClusterService needs the CRD serviceexports.multicluster.x-k8s.io; " +
	"install an implementation of Multi-Cluster Services, such as Submariner")

// Ensure exports a Service. The ServiceExport has the same owner as the Service.
func Ensure(ctx context.Context, k *kube.Client, c scope.Cluster, service *corev1.Service) error {
	if !c.Operator.ServiceExports {
		return ErrNoCRD
	}
	_, err := kube.Apply(ctx, k, &mcs.ServiceExport{ObjectMeta: service.ObjectMeta})
	return err
}

// Exists reports whether a Service is exported, by the operator or by Rook.
func Exists(ctx context.Context, k *kube.Client, c scope.Cluster, service string) (bool, error) {
	if !c.Operator.ServiceExports {
		return false, nil
	}
	return k.FindLive(ctx, c.Namespace, service, &mcs.ServiceExport{})
}

// RemoveService deletes a Service, after its ServiceExport if it has one.
func RemoveService(ctx context.Context, k *kube.Client, c scope.Cluster, service *corev1.Service) error {
	if c.Operator.ServiceExports {
		if err := k.RemoveNamed(ctx, c.Namespace, service.Name, &mcs.ServiceExport{}); err != nil {
			return err
		}
	}
	return k.Remove(ctx, service)
}

// Address looks up the address of an exported Service. While there is none, the result is invalid and the report
// says so. The Service needs an endpoint.
func Address(ctx context.Context, c scope.Cluster, service string, r *status.Report) netip.Addr {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	family := "ip4"
	if c.Spec.Network.IPv6() {
		family = "ip6"
	}
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, family, c.ExportedName(service))
	if err != nil {
		r.Wait("ExportingService", "waiting for the name %s to get an address; if it gets none, check the status of "+
			"ServiceExport %s, and spec.network.multiClusterService.clusterID", c.ExportedName(service), service)
		r.Poll()
		return netip.Addr{}
	}
	return addresses[0].Unmap()
}

// EnsureOSDs exports a Service for each OSD, if the spec asks for that. It deletes a Service only when its OSD no
// longer announces the Service's address.
func EnsureOSDs(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, osds []workload.Daemon,
) (err error) {
	wanted := map[string]bool{}
	for i := 0; i < len(osds) && c.Spec.Network.Exported(); i++ {
		service := &corev1.Service{
			ObjectMeta: c.Owner().Meta(osds[i].Deployment(), c.Owner().DaemonLabels(osds[i].Name)),
			Spec: corev1.ServiceSpec{
				Selector: osds[i].Desired.Spec.Selector.MatchLabels, IPFamilies: c.IPFamilies(),
				Ports: []corev1.ServicePort{
					workload.ServicePort("osd-port-v2", osdPortV2), workload.ServicePort("osd-port-v1", osdPortV1),
				},
				// The OSD's pod looks up its address before the OSD starts.
				PublishNotReadyAddresses: true,
			},
		}
		wanted[service.Name] = true
		_, errApply := kube.Apply(ctx, k, service)
		if err = cmp.Or(errApply, Ensure(ctx, k, c, service)); err != nil {
			return err
		}
	}
	var services corev1.ServiceList
	app := client.MatchingLabels{scope.LabelApp: scope.Name{Type: cephv1.ComponentOSD}.App()}
	err = k.List(ctx, &services, client.InNamespace(c.Namespace), app, client.UnsafeDisableDeepCopy)
	for _, service := range kube.Items[*corev1.Service](&services) {
		d := snap.Deployment(service.Name)
		inUse := d != nil && (workload.HasRookTemplate(d) || workload.EnvOf(d, workload.EnvExportedName) != "")
		if !wanted[service.Name] && !inUse {
			err = errors.Join(err, RemoveService(ctx, k, c, service))
		}
	}
	return err
}
