package identity

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/rookery-io/rookery/internal/ceph"
)

// The ports of Ceph's two wire protocols.
const (
	PortV1 = 6789
	PortV2 = 3300
)

// Mon is a member of the quorum. Its address is written into every mon's store.
type Mon struct {
	ID string     `json:"id"`
	IP netip.Addr `json:"ip"`
	// Node has at most a zone for a mon that can move with its store.
	Node   MonNode `json:"node"`
	V2Only bool    `json:"v2Only,omitempty"`
	// OnPVC is true if the mon's store is on a PVC.
	OnPVC bool `json:"onClaim,omitempty"`
	// Floating is true if the mon's store is on a DRBD device.
	Floating bool `json:"floating,omitempty"`
	// Exported is true if IP is the address that the mon's Service has in a set of Kubernetes clusters.
	Exported bool `json:"exported,omitempty"`
}

// MonOf converts an entry of the mon map. The IP is invalid if the mon uses neither of the usual ports.
func MonOf(entry ceph.MonEntry, v2Only bool) Mon {
	m, hasV1 := Mon{ID: entry.Name}, false
	for _, address := range entry.Public.All {
		at, err := netip.ParseAddrPort(address.Addr)
		if err == nil && (at.Port() == PortV1 || at.Port() == PortV2) {
			m.IP, hasV1 = at.Addr(), hasV1 || at.Port() == PortV1
		}
	}
	m.V2Only = v2Only || !hasV1
	return m
}

// OnHost reports whether the mon has its node's address, and not a Service's.
func (m Mon) OnHost() bool {
	address, err := netip.ParseAddr(m.Node.Address)
	return err == nil && address == m.IP
}

// Endpoint is the single address that clients are given.
func (m Mon) Endpoint() string {
	if m.V2Only {
		return netip.AddrPortFrom(m.IP, PortV2).String()
	}
	return netip.AddrPortFrom(m.IP, PortV1).String()
}

// MonNode is a mon's node, in the form that the ConfigMap stores.
type MonNode struct {
	Name     string `json:"Name"`
	Hostname string `json:"Hostname"`
	Address  string `json:"Address"`
	// Zone is set if the operator, and not the scheduler, has chosen the mon's zone.
	Zone string `json:"zone,omitempty"`
}

// Address is the mon's address in Ceph's syntax.
func (m Mon) Address() string {
	if m.V2Only {
		return "[v2:" + m.Endpoint() + "]"
	}
	return fmt.Sprintf("[v2:%s,v1:%s]", netip.AddrPortFrom(m.IP, PortV2), netip.AddrPortFrom(m.IP, PortV1))
}

// Mons are all members, in the order of their ids.
type Mons []Mon

// Host is the value of Ceph's mon_host option.
func (mons Mons) Host() string { return mons.Join(",", Mon.Address) }

// Find returns the mon with an id, or nil.
func (mons Mons) Find(id string) *Mon {
	if i := slices.IndexFunc(mons, func(m Mon) bool { return m.ID == id }); i >= 0 {
		return &mons[i]
	}
	return nil
}

// Join renders each mon and joins the results.
func (mons Mons) Join(separator string, render func(Mon) string) string {
	parts := make([]string, len(mons))
	for i, m := range mons {
		parts[i] = render(m)
	}
	return strings.Join(parts, separator)
}

// IDs joins the mons' ids.
func (mons Mons) IDs(separator string) string {
	return mons.Join(separator, func(m Mon) string { return m.ID })
}

// ParseEndpoints reads a comma-separated list of ID=ADDRESS:PORT.
func ParseEndpoints(list string) (mons Mons, ok bool) {
	for entry := range strings.SplitSeq(list, ",") {
		id, endpoint, _ := strings.Cut(strings.TrimSpace(entry), "=")
		address, err := netip.ParseAddrPort(endpoint)
		knownPort := address.Port() == PortV1 || address.Port() == PortV2
		if err != nil || address.Addr().Zone() != "" || !knownPort || mons.Find(id) != nil {
			return nil, false
		}
		mons = append(mons, Mon{ID: id, IP: address.Addr(), V2Only: address.Port() == PortV2})
	}
	return mons, true
}

// Endpoints is the inverse of ParseEndpoints.
func (mons Mons) Endpoints() string {
	return mons.Join(",", func(m Mon) string { return m.ID + "=" + m.Endpoint() })
}
