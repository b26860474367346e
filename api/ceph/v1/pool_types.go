package v1

import (
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/rookery-io/rookery/api/common"
)

// PoolSpec describes a RADOS pool. Set either replicated or erasureCoded; one filled with zeros counts as absent.
type PoolSpec struct {
	// FailureDomain is the CRUSH type that no two copies or chunks share, such as osd, host or zone; host if empty.
	FailureDomain string `json:"failureDomain,omitempty"`
	// CrushRoot is the CRUSH bucket to take OSDs from; the cluster's root if empty.
	// +nullable
	CrushRoot string `json:"crushRoot,omitempty"`
	// DeviceClass keeps the pool on OSDs of one class.
	// +nullable
	DeviceClass string `json:"deviceClass,omitempty"`
	// EnableCrushUpdates lets an edit to the three fields above move an existing pool's data.
	// +nullable
	EnableCrushUpdates *bool `json:"enableCrushUpdates,omitempty"`
	// CompressionMode is short for parameters.compression_mode, which wins over it.
	// +kubebuilder:validation:Enum=none;passive;aggressive;force;""
	// +nullable
	CompressionMode string           `json:"compressionMode,omitempty"`
	Replicated      ReplicatedSpec   `json:"replicated,omitzero"`
	ErasureCoded    ErasureCodedSpec `json:"erasureCoded,omitzero"`
	// Parameters are values for `ceph osd pool set`, by name.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Parameters map[string]string `json:"parameters,omitempty"`
	// +nullable
	Quotas QuotaSpec `json:"quotas,omitzero"`
	// Application tags the pool with its use; rbd for a block pool if empty.
	Application string `json:"application,omitempty"`
	// EnableRBDStats gathers I/O metrics for each image.
	EnableRBDStats bool          `json:"enableRBDStats,omitempty"`
	Mirroring      MirroringSpec `json:"mirroring,omitzero"`
	// +kubebuilder:pruning:PreserveUnknownFields
	StatusCheck MirrorCheckSpec `json:"statusCheck,omitzero"`
}

// NamedPoolSpec is a pool among several that one resource has.
type NamedPoolSpec struct {
	// Name goes into the pool's name in Ceph. Name each data pool: one without is known by its place in the list.
	Name string `json:"name,omitempty"`

	PoolSpec `json:",inline"`
}

// ReplicatedSpec keeps whole copies of each object.
type ReplicatedSpec struct {
	// Size is the number of copies.
	// +kubebuilder:validation:Minimum=0
	Size int64 `json:"size"`
	// RequireSafeReplicaSize refuses a size of 1.
	RequireSafeReplicaSize bool `json:"requireSafeReplicaSize,omitempty"`
	// TargetSizeRatio tells the autoscaler what share of the cluster the pool will fill.
	// +kubebuilder:validation:Minimum=0
	TargetSizeRatio float64 `json:"targetSizeRatio,omitempty"`
	// ReplicasPerFailureDomain puts several copies in each failure domain.
	// +kubebuilder:validation:Minimum=1
	ReplicasPerFailureDomain int64 `json:"replicasPerFailureDomain,omitempty"`
	// SubFailureDomain is the CRUSH type that separates those.
	SubFailureDomain string `json:"subFailureDomain,omitempty"`
	// +nullable
	HybridStorage *HybridStorageSpec `json:"hybridStorage,omitempty"`
}

// HybridStorageSpec keeps the first copy on one device class and the rest on another.
type HybridStorageSpec struct {
	// +kubebuilder:validation:MinLength=1
	PrimaryDeviceClass string `json:"primaryDeviceClass"`
	// +kubebuilder:validation:MinLength=1
	SecondaryDeviceClass string `json:"secondaryDeviceClass"`
}

