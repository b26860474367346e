package common

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// Resource is the interface that every kind implements.
// +kubebuilder:object:generate=false
type Resource interface {
	client.Object
	Validate() field.ErrorList
	Warnings() []string
	Unhonoured() []Unhonoured
	Common() *Status
}

// Checks are the admission checks that need more than the resource itself. Any field may be nil.
// +kubebuilder:object:generate=false
type Checks[T Resource] struct {
	// Applies returns false for a resource that belongs to another operator. Such a resource is not validated.
	Applies  func(context.Context, T) bool
	OnCreate func(context.Context, T) field.ErrorList
	OnUpdate func(old, obj T) field.ErrorList
	// OnDelete is called for a deletion that the webhook would otherwise allow.
	OnDelete func(context.Context, T) error
}

// ServeWebhook registers the validating webhook of one kind.
func ServeWebhook[T Resource](mgr ctrl.Manager, empty T, checks Checks[T]) error {
	gvk, err := apiutil.GVKForObject(empty, mgr.GetScheme())
	if err != nil {
		return err
	}
	return ctrl.NewWebhookManagedBy(mgr, empty).WithValidator(NewValidator(gvk.GroupKind(), checks)).Complete()
}

// Serve registers the validating webhook of the kind T, with these checks.
func (c Checks[T]) Serve(mgr ctrl.Manager) error {
	empty, _ := reflect.TypeAssert[T](reflect.New(reflect.TypeFor[T]().Elem())) // T is a pointer to a struct
	return ServeWebhook(mgr, empty, c)
}

// NewValidator returns the admission validator of one kind.
func NewValidator[T Resource](kind schema.GroupKind, checks Checks[T]) admission.Validator[T] {
	return validator[T]{checks, kind}
}

type validator[T Resource] struct {
	Checks[T]
	kind schema.GroupKind
}

func (v validator[T]) belongsToOthers(ctx context.Context, obj T) bool {
	return v.Applies != nil && !v.Applies(ctx, obj)
}

func (v validator[T]) ValidateCreate(ctx context.Context, obj T) (admission.Warnings, error) {
	if v.belongsToOthers(ctx, obj) {
		return nil, nil
	}
	errs := obj.Validate()
	if v.OnCreate != nil {
		errs = append(errs, v.OnCreate(ctx, obj)...)
	}
	return v.respond(obj, errs)
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// ValidateUpdate refuses only new errors, so that a stored invalid object can still be edited and deleted.
func (v validator[T]) ValidateUpdate(ctx context.Context, old, obj T) (admission.Warnings, error) {
	if v.belongsToOthers(ctx, old) {
		return nil, nil
	}
	withoutIndexes := func(err *field.Error) string { return listIndex.ReplaceAllString(err.Error(), "") }
	known := map[string]bool{}
	for _, err := range old.Validate() {
		known[withoutIndexes(err)] = true
	}
	errs := slices.DeleteFunc(obj.Validate(), func(err *field.Error) bool { return known[withoutIndexes(err)] })
	if v.OnUpdate != nil {
		errs = append(errs, v.OnUpdate(old, obj)...)
	}
	return v.respond(obj, errs)
}

func (v validator[T]) ValidateDelete(ctx context.Context, obj T) (admission.Warnings, error) {
	if IsProtected(obj) && !v.belongsToOthers(ctx, obj) {
		return nil, fmt.Errorf("%s %s is protected; remove its annotation %s to delete it", v.kind.Kind, obj.GetName(),
			AnnotationProtect)
	}
	if v.OnDelete != nil {
		return nil, v.OnDelete(ctx, obj)
	}
	return nil, nil
}

func (v validator[T]) respond(obj T, errs field.ErrorList) (admission.Warnings, error) {
	if len(errs) > 0 {
		return nil, apierrors.NewInvalid(v.kind, obj.GetName(), errs)
	}
	warnings := obj.Warnings()
	for _, u := range obj.Unhonoured() {
		warnings = append(warnings, u.String())
	}
	return warnings, nil
}

// OnlyCluster refuses a second cluster in a namespace. If the listing fails, OnlyCluster allows the cluster, because
// the reconcilers make the same check.
func OnlyCluster(
	ctx context.Context, reader client.Reader, clusters client.ObjectList, c client.Object,
) (errs field.ErrorList) {
	refuse := func(item runtime.Object) error {
		if other, ok := item.(client.Object); ok && other.GetName() != c.GetName() && errs == nil {
			errs = append(errs, field.Forbidden(field.NewPath("metadata", "namespace"),
				fmt.Sprintf("the namespace already contains the %s %s; create each cluster in its own namespace",
					reflect.TypeOf(c).Elem().Name(), other.GetName())))
		}
		return nil
	}
	err := errors.Join(reader.List(ctx, clusters, client.InNamespace(c.GetNamespace())),
		meta.EachListItem(clusters, refuse))
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "cannot check whether the namespace already has a cluster")
	}
	return errs
}
