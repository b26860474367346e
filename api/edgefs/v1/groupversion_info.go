// Package v1 holds the edgefs.rook.io/v1 types, their validation and their webhooks.
//
// +kubebuilder:object:generate=true
// +groupName=edgefs.rook.io
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var (
	// GroupVersion identifies this API.
	GroupVersion = schema.GroupVersion{Group: "edgefs.rook.io", Version: "v1"}

	// SchemeBuilder registers this API's kinds.
	SchemeBuilder = runtime.NewSchemeBuilder(func(s *runtime.Scheme) error {
		s.AddKnownTypes(GroupVersion,
			&Cluster{}, &ClusterList{},
			&NFS{}, &NFSList{},
			&SMB{}, &SMBList{},
			&S3{}, &S3List{},
			&S3X{}, &S3XList{},
			&SWIFT{}, &SWIFTList{},
			&ISCSI{}, &ISCSIList{},
			&ISGW{}, &ISGWList{},
		)
		metav1.AddToGroupVersion(s, GroupVersion)
		return nil
	})

	// AddToScheme adds this API's kinds to a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
)
