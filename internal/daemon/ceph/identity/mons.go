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
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/kube"
)

// EndpointsConfigMap holds the mons' addresses and nodes.
const EndpointsConfigMap = "rook-ceph-mon-endpoints"

// The ports of Ceph's two wire protocols.
const (
	PortV1 = 6789
	PortV2 = 3300
)

// Mon is a member of the quorum. Its address is written into every mon's store, and its own store is on its node.
type Mon struct {
	ID   string     `json:"id"`
	IP   netip.Addr `json:"ip"`
	Node MonNode    `json:"node"`
}

// MonNode is a mon's node, in the form that the ConfigMap stores.
type MonNode struct {
	Name     string `json:"Name"`
	Hostname string `json:"Hostname"`
	Address  string `json:"Address"`
}

// Address is the mon's address in Ceph's syntax.
func (m Mon) Address() string {
	return fmt.Sprintf("[v2:%s,v1:%s]", netip.AddrPortFrom(m.IP, PortV2), netip.AddrPortFrom(m.IP, PortV1))
}

// Mons are all members, in the order of their ids.
type Mons []Mon

// Host is the value of Ceph's mon_host option.
func (mons Mons) Host() string { return mons.Join(",", Mon.Address) }

// Find returns the mon with an id; nil if there is none.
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

type mapping struct {
	Node map[string]MonNode `json:"node"`
}

var monID = regexp.MustCompile(`^[a-z]{1,4}$`)

// ParseMons reads the ConfigMap's data.
func ParseMons(data map[string]string) (Mons, error) {
	damaged := func(key string) error {
		return &DamagedError{fmt.Sprintf("the ConfigMap %s has no valid %q entry; restore it from a backup", EndpointsConfigMap, key)}
	}
	var nodes mapping
	if json.Unmarshal([]byte(data["mapping"]), &nodes) != nil {
		return nil, damaged("mapping")
	}
	var mons Mons
	for entry := range strings.SplitSeq(data["data"], ",") {
		id, endpoint, _ := strings.Cut(strings.TrimSpace(entry), "=")
		address, err := netip.ParseAddrPort(endpoint)
		if err != nil || address.Addr().Zone() != "" || !monID.MatchString(id) || mons.Find(id) != nil {
			return nil, damaged("data")
		}
		if nodes.Node[id].Hostname == "" {
			return nil, damaged("mapping")
		}
		mons = append(mons, Mon{ID: id, IP: address.Addr(), Node: nodes.Node[id]})
	}
	slices.SortFunc(mons, func(a, b Mon) int { return daemon.LetterIndex(a.ID) - daemon.LetterIndex(b.ID) })
	return mons, nil
}

// Locate reads what a connection needs from the cache alone. It reports false while the cluster has had no quorum.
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
