package v1

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/rookery-io/rookery/api/common"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephobjectstoreuser,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephobjectstoreusers,verbs=create;update;delete,versions=v1,name=cephobjectstoreuser.ceph.rookery.io,admissionReviewVersions=v1

// CephObjectStoreUser is a user of a CephObjectStore, with its S3 keys in a Secret.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=rcou;objectuser;cephosu
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephObjectStoreUser struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ObjectUserSpec `json:"spec"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status ObjectUserStatus `json:"status,omitzero"`
}

// CephObjectStoreUserList is a list of CephObjectStoreUser resources.
// +kubebuilder:object:root=true
type CephObjectStoreUserList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephObjectStoreUser `json:"items"`
}

// OperatorUser is the user that the operator has in every store.
const OperatorUser = "rookery-operator"

// ObjectUserSpec is the user that is asked for. Its id is the resource's name.
type ObjectUserSpec struct {
	// Store names the CephObjectStore.
	Store string `json:"store,omitempty"`
	// ClusterNamespace is the store's namespace, if that is not this one. The store must allow it.
	ClusterNamespace string `json:"clusterNamespace,omitempty"`
	// DisplayName is what S3 shows as the owner; the resource's name if empty.
	DisplayName string `json:"displayName,omitempty"`
	// Keys replaces all of the user's S3 keys with these. One pair is generated if there are none.
	Keys []ObjectUserKey `json:"keys,omitempty"`
	// +nullable
	Quotas ObjectUserQuotas `json:"quotas,omitzero"`
	// +nullable
	Capabilities ObjectUserCaps `json:"capabilities,omitzero"`
	// OpMask lists what the user may do at all, whatever a policy grants; everything if not set.
	// +kubebuilder:validation:MinItems=0
	// +kubebuilder:validation:MaxItems=3
	OpMask *[]ObjectOperation `json:"opMask,omitempty"`
	// AccountRef makes the user a member of an account.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="accountRef is immutable; put the old value back"
	AccountRef *AccountReference `json:"accountRef,omitempty"`
}

// ObjectOperation is a class of requests.
// +kubebuilder:validation:Enum=read;write;delete
type ObjectOperation string

// ObjectUserKey is a pair of keys in Secrets of the user's namespace.
type ObjectUserKey struct {
	AccessKeyRef *corev1.SecretKeySelector `json:"accessKeyRef,omitempty"`
	SecretKeyRef *corev1.SecretKeySelector `json:"secretKeyRef,omitempty"`
}

// ObjectUserQuotas limit all of a user's buckets together.
type ObjectUserQuotas struct {
	// MaxBuckets is 1000 if not set. 0 is no limit, and a negative number allows none.
	// +nullable
	MaxBuckets *int32 `json:"maxBuckets,omitempty"`
	// MaxSize is the most data, such as 10Gi. A negative size is no limit.
	// +nullable
	MaxSize *resource.Quantity `json:"maxSize,omitempty"`
	// MaxObjects is the most objects. A negative number is no limit.
	// +nullable
	MaxObjects *int64 `json:"maxObjects,omitempty"`

	// UnreadableMaxSize has a stored maxSize that is no quantity. MaxSize is nil then.
	UnreadableMaxSize string `json:"-"`
}

// UnmarshalJSON accepts any maxSize, and leaves it to Validate. An earlier CRD has admitted values that cannot be decoded,
// and one such value would stop the operator from reading any user.
func (q *ObjectUserQuotas) UnmarshalJSON(data []byte) error {
	type plain ObjectUserQuotas
	fields := struct {
		*plain
		MaxSize json.RawMessage `json:"maxSize"`
	}{plain: (*plain)(q)}
	if err := json.Unmarshal(data, &fields); err != nil {
		return err
	}
	q.MaxSize, q.UnreadableMaxSize = nil, ""
	if text := strings.Trim(string(fields.MaxSize), `" `); text != "" && text != "null" {
		if size, err := common.ParseQuantity(text); err == nil {
			q.MaxSize = &size
		} else {
			q.UnreadableMaxSize = text
		}
	}
	return nil
}

// Each pair of keys may cost the operator two watches.
const maxUserKeys = 32

// AdminAccess is a right in the admin API.
// +kubebuilder:validation:Enum={"*","read","write","read, write"}
type AdminAccess string

// ObjectUserCaps are rights in the admin API, over the whole store. User and bucket are older names for users and buckets.
type ObjectUserCaps struct {
	User         AdminAccess `json:"user,omitempty"`
	Users        AdminAccess `json:"users,omitempty"`
	Bucket       AdminAccess `json:"bucket,omitempty"`
	Buckets      AdminAccess `json:"buckets,omitempty"`
	Metadata     AdminAccess `json:"metadata,omitempty"`
	Usage        AdminAccess `json:"usage,omitempty"`
	Zone         AdminAccess `json:"zone,omitempty"`
	Roles        AdminAccess `json:"roles,omitempty"`
	Info         AdminAccess `json:"info,omitempty"`
	AMZCache     AdminAccess `json:"amz-cache,omitempty"`
	BILog        AdminAccess `json:"bilog,omitempty"`
	MDLog        AdminAccess `json:"mdlog,omitempty"`
	DataLog      AdminAccess `json:"datalog,omitempty"`
	UserPolicy   AdminAccess `json:"user-policy,omitempty"`
	OIDCProvider AdminAccess `json:"oidc-provider,omitempty"`
	RateLimit    AdminAccess `json:"ratelimit,omitempty"`
}

