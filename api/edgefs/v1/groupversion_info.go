// Package v1 contains the edgefs.rook.io/v1 types, their validation and their webhooks.
//
// +kubebuilder:object:generate=true
// +groupName=edgefs.rook.io
package v1

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/rookery-io/rookery/api/common"
)

var (
	// GroupVersion identifies this API.
	GroupVersion = schema.GroupVersion{Group: "edgefs.rook.io", Version: "v1"}

	// SchemeBuilder registers this API's kinds.
	SchemeBuilder = common.NewSchemeBuilder(GroupVersion, Kinds())

	// AddToScheme adds this API's kinds to a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
)
