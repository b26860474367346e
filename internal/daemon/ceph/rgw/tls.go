package rgw

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

const (
	tlsDir = "/rookery/tls"
	// A gateway reads its certificate when it starts, so a renewal must change the pod template.
	envCertificate = "ROOKERY_CERTIFICATE"
)

// certificate describes the certificate in a store's Secret.
type certificate struct {
	fingerprint, hash string
	// files names the chain and then the key, which may be the same file.
	files [2]string
}

// readCertificate returns nil if there is no usable certificate, and the report says why.
func (s *Store) readCertificate(ctx context.Context, r *status.Report) *certificate {
	name := s.store.Spec.Gateway.CertificateSecret()
	secret, found, err := s.Kube.Named.Secret(ctx, s.Cluster.Namespace, name)
	if r.Failed(err) {
		return nil
	}
	if !found {
		r.Wait("CertificateMissing", "waiting for the Secret %s, which spec.gateway.sslCertificateRef names", name)
		return nil
	}
	files := [2]string{corev1.TLSCertKey, corev1.TLSPrivateKeyKey}
	if len(secret.Data[files[0]]) == 0 {
		files = [2]string{"cert", "cert"}
	}
	pair, err := tls.X509KeyPair(secret.Data[files[0]], secret.Data[files[1]])
	if err != nil {
		r.Stall("BadCertificate", "the Secret %s is not usable (%v), so the gateways are left as they are; put "+
			"PEM in its keys tls.crt and tls.key, or both in cert", name, err)
		return nil
	}
	if end := pair.Leaf.NotAfter; time.Now().After(end) {
		r.Degrade("CertificateExpired", "the certificate in the Secret %s expired on %s; renew it",
			name, end.UTC().Format(time.DateOnly))
	}
	return &certificate{rgwadmin.Fingerprint(pair.Certificate[0]), kube.Hash(pair.Certificate), files}
}

func tlsOptions(security *cephv1.ObjectSecuritySpec) (settings []string) {
	list := func(setting string, names []string) {
		if len(names) > 0 {
			settings = append(settings, setting+"="+strings.Join(names, ":"))
		}
	}
	list("ssl_ciphers", security.Ciphers)
	list("ssl_ciphersuites", security.CipherSuites)
	list("tls_groups", security.TLSGroups)
	o := security.SSLOptions
	if o == nil {
		return settings
	}
	var options []string
	for name, on := range map[string]bool{
		"default_workarounds": ptr.Deref(o.DefaultWorkarounds, false),
		"no_compression":      ptr.Deref(o.NoCompression, true), "single_dh_use": ptr.Deref(o.SingleDiffieHellmanUse, false),
		"no_sslv2": !ptr.Deref(o.SSLv2, false), "no_sslv3": !ptr.Deref(o.SSLv3, false),
		"no_tlsv1": !ptr.Deref(o.TLSv10, false), "no_tlsv1_1": !ptr.Deref(o.TLSv11, false),
		"no_tlsv1_2": !ptr.Deref(o.TLSv12, true),
	} {
		if on {
			options = append(options, name)
		}
	}
	slices.Sort(options)
	return append(settings, "ssl_options="+strings.Join(options, ":"))
}

const caBundleKey = "cabundle"

// authorities returns what the operator trusts at other zones' endpoints: the same as the store's gateways.
func authorities(ctx context.Context, k *kube.Client, store *cephv1.CephObjectStore) (*x509.CertPool, error) {
	trusted, err := x509.SystemCertPool()
	if name := store.Spec.Gateway.CABundleRef; name != "" && err == nil {
		var bundle string
		bundle, _, err = k.Named.Value(ctx, store.Namespace, name, caBundleKey)
		trusted.AppendCertsFromPEM([]byte(bundle))
	}
	return trusted, err
}
