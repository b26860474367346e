package v1

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/api/common"
)

// Annotations that users set on a Cluster.
const (
	// AnnotationRestart restarts the targets, one at a time, whenever its value changes.
	AnnotationRestart = "rookery.io/restart"
	// AnnotationConfirmRemoval confirms the removal of members. It lists values from the status, separated by commas.
	AnnotationConfirmRemoval = "rookery.io/confirm-removal"
)

// Component is a key of a Cluster's placement and annotations.
type Component string

// The components.
const (
	ComponentAll     Component = "all"
	ComponentTarget  Component = "target"
	ComponentMgr     Component = "mgr"
	ComponentPrepare Component = "prepare"
)

// +kubebuilder:webhook:path=/validate-edgefs-rook-io-v1-cluster,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=edgefs.rook.io,resources=clusters,verbs=create;update;delete,versions=v1,name=cluster.edgefs.rookery.io,admissionReviewVersions=v1

// Cluster is an EdgeFS cluster with its targets and its manager. A namespace can have only one Cluster.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:path=clusters,singular=cluster
// +kubebuilder:printcolumn:name="Image",type=string,JSONPath=`.spec.edgefsImageName`
// +kubebuilder:printcolumn:name="HostPath",type=string,JSONPath=`.spec.dataDirHostPath`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.state`
type Cluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ClusterSpec   `json:"spec"`
	Status ClusterStatus `json:"status,omitzero"`
}

// ClusterList is a list of Cluster resources.
// +kubebuilder:object:root=true
type ClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Cluster `json:"items"`
}

// ClusterSpec is the desired state of the cluster.
type ClusterSpec struct {
	// EdgefsImageName is the daemons' image. Default: edgefs/edgefs:latest. The images with the suffixes -restapi, -ui and
	// -isgw are used with the same tag.
	EdgefsImageName string `json:"edgefsImageName,omitempty"`
	// DataDirHostPath is the directory on each node for EdgeFS's own state. Set either this field or dataVolumeSize.
	DataDirHostPath string `json:"dataDirHostPath,omitempty"`
	// DataVolumeSize stores EdgeFS's own state on a PVC of this size for each target, instead of in dataDirHostPath.
	DataVolumeSize resource.Quantity `json:"dataVolumeSize,omitzero"`
	// ServiceAccount is the pods' ServiceAccount, which is created if it is missing. Default: rook-edgefs-cluster.
	ServiceAccount string `json:"serviceAccount,omitempty"`
	// SysRepCount is the number of replicas of each chunk. Default: 3.
	// +kubebuilder:validation:Minimum=0
	SysRepCount int32 `json:"sysRepCount,omitempty"`
	// FailureDomain separates replicas by device, host or zone. Default: zone if the nodes have zones, otherwise host.
	FailureDomain string `json:"failureDomain,omitempty"`
	Sizing        `json:",inline"`
	// MaxContainerCapacity is the disk space that one daemon serves. Default: 132Ti. A larger node runs more daemons.
	MaxContainerCapacity resource.Quantity `json:"maxContainerCapacity,omitzero"`
	// TrlogProcessingInterval is the seconds between batches of the transaction log: a divisor of 60. Default: 10.
	// +kubebuilder:validation:Minimum=0
	TrlogProcessingInterval int32 `json:"trlogProcessingInterval,omitempty"`
	// TrlogKeepDays is how many days the transaction log is kept. Default: 3.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=36500
	TrlogKeepDays float64 `json:"trlogKeepDays,omitempty"`
	// CommitNWait, if above 0, acknowledges a write without waiting for its commit.
	CommitNWait int32 `json:"commitNWait,omitempty"`
	// SysMaxChunkSize is the default chunk size in bytes.
	// +kubebuilder:validation:Minimum=0
	SysMaxChunkSize int32 `json:"sysMaxChunkSize,omitempty"`
	// NoIP4Frag stops the daemons from sending fragmented IPv4 packets.
	NoIP4Frag bool `json:"noIP4Frag,omitempty"`
	// DevicesResurrectMode makes a new Cluster reuse the devices of a deleted Cluster. restore keeps the data, restoreZap
	// wipes the data, and restoreZapWait wipes the data and then stays idle.
	DevicesResurrectMode string `json:"devicesResurrectMode,omitempty"`
	// SkipHostPrepare skips the Job that sets each node's sysctls.
	SkipHostPrepare bool `json:"skipHostPrepare,omitempty"`
	// UseHostLocalTime gives each pod its node's time zone.
	UseHostLocalTime bool          `json:"useHostLocalTime,omitempty"`
	Dashboard        DashboardSpec `json:"dashboard,omitzero"`
	Network          NetworkSpec   `json:"network,omitzero"`
	// Annotations are added to each component's workloads and pods. The keys are all, target, mgr and prepare.
	// +nullable
	Annotations map[Component]Annotations `json:"annotations,omitempty"`
	// Placement controls where each component's pods run. The keys are all, target, mgr and prepare.
	// +nullable
	Placement map[Component]common.Placement `json:"placement,omitempty"`
	Storage   StorageSpec                    `json:"storage,omitzero"`
}

// Annotations are the annotations of one component.
// +nullable
type Annotations map[string]string

