package v1

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/rookery-io/rookery/api/common"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephobjectstoreuser,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephobjectstoreusers,verbs=create;update;delete,versions=v1,name=cephobjectstoreuser.ceph.rookery.io,admissionReviewVersions=v1

// CephObjectStoreUser is a user of a CephObjectStore. The operator stores the user's S3 keys in a Secret.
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

// The ids of the users that the operator creates for its own purposes.
const (
	// OperatorUser is the operator's own user in every store with a zone of its own.
	OperatorUser = "rookery-operator"
	// DashboardUser is the user with which the Ceph dashboard reads a store.
	DashboardUser = "dashboard-admin"
)

// AnnotationAllowClaimsFrom on a CephObjectStoreUser lists other namespaces, separated by commas, whose
// ObjectBucketClaims may name the user as their bucketOwner. Those namespaces get the user's keys.
const AnnotationAllowClaimsFrom = "rookery.io/allow-claims-from"

// ObjectUserSpec is the desired state of the user. The user's id is the resource's name.
type ObjectUserSpec struct {
	// Store is the name of the CephObjectStore. It cannot change once the user exists.
	Store string `json:"store,omitempty"`
	// ClusterNamespace is the store's namespace. Default: this namespace. See the store's allowUsersInNamespaces.
	ClusterNamespace string `json:"clusterNamespace,omitempty"`
	// DisplayName is the name that S3 shows as the owner. Default: the resource's name.
	DisplayName string `json:"displayName,omitempty"`
	// Keys replaces all of the user's S3 keys with these pairs, at most 32. By default one pair is generated.
	Keys []ObjectUserKey `json:"keys,omitempty"`
	// +nullable
	Quotas ObjectUserQuotas `json:"quotas,omitzero"`
	// +nullable
	Capabilities ObjectUserCaps `json:"capabilities,omitzero"`
	// OpMask lists the only operations that the user may perform, whatever a policy grants. Default: all.
	// +kubebuilder:validation:MinItems=0
	// +kubebuilder:validation:MaxItems=3
	OpMask *[]ObjectOperation `json:"opMask,omitempty"`
	// AccountRef makes the user a member of a CephObjectStoreAccount in this namespace. It is immutable.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="accountRef is immutable; restore the old value"
	AccountRef *AccountReference `json:"accountRef,omitempty"`
}

// ObjectOperation is a class of requests.
// +kubebuilder:validation:Enum=read;write;delete
type ObjectOperation string

// ObjectUserKey refers to an S3 access key and its secret key, in Secrets in the user's namespace.
type ObjectUserKey struct {
	AccessKeyRef *corev1.SecretKeySelector `json:"accessKeyRef,omitempty"`
	SecretKeyRef *corev1.SecretKeySelector `json:"secretKeyRef,omitempty"`
}

// ObjectUserQuotas limits all of a user's buckets together.
type ObjectUserQuotas struct {
	// MaxBuckets limits the number of buckets. Default: 1000. 0 means no limit, and a negative number allows none.
	// +nullable
	MaxBuckets *int32 `json:"maxBuckets,omitempty"`
	// MaxSize limits the total size of the objects, such as 10Gi. A negative size means no limit.
	// +nullable
	MaxSize *resource.Quantity `json:"maxSize,omitempty"`
	// MaxObjects limits the number of objects. A negative number means no limit.
	// +nullable
	MaxObjects *int64 `json:"maxObjects,omitempty"`

	// UnreadableMaxSize contains a stored maxSize that is not a valid quantity. MaxSize is then nil.
	UnreadableMaxSize string `json:"-"`
}

// UnmarshalJSON accepts any maxSize, and leaves the check to Validate. An earlier CRD accepted values that cannot be
// decoded, and one such value would stop the operator from reading any user.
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

var iamUserName = regexp.MustCompile(`^[\w+=,.@-]{1,64}$`)

// maxUserKeys limits the pairs of keys, because each pair may need two watches.
const maxUserKeys = 32

// AdminAccess is a level of access in the gateway's admin API.
// +kubebuilder:validation:Enum={"*","read","write","read, write"}
type AdminAccess string

// ObjectUserCaps grants access to the admin API for the whole store. user and bucket are aliases of users and buckets.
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

// ObjectUserStatus is the observed state of the user.
type ObjectUserStatus struct {
	CommonStatus `json:",inline"`

	// Info contains the secretName of the Secret with the user's keys.
	// +nullable
	Info map[string]string `json:"info,omitempty"`
	// Keys lists the Secrets that the user's keys were last read from.
	// +nullable
	Keys []KeySource `json:"keys,omitempty"`
	// Managed lists the optional settings that the spec has set. Each is reset when it is removed from the spec.
	Managed []string `json:"managed,omitempty"`
}

