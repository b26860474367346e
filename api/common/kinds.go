package common

import (
	"errors"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// KindInfo is one row of an API group's table of kinds.
// +kubebuilder:object:generate=false
type KindInfo struct {
	// Object and List are empty. Each call of a group's Kinds allocates new ones, so the caller may read into them.
	Object Resource
	List   client.ObjectList
	// Parent names the kind that a resource directly depends on. It is empty for a cluster and for ObjectBucket.
	Parent string
	// CrossNamespace is true if a resource may be in a different namespace than its parent.
	CrossNamespace bool
	// Rules returns the support level of every field of the spec.
	Rules func() []FieldRule
	// Webhook registers the kind's validating webhook. It is nil if the group's SetupWebhooks needs more arguments.
	Webhook func(ctrl.Manager) error
}

// Name returns the kind's name, such as CephBlockPool.
func (k KindInfo) Name() string { return reflect.TypeOf(k.Object).Elem().Name() }

// NewSchemeBuilder returns a builder that registers a group's kinds and their lists.
func NewSchemeBuilder(version schema.GroupVersion, kinds []KindInfo) runtime.SchemeBuilder {
	return runtime.NewSchemeBuilder(func(scheme *runtime.Scheme) error {
		for _, kind := range kinds {
			scheme.AddKnownTypes(version, kind.Object, kind.List)
		}
		metav1.AddToGroupVersion(scheme, version)
		return nil
	})
}

// RulesByKind returns the support rules of each kind, by the kind's name.
func RulesByKind(kinds []KindInfo) map[string][]FieldRule {
	rules := map[string][]FieldRule{}
	for _, kind := range kinds {
		rules[kind.Name()] = kind.Rules()
	}
	return rules
}

// ServeWebhooks registers the validating webhook of each kind.
func ServeWebhooks(mgr ctrl.Manager, kinds []KindInfo) (err error) {
	for _, kind := range kinds {
		err = errors.Join(err, kind.Webhook(mgr))
	}
	return err
}
