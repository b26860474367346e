package csi

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// InCluster reports whether a volume is stored in the cluster of a namespace. Such a volume has the namespace as its
// clusterID, or names a Secret in that namespace.
func InCluster(volume *corev1.CSIPersistentVolumeSource, namespace string) bool {
	return strings.HasSuffix(volume.Driver, ".csi.ceph.com") && (volume.VolumeAttributes["clusterID"] == namespace ||
		slices.ContainsFunc(SecretsOf(volume), func(ref corev1.SecretReference) bool { return ref.Namespace == namespace }))
}

// SecretsOf lists the Secrets that a volume names.
func SecretsOf(volume *corev1.CSIPersistentVolumeSource) (refs []corev1.SecretReference) {
	for _, ref := range []*corev1.SecretReference{
		volume.NodeStageSecretRef, volume.NodePublishSecretRef, volume.NodeExpandSecretRef,
		volume.ControllerPublishSecretRef, volume.ControllerExpandSecretRef,
	} {
		if ref != nil {
			refs = append(refs, *ref)
		}
	}
	return refs
}
