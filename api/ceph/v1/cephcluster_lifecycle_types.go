package v1

// DisruptionManagementSpec keeps node drains from stopping too many daemons at once.
type DisruptionManagementSpec struct {
	// ManagePodBudgets creates PodDisruptionBudgets that allow only one failure domain to be drained at a time.
	ManagePodBudgets bool `json:"managePodBudgets,omitempty"`
	// OSDMaintenanceTimeout is how many minutes drained OSDs may be down before Ceph moves their data. Default: 30.
	OSDMaintenanceTimeout int64 `json:"osdMaintenanceTimeout,omitempty"`
	// PGHealthCheckTimeout has no effect. A drain always waits until the data is safe.
	PGHealthCheckTimeout int64 `json:"pgHealthCheckTimeout,omitempty"`
	// PGHealthyRegex is a regular expression for the placement group states that count as clean.
	PGHealthyRegex string `json:"pgHealthyRegex,omitempty"`
	// ManageMachineDisruptionBudgets is accepted for old OpenShift manifests, and has no effect.
	ManageMachineDisruptionBudgets bool `json:"manageMachineDisruptionBudgets,omitempty"`
	// MachineDisruptionBudgetNamespace is accepted for old OpenShift manifests, and has no effect.
	MachineDisruptionBudgetNamespace string `json:"machineDisruptionBudgetNamespace,omitempty"`
}

// CleanupPolicySpec says whether deleting the CephCluster destroys its data. By default the data is kept.
type CleanupPolicySpec struct {
	// Confirmation, set to yes-really-destroy-data, wipes the disks and mon stores when the CephCluster is deleted.
	// +kubebuilder:validation:Pattern=`^$|^yes-really-destroy-data$`
	// +nullable
	Confirmation string `json:"confirmation,omitempty"`
	// +nullable
	SanitizeDisks SanitizeDisksSpec `json:"sanitizeDisks,omitzero"`
	// AllowUninstallWithVolumes lets the CephCluster be deleted while PersistentVolumes still use it.
	AllowUninstallWithVolumes bool `json:"allowUninstallWithVolumes,omitempty"`
	// WipeDevicesFromOtherClusters reuses disks that contain OSDs of another Ceph cluster.
	WipeDevicesFromOtherClusters bool `json:"wipeDevicesFromOtherClusters,omitempty"`

	// DeleteDataDirOnHosts is from an older release of Rook, and has no effect.
	// +nullable
	DeleteDataDirOnHosts string `json:"deleteDataDirOnHosts,omitempty"`
}

// Confirmed reports whether deleting the CephCluster must destroy its data.
func (c *CleanupPolicySpec) Confirmed() bool { return c.Confirmation == "yes-really-destroy-data" }

// SanitizeDisksSpec says how thoroughly disks are wiped.
type SanitizeDisksSpec struct {
	// Method is quick (the default) to overwrite only Ceph's metadata, or complete to overwrite every byte.
	// +kubebuilder:validation:Enum=complete;quick
	Method string `json:"method,omitempty"`
	// DataSource is what the disks are overwritten with: zero (the default) or random.
	// +kubebuilder:validation:Enum=zero;random
	DataSource string `json:"dataSource,omitempty"`
	// Iteration is how many times the disks are overwritten. Default: 1.
	Iteration int64 `json:"iteration,omitempty"`
}

// ClusterSecuritySpec configures the keys for disk encryption and for authentication.
type ClusterSecuritySpec struct {
	// +nullable
	KMS KMSSpec `json:"kms,omitzero"`
	// +nullable
	KeyRotation KeyRotationSpec  `json:"keyRotation,omitzero"`
	Cephx       ClusterCephxSpec `json:"cephx,omitzero"`
}

// KMSSpec stores encryption keys in a key management service (KMS).
type KMSSpec struct {
	// ConnectionDetails contains the settings of the KMS provider.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	ConnectionDetails map[string]string `json:"connectionDetails,omitempty"`
	// TokenSecretName names the Secret that contains the credentials for the KMS.
	TokenSecretName string `json:"tokenSecretName,omitempty"`
}

// KeyRotationSpec replaces disk encryption keys on a schedule.
type KeyRotationSpec struct {
	// +kubebuilder:default=false
	Enabled bool `json:"enabled,omitempty"`
	// Schedule says when to replace the keys, in cron syntax and in UTC. Default: @weekly.
	Schedule string `json:"schedule,omitempty"`
}

// ClusterCephxSpec configures the cephx authentication keys of the daemons, the mirroring peers and the CSI drivers.
type ClusterCephxSpec struct {
	// AllowedCiphers lists the key types that may authenticate. By default a type is allowed once a key asks for it.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=2
	AllowedCiphers []KeyType    `json:"allowedCiphers,omitempty"`
	Daemon         CephxKeySpec `json:"daemon,omitzero"`
	RBDMirrorPeer  CephxKeySpec `json:"rbdMirrorPeer,omitzero"`
	CSI            CSICephxSpec `json:"csi,omitzero"`
}

// CSICephxSpec configures the CSI drivers' cephx keys. Mounted volumes keep using the old keys after a rotation.
type CSICephxSpec struct {
	CephxKeySpec `json:",inline"`
	// KeepPriorKeyCountMax is how many older sets of keys always stay valid. Any other old set is revoked once no mounted
	// volume can be using it.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10
	KeepPriorKeyCountMax int32 `json:"keepPriorKeyCountMax,omitempty"`
}
