package ceph

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get

// A deletion that has waited this long, for whatever reason, may no longer be wanted.
const freshFor = time.Hour

// deletion holds the rules that every kind's deletion obeys. Its report says what is in the way.
type deletion struct {
	status.Report
	obj cephv1.Resource
	// keepData says that the resource is to go at once, and to leave everything as it is.
	keepData bool
}

// finalize reports whether a deleted resource may go.
func finalize[T cephv1.Resource](ctx context.Context, env *Env, k kind[T], obj T, d *deletion) bool {
	if cephv1.IsProtected(obj) {
		d.holdsData("Protected", "it is protected; remove its annotation %s to delete it", cephv1.AnnotationProtect)
		return false
	}
	if d.keepData = cephv1.IsSet(obj, cephv1.AnnotationKeepData); !d.keepData {
		// Deleting a namespace takes the daemons with it, and is too easily done to count as a wish to lose data.
		var namespace corev1.Namespace
		if d.Failed(env.Kube.Live.Get(ctx, client.ObjectKey{Name: obj.GetNamespace()}, &namespace)) {
			return false
		}
		d.keepData = namespace.DeletionTimestamp != nil
	}
	if k.finalize(ctx, obj, d) {
		return true
	}
	d.Wait("DeletionBlocked", "to delete this resource and leave the data as it is, annotate it with %s=true", cephv1.AnnotationKeepData)
	return false
}

// holdsData blocks the deletion, and voids any confirmation that was issued for it.
func (d *deletion) holdsData(reason, format string, args ...any) {
	d.obj.Common().Deletion = cephv1.DeletionStatus{HeldData: true}
	d.Wait(reason, format, args...)
	d.Poll()
}

// confirmed is the last check before a deletion takes effect. One that was held up needs a value that
// is issued only now, so that it cannot have been set beforehand.
func (d *deletion) confirmed(destroys bool, consequence string) bool {
	st := &d.obj.Common().Deletion
	if (!st.HeldData || !destroys) && time.Since(d.obj.GetDeletionTimestamp().Time) < freshFor {
		return true
	}
	if st.Confirmation != "" && strings.TrimSpace(d.obj.GetAnnotations()[cephv1.AnnotationConfirmDeletion]) == st.Confirmation {
		return true
	}
	if st.Confirmation == "" {
		st.Confirmation = "yes-" + strings.ToLower(rand.Text()[:8])
	}
	d.Wait("ConfirmationNeeded", "the deletion was held up, and nothing is in its way now; to %s, annotate this resource with %s=%s",
		consequence, cephv1.AnnotationConfirmDeletion, st.Confirmation)
	return false
}

// unusedByVolumes blocks the deletion while any PersistentVolume, bound or not, uses what is to go.
func (d *deletion) unusedByVolumes(ctx context.Context, reader client.Reader, uses func(*corev1.CSIPersistentVolumeSource) bool, mend string) bool {
	var volumes corev1.PersistentVolumeList
	if err := reader.List(ctx, &volumes); err != nil {
		return !d.Failed(fmt.Errorf("list the PersistentVolumes: %w", err))
	}
	var names []string
	for i := range volumes.Items {
		if csi := volumes.Items[i].Spec.CSI; csi != nil && uses(csi) {
			names = append(names, volumes.Items[i].Name)
		}
	}
	if slices.Sort(names); len(names) > 0 {
		d.holdsData("VolumesExist", "it is not deleted while these PersistentVolumes use it: %s; %s", status.List(names), mend)
	}
	return len(names) == 0
}

// inCluster reports whether a volume is stored in the cluster of a namespace, which Ceph's CSI drivers are given as its id or as their Secrets' namespace.
func inCluster(csi *corev1.CSIPersistentVolumeSource, namespace string) bool {
	return strings.HasSuffix(csi.Driver, ".csi.ceph.com") && (csi.VolumeAttributes["clusterID"] == namespace ||
		slices.ContainsFunc(secretsOf(csi), func(ref corev1.SecretReference) bool { return ref.Namespace == namespace }))
}

func secretsOf(csi *corev1.CSIPersistentVolumeSource) (refs []corev1.SecretReference) {
	for _, ref := range []*corev1.SecretReference{
		csi.NodeStageSecretRef, csi.NodePublishSecretRef, csi.NodeExpandSecretRef, csi.ControllerPublishSecretRef, csi.ControllerExpandSecretRef,
	} {
		if ref != nil {
			refs = append(refs, *ref)
		}
	}
	return refs
}
