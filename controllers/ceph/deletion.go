package ceph

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/pass"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get

// Deletion observes a deleted resource, and carries out what plan_deletion.go decides. Its report says what blocks
// the deletion.
type Deletion struct {
	status.Report
	kube *kube.Client
	obj  cephv1.Resource
	// keepData is true if the resource is to be deleted at once, with nothing changed in Ceph.
	keepData bool
	// underWay is true if the resource must not converge, because that would restore what the deletion removes.
	underWay bool
}

// Usage says what in Kubernetes can use a resource.
type Usage struct {
	Dependents []Dependents
	// Volumes matches the PersistentVolumes that use the resource. It may be nil.
	Volumes func(*corev1.CSIPersistentVolumeSource) bool
}

// Dependents lists resources that depend on a deleted resource.
type Dependents func(ctx context.Context, reader client.Reader) ([]cephv1.Resource, error)

// Removal describes what a deleted resource has in Ceph, and how to remove that.
type Removal struct {
	Ownership Ownership
	// Destroys is false if the removal only stops daemons.
	Destroys bool
	// Consequence completes the sentence "To ..., confirm the deletion".
	Consequence string
	// Borrowers lists the stores that use the pools. Contents describes the data that would be lost, or returns "" if
	// a listing shows none, and NotEmpty is the condition's reason for that. They apply only if Destroys is true.
	Borrowers Dependents
	Contents  func(context.Context) (string, error)
	NotEmpty  string
	// Flush, if set, reports whether all data has reached the pools. Contents is then read again.
	Flush func() bool
	// Destroy, if set, removes the object from Ceph. It is called only if Destroys is true.
	Destroy func(context.Context) error
	// Remove, if set, takes the next step of what is left to remove, and reports whether the removal is complete.
	Remove func() bool
	// Release, if set, takes the place of Remove for a resource that owns nothing.
	Release func() bool
}

