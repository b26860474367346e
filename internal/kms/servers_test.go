//go:build kms

package kms

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hashicorp/vault/api"
	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/kms/request"
)

func freeAddress(t *testing.T) string {
	listener, err := (&net.ListenConfig{}).Listen(t.Context(), "tcp", "127.0.0.1:0")
	NewWithT(t).Expect(err).To(Succeed())
	NewWithT(t).Expect(listener.Close()).To(Succeed())
	return listener.Addr().String()
}

// serve runs a server until the test ends, and waits until it listens.
func serve(t *testing.T, address string, command ...string) {
	g, server := NewWithT(t), exec.CommandContext(t.Context(), command[0], command[1:]...)
	server.Env = []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	server.Cancel = func() error { return syscall.Kill(-server.Process.Pid, syscall.SIGKILL) }
	g.Expect(server.Start()).To(Succeed())
	t.Cleanup(func() { _ = server.Wait() })
	g.Eventually(func() error {
		conn, err := (&net.Dialer{}).DialContext(t.Context(), "tcp", address)
		if err == nil {
			err = conn.Close()
		}
		return err
	}, 2*time.Minute, 100*time.Millisecond).Should(Succeed())
}

type realVault struct {
	t    *testing.T
	root *api.Client
	// settings have TLS with a client certificate, and the token may only use the keys.
	settings request.KMS
	token    string
}

// startVault starts a Vault with the KV engines kv1 and kv2.
func startVault(t *testing.T) *realVault {
	g, plain, secure := NewWithT(t), freeAddress(t), freeAddress(t)
	cert, key := certificate()
	dir := files(t, "cert", cert, "key", key)
	config := files(t, "vault.hcl", fmt.Sprintf(`listener "tcp" {
		address = %q
		cluster_address = %q
		tls_cert_file = "%s/cert"
		tls_key_file = "%[3]s/key"
		tls_client_ca_file = "%[3]s/cert"
		tls_require_and_verify_client_cert = true
	}`, secure, freeAddress(t), dir))
	serve(t, secure, "vault", "server", "-dev", "-dev-no-store-token", "-dev-root-token-id=root",
		"-dev-listen-address="+plain, "-config="+filepath.Join(config, "vault.hcl"))
	root, err := api.NewClient(&api.Config{Address: "http://" + plain})
	g.Expect(err).To(Succeed())
	root.SetToken("root")
	// The development server mounts this engine last.
	g.Eventually(root.Sys().ListMounts, time.Minute, 100*time.Millisecond).Should(HaveKey("secret/"))

	v := &realVault{t: t, root: root, settings: request.KMS{
		Provider: request.Vault, Address: "https://" + secure, ServerName: "kms.test", Path: "kv2",
		TokenSecret: "token", CASecret: "ca", CertSecret: "cert", KeySecret: "key",
	}}
	v.write("sys/mounts/kv1", `{"type":"kv"}`)
	v.write("sys/mounts/kv2", `{"type":"kv-v2"}`)
	v.write("sys/policy/keys", `{"policy":"path \"kv*\" { capabilities = [\"create\", \"read\", \"update\"] }"}`)
	v.token = v.write("auth/token/create", `{"policies":["keys"]}`).Auth.ClientToken
	g.Eventually(func() (*api.Secret, error) { return root.Logical().Read("kv2/config") }, time.Minute).ShouldNot(BeNil())
	return v
}

func (v *realVault) write(path, body string) *api.Secret {
	secret, err := v.root.Logical().WriteBytes(path, []byte(body))
	NewWithT(v.t).Expect(err).To(Succeed())
	return secret
}

// store returns a store with changed settings, and with more files.
func (v *realVault) store(change func(*request.KMS), more ...string) *Store {
	cert, key := certificate()
	s := &Store{KMS: v.settings, FSID: ourFSID, Dir: files(v.t, append([]string{
		request.TokenFile, v.token + "\n", request.CAFile, cert, request.CertFile, cert, request.PrivateKeyFile, key,
	}, more...)...)}
	change(&s.KMS)
	return s
}

