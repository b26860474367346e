//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

const (
	vaultPort  = "8200"
	vaultToken = "lab-token"
	// vaultLocal is the address at which the suite reaches Vault, also while the pods cannot.
	vaultLocal = "127.0.0.1:8300"
)

// labFile names a file of the lab's control plane. Vault uses the API server's certificate, which is for its address.
func labFile(name string) string { return filepath.Join(filepath.Dir(os.Getenv("KUBECONFIG")), name) }

// startVault runs a Vault that the pods reach with TLS.
func startVault() {
	GinkgoHelper()
	config := filepath.Join(GinkgoT().TempDir(), "vault.json")
	listener := `{"listener": {"tcp": {"address": "10.77.0.1:%s", "tls_cert_file": %q, "tls_key_file": %q}}}`
	Expect(os.WriteFile(config, fmt.Appendf(nil, listener, vaultPort, labFile("tls.crt"), labFile("tls.key")), 0o600)).
		To(Succeed())
	server := exec.CommandContext(ctx, "vault", "server", "-dev", "-dev-no-store-token", "-config", config,
		"-dev-listen-address", vaultLocal)
	server.Env = append(os.Environ(), "VAULT_DEV_ROOT_TOKEN_ID="+vaultToken)
	Expect(server.Start()).To(Succeed())
	DeferCleanup(func() { _ = server.Process.Kill(); _ = server.Wait() })
	Eventually(func() error { _, err := run(nil, "vault", "status", "-address", "http://"+vaultLocal); return err }, "1m").
		Should(Succeed())
}

func vault(args ...string) string {
	GinkgoHelper()
	command := []string{"VAULT_ADDR=http://" + vaultLocal, "VAULT_TOKEN=" + vaultToken, "vault"}
	return must("env", append(command, args...)...)
}

// vaultWithKubernetesAuth sets Vault up as docs/encryption.md does, and returns the value for security.kms.
func vaultWithKubernetesAuth() string {
	GinkgoHelper()
	must("kubectl", "create", "clusterrolebinding", "vault", "--clusterrole=system:auth-delegator",
		"--serviceaccount=default:default")
	vault("auth", "enable", "kubernetes")
	vault("write", "auth/kubernetes/config", "kubernetes_host=https://10.77.0.1:6443",
		"kubernetes_ca_cert=@"+labFile("tls.crt"),
		"token_reviewer_jwt="+must("kubectl", "-n", "default", "create", "token", "default", "--duration=24h"))
	vault("write", "sys/policy/rook", `policy=path "secret/*" { capabilities = ["create", "read", "update"] }`)
	vault("write", "auth/kubernetes/role/rook-ceph", "policies=rook", "bound_service_account_names=rook-ceph-osd",
		"bound_service_account_namespaces="+namespace)
	certificate, err := os.ReadFile(labFile("tls.crt"))
	Expect(err).NotTo(HaveOccurred())
	apply(&corev1.Secret{ObjectMeta: named("vault-ca")}, "stringData: {cert: %q}", certificate)
	return `{connectionDetails: {KMS_PROVIDER: vault, VAULT_ADDR: "https://10.77.0.1:` + vaultPort + `",
		VAULT_AUTH_METHOD: kubernetes, VAULT_AUTH_KUBERNETES_ROLE: rook-ceph, VAULT_CACERT: vault-ca}}`
}

// cutVault makes Vault unreachable for the pods, until the returned function is called.
func cutVault() (restore func()) {
	GinkgoHelper()
	rule := func(verb string) { must("iptables", verb, "INPUT", "-p", "tcp", "--dport", vaultPort, "-j", "REJECT") }
	rule("-I")
	return func() { rule("-D") }
}
