package v1

import (
	"cmp"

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
	// ExternalMonIDs lists members of the quorum that run outside Kubernetes. Not supported.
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
	// Arbiter marks the tiebreaker zone of a stretch cluster. Not supported.
	Arbiter bool `json:"arbiter,omitempty"`
	// VolumeClaimTemplate overrides mon.volumeClaimTemplate in this zone. Not supported.
	// +kubebuilder:pruning:PreserveUnknownFields
	VolumeClaimTemplate *VolumeClaimTemplate `json:"volumeClaimTemplate,omitempty"`
}

// StretchClusterSpec spreads a cluster over two data sites and a tiebreaker site. Not supported.
type StretchClusterSpec struct {
	// FailureDomainLabel is the node label that names the site.
	FailureDomainLabel string `json:"failureDomainLabel,omitempty"`
	// SubFailureDomain is the CRUSH type that separates replicas within a site.
	SubFailureDomain string `json:"subFailureDomain,omitempty"`
	// Zones lists the two data sites and the tiebreaker site.
	// +nullable
	Zones []MonZone `json:"zones,omitempty"`
}

// FloatingMonSpec describes a mon that moves between two nodes on replicated storage. Not supported.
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

// MgrSpec configures the mgrs (Ceph managers).
type MgrSpec struct {
	// Count is the number of mgrs. Default: 1. One mgr is active and the others are standbys.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=5
	Count int32 `json:"count,omitempty"`
	// AllowMultiplePerNode lets mgrs share a node.
	AllowMultiplePerNode bool `json:"allowMultiplePerNode,omitempty"`
	// HostNetwork runs the mgrs on the host network if true, or the pod network if false. Default: as in spec.network.
	HostNetwork *bool `json:"hostNetwork,omitempty"`
	// Modules enables or disables mgr modules. Unlisted modules are not changed. rook and k8sevents are always disabled.
	// +nullable
	Modules []MgrModule `json:"modules,omitempty"`
}

// MgrModule is the desired state of one mgr module.
type MgrModule struct {
	// Name is the module's name in `ceph mgr module ls`.
	Name string `json:"name,omitempty"`
	// Enabled enables the module if true, and disables the module if false or unset.
	Enabled  bool              `json:"enabled,omitempty"`
	Settings MgrModuleSettings `json:"settings,omitzero"`
}

// MgrModuleSettings contains options that apply to particular mgr modules.
type MgrModuleSettings struct {
	// BalancerMode is how the balancer module spreads data over the OSDs. It applies only to the module named balancer.
	// +kubebuilder:validation:Enum="";crush-compat;upmap;read;upmap-read
	BalancerMode string `json:"balancerMode,omitempty"`
}

// HealthCheckSpec configures the operator's health checks and the daemons' probes.
type HealthCheckSpec struct {
	// +nullable
	DaemonHealth DaemonHealthSpec `json:"daemonHealth,omitzero"`
	// LivenessProbe adjusts the liveness probe of each daemon type. The keys are mon, mgr and osd.
	LivenessProbe map[Component]ProbeSpec `json:"livenessProbe,omitempty"`
	// StartupProbe adjusts the startup probe of each daemon type. The keys are mon, mgr and osd.
	StartupProbe map[Component]ProbeSpec `json:"startupProbe,omitempty"`
	// MuteHealthWarning mutes or unmutes Ceph health checks. The keys are codes such as MON_DISK_LOW.
	MuteHealthWarning map[string]MuteSpec `json:"muteHealthWarning,omitempty"`
}

// DaemonHealthSpec configures the checks that the operator runs periodically.
type DaemonHealthSpec struct {
	// Mon replaces a mon that has been out of quorum for the timeout. Default timeout: 10m. 0 replaces no mon.
	// +nullable
	Mon PeriodicCheck `json:"mon,omitzero"`
	// OSD looks for OSDs that are out and can be removed safely.
	// +nullable
	OSD PeriodicCheck `json:"osd,omitzero"`
	// Status copies Ceph's health and capacity into the CephCluster's status.
	// +nullable
	Status PeriodicCheck `json:"status,omitzero"`
}

// ProbeSpec adjusts one of a daemon's probes.
type ProbeSpec struct {
	// Disabled removes the probe.
	Disabled bool `json:"disabled,omitempty"`
	// Probe overrides the probe's timings and thresholds. The command that the probe runs cannot be changed.
	Probe *corev1.Probe `json:"probe,omitempty"`
}

// MuteSpec says whether to mute or unmute a Ceph health check.
type MuteSpec struct {
	// +kubebuilder:validation:Enum=mute;unmute
	Policy string `json:"policy"`
}

// MonCount returns the desired number of mons, with the default applied.
func (s *ClusterSpec) MonCount() int { return int(cmp.Or(s.Mon.Count, 3)) }

// MgrCount returns the desired number of mgrs, with the default applied.
func (s *ClusterSpec) MgrCount() int { return max(1, int(s.Mgr.Count)) }
