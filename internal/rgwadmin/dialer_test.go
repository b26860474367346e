package rgwadmin

import (
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyAServiceIsReachedThroughTheDialer(t *testing.T) {
	g := NewWithT(t)
	gateway := httptest.NewServer(http.NotFoundHandler())
	defer gateway.Close()
	c := &Client{Address: netip.MustParseAddrPort(gateway.Listener.Addr().String())}
	ctx := WithDialer(t.Context(), func(namespace string, address netip.AddrPort) (net.Conn, error) {
		return nil, errors.New("dialed " + namespace + " " + address.String())
	})
	g.Expect(c.Ping(ctx)).To(Succeed())
	c.Namespace = "ceph"
	g.Expect(c.Ping(t.Context())).To(Succeed())
	g.Expect(c.Ping(ctx)).To(MatchError(HaveSuffix("dialed ceph " + c.Address.String())))
}
