package v1

import (
	"cmp"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/rookery-io/rookery/api/common"
)

// PoolSpec configures a RADOS pool. Set either replicated or erasureCoded. A block with only zeros counts as unset.
type PoolSpec struct {
	// FailureDomain is the CRUSH type that separates replicas or chunks, such as osd, host or zone. Default: host.
	FailureDomain string `json:"failureDomain,omitempty"`
	// CrushRoot is the CRUSH bucket whose OSDs store the pool. Default: the cluster's CRUSH root.
	// +nullable
	CrushRoot string `json:"crushRoot,omitempty"`
	// DeviceClass stores the pool only on OSDs of one device class, such as ssd. Default: any class.
	// +nullable
	DeviceClass string `json:"deviceClass,omitempty"`
	// EnableCrushUpdates lets a change to failureDomain, crushRoot or deviceClass move an existing pool's data.
	// +nullable
	EnableCrushUpdates *bool `json:"enableCrushUpdates,omitempty"`
	// CompressionMode sets the pool's compression_mode. parameters.compression_mode takes precedence.
	// +kubebuilder:validation:Enum=none;passive;aggressive;force;""
	// +nullable
	CompressionMode string           `json:"compressionMode,omitempty"`
	Replicated      ReplicatedSpec   `json:"replicated,omitzero"`
	ErasureCoded    ErasureCodedSpec `json:"erasureCoded,omitzero"`
	// Parameters contains settings for `ceph osd pool set`, by name, such as pg_num.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	Parameters map[string]string `json:"parameters,omitempty"`
	// +nullable
	Quotas QuotaSpec `json:"quotas,omitzero"`
	// Application is the application that Ceph tags the pool with. Default for a CephBlockPool: rbd.
	Application string `json:"application,omitempty"`
	// EnableRBDStats collects I/O metrics for each image of a CephBlockPool.
	EnableRBDStats bool            `json:"enableRBDStats,omitempty"`
	Mirroring      MirroringSpec   `json:"mirroring,omitzero"`
	StatusCheck    MirrorCheckSpec `json:"statusCheck,omitzero"`
}

// NamedPoolSpec is one of several pools of a resource.
type NamedPoolSpec struct {
	// Name is part of the pool's name in Ceph. Name every data pool, or moving it in the list makes it a new pool.
	Name string `json:"name,omitempty"`

	PoolSpec `json:",inline"`
}

// ReplicatedSpec stores complete replicas of each object.
type ReplicatedSpec struct {
	// Size is the number of replicas, at most 10.
	// +kubebuilder:validation:Minimum=0
	Size int64 `json:"size"`
	// RequireSafeReplicaSize refuses a size of 1, with which one failed disk loses data.
	RequireSafeReplicaSize bool `json:"requireSafeReplicaSize,omitempty"`
	// TargetSizeRatio tells Ceph's autoscaler how much of the cluster the pool will use, relative to other pools.
	// +kubebuilder:validation:Minimum=0
	TargetSizeRatio float64 `json:"targetSizeRatio,omitempty"`
	// ReplicasPerFailureDomain puts several replicas in each failure domain. It must divide size. Default: 1.
	// +kubebuilder:validation:Minimum=1
	ReplicasPerFailureDomain int64 `json:"replicasPerFailureDomain,omitempty"`
	// SubFailureDomain is the CRUSH type that separates the replicas within a failure domain. Default: host.
	SubFailureDomain string `json:"subFailureDomain,omitempty"`
	// +nullable
	HybridStorage *HybridStorageSpec `json:"hybridStorage,omitempty"`
}

// HybridStorageSpec stores the first replica on one device class and the others on a second class.
type HybridStorageSpec struct {
	// PrimaryDeviceClass is the class of the first replica, which serves the reads.
	// +kubebuilder:validation:MinLength=1
	PrimaryDeviceClass string `json:"primaryDeviceClass"`
	// SecondaryDeviceClass is the class of the other replicas.
	// +kubebuilder:validation:MinLength=1
	SecondaryDeviceClass string `json:"secondaryDeviceClass"`
}

