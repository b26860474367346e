package v1

// NetworkSpec describes how daemons and clients reach each other.
type NetworkSpec struct {
	// Provider is empty for the pod network, host or multus.
	// +kubebuilder:validation:Enum="";host;multus
	// +optional
	// +nullable
	Provider string `json:"provider,omitempty"`
	// HostNetwork is the older way to say provider: host.
	// +optional
	HostNetwork bool `json:"hostNetwork,omitempty"`
	// Selectors name the Multus attachments for the public and cluster networks.
	// +optional
	// +nullable
	Selectors map[string]string `json:"selectors,omitempty"`
	// +optional
	// +nullable
	AddressRanges *AddressRanges `json:"addressRanges,omitempty"`
	// +optional
	// +nullable
	Connections ConnectionsSpec `json:"connections,omitzero"`
	// IPFamily is the family that daemons bind to; IPv4 if empty.
	// +kubebuilder:validation:Enum=IPv4;IPv6
	// +optional
	// +nullable
	IPFamily string `json:"ipFamily,omitempty"`
	// DualStack binds to both families.
	// +optional
	DualStack bool `json:"dualStack,omitempty"`
	// +optional
	MultiClusterService MultiClusterServiceSpec `json:"multiClusterService,omitzero"`
}

// CIDR is an address range, such as 192.0.2.0/24.
// +kubebuilder:validation:Pattern=`^[0-9a-fA-F:.]{2,}\/[0-9]{1,3}$`
type CIDR string

// AddressRanges picks the interfaces that daemons bind to on a host or Multus network.
type AddressRanges struct {
	// Public carries client traffic.
	// +optional
	Public []CIDR `json:"public,omitempty"`
	// Cluster carries replication between OSDs.
	// +optional
	Cluster []CIDR `json:"cluster,omitempty"`
}

// ConnectionsSpec sets up Ceph's wire protocol.
type ConnectionsSpec struct {
	// Encryption encrypts all traffic.
	// +optional
	// +nullable
	Encryption Switch `json:"encryption,omitzero"`
	// Compression compresses traffic between OSDs.
	// +optional
	// +nullable
	Compression Switch `json:"compression,omitzero"`
	// RequireMsgr2 closes the port of the version 1 protocol.
	// +optional
	RequireMsgr2 bool `json:"requireMsgr2,omitempty"`
}

// Switch turns a feature on.
type Switch struct {
	// +optional
	Enabled bool `json:"enabled,omitempty"`
}

// MultiClusterServiceSpec exports the daemons' Services to other Kubernetes clusters.
type MultiClusterServiceSpec struct {
	// +optional
	Enabled bool `json:"enabled,omitempty"`
	// ClusterID is this Kubernetes cluster's name among them.
	// +optional
	ClusterID string `json:"clusterID,omitempty"`
}

// OnHost reports whether daemons are to use the nodes' network.
func (n *NetworkSpec) OnHost() bool {
	return n.Provider == "host" || n.HostNetwork
}
