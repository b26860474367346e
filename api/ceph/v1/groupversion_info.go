// Package v1 contains the ceph.rook.io/v1 types, their validation and their webhooks.
// It builds without cgo, so that other programs can import it.
//
// +kubebuilder:object:generate=true
// +groupName=ceph.rook.io
package v1

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/rookery-io/rookery/api/common"
)

var (
	// GroupVersion identifies this API.
	GroupVersion = schema.GroupVersion{Group: "ceph.rook.io", Version: "v1"}

	// SchemeBuilder registers this API's kinds.
	SchemeBuilder = common.NewSchemeBuilder(GroupVersion, Kinds())

	// AddToScheme adds this API's kinds to a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
)
