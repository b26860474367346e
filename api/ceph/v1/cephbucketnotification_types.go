package v1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephbucketnotification,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephbucketnotifications,verbs=create;update;delete,versions=v1,name=cephbucketnotification.ceph.rookery.io,admissionReviewVersions=v1

// CephBucketNotification sends events to a topic, from each bucket whose ObjectBucketClaim has its label.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cephbn
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephBucketNotification struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BucketNotificationSpec `json:"spec"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status CommonStatus `json:"status,omitzero"`
}

// CephBucketNotificationList is a list of CephBucketNotification resources.
// +kubebuilder:object:root=true
type CephBucketNotificationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephBucketNotification `json:"items"`
}

// LabelNotificationPrefix starts the label bucket-notification-NAME: NAME, which selects a CephBucketNotification.
const LabelNotificationPrefix = "bucket-notification-"

// BucketNotificationSpec is the desired state of the notification.
type BucketNotificationSpec struct {
	// Topic is the name of a CephBucketTopic in this namespace.
	// +kubebuilder:validation:MinLength=1
	Topic string `json:"topic"`
	// Events lists the events to send. Default: the creation and the removal of an object.
	// +nullable
	Events []BucketEvent `json:"events,omitempty"`
	// +nullable
	Filter NotificationFilter `json:"filter,omitzero"`
}

// BucketEvent is a type of event.
// +kubebuilder:validation:Enum="s3:ObjectCreated:*";"s3:ObjectCreated:Put";"s3:ObjectCreated:Post";"s3:ObjectCreated:Copy";"s3:ObjectCreated:CompleteMultipartUpload";"s3:ObjectRemoved:*";"s3:ObjectRemoved:Delete";"s3:ObjectRemoved:DeleteMarkerCreated";"s3:ObjectLifecycle:Expiration:Current";"s3:ObjectLifecycle:Expiration:NonCurrent";"s3:ObjectLifecycle:Expiration:DeleteMarker";"s3:ObjectLifecycle:Expiration:AbortMultipartUpload";"s3:ObjectLifecycle:Transition:Current";"s3:ObjectLifecycle:Transition:NonCurrent";"s3:LifecycleExpiration:*";"s3:LifecycleExpiration:Delete";"s3:LifecycleExpiration:DeleteMarkerCreated";"s3:LifecycleTransition";"s3:ObjectSynced:*";"s3:ObjectSynced:Create";"s3:ObjectSynced:Delete";"s3:ObjectSynced:DeletionMarkerCreated";"s3:Replication:*";"s3:Replication:Create";"s3:Replication:Delete";"s3:Replication:DeletionMarkerCreated";"s3:ObjectRestore:*";"s3:ObjectRestore:Post";"s3:ObjectRestore:Completed";"s3:ObjectRestore:Delete"
type BucketEvent string

// NotificationFilter sends events only for the objects that match every rule.
type NotificationFilter struct {
	// KeyFilters match the object's name. Each of prefix, suffix and regex may appear once.
	KeyFilters []KeyFilterRule `json:"keyFilters,omitempty"`
	// MetadataFilters match the object's metadata, such as x-amz-meta-color.
	MetadataFilters []FilterRule `json:"metadataFilters,omitempty"`
	// TagFilters match the object's tags.
	TagFilters []FilterRule `json:"tagFilters,omitempty"`
}

// KeyFilterRule matches an object's name.
type KeyFilterRule struct {
	// +kubebuilder:validation:Enum=prefix;suffix;regex
	Name  string `json:"name"`
	Value string `json:"value"`
}

// FilterRule matches an object that has a metadata entry or a tag with this name and value.
type FilterRule struct {
	// +kubebuilder:validation:MinLength=1
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Common returns the status fields that every kind has.
func (n *CephBucketNotification) Common() *CommonStatus { return &n.Status }

// Unhonoured lists the unsupported fields that are set.
func (n *CephBucketNotification) Unhonoured() []Unhonoured {
	return FindUnhonoured(BucketNotificationRules(), &n.Spec)
}

// Warnings lists the settings that are valid but probably mistakes.
func (n *CephBucketNotification) Warnings() []string {
	if len(LabelNotificationPrefix+n.Name) > 63 {
		return []string{"metadata.name is too long for the label that selects the notification; use at most 43 characters"}
	}
	return nil
}

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (n *CephBucketNotification) Validate() (errs field.ErrorList) {
	rules := n.Spec.Filter.KeyFilters
	for i, rule := range rules {
		if slices.ContainsFunc(rules[:i], func(other KeyFilterRule) bool { return other.Name == rule.Name }) {
			errs = append(errs, field.Invalid(field.NewPath("spec", "filter", "keyFilters").Index(i).Child("name"), rule.Name,
				"Ceph allows one rule of each type; put the second rule into another CephBucketNotification"))
		}
	}
	return errs
}

// BucketNotificationRules returns the support level of every field of a CephBucketNotification.
func BucketNotificationRules() []FieldRule { return honoured("topic", "events", "filter") }
