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
	// AnnotationRestart restarts the targets once, one at a time, whenever it gets a new value.
	AnnotationRestart = "rookery.io/restart"
	// AnnotationConfirmRemoval lists, with commas, the values that the status issues for members that are to go.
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

// Cluster is the targets and the manager of one EdgeFS cluster. A namespace holds one.
//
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

// ClusterSpec is what a Cluster should be.
type ClusterSpec struct {
	// EdgefsImageName is the image of the daemons, edgefs/edgefs:latest by default. Its -restapi, -ui and -isgw siblings are used too.
	EdgefsImageName string `json:"edgefsImageName,omitempty"`
	// DataDirHostPath is the folder for EdgeFS's own state on each node. Set this or dataVolumeSize.
	DataDirHostPath string `json:"dataDirHostPath,omitempty"`
	// DataVolumeSize puts that state on a claim of this size for each target instead.
	DataVolumeSize resource.Quantity `json:"dataVolumeSize,omitzero"`
	// ServiceAccount runs the pods, and is made if it is missing. The default is rook-edgefs-cluster.
	ServiceAccount string `json:"serviceAccount,omitempty"`
	// SysRepCount is the number of copies of each chunk, 3 by default.
	// +kubebuilder:validation:Minimum=0
	SysRepCount int32 `json:"sysRepCount,omitempty"`
	// FailureDomain keeps the copies apart by device, host or zone. The default is zone if the nodes have zones, and otherwise host.
	FailureDomain string `json:"failureDomain,omitempty"`
	Sizing        `json:",inline"`
	// MaxContainerCapacity is how much disk one daemon serves, 132Ti by default. A node with more runs several.
	MaxContainerCapacity resource.Quantity `json:"maxContainerCapacity,omitzero"`
	// TrlogProcessingInterval is the seconds between batches of the transaction log: a divisor of 60, 10 by default.
	// +kubebuilder:validation:Minimum=0
	TrlogProcessingInterval int32 `json:"trlogProcessingInterval,omitempty"`
	// TrlogKeepDays is how long the transaction log is kept, 3 by default.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=36500
	TrlogKeepDays float64 `json:"trlogKeepDays,omitempty"`
	// CommitNWait above 0 acknowledges a write without waiting for its commit.
	CommitNWait int32 `json:"commitNWait,omitempty"`
	// SysMaxChunkSize is the default chunk size in bytes.
	// +kubebuilder:validation:Minimum=0
	SysMaxChunkSize int32 `json:"sysMaxChunkSize,omitempty"`
	// NoIP4Frag keeps the daemons from sending fragmented IPv4 packets.
	NoIP4Frag bool `json:"noIP4Frag,omitempty"`
	// DevicesResurrectMode makes a new Cluster use the device files of a deleted one: restore keeps the data, restoreZap wipes it, and restoreZapWait wipes it and idles.
	DevicesResurrectMode string `json:"devicesResurrectMode,omitempty"`
	// SkipHostPrepare leaves the nodes' sysctls alone.
	SkipHostPrepare bool `json:"skipHostPrepare,omitempty"`
	// UseHostLocalTime gives the pods their nodes' time zone.
	UseHostLocalTime bool          `json:"useHostLocalTime,omitempty"`
	Dashboard        DashboardSpec `json:"dashboard,omitzero"`
	Network          NetworkSpec   `json:"network,omitzero"`
	// Annotations go on the workloads and pods of all, target, mgr or prepare.
	// +nullable
	Annotations map[Component]Annotations `json:"annotations,omitempty"`
	// Placement steers the pods of all, target, mgr or prepare.
	// +nullable
	Placement map[Component]common.Placement `json:"placement,omitempty"`
	Storage   StorageSpec                    `json:"storage,omitzero"`
}

// Annotations are those of one component.
// +nullable
type Annotations map[string]string

// DashboardSpec exposes the web interface.
type DashboardSpec struct {
	// LocalAddr is an external IP for its Service.
	LocalAddr string `json:"localAddr,omitempty"`
}

// DataDir is where the targets keep their state. One of the two is set.
type DataDir struct {
	HostPath   string `json:"hostPath,omitempty"`
	VolumeSize string `json:"volumeSize,omitempty"`
}

// State sums a Cluster's conditions up in the word that Rook used.
type State string

