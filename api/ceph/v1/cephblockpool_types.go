package v1

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephblockpool,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephblockpools,verbs=create;update;delete,versions=v1,name=cephblockpool.ceph.rookery.io,admissionReviewVersions=v1

// CephBlockPool is a pool for RBD images, in the CephCluster of its namespace.
//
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

// BlockPoolSpec is the pool that the user asks for.
//
// +kubebuilder:validation:XValidation:optionalOldSelf=true,rule="self.?replicated.size.orValue(0) == 0 || self.?erasureCoded.dataChunks.orValue(0) == 0 || (oldSelf.hasValue() && oldSelf.value().?replicated.size.orValue(0) != 0 && oldSelf.value().?erasureCoded.dataChunks.orValue(0) != 0)",message="a pool is either replicated or erasureCoded: remove one of the two"
type BlockPoolSpec struct {
	// Name picks one of Ceph's built-in pools, whose names a resource cannot have. Otherwise the pool is named after the resource.
	// +kubebuilder:validation:Enum=.rgw.root;.nfs;.mgr
	Name string `json:"name,omitempty"`

	PoolSpec `json:",inline"`
}

// BlockPoolStatus is what the operator last saw of a pool.
type BlockPoolStatus struct {
	CommonStatus    `json:",inline"`
	PoolStatus      `json:",inline"`
	RBDMirrorStatus `json:",inline"`
	Cephx           PeerTokenStatus `json:"cephx,omitzero"`
}

// PeerTokenStatus describes the key in a pool's token.
type PeerTokenStatus struct {
	PeerToken CephxKeyStatus `json:"peerToken,omitzero"`
}

// PoolStatus describes a RADOS pool.
type PoolStatus struct {
	// PoolID is Ceph's number for the pool.
	PoolID int64 `json:"poolID,omitempty"`
	// Info has the pool's type and failureDomain, and for a mirrored one rbdMirrorBootstrapPeerSecretName.
	// +nullable
	Info map[string]string `json:"info,omitempty"`
	// RBDInitialized says that the pool was prepared for images.
	RBDInitialized bool `json:"rbdInitialized,omitempty"`
	// Applied lists the settings that the operator has made, by name.
	Applied map[string]AppliedSetting `json:"applied,omitempty"`
}

// AppliedSetting pairs a value with Ceph's spelling of it, so that drift can be told from rounding.
type AppliedSetting struct {
	// Value is what was set.
	Value string `json:"value"`
	// ReadBack is what Ceph reported straight afterwards.
	ReadBack string `json:"readBack,omitempty"`
}

// PoolName is the pool's name in Ceph.
func (p *CephBlockPool) PoolName() string { return cmp.Or(p.Spec.Name, p.Name) }

// Common gives access to the status fields that every kind has.
func (p *CephBlockPool) Common() *CommonStatus { return &p.Status.CommonStatus }

// Unhonoured lists the fields that are set and not carried out.
func (p *CephBlockPool) Unhonoured() []Unhonoured { return FindUnhonoured(BlockPoolRules(), &p.Spec) }

// BlockPoolRules gives the support of every field of a CephBlockPool.
func BlockPoolRules() []FieldRule {
	return slices.Concat(poolRules(), rulesFor(Honoured, "name"), mirroringRules(), rulesFor(Ignored, "mirroring.snapshotSchedules.*.path"))
}
