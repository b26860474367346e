package v1

import (
	"net/netip"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// NetworkSpec describes how daemons and clients reach each other.
type NetworkSpec struct {
	// Provider is empty for the pod network, host or multus.
	// +kubebuilder:validation:Enum="";host;multus
	// +nullable
	Provider string `json:"provider,omitempty"`
	// HostNetwork is the older way to say provider: host.
	HostNetwork bool `json:"hostNetwork,omitempty"`
	// Selectors name the Multus attachments for the public and cluster networks.
	// +nullable
	Selectors map[string]string `json:"selectors,omitempty"`
	// +nullable
	AddressRanges *AddressRanges `json:"addressRanges,omitempty"`
	// +nullable
	Connections ConnectionsSpec `json:"connections,omitzero"`
	// IPFamily is the family that daemons bind to; IPv4 if empty.
	// +kubebuilder:validation:Enum=IPv4;IPv6
	// +nullable
	IPFamily string `json:"ipFamily,omitempty"`
	// DualStack binds to both families.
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

// AddressRanges picks the interfaces that daemons bind to on a host or Multus network.
type AddressRanges struct {
	// Public carries client traffic.
	Public []CIDR `json:"public,omitempty"`
	// Cluster carries replication between OSDs.
	Cluster []CIDR `json:"cluster,omitempty"`
}

// ConnectionsSpec sets up Ceph's wire protocol.
type ConnectionsSpec struct {
	// Encryption encrypts all traffic.
	// +nullable
	Encryption Switch `json:"encryption,omitzero"`
	// Compression compresses traffic between OSDs.
	// +nullable
	Compression Switch `json:"compression,omitzero"`
	// RequireMsgr2 closes the port of the version 1 protocol.
	RequireMsgr2 bool `json:"requireMsgr2,omitempty"`
}

// Switch turns a feature on.
type Switch struct {
	Enabled bool `json:"enabled,omitempty"`
}

// MultiClusterServiceSpec exports the daemons' Services to other Kubernetes clusters.
type MultiClusterServiceSpec struct {
	Enabled bool `json:"enabled,omitempty"`
	// ClusterID is this Kubernetes cluster's name among them.
	ClusterID string `json:"clusterID,omitempty"`
}

// OnHost reports whether daemons are to use the nodes' network.
func (n *NetworkSpec) OnHost() bool {
	return n.Provider == "host" || n.HostNetwork
}

// V2Only reports whether the version 1 protocol is closed. It can neither encrypt nor compress.
func (n *NetworkSpec) V2Only() bool {
	return n.Connections.RequireMsgr2 || n.Connections.Encryption.Enabled || n.Connections.Compression.Enabled
}

// IPv6 reports whether daemons bind to that family.
func (n *NetworkSpec) IPv6() bool { return n.IPFamily == "IPv6" }

// Ranges parses those for the public network, and those for the cluster network. What is malformed is left out.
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
			if prefix, err := netip.ParsePrefix(string(text)); err != nil {
				errs = append(errs, field.Invalid(at.Child("addressRanges", name).Index(i), text, "write a range such as 192.0.2.0/24"))
			} else if n.OnHost() && !n.DualStack && prefix.Addr().Is6() != n.IPv6() {
				errs = append(errs, field.Invalid(at.Child("addressRanges", name).Index(i), text, "it is not of the family that network.ipFamily names; change one of the two"))
			}
		}
	}
	ranges := ptr.Deref(n.AddressRanges, AddressRanges{})
	check("public", ranges.Public)
	check("cluster", ranges.Cluster)
	return errs
}

// KernelMode is the option without which the kernel's clients would speak the version 1 protocol; "" if they may.
func (n *NetworkSpec) KernelMode() string {
	switch {
	case n.Connections.Encryption.Enabled:
		return "ms_mode=secure"
	case n.V2Only():
		return "ms_mode=prefer-crc"
	default:
		return ""
	}
}
