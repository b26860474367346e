package rgwadmin

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"
)

func serve(t *testing.T, handler http.HandlerFunc) *Client {
	server := httptest.NewTLSServer(handler)
	t.Cleanup(server.Close)
	return &Client{
		Address:      netip.MustParseAddrPort(server.Listener.Addr().String()),
		Certificates: []string{Fingerprint(server.Certificate().Raw)},
		Keys:         NewKeys(),
	}
}

func TestTrustsOnlyTheStoresCertificate(t *testing.T) {
	g, c := NewWithT(t), serve(t, func(http.ResponseWriter, *http.Request) {})
	g.Expect(c.Ping(t.Context())).To(Succeed())
	c.Certificates = []string{"another"}
	g.Expect(c.Ping(t.Context())).To(MatchError(ContainSubstring("not one of the certificates configured")))
}

func TestABare404IsNotAbsence(t *testing.T) {
	NewWithT(t).Expect(serve(t, http.NotFound).BucketOwner(t.Context(), "b")).Error().To(HaveOccurred())
}

func TestWritesKeepWhatOthersSet(t *testing.T) {
	g, written := NewWithT(t), make(chan string, 1)
	c := serve(t, func(w http.ResponseWriter, req *http.Request) {
		reply := `{"data":{"user_id":"u","email":"u@example.com",
			"keys":[{"user":"u:sub","access_key":"SUB"},{"user":"u","access_key":"OLD"}]}}`
		if body, _ := io.ReadAll(req.Body); req.Method == http.MethodPut {
			written <- req.URL.RawQuery + " " + string(body)
		} else if req.URL.Query().Has("policy") {
			reply = `{"Id":"theirs","Statement":{"Sid":"theirs","Effect":"Deny"}}`
		}
		_, _ = io.WriteString(w, reply)
	})

	user, err := c.User(t.Context(), "u")
	g.Expect(err).NotTo(HaveOccurred())
	user.SetKeys(Keys{Access: "NEW", Secret: "hush"})
	g.Expect(c.SaveUser(t.Context(), user)).To(Succeed())
	g.Expect(<-written).To(And(HavePrefix("key=u {"), ContainSubstring("u@example.com"), ContainSubstring("SUB"),
		ContainSubstring("hush"), Not(ContainSubstring("OLD"))))

	g.Expect(c.SetAccess(t.Context(), "b", "u", true)).To(Succeed())
	g.Expect(<-written).To(ContainSubstring(`{"Id":"theirs","Statement":[{"Sid":"theirs","Effect":"Deny"},{"Sid":"u",`))
}
