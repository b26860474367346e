// Package v1 holds the ceph.rook.io/v1 types, their validation and their webhooks.
// It builds without cgo, so that other programs can import it.
//
// +kubebuilder:object:generate=true
// +groupName=ceph.rook.io
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var (
	// GroupVersion identifies this API.
	GroupVersion = schema.GroupVersion{Group: "ceph.rook.io", Version: "v1"}

	// SchemeBuilder registers this API's kinds.
	SchemeBuilder = runtime.NewSchemeBuilder(func(s *runtime.Scheme) error {
		s.AddKnownTypes(GroupVersion,
			&CephCluster{}, &CephClusterList{},
			&CephBlockPool{}, &CephBlockPoolList{},
			&CephClient{}, &CephClientList{},
			&CephBlockPoolRadosNamespace{}, &CephBlockPoolRadosNamespaceList{},
			&CephFilesystem{}, &CephFilesystemList{},
			&CephFilesystemSubVolumeGroup{}, &CephFilesystemSubVolumeGroupList{},
			&CephObjectStore{}, &CephObjectStoreList{},
			&CephObjectStoreUser{}, &CephObjectStoreUserList{},
			&CephNFS{}, &CephNFSList{},
			&CephRBDMirror{}, &CephRBDMirrorList{},
			&CephFilesystemMirror{}, &CephFilesystemMirrorList{},
		)
		metav1.AddToGroupVersion(s, GroupVersion)
		return nil
	})

	// AddToScheme adds this API's kinds to a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
)
