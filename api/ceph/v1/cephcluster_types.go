package v1

import (
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephcluster,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephclusters,verbs=create;update;delete,versions=v1,name=cephcluster.ceph.rookery.io,admissionReviewVersions=v1

// CephCluster is a Ceph cluster with its mons, mgrs and OSDs. A namespace can have only one CephCluster.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=ceph
// +kubebuilder:printcolumn:name="DataDirHostPath",type=string,JSONPath=`.spec.dataDirHostPath`
// +kubebuilder:printcolumn:name="MonCount",type=string,JSONPath=`.spec.mon.count`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.message`
// +kubebuilder:printcolumn:name="Health",type=string,JSONPath=`.status.ceph.health`
// +kubebuilder:printcolumn:name="External",type=boolean,JSONPath=`.spec.external.enable`
// +kubebuilder:printcolumn:name="FSID",type=string,JSONPath=`.status.ceph.fsid`
type CephCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ClusterSpec `json:"spec"`
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Status ClusterStatus `json:"status,omitzero"`
}

// CephClusterList is a list of CephClusters.
// +kubebuilder:object:root=true
type CephClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephCluster `json:"items"`
}

// Component is a key of placement, resources, annotations, labels, priorityClassNames or a map of probes.
type Component string

// The components that the operator runs.
const (
	ComponentAll             Component = "all"
	ComponentMon             Component = "mon"
	ComponentMgr             Component = "mgr"
	ComponentOSD             Component = "osd"
	ComponentPrepareOSD      Component = "prepareosd"
	ComponentCleanup         Component = "cleanup"
	ComponentVersionJob      Component = "cmd-reporter"
	ComponentClusterMetadata Component = "clusterMetadata"
	ComponentCrashCollector  Component = "crashcollector"
	ComponentLogCollector    Component = "logcollector"
	ComponentExporter        Component = "exporter"
	ComponentDashboard       Component = "dashboard"
	ComponentMonitoring      Component = "monitoring"
	// ComponentArbiter is the mon in the arbiter zone of a stretch cluster.
	ComponentArbiter Component = "arbiter"
	// ComponentDRBD is the container that makes the floating mon's DRBD device primary, and secondary again.
	ComponentDRBD Component = "floating-mon-shutdown"
)

// ClusterSpec is the desired state of the cluster.
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.dataDirHostPath) || has(self.dataDirHostPath)",message="dataDirHostPath is immutable: the mons store their data there; restore the field"
type ClusterSpec struct {
	// CephVersion selects the Ceph image that every daemon runs.
	// +nullable
	CephVersion CephVersionSpec `json:"cephVersion,omitzero"`
	// DataDirHostPath is the directory on each node for mon stores, logs and crash dumps, such as /var/lib/rook. Each
	// cluster needs its own directory. It is immutable.
	// +kubebuilder:validation:Pattern=`^/(\S+)`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="dataDirHostPath is immutable: the mons store their data there; restore the old value"
	DataDirHostPath string `json:"dataDirHostPath,omitempty"`
	// +nullable
	Mon MonSpec `json:"mon,omitzero"`
	// +nullable
	Mgr MgrSpec `json:"mgr,omitzero"`
	// +nullable
	Storage StorageSpec `json:"storage,omitzero"`
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Network NetworkSpec `json:"network,omitzero"`

	// CephConfig sets options in Ceph's configuration database. The keys are a section (global, osd, osd.3, osd/class:ssd)
	// and then an option's name. A change restarts no daemon.
	// +nullable
	CephConfig map[string]map[string]string `json:"cephConfig,omitempty"`
	// CephConfigFromSecret is like cephConfig, but reads each value from a Secret in this namespace. If both set an
	// option, cephConfig takes precedence.
	// +nullable
	CephConfigFromSecret map[string]map[string]corev1.SecretKeySelector `json:"cephConfigFromSecret,omitempty"`

	// Placement controls where the pods of each component (all, mon, mgr, osd and so on) run. A component's field
	// overrides the same field of "all", but tolerations are combined.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Placement map[Component]Placement `json:"placement,omitempty"`
	// Resources sets each component's requests and limits. The key osd-CLASS applies to the OSDs of one device class.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Resources map[Component]corev1.ResourceRequirements `json:"resources,omitempty"`
	// Annotations are added to each component's workloads and pods.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Annotations map[Component]map[string]string `json:"annotations,omitempty"`
	// Labels are added to each component's workloads and pods. They never override the operator's own labels.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Labels map[Component]map[string]string `json:"labels,omitempty"`
	// PriorityClassNames sets the PriorityClass of each component's pods.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	PriorityClassNames map[Component]string `json:"priorityClassNames,omitempty"`
	// +nullable
	HealthCheck HealthCheckSpec `json:"healthCheck,omitzero"`

	// SkipUpgradeChecks restarts daemons without checking Ceph's health, the disruption budgets or ok-to-stop. A mon still
	// restarts only when it is ok to stop.
	SkipUpgradeChecks bool `json:"skipUpgradeChecks,omitempty"`
	// ContinueUpgradeAfterChecksEvenIfNotHealthy restarts an OSD that is still not safe to stop after
	// waitTimeoutForHealthyOSDInMinutes.
	ContinueUpgradeAfterChecksEvenIfNotHealthy bool `json:"continueUpgradeAfterChecksEvenIfNotHealthy,omitempty"`
	// WaitTimeoutForHealthyOSDInMinutes is how many minutes a rollout waits for an OSD to become safe to stop before it
	// tries other OSDs. Default: 10.
	WaitTimeoutForHealthyOSDInMinutes int64 `json:"waitTimeoutForHealthyOSDInMinutes,omitempty"`
	// UpgradeOSDRequiresHealthyPGs blocks each OSD restart until every placement group is clean.
	UpgradeOSDRequiresHealthyPGs bool `json:"upgradeOSDRequiresHealthyPGs,omitempty"`
	// RemoveOSDsIfOutAndSafeToRemove deletes the Deployment of an OSD that is down, out and safe to destroy. The OSD is
	// not purged from Ceph.
	RemoveOSDsIfOutAndSafeToRemove bool `json:"removeOSDsIfOutAndSafeToRemove,omitempty"`
	// +nullable
	DisruptionManagement DisruptionManagementSpec `json:"disruptionManagement,omitzero"`
	// +nullable
	CleanupPolicy CleanupPolicySpec `json:"cleanupPolicy,omitzero"`
	// +nullable
	Security ClusterSecuritySpec `json:"security,omitzero"`
	// +nullable
	Backup *BackupSpec `json:"backup,omitempty"`

	// +nullable
	Dashboard DashboardSpec `json:"dashboard,omitzero"`
	// +nullable
	Monitoring MonitoringSpec `json:"monitoring,omitzero"`
	// +nullable
	CrashCollector CrashCollectorSpec `json:"crashCollector,omitzero"`
	// +nullable
	LogCollector LogCollectorSpec `json:"logCollector,omitzero"`
	CSI          CSISpec          `json:"csi,omitzero"`
	// RBDMirroring is accepted for older manifests. Use a CephRBDMirror instead.
	// +nullable
	RBDMirroring LegacyMirroringSpec `json:"rbdMirroring,omitzero"`
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	External ExternalSpec `json:"external,omitzero"`

	// DriveGroups is from an older release of Rook, and has no effect.
	// +nullable
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	DriveGroups *apiextensionsv1.JSON `json:"driveGroups,omitempty"`
}