// ErasureCodedSpec splits each object into chunks and adds parity chunks. It cannot change once the pool exists.
type ErasureCodedSpec struct {
	// DataChunks is the number of chunks that each object is split into. It must be at least 2.
	// +kubebuilder:validation:Minimum=0
	DataChunks int64 `json:"dataChunks"`
	// CodingChunks is the number of parity chunks, at least 1. The pool survives the loss of this many chunks.
	// +kubebuilder:validation:Minimum=0
	CodingChunks int64 `json:"codingChunks"`
	// Algorithm is the erasure code plugin. Default: Ceph's default plugin.
	// +kubebuilder:validation:Enum=isa;jerasure
	Algorithm string `json:"algorithm,omitempty"`
	// StripeUnit is the amount of data that each chunk gets from one stripe.
	// +kubebuilder:validation:Enum="4Ki";"16Ki";"64Ki";"256Ki";"1Mi"
	StripeUnit *resource.Quantity `json:"stripeUnit,omitempty"`
	// CrushNumFailureDomains spreads the chunks over this many failure domains, several in each.
	// +kubebuilder:validation:Minimum=1
	CrushNumFailureDomains int64 `json:"crushNumFailureDomains,omitempty"`
	// CrushOSDsPerFailureDomain is the maximum number of chunks in one failure domain. More than 1 needs
	// Ceph 19 or later in every client of the cluster, which rules out kernel clients.
	// +kubebuilder:validation:Minimum=1
	CrushOSDsPerFailureDomain int64 `json:"crushOSDsPerFailureDomain,omitempty"`
}

// QuotaSpec limits a pool. Zero means no limit.
type QuotaSpec struct {
	// MaxSize limits the data in the pool, such as 10Gi.
	// +kubebuilder:validation:Pattern=`^[0-9]+[\.]?[0-9]*([KMGTPE]i|[kMGTPE])?$`
	MaxSize *string `json:"maxSize,omitempty"`
	// MaxBytes limits the data in the pool, in bytes. maxSize takes precedence.
	MaxBytes *int64 `json:"maxBytes,omitempty"`
	// MaxObjects limits the number of objects in the pool.
	MaxObjects *int64 `json:"maxObjects,omitempty"`
}

// MirroringSpec mirrors RBD images to or from another cluster.
type MirroringSpec struct {
	// Enabled lets the pool be a source or a target, and stores a token for its peers in a Secret.
	Enabled bool `json:"enabled,omitempty"`
	// Mode is pool to mirror all images, image to mirror selected images, or init-only to set up only the peers.
	// +kubebuilder:validation:Enum=pool;image;init-only
	Mode              string             `json:"mode,omitempty"`
	SnapshotSchedules []SnapshotSchedule `json:"snapshotSchedules,omitempty"`
	// +nullable
	Peers *MirrorPeers `json:"peers,omitempty"`
}

// SnapshotSchedule says when to take the snapshots that are mirrored.
type SnapshotSchedule struct {
	// Interval is the time between snapshots, such as 4h.
	Interval string `json:"interval,omitempty"`
	// StartTime is the time of day from which the interval is counted.
	StartTime string `json:"startTime,omitempty"`
	// Path is the directory to take snapshots of. It applies only to a filesystem. Default: /.
	Path string `json:"path,omitempty"`
}

// MirrorPeers lists the clusters to mirror with.
type MirrorPeers struct {
	// SecretNames lists the Secrets that contain the peers' tokens, under the key token.
	SecretNames []string `json:"secretNames,omitempty"`
}

// MirrorCheckSpec configures how often the operator reads the mirroring status. Default: every minute.
// +kubebuilder:pruning:PreserveUnknownFields
type MirrorCheckSpec struct {
	// +nullable
	Mirror PeriodicCheck `json:"mirror,omitzero"`
}

// IsReplicated reports whether the spec asks for a replicated pool.
func (p *PoolSpec) IsReplicated() bool { return p.Replicated.Size > 0 }

// IsErasureCoded reports whether the spec asks for an erasure-coded pool.
func (p *PoolSpec) IsErasureCoded() bool {
	return p.ErasureCoded.DataChunks > 0 || p.ErasureCoded.CodingChunks > 0
}

// PerFailureDomain returns the number of replicas or chunks in each failure domain, and the CRUSH type that separates
// them there. The number is 0 if the spec does not set it.
func (p *PoolSpec) PerFailureDomain() (count int64, subFailureDomain string) {
	if p.IsErasureCoded() {
		return p.ErasureCoded.CrushOSDsPerFailureDomain, "osd"
	}
	return p.Replicated.ReplicasPerFailureDomain, cmp.Or(p.Replicated.SubFailureDomain, "host")
}

// IsSet reports whether the spec asks for a pool at all.
func (p *PoolSpec) IsSet() bool { return p.IsReplicated() || p.IsErasureCoded() }

// Bytes returns the size limit, or nil if the spec sets no limit.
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
