package daemon

import (
	"context"
	"maps"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
)

// NewClaim fills a template in. The claim has no owner, so that its data outlives the CephCluster.
func (c *Cluster) NewClaim(name string, template *cephv1.VolumeClaimTemplate, mode corev1.PersistentVolumeMode, labels map[string]string) *corev1.PersistentVolumeClaim {
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: c.Kept(name), Spec: *template.Spec.DeepCopy()}
	claim.Labels, claim.Annotations = kube.Merge(template.Metadata.Labels, labels, claim.Labels), maps.Clone(template.Metadata.Annotations)
	claim.Finalizers, claim.Spec.VolumeMode = template.Metadata.Finalizers, &mode
	if len(claim.Spec.AccessModes) == 0 {
		claim.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	}
	return claim
}

// Grow raises a bound claim's request to that of desired. It never lowers one.
func (c *Cluster) Grow(ctx context.Context, live, desired *corev1.PersistentVolumeClaim) error {
	size := desired.Spec.Resources.Requests.Storage()
	if live.Status.Phase != corev1.ClaimBound || size.Cmp(*live.Spec.Resources.Requests.Storage()) <= 0 {
		return nil
	}
	live = live.DeepCopy()
	return c.Kube.Edit(ctx, live, func() { live.Spec.Resources.Requests[corev1.ResourceStorage] = *size })
}
