package v1

import corev1 "k8s.io/api/core/v1"

// MonSpec describes the monitors.
type MonSpec struct {
	// Count is the number of mons; 0 means 3. More than half must run for the cluster to work.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=9
	Count int32 `json:"count,omitempty"`
	// AllowMultiplePerNode lets mons share a node, so that losing it can cost the quorum. For tests.
	AllowMultiplePerNode bool `json:"allowMultiplePerNode,omitempty"`
	// FailureDomainLabel is a node label; no two mons get the same value of it.
	FailureDomainLabel string `json:"failureDomainLabel,omitempty"`
	// Zones are the values of the failure domain label that mons may go to, one mon each.
	Zones          []MonZone           `json:"zones,omitempty"`
	StretchCluster *StretchClusterSpec `json:"stretchCluster,omitempty"`
	// VolumeClaimTemplate keeps each mon's store on a claim, not under dataDirHostPath.
	// +kubebuilder:pruning:PreserveUnknownFields
	VolumeClaimTemplate *VolumeClaimTemplate `json:"volumeClaimTemplate,omitempty"`
	// ExternalMonIDs are members of the quorum that run outside Kubernetes.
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
	// Arbiter marks the zone of a stretch cluster that only breaks ties.
	Arbiter bool `json:"arbiter,omitempty"`
	// VolumeClaimTemplate replaces the mons' template in this zone.
	// +kubebuilder:pruning:PreserveUnknownFields
	VolumeClaimTemplate *VolumeClaimTemplate `json:"volumeClaimTemplate,omitempty"`
}

// StretchClusterSpec spreads a cluster over two data sites and an arbiter.
type StretchClusterSpec struct {
	// FailureDomainLabel is the node label that names the site.
	FailureDomainLabel string `json:"failureDomainLabel,omitempty"`
	// SubFailureDomain is the CRUSH type that separates replicas within a site.
	SubFailureDomain string `json:"subFailureDomain,omitempty"`
	// Zones are the three sites.
	// +nullable
	Zones []MonZone `json:"zones,omitempty"`
}

// FloatingMonSpec describes a mon that moves between two nodes on replicated storage.
type FloatingMonSpec struct {
	// Name is the mon's one-letter id.
	// +kubebuilder:validation:Pattern=`^[a-z]$`
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1
	Name string `json:"name"`
	// ConfigMapName names the ConfigMap that describes the replicated device.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	ConfigMapName string `json:"configmapName"`
}

// MgrSpec describes the managers.
type MgrSpec struct {
	// Count is the number of mgrs; 0 means 1. One is active and the others stand by.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=5
	Count int32 `json:"count,omitempty"`
	// AllowMultiplePerNode lets mgrs share a node.
	AllowMultiplePerNode bool `json:"allowMultiplePerNode,omitempty"`
	// HostNetwork overrides the cluster's choice of network for the mgrs.
	HostNetwork *bool `json:"hostNetwork,omitempty"`
	// Modules are switched on or off. A module that is not listed is left as it is. The modules rook and k8sevents
	// are always disabled.
	// +nullable
	Modules []MgrModule `json:"modules,omitempty"`
}

// MgrModule is the wanted state of one mgr module.
type MgrModule struct {
	// Name is the module's name in `ceph mgr module ls`.
	Name     string            `json:"name,omitempty"`
	Enabled  bool              `json:"enabled,omitempty"`
	Settings MgrModuleSettings `json:"settings,omitzero"`
}

// MgrModuleSettings are options of particular modules.
type MgrModuleSettings struct {
	// BalancerMode is how the balancer module evens out data.
	// +kubebuilder:validation:Enum="";crush-compat;upmap;read;upmap-read
	BalancerMode string `json:"balancerMode,omitempty"`
}

// HealthCheckSpec tunes how daemons are watched.
type HealthCheckSpec struct {
	// +nullable
	DaemonHealth DaemonHealthSpec `json:"daemonHealth,omitzero"`
	// LivenessProbe adjusts the liveness probe of mon, mgr or osd.
	LivenessProbe map[Component]ProbeSpec `json:"livenessProbe,omitempty"`
	// StartupProbe adjusts the startup probe of mon, mgr or osd.
	StartupProbe map[Component]ProbeSpec `json:"startupProbe,omitempty"`
	// MuteHealthWarning silences or restores Ceph health checks, by code.
	MuteHealthWarning map[string]MuteSpec `json:"muteHealthWarning,omitempty"`
}

// DaemonHealthSpec tunes the operator's own checks.
type DaemonHealthSpec struct {
	// Mon is the check that replaces a mon which stays out of quorum.
	// +nullable
	Mon PeriodicCheck `json:"mon,omitzero"`
	// OSD is the check for OSDs that can be removed.
	// +nullable
	OSD PeriodicCheck `json:"osd,omitzero"`
	// Status is the check that copies Ceph's health and capacity into the status.
	// +nullable
	Status PeriodicCheck `json:"status,omitzero"`
}

// ProbeSpec adjusts one of a daemon's probes.
type ProbeSpec struct {
	// Disabled removes the probe.
	Disabled bool `json:"disabled,omitempty"`
	// Probe overrides the timings and thresholds that it sets. What the probe runs cannot be changed.
	Probe *corev1.Probe `json:"probe,omitempty"`
}

// MuteSpec says what to do with a health check.
type MuteSpec struct {
	// +kubebuilder:validation:Enum=mute;unmute
	Policy string `json:"policy"`
}

// MonCount is the number of mons asked for, with the default applied.
func (s *ClusterSpec) MonCount() int {
	if s.Mon.Count == 0 {
		return 3
	}
	return int(s.Mon.Count)
}

// MgrCount is the number of mgrs asked for, with the default applied.
func (s *ClusterSpec) MgrCount() int {
	return max(1, int(s.Mgr.Count))
}
