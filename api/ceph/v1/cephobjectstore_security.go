package v1

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// ObjectSecuritySpec configures TLS and the encryption of objects.
type ObjectSecuritySpec struct {
	// Ciphers lists the ciphers to offer for TLS 1.2 and earlier, by their OpenSSL names.
	// +kubebuilder:validation:MinItems=0
	// +kubebuilder:validation:MaxItems=1000
	Ciphers []string `json:"ciphers,omitempty"`
	// CipherSuites lists the cipher suites for TLS 1.3.
	// +kubebuilder:validation:MinItems=0
	// +kubebuilder:validation:MaxItems=1000
	CipherSuites []string `json:"cipherSuites,omitempty"`
	// TLSGroups lists the groups for the TLS key exchange. Ceph 20.2.4 and earlier ignore it.
	TLSGroups  []string    `json:"tlsGroups,omitempty"`
	SSLOptions *SSLOptions `json:"sslOptions,omitempty"`
	// KMS is the Vault with the keys that clients name in a request (SSE-KMS).
	// +nullable
	KMS KMSSpec `json:"kms,omitzero"`
	// S3 is the Vault in which the gateways create a key for each bucket (SSE-S3).
	// +nullable
	S3 KMSSpec `json:"s3,omitzero"`
	// +nullable
	KeyRotation KeyRotationSpec `json:"keyRotation,omitzero"`
}

// SSLOptions enables TLS versions and OpenSSL options. By default only TLS 1.2, TLS 1.3 and noCompression are on.
type SSLOptions struct {
	DefaultWorkarounds     *bool `json:"defaultWorkarounds,omitempty"`
	NoCompression          *bool `json:"noCompression,omitempty"`
	SingleDiffieHellmanUse *bool `json:"singleDiffieHellmanUse,omitempty"`
	SSLv2                  *bool `json:"sslv2,omitempty"`
	SSLv3                  *bool `json:"sslv3,omitempty"`
	TLSv10                 *bool `json:"tlsv1_0,omitempty"`
	TLSv11                 *bool `json:"tlsv1_1,omitempty"`
	TLSv12                 *bool `json:"tlsv1_2,omitempty"`
}

// ObjectAuthSpec configures other ways for clients to authenticate.
type ObjectAuthSpec struct {
	// +nullable
	Keystone *KeystoneSpec `json:"keystone,omitempty"`
}

// KeystoneSpec authenticates clients with Keystone, the OpenStack identity service.
type KeystoneSpec struct {
	// URL is Keystone's address, without the API version.
	URL string `json:"url"`
	// ServiceUserSecretName names the Secret with the gateways' own credentials.
	ServiceUserSecretName string `json:"serviceUserSecretName"`
	// AcceptedRoles lists the roles of which a client needs at least one.
	AcceptedRoles []string `json:"acceptedRoles"`
	// ImplicitTenants gives each project its own bucket names: true, false, or only for s3 or swift.
	ImplicitTenants string `json:"implicitTenants,omitempty"`
	// TokenCacheSize is the number of tokens that each gateway remembers.
	// +nullable
	TokenCacheSize *int64 `json:"tokenCacheSize,omitempty"`
	// RevocationInterval has no effect, because Ceph no longer has that option.
	// +nullable
	RevocationInterval *int64 `json:"revocationInterval,omitempty"`
}

// GatewayVault says how the gateways reach a Vault. The zero value means that they use none.
// +kubebuilder:object:generate=false
type GatewayVault struct {
	Address, Namespace string
	// Engine is kv or transit, and Prefix is the path of its API.
	Engine, Prefix string
	SkipVerify     bool
	// These fields name Secrets. Without a TokenSecret, Address is a Vault agent that adds the token.
	TokenSecret, CASecret, CertSecret, KeySecret string
	// Ignored lists the connection details that have no effect.
	Ignored []string
}

// Vaults parses the settings for SSE-KMS and for SSE-S3. No error contains a value, which may be a misplaced token.
func (s *ObjectSecuritySpec) Vaults() (kms, s3 GatewayVault, errs field.ErrorList) {
	at := field.NewPath("spec", "security")
	kms, errKMS := parseGatewayVault(at.Child("kms"), s.KMS, "kv", "transit")
	s3, errS3 := parseGatewayVault(at.Child("s3"), s.S3, "transit")
	return kms, s3, slices.Concat(errKMS, errS3)
}

