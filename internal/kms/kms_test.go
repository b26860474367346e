package kms

import (
	"context"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/kms/request"
)

const ourFSID = "fsid-a"

// certificate is self-signed, and serves as the authority, the server's certificate and the client's certificate.
var certificate = sync.OnceValues(func() (certPEM, keyPEM string) {
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	return selfSigned(key)
})

func selfSigned(key crypto.Signer) (certPEM, keyPEM string) {
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "test"}, IsCA: true, BasicConstraintsValid: true,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		DNSNames:    []string{"kms.test"},
		KeyUsage:    x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature | x509.KeyUsageKeyEncipherment,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	der, _ := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, _ := x509.MarshalPKCS8PrivateKey(key)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})),
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))
}

// files writes files, given as name and content in turn, to a new directory.
func files(t *testing.T, namesAndContents ...string) string {
	dir := t.TempDir()
	for i := 0; i < len(namesAndContents); i += 2 {
		err := os.WriteFile(filepath.Join(dir, namesAndContents[i]), []byte(namesAndContents[i+1]), 0o700)
		NewWithT(t).Expect(err).To(Succeed())
	}
	return dir
}

// again returns the store that the next pod would have.
func (s *Store) again() *Store { return &Store{KMS: s.KMS, FSID: s.FSID, Dir: s.Dir, client: s.client} }

func errorOf(_ Entry, err error) error { return err }

// expectKeyRules checks the rules that hold for every KMS that finds a key by Rook's name. putAsRook stores a key in
// the way that Rook does, and getAsRook reads a key in that way.
func expectKeyRules(t *testing.T, s *Store, putAsRook func(pvc, key string), getAsRook func(pvc string) string) {
	g, ctx := NewWithT(t), t.Context()
	g.Expect(errorOf(s.Fetch(ctx, "new"))).To(MatchError(ContainSubstring("there is no such key")))
	created, err := s.Create(ctx, "new")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(request.IsKey(created.Key)).To(BeTrue())
	g.Expect(s.again().Create(ctx, "new")).To(Equal(created))
	g.Expect(s.again().Fetch(ctx, "new")).To(Equal(created))

	other := s.again()
	other.FSID = "fsid-b"
	g.Expect(errorOf(other.Create(ctx, "new"))).To(MatchError(ContainSubstring("cluster fsid-a has stored")))
	g.Expect(errorOf(other.Fetch(ctx, "new"))).To(MatchError(ContainSubstring("cluster fsid-a has stored")))
	g.Expect(getAsRook("new")).To(Equal(created.Key))

	rooks := request.NewKey()
	putAsRook("old", rooks)
	g.Expect(errorOf(s.Create(ctx, "old"))).To(MatchError(ContainSubstring("Rook or an administrator")))
	old, err := s.Fetch(ctx, "old")
	g.Expect(old.Key, err).To(Equal(rooks))

	next := request.NewKey()
	if err := s.Replace(ctx, "old", old, next); !s.KMS.CanRotate() {
		g.Expect(err).To(HaveOccurred())
		next = rooks
	} else {
		g.Expect(err).NotTo(HaveOccurred())
	}
	g.Expect(getAsRook("old")).To(Equal(next))
}

// mock serves a handler, and returns a client that connects to nothing else, whatever a URL says.
func mock(t *testing.T, handler http.Handler) *http.Client {
	server := httptest.NewTLSServer(handler)
	t.Cleanup(server.Close)
	return &http.Client{Transport: &http.Transport{
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
		DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return (&net.Dialer{}).DialContext(ctx, network, server.Listener.Addr().String())
		},
	}}
}

func reply(w http.ResponseWriter, code int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_, _ = io.WriteString(w, body)
}

func toJSON[T any](value T) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// The mock follows the Key Vault REST API and the Microsoft identity platform. Azure itself has not been run.
func TestAzureMock(t *testing.T) {
	g, secrets, mux := NewWithT(t), map[string]string{}, http.NewServeMux()
	const login = "https://login.test/tenant"
	mux.HandleFunc("GET /tenant/v2.0/.well-known/openid-configuration", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, 200, toJSON(map[string]string{
			"token_endpoint": login + "/token", "authorization_endpoint": login + "/authorize", "issuer": login + "/v2.0",
		}))
	})
	mux.HandleFunc("POST /tenant/token", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("client_id") != "client" || r.FormValue("client_assertion") == "" {
			reply(w, 400, `{"error":"unauthorized_client","error_description":"AADSTS700016: Not found. Trace ID: 1"}`)
			return
		}
		reply(w, 200, `{"token_type":"Bearer","expires_in":3599,"access_token":"access"}`)
	})
	mux.HandleFunc("/secrets/", func(w http.ResponseWriter, r *http.Request) {
		name := strings.Split(r.URL.Path, "/")[2]
		var body struct{ Value string }
		switch {
		case r.Header.Get("Authorization") != "Bearer access":
			w.Header().Set("WWW-Authenticate", `Bearer authorization="`+login+`", resource="https://vault.test"`)
			reply(w, 401, `{"error":{"code":"Unauthorized","message":"Request is missing a Bearer token."}}`)
		case strings.HasSuffix(name, "forbidden"):
			reply(w, 403, `{"error":{"code":"Forbidden","message":"Caller is not authorized."}}`)
		case r.Method == http.MethodPut && json.NewDecoder(r.Body).Decode(&body) == nil:
			secrets[name] = body.Value
			fallthrough
		case secrets[name] != "":
			reply(w, 200, toJSON(map[string]string{"value": secrets[name]}))
		default:
			reply(w, 404, `{"error":{"code":"SecretNotFound","message":"A secret was not found."}}`)
		}
	})
	cert, key := certificate()
	s := &Store{FSID: ourFSID, Dir: files(t, request.CertFile, cert+key), client: mock(t, mux), KMS: request.KMS{
		Provider: request.Azure, Address: "https://ours.vault.test", TokenURL: "https://login.test/",
		TenantID: "tenant", ClientID: "client", CertSecret: "cert",
	}}
	expectKeyRules(t, s, func(pvc, key string) {
		secrets[request.KeyName(pvc)] = toJSON(map[string]string{request.KeyName(pvc): key})
	}, func(pvc string) string {
		var fields map[string]string
		g.Expect(json.Unmarshal([]byte(secrets[request.KeyName(pvc)]), &fields)).To(Succeed())
		return fields[request.KeyName(pvc)]
	})
	g.Expect(errorOf(s.Create(t.Context(), "forbidden"))).
		To(MatchError(HaveSuffix("Forbidden: Caller is not authorized.")))
	s = s.again()
	s.KMS.ClientID = "stranger"
	g.Expect(errorOf(s.Fetch(t.Context(), "new"))).To(MatchError(HaveSuffix("the login failed: AADSTS700016: Not found.")))
}