func TestVault(t *testing.T) {
	// The client would retry each refused connection for seconds.
	t.Setenv(api.EnvVaultMaxRetries, "0")
	v, ctx := startVault(t), t.Context()
	same := func(*request.KMS) {}

	for _, engine := range []struct{ mount, prefix, wrapper string }{
		{"kv1", "kv1/", "%s"}, {"kv2", "kv2/data/", `{"data":%s}`},
	} {
		t.Run(engine.mount, func(t *testing.T) {
			expectKeyRules(t, v.store(func(k *request.KMS) { k.Path = engine.mount }), func(pvc, key string) {
				name := request.KeyName(pvc)
				v.write(engine.prefix+name, fmt.Sprintf(engine.wrapper, toJSON(map[string]string{name: key})))
			}, func(pvc string) string {
				secret, err := v.root.Logical().Read(engine.prefix + request.KeyName(pvc))
				NewWithT(t).Expect(err).To(Succeed())
				if inner, wrapped := secret.Data["data"].(map[string]any); wrapped {
					secret.Data = inner
				}
				return secret.Data[request.KeyName(pvc)].(string)
			})
		})
	}

	t.Run("KV 2 refuses a late write, and keeps a deleted key", func(t *testing.T) {
		g, s := NewWithT(t), v.store(same)
		first, err := s.Create(ctx, "cas")
		g.Expect(err).To(Succeed())
		g.Expect(s.provider.put(ctx, "cas", Entry{Key: "late"})).To(MatchError(ContainSubstring("check-and-set")))
		g.Expect(s.Replace(ctx, "cas", first, "second")).To(Succeed())
		g.Expect(s.Replace(ctx, "cas", first, "late")).To(MatchError(ContainSubstring("check-and-set")))
		g.Expect(v.root.KVv2("kv2").Delete(ctx, request.KeyName("cas"))).To(Succeed())
		g.Expect(errorOf(s.Create(ctx, "cas"))).To(MatchError(ContainSubstring("vault kv undelete")))
	})

	t.Run("Kubernetes authentication", func(t *testing.T) {
		g := NewWithT(t)
		jwt := func(account string) string {
			encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
			return encode(`{"alg":"RS256"}`) + "." + encode(fmt.Sprintf(`{"aud":["api"],"nbf":1,"exp":%d,"kubernetes.io":`+
				`{"namespace":"ceph","serviceaccount":{"name":%q,"uid":"1"}}}`, time.Now().Unix()+600, account)) + ".c2ln"
		}
		valid := jwt("rook-ceph-osd")
		reviews := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var review struct{ Spec struct{ Token string } }
			_ = json.NewDecoder(r.Body).Decode(&review)
			reply(w, 201, fmt.Sprintf(`{"status":{"authenticated":%t,"audiences":["api"],"user":`+
				`{"username":"system:serviceaccount:ceph:rook-ceph-osd","uid":"1"}}}`, review.Spec.Token == valid))
		}))
		defer reviews.Close()
		v.write("sys/auth/k8s", `{"type":"kubernetes"}`)
		v.write("auth/k8s/config", toJSON(map[string]string{
			"kubernetes_host": reviews.URL, "disable_local_ca_jwt": "true",
			"kubernetes_ca_cert": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: reviews.Certificate().Raw})),
		}))
		v.write("auth/k8s/role/osd",
			`{"bound_service_account_names":"rook-ceph-osd","bound_service_account_namespaces":"ceph","policies":"keys"}`)
		useRole := func(k *request.KMS) { k.TokenSecret, k.Role, k.AuthPath = "", "osd", "k8s" }
		g.Expect(errorOf(v.store(useRole, request.AccountTokenFile, valid).Create(ctx, "k8s"))).To(Succeed())
		g.Expect(errorOf(v.store(useRole, request.AccountTokenFile, jwt("default")).Fetch(ctx, "k8s"))).
			To(MatchError(ContainSubstring("service account name not authorized")))
	})

	t.Run("settings", func(t *testing.T) {
		g := NewWithT(t)
		for _, works := range []func(*request.KMS){
			func(k *request.KMS) { k.KVVersion = 2 },
			func(k *request.KMS) { k.Path = "kv1/with/folders" },
			func(k *request.KMS) { k.CASecret, k.ServerName, k.SkipVerify = "", "", true },
		} {
			g.Expect(errorOf(v.store(works).Create(ctx, "settings"))).To(Succeed())
		}
		for message, fails := range map[string]func(*request.KMS){
			"unknown authority":  func(k *request.KMS) { k.CASecret = "" },
			"IP SANs":            func(k *request.KMS) { k.ServerName = "" },
			"sys/internal/ui":    func(k *request.KMS) { k.CertSecret, k.KeySecret = "", "" },
			"Code: 403":          func(k *request.KMS) { k.Path = "secret" },
			"engine itself, kv2": func(k *request.KMS) { k.Path = "kv2/folder" },
			"versioned K/V":      func(k *request.KMS) { k.KVVersion = 1 },
			"connection refused": func(k *request.KMS) { k.Address = "https://" + freeAddress(t) },
		} {
			g.Expect(errorOf(v.store(fails).Create(ctx, "settings"))).To(MatchError(ContainSubstring(message)))
		}
		g.Expect(errorOf(v.store(same, request.TokenFile, "hvs.expired").Fetch(ctx, "settings"))).
			To(MatchError(And(ContainSubstring("permission denied"), Not(ContainSubstring("hvs.expired")))))
		// Only Vault Enterprise has namespaces.
		s := v.store(func(k *request.KMS) { k.Namespace = "team" })
		g.Expect(errorOf(s.Fetch(ctx, "settings"))).To(Succeed())
		g.Expect(s.provider.(*vault).client.Headers().Get("X-Vault-Namespace")).To(Equal("team"))
	})

	t.Run("rotation", func(t *testing.T) {
		g, s := NewWithT(t), v.store(same)
		old, err := s.Create(ctx, "rotated")
		g.Expect(err).To(Succeed())
		device := format(t, old.Key)
		g.Expect(s.Rotate(ctx, "rotated", []string{device}, "seed")).To(Succeed())
		next, err := s.again().Fetch(ctx, "rotated")
		g.Expect(opens(t, device, next.Key), err).To(BeTrue())
		g.Expect(opens(t, device, old.Key)).To(BeFalse())
	})

	v.write("sys/seal", "")
	NewWithT(t).Expect(errorOf(v.store(same).Create(ctx, "sealed"))).To(MatchError(ContainSubstring("Vault is sealed")))
}

