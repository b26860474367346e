// Package pass is the outline of every reconcile: read the resource, run the kind's steps under a deadline, and write
// the status once.
package pass

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/rookery-io/rookery/api/common"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Frame has what every reconcile needs.
type Frame struct {
	Kube *kube.Client
	// Timeout cancels a reconcile that blocks.
	Timeout time.Duration
}

// Steps are what differs between the reconcilers.
type Steps[T common.Resource] struct {
	// Finalizer is empty for a kind that has no Finalize, and leaves the deletion to the garbage collector.
	Finalizer string
	// Converge takes the next steps for a valid resource, and fills in its status.
	Converge func(ctx context.Context, obj T, r *status.Report)
	Finalize func(ctx context.Context, obj T) Deletion
	// Conclude, if set, fills in the status fields that follow from the phase.
	Conclude func(obj T)
}

// Deletion says how far a deletion has come. Its report says what blocks the deletion.
type Deletion struct {
	status.Report
	Done bool
	// UnderWay is true once parts of the resource have been removed. Converge must not run, as it would recreate them.
	UnderWay bool
}

var errTimeout = errors.New("the reconcile was cancelled")

// Run reads the resource into obj, and reconciles it once.
func Run[T common.Resource](
	ctx context.Context, f Frame, k Steps[T], req ctrl.Request, obj T,
) (ctrl.Result, error) {
	if found, err := f.Kube.Find(ctx, req.Namespace, req.Name, obj); !found {
		return ctrl.Result{}, err
	}
	deleting := obj.GetDeletionTimestamp() != nil
	if deleting && !controllerutil.ContainsFinalizer(obj, k.Finalizer) {
		return ctrl.Result{}, nil
	}
	if deleting {
		// The patch that removes the last finalizer returns no new revision, so no read of the cache waits for it.
		live := kube.Copy(obj)
		if err := f.Kube.Live.Get(ctx, req.NamespacedName, live); err != nil || live.GetUID() != obj.GetUID() {
			return Retry(err)
		}
	}
	if !deleting && k.Finalizer != "" && !controllerutil.ContainsFinalizer(obj, k.Finalizer) {
		if err := f.Kube.Edit(ctx, obj, func() { controllerutil.AddFinalizer(obj, k.Finalizer) }); err != nil {
			return Retry(err)
		}
	}

	before := kube.Copy(obj)
	var r status.Report
	var blockers Deletion
	steps := kube.ReadingFor(f.Kube.WithActionLog(ctx, before), obj)
	steps, cancel := context.WithTimeoutCause(steps, f.Timeout, errTimeout)
	defer cancel()
	if deleting {
		blockers = k.Finalize(steps, obj)
	}
	if blockers.Done {
		return Retry(f.Kube.Edit(ctx, obj, func() { controllerutil.RemoveFinalizer(obj, k.Finalizer) }))
	}
	r.Merge(&blockers.Report)
	// A resource whose deletion is blocked is still managed, unless the garbage collector is deleting its objects.
	foreground := controllerutil.ContainsFinalizer(obj, metav1.FinalizerDeleteDependents)
	if Admissible(obj, &r) && !blockers.UnderWay && !foreground {
		k.Converge(steps, obj, &r)
	}
	if ctx.Err() != nil {
		// The operator is stopping or reloading. That is no failure, and the findings are incomplete.
		return ctrl.Result{}, nil
	}
	if steps.Err() != nil {
		message := fmt.Sprintf("a reconcile blocked for over %s and was cancelled; it is retried", f.Timeout)
		timedOut := status.Finding{Level: status.Failed, Reason: "PassTimedOut", Message: message}
		r.Findings = slices.Insert(r.Findings, 0, timedOut)
		r.Failed(errTimeout)
	}

	ready := summarise(obj, &r, blockers.Findings)
	if k.Conclude != nil {
		k.Conclude(obj)
	}
	if err := errors.Join(writeStatus(ctx, f, before, obj, ready), r.Err()); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: r.Next(time.Since(ready.LastTransitionTime.Time))}, nil
}

// Retry handles the error of a metadata patch. A conflict only means that the cache was behind.
func Retry(err error) (ctrl.Result, error) {
	if apierrors.IsConflict(err) {
		return ctrl.Result{RequeueAfter: 100 * time.Millisecond}, nil
	}
	return ctrl.Result{}, client.IgnoreNotFound(err)
}

// Admissible repeats the webhook's checks, for a resource that was stored while the webhook was down.
func Admissible(obj common.Resource, r *status.Report) bool {
	ok := true
	for _, err := range obj.Validate() {
		r.Stall("InvalidSpec", "%v", err)
		ok = false
	}
	for _, u := range obj.Unhonoured() {
		if u.Support == common.HoldsAll {
			r.Stall("UnsupportedField", "%s", u)
			ok = false
		}
	}
	return ok
}

func summarise(obj common.Resource, r *status.Report, blockers []status.Finding) metav1.Condition {
	st := obj.Common()
	// Conditions without a generation were written by Rook.
	st.Conditions = slices.DeleteFunc(st.Conditions, func(c metav1.Condition) bool { return c.ObservedGeneration == 0 })
	conditions := status.Conditions{List: &st.Conditions, Generation: obj.GetGeneration()}
	ready := conditions.Summarise(r)
	conditions.Optional(status.ConditionDeletionBlocked, blockers)
	var ignored status.Report
	for _, u := range obj.Unhonoured() {
		ignored.Degrade("NotSupported", "%s", u)
	}
	conditions.Optional(status.ConditionFieldsIgnored, ignored.Findings)

	st.ObservedGeneration, st.Message = obj.GetGeneration(), ready.Message
	switch {
	case obj.GetDeletionTimestamp() != nil:
		st.Phase = common.PhaseDeleting
	case ready.Status == metav1.ConditionTrue:
		st.Phase, st.FirstReady = common.PhaseReady, cmp.Or(st.FirstReady, new(metav1.Now()))
	case meta.IsStatusConditionTrue(st.Conditions, status.ConditionStalled):
		st.Phase = common.PhaseFailure
	default:
		st.Phase = common.PhaseProgressing
	}
	return ready
}

func writeStatus[T common.Resource](ctx context.Context, f Frame, before, obj T, ready metav1.Condition) error {
	// The first comparison is faster, but also sees differences that the API server would not store.
	if reflect.DeepEqual(before, obj) || kube.Hash(before) == kube.Hash(obj) {
		return nil
	}
	// The patch has no resource version, so a concurrent edit does not discard the findings. It has the UID instead,
	// so that the findings are not written to a new resource with the same name.
	before.SetUID("")
	ctx, cancel := context.WithTimeout(ctx, f.Timeout)
	defer cancel()
	err := f.Kube.Status().Patch(ctx, obj, client.MergeFrom(before), client.FieldOwner(kube.FieldManager))
	if err != nil {
		return client.IgnoreNotFound(fmt.Errorf("write the status: %w", err))
	}

	was := meta.FindStatusCondition(before.Common().Conditions, status.ConditionReady)
	if was == nil || was.Reason != ready.Reason {
		ctrl.LoggerFrom(ctx).Info("state changed", "reason", ready.Reason, "message", ready.Message)
		phase := obj.Common().Phase
		if phase == common.PhaseFailure || phase == common.PhaseDeleting || ready.Reason == "PassTimedOut" {
			f.Kube.Event(obj, corev1.EventTypeWarning, ready.Reason, ready.Message)
		}
	}
	return nil
}