// The mock follows the Key Protect API and the IAM Identity API. IBM Cloud itself has not been run.
func TestIBMMock(t *testing.T) {
	g, keys, mux := NewWithT(t), map[string]ibmKey{}, http.NewServeMux()
	refuse := func(w http.ResponseWriter, code int, message string) {
		reply(w, code, `{"metadata":{"collectionTotal":1},"resources":[{"errorMsg":"`+message+`"}]}`)
	}
	mux.HandleFunc("POST /identity/token", func(w http.ResponseWriter, r *http.Request) {
		if apiKey := r.FormValue("apikey"); apiKey != "api-key" {
			reply(w, 400, `{"errorCode":"BXNIM0415E","errorMessage":"The API key `+apiKey+` could not be found."}`)
			return
		}
		reply(w, 200, `{"access_token":"access","expires_in":3600,"expiration":`+toJSON(time.Now().Unix()+3600)+`}`)
	})
	mux.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		var body ibmKeys
		key, found := keys[strings.TrimPrefix(r.URL.Path, "/api/v2/keys/")]
		switch {
		case r.Header.Get("Authorization") != "Bearer access" || r.Header.Get("bluemix-instance") != "instance":
			refuse(w, 401, "Unauthorized: no access to this instance")
		case r.Method == http.MethodGet && found:
			reply(w, 200, toJSON(ibmKeys{Resources: []ibmKey{key}}))
		case r.Method == http.MethodGet:
			refuse(w, 404, "Not Found: Key could not be retrieved")
		case json.NewDecoder(r.Body).Decode(&body) != nil || body.Metadata.Total != 1 || !body.Resources[0].Extractable:
			refuse(w, 400, "Bad Request")
		default:
			keys[body.Resources[0].Aliases[0]] = body.Resources[0]
			reply(w, 201, `{"resources":[{"id":"1"}]}`)
		}
	})
	s := &Store{FSID: ourFSID, Dir: files(t, request.TokenFile, "api-key\n"), client: mock(t, mux), KMS: request.KMS{
		Provider: request.IBM, Address: "https://kms.test", TokenURL: "https://iam.test/oidc/token",
		InstanceID: "instance", TokenSecret: "token",
	}}
	expectKeyRules(t, s, func(pvc, key string) { keys[pvc] = ibmKey{Name: pvc, Payload: key} },
		func(pvc string) string { return keys[pvc].Payload })

	s = s.again()
	s.KMS.InstanceID = "other"
	g.Expect(errorOf(s.Create(t.Context(), "x"))).
		To(MatchError(HaveSuffix("401: Unauthorized: no access to this instance")))
	s = s.again()
	s.Dir = files(t, request.TokenFile, "wrong-key")
	g.Expect(errorOf(s.Fetch(t.Context(), "new"))).To(MatchError(HaveSuffix("The API key [hidden] could not be found.")))
	s = s.again()
	s.Dir = t.TempDir()
	g.Expect(errorOf(s.Fetch(t.Context(), "new"))).
		To(MatchError(HaveSuffix("Secret token is missing, or has no key IBM_KP_SERVICE_API_KEY")))
}

// flaky is a KMS without check-and-set, whose writes can time out and arrive later.
type flaky struct {
	entry Entry
	// timeOut makes writes wait in late.
	timeOut bool
	late    []Entry
	readErr error
}

func (f *flaky) get(context.Context, string) (Entry, error) {
	if f.readErr == nil && f.entry.Key == "" {
		return Entry{}, errNoKey
	}
	return f.entry, f.readErr
}

func (f *flaky) put(_ context.Context, _ string, e Entry) error {
	if f.timeOut {
		f.late = append(f.late, e)
		return errors.New("write tcp 10.0.0.1:40000->10.0.0.2:8200: timeout\nwhile sending " + e.Key)
	}
	f.entry = e
	return nil
}

func TestCreateWritesNothingAfterAFailedRead(t *testing.T) {
	g, f := NewWithT(t), &flaky{readErr: errors.New("sealed")}
	s := &Store{FSID: ourFSID, provider: f}
	g.Expect(errorOf(s.Create(t.Context(), "pvc"))).To(MatchError(HaveSuffix("sealed")))
	g.Expect(f.entry).To(BeZero())

	f.readErr, f.timeOut = nil, true
	g.Expect(errorOf(s.Create(t.Context(), "pvc"))).
		To(MatchError(HaveSuffix(": write tcp 10.0.0.2:8200: timeout while sending [hidden]")))
}