func TestKMIP(t *testing.T) {
	g, ctx, address := NewWithT(t), t.Context(), freeAddress(t)
	// With an RSA key, PyKMIP offers only ciphers that Go has retired.
	private, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	cert, key := selfSigned(private)
	dir := files(t, request.CAFile, cert, request.CertFile, cert, request.PrivateKeyFile, key)
	_, port, _ := strings.Cut(address, ":")
	work := files(t, "server.conf", strings.NewReplacer("DIR", dir, "PORT", port, "EMPTY", t.TempDir()).Replace(`[server]
hostname=127.0.0.1
port=PORT
certificate_path=DIR/cert
key_path=DIR/private-key
ca_path=DIR/ca
auth_suite=TLS1.2
policy_path=EMPTY
database_path=DIR/keys.db
`))
	serve(t, address, "pykmip-server", "-f", work+"/server.conf", "-l", work+"/server.log")
	s := &Store{FSID: ourFSID, Dir: dir, KMS: request.KMS{
		Provider: request.KMIP, Address: address, ServerName: "kms.test", TokenSecret: "kmip",
	}}

	g.Expect(errorOf(s.Fetch(ctx, "new"))).To(MatchError(ContainSubstring("there is no such key")))
	created, err := s.Create(ctx, "new")
	g.Expect(err).To(Succeed())
	g.Expect(created.ID).NotTo(BeEmpty())
	g.Expect(base64.StdEncoding.DecodeString(created.Key)).To(HaveLen(32))
	g.Expect(s.again().Create(ctx, "new")).To(Equal(created))

	other := s.again()
	other.FSID = "fsid-b"
	theirs, err := other.Create(ctx, "new")
	g.Expect(theirs.Key, err).NotTo(Equal(created.Key))

	// Rook's keys have no name, and are found by the identifier in the Secret.
	setID := func(id string) {
		g.Expect(os.WriteFile(filepath.Join(dir, request.IDFilePrefix+"old"), []byte(id), 0o600)).To(Succeed())
	}
	setID(created.ID)
	g.Expect(s.again().Fetch(ctx, "old")).To(Equal(created))
	setID("4711")
	g.Expect(errorOf(s.again().Create(ctx, "old"))).To(MatchError(ContainSubstring("Could not locate object: 4711")))
	setID(request.NewKey())
	g.Expect(errorOf(s.again().Fetch(ctx, "old"))).To(MatchError(ContainSubstring("not a KMIP identifier")))

	s = s.again()
	s.KMS.ServerName = "other.test"
	g.Expect(errorOf(s.Fetch(ctx, "new"))).To(MatchError(ContainSubstring("valid for kms.test")))
}
