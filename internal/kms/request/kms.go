package request

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// Provider is a value of KMS_PROVIDER.
type Provider string

// The providers.
const (
	Vault Provider = "vault"
	KMIP  Provider = "kmip"
	Azure Provider = "azure-kv"
	IBM   Provider = "ibmkeyprotect"
)

// KMS says how to reach a key management service. The zero value means that there is none.
type KMS struct {
	Provider Provider `json:"provider"`
	// Address is a URL or, for KMIP, a host and a port.
	Address    string `json:"address"`
	ServerName string `json:"serverName,omitempty"`
	// TimeoutSeconds limits the work on one key.
	TimeoutSeconds int `json:"timeoutSeconds,omitempty"`

	// These fields name Secrets.
	TokenSecret string `json:"tokenSecret,omitempty"`
	CASecret    string `json:"caSecret,omitempty"`
	CertSecret  string `json:"certSecret,omitempty"`
	KeySecret   string `json:"keySecret,omitempty"`

	// These fields are for Vault. KVVersion is 0 if it must be detected. Role is set for Kubernetes authentication.
	Namespace  string `json:"namespace,omitempty"`
	Path       string `json:"path,omitempty"`
	KVVersion  int    `json:"kvVersion,omitempty"`
	Role       string `json:"role,omitempty"`
	AuthPath   string `json:"authPath,omitempty"`
	SkipVerify bool   `json:"skipVerify,omitempty"`

	// These fields are for Azure Key Vault.
	TenantID string `json:"tenantID,omitempty"`
	ClientID string `json:"clientID,omitempty"`

	// InstanceID is for IBM Key Protect.
	InstanceID string `json:"instanceID,omitempty"`
	// TokenURL is where a pod logs in to Azure or to IBM Cloud.
	TokenURL string `json:"tokenURL,omitempty"`
}

// The files in InputDir that contain credentials.
const (
	TokenFile = "token"
	CAFile    = "ca"
	CertFile  = "cert"
	// PrivateKeyFile belongs to CertFile.
	PrivateKeyFile = "private-key"
)

// Credential is a key of a Secret that rookery-keys needs as a file.
type Credential struct{ Secret, Key, File string }

// Credentials lists the credentials of a KMS, with the keys that Rook reads them from.
func (k KMS) Credentials() []Credential {
	var all []Credential
	switch k.Provider {
	case Vault:
		all = []Credential{
			{k.TokenSecret, "token", TokenFile}, {k.CASecret, "cert", CAFile},
			{k.CertSecret, "cert", CertFile}, {k.KeySecret, "key", PrivateKeyFile},
		}
	case KMIP:
		all = []Credential{
			{k.TokenSecret, "CA_CERT", CAFile}, {k.TokenSecret, "CLIENT_CERT", CertFile},
			{k.TokenSecret, "CLIENT_KEY", PrivateKeyFile},
		}
	case Azure:
		all = []Credential{{k.CertSecret, "CLIENT_CERT", CertFile}}
	case IBM:
		all = []Credential{{k.TokenSecret, "IBM_KP_SERVICE_API_KEY", TokenFile}}
	}
	return slices.DeleteFunc(all, func(c Credential) bool { return c.Secret == "" })
}

// CanRotate reports whether the key can be replaced under its name. KMIP and IBM Key Protect cannot change a key.
func (k KMS) CanRotate() bool { return k.Provider != KMIP && k.Provider != IBM }

const field = "spec.security.kms"

var azureLogins = map[string]string{
	"azurepubliccloud":  "https://login.microsoftonline.com/",
	"azureusgovernment": "https://login.microsoftonline.us/",
	"azurechinacloud":   "https://login.chinacloudapi.cn/",
}

// ParseKMS reads spec.security.kms. It also returns the names of the settings that have no effect. No error contains a
// setting's value, which may be a misplaced credential. The provider is returned even with an error.
func ParseKMS(connectionDetails map[string]string, tokenSecret string) (k KMS, ignored []string, err error) {
	p := parser{unread: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(connectionDetails)) {
		if value := strings.TrimSpace(connectionDetails[name]); value != "" {
			p.unread[strings.ToUpper(strings.TrimSpace(name))] = value
		}
	}
	if k.TokenSecret = strings.TrimSpace(tokenSecret); len(p.unread) == 0 && k.TokenSecret == "" {
		return KMS{}, nil, nil
	}
	switch k.Provider = Provider(strings.ToLower(p.take("KMS_PROVIDER"))); k.Provider {
	case Vault:
		p.vault(&k)
	case KMIP:
		p.kmip(&k)
	case Azure:
		k.Address, k.TokenSecret = p.url("AZURE_VAULT_URL", ""), ""
		k.TenantID, k.ClientID = p.require("AZURE_TENANT_ID"), p.require("AZURE_CLIENT_ID")
		k.CertSecret = p.secret("AZURE_CERT_SECRET_NAME")
		p.check(k.CertSecret != "", "AZURE_CERT_SECRET_NAME", "is required")
		k.TokenURL = azureLogins[strings.ToLower(cmp.Or(p.take("AZURE_ENVIRONMENT"), "AzurePublicCloud"))]
		p.check(k.TokenURL != "", "AZURE_ENVIRONMENT", "must be AzurePublicCloud, AzureUSGovernment or AzureChinaCloud")
	case IBM:
		// Rook's documentation has the shorter names, and its code has the longer names.
		k.Address = p.url("IBM_KP_BASE_URL", p.url("IBM_BASE_URL", "https://us-south.kms.cloud.ibm.com"))
		k.TokenURL = p.url("IBM_KP_TOKEN_URL", p.url("IBM_TOKEN_URL", "https://iam.cloud.ibm.com/oidc/token"))
		k.InstanceID = p.require("IBM_KP_SERVICE_INSTANCE_ID")
	default:
		p.check(false, "KMS_PROVIDER", "must be vault, kmip, azure-kv or ibmkeyprotect")
		return KMS{}, nil, p.err
	}
	if k.Provider != Azure && k.Role == "" && len(validation.IsDNS1123Subdomain(k.TokenSecret)) > 0 {
		p.err = cmp.Or(p.err, errors.New(field+".tokenSecretName must name the Secret with the credentials for the KMS"))
	}
	return k, slices.Sorted(maps.Keys(p.unread)), p.err
}

