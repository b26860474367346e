package v1

import (
	"net/netip"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// NetworkSpec configures how daemons and clients reach each other.
type NetworkSpec struct {
	// Provider is empty for the pod network, or host for the host network. multus is not supported.
	// +kubebuilder:validation:Enum="";host;multus
	// +nullable
	Provider string `json:"provider,omitempty"`
	// HostNetwork is an older way to write provider: host.
	HostNetwork bool `json:"hostNetwork,omitempty"`
	// Selectors names the Multus attachments for the public and cluster networks. Not supported.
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
	// DualStack binds the daemons to both IPv4 and IPv6. Not supported.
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

// AddressRanges selects the addresses that the daemons bind to on the host network.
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

// MultiClusterServiceSpec exports the daemons' Services to other Kubernetes clusters. Not supported.
type MultiClusterServiceSpec struct {
	Enabled bool `json:"enabled,omitempty"`
	// ClusterID is the name by which the other Kubernetes clusters know this cluster.
	ClusterID string `json:"clusterID,omitempty"`
}

// OnHost reports whether the daemons use the host network.
func (n *NetworkSpec) OnHost() bool { return n.Provider == "host" || n.HostNetwork }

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
			} else if n.OnHost() && !n.DualStack && prefix.Addr().Is6() != n.IPv6() {
				errs = append(errs, field.Invalid(at, text, "the range does not match network.ipFamily; change one of the two"))
			}
		}
	}
	ranges := ptr.Deref(n.AddressRanges, AddressRanges{})
	check("public", ranges.Public)
	check("cluster", ranges.Cluster)
	return errs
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
