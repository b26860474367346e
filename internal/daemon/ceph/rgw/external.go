package rgw

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// adminSecret is what Rook's import leaves for an external cluster's gateways.
const adminSecret = "rgw-admin-ops-user"

// IsExternal reports whether something else runs a store's gateways.
func IsExternal(store *cephv1.CephObjectStore) bool {
	return len(store.Spec.Gateway.ExternalRGWEndpoints) > 0
}

// connectExternal is nil while a Secret is missing.
func connectExternal(ctx context.Context, k *kube.Client, store *cephv1.CephObjectStore) (admin *rgwadmin.Client, err error) {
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
			Address: netip.AddrPortFrom(addresses[0].Unmap(), uint16(e.Port)), //nolint:gosec // validated
			Keys:    rgwadmin.Keys{Access: string(secret.Data["accessKey"]), Secret: string(secret.Data["secretKey"])}, Certificates: store.Status.Certificates,
		}
	}
	return admin, nil
}

// EnsureExternal describes a store whose gateways run elsewhere, and checks that the first answers.
func EnsureExternal(ctx context.Context, k *kube.Client, store *cephv1.CephObjectStore, r *status.Report) {
	st, g := &store.Status, &store.Spec.Gateway
	st.Info, st.Endpoints, st.Certificates = map[string]string{"endpoint": Advertised(store).URL()}, cephv1.ObjectEndpoints{}, nil
	for _, e := range served(store) {
		if e.UseTLS {
			st.Endpoints.Secure = []string{e.URL()}
		} else {
			st.Endpoints.Insecure = []string{e.URL()}
		}
	}
	if g.ServesTLS() {
		secret, found, err := k.Named.Secret(ctx, store.Namespace, g.CertificateSecret())
		if r.Failed(err) {
			return
		}
		if found {
			chain, _ := cert.ParseCertsPEM(slices.Concat(secret.Data[corev1.TLSCertKey], secret.Data["cert"])) // none is reported below
			for _, c := range chain {
				st.Certificates = append(st.Certificates, rgwadmin.Fingerprint(c.Raw))
			}
		}
		if len(st.Certificates) == 0 {
			r.Wait("CertificateMissing", "waiting for the Secret %s, with the gateway's own certificate in tls.crt or cert", g.CertificateSecret())
			return
		}
	}
	admin, err := connectExternal(ctx, k, store)
	switch {
	case r.Failed(err):
	case admin == nil:
		r.Wait("SecretMissing", "waiting for the Secret %s, with the accessKey and secretKey of the gateways' administrator", adminSecret)
	default:
		if err := admin.Ping(ctx); err != nil {
			r.Wait("GatewayNotAnswering", "%v", err)
			r.Poll()
		}
	}
	r.ReadyMessage = "the store is served at " + Advertised(store).URL()
}
