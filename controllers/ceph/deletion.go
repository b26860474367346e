package ceph

import (
	"context"
	"crypto/rand"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get

// A deletion that has waited this long, for whatever reason, may no longer be wanted.
const freshFor = time.Hour

// Deletion holds the rules that every kind's deletion obeys. Its report says what is in the way.
type Deletion struct {
	status.Report
	obj cephv1.Resource
	// keepData says that the resource is to go at once, and to leave everything as it is.
	keepData bool
	// underWay says that the resource is being taken apart, so that converging would put it together again.
	underWay bool
}

// finalize reports whether a deleted resource may go.
func finalize[T cephv1.Resource](ctx context.Context, env *Env, k Reconciler[T], obj T, d *Deletion) bool {
	if cephv1.IsProtected(obj) {
		d.HoldsData("Protected", "it is protected; remove its annotation %s to delete it", cephv1.AnnotationProtect)
		return false
	}
	if d.keepData = d.AskedToKeep(); !d.keepData && obj.GetNamespace() != "" {
		// Deleting a namespace takes the daemons with it, and is too easily done to count as a wish to lose data.
		var namespace corev1.Namespace
		if d.Failed(env.Kube.Live.Get(ctx, client.ObjectKey{Name: obj.GetNamespace()}, &namespace)) {
			return false
		}
		d.keepData = namespace.DeletionTimestamp != nil
	}
	if k.Finalize(ctx, obj, d) {
		return true
	}
	d.Wait("DeletionBlocked", "to delete this resource and leave the data as it is, annotate it with %s=true", cephv1.AnnotationKeepData)
	return false
}

// AskedToKeep reports whether the resource is annotated to keep its data, or was deleted with --cascade=orphan.
func (d *Deletion) AskedToKeep() bool {
	return cephv1.IsSet(d.obj, cephv1.AnnotationKeepData) || controllerutil.ContainsFinalizer(d.obj, metav1.FinalizerOrphanDependents)
}

// awaitsGarbageCollector holds a foreground deletion until the garbage collector has removed what the resource owns.
// Daemons can then be started again, for the checks that need them and for a deletion that is blocked.
func (d *Deletion) awaitsGarbageCollector() bool {
	waits := controllerutil.ContainsFinalizer(d.obj, metav1.FinalizerDeleteDependents)
	if waits {
		d.Wait("DeletingDependents", "waiting for the garbage collector to delete the objects that this resource owns")
		d.Poll()
	}
	return waits
}

// NeverWorked lets a resource go that was never Ready, and whose cluster or store cannot be reached. Nothing in Ceph is touched.
func (d *Deletion) NeverWorked(k *kube.Client) bool {
	if d.obj.Common().FirstReady != nil {
		return false
	}
	why := ""
	if len(d.Findings) > 0 {
		why = ": " + d.Findings[0].Message
	}
	k.Event(d.obj, corev1.EventTypeWarning, "LeftInCeph", "the resource was never Ready, and is deleted; whatever it has in Ceph stays"+why)
	return true
}

// HoldsData blocks the deletion, and voids any confirmation that was issued for it.
func (d *Deletion) HoldsData(reason, format string, args ...any) {
	d.obj.Common().Deletion, d.underWay = cephv1.DeletionStatus{HeldData: true}, false
	d.Wait(reason, format, args...)
	d.Poll()
}

// Confirmed is the last check before a deletion takes effect. One that was held up needs a value that
// is issued only now, so that it cannot have been set beforehand.
func (d *Deletion) Confirmed(destroys bool, consequence string) bool {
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
	d.underWay = false
	d.Wait("ConfirmationNeeded", "the deletion was held up, and nothing is in its way now; to %s, annotate this resource with %s=%s",
		consequence, cephv1.AnnotationConfirmDeletion, st.Confirmation)
	return false
}

// `kubectl delete -f` may reach a resource a moment before those that depend on it.
const sameBreath = 5 * time.Second

// Dependants lists the resources that depend on one.
type Dependants func(ctx context.Context, reader client.Reader) ([]cephv1.Resource, error)

// ListOf finds the Dependants of one kind in a namespace, or in all for "". Without a match, each counts.
func ListOf[T cephv1.Resource](list client.ObjectList, namespace string, match func(T) bool) Dependants {
	return func(ctx context.Context, reader client.Reader) (found []cephv1.Resource, err error) {
		fresh, _ := list.DeepCopyObject().(client.ObjectList)
		err = reader.List(ctx, fresh, client.InNamespace(namespace))
		for _, obj := range kube.Items[T](fresh) {
			if match == nil || match(obj) {
				found = append(found, obj)
			}
		}
		return found, err
	}
}

// Unneeded blocks the deletion while any resource depends on this one.
func (d *Deletion) Unneeded(ctx context.Context, k *kube.Client, kinds ...Dependants) bool {
	for _, reader := range []client.Reader{k, k.Live} {
		var names []string
		// One that is staying is not just about to go along with this one.
		staying := false
		for _, list := range kinds {
			found, err := list(ctx, reader)
			if d.Failed(err) {
				return false
			}
			for _, other := range found {
				name := strings.TrimPrefix(path.Join(other.GetNamespace(), other.GetName()), d.obj.GetNamespace()+"/")
				names = append(names, kube.KindOf(other)+" "+name)
				staying = staying || other.Common().Deletion.HeldData || (other.GetDeletionTimestamp() == nil && time.Since(d.obj.GetDeletionTimestamp().Time) > sameBreath)
			}
		}
		if len(names) == 0 {
			continue
		}
		slices.Sort(names)
		const message = "it is not deleted while these depend on it: %s"
		if d.underWay = false; staying {
			d.HoldsData("ObjectHasDependents", message, status.List(names))
		} else {
			d.Wait("ObjectHasDependents", message, status.List(names))
			d.After(time.Second)
		}
		return false
	}
	return true
}

// empty blocks the deletion unless holds finds nothing that would be lost.
func (d *Deletion) empty(ctx context.Context, reason string, holds func(context.Context) (string, error)) bool {
	what, err := holds(ctx)
	if what != "" {
		d.HoldsData(reason, "it is not deleted while %s", what)
	}
	return !d.Failed(err) && what == ""
}

// unusedByVolumes blocks the deletion while any PersistentVolume, bound or not, uses what is to go.
func (d *Deletion) unusedByVolumes(ctx context.Context, reader client.Reader, uses func(*corev1.CSIPersistentVolumeSource) bool, mend string) bool {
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
		d.HoldsData("VolumesExist", "it is not deleted while these PersistentVolumes use it: %s; %s", status.List(names), mend)
	}
	return len(names) == 0
}

// withClusterID matches the volumes that were made under a profile.
func withClusterID(id string) func(*corev1.CSIPersistentVolumeSource) bool {
	return func(csi *corev1.CSIPersistentVolumeSource) bool {
		return strings.HasSuffix(csi.Driver, ".csi.ceph.com") && csi.VolumeAttributes["clusterID"] == id
	}
}
