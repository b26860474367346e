package rgw

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// Endpoint is where clients reach a store.
type Endpoint cephv1.ObjectEndpoint

// URL always includes the port.
func (e Endpoint) URL() string {
	scheme := "http"
	if e.UseTLS {
		scheme = "https"
	}
	return scheme + "://" + net.JoinHostPort(e.DNSName, fmt.Sprint(e.Port))
}

func serviceName(store *cephv1.CephObjectStore) string { return "rook-ceph-rgw-" + store.Name }

func serviceHost(store *cephv1.CephObjectStore) string {
	return serviceName(store) + "." + store.Namespace + ".svc"
}

// served lists the Service's endpoints, with HTTPS last.
func served(store *cephv1.CephObjectStore) (endpoints []Endpoint) {
	g, host := &store.Spec.Gateway, serviceHost(store)
	if len(g.ExternalRGWEndpoints) > 0 {
		host = cmp.Or(g.ExternalRGWEndpoints[0].Hostname, g.ExternalRGWEndpoints[0].IP)
	}
	if g.Port > 0 {
		endpoints = append(endpoints, Endpoint{DNSName: host, Port: g.Port})
	}
	if g.ServesTLS() {
		endpoints = append(endpoints, Endpoint{DNSName: host, Port: g.SecurePort, UseTLS: true})
	}
	return endpoints
}

// Advertised is the endpoint that users and OBCs are given.
func Advertised(store *cephv1.CephObjectStore) (e Endpoint) {
	if chosen := store.Spec.Hosting.AdvertiseEndpoint; chosen != nil {
		return Endpoint(*chosen)
	}
	if endpoints := served(store); len(endpoints) > 0 {
		e = endpoints[len(endpoints)-1]
	}
	return e
}

// hostNames lists a gateway's own host names. If it has any, the gateway treats every other host name as a bucket.
func hostNames(store *cephv1.CephObjectStore) []string {
	names := slices.Clone(store.Spec.Hosting.DNSNames)
	if e := store.Spec.Hosting.AdvertiseEndpoint; e != nil {
		names = append(names, e.DNSName)
	}
	if len(names) > 0 {
		service, host := serviceName(store), serviceHost(store)
		names = append(names, service, service+"."+store.Namespace, host, host+".cluster.local")
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func (s *Store) gatewayLabels() map[string]string {
	return map[string]string{
		scope.LabelApp: s.Names[0].App(), scope.LabelCluster: s.Cluster.Namespace, LabelStore: s.store.Name,
	}
}

// describeEndpoints puts a store's endpoints into its status.
func describeEndpoints(store *cephv1.CephObjectStore) {
	st := &store.Status
	st.Info, st.Endpoints = map[string]string{"endpoint": Advertised(store).URL()}, cephv1.ObjectEndpoints{}
	for _, e := range served(store) {
		if e.UseTLS {
			st.Endpoints.Secure = []string{e.URL()}
		} else {
			st.Endpoints.Insecure = []string{e.URL()}
		}
	}
}

func (s *Store) ensureService(ctx context.Context) error {
	extra, endpoints := s.store.Spec.Gateway.Service, served(s.store)
	meta := s.Owner.Meta(serviceName(s.store), extra.Labels, s.Owner.DaemonLabels(s.Names[0]))
	service := &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{Selector: s.serviceSelector()}}
	service.Annotations, service.Spec.IPFamilyPolicy = extra.Annotations, s.Cluster.IPFamilyPolicy()
	// The target ports are numbers, because Rook's pods do not name their ports.
	http, https := s.ports()
	for _, e := range endpoints {
		port := corev1.ServicePort{Protocol: corev1.ProtocolTCP, Port: e.Port}
		port.Name, port.TargetPort = "http", intstr.FromInt32(http)
		if e.UseTLS {
			port.Name, port.TargetPort = "https", intstr.FromInt32(https)
		}
		service.Spec.Ports = append(service.Spec.Ports, port)
	}
	describeEndpoints(s.store)
	if len(endpoints) > 1 && s.store.Spec.Hosting.AdvertiseEndpoint == nil {
		s.store.Status.Info = map[string]string{"endpoint": endpoints[0].URL(), "secureEndpoint": endpoints[1].URL()}
	}
	_, err := kube.Apply(ctx, s.Kube, service)
	return err
}
