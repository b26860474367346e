// Package ceph holds one thin reconciler for each kind of ceph.rook.io.
package ceph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Env is what the reconcilers share.
type Env struct {
	Kube *kube.Client
	Ceph *ceph.Connections
	// Reachability announces the namespace of a cluster whose connection came up or went down.
	Reachability *kube.Signal
	// SettingsChanged announces, with no namespace, a change to the operator's settings.
	SettingsChanged *kube.Signal

	OperatorNamespace string
	AllowLoopDevices  func() bool
	// Watches reports whether the operator runs the resources of a namespace.
	Watches func(namespace string) bool
	CSI     csi.Drivers
	// Buckets says that the CRDs of objectbucket.io are served.
	Buckets bool
	// PassTimeout cancels a pass that blocks.
	PassTimeout time.Duration
}

// Setup adds every reconciler to a manager.
func Setup(mgr ctrl.Manager, env *Env) error {
	return errors.Join(
		(&ClusterReconciler{env}).SetupWithManager(mgr),
		(&BlockPoolReconciler{env}).SetupWithManager(mgr),
		(&ClientReconciler{env}).SetupWithManager(mgr),
		(&RadosNamespaceReconciler{Env: env}).SetupWithManager(mgr),
		(&FilesystemReconciler{Env: env}).SetupWithManager(mgr),
		(&SubVolumeGroupReconciler{Env: env}).SetupWithManager(mgr),
		(&ObjectStoreReconciler{Env: env}).SetupWithManager(mgr),
		(&ObjectUserReconciler{Env: env}).SetupWithManager(mgr),
		(&NFSReconciler{Env: env}).SetupWithManager(mgr),
		(&RBDMirrorReconciler{Env: env}).SetupWithManager(mgr),
		(&FilesystemMirrorReconciler{Env: env}).SetupWithManager(mgr),
	)
}

// Kind is what differs between the reconcilers.
type Kind[T cephv1.Resource] interface {
	Finalizer() string
	// Converge takes the next steps for a valid resource, and fills in its status.
	Converge(ctx context.Context, obj T, r *status.Report)
	// Finalize reports whether a deleted resource may go. If not, the deletion says why.
	Finalize(ctx context.Context, obj T, d *Deletion) bool
}

// concluder is a Kind with status fields that follow from the phase.
type concluder[T cephv1.Resource] interface{ Conclude(obj T) }

var errPassTimeout = errors.New("the pass was cancelled")

// RunPass is the frame of every reconciler: one read, the kind's steps under a deadline, and one status write.
func RunPass[T cephv1.Resource](ctx context.Context, env *Env, k Kind[T], req ctrl.Request, obj T) (ctrl.Result, error) {
	// Secrets are cached in all namespaces, and one may name an owner that is not.
	if !env.Watches(req.Namespace) {
		return ctrl.Result{}, nil
	}
	if found, err := env.Kube.Find(ctx, req.Namespace, req.Name, obj); !found {
		return ctrl.Result{}, err
	}
	deleting := obj.GetDeletionTimestamp() != nil
	if deleting && !controllerutil.ContainsFinalizer(obj, k.Finalizer()) {
		return ctrl.Result{}, nil
	}
	if !deleting {
		if err := env.Kube.Edit(ctx, obj, func() { controllerutil.AddFinalizer(obj, k.Finalizer()) }); err != nil {
			return retry(err)
		}
	}

	before := kube.Copy(obj)
	var r status.Report
	blockers := Deletion{obj: obj}
	steps, cancel := context.WithTimeoutCause(ctx, env.PassTimeout, errPassTimeout)
	defer cancel()
	if deleting && finalize(steps, env, k, obj, &blockers) {
		return retry(env.Kube.Edit(ctx, obj, func() { controllerutil.RemoveFinalizer(obj, k.Finalizer()) }))
	}
	r.Merge(&blockers.Report)
	// A resource whose deletion is blocked is still managed, unless the garbage collector is removing what it owns.
	if admissible(obj, &r) && !blockers.underWay && !controllerutil.ContainsFinalizer(obj, metav1.FinalizerDeleteDependents) {
		k.Converge(steps, obj, &r)
	}
	if ctx.Err() != nil {
		// Stopping or reloading is no failure, and the pass's findings are incomplete.
		return ctrl.Result{}, nil
	}
	if steps.Err() != nil {
		r.Findings = append([]status.Finding{{
			Level: status.Failed, Reason: "PassTimedOut", Message: fmt.Sprintf("a pass blocked for over %s and was cancelled", env.PassTimeout),
		}}, r.Findings...)
		r.Failed(errPassTimeout)
	}

	ready := summarise(obj, &r, blockers.Findings)
	if c, ok := k.(concluder[T]); ok {
		c.Conclude(obj)
	}
	if err := errors.Join(writeStatus(ctx, env, before, obj, ready), r.Err()); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: r.Next(time.Since(ready.LastTransitionTime.Time))}, nil
}

// retry handles the error of a metadata patch. A conflict only means that the cache was behind.
func retry(err error) (ctrl.Result, error) {
	if apierrors.IsConflict(err) {
		return ctrl.Result{RequeueAfter: 100 * time.Millisecond}, nil
	}
	return ctrl.Result{}, client.IgnoreNotFound(err)
}

// admissible repeats the webhook's checks, for a resource that was stored while the webhook was away.
func admissible(obj cephv1.Resource, r *status.Report) bool {
	ok := true
	for _, err := range obj.Validate() {
		r.Stall("InvalidSpec", "%v", err)
		ok = false
	}
	for _, u := range obj.Unhonoured() {
		if u.Support == cephv1.HoldsAll {
			r.Stall("UnsupportedField", "%s", u)
			ok = false
		}
	}
	return ok
}

func summarise(obj cephv1.Resource, r *status.Report, blockers []status.Finding) metav1.Condition {
	st := obj.Common()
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
		st.Phase = cephv1.PhaseDeleting
	case ready.Status == metav1.ConditionTrue:
		st.Phase, st.FirstReady = cephv1.PhaseReady, cmp.Or(st.FirstReady, new(metav1.Now()))
	case meta.IsStatusConditionTrue(st.Conditions, status.ConditionStalled):
		st.Phase = cephv1.PhaseFailure
	default:
		st.Phase = cephv1.PhaseProgressing
	}
	return ready
}

func writeStatus[T cephv1.Resource](ctx context.Context, env *Env, before, obj T, ready metav1.Condition) error {
	if kube.Hash(before) == kube.Hash(obj) {
		return nil
	}
	// No lock, so that an edit made meanwhile does not cost the pass its findings. The UID
	// goes into the patch instead, which keeps them off a new resource of the same name.
	before.SetUID("")
	ctx, cancel := context.WithTimeout(ctx, env.PassTimeout)
	defer cancel()
	if err := env.Kube.Status().Patch(ctx, obj, client.MergeFrom(before), client.FieldOwner(kube.FieldManager)); err != nil {
		return client.IgnoreNotFound(fmt.Errorf("write the status: %w", err))
	}

	was := meta.FindStatusCondition(before.Common().Conditions, status.ConditionReady)
	if was == nil || was.Reason != ready.Reason {
		ctrl.LoggerFrom(ctx).Info("state changed", "reason", ready.Reason, "message", ready.Message)
		if phase := obj.Common().Phase; phase == cephv1.PhaseFailure || phase == cephv1.PhaseDeleting || ready.Reason == "PassTimedOut" {
			env.Kube.Event(obj, corev1.EventTypeWarning, ready.Reason, ready.Message)
		}
	}
	return nil
}