// The states.
const (
	StateCreating State = "Creating"
	StateCreated  State = "Created"
	StateUpdating State = "Updating"
	StateError    State = "Error"
	StateDeleting State = "Deleting"
)

// ClusterStatus is what a Cluster is.
type ClusterStatus struct {
	common.Status `json:",inline"`
	// State is Creating, Created, Updating, Error or Deleting.
	State State `json:"state,omitempty"`
	// Backend is fixed once there are members.
	Backend Backend `json:"backend,omitempty"`
	// DataDir is fixed once there are members.
	DataDir DataDir `json:"dataDir,omitzero"`
	// Nodes are the members, and the nodes that are asked for and are none yet.
	Nodes []NodeStatus `json:"nodes,omitempty"`
	// Shared is what the targets have been brought to, and what the services therefore follow.
	Shared *SharedSettings `json:"shared,omitempty"`
}

// NodeStatus says where a node stands.
type NodeStatus struct {
	Name string `json:"name"`
	// State is Waiting, Refused, Preparing, Wiping, Member or Leaving.
	State   MemberState `json:"state"`
	Message string      `json:"message,omitempty"`
	// Gateway says that it holds no data.
	Gateway bool  `json:"gateway,omitempty"`
	Zone    int32 `json:"zone,omitempty"`
	// Devices are the disks or directories in use.
	Devices []string `json:"devices,omitempty"`
}

// MemberState says how far a node has come.
type MemberState string

// The states of a node, in the order that it goes through them.
const (
	NodeWaiting   MemberState = "Waiting"
	NodeRefused   MemberState = "Refused"
	NodePreparing MemberState = "Preparing"
	NodeWiping    MemberState = "Wiping"
	NodeMember    MemberState = "Member"
	NodeLeaving   MemberState = "Leaving"
)

// SharedSettings are what all of a Cluster's pods have in common.
type SharedSettings struct {
	Image          string      `json:"image"`
	ServiceAccount string      `json:"serviceAccount"`
	DataDir        DataDir     `json:"dataDir"`
	Network        NetworkSpec `json:"network,omitzero"`
	Embedded       bool        `json:"embedded,omitempty"`
	HostLocalTime  bool        `json:"hostLocalTime,omitempty"`
	// Privileged says that host paths need privileged pods.
	Privileged bool `json:"privileged,omitempty"`
}

// Common returns the part of the status that every kind has.
func (c *Cluster) Common() *common.Status { return &c.Status.Status }

// DataDir is in canonical form.
func (s *ClusterSpec) DataDir() (dir DataDir) {
	if s.DataDirHostPath != "" {
		dir.HostPath = path.Clean(s.DataDirHostPath)
	}
	if !s.DataVolumeSize.IsZero() {
		dir.VolumeSize = resource.NewQuantity(s.DataVolumeSize.Value(), resource.BinarySI).String()
	}
	return dir
}

// Copies is sysRepCount, or its default.
func (s *ClusterSpec) Copies() int { return int(cmp.Or(s.SysRepCount, 3)) }

// The failure domains.
const (
	DomainDevice = "device"
	DomainHost   = "host"
	DomainZone   = "zone"
)

// Domain is the failure domain in force.
func (s *ClusterSpec) Domain(zoned bool) string {
	if s.FailureDomain == "" && zoned {
		return DomainZone
	}
	return cmp.Or(strings.ToLower(s.FailureDomain), DomainHost)
}

// Resurrection is devicesResurrectMode, taken apart.
// +kubebuilder:object:generate=false
type Resurrection struct {
	Restore, Zap, Wait bool
	// Slaves is the number of daemons on a node besides the first.
	Slaves int
}

var resurrectMode = regexp.MustCompile(`(?i)^(restore(zap(wait)?)?(?::([0-9]{1,2}))?)?$`)

// Resurrection reads devicesResurrectMode. Its zero value stands for none, and for one that is not valid.
func (s *ClusterSpec) Resurrection() Resurrection {
	parts := resurrectMode.FindStringSubmatch(s.DevicesResurrectMode)
	if parts == nil {
		return Resurrection{}
	}
	slaves, _ := strconv.Atoi(parts[4]) // digits, or nothing
	return Resurrection{Restore: parts[1] != "", Zap: parts[2] != "", Wait: parts[3] != "", Slaves: slaves}
}
