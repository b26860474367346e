package probe

import (
	"io"
	"net"
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"
)

func TestCheckTellsTheCausesApart(t *testing.T) {
	g := NewWithT(t)
	bound, err := Listen(t.Context(), Request{Name: "a", IPv4: true, Networks: []Selection{{Network: "public"}}},
		[]string{"::1", "127.0.0.1"})
	g.Expect(err).NotTo(HaveOccurred())
	check := func(name string, at netip.AddrPort) []string {
		return Check(t.Context(), []Target{{What: "the peer", Address: at, Probe: name}})
	}
	g.Expect(check("a", bound["public"][0])).To(BeEmpty())
	g.Expect(check("b", bound["public"][0])).To(ConsistOf(HaveSuffix("something else answers at that address")))

	onlyGreets, err := (&net.ListenConfig{}).Listen(t.Context(), "tcp", "127.0.0.1:0")
	g.Expect(err).NotTo(HaveOccurred())
	go func() {
		if conn, err := onlyGreets.Accept(); err == nil {
			_, _ = io.WriteString(conn, "a")
			_, _ = io.Copy(io.Discard, conn)
		}
	}()
	at := netip.MustParseAddrPort(onlyGreets.Addr().String())
	g.Expect(check("a", at)).To(ConsistOf(HaveSuffix("the MTUs differ")))
	g.Expect(onlyGreets.Close()).To(Succeed())
	g.Expect(check("a", at)).To(ConsistOf(HaveSuffix("the connection is refused")))
}

func TestListenNamesWhatThePodLacks(t *testing.T) {
	limit := Limit{Ranges: []netip.Prefix{netip.MustParsePrefix("198.51.100.0/24")}, Source: "the spec"}
	for want, selection := range map[string]Selection{
		"has no interface absent":                       {Interface: "absent"},
		"in [198.51.100.0/24], which the spec requires": {Interface: "lo", Limits: []Limit{limit}},
		"has no IPv6 address":                           {},
	} {
		request := Request{IPv4: true, IPv6: true, Networks: []Selection{selection}}
		NewWithT(t).Expect(Listen(t.Context(), request, []string{"127.0.0.1"})).Error().To(MatchError(ContainSubstring(want)))
	}
}
