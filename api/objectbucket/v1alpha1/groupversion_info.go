// Package v1alpha1 holds the objectbucket.io/v1alpha1 types, their validation and their webhooks.
// Other operators use these kinds too, so the types take whatever the schemas allow.
//
// +kubebuilder:object:generate=true
// +groupName=objectbucket.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

var (
	// GroupVersion identifies this API.
	GroupVersion = schema.GroupVersion{Group: "objectbucket.io", Version: "v1alpha1"}

	// SchemeBuilder registers this API's kinds.
	SchemeBuilder = runtime.NewSchemeBuilder(func(s *runtime.Scheme) error {
		s.AddKnownTypes(GroupVersion, &ObjectBucketClaim{}, &ObjectBucketClaimList{}, &ObjectBucket{}, &ObjectBucketList{})
		metav1.AddToGroupVersion(s, GroupVersion)
		return nil
	})

	// AddToScheme adds this API's kinds to a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
)

// Rules has the rules of every kind, by its name.
func Rules() map[string][]cephv1.FieldRule {
	return map[string][]cephv1.FieldRule{"ObjectBucketClaim": ClaimRules(), "ObjectBucket": BucketRules()}
}
