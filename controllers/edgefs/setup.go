// Package edgefs holds one thin reconciler for each kind of edgefs.rook.io.
package edgefs

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/service"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/pass"
)

// +kubebuilder:rbac:groups=edgefs.rook.io,resources=clusters;nfss;smbs;s3s;s3xs;swifts;iscsis;isgws,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=edgefs.rook.io,resources=clusters/status;nfss/status;smbs/status;s3s/status;s3xs/status;swifts/status;iscsis/status;isgws/status,verbs=patch
// +kubebuilder:rbac:groups=edgefs.rook.io,resources=clusters/finalizers;nfss/finalizers;smbs/finalizers;s3s/finalizers;s3xs/finalizers;swifts/finalizers;iscsis/finalizers;isgws/finalizers,verbs=update

// Env is what the reconcilers share.
type Env struct {
	pass.Frame
	Claims *disks.Registry
	// SettingsChanged announces, with no namespace, a change to the operator's settings.
	SettingsChanged *kube.Signal

	AllowLoopDevices       func() bool
	HostPathsNeedPrivilege func() bool
	// ScanImage names the image that looks for disks.
	ScanImage func(context.Context) (string, error)
	// Watches reports whether the operator runs the resources of a namespace.
	Watches func(namespace string) bool
}

// Setup adds every reconciler to a manager.
func Setup(mgr ctrl.Manager, env *Env) error {
	return errors.Join(
		(&ClusterReconciler{env}).SetupWithManager(mgr),
		setupService(mgr, env, &edgefsv1.NFS{}, &edgefsv1.NFSList{}, service.NFS),
		setupService(mgr, env, &edgefsv1.SMB{}, &edgefsv1.SMBList{}, service.SMB),
		setupService(mgr, env, &edgefsv1.S3{}, &edgefsv1.S3List{}, service.S3),
		setupService(mgr, env, &edgefsv1.S3X{}, &edgefsv1.S3XList{}, service.S3X),
		setupService(mgr, env, &edgefsv1.SWIFT{}, &edgefsv1.SWIFTList{}, service.SWIFT),
		setupService(mgr, env, &edgefsv1.ISCSI{}, &edgefsv1.ISCSIList{}, service.ISCSI),
		setupService(mgr, env, &edgefsv1.ISGW{}, &edgefsv1.ISGWList{}, service.ISGW),
	)
}

// clusterOf returns the Cluster that counts in a namespace: the one that has members, or else the oldest. It is nil if there is none.
func (e *Env) clusterOf(ctx context.Context, namespace string) (*edgefsv1.Cluster, error) {
	var clusters edgefsv1.ClusterList
	if err := e.Kube.List(ctx, &clusters, client.InNamespace(namespace), client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	return kube.First(kube.Items[*edgefsv1.Cluster](&clusters), func(c *edgefsv1.Cluster) bool { return c.Status.Backend != "" }), nil
}
