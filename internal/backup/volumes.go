package backup

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/kube"
)

// AnnotationReclaimPolicy has the reclaim policy that a restored volume had in the backup. Until the volume and its
// PVC name each other, the policy is Retain, because Kubernetes deletes the data of a Released volume otherwise.
const AnnotationReclaimPolicy = "rookery.io/reclaim-policy"

// claimKey is empty for a volume without a claimRef.
func claimKey(volume *corev1.PersistentVolume) client.ObjectKey {
	if ref := volume.Spec.ClaimRef; ref != nil {
		return client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}
	}
	return client.ObjectKey{}
}

// areBound reports whether a volume and a PVC name each other, so that Kubernetes has bound them or will. claim may be
// nil.
func areBound(volume *corev1.PersistentVolume, claim *corev1.PersistentVolumeClaim) bool {
	return claim != nil && claim.Spec.VolumeName == volume.Name && claimKey(volume) == client.ObjectKeyFromObject(claim) &&
		(volume.Spec.ClaimRef.UID == "" || volume.Spec.ClaimRef.UID == claim.UID)
}

// isEphemeral reports whether a PVC belongs to a pod. A new pod of the same name refuses a PVC that it does not own.
func isEphemeral(claim *corev1.PersistentVolumeClaim) bool {
	owner := metav1.GetControllerOf(claim)
	return owner != nil && owner.Kind == "Pod"
}

// retained returns the volume as a restore creates it.
func retained(saved *corev1.PersistentVolume) *corev1.PersistentVolume {
	volume := saved.DeepCopy()
	policy := volume.Spec.PersistentVolumeReclaimPolicy
	if policy != "" && policy != corev1.PersistentVolumeReclaimRetain {
		kube.Annotate(volume, AnnotationReclaimPolicy, string(policy))
		volume.Spec.PersistentVolumeReclaimPolicy = corev1.PersistentVolumeReclaimRetain
	}
	return volume
}

// mayResetPolicy reports whether a restored volume can get its reclaim policy back without being deleted.
func mayResetPolicy(volume *corev1.PersistentVolume, claim *corev1.PersistentVolumeClaim) bool {
	return volume.Annotations[AnnotationReclaimPolicy] != "" && areBound(volume, claim) &&
		volume.DeletionTimestamp == nil && claim.DeletionTimestamp == nil
}