// ListOf finds the Dependents of one kind in a namespace, or in all namespaces for "". A nil match matches all.
func ListOf[T cephv1.Resource](list client.ObjectList, namespace string, match func(T) bool) Dependents {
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

// run applies the rules that all kinds share, and then the kind's own finalize.
func (d *Deletion) run(ctx context.Context, finalize func() bool) bool {
	if cephv1.IsProtected(d.obj) {
		d.block("Protected", "the resource is protected; remove its annotation %s to delete it", cephv1.AnnotationProtect)
		return false
	}
	if d.keepData = AskedToKeep(d.obj); !d.keepData && d.obj.GetNamespace() != "" {
		// Deleting a namespace stops the daemons, and is too easy a mistake to count as consent to lose data.
		var namespace corev1.Namespace
		if d.Failed(d.kube.Live.Get(ctx, client.ObjectKey{Name: d.obj.GetNamespace()}, &namespace)) {
			return false
		}
		d.keepData = namespace.DeletionTimestamp != nil
	}
	if !d.keepData && d.blockedByCRD(ctx) {
		return false
	}
	if finalize() {
		return true
	}
	d.Wait("DeletionBlocked", "to delete this resource and leave the data as it is, annotate it with %s=true",
		cephv1.AnnotationKeepData)
	return false
}

func (d *Deletion) blockedByCRD(ctx context.Context) bool {
	switch d.obj.(type) {
	case *bucketv1.ObjectBucketClaim, *bucketv1.ObjectBucket:
		// These kinds have a check of their own, which covers both of their CRDs.
		return false
	default:
		return pass.BlockedByCRD(ctx, d.kube, d.obj, &d.Report)
	}
}

// Remove takes the next step of a deletion, and reports whether the deletion is complete. It calls inspect only if
// nothing in Kubernetes uses the resource.
func (d *Deletion) Remove(ctx context.Context, usage Usage, inspect func() Removal) bool {
	f, err := d.observeUsage(ctx, usage)
	var rm Removal
	if _, used := f.inUse(); err == nil && !used {
		rm = inspect()
		err = d.observeData(ctx, &f, rm)
	}
	if d.Failed(err) {
		return false
	}
	f.unflushed = rm.Flush != nil
	if planRemoval(f) == flush {
		if !rm.Flush() || d.Failed(d.observeData(ctx, &f, rm)) {
			return false
		}
		f.unflushed = false
	}
	switch step := planRemoval(f); step {
	case destroy, stop:
		if step == destroy && rm.Destroy != nil && d.Failed(rm.Destroy(ctx)) {
			return false
		}
		return rm.Remove == nil || rm.Remove()
	case release:
		return rm.Release == nil || rm.Release()
	default:
		d.explain(step, f, rm)
		return false
	}
}

// releaseWhenUnused is Remove for a resource that has nothing of its own in Ceph.
func (d *Deletion) releaseWhenUnused(ctx context.Context, dependents ...Dependents) bool {
	nothing := func() Removal { return Removal{Ownership: OwnsNothing} }
	return d.keepData || d.Remove(ctx, Usage{Dependents: dependents}, nothing)
}

// Unreachable is Remove for a resource whose cluster or store cannot be reached. It changes nothing in Ceph.
func (d *Deletion) Unreachable(ctx context.Context, usage Usage, runsDaemons bool) bool {
	f, err := d.observeUsage(ctx, usage)
	if d.Failed(err) {
		return false
	}
	if step := planUnreachable(f, runsDaemons); step != release {
		d.explain(step, f, Removal{})
		return false
	}
	subject, cause := kube.KindOf(d.obj)+" "+d.obj.GetName(), "Ceph cannot be reached"
	if len(d.Findings) > 0 {
		cause = d.Findings[0].Message
	}
	audit.Warn(ctx, "LeftInCeph", subject, "deleted %s, which was never Ready, and left whatever it has in Ceph: %s",
		subject, cause)
	return true
}

// Owns returns the Ownership that a read has shown, and reports the read's error.
func (d *Deletion) Owns(found bool, err error) Ownership {
	switch {
	case d.Failed(err):
		return OwnershipUnknown
	case found:
		return OwnsObject
	default:
		return OwnsNothing
	}
}

func (d *Deletion) observeUsage(ctx context.Context, usage Usage) (f deletionFacts, err error) {
	f = deletionFacts{obj: d.obj, now: time.Now()}
	if f.dependents, err = d.list(ctx, usage.Dependents...); err != nil || len(f.dependents) > 0 || usage.Volumes == nil {
		return f, err
	}
	var volumes corev1.PersistentVolumeList
	if err := d.kube.Live.List(ctx, &volumes); err != nil {
		return f, fmt.Errorf("list the PersistentVolumes: %w", err)
	}
	for _, volume := range volumes.Items {
		if volume.Spec.CSI != nil && usage.Volumes(volume.Spec.CSI) {
			f.volumes = append(f.volumes, volume.Name)
		}
	}
	slices.Sort(f.volumes)
	return f, nil
}

func (d *Deletion) observeData(ctx context.Context, f *deletionFacts, rm Removal) (err error) {
	f.ownership, f.destroys = rm.Ownership, rm.Destroys
	if rm.Ownership != OwnsObject || !rm.Destroys {
		return nil
	}
	if rm.Borrowers != nil {
		f.dependents, err = d.list(ctx, rm.Borrowers)
	}
	if err == nil && len(f.dependents) == 0 && rm.Contents != nil {
		f.contents, err = rm.Contents(ctx)
	}
	return err
}

// list asks the API server if the cache shows no dependents.
func (d *Deletion) list(ctx context.Context, kinds ...Dependents) (all []cephv1.Resource, err error) {
	for _, reader := range []client.Reader{d.kube, d.kube.Live} {
		for _, list := range kinds {
			found, err := list(ctx, reader)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
		if len(all) > 0 {
			break
		}
	}
	return all, nil
}

// explain reports a step that removes nothing.
func (d *Deletion) explain(step deletionStep, f deletionFacts, rm Removal) {
	const hasDependents = "the deletion is blocked because these resources depend on this resource: %s"
	switch step {
	case waitForDependents:
		d.underWay = false
		d.Wait("ObjectHasDependents", hasDependents, f.listDependents())
		d.After(time.Second)
	case blockedByDependents:
		d.block("ObjectHasDependents", hasDependents, f.listDependents())
	case blockedByVolumes:
		fix := "delete them"
		if _, isCluster := d.obj.(*cephv1.CephCluster); isCluster {
			fix += ", or set spec.cleanupPolicy.allowUninstallWithVolumes"
		}
		d.block("VolumesExist", "the deletion is blocked because these PersistentVolumes use this resource: %s; %s",
			status.List(f.volumes), fix)
	case blockedByData:
		d.block(rm.NotEmpty, blockedBecause, f.contents)
	case askConfirmation:
		// The value is issued only now, so that it cannot have been set in advance.
		st := &d.obj.Common().Deletion
		st.Confirmation, d.underWay = cmp.Or(st.Confirmation, "yes-"+strings.ToLower(rand.Text()[:8])), false
		d.Wait("ConfirmationNeeded", "the deletion was delayed, and nothing blocks it now; to %s, annotate this "+
			"resource with %s=%s", rm.Consequence, cephv1.AnnotationConfirmDeletion, st.Confirmation)
	}
}

const blockedBecause = "the deletion is blocked because %s"

// block records that data blocks the deletion, and voids any confirmation that was issued earlier.
func (d *Deletion) block(reason, format string, args ...any) {
	d.obj.Common().Deletion, d.underWay = cephv1.DeletionStatus{HeldData: true}, false
	d.Wait(reason, format, args...)
	d.Poll()
}

// awaitsGarbageCollector delays a foreground deletion until the objects that the resource owns are gone. The daemons
// can then be started again, for the checks that need them and in case the deletion is blocked.
func (d *Deletion) awaitsGarbageCollector() bool {
	waits := slices.Contains(d.obj.GetFinalizers(), metav1.FinalizerDeleteDependents)
	if waits {
		d.Wait("DeletingDependents", "waiting for the garbage collector to delete the objects that this resource owns")
		d.Poll()
	}
	return waits
}

// removing returns a context for the writes that remove an object because its resource was deleted.
func removing(ctx context.Context, reason, subject string) context.Context {
	return audit.As(ctx, audit.Deletes, reason, subject, "removed %s, because its resource was deleted", subject)
}