func parseGatewayVault(at *field.Path, spec KMSSpec, engines ...string) (v GatewayVault, errs field.ErrorList) {
	unread := map[string]string{}
	for name, value := range spec.ConnectionDetails {
		if value = strings.TrimSpace(value); value != "" {
			unread[strings.ToUpper(strings.TrimSpace(name))] = value
		}
	}
	if len(unread) == 0 {
		return v, nil
	}
	take := func(name string) string { defer delete(unread, name); return unread[name] }
	check := func(ok bool, name, advice string) {
		if !ok {
			errs = append(errs, field.Invalid(at.Child("connectionDetails", name), field.OmitValueType{}, advice))
		}
	}
	secret := func(name string) string {
		value := take(name)
		check(value == "" || len(validation.IsDNS1123Subdomain(value)) == 0, name, "set the name of a Secret")
		return value
	}

	check(strings.EqualFold(take("KMS_PROVIDER"), "vault"), "KMS_PROVIDER", "the gateways can use only vault")
	v.Address, v.Namespace = strings.TrimRight(take("VAULT_ADDR"), "/"), take("VAULT_NAMESPACE")
	check(isWebURL(v.Address), "VAULT_ADDR", "write a URL such as https://vault.example.com:8200")
	v.Engine = strings.ToLower(take("VAULT_SECRET_ENGINE"))
	check(slices.Contains(engines, v.Engine), "VAULT_SECRET_ENGINE", "use "+strings.Join(engines, " or "))
	// As in Rook, the transit engine is always at /v1/transit, whatever VAULT_BACKEND_PATH says.
	if v.Prefix = "/v1/transit"; v.Engine == "kv" {
		v.Prefix = path.Join("/v1", cmp.Or(take("VAULT_BACKEND_PATH"), "secret"), "data")
		check(slices.Contains([]string{"", "v2", "kv-v2"}, strings.ToLower(take("VAULT_BACKEND"))), "VAULT_BACKEND",
			"the gateways can read only version 2 of the KV engine; use v2")
	}
	v.CASecret, v.CertSecret, v.KeySecret = secret("VAULT_CACERT"), secret("VAULT_CLIENT_CERT"), secret("VAULT_CLIENT_KEY")
	check((v.CertSecret == "") == (v.KeySecret == ""), "VAULT_CLIENT_CERT", "set this together with VAULT_CLIENT_KEY")
	var err error
	v.SkipVerify, err = strconv.ParseBool(strings.ToLower(cmp.Or(take("VAULT_SKIP_VERIFY"), "false")))
	check(err == nil, "VAULT_SKIP_VERIFY", "use true or false")

	v.TokenSecret = strings.TrimSpace(spec.TokenSecretName)
	if agent := strings.EqualFold(take("VAULT_AUTH_METHOD"), "agent"); agent == (v.TokenSecret != "") {
		errs = append(errs, field.Invalid(at.Child("tokenSecretName"), field.OmitValueType{},
			"either name a Secret with the key token, or set connectionDetails.VAULT_AUTH_METHOD to agent"))
	}
	for _, name := range sortedKeys(unread) {
		v.Ignored = append(v.Ignored, fmt.Sprint(at.Child("connectionDetails", name)))
	}
	return v, errs
}

func isWebURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" && u.User == nil
}

// These names become part of a Ceph option that uses spaces and colons as separators.
var opensslName = regexp.MustCompile(`^[A-Za-z0-9_.!+@=-]+$`)

func (s *ObjectSecuritySpec) validate(at *field.Path) field.ErrorList {
	_, _, errs := s.Vaults()
	lists := map[string][]string{"ciphers": s.Ciphers, "cipherSuites": s.CipherSuites, "tlsGroups": s.TLSGroups}
	for _, list := range sortedKeys(lists) {
		for i, entry := range lists[list] {
			for name := range strings.SplitSeq(entry, ":") {
				errs = append(errs, validateMatch(at.Child(list).Index(i), name, opensslName,
					"put one OpenSSL name in each entry")...)
			}
		}
	}
	return errs
}

func (s *ObjectStoreSpec) validateKeystone(at *field.Path) (errs field.ErrorList) {
	k := s.Auth.Keystone
	if k == nil {
		if ptr.Deref(s.Protocols.S3.AuthUseKeystone, false) {
			errs = append(errs, field.Required(at.Child("auth", "keystone"),
				"protocols.s3.authUseKeystone needs Keystone's address; set this field"))
		}
		return errs
	}
	at = at.Child("auth", "keystone")
	errs = validateRequired(at.Child("serviceUserSecretName"), k.ServiceUserSecretName,
		"set the name of the Secret with the gateways' credentials")
	if !isWebURL(strings.TrimSpace(k.URL)) {
		errs = append(errs, field.Invalid(at.Child("url"), field.OmitValueType{},
			"write a URL such as https://keystone.example.com:5000"))
	}
	if valid := []string{"true", "false", "s3", "swift"}; k.ImplicitTenants != "" &&
		!slices.Contains(valid, strings.ToLower(k.ImplicitTenants)) {
		errs = append(errs, field.NotSupported(at.Child("implicitTenants"), k.ImplicitTenants, valid))
	}
	for i, role := range k.AcceptedRoles {
		if strings.Contains(role, ",") {
			errs = append(errs, field.Invalid(at.Child("acceptedRoles").Index(i), role, "put one role in each entry"))
		}
	}
	return errs
}
