// Package v1 has the part of ceph-csi-operator's API that the operator writes.
//
// +kubebuilder:object:generate=true
// +kubebuilder:skip
package v1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion identifies this API.
var GroupVersion = schema.GroupVersion{Group: "csi.ceph.io", Version: "v1"}

// AddToScheme adds this API's kinds to a scheme.
func AddToScheme(s *runtime.Scheme) error {
	s.AddKnownTypes(GroupVersion, &CephConnection{}, &CephConnectionList{}, &ClientProfile{}, &ClientProfileList{},
		&Driver{}, &DriverList{})
	metav1.AddToGroupVersion(s, GroupVersion)
	return nil
}

// CephConnection tells the drivers where a cluster is.
// +kubebuilder:object:root=true
type CephConnection struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              ConnectionSpec `json:"spec"`
}

// CephConnectionList is a list of CephConnections.
// +kubebuilder:object:root=true
type CephConnectionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephConnection `json:"items"`
}

// ClientProfile is what the clusterID of a StorageClass stands for.
// +kubebuilder:object:root=true
type ClientProfile struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              ProfileSpec `json:"spec"`
}

// ClientProfileList is a list of ClientProfiles.
// +kubebuilder:object:root=true
type ClientProfileList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ClientProfile `json:"items"`
}

// Driver asks ceph-csi-operator to run a driver.
// +kubebuilder:object:root=true
type Driver struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	// Spec comes from the administrator, and is passed on unchanged.
	Spec runtime.RawExtension `json:"spec"`
}

// DriverList is a list of Drivers.
// +kubebuilder:object:root=true
type DriverList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Driver `json:"items"`
}

// ConnectionSpec locates a cluster.
type ConnectionSpec struct {
	Monitors             []string      `json:"monitors"`
	RBDMirrorDaemonCount int           `json:"rbdMirrorDaemonCount,omitempty"`
	ReadAffinity         *ReadAffinity `json:"readAffinity,omitempty"`
}

// ReadAffinity lists the node labels that say which replica is near.
type ReadAffinity struct {
	CrushLocationLabels []string `json:"crushLocationLabels"`
}

// ProfileSpec says where in a cluster volumes go.
type ProfileSpec struct {
	CephConnectionRef corev1.LocalObjectReference `json:"cephConnectionRef"`
	RBD               *RBDProfile                 `json:"rbd,omitempty"`
	CephFS            *CephFSProfile              `json:"cephFs,omitempty"`
}

// RBDProfile is for block volumes.
type RBDProfile struct {
	RadosNamespace string  `json:"radosNamespace,omitempty"`
	Secrets        Secrets `json:"cephCsiSecrets"`
}

// CephFSProfile is for shared volumes.
type CephFSProfile struct {
	SubVolumeGroup     string            `json:"subVolumeGroup,omitempty"`
	RadosNamespace     string            `json:"radosNamespace,omitempty"`
	KernelMountOptions map[string]string `json:"kernelMountOptions,omitempty"`
	FuseMountOptions   map[string]string `json:"fuseMountOptions,omitempty"`
	Secrets            Secrets           `json:"cephCsiSecrets"`
}

// Secrets names the Secrets that a driver uses if the StorageClass names none.
type Secrets struct {
	ControllerPublishSecret corev1.SecretReference `json:"controllerPublishSecret"`
}
