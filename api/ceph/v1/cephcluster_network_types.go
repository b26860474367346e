package v1

import (
	"net/netip"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// NetworkSpec configures how daemons and clients reach each other.
type NetworkSpec struct {
	// Provider is empty for the pod network, host for the host network, or multus for the networks in selectors.
	// +kubebuilder:validation:Enum="";host;multus
	// +nullable
	Provider string `json:"provider,omitempty"`
	// HostNetwork is an older way to write provider: host.
	HostNetwork bool `json:"hostNetwork,omitempty"`
	// Selectors names a NetworkAttachmentDefinition for the key public, cluster or both, as NAMESPACE/NAME.
	// +nullable
	Selectors map[string]string `json:"selectors,omitempty"`
	// +nullable
	AddressRanges *AddressRanges `json:"addressRanges,omitempty"`
	// +nullable
	Connections ConnectionsSpec `json:"connections,omitzero"`
	// IPFamily is the IP family that the daemons bind to. Default: IPv4. It cannot change once there are mons.
	// +kubebuilder:validation:Enum=IPv4;IPv6
	// +nullable
	IPFamily string `json:"ipFamily,omitempty"`
	// DualStack binds the daemons to both IPv4 and IPv6, except the mons. Kernel clients cannot use such OSDs.
	DualStack           bool                    `json:"dualStack,omitempty"`
	MultiClusterService MultiClusterServiceSpec `json:"multiClusterService,omitzero"`

	// Ports is from an older release of Rook, and has no effect.
	// +nullable
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Ports *apiextensionsv1.JSON `json:"ports,omitempty"`
}

// CIDR is an address range, such as 192.0.2.0/24.
// +kubebuilder:validation:Pattern=`^[0-9a-fA-F:.]{2,}\/[0-9]{1,3}$`
type CIDR string

// AddressRanges selects the addresses that the daemons bind to on the host network or on a Multus network.
type AddressRanges struct {
	// Public lists the address ranges for client traffic.
	Public []CIDR `json:"public,omitempty"`
	// Cluster lists the address ranges for replication between OSDs.
	Cluster []CIDR `json:"cluster,omitempty"`
}

// ConnectionsSpec configures msgr, which is Ceph's network protocol.
type ConnectionsSpec struct {
	// Encryption encrypts every connection, and refuses clients that do not encrypt. It implies requireMsgr2.
	// +nullable
	Encryption Switch `json:"encryption,omitzero"`
	// Compression compresses the traffic between OSDs. It implies requireMsgr2.
	// +nullable
	Compression Switch `json:"compression,omitzero"`
	// RequireMsgr2 disables version 1 of the protocol. Kernel clients then need Linux 5.11 or later.
	RequireMsgr2 bool `json:"requireMsgr2,omitempty"`
}

// Switch enables a feature.
type Switch struct {
	Enabled bool `json:"enabled,omitempty"`
}

// MultiClusterServiceSpec gives mons and OSDs addresses that other Kubernetes clusters can reach.
type MultiClusterServiceSpec struct {
	Enabled bool `json:"enabled,omitempty"`
	// ClusterID is the name by which the other Kubernetes clusters know this cluster.
	ClusterID string `json:"clusterID,omitempty"`
}

// OnHost reports whether the daemons use the host network.
func (n *NetworkSpec) OnHost() bool { return n.Provider == "host" || n.HostNetwork }

// Exported reports whether mons and OSDs have the addresses of exported Services. On the host network they have none.
func (n *NetworkSpec) Exported() bool { return n.MultiClusterService.Enabled && !n.OnHost() }

// usesRanges reports whether the daemons choose their address on the public or cluster network from addressRanges.
func (n *NetworkSpec) usesRanges(network string) bool {
	return n.OnHost() || (n.Provider == providerMultus && strings.TrimSpace(n.Selectors[network]) != "")
}

// Addressing returns the fields that decide the daemons' addresses, without those that have no effect.
func (n *NetworkSpec) Addressing() *NetworkStatus {
	own := n.DeepCopy()
	a := &NetworkStatus{Provider: own.Provider, DualStack: own.DualStack}
	if n.OnHost() {
		a.Provider = "host"
	}
	if a.Provider == providerMultus {
		a.Selectors = own.Selectors
	}
	if public, cluster := n.Ranges(); a.Provider != "" && len(public)+len(cluster) > 0 {
		a.AddressRanges = own.AddressRanges
	}
	if n.Exported() {
		a.MultiClusterService = own.MultiClusterService
	}
	return a
}

// With returns a copy that has the addressing of a.
func (n *NetworkSpec) With(a *NetworkStatus) NetworkSpec {
	return NetworkSpec{
		Provider: a.Provider, Selectors: a.Selectors, AddressRanges: a.AddressRanges, DualStack: a.DualStack,
		MultiClusterService: a.MultiClusterService, Connections: n.Connections, IPFamily: n.IPFamily,
	}
}

// V2Only reports whether msgr version 1 is disabled. Version 1 supports neither encryption nor compression.
func (n *NetworkSpec) V2Only() bool {
	return n.Connections.RequireMsgr2 || n.Connections.Encryption.Enabled || n.Connections.Compression.Enabled
}

// IPv6 reports whether the daemons bind to IPv6 addresses.
func (n *NetworkSpec) IPv6() bool { return n.IPFamily == "IPv6" }

// Ranges returns the address ranges of the public and cluster networks. It skips malformed ranges.
func (n *NetworkSpec) Ranges() (public, cluster []netip.Prefix) {
	parse := func(ranges []CIDR) (prefixes []netip.Prefix) {
		for _, text := range ranges {
			if prefix, err := netip.ParsePrefix(string(text)); err == nil {
				prefixes = append(prefixes, prefix.Masked())
			}
		}
		return prefixes
	}
	ranges := ptr.Deref(n.AddressRanges, AddressRanges{})
	return parse(ranges.Public), parse(ranges.Cluster)
}

func (n *NetworkSpec) validate(at *field.Path) (errs field.ErrorList) {
	check := func(name string, ranges []CIDR) {
		for i, text := range ranges {
			at := at.Child("addressRanges", name).Index(i)
			if prefix, err := netip.ParsePrefix(string(text)); err != nil {
				errs = append(errs, field.Invalid(at, text, "write a range such as 192.0.2.0/24"))
			} else if n.usesRanges(name) && !n.DualStack && prefix.Addr().Is6() != n.IPv6() {
				errs = append(errs, field.Invalid(at, text, "the range does not match network.ipFamily; change one of the two"))
			}
		}
	}
	ranges := ptr.Deref(n.AddressRanges, AddressRanges{})
	check("public", ranges.Public)
	check("cluster", ranges.Cluster)
	public, cluster := n.Ranges()
	for name, prefixes := range map[string][]netip.Prefix{NetworkPublic: public, NetworkCluster: cluster} {
		ipv6 := slices.DeleteFunc(slices.Clone(prefixes), func(p netip.Prefix) bool { return p.Addr().Is4() })
		if n.DualStack && n.usesRanges(name) && len(prefixes) > 0 && (len(ipv6) == 0 || len(ipv6) == len(prefixes)) {
			errs = append(errs, field.Invalid(at.Child("addressRanges", name), prefixes[0].String(),
				"with dualStack, list both an IPv4 and an IPv6 range"))
		}
	}
	if export := n.MultiClusterService; export.Enabled && len(validation.IsDNS1123Label(export.ClusterID)) > 0 {
		errs = append(errs, field.Invalid(at.Child("multiClusterService", "clusterID"), export.ClusterID,
			"use this Kubernetes cluster's id in the cluster set, which has lower-case letters, digits and hyphens"))
	}
	return sortErrors(append(errs, n.validateMultus(at)...))
}

// KernelMode returns the option that makes kernel clients use msgr version 2, or "" if they may use version 1.
func (n *NetworkSpec) KernelMode() string {
	switch {
	case n.Connections.Encryption.Enabled:
		return "ms_mode=secure"
	case n.V2Only():
		return "ms_mode=prefer-crc"
	}
	return ""
}
