// Package v1alpha1 contains the objectbucket.io/v1alpha1 types, their validation and their webhooks.
// Other operators use these kinds too, so the types accept every value that the schemas allow.
//
// +kubebuilder:object:generate=true
// +groupName=objectbucket.io
package v1alpha1

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/rookery-io/rookery/api/common"
)

var (
	// GroupVersion identifies this API.
	GroupVersion = schema.GroupVersion{Group: "objectbucket.io", Version: "v1alpha1"}

	// SchemeBuilder registers this API's kinds.
	SchemeBuilder = common.NewSchemeBuilder(GroupVersion, Kinds())

	// AddToScheme adds this API's kinds to a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
)
