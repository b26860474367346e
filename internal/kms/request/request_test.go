package request

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func details(text string) map[string]string {
	all := map[string]string{}
	for pair := range strings.SplitSeq(text, ",") {
		name, value, _ := strings.Cut(pair, "=")
		all[name] = value
	}
	return all
}

func TestParseKMS(t *testing.T) {
	const vault = "KMS_PROVIDER=vault,VAULT_ADDR=https://v:8200"
	for _, c := range []struct {
		details, token string
		want           KMS
		ignored        []string
	}{
		{details: "KMS_PROVIDER= ,VAULT_ADDR="},
		{
			details: "kms_provider= Vault ,VAULT_ADDR=https://v:8200/\n,VAULT_SECRET_ENGINE=KV,VAULT_BACKEND=v2", token: "t ",
			want: KMS{Provider: Vault, Address: "https://v:8200", TokenSecret: "t", Path: "secret"},
		},
		{
			details: vault + ",VAULT_AUTH_METHOD=Kubernetes,VAULT_AUTH_KUBERNETES_ROLE=r,VAULT_BACKEND_PATH=/rook/," +
				"VAULT_BACKEND=kv-v2,VAULT_SKIP_VERIFY=True,VAULT_NAMESPACE=a/b/,VAULT_CACERT=ca",
			want: KMS{
				Provider: Vault, Address: "https://v:8200", Path: "rook", KVVersion: 2, Role: "r", AuthPath: "kubernetes",
				SkipVerify: true, Namespace: "a/b", CASecret: "ca",
			},
		},
		{
			details: vault + ",VAULT_TOKEN=hvs.secret,VAULT_SECRET_ENGINE=transit", token: "t",
			want:    KMS{Provider: Vault, Address: "https://v:8200", TokenSecret: "t", Path: "secret"},
			ignored: []string{"VAULT_SECRET_ENGINE", "VAULT_TOKEN"},
		},
		{
			details: "KMS_PROVIDER=kmip,KMIP_ENDPOINT=k:5696,READ_TIMEOUT=30", token: "t",
			want: KMS{Provider: KMIP, Address: "k:5696", TokenSecret: "t", TimeoutSeconds: 40},
		},
		{
			details: "KMS_PROVIDER=azure-kv,AZURE_VAULT_URL=https://a,AZURE_TENANT_ID=t,AZURE_CLIENT_ID=c," +
				"AZURE_CERT_SECRET_NAME=s,AZURE_ENVIRONMENT=AzureUSGovernment",
			want: KMS{
				Provider: Azure, Address: "https://a", TenantID: "t", ClientID: "c", CertSecret: "s",
				TokenURL: "https://login.microsoftonline.us/",
			},
		},
		{
			details: "KMS_PROVIDER=ibmkeyprotect,IBM_KP_SERVICE_INSTANCE_ID=i,IBM_BASE_URL=https://eu", token: "t",
			want: KMS{
				Provider: IBM, Address: "https://eu", TokenSecret: "t", InstanceID: "i",
				TokenURL: "https://iam.cloud.ibm.com/oidc/token",
			},
		},
	} {
		g := NewWithT(t)
		kms, ignored, err := ParseKMS(details(c.details), c.token)
		g.Expect(err).NotTo(HaveOccurred(), c.details)
		g.Expect(kms).To(Equal(c.want), c.details)
		g.Expect(ignored).To(Equal(c.ignored), c.details)
	}
}

func TestParseKMSNamesTheFieldAndHidesTheValue(t *testing.T) {
	const vault = "KMS_PROVIDER=vault,VAULT_ADDR=https://v"
	for _, c := range [][3]string{
		{"", "t", "KMS_PROVIDER must be"},
		{"KMS_PROVIDER=SECRET", "t", "KMS_PROVIDER must be"},
		{"KMS_PROVIDER=vault,VAULT_ADDR=https://me:SECRET@v", "t", "VAULT_ADDR must be a URL"},
		{"KMS_PROVIDER=vault,VAULT_ADDR=v:8200", "t", "VAULT_ADDR must be a URL"},
		{vault, "", "tokenSecretName must name"},
		{vault + ",VAULT_AUTH_METHOD=approle", "", "VAULT_AUTH_METHOD must be"},
		{vault + ",VAULT_AUTH_METHOD=kubernetes", "", "VAULT_AUTH_KUBERNETES_ROLE is required"},
		{vault + ",VAULT_CLIENT_CERT=c,VAULT_CLIENT_KEY=-----BEGIN SECRET", "t", "VAULT_CLIENT_KEY must be the name"},
		{vault + ",VAULT_CLIENT_CERT=c", "t", "must be set together"},
		{vault + ",VAULT_SKIP_VERIFY=yes", "t", "VAULT_SKIP_VERIFY must be"},
		{"KMS_PROVIDER=kmip,KMIP_ENDPOINT=k", "t", "KMIP_ENDPOINT must be"},
		{"KMS_PROVIDER=ibmkeyprotect", "t", "IBM_KP_SERVICE_INSTANCE_ID is required"},
	} {
		g := NewWithT(t)
		kms, _, err := ParseKMS(details(c[0]), c[1])
		g.Expect(err).To(MatchError(ContainSubstring(c[2])), c[0])
		g.Expect(err.Error()).NotTo(ContainSubstring("SECRET"))
		g.Expect(json.Marshal(kms)).NotTo(ContainSubstring("SECRET"))
	}
}

func TestNextKey(t *testing.T) {
	g := NewWithT(t)
	old := NewKey()
	next := NextKey(old, "seed")
	g.Expect(IsKey(old) && IsKey(next)).To(BeTrue())
	g.Expect(Rotated(next, "seed")).To(BeTrue())
	g.Expect(Rotated(old, "seed") || Rotated(next, "other")).To(BeFalse())
	g.Expect(NextKey(NewKey(), "seed")[16:]).NotTo(Equal(next[16:]))
	g.Expect(NextKey(old, "other")[16:]).NotTo(Equal(next[16:]))
	// An operator upgrade in the middle of a rotation must not change the key.
	g.Expect(NextKey("old", "seed")).To(HavePrefix("9Z0t9mwhXcpjqXVtqwzS7kglzpGMTfthsj8IjAdf"))
}
