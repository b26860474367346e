package identity

import (
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// EndpointsConfigMap contains the mons' addresses and nodes.
const EndpointsConfigMap = "rook-ceph-mon-endpoints"

// The ports of Ceph's two wire protocols.
const (
	PortV1 = 6789
	PortV2 = 3300
)

// Mon is a member of the quorum. Its address is written into every mon's store.
type Mon struct {
	ID string     `json:"id"`
	IP netip.Addr `json:"ip"`
	// Node is empty for a mon that can move with its PVC.
	Node   MonNode `json:"node"`
	V2Only bool    `json:"v2Only,omitempty"`
	// OnClaim is true if the mon's store is on a PVC.
	OnClaim bool `json:"onClaim,omitempty"`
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

type mapping struct {
	// A mon that is not pinned to a node has null.
	Node map[string]*MonNode `json:"node"`
}

var monID = regexp.MustCompile(`^[a-z]{1,4}$`)

// ParseMons reads the ConfigMap's data.
func ParseMons(data map[string]string) (Mons, error) {
	const invalid = "ConfigMap " + EndpointsConfigMap + " has no valid %q entry; restore it from a backup"
	var nodes mapping
	if json.Unmarshal([]byte(data["mapping"]), &nodes) != nil {
		return nil, damaged(invalid, "mapping")
	}
	mons, ok := ParseEndpoints(data["data"])
	if !ok || slices.ContainsFunc(mons, func(m Mon) bool { return !monID.MatchString(m.ID) }) {
		return nil, damaged(invalid, "data")
	}
	for i := range mons {
		switch node, listed := nodes.Node[mons[i].ID]; {
		case listed && node == nil:
			mons[i].OnClaim = true
		case listed && node.Hostname != "":
			mons[i].Node = *node
		default:
			return nil, damaged(invalid, "mapping")
		}
	}
	slices.SortFunc(mons, func(a, b Mon) int { return scope.LetterIndex(a.ID) - scope.LetterIndex(b.ID) })
	return mons, nil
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

// Locate reads the connection details from the cache. It reports false until the cluster's first quorum.
func Locate(ctx context.Context, k *kube.Client, namespace string) (ceph.Target, bool, error) {
	secret, record := &corev1.Secret{}, &corev1.ConfigMap{}
	if found, err := k.Find(ctx, namespace, SecretName, secret); !found {
		return ceph.Target{}, false, err
	}
	if found, err := k.Find(ctx, namespace, EndpointsConfigMap, record); !found {
		return ceph.Target{}, false, err
	}
	id, err := parse(secret)
	if err != nil {
		return ceph.Target{}, false, err
	}
	mons, err := ParseMons(record.Data)
	return id.Target(mons), err == nil && !id.New, err
}
