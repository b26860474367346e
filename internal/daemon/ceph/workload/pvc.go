package workload

import (
	"maps"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// NewPVC builds a PVC from a template. The PVC has no owner, so its data remains when the CephCluster is deleted.
func NewPVC(
	c scope.Cluster, name string, template *cephv1.VolumeClaimTemplate, mode corev1.PersistentVolumeMode,
	labels map[string]string,
) *corev1.PersistentVolumeClaim {
	pvc := &corev1.PersistentVolumeClaim{ObjectMeta: c.UnownedMeta(name), Spec: *template.Spec.DeepCopy()}
	pvc.Labels = kube.Merge(template.Metadata.Labels, labels, pvc.Labels)
	pvc.Annotations, pvc.Finalizers = maps.Clone(template.Metadata.Annotations), template.Metadata.Finalizers
	pvc.Spec.VolumeMode = &mode
	if len(pvc.Spec.AccessModes) == 0 {
		pvc.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	}
	return pvc
}
