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
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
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
	service.Annotations = extra.Annotations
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

// connect returns the operator's client for a store, over HTTPS if possible. It returns nil until the store is set up.
func connect(ctx context.Context, k *kube.Client, store *cephv1.CephObjectStore) (admin *rgwadmin.Client, err error) {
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
					Keys:    keysIn(secret), Certificates: store.Status.Certificates, Namespace: store.Namespace,
				}
			}
		}
	}
	return admin, errors.Join(errService, errSecret)
}

// Access is how the reconciler of a user or an OBC reaches its store.
type Access struct {
	Kube *kube.Client
	// Store is nil if it does not exist or could not be read. NoStore is true only if it does not exist.
	Store   *cephv1.CephObjectStore
	NoStore bool
	// Admin is nil if the store's gateways cannot be used yet.
	Admin *rgwadmin.Client
}

// Reach connects to a store. If it returns no Admin, the report says why.
func Reach(ctx context.Context, k *kube.Client, key client.ObjectKey, r *status.Report) Access {
	store := &cephv1.CephObjectStore{}
	switch found, err := k.Find(ctx, key.Namespace, key.Name, store); {
	case r.Failed(err):
		return Access{Kube: k}
	case !found:
		r.Wait("NoStore", "waiting for the CephObjectStore %s", key)
		return Access{Kube: k, NoStore: true}
	case !store.Spec.Protocols.Speaks("admin"):
		r.Stall("NoAdminAPI", "the CephObjectStore %s does not serve the admin API; add admin to its "+
			"spec.protocols.enableAPIs", key)
		return Access{Kube: k, Store: store}
	}
	admin, err := connect(ctx, k, store)
	if !r.Failed(err) && (admin == nil || store.Status.FirstReady == nil) {
		r.Wait("WaitingForStore", "waiting for the CephObjectStore %s to become Ready", key)
		admin = nil
	}
	return Access{Kube: k, Store: store, Admin: admin}
}

// adminSecret has the admin keys for an external cluster's gateways. Rook's import script creates it.
const adminSecret = "rgw-admin-ops-user"

// IsExternal reports whether something else runs a store's gateways.
func IsExternal(store *cephv1.CephObjectStore) bool {
	return len(store.Spec.Gateway.ExternalRGWEndpoints) > 0
}

// connectExternal returns nil while a Secret is missing.
func connectExternal(
	ctx context.Context, k *kube.Client, store *cephv1.CephObjectStore,
) (admin *rgwadmin.Client, err error) {
	secret, found, err := k.Named.Secret(ctx, store.Namespace, adminSecret)
	if !found {
		return nil, err
	}
	endpoints := served(store)
	e := endpoints[len(endpoints)-1] // validated
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", e.DNSName)
	if err != nil {
		return nil, fmt.Errorf("find the gateway of spec.gateway.externalRgwEndpoints: %w", err)
	}
	if !e.UseTLS || len(store.Status.Certificates) > 0 {
		admin = &rgwadmin.Client{
			Address:      netip.AddrPortFrom(addresses[0].Unmap(), uint16(e.Port)), //nolint:gosec // validated
			Keys:         rgwadmin.Keys{Access: string(secret.Data["accessKey"]), Secret: string(secret.Data["secretKey"])},
			Certificates: store.Status.Certificates,
		}
	}
	return admin, nil
}

// EnsureExternal describes a store whose gateways run elsewhere, and checks that the first gateway answers.
func EnsureExternal(ctx context.Context, k *kube.Client, store *cephv1.CephObjectStore, r *status.Report) {
	st, g := &store.Status, &store.Spec.Gateway
	describeEndpoints(store)
	st.Certificates = nil
	if g.ServesTLS() {
		secret, found, err := k.Named.Secret(ctx, store.Namespace, g.CertificateSecret())
		if r.Failed(err) {
			return
		}
		if found {
			pem := slices.Concat(secret.Data[corev1.TLSCertKey], secret.Data["cert"])
			chain, _ := cert.ParseCertsPEM(pem) // an empty chain is reported below
			for _, c := range chain {
				st.Certificates = append(st.Certificates, rgwadmin.Fingerprint(c.Raw))
			}
		}
		if len(st.Certificates) == 0 {
			r.Wait("CertificateMissing", "waiting for the Secret %s, with the gateway's own certificate in tls.crt or cert",
				g.CertificateSecret())
			return
		}
	}
	admin, err := connectExternal(ctx, k, store)
	switch {
	case r.Failed(err):
	case admin == nil:
		r.Wait("SecretMissing", "waiting for the Secret %s, with the accessKey and secretKey of the "+
			"gateways' administrator", adminSecret)
	case !audit.DryRun(ctx):
		ping(ctx, admin, store, r)
	}
}
