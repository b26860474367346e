package rgw

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// Endpoint is where clients reach a store.
type Endpoint cephv1.ObjectEndpoint

// URL spells the port out.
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

// Advertised is the endpoint that users and claims are given.
func Advertised(store *cephv1.CephObjectStore) (e Endpoint) {
	if chosen := store.Spec.Hosting.AdvertiseEndpoint; chosen != nil {
		return Endpoint(*chosen)
	}
	if endpoints := served(store); len(endpoints) > 0 {
		e = endpoints[len(endpoints)-1]
	}
	return e
}

// hostNames are those that a gateway is to know as its own. Once it has any, it takes every other for a bucket's.
func hostNames(store *cephv1.CephObjectStore) []string {
	names := slices.Clone(store.Spec.Hosting.DNSNames)
	if e := store.Spec.Hosting.AdvertiseEndpoint; e != nil {
		names = append(names, e.DNSName)
	}
	if len(names) > 0 {
		names = append(names, serviceName(store), serviceName(store)+"."+store.Namespace, serviceHost(store), serviceHost(store)+".cluster.local")
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func (s *Store) gatewayLabels() map[string]string {
	return map[string]string{scope.LabelApp: s.Names[0].App(), scope.LabelCluster: s.Cluster.Namespace, LabelStore: s.store.Name}
}

func (s *Store) ensureService(ctx context.Context) error {
	st, extra := &s.store.Status, s.store.Spec.Gateway.Service
	service := &corev1.Service{ObjectMeta: s.Owner.Meta(serviceName(s.store), extra.Labels, s.Owner.DaemonLabels(s.Names[0])), Spec: corev1.ServiceSpec{Selector: s.serviceSelector()}}
	service.Annotations = extra.Annotations

	st.Info, st.Endpoints = map[string]string{"endpoint": Advertised(s.store).URL()}, cephv1.ObjectEndpoints{}
	endpoints := served(s.store)
	for _, e := range endpoints {
		// By number, as Rook's pods do not name their ports.
		target, secure := s.ports()
		name, list := "http", &st.Endpoints.Insecure
		if e.UseTLS {
			name, list, target = "https", &st.Endpoints.Secure, secure
		}
		*list = []string{e.URL()}
		service.Spec.Ports = append(service.Spec.Ports, corev1.ServicePort{Name: name, Protocol: corev1.ProtocolTCP, Port: e.Port, TargetPort: intstr.FromInt32(target)})
	}
	if len(endpoints) > 1 && s.store.Spec.Hosting.AdvertiseEndpoint == nil {
		st.Info = map[string]string{"endpoint": endpoints[0].URL(), "secureEndpoint": endpoints[1].URL()}
	}
	_, err := kube.Apply(ctx, s.Kube, service)
	return err
}

// Connect returns the operator's client for a store, over HTTPS if it has that. It is nil until the store is set up.
func Connect(ctx context.Context, k *kube.Client, store *cephv1.CephObjectStore) (admin *rgwadmin.Client, err error) {
	if IsExternal(store) {
		return connectExternal(ctx, k, store)
	}
	service, secret := &corev1.Service{}, &corev1.Secret{}
	_, errService := k.Find(ctx, store.Namespace, serviceName(store), service)
	found, errSecret := k.Find(ctx, store.Namespace, operatorSecret(store), secret)
	ip, _ := netip.ParseAddr(service.Spec.ClusterIP) // checked below
	if found && ip.IsValid() && store.Status.Realm != "" {
		for _, port := range service.Spec.Ports {
			if secure := len(store.Status.Certificates) > 0; secure == (port.Name == "https") {
				admin = &rgwadmin.Client{
					Address: netip.AddrPortFrom(ip, uint16(port.Port)), //nolint:gosec // the API server has checked the range
					Keys:    keysIn(secret), Certificates: store.Status.Certificates,
				}
			}
		}
	}
	return admin, errors.Join(errService, errSecret)
}

// Reach is Connect for a resource that lives in a store. Either result may be nil, and the report then says what is awaited.
func Reach(ctx context.Context, k *kube.Client, key client.ObjectKey, r *status.Report) (*cephv1.CephObjectStore, *rgwadmin.Client) {
	store := &cephv1.CephObjectStore{}
	found, err := k.Find(ctx, key.Namespace, key.Name, store)
	switch {
	case r.Failed(err):
		return nil, nil
	case !found:
		r.Wait("NoStore", "waiting for the CephObjectStore %s", key)
		return nil, nil
	case !store.Spec.Protocols.Speaks("admin"):
		r.Stall("NoAdminAPI", "the CephObjectStore %s does not serve the admin API; add admin to its spec.protocols.enableAPIs", key)
		return store, nil
	}
	admin, err := Connect(ctx, k, store)
	if !r.Failed(err) && (admin == nil || store.Status.FirstReady == nil) {
		r.Wait("WaitingForStore", "waiting for the CephObjectStore %s to become Ready", key)
		return store, nil
	}
	return store, admin
}