// CephVersionSpec names a Ceph image.
type CephVersionSpec struct {
	// Image is a Ceph container image. Use a full version such as v20.2.4, so that all nodes run the same build.
	Image string `json:"image,omitempty"`
	// AllowUnsupported accepts Ceph releases other than 18.2, 19.2 and 20.2.
	AllowUnsupported bool `json:"allowUnsupported,omitempty"`
	// ImagePullPolicy applies to every pod that runs the image. Default: Kubernetes' default for the tag.
	// +kubebuilder:validation:Enum=IfNotPresent;Always;Never;""
	ImagePullPolicy corev1.PullPolicy `json:"imagePullPolicy,omitempty"`
}

// ExternalSpec connects to a Ceph cluster that this operator does not run.
type ExternalSpec struct {
	// Enable connects to the external cluster, and starts no mon, mgr or OSD.
	Enable bool `json:"enable,omitempty"`
}

// LegacyMirroringSpec runs RBD mirror daemons while the namespace has no CephRBDMirror.
type LegacyMirroringSpec struct {
	// Workers is the number of rbd-mirror daemons.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	Workers int32 `json:"workers,omitempty"`
}

// CSISpec contains this cluster's options for the Ceph CSI drivers.
type CSISpec struct {
	ReadAffinity ReadAffinitySpec `json:"readAffinity,omitzero"`
	// +nullable
	CephFS CSICephFSSpec `json:"cephfs,omitzero"`
	// SkipUserCreation stops the operator from creating the drivers' Ceph users and Secrets. Create them yourself.
	SkipUserCreation bool `json:"skipUserCreation,omitempty"`
}

// ReadAffinitySpec lets volumes read from the nearest replica.
type ReadAffinitySpec struct {
	Enabled bool `json:"enabled,omitempty"`
	// CrushLocationLabels lists the node labels that give a node's location. Default: the labels that place OSDs.
	CrushLocationLabels []string `json:"crushLocationLabels,omitempty"`
}

// CSICephFSSpec contains mount options for CephFS volumes.
type CSICephFSSpec struct {
	// KernelMountOptions are passed to the kernel client.
	KernelMountOptions string `json:"kernelMountOptions,omitempty"`
	// FuseMountOptions are passed to ceph-fuse.
	FuseMountOptions string `json:"fuseMountOptions,omitempty"`
}

// Common returns the status fields that every kind has.
func (c *CephCluster) Common() *CommonStatus { return &c.Status.CommonStatus }