// AccountReference names a CephObjectStoreAccount.
type AccountReference struct {
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9 ._-]+$`
	Name string `json:"name"`
}

// ObjectUserStatus is what the operator last saw of a user.
type ObjectUserStatus struct {
	CommonStatus `json:",inline"`

	// Info has the secretName.
	// +nullable
	Info map[string]string `json:"info,omitempty"`
	// Keys lists the Secrets that the user's keys were last read from.
	// +nullable
	Keys []KeySource `json:"keys,omitempty"`
	// Managed lists the optional settings that the spec has had, and that are undone when they leave it.
	Managed []string `json:"managed,omitempty"`
}

// KeySource is one version of a Secret.
type KeySource struct {
	Name            string `json:"name,omitempty"`
	Namespace       string `json:"namespace,omitempty"`
	UID             string `json:"uid,omitempty"`
	ResourceVersion string `json:"resourceVersion,omitempty"`
}

// StoreNamespace is where the user's store is.
func (u *CephObjectStoreUser) StoreNamespace() string {
	return cmp.Or(u.Spec.ClusterNamespace, u.Namespace)
}

// KeySecretName names the Secret that holds the user's keys.
func (u *CephObjectStoreUser) KeySecretName() string {
	return "rook-ceph-object-user-" + u.Spec.Store + "-" + u.Name
}

// ByType has the rights under the names that Ceph uses. Those that are not asked for are empty.
func (c *ObjectUserCaps) ByType() map[string]AdminAccess {
	return map[string]AdminAccess{
		"users": cmp.Or(c.Users, c.User), "buckets": cmp.Or(c.Buckets, c.Bucket), "metadata": c.Metadata, "usage": c.Usage,
		"zone": c.Zone, "roles": c.Roles, "info": c.Info, "amz-cache": c.AMZCache, "bilog": c.BILog, "mdlog": c.MDLog,
		"datalog": c.DataLog, "user-policy": c.UserPolicy, "oidc-provider": c.OIDCProvider, "ratelimit": c.RateLimit,
	}
}

// Common gives access to the status fields that every kind has.
func (u *CephObjectStoreUser) Common() *CommonStatus { return &u.Status.CommonStatus }

// Unhonoured lists the fields that are set and not carried out.
func (u *CephObjectStoreUser) Unhonoured() []Unhonoured {
	return FindUnhonoured(ObjectUserRules(), &u.Spec)
}

// Validate finds what cannot work or would harm data. The webhook and the reconciler both run it.
func (u *CephObjectStoreUser) Validate() field.ErrorList {
	at, name := field.NewPath("spec"), field.NewPath("metadata", "name")
	errs := validateRequired(at.Child("store"), u.Spec.Store, "name the CephObjectStore")
	// Managing one of these would hand out its keys, or what it owns.
	if slices.Contains([]string{OperatorUser, "rgw-admin-ops-user", "anonymous"}, u.Name) {
		errs = append(errs, field.Invalid(name, u.Name, "the store itself uses that name; choose another"))
	}
	if len(u.KeySecretName()) > 253 {
		errs = append(errs, field.Invalid(name, u.Name, "the Secret for its keys would have a name of over 253 characters; shorten it"))
	}
	if text := u.Spec.Quotas.UnreadableMaxSize; text != "" {
		errs = append(errs, field.Invalid(at.Child("quotas", "maxSize"), text, common.ErrQuantity.Error()))
	}
	if len(u.Spec.Keys) > maxUserKeys {
		return append(errs, field.TooMany(at.Child("keys"), len(u.Spec.Keys), maxUserKeys))
	}
	for i, pair := range u.Spec.Keys {
		if slices.ContainsFunc([]*corev1.SecretKeySelector{pair.AccessKeyRef, pair.SecretKeyRef}, func(ref *corev1.SecretKeySelector) bool {
			return ref == nil || strings.TrimSpace(ref.Name) == "" || ref.Key == ""
		}) {
			errs = append(errs, field.Required(at.Child("keys").Index(i), "give the Secret's name and key in both accessKeyRef and secretKeyRef"))
		}
	}
	return errs
}

// Warnings finds what works, but probably not as the user means it.
func (*CephObjectStoreUser) Warnings() []string { return nil }

// fixedStore refuses to move a user that exists, which would leave its keys valid in the old store.
func fixedStore(old, u *CephObjectStoreUser) field.ErrorList {
	if old.Status.FirstReady == nil || (old.Spec.Store == u.Spec.Store && old.StoreNamespace() == u.StoreNamespace()) {
		return nil
	}
	return field.ErrorList{field.Forbidden(field.NewPath("spec", "store"), "a user cannot move to another store; put store and clusterNamespace back, and create a second user")}
}

// ObjectUserRules gives the support of every field of a CephObjectStoreUser.
func ObjectUserRules() []FieldRule {
	return slices.Concat(rulesFor(Honoured, "store", "clusterNamespace", "displayName", "keys", "quotas", "capabilities", "opMask"), rulesFor(HoldsAll, "accountRef"))
}
