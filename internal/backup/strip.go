package backup

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/bucket"
)

// Strip removes what is true only in the Kubernetes cluster that the object was read from, and the requests that the
// operator must not carry out a second time.
func Strip(obj client.Object) {
	obj.SetUID("")
	obj.SetResourceVersion("")
	obj.SetGeneration(0)
	obj.SetCreationTimestamp(metav1.Time{})
	obj.SetDeletionTimestamp(nil)
	obj.SetDeletionGracePeriodSeconds(nil)
	obj.SetOwnerReferences(nil)
	obj.SetManagedFields(nil)
	// Controllers add their finalizers again. The operator knows an OBC whose StorageClass is gone only by this one.
	var finalizers []string
	if slices.Contains(obj.GetFinalizers(), bucket.OBCFinalizer) {
		finalizers = []string{bucket.OBCFinalizer}
	}
	obj.SetFinalizers(finalizers)

	annotations := obj.GetAnnotations()
	for _, key := range []string{
		cephv1.AnnotationRecover, cephv1.AnnotationRecoverWithout, cephv1.AnnotationRestoreQuorum,
		cephv1.AnnotationConfirmDeletion, cephv1.AnnotationKeepData,
		"pv.kubernetes.io/bind-completed", "pv.kubernetes.io/bound-by-controller", "volume.kubernetes.io/selected-node",
	} {
		delete(annotations, key)
	}
	obj.SetAnnotations(annotations)

	switch obj := obj.(type) {
	case *corev1.Namespace:
		obj.Spec, obj.Status = corev1.NamespaceSpec{}, corev1.NamespaceStatus{}
	case *corev1.PersistentVolume:
		obj.Status = corev1.PersistentVolumeStatus{}
		if ref := obj.Spec.ClaimRef; ref != nil {
			ref.ResourceVersion = ""
		}
	case *corev1.PersistentVolumeClaim:
		// The volume already has its data, so nothing may fill the volume again.
		obj.Spec.DataSource, obj.Spec.DataSourceRef = nil, nil
		obj.Status = corev1.PersistentVolumeClaimStatus{}
	case *bucketv1.ObjectBucket:
		obj.Status = bucketv1.ObjectBucket{}.Status
		if ref := obj.Spec.ClaimRef; ref != nil {
			ref.UID, ref.ResourceVersion = "", ""
		}
	case *unstructured.Unstructured:
		delete(obj.Object, "status")
	}
}
