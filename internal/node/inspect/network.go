package inspect

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/rookery-io/rookery/internal/node/probe"
)

// Listeners are the addresses at which a node answers other nodes.
type Listeners struct {
	// Probes has the probe's addresses, and MTUs the MTU of their interface, by network.
	Probes map[string][]netip.AddrPort `json:"probes"`
	MTUs   map[string]int              `json:"mtus"`
	Clock  netip.AddrPort              `json:"clock"`
}

// Peer is another node to test.
type Peer struct {
	Node    string         `json:"node"`
	Targets []probe.Target `json:"targets"`
	// Clock is the zero value if the peer's clock is not to be read.
	Clock netip.AddrPort `json:"clock,omitzero"`
}

// PeerResult is the outcome of the test of a Peer.
type PeerResult struct {
	Node string `json:"node"`
	// Failures describes the targets that cannot be reached.
	Failures []string `json:"failures,omitempty"`
	// Offset is how far the peer's clock is ahead of this node's clock. It is nil if the clock was not read.
	Offset *Offset `json:"offset,omitempty"`
}

// listen answers probes on each network, and tells the time on the first network.
func listen(ctx context.Context, request probe.Request, podIPs []string, now func() time.Time) (Listeners, error) {
	if len(request.Networks) == 0 || (!request.IPv4 && !request.IPv6) {
		return Listeners{}, errors.New("was given no network to listen on")
	}
	probes, err := probe.Listen(ctx, request, podIPs)
	if err != nil {
		return Listeners{}, err
	}
	listeners := Listeners{Probes: probes, MTUs: map[string]int{}}
	for network, addresses := range probes {
		listeners.MTUs[network] = mtuOf(addresses[0].Addr())
	}
	first := probes[request.Networks[0].Network][0].Addr()
	listeners.Clock, err = probe.Serve(ctx, first, func(conn net.Conn) { tellTime(conn, now) })
	return listeners, err
}

// mtuOf returns the MTU of the interface that has an address, or 0 if no interface has the address.
func mtuOf(address netip.Addr) int {
	interfaces, _ := net.Interfaces()
	for _, candidate := range interfaces {
		prefixes, _ := candidate.Addrs()
		for _, prefix := range prefixes {
			if strings.HasPrefix(prefix.String(), address.String()+"/") {
				return candidate.MTU
			}
		}
	}
	return 0
}

// testPeers reads the clocks after the probes have ended, because the probes' traffic would lengthen the round trips.
func testPeers(ctx context.Context, peers []Peer) []PeerResult {
	results := make([]PeerResult, len(peers))
	var running sync.WaitGroup
	for i, peer := range peers {
		running.Go(func() { results[i] = PeerResult{Node: peer.Node, Failures: probe.Check(ctx, peer.Targets)} })
	}
	running.Wait()
	for i, peer := range peers {
		if peer.Clock.IsValid() {
			running.Go(func() { results[i].Offset = readClock(ctx, peer.Clock) })
		}
	}
	running.Wait()
	return results
}
