package v1

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/rookery-io/rookery/api/common"
)

// +kubebuilder:webhook:path=/validate-edgefs-rook-io-v1-cluster,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=edgefs.rook.io,resources=clusters,verbs=create;update;delete,versions=v1,name=cluster.edgefs.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-edgefs-rook-io-v1-nfs,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=edgefs.rook.io,resources=nfss,verbs=create;update;delete,versions=v1,name=nfs.edgefs.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-edgefs-rook-io-v1-smb,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=edgefs.rook.io,resources=smbs,verbs=create;update;delete,versions=v1,name=smb.edgefs.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-edgefs-rook-io-v1-s3,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=edgefs.rook.io,resources=s3s,verbs=create;update;delete,versions=v1,name=s3.edgefs.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-edgefs-rook-io-v1-s3x,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=edgefs.rook.io,resources=s3xs,verbs=create;update;delete,versions=v1,name=s3x.edgefs.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-edgefs-rook-io-v1-swift,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=edgefs.rook.io,resources=swifts,verbs=create;update;delete,versions=v1,name=swift.edgefs.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-edgefs-rook-io-v1-iscsi,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=edgefs.rook.io,resources=iscsis,verbs=create;update;delete,versions=v1,name=iscsi.edgefs.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-edgefs-rook-io-v1-isgw,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=edgefs.rook.io,resources=isgws,verbs=create;update;delete,versions=v1,name=isgw.edgefs.rookery.io,admissionReviewVersions=v1

// SetupWebhooks serves the validating webhook of every kind.
func SetupWebhooks(mgr ctrl.Manager) error {
	return errors.Join(
		common.ServeWebhook(mgr, &Cluster{}, common.Checks[*Cluster]{
			OnCreate: func(ctx context.Context, c *Cluster) field.ErrorList {
				return common.OnlyCluster(ctx, mgr.GetAPIReader(), &ClusterList{}, c)
			},
			OnUpdate: fixedStorage,
		}),
		common.ServeWebhook(mgr, &NFS{}, common.Checks[*NFS]{}),
		common.ServeWebhook(mgr, &SMB{}, common.Checks[*SMB]{}),
		common.ServeWebhook(mgr, &S3{}, common.Checks[*S3]{}),
		common.ServeWebhook(mgr, &S3X{}, common.Checks[*S3X]{}),
		common.ServeWebhook(mgr, &SWIFT{}, common.Checks[*SWIFT]{}),
		common.ServeWebhook(mgr, &ISCSI{}, common.Checks[*ISCSI]{}),
		common.ServeWebhook(mgr, &ISGW{}, common.Checks[*ISGW]{}),
	)
}

// fixedStorage refuses to point a Cluster that has members away from their data.
func fixedStorage(old, c *Cluster) (errs field.ErrorList) {
	const why = "the members keep their state there; put the old value back"
	stored := old.Status.DataDir
	if stored == (DataDir{}) {
		return nil
	}
	if now := c.Spec.DataDir(); now != stored && now != old.Spec.DataDir() {
		name := "dataDirHostPath"
		if now.HostPath == stored.HostPath {
			name = "dataVolumeSize"
		}
		errs = append(errs, field.Forbidden(field.NewPath("spec", name), why))
	}
	if now := c.Spec.Storage.Backend(); now != old.Status.Backend && now != old.Spec.Storage.Backend() {
		errs = append(errs, field.Forbidden(field.NewPath("spec", "storage"),
			fmt.Sprintf("it selects the backend %s, and the members' data is in %s; put the old selection back", now, old.Status.Backend)))
	}
	return errs
}
