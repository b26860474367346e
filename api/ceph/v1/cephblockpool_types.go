package v1

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephblockpool,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephblockpools,verbs=create;update;delete,versions=v1,name=cephblockpool.ceph.rookery.io,admissionReviewVersions=v1

// CephBlockPool is a RADOS pool for RBD images. It belongs to the CephCluster in the same namespace.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cephbp
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=`.status.info.type`
// +kubebuilder:printcolumn:name="FailureDomain",type=string,JSONPath=`.status.info.failureDomain`
// +kubebuilder:printcolumn:name="Replication",type=integer,JSONPath=`.spec.replicated.size`,priority=1
// +kubebuilder:printcolumn:name="EC-CodingChunks",type=integer,JSONPath=`.spec.erasureCoded.codingChunks`,priority=1
// +kubebuilder:printcolumn:name="EC-DataChunks",type=integer,JSONPath=`.spec.erasureCoded.dataChunks`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephBlockPool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BlockPoolSpec `json:"spec"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status BlockPoolStatus `json:"status,omitzero"`
}

// CephBlockPoolList is a list of CephBlockPools.
// +kubebuilder:object:root=true
type CephBlockPoolList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephBlockPool `json:"items"`
}

// BlockPoolSpec is the desired state of the pool.
// +kubebuilder:validation:XValidation:optionalOldSelf=true,rule="self.?replicated.size.orValue(0) == 0 || self.?erasureCoded.dataChunks.orValue(0) == 0 || (oldSelf.hasValue() && oldSelf.value().?replicated.size.orValue(0) != 0 && oldSelf.value().?erasureCoded.dataChunks.orValue(0) != 0)",message="a pool is either replicated or erasureCoded: remove one of the two"
type BlockPoolSpec struct {
	// Name selects one of Ceph's built-in pools, such as .mgr. By default the pool has the resource's name.
	// +kubebuilder:validation:Enum=.rgw.root;.nfs;.mgr
	Name string `json:"name,omitempty"`

	PoolSpec `json:",inline"`
}

// BlockPoolStatus is the observed state of the pool.
type BlockPoolStatus struct {
	CommonStatus    `json:",inline"`
	PoolStatus      `json:",inline"`
	RBDMirrorStatus `json:",inline"`
	Cephx           PeerTokenStatus `json:"cephx,omitzero"`
	// RBDStats is true while the operator has the mgr export the I/O statistics of the pool's images.
	RBDStats bool `json:"rbdStats,omitempty"`
}

// PeerTokenStatus describes the cephx key in the token that the pool's mirroring peers use.
type PeerTokenStatus struct {
	PeerToken CephxKeyStatus `json:"peerToken,omitzero"`
}

// PoolStatus describes a RADOS pool.
type PoolStatus struct {
	// PoolID is the pool's id in Ceph.
	PoolID int64 `json:"poolID,omitempty"`
	// Info contains the pool's type and failureDomain, and rbdMirrorBootstrapPeerSecretName if the pool is mirrored.
	// +nullable
	Info map[string]string `json:"info,omitempty"`
	// RBDInitialized is true once the pool has been initialized for RBD images.
	RBDInitialized bool `json:"rbdInitialized,omitempty"`
	// Applied lists the pool settings that the operator has set, by name.
	Applied map[string]AppliedSetting `json:"applied,omitempty"`
}

// AppliedSetting records a value and how Ceph reports it, so that rounding is not mistaken for a change.
type AppliedSetting struct {
	// Value is the value that the operator set.
	Value string `json:"value"`
	// ReadBack is the value that Ceph reported immediately afterwards.
	ReadBack string `json:"readBack,omitempty"`
}

// PoolName returns the pool's name in Ceph.
func (p *CephBlockPool) PoolName() string { return cmp.Or(p.Spec.Name, p.Name) }

// Common returns the status fields that every kind has.
func (p *CephBlockPool) Common() *CommonStatus { return &p.Status.CommonStatus }

// Unhonoured lists the unsupported fields that are set.
func (p *CephBlockPool) Unhonoured() []Unhonoured { return FindUnhonoured(BlockPoolRules(), &p.Spec) }

// BlockPoolRules returns the support level of every field of a CephBlockPool.
func BlockPoolRules() []FieldRule {
	return slices.Concat(poolRules(), honoured("name", "enableRBDStats"), mirroringRules(), snapshotPathRule())
}
