package v1

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/util/validation/field"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/rookery-io/rookery/api/common"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephcluster,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephclusters,verbs=create;update;delete,versions=v1,name=cephcluster.ceph.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephblockpool,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephblockpools,verbs=create;update;delete,versions=v1,name=cephblockpool.ceph.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephclient,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephclients,verbs=create;update;delete,versions=v1,name=cephclient.ceph.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephblockpoolradosnamespace,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephblockpoolradosnamespaces,verbs=create;update;delete,versions=v1,name=cephblockpoolradosnamespace.ceph.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephfilesystem,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephfilesystems,verbs=create;update;delete,versions=v1,name=cephfilesystem.ceph.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephfilesystemsubvolumegroup,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephfilesystemsubvolumegroups,verbs=create;update;delete,versions=v1,name=cephfilesystemsubvolumegroup.ceph.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephobjectstore,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephobjectstores,verbs=create;update;delete,versions=v1,name=cephobjectstore.ceph.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephobjectstoreuser,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephobjectstoreusers,verbs=create;update;delete,versions=v1,name=cephobjectstoreuser.ceph.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephnfs,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephnfses,verbs=create;update;delete,versions=v1,name=cephnfs.ceph.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephrbdmirror,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephrbdmirrors,verbs=create;update;delete,versions=v1,name=cephrbdmirror.ceph.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephfilesystemmirror,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephfilesystemmirrors,verbs=create;update;delete,versions=v1,name=cephfilesystemmirror.ceph.rookery.io,admissionReviewVersions=v1

// SetupWebhooks serves the validating webhook of every kind.
func SetupWebhooks(mgr ctrl.Manager) error {
	// Not the cache, which may cover one namespace only.
	reader := mgr.GetAPIReader()
	return errors.Join(
		ServeWebhook(mgr, &CephCluster{}, Checks[*CephCluster]{
			OnCreate: func(ctx context.Context, c *CephCluster) field.ErrorList {
				return common.OnlyCluster(ctx, reader, &CephClusterList{}, c)
			},
			OnDelete: func(ctx context.Context, c *CephCluster) error { return keepsItsClaims(ctx, reader, c) },
		}),
		ServeWebhook(mgr, &CephBlockPool{}, Checks[*CephBlockPool]{OnUpdate: fixedLayout}),
		ServeWebhook(mgr, &CephClient{}, Checks[*CephClient]{}),
		ServeWebhook(mgr, &CephBlockPoolRadosNamespace{}, Checks[*CephBlockPoolRadosNamespace]{}),
		ServeWebhook(mgr, &CephFilesystem{}, Checks[*CephFilesystem]{OnUpdate: fixedPools}),
		ServeWebhook(mgr, &CephFilesystemSubVolumeGroup{}, Checks[*CephFilesystemSubVolumeGroup]{}),
		ServeWebhook(mgr, &CephObjectStore{}, Checks[*CephObjectStore]{OnUpdate: fixedDataPool}),
		ServeWebhook(mgr, &CephObjectStoreUser{}, Checks[*CephObjectStoreUser]{OnUpdate: fixedStore}),
		ServeWebhook(mgr, &CephNFS{}, Checks[*CephNFS]{}),
		ServeWebhook(mgr, &CephRBDMirror{}, Checks[*CephRBDMirror]{}),
		ServeWebhook(mgr, &CephFilesystemMirror{}, Checks[*CephFilesystemMirror]{}),
	)
}
