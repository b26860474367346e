// Package ceph has the reconciler of each kind of ceph.rook.io, and the rules of deletion.
package ceph

import (
	"context"
	"errors"
	"strings"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/api/common"
	"github.com/rookery-io/rookery/internal/backup/schedule"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/cluster"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/discovery"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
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
	// NodeImage returns the image that Jobs copy rookery-node from. It may be nil in a dry run.
	NodeImage func(context.Context) string
	// HostPathsNeedPrivilege may be nil.
	HostPathsNeedPrivilege func() bool
	// Discovery may be nil.
	Discovery func() scope.Discovery
	// AllowsClaimField reports whether OBCs may set a key of additionalConfig.
	AllowsClaimField func(name string) bool
	// Watches reports whether the operator manages the resources of a namespace.
	Watches func(namespace string) bool
	CSI     csi.Drivers
	// Reservations has the reservations of disks for EdgeFS.
	Reservations *disks.Registry
	// Buckets is true if the CRDs of objectbucket.io are installed.
	Buckets bool
	// ServiceMonitors is true if the ServiceMonitor CRD is installed.
	ServiceMonitors bool
	// ServiceExports is true if the ServiceExport CRD is installed.
	ServiceExports bool
	// ReconcileTimeout cancels a reconcile that blocks.
	ReconcileTimeout time.Duration
	// Resync is how often a child resource checks Ceph for drift.
	Resync time.Duration

	// The following fields are nil in a dry run.
	memories   *cluster.Memories
	shares     *pass.Shares
	owners     *owner.Registry
	diskHealth *discovery.HealthCache
	backups    *schedule.Runner
}

// ForManager adds what the reconciles of one manager share. Call it before any reconciler is set up.
func (e *Env) ForManager() {
	e.shares, e.owners, e.diskHealth = &pass.Shares{}, &owner.Registry{}, &discovery.HealthCache{}
	e.backups, e.memories = schedule.NewRunner(), &cluster.Memories{}
}

// InAllNamespaces returns the Env for the kinds that applications create in their own namespaces.
func (e *Env) InAllNamespaces() *Env {
	anywhere := *e
	anywhere.Watches = func(string) bool { return true }
	return &anywhere
}

// Reconciler is the code of one kind.
type Reconciler[T cephv1.Resource] interface {
	// Watch adds what the kind watches besides its own resources and, for a child resource, its CephCluster.
	Watch(w Watcher)
	// Converge takes the next steps for a valid resource, and fills in its status.
	Converge(ctx context.Context, obj T, r *status.Report)
	// Finalize takes the next steps for a deleted resource, and reports whether its finalizer can be removed.
	Finalize(ctx context.Context, obj T, d *Deletion) bool
}

// The optional methods of a Reconciler.
type (
	// concluder sets the status fields that follow from the phase.
	concluder[T cephv1.Resource] interface{ Conclude(obj T) }
	// filter shares its kind with other operators, and ignores the resources that it does not manage.
	filter[T cephv1.Resource] interface {
		Manages(ctx context.Context, obj T) (bool, error)
	}
	// pacer postpones a reconcile, so that the reconcile covers more changes.
	pacer interface {
		Pause(namespace string) time.Duration
	}
	// finalizerNamer has another finalizer than KIND.ceph.rook.io.
	finalizerNamer interface{ Finalizer() string }
)

// Table maps the name of each kind of an API group to its reconciler.
type Table map[string]Row

// Row is a Reconciler of any kind.
type Row interface {
	setup(mgr ctrl.Manager, kind common.KindInfo) error
	dryRun(ctx context.Context, obj cephv1.Resource, r *status.Report) bool
}

// For returns the Row of a reconciler.
func For[T cephv1.Resource](env *Env, reconciler Reconciler[T]) Row { return row[T]{env, reconciler} }

// Setup adds the reconcilers of some kinds to a manager.
func (t Table) Setup(mgr ctrl.Manager, kinds []common.KindInfo) (err error) {
	for _, kind := range kinds {
		err = errors.Join(err, t[kind.Name()].setup(mgr, kind))
	}
	return err
}

// DryRun validates obj and runs its kind's Converge. It reports whether the table has that kind.
func (t Table) DryRun(ctx context.Context, obj cephv1.Resource, r *status.Report) bool {
	row, found := t[kube.KindOf(obj)]
	return found && row.dryRun(ctx, obj, r)
}

type row[T cephv1.Resource] struct {
	env *Env
	Reconciler[T]
}

func (k row[T]) setup(mgr ctrl.Manager, kind common.KindInfo) error {
	w := newWatcher(mgr, k.env, kind)
	k.Watch(w)
	empty := kind.Object.(T) //nolint:forcetypeassert // a test compares the two tables
	return w.Complete(reconcile.Func(func(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
		return k.reconcile(ctx, req, kube.Copy(empty))
	}))
}

func (k row[T]) dryRun(ctx context.Context, resource cephv1.Resource, r *status.Report) bool {
	obj, ok := resource.(T)
	if f, filters := k.Reconciler.(filter[T]); ok && filters {
		if manages, err := f.Manages(ctx, obj); r.Failed(err) || !manages {
			return true
		}
	}
	if ok && pass.Admissible(obj, r) {
		k.Converge(ctx, obj, r)
	}
	return ok
}

func (k row[T]) reconcile(ctx context.Context, req ctrl.Request, obj T) (ctrl.Result, error) {
	if skip, err := k.skip(ctx, req, obj); skip || err != nil {
		return pass.Retry(err)
	}
	if p, ok := k.Reconciler.(pacer); ok {
		if pause := p.Pause(req.Namespace); pause > 0 {
			return ctrl.Result{RequeueAfter: pause}, nil
		}
	}
	leave, retryAfter := k.env.shares.Enter(kube.KindOf(obj), req.Namespace)
	if retryAfter > 0 {
		return ctrl.Result{RequeueAfter: retryAfter}, nil
	}
	defer leave()
	steps := pass.Steps[T]{Finalizer: k.finalizer(obj), Converge: k.Converge, Finalize: k.finalize}
	if c, ok := k.Reconciler.(concluder[T]); ok {
		steps.Conclude = c.Conclude
	}
	return pass.Run(ctx, pass.Frame{Kube: k.env.Kube, Timeout: k.env.ReconcileTimeout}, steps, req, obj)
}

// skip reports whether a request is for no resource that this operator manages.
func (k row[T]) skip(ctx context.Context, req ctrl.Request, obj T) (bool, error) {
	// Secrets are cached in all namespaces, so the owner of a Secret can be in a namespace that is not watched.
	if !k.env.Watches(req.Namespace) {
		return true, nil
	}
	switch reconciler := any(k.Reconciler).(type) {
	case *clusterReconciler:
		return reconciler.releaseNamespace(ctx, req.Namespace)
	case filter[T]:
		if found, err := k.env.Kube.Find(ctx, req.Namespace, req.Name, obj); !found {
			return true, err
		}
		manages, err := reconciler.Manages(ctx, obj)
		return !manages, err
	}
	return false, nil
}

func (k row[T]) finalizer(obj T) string {
	if named, ok := k.Reconciler.(finalizerNamer); ok {
		return named.Finalizer()
	}
	return strings.ToLower(kube.KindOf(obj)) + "." + cephv1.GroupVersion.Group
}

func (k row[T]) finalize(ctx context.Context, obj T) pass.Deletion {
	d := Deletion{kube: k.env.Kube, obj: obj}
	done := d.run(ctx, func() bool { return k.Finalize(ctx, obj, &d) })
	return pass.Deletion{Report: d.Report, Done: done, UnderWay: d.underWay}
}
