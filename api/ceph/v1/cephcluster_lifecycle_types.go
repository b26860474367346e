package v1

// DisruptionManagementSpec protects daemons from node drains.
type DisruptionManagementSpec struct {
	// ManagePodBudgets keeps PodDisruptionBudgets that let one failure domain go at a time.
	ManagePodBudgets bool `json:"managePodBudgets,omitempty"`
	// OSDMaintenanceTimeout is how many minutes a drained failure domain may be away before its data is moved.
	OSDMaintenanceTimeout int64 `json:"osdMaintenanceTimeout,omitempty"`
	// PGHealthCheckTimeout is accepted for old manifests. A drain waits for as long as the data is not safe.
	PGHealthCheckTimeout int64 `json:"pgHealthCheckTimeout,omitempty"`
	// PGHealthyRegex matches the placement group states that count as clean.
	PGHealthyRegex string `json:"pgHealthyRegex,omitempty"`
	// ManageMachineDisruptionBudgets is accepted for old OpenShift manifests.
	ManageMachineDisruptionBudgets bool `json:"manageMachineDisruptionBudgets,omitempty"`
	// MachineDisruptionBudgetNamespace is accepted for old OpenShift manifests.
	MachineDisruptionBudgetNamespace string `json:"machineDisruptionBudgetNamespace,omitempty"`
}

// CleanupPolicySpec asks for data to be destroyed along with the cluster.
type CleanupPolicySpec struct {
	// Confirmation must be yes-really-destroy-data for anything to be wiped.
	// +kubebuilder:validation:Pattern=`^$|^yes-really-destroy-data$`
	// +nullable
	Confirmation string `json:"confirmation,omitempty"`
	// +nullable
	SanitizeDisks SanitizeDisksSpec `json:"sanitizeDisks,omitzero"`
	// AllowUninstallWithVolumes deletes the cluster although PersistentVolumes still use it.
	AllowUninstallWithVolumes bool `json:"allowUninstallWithVolumes,omitempty"`
	// WipeDevicesFromOtherClusters takes disks that hold another Ceph cluster's OSDs.
	WipeDevicesFromOtherClusters bool `json:"wipeDevicesFromOtherClusters,omitempty"`

	// DeleteDataDirOnHosts is from an older release of Rook, and has no effect.
	// +nullable
	DeleteDataDirOnHosts string `json:"deleteDataDirOnHosts,omitempty"`
}

// Confirmed reports whether deleting the cluster is to destroy its data.
func (c *CleanupPolicySpec) Confirmed() bool { return c.Confirmation == "yes-really-destroy-data" }

// SanitizeDisksSpec says how thoroughly disks are wiped.
type SanitizeDisksSpec struct {
	// Method is quick for Ceph's metadata only, or complete for every byte.
	// +kubebuilder:validation:Enum=complete;quick
	Method string `json:"method,omitempty"`
	// DataSource is what is written over the data.
	// +kubebuilder:validation:Enum=zero;random
	DataSource string `json:"dataSource,omitempty"`
	// Iteration is the number of passes.
	Iteration int64 `json:"iteration,omitempty"`
}

// ClusterSecuritySpec covers the keys for disk encryption and for authentication.
type ClusterSecuritySpec struct {
	// +nullable
	KMS KMSSpec `json:"kms,omitzero"`
	// +nullable
	KeyRotation KeyRotationSpec  `json:"keyRotation,omitzero"`
	Cephx       ClusterCephxSpec `json:"cephx,omitzero"`
}

// KMSSpec keeps encryption keys in a key management service.
type KMSSpec struct {
	// ConnectionDetails are the provider's own settings.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	ConnectionDetails map[string]string `json:"connectionDetails,omitempty"`
	// TokenSecretName names the Secret with the credentials for it.
	TokenSecretName string `json:"tokenSecretName,omitempty"`
}

// KeyRotationSpec replaces disk encryption keys on a schedule.
type KeyRotationSpec struct {
	// +kubebuilder:default=false
	Enabled bool `json:"enabled,omitempty"`
	// Schedule is in cron syntax.
	Schedule string `json:"schedule,omitempty"`
}

// ClusterCephxSpec covers the cluster's authentication keys, by who holds them.
type ClusterCephxSpec struct {
	// AllowedCiphers are the key types that may authenticate.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=2
	AllowedCiphers []KeyType    `json:"allowedCiphers,omitempty"`
	Daemon         CephxKeySpec `json:"daemon,omitzero"`
	RBDMirrorPeer  CephxKeySpec `json:"rbdMirrorPeer,omitzero"`
	CSI            CSICephxSpec `json:"csi,omitzero"`
}

// CSICephxSpec covers the CSI drivers' keys, which mounted volumes go on using after a rotation.
type CSICephxSpec struct {
	CephxKeySpec `json:",inline"`
	// KeepPriorKeyCountMax is how many older key sets always stay valid. A set beyond that count is kept for as long
	// as a mounted volume may use it, and is then revoked.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10
	KeepPriorKeyCountMax int32 `json:"keepPriorKeyCountMax,omitempty"`
}