// DashboardSpec exposes the web interface.
type DashboardSpec struct {
	// LocalAddr is an external IP address for the Service rook-edgefs-ui.
	LocalAddr string `json:"localAddr,omitempty"`
}

// DataDir says where the targets store their state. Exactly one of the two fields is set.
type DataDir struct {
	HostPath   string `json:"hostPath,omitempty"`
	VolumeSize string `json:"volumeSize,omitempty"`
}

// State summarizes a Cluster's conditions in one word, as Rook's status does.
type State string

// The states.
const (
	StateCreating State = "Creating"
	StateCreated  State = "Created"
	StateUpdating State = "Updating"
	StateError    State = "Error"
	StateDeleting State = "Deleting"
)

// ClusterStatus is the observed state of the cluster.
type ClusterStatus struct {
	common.Status `json:",inline"`
	// State is Creating, Created, Updating, Error or Deleting.
	State State `json:"state,omitempty"`
	// Backend is how the targets store chunks. It cannot change once the cluster has members.
	Backend Backend `json:"backend,omitempty"`
	// DataDir is where the targets store their state. It cannot change once the cluster has members.
	DataDir DataDir `json:"dataDir,omitzero"`
	// Nodes lists the members, and the selected nodes that are not members yet.
	Nodes []NodeStatus `json:"nodes,omitempty"`
	// Shared contains the settings that all targets have been updated to. The services use these settings too.
	Shared *SharedSettings `json:"shared,omitempty"`
}

// NodeStatus is the state of one node.
type NodeStatus struct {
	Name string `json:"name"`
	// State is Waiting, Refused, Preparing, Wiping, Member or Leaving.
	State   MemberState `json:"state"`
	Message string      `json:"message,omitempty"`
	// Gateway is true if the node stores no data.
	Gateway bool  `json:"gateway,omitempty"`
	Zone    int32 `json:"zone,omitempty"`
	// Devices lists the disks or directories that the node uses.
	Devices []string `json:"devices,omitempty"`
}

// MemberState is the current step in a node's joining or leaving the cluster.
type MemberState string

// The states of a node, in order.
const (
	NodeWaiting   MemberState = "Waiting"
	NodeRefused   MemberState = "Refused"
	NodePreparing MemberState = "Preparing"
	NodeWiping    MemberState = "Wiping"
	NodeMember    MemberState = "Member"
	NodeLeaving   MemberState = "Leaving"
)

// SharedSettings are the settings that all pods of a Cluster have in common.
type SharedSettings struct {
	Image          string      `json:"image"`
	ServiceAccount string      `json:"serviceAccount"`
	DataDir        DataDir     `json:"dataDir"`
	Network        NetworkSpec `json:"network,omitzero"`
	Embedded       bool        `json:"embedded,omitempty"`
	HostLocalTime  bool        `json:"hostLocalTime,omitempty"`
	// Privileged is true if pods must be privileged to use host paths.
	Privileged bool `json:"privileged,omitempty"`
	// TargetsHash changes when all targets have restarted with new addresses. The manager and the services then restart.
	TargetsHash string `json:"targetsHash,omitempty"`
}

// Common returns the part of the status that every kind has.
func (c *Cluster) Common() *common.Status { return &c.Status.Status }

// DataDir returns dataDirHostPath and dataVolumeSize in canonical form.
func (s *ClusterSpec) DataDir() (dir DataDir) {
	if s.DataDirHostPath != "" {
		dir.HostPath = path.Clean(s.DataDirHostPath)
	}
	if !s.DataVolumeSize.IsZero() {
		dir.VolumeSize = resource.NewQuantity(s.DataVolumeSize.Value(), resource.BinarySI).String()
	}
	return dir
}

// Copies returns sysRepCount, with the default applied.
func (s *ClusterSpec) Copies() int { return int(cmp.Or(s.SysRepCount, 3)) }

// The failure domains.
const (
	DomainDevice = "device"
	DomainHost   = "host"
	DomainZone   = "zone"
)

// Domain returns failureDomain, with the default applied. zoned says whether the nodes have zones.
func (s *ClusterSpec) Domain(zoned bool) string {
	if s.FailureDomain == "" && zoned {
		return DomainZone
	}
	return cmp.Or(strings.ToLower(s.FailureDomain), DomainHost)
}

// Resurrection is the parsed form of devicesResurrectMode.
// +kubebuilder:object:generate=false
type Resurrection struct {
	Restore, Zap, Wait bool
	// Slaves is the number of daemons on a node in addition to the first.
	Slaves int
}

var resurrectMode = regexp.MustCompile(`(?i)^(restore(zap(wait)?)?(?::([0-9]{1,2}))?)?$`)

// Resurrection parses devicesResurrectMode. It returns the zero value if the field is empty or invalid.
func (s *ClusterSpec) Resurrection() Resurrection {
	parts := resurrectMode.FindStringSubmatch(s.DevicesResurrectMode)
	if parts == nil {
		return Resurrection{}
	}
	slaves, _ := strconv.Atoi(parts[4]) // digits, or nothing
	return Resurrection{Restore: parts[1] != "", Zap: parts[2] != "", Wait: parts[3] != "", Slaves: slaves}
}
