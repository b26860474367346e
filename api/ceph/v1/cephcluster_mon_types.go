package v1

import (
	"cmp"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// MonSpec configures the mons (Ceph monitors).
type MonSpec struct {
	// Count is the number of mons. Default: 3. The cluster works only while more than half of the mons run.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=9
	Count int32 `json:"count,omitempty"`
	// AllowMultiplePerNode lets mons share a node. Use it only for tests: losing that node can break the quorum.
	AllowMultiplePerNode bool `json:"allowMultiplePerNode,omitempty"`
	// FailureDomainLabel is a node label. Each mon runs on a node with a different value of the label.
	FailureDomainLabel string `json:"failureDomainLabel,omitempty"`
	// Zones lists the values of the failure domain label where mons may run. Each zone gets at most one mon.
	Zones          []MonZone           `json:"zones,omitempty"`
	StretchCluster *StretchClusterSpec `json:"stretchCluster,omitempty"`
	// VolumeClaimTemplate stores each mon's data on a PVC instead of under dataDirHostPath.
	// +kubebuilder:pruning:PreserveUnknownFields
	VolumeClaimTemplate *VolumeClaimTemplate `json:"volumeClaimTemplate,omitempty"`
	// ExternalMonIDs lists members of the quorum that run outside Kubernetes. Count does not include them.
	ExternalMonIDs []string         `json:"externalMonIDs,omitempty"`
	FloatingMon    *FloatingMonSpec `json:"floatingMon,omitempty"`

	// PreferredCount is from an older release of Rook, and has no effect.
	// +nullable
	PreferredCount int32 `json:"preferredCount,omitempty"`
}

// MonZone is a failure domain for mons.
type MonZone struct {
	// Name is the value of the failure domain label on the zone's nodes.
	Name string `json:"name,omitempty"`
	// Arbiter marks the tiebreaker zone of a stretch cluster, which has one mon and no OSD.
	Arbiter bool `json:"arbiter,omitempty"`
	// VolumeClaimTemplate overrides mon.volumeClaimTemplate in this zone.
	// +kubebuilder:pruning:PreserveUnknownFields
	VolumeClaimTemplate *VolumeClaimTemplate `json:"volumeClaimTemplate,omitempty"`
}

// StretchClusterSpec spreads a cluster over two data sites and a tiebreaker site.
type StretchClusterSpec struct {
	// FailureDomainLabel is the node label that names the site. Default: topology.kubernetes.io/zone.
	FailureDomainLabel string `json:"failureDomainLabel,omitempty"`
	// SubFailureDomain is the CRUSH type that separates replicas within a site. Default: host.
	SubFailureDomain string `json:"subFailureDomain,omitempty"`
	// Zones lists the two data sites and the tiebreaker site.
	// +nullable
	Zones []MonZone `json:"zones,omitempty"`
}

// FloatingMonSpec describes a mon that moves between two nodes on a DRBD device.
type FloatingMonSpec struct {
	// Name is the mon's one-letter id.
	// +kubebuilder:validation:Pattern=`^[a-z]$`
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1
	Name string `json:"name"`
	// ConfigMapName names the ConfigMap that describes the DRBD device.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	ConfigMapName string `json:"configmapName"`
}

// MonCount returns the desired number of mons, with the default applied.
func (s *ClusterSpec) MonCount() int { return int(cmp.Or(s.Mon.Count, 3)) }

// IsStretched reports whether the spec asks for a stretch cluster. A stretchCluster without zones does not.
func (m *MonSpec) IsStretched() bool {
	return m.StretchCluster != nil && len(m.StretchCluster.Zones) > 0
}

// AllZones lists the zones of the stretch cluster, or else the zones of the mons.
func (m *MonSpec) AllZones() []MonZone {
	if m.IsStretched() {
		return m.StretchCluster.Zones
	}
	return m.Zones
}

// ZoneLabel is the node label whose values are the zones.
func (m *MonSpec) ZoneLabel() string {
	label := m.FailureDomainLabel
	if m.IsStretched() {
		label = cmp.Or(m.StretchCluster.FailureDomainLabel, label)
	}
	return cmp.Or(label, corev1.LabelTopologyZone)
}

// ZoneType is the CRUSH type of a stretch cluster's zones, or "" for any other cluster.
func (m *MonSpec) ZoneType() string {
	if !m.IsStretched() {
		return ""
	}
	return path.Base(m.ZoneLabel())
}

// DataZones names the two zones of a stretch cluster that have OSDs.
func (m *MonSpec) DataZones() (names []string) {
	for _, zone := range m.AllZones() {
		if m.IsStretched() && !zone.Arbiter {
			names = append(names, zone.Name)
		}
	}
	return names
}

// ArbiterZone names the tiebreaker's zone in a stretch cluster, and is "" for any other cluster.
func (m *MonSpec) ArbiterZone() string {
	if i := slices.IndexFunc(m.AllZones(), func(z MonZone) bool { return z.Arbiter }); i >= 0 && m.IsStretched() {
		return m.AllZones()[i].Name
	}
	return ""
}

// TemplateFor returns the PVC template for the mons of a zone, or nil if they store their data on their nodes.
func (m *MonSpec) TemplateFor(zone string) *VolumeClaimTemplate {
	for _, z := range m.AllZones() {
		if z.Name == zone && z.VolumeClaimTemplate != nil {
			return z.VolumeClaimTemplate
		}
	}
	return m.VolumeClaimTemplate
}

// FloatingID is the id of the floating mon, or "" if the spec has none.
func (m *MonSpec) FloatingID() string { return cmp.Or(m.FloatingMon, &FloatingMonSpec{}).Name }