// KeySource identifies one version of a Secret.
type KeySource struct {
	Name            string `json:"name,omitempty"`
	Namespace       string `json:"namespace,omitempty"`
	UID             string `json:"uid,omitempty"`
	ResourceVersion string `json:"resourceVersion,omitempty"`
}

// StoreNamespace returns the namespace of the user's store.
func (u *CephObjectStoreUser) StoreNamespace() string {
	return cmp.Or(u.Spec.ClusterNamespace, u.Namespace)
}

// KeySecretName returns the name of the Secret that contains the user's keys.
func (u *CephObjectStoreUser) KeySecretName() string {
	return "rook-ceph-object-user-" + u.Spec.Store + "-" + u.Name
}

// ByType returns the capabilities under Ceph's names for them. A capability that is not granted is empty.
func (c *ObjectUserCaps) ByType() map[string]AdminAccess {
	return map[string]AdminAccess{
		"users": cmp.Or(c.Users, c.User), "buckets": cmp.Or(c.Buckets, c.Bucket), "metadata": c.Metadata, "usage": c.Usage,
		"zone": c.Zone, "roles": c.Roles, "info": c.Info, "amz-cache": c.AMZCache, "bilog": c.BILog, "mdlog": c.MDLog,
		"datalog": c.DataLog, "user-policy": c.UserPolicy, "oidc-provider": c.OIDCProvider, "ratelimit": c.RateLimit,
	}
}

// Common returns the status fields that every kind has.
func (u *CephObjectStoreUser) Common() *CommonStatus { return &u.Status.CommonStatus }

// Unhonoured lists the unsupported fields that are set.
func (u *CephObjectStoreUser) Unhonoured() []Unhonoured {
	return FindUnhonoured(ObjectUserRules(), &u.Spec)
}

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (u *CephObjectStoreUser) Validate() field.ErrorList {
	at, name := field.NewPath("spec"), field.NewPath("metadata", "name")
	errs := validateRequired(at.Child("store"), u.Spec.Store, "set the name of the CephObjectStore")
	// A resource with one of these names would expose the keys or the buckets of a built-in user.
	if slices.Contains([]string{OperatorUser, "rgw-admin-ops-user", "anonymous"}, u.Name) {
		errs = append(errs, field.Invalid(name, u.Name, "this name is reserved; choose another"))
	}
	if len(u.KeySecretName()) > 253 {
		errs = append(errs, field.Invalid(name, u.Name,
			"the name of the user's Secret would be longer than 253 characters; use a shorter name"))
	}
	if text := u.Spec.Quotas.UnreadableMaxSize; text != "" {
		errs = append(errs, field.Invalid(at.Child("quotas", "maxSize"), text, common.ErrQuantity.Error()))
	}
	if u.Spec.AccountRef != nil {
		errs = append(errs, validateMatch(at.Child("displayName"), cmp.Or(u.Spec.DisplayName, u.Name), iamUserName,
			"in an account, this is the user's name in IAM; use up to 64 letters, digits and the characters _+=,.@-")...)
	}
	if len(u.Spec.Keys) > maxUserKeys {
		return append(errs, field.TooMany(at.Child("keys"), len(u.Spec.Keys), maxUserKeys))
	}
	incomplete := func(ref *corev1.SecretKeySelector) bool {
		return ref == nil || strings.TrimSpace(ref.Name) == "" || ref.Key == ""
	}
	for i, pair := range u.Spec.Keys {
		if incomplete(pair.AccessKeyRef) || incomplete(pair.SecretKeyRef) {
			errs = append(errs, field.Required(at.Child("keys").Index(i),
				"set the Secret's name and key in both accessKeyRef and secretKeyRef"))
		}
	}
	return errs
}

// Warnings lists the settings that are valid but probably mistakes.
func (*CephObjectStoreUser) Warnings() []string { return nil }

// validateObjectUserUpdate refuses to move an existing user, whose keys would stay valid in the old store.
func validateObjectUserUpdate(old, u *CephObjectStoreUser) field.ErrorList {
	if old.Status.FirstReady == nil || (old.Spec.Store == u.Spec.Store && old.StoreNamespace() == u.StoreNamespace()) {
		return nil
	}
	return field.ErrorList{field.Forbidden(field.NewPath("spec", "store"),
		"a user cannot move to another store; restore store and clusterNamespace, and create a second user")}
}

// ObjectUserRules returns the support level of every field of a CephObjectStoreUser.
func ObjectUserRules() []FieldRule {
	return honoured("store", "clusterNamespace", "displayName", "keys", "quotas", "capabilities", "opMask",
		"accountRef")
}
