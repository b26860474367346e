package v1

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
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

// Resource is what every kind of this group can do.
// +kubebuilder:object:generate=false
type Resource interface {
	client.Object
	Validate() field.ErrorList
	Warnings() []string
	Unhonoured() []Unhonoured
	Common() *CommonStatus
}

// SetupWebhooks serves the validating webhook of every kind.
func SetupWebhooks(mgr ctrl.Manager) error {
	// Not the cache, which may cover one namespace only.
	reader := mgr.GetAPIReader()
	return errors.Join(
		ServeWebhook(mgr, &CephCluster{}, Checks[*CephCluster]{
			OnCreate: func(ctx context.Context, c *CephCluster) field.ErrorList { return onlyCluster(ctx, reader, c) },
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

// Checks are those of a kind that need more than the resource itself. Any may be nil.
// +kubebuilder:object:generate=false
type Checks[T Resource] struct {
	// Applies is false for a resource that is someone else's to judge.
	Applies  func(context.Context, T) bool
	OnCreate func(context.Context, T) field.ErrorList
	OnUpdate func(old, obj T) field.ErrorList
}

// ServeWebhook serves the validating webhook of one kind.
func ServeWebhook[T Resource](mgr ctrl.Manager, empty T, checks Checks[T]) error {
	gvk, err := apiutil.GVKForObject(empty, mgr.GetScheme())
	if err != nil {
		return err
	}
	return ctrl.NewWebhookManagedBy(mgr, empty).WithValidator(validator[T]{checks, gvk.GroupKind()}).Complete()
}

type validator[T Resource] struct {
	Checks[T]
	kind schema.GroupKind
}

func (v validator[T]) foreign(ctx context.Context, obj T) bool {
	return v.Applies != nil && !v.Applies(ctx, obj)
}

func (v validator[T]) ValidateCreate(ctx context.Context, obj T) (admission.Warnings, error) {
	if v.foreign(ctx, obj) {
		return nil, nil
	}
	errs := obj.Validate()
	if v.OnCreate != nil {
		errs = append(errs, v.OnCreate(ctx, obj)...)
	}
	return v.answer(obj, errs)
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// ValidateUpdate refuses only new faults, so that a stored invalid object can still be edited and deleted.
func (v validator[T]) ValidateUpdate(ctx context.Context, old, obj T) (admission.Warnings, error) {
	if v.foreign(ctx, old) {
		return nil, nil
	}
	known := map[string]bool{}
	for _, err := range old.Validate() {
		known[listIndex.ReplaceAllString(err.Error(), "")] = true
	}
	errs := slices.DeleteFunc(obj.Validate(), func(err *field.Error) bool { return known[listIndex.ReplaceAllString(err.Error(), "")] })
	if v.OnUpdate != nil {
		errs = append(errs, v.OnUpdate(old, obj)...)
	}
	return v.answer(obj, errs)
}

func (v validator[T]) ValidateDelete(ctx context.Context, obj T) (admission.Warnings, error) {
	if IsProtected(obj) && !v.foreign(ctx, obj) {
		return nil, fmt.Errorf("the %s %s is protected; remove its annotation %s to delete it", v.kind.Kind, obj.GetName(), AnnotationProtect)
	}
	return nil, nil
}

func (v validator[T]) answer(obj T, errs field.ErrorList) (admission.Warnings, error) {
	if len(errs) > 0 {
		return nil, apierrors.NewInvalid(v.kind, obj.GetName(), errs)
	}
	warnings := obj.Warnings()
	for _, u := range obj.Unhonoured() {
		warnings = append(warnings, u.String())
	}
	return warnings, nil
}

func onlyCluster(ctx context.Context, reader client.Reader, c *CephCluster) field.ErrorList {
	var clusters CephClusterList
	if err := reader.List(ctx, &clusters, client.InNamespace(c.Namespace)); err != nil {
		// Fail open: the reconciler makes the same check.
		ctrl.LoggerFrom(ctx).Error(err, "cannot look for another cluster in the namespace")
		return nil
	}
	for _, other := range clusters.Items {
		if other.Name != c.Name {
			return field.ErrorList{field.Forbidden(field.NewPath("metadata", "namespace"),
				fmt.Sprintf("it already holds the CephCluster %s; give each cluster a namespace of its own", other.Name))}
		}
	}
	return nil
}
