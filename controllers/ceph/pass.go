// Package ceph holds one thin reconciler for each kind of ceph.rook.io.
package ceph

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/pass"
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
	// HostPathsNeedPrivilege may be nil.
	HostPathsNeedPrivilege func() bool
	// Watches reports whether the operator runs the resources of a namespace.
	Watches func(namespace string) bool
	CSI     csi.Drivers
	// Claims has the disks that EdgeFS has taken.
	Claims *disks.Registry
	// Buckets says that the CRDs of objectbucket.io are served.
	Buckets bool
	// ServiceMonitors says that their CRD is served.
	ServiceMonitors bool
	// PassTimeout cancels a pass that blocks.
	PassTimeout time.Duration

	// shares and owners are nil for passes that no manager runs.
	shares *pass.Shares
	owners *owner.Registry
}

const (
	// The mons commit concurrent commands together, so kinds that come in dozens get many workers. Each costs a stack, even at rest.
	manyWorkers, fewWorkers = 80, 20
	// A pass that is turned away comes back after about this long.
	turnedAway = 500 * time.Millisecond
)

// ForManager adds what the passes of one manager share. Call it before any reconciler is set up.
func (e *Env) ForManager() { e.shares, e.owners = &pass.Shares{}, &owner.Registry{} }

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

// RunPass runs a kind's steps, under the rules that every deletion obeys.
func RunPass[T cephv1.Resource](ctx context.Context, env *Env, k Kind[T], req ctrl.Request, obj T) (ctrl.Result, error) {
	// Secrets are cached in all namespaces, and one may name an owner that is not.
	if !env.Watches(req.Namespace) {
		return ctrl.Result{}, nil
	}
	if env.shares != nil {
		leave, ok := env.shares.Enter(kube.KindOf(obj), req.Namespace)
		if !ok {
			return ctrl.Result{RequeueAfter: wait.Jitter(turnedAway, 1)}, nil
		}
		defer leave()
	}
	steps := pass.Steps[T]{Finalizer: k.Finalizer(), Converge: k.Converge, Finalize: func(ctx context.Context, obj T) pass.Deletion {
		d := Deletion{obj: obj}
		done := finalize(ctx, env, k, obj, &d)
		return pass.Deletion{Report: d.Report, Done: done, UnderWay: d.underWay}
	}}
	if c, ok := k.(concluder[T]); ok {
		steps.Conclude = c.Conclude
	}
	return pass.Run(ctx, pass.Frame{Kube: env.Kube, Timeout: env.PassTimeout}, steps, req, obj)
}
