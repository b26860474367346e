package v1

import (
	corev1 "k8s.io/api/core/v1"
)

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

// MgrCount returns the desired number of mgrs, with the default applied.
func (s *ClusterSpec) MgrCount() int { return max(1, int(s.Mgr.Count)) }
