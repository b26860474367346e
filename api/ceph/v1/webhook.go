package v1

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephcluster,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephclusters,verbs=create;update;delete,versions=v1,name=cephcluster.ceph.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephblockpool,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephblockpools,verbs=create;update;delete,versions=v1,name=cephblockpool.ceph.rookery.io,admissionReviewVersions=v1
// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephclient,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephclients,verbs=create;update;delete,versions=v1,name=cephclient.ceph.rookery.io,admissionReviewVersions=v1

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
		ctrl.NewWebhookManagedBy(mgr, &CephCluster{}).WithValidator(validator[*CephCluster]{
			kind:     "CephCluster",
			onCreate: func(ctx context.Context, c *CephCluster) field.ErrorList { return onlyCluster(ctx, reader, c) },
		}).Complete(),
		ctrl.NewWebhookManagedBy(mgr, &CephBlockPool{}).WithValidator(validator[*CephBlockPool]{kind: "CephBlockPool", onUpdate: fixedLayout}).Complete(),
		ctrl.NewWebhookManagedBy(mgr, &CephClient{}).WithValidator(validator[*CephClient]{kind: "CephClient"}).Complete(),
	)
}

type validator[T Resource] struct {
	kind     string
	onCreate func(context.Context, T) field.ErrorList
	onUpdate func(old, obj T) field.ErrorList
}

func (v validator[T]) ValidateCreate(ctx context.Context, obj T) (admission.Warnings, error) {
	errs := obj.Validate()
	if v.onCreate != nil {
		errs = append(errs, v.onCreate(ctx, obj)...)
	}
	return v.answer(obj, errs)
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// ValidateUpdate refuses only new faults, so that a stored invalid object can still be edited and deleted.
func (v validator[T]) ValidateUpdate(_ context.Context, old, obj T) (admission.Warnings, error) {
	known := map[string]bool{}
	for _, err := range old.Validate() {
		known[listIndex.ReplaceAllString(err.Error(), "")] = true
	}
	errs := slices.DeleteFunc(obj.Validate(), func(err *field.Error) bool { return known[listIndex.ReplaceAllString(err.Error(), "")] })
	if v.onUpdate != nil {
		errs = append(errs, v.onUpdate(old, obj)...)
	}
	return v.answer(obj, errs)
}

func (v validator[T]) ValidateDelete(_ context.Context, obj T) (admission.Warnings, error) {
	if IsProtected(obj) {
		return nil, fmt.Errorf("the %s %s is protected; remove its annotation %s to delete it", v.kind, obj.GetName(), AnnotationProtect)
	}
	return nil, nil
}

func (v validator[T]) answer(obj T, errs field.ErrorList) (admission.Warnings, error) {
	if len(errs) > 0 {
		return nil, apierrors.NewInvalid(GroupVersion.WithKind(v.kind).GroupKind(), obj.GetName(), errs)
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