// parser reads connection details, and keeps the first error.
type parser struct {
	unread map[string]string
	err    error
}

func (p *parser) vault(k *KMS) {
	k.Address, k.ServerName = p.url("VAULT_ADDR", ""), p.take("VAULT_TLS_SERVER_NAME")
	k.Namespace = strings.Trim(p.take("VAULT_NAMESPACE"), "/")
	k.Path = cmp.Or(strings.Trim(p.take("VAULT_BACKEND_PATH"), "/"), "secret")
	// Rook uses a KV engine whatever VAULT_SECRET_ENGINE says, and detects the version if VAULT_BACKEND is v1 or v2.
	if strings.EqualFold(p.unread["VAULT_SECRET_ENGINE"], "kv") {
		p.take("VAULT_SECRET_ENGINE")
	}
	k.KVVersion = map[string]int{"kv": 1, "kv-v2": 2}[strings.ToLower(p.take("VAULT_BACKEND"))]

	k.CASecret = p.secret("VAULT_CACERT")
	k.CertSecret, k.KeySecret = p.secret("VAULT_CLIENT_CERT"), p.secret("VAULT_CLIENT_KEY")
	p.check((k.CertSecret == "") == (k.KeySecret == ""), "VAULT_CLIENT_CERT", "and VAULT_CLIENT_KEY must be set together")
	p.check(p.take("VAULT_CAPATH") == "", "VAULT_CAPATH", "is not supported; use VAULT_CACERT")
	var err error
	k.SkipVerify, err = strconv.ParseBool(strings.ToLower(cmp.Or(p.take("VAULT_SKIP_VERIFY"), "false")))
	p.check(err == nil, "VAULT_SKIP_VERIFY", "must be true or false")

	// As in Rook, a token wins over VAULT_AUTH_METHOD.
	switch method := strings.ToLower(p.take("VAULT_AUTH_METHOD")); {
	case k.TokenSecret != "":
	case method == "kubernetes":
		k.Role = p.require("VAULT_AUTH_KUBERNETES_ROLE")
		k.AuthPath = cmp.Or(strings.Trim(p.take("VAULT_AUTH_MOUNT_PATH"), "/"), "kubernetes")
	default:
		p.check(method == "" || method == "token", "VAULT_AUTH_METHOD", "must be token or kubernetes")
	}
}

func (p *parser) kmip(k *KMS) {
	k.Address, k.ServerName = p.take("KMIP_ENDPOINT"), p.take("TLS_SERVER_NAME")
	_, _, err := net.SplitHostPort(k.Address)
	p.check(err == nil, "KMIP_ENDPOINT", "must be a host and a port, such as kmip.example.com:5696")
	for _, name := range []string{"READ_TIMEOUT", "WRITE_TIMEOUT"} {
		seconds, err := strconv.ParseUint(cmp.Or(p.take(name), "10"), 10, 8)
		p.check(err == nil, name, "must be a number of seconds up to 255")
		k.TimeoutSeconds += int(seconds)
	}
}

func (p *parser) take(name string) string {
	defer delete(p.unread, name)
	return p.unread[name]
}

func (p *parser) check(ok bool, name, problem string) {
	if !ok && p.err == nil {
		p.err = fmt.Errorf("%s.connectionDetails.%s %s", field, name, problem)
	}
}

func (p *parser) require(name string) string {
	p.check(p.unread[name] != "", name, "is required")
	return p.take(name)
}

func (p *parser) secret(name string) string {
	value := p.take(name)
	valid := value == "" || len(validation.IsDNS1123Subdomain(value)) == 0
	if p.check(valid, name, "must be the name of a Secret"); !valid {
		return ""
	}
	return value
}

func (p *parser) url(name, fallback string) string {
	value := strings.TrimRight(cmp.Or(p.take(name), fallback), "/")
	u, err := url.Parse(value)
	valid := err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" && u.User == nil
	if p.check(valid, name, "must be a URL that starts with https:// or http:// and contains no password"); !valid {
		return ""
	}
	return value
}