// ErasureCodedSpec cuts each object into chunks and adds parity. It is fixed once the pool exists.
type ErasureCodedSpec struct {
	// DataChunks is the number of pieces an object is cut into; at least 2.
	// +kubebuilder:validation:Minimum=0
	DataChunks int64 `json:"dataChunks"`
	// CodingChunks is the number of parity pieces, and so of failures survived; at least 1.
	// +kubebuilder:validation:Minimum=0
	CodingChunks int64 `json:"codingChunks"`
	// Algorithm is the erasure code plugin; Ceph's default if empty.
	// +kubebuilder:validation:Enum=isa;jerasure
	Algorithm string `json:"algorithm,omitempty"`
	// StripeUnit is the amount of data in a chunk of each stripe.
	// +kubebuilder:validation:Enum="4Ki";"16Ki";"64Ki";"256Ki";"1Mi"
	StripeUnit *resource.Quantity `json:"stripeUnit,omitempty"`
	// CrushNumFailureDomains spreads the chunks over this many failure domains, several to each.
	// +kubebuilder:validation:Minimum=1
	CrushNumFailureDomains int64 `json:"crushNumFailureDomains,omitempty"`
	// CrushOSDsPerFailureDomain is the most chunks that one of those gets.
	// +kubebuilder:validation:Minimum=1
	CrushOSDsPerFailureDomain int64 `json:"crushOSDsPerFailureDomain,omitempty"`
}

// QuotaSpec limits a pool. Zero means no limit.
type QuotaSpec struct {
	// MaxSize is the most data it may hold, such as 10Gi.
	// +kubebuilder:validation:Pattern=`^[0-9]+[\.]?[0-9]*([KMGTPE]i|[kMGTPE])?$`
	MaxSize *string `json:"maxSize,omitempty"`
	// MaxBytes is the same as a number. MaxSize wins over it.
	MaxBytes *int64 `json:"maxBytes,omitempty"`
	// MaxObjects is the most objects it may hold.
	MaxObjects *int64 `json:"maxObjects,omitempty"`
}

// MirroringSpec copies RBD images to another cluster.
type MirroringSpec struct {
	// Enabled makes the pool a source or a target, and puts a token for its peers in a Secret.
	Enabled bool `json:"enabled,omitempty"`
	// Mode is pool for all images, image for chosen ones, or init-only to set up peers alone.
	// +kubebuilder:validation:Enum=pool;image;init-only
	Mode              string             `json:"mode,omitempty"`
	SnapshotSchedules []SnapshotSchedule `json:"snapshotSchedules,omitempty"`
	// +nullable
	Peers *MirrorPeers `json:"peers,omitempty"`
}

// SnapshotSchedule says when to take the snapshots that are mirrored.
type SnapshotSchedule struct {
	// Interval is the time between them, such as 4h.
	Interval string `json:"interval,omitempty"`
	// StartTime is the time of day that the interval is counted from.
	StartTime string `json:"startTime,omitempty"`
	// Path is the directory, for a filesystem.
	Path string `json:"path,omitempty"`
}

// MirrorPeers lists the clusters to mirror with.
type MirrorPeers struct {
	// SecretNames name the Secrets that hold their tokens.
	SecretNames []string `json:"secretNames,omitempty"`
}

// MirrorCheckSpec tunes how mirroring is reported.
type MirrorCheckSpec struct {
	// +nullable
	Mirror PeriodicCheck `json:"mirror,omitzero"`
}

// IsReplicated reports whether the pool asks for whole copies.
func (p *PoolSpec) IsReplicated() bool { return p.Replicated.Size > 0 }

// IsErasureCoded reports whether the pool asks for erasure coding.
func (p *PoolSpec) IsErasureCoded() bool {
	return p.ErasureCoded.DataChunks > 0 || p.ErasureCoded.CodingChunks > 0
}

// IsSet reports whether the spec asks for a pool at all.
func (p *PoolSpec) IsSet() bool { return p.IsReplicated() || p.IsErasureCoded() }

// Bytes is the size limit, or nil if the spec sets none.
func (q *QuotaSpec) Bytes() (*int64, error) {
	if q.MaxSize == nil {
		return q.MaxBytes, nil
	}
	size, err := common.ParseQuantity(*q.MaxSize)
	if err != nil {
		return nil, err
	}
	return new(size.Value()), nil
}
