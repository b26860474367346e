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
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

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
