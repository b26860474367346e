package v1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephobjectzone,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephobjectzones,verbs=create;update;delete,versions=v1,name=cephobjectzone.ceph.rookery.io,admissionReviewVersions=v1

// CephObjectZone is one copy of a zone group's objects, in this cluster's pools. CephObjectStores serve it.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cephoz
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephObjectZone struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ObjectZoneSpec `json:"spec"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status ObjectZoneStatus `json:"status,omitzero"`
}

// CephObjectZoneList is a list of CephObjectZone resources.
// +kubebuilder:object:root=true
type CephObjectZoneList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephObjectZone `json:"items"`
}

// ObjectZoneSpec is the desired state of the zone. Set either metadataPool and dataPool, or sharedPools.
type ObjectZoneSpec struct {
	// ZoneGroup is the name of a CephObjectZoneGroup in this namespace. It cannot change once the zone exists in Ceph.
	ZoneGroup string `json:"zoneGroup"`
	// MetadataPool configures all of the zone's pools except the data pool. It must be replicated.
	// +nullable
	MetadataPool PoolSpec `json:"metadataPool,omitzero"`
	// DataPool stores the objects. It may be replicated or erasure-coded.
	// +nullable
	DataPool PoolSpec `json:"dataPool,omitzero"`
	// +nullable
	SharedPools SharedPoolsSpec `json:"sharedPools,omitzero"`
	// CustomEndpoints lists the URLs at which other zones reach this zone. Default: the endpoints of its stores.
	// +nullable
	CustomEndpoints []string `json:"customEndpoints,omitempty"`
	// PreservePoolsOnDelete keeps the zone and its pools in Ceph when this resource is deleted.
	// +kubebuilder:default=true
	PreservePoolsOnDelete *bool `json:"preservePoolsOnDelete,omitempty"`
	// +nullable
	Promotion ZonePromotion `json:"promotion,omitzero"`
}

// ZonePromotion makes the zone the master of its zone group.
type ZonePromotion struct {
	// Generation promotes the zone once each time that it increases. The value that a new zone starts with has no effect.
	// +kubebuilder:validation:Minimum=0
	Generation int64 `json:"generation,omitempty"`
	// LostMaster names the current master zone, to promote this zone although it may lack that zone's latest metadata.
	LostMaster string `json:"lostMaster,omitempty"`
}

// ObjectZoneStatus is the observed state of the zone.
type ObjectZoneStatus struct {
	CommonStatus `json:",inline"`

	// Pools describes each of the zone's own pools, by its name in Ceph.
	Pools map[string]PoolStatus `json:"pools,omitempty"`
	// Realm is the name of the zone's realm. It is set once the zone exists in Ceph.
	Realm string `json:"realm,omitempty"`
	// Applied is a hash of the settings with which the zone was last set up, and AppliedKeys that of the realm's keys.
	Applied     string `json:"applied,omitempty"`
	AppliedKeys string `json:"appliedKeys,omitempty"`
	// CABundleRef names the Secret with the authorities that the zone's Jobs trust. It is that of the zone's stores.
	CABundleRef string `json:"caBundleRef,omitempty"`
	// MasterZone is the master of the zone group, as this zone's gateways last reported.
	MasterZone string `json:"masterZone,omitempty"`
	// NewerPeriodAt lists the endpoints of a zone that has a newer period, until the operator has pulled that period.
	NewerPeriodAt []string `json:"newerPeriodAt,omitempty"`
	// PeriodsPulled counts those pulls. The zone's gateways restart after each, to load the period.
	PeriodsPulled int64 `json:"periodsPulled,omitempty"`
	// PromotionGeneration is the highest spec.promotion.generation that needs no more work.
	PromotionGeneration int64 `json:"promotionGeneration,omitempty"`
	// Sync has an entry for each log of another zone that this zone follows.
	Sync  []ZoneSync        `json:"sync,omitempty"`
	Cephx DaemonCephxStatus `json:"cephx,omitzero"`
}

// SyncLog is a log of changes that a zone publishes.
type SyncLog string

// The logs. Only the master zone has a metadata log, which lists changes to users and buckets.
const (
	SyncMetadata SyncLog = "metadata"
	SyncData     SyncLog = "data"
)

// ZoneSync says how far this zone is behind one log of another zone.
type ZoneSync struct {
	// Source is the name of the other zone.
	Source string `json:"source"`
	// Log is metadata or data.
	Log SyncLog `json:"log"`
	// ShardsBehind counts the log's shards with changes that this zone has not applied.
	ShardsBehind int32 `json:"shardsBehind"`
	// BehindSince is the time of the oldest such change or, if that is not known, when the zone was first seen behind.
	BehindSince *metav1.Time `json:"behindSince,omitempty"`
	// Error says why the logs could not be compared.
	Error string `json:"error,omitempty"`
}

// CaughtUp reports whether the zone is known to have applied every change.
func (s ZoneSync) CaughtUp() bool { return s.ShardsBehind == 0 && s.Error == "" }

// ZonePools returns the pools that the spec asks for.
func (z *CephObjectZone) ZonePools() ZonePools {
	return ZonePools{z.Name, &z.Spec.MetadataPool, &z.Spec.DataPool, &z.Spec.SharedPools}
}

// Common returns the status fields that every kind has.
func (z *CephObjectZone) Common() *CommonStatus { return &z.Status.CommonStatus }

// Unhonoured lists the unsupported fields that are set.
func (z *CephObjectZone) Unhonoured() []Unhonoured { return FindUnhonoured(ObjectZoneRules(), &z.Spec) }

// Warnings lists the settings that are valid but probably mistakes.
func (z *CephObjectZone) Warnings() []string { return z.ZonePools().warnings() }

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (z *CephObjectZone) Validate() field.ErrorList {
	at := field.NewPath("spec")
	errs := slices.Concat(validateLabelName(z.Name), z.ZonePools().validate(at),
		validateRequired(at.Child("zoneGroup"), z.Spec.ZoneGroup, "set the name of the CephObjectZoneGroup"))
	for i, endpoint := range z.Spec.CustomEndpoints {
		errs = append(errs, validateGatewayURL(at.Child("customEndpoints").Index(i), endpoint)...)
	}
	if lost := z.Spec.Promotion.LostMaster; lost == z.Name {
		errs = append(errs, field.Invalid(at.Child("promotion", "lostMaster"), lost,
			"this is the zone to promote; name the master zone that is lost"))
	}
	return errs
}

func validateZoneUpdate(old, z *CephObjectZone) (errs field.ErrorList) {
	if old.Status.Realm == "" {
		return nil
	}
	if old.Spec.ZoneGroup != z.Spec.ZoneGroup {
		errs = append(errs, field.Forbidden(field.NewPath("spec", "zoneGroup"),
			"a zone cannot move to another zone group; restore the old value, and create a second zone"))
	}
	if old.Spec.DataPool.IsSet() && specAccepted(old) {
		at := field.NewPath("spec", "dataPool")
		errs = append(errs, validateChunksUnchanged(at, &old.Spec.DataPool, &z.Spec.DataPool)...)
	}
	return errs
}

// ObjectZoneRules returns the support level of every field of a CephObjectZone.
func ObjectZoneRules() []FieldRule {
	return slices.Concat(innerPoolRules("metadataPool"), innerPoolRules("dataPool"),
		honoured("zoneGroup", "sharedPools", "customEndpoints", "preservePoolsOnDelete", "promotion"))
}
