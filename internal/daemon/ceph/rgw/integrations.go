package rgw

import (
	"context"
	"fmt"
	"path"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// secretFiles gives a pod the keys of users' Secrets. A gateway reads most of them only when it starts, so their hash
// goes into the pod template.
type secretFiles struct {
	read   func(secret, key string) (value string, found bool, err error)
	report *status.Report
	pod    *workload.Pod
	values []string
	// incomplete is true if a value could not be used. The report says why.
	incomplete bool
}

func newSecretFiles(
	ctx context.Context, k *kube.Client, namespace string, pod *workload.Pod, r *status.Report,
) *secretFiles {
	read := func(secret, key string) (string, bool, error) { return k.Named.Value(ctx, namespace, secret, key) }
	return &secretFiles{read: read, report: r, pod: pod}
}

// value reads a key that must exist. The field is the one that names the Secret.
func (f *secretFiles) value(field, secret, key string) string {
	value, _, err := f.read(secret, key)
	if !f.report.Failed(err) && value == "" {
		f.report.Wait("SecretMissing", "%s needs the key %s of the Secret %s; create it", field, key, secret)
	}
	f.values, f.incomplete = append(f.values, value), f.incomplete || value == ""
	return value
}

// secretFile is one key of a Secret, as a file with a name.
type secretFile struct{ secret, key, name string }

// mount puts files into the directory /rookery/DIR. It skips a file without a Secret.
func (f *secretFiles) mount(field, dir string, files ...secretFile) {
	volume := &corev1.ProjectedVolumeSource{}
	for _, file := range files {
		if file.secret != "" {
			f.value(field, file.secret, file.key)
			volume.Sources = append(volume.Sources, corev1.VolumeProjection{Secret: &corev1.SecretProjection{
				LocalObjectReference: corev1.LocalObjectReference{Name: file.secret},
				Items:                []corev1.KeyToPath{{Key: file.key, Path: file.name}},
			}})
		}
	}
	if len(volume.Sources) > 0 {
		at := corev1.VolumeMount{Name: strings.ReplaceAll(dir, "/", "-"), MountPath: "/rookery/" + dir, ReadOnly: true}
		f.pod.Mount(at, corev1.VolumeSource{Projected: volume})
	}
}

func (f *secretFiles) mountCABundle(secret string) {
	f.mount("the store's spec.gateway.caBundleRef", "ca", secretFile{secret, caBundleKey, caBundleKey})
}

// addIntegrations connects the gateways to other services. It reports false if a Secret is missing or unusable, and
// the gateways must then be left as they are.
func (s *Store) addIntegrations(ctx context.Context, pod *workload.Pod, r *status.Report) bool {
	spec, files := &s.store.Spec, newSecretFiles(ctx, s.Kube, s.store.Namespace, pod, r)
	files.mountCABundle(spec.Gateway.CABundleRef)
	kms, s3, _ := spec.Security.Vaults() // validated
	files.addVault("kms", "rgw-crypt-s3-kms-backend", "rgw-crypt-vault-", kms)
	files.addVault("s3", "rgw-crypt-sse-s3-backend", "rgw-crypt-sse-s3-vault-", s3)
	if spec.Auth.Keystone != nil {
		files.addKeystone(spec.Auth.Keystone)
		pod.Flag("rgw-s3-auth-use-keystone", strconv.FormatBool(ptr.Deref(spec.Protocols.S3.AuthUseKeystone, false)))
		// Older releases default to version 2 of Keystone's API.
		if s.cephVersion().Major < 20 {
			pod.Flag("rgw-keystone-api-version", "3")
		}
	}
	if len(files.values) > 0 {
		pod.Env("ROOKERY_SECRETS_DIGEST", kube.Hash(files.values))
	}
	if sidecar := spec.Gateway.OpsLogSidecar; sidecar != nil {
		addOpsLog(pod, sidecar)
	}
	return !files.incomplete
}

// addVault takes the name of the field under spec.security, and Ceph's names for that type of encryption.
func (f *secretFiles) addVault(use, backendFlag, prefix string, v cephv1.GatewayVault) {
	if v.Address == "" {
		return
	}
	dir := "vault/" + use
	f.mount("spec.security."+use, dir, secretFile{v.TokenSecret, "token", "token"}, secretFile{v.CASecret, "cert", "ca"},
		secretFile{v.CertSecret, "cert", "cert"}, secretFile{v.KeySecret, "key", "key"})
	flag := func(name, value string) { f.pod.Flag(prefix+name, value) }
	f.pod.Flag(backendFlag, "vault")
	flag("addr", v.Address)
	flag("secret-engine", v.Engine)
	flag("prefix", v.Prefix)
	flag("verify-ssl", strconv.FormatBool(!v.SkipVerify))
	if v.Namespace != "" {
		flag("namespace", v.Namespace)
	}
	if v.TokenSecret == "" {
		flag("auth", "agent")
	} else {
		// rgw.sh copies the token there.
		flag("auth", "token")
		flag("token-file", path.Join("/var/lib/ceph/radosgw", dir, "token"))
	}
	if v.CASecret != "" {
		flag("ssl-cacert", path.Join("/rookery", dir, "ca"))
	}
	if v.CertSecret != "" {
		flag("ssl-clientcert", path.Join("/rookery", dir, "cert"))
		flag("ssl-clientkey", path.Join("/rookery", dir, "key"))
	}
}

func (f *secretFiles) addKeystone(k *cephv1.KeystoneSpec) {
	const field = "spec.auth.keystone.serviceUserSecretName"
	secret := k.ServiceUserSecretName
	flag := func(name, value string) { f.pod.Flag("rgw-keystone-"+name, strings.TrimSpace(value)) }
	f.mount(field, "keystone", secretFile{secret, "OS_PASSWORD", "password"})
	domain := f.value(field, secret, "OS_USER_DOMAIN_NAME")
	flag("url", k.URL)
	flag("admin-password-path", "/rookery/keystone/password")
	flag("admin-user", f.value(field, secret, "OS_USERNAME"))
	flag("admin-project", f.value(field, secret, "OS_PROJECT_NAME"))
	flag("admin-domain", domain)
	flag("accepted-roles", strings.Join(k.AcceptedRoles, ","))
	if k.ImplicitTenants != "" {
		flag("implicit-tenants", strings.ToLower(k.ImplicitTenants))
	}
	if k.TokenCacheSize != nil {
		flag("token-cache-size", fmt.Sprint(*k.TokenCacheSize))
	}

	// Ceph knows one way to log in, with the user and the project in one domain.
	for _, need := range [][2]string{
		{"OS_AUTH_TYPE", "password"}, {"OS_IDENTITY_API_VERSION", "3"}, {"OS_PROJECT_DOMAIN_NAME", domain},
	} {
		if value, _, _ := f.read(secret, need[0]); value != "" && value != need[1] && !f.incomplete { // read above
			f.report.Stall("BadKeystoneSecret", "Ceph supports only the value %q for %s in the Secret %s; correct it",
				need[1], need[0], secret)
			f.incomplete = true
		}
	}
}

// addOpsLog adds a container that reads the operations log from the gateway's socket.
func addOpsLog(pod *workload.Pod, spec *cephv1.OpsLogSidecar) {
	const dir = "/rookery/ops-log"
	pod.Flag("rgw-enable-ops-log", "true")
	pod.Flag("rgw-ops-log-socket-path", dir+"/socket")
	// By default, the gateway also writes the log to a file on the node.
	pod.Flag("rgw-ops-log-file-path", "")
	shared := corev1.VolumeMount{Name: "ops-log", MountPath: dir}
	pod.Mount(shared, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	pod.AddSidecar("ops-log", kube.CanonicalResources(spec.Resources), shared, "ops_log.py", dir+"/socket")
}
