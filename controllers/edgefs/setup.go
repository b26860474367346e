// Package edgefs contains one thin reconciler for each kind of edgefs.rook.io.
package edgefs

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/api/common"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/service"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/pass"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=edgefs.rook.io,resources=clusters;nfss;smbs;s3s;s3xs;swifts;iscsis;isgws,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=edgefs.rook.io,resources=clusters/status;nfss/status;smbs/status;s3s/status;s3xs/status;swifts/status;iscsis/status;isgws/status,verbs=patch
// +kubebuilder:rbac:groups=edgefs.rook.io,resources=clusters/finalizers;nfss/finalizers;smbs/finalizers;s3s/finalizers;s3xs/finalizers;swifts/finalizers;iscsis/finalizers;isgws/finalizers,verbs=update

// Env is what the reconcilers share.
type Env struct {
	pass.Frame
	Reservations *disks.Registry
	// SettingsChanged fires, with an empty namespace, when the operator's settings change.
	SettingsChanged *kube.Signal

	AllowLoopDevices       func() bool
	HostPathsNeedPrivilege func() bool
	// ScanImage returns the image for disk scans.
	ScanImage func(context.Context) (string, error)
	// NodeImage returns the image that Jobs copy rookery-node from. It may be nil in a dry run.
	NodeImage func(context.Context) string
	// Watches reports whether the operator manages the resources of a namespace.
	Watches func(namespace string) bool
}

type reconciler interface {
	// setup registers the reconciler and its watches. list is an empty list of the reconciler's kind.
	setup(mgr ctrl.Manager, list client.ObjectList) error
	convergeAny(ctx context.Context, obj common.Resource, r *status.Report)
}

// reconcilers has the reconciler of every kind in edgefsv1.Kinds, by the kind's name.
func reconcilers(env *Env) map[string]reconciler {
	return map[string]reconciler{
		"Cluster": &clusterReconciler{env},
		"NFS":     newService(env, &edgefsv1.NFS{}, service.NFS),
		"SMB":     newService(env, &edgefsv1.SMB{}, service.SMB),
		"S3":      newService(env, &edgefsv1.S3{}, service.S3),
		"S3X":     newService(env, &edgefsv1.S3X{}, service.S3X),
		"SWIFT":   newService(env, &edgefsv1.SWIFT{}, service.SWIFT),
		"ISCSI":   newService(env, &edgefsv1.ISCSI{}, service.ISCSI),
		"ISGW":    newService(env, &edgefsv1.ISGW{}, service.ISGW),
	}
}

// Setup adds every reconciler to a manager.
func Setup(mgr ctrl.Manager, env *Env) (err error) {
	table := reconcilers(env)
	for _, kind := range edgefsv1.Kinds() {
		err = errors.Join(err, table[kube.KindOf(kind.Object)].setup(mgr, kind.List))
	}
	return err
}

// Converge validates an EdgeFS resource and reconciles it as given, for `kubectl rookery plan`. It does not read the
// stored resource, add a finalizer or write the status. It does update obj's status in memory, so converge a Cluster
// before its services, and let env.Kube list that Cluster. Env.SettingsChanged and Env.Watches may be nil.
func Converge(ctx context.Context, env *Env, obj common.Resource, r *status.Report) {
	if pass.Admissible(obj, r) {
		reconcilers(env)[kube.KindOf(obj)].convergeAny(ctx, obj, r)
	}
}

// clusterOf returns the active Cluster of a namespace: the Cluster that has members, or else the oldest.
// It returns nil if the namespace has no Cluster.
func (e *Env) clusterOf(ctx context.Context, namespace string) (*edgefsv1.Cluster, error) {
	var clusters edgefsv1.ClusterList
	if err := e.Kube.List(ctx, &clusters, client.InNamespace(namespace), client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	hasMembers := func(c *edgefsv1.Cluster) bool { return c.Status.Backend != "" }
	return kube.First(kube.Items[*edgefsv1.Cluster](&clusters), hasMembers), nil
}
