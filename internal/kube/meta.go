package kube

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Hash is a short hash of a value's JSON form.
func Hash[T any](value T) string {
	sum := sha256.New()
	if err := json.NewEncoder(sum).Encode(value); err != nil {
		panic(fmt.Sprintf("hash %T: %v", value, err))
	}
	return hex.EncodeToString(sum.Sum(nil)[:10])
}

// Merge joins label or annotation sets into a new map. Later sets win.
func Merge(sets ...map[string]string) map[string]string {
	merged := map[string]string{}
	for _, set := range sets {
		maps.Copy(merged, set)
	}
	return merged
}

// Annotate sets one annotation without changing a map that others may share.
func Annotate(obj metav1.Object, key, value string) {
	obj.SetAnnotations(Merge(obj.GetAnnotations(), map[string]string{key: value}))
}

// FitName makes a name short enough to be a label value too, keeping long names distinct.
func FitName(name string) string {
	if len(name) <= validation.LabelValueMaxLength {
		return name
	}
	suffix := "-" + Hash(name)[:10]
	return strings.TrimRight(name[:validation.LabelValueMaxLength-len(suffix)], ".-_") + suffix
}

// Shorten cuts text to at most limit bytes.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-3], "") + "..."
}

// Copy is DeepCopyObject without the loss of type.
func Copy[T client.Object](obj T) T {
	return obj.DeepCopyObject().(T) //nolint:forcetypeassert // a copy has its original's type
}

// Older reports whether a was created before b. The names break a tie.
func Older(a, b metav1.Object) bool {
	if ta, tb := a.GetCreationTimestamp(), b.GetCreationTimestamp(); !ta.Equal(&tb) {
		return ta.Before(&tb)
	}
	return a.GetName() < b.GetName()
}

// Items returns pointers to the items of a list.
func Items[T client.Object](list client.ObjectList) (items []T) {
	_ = meta.EachListItem(list, func(item runtime.Object) error { // fails only if list is not a list
		if obj, ok := item.(T); ok {
			items = append(items, obj)
		}
		return nil
	})
	return items
}

// KindOf names an object's kind, which a typed object does not carry.
func KindOf(obj client.Object) string { return reflect.TypeOf(obj).Elem().Name() }

func emptyLike[T client.Object](obj T) T {
	return reflect.New(reflect.TypeOf(obj).Elem()).Interface().(T) //nolint:forcetypeassert // built from T's type
}

// shallow returns a copy whose fields may be replaced, but must not be changed in place.
func shallow[T client.Object](obj T) T {
	copied := emptyLike(obj)
	reflect.ValueOf(copied).Elem().Set(reflect.ValueOf(obj).Elem())
	return copied
}

// First picks among competing resources: the resource that has started or, failing that, the oldest. It may return nil.
func First[T client.Object](candidates []T, started func(T) bool) (first T) {
	for i, obj := range candidates {
		if i == 0 || (started(obj) && !started(first)) || (started(obj) == started(first) && Older(obj, first)) {
			first = obj
		}
	}
	return first
}

// Lists returns an empty list for each kind of some API groups.
func Lists(scheme *runtime.Scheme, versions ...schema.GroupVersion) map[schema.GroupKind]client.ObjectList {
	lists := map[schema.GroupKind]client.ObjectList{}
	for _, version := range versions {
		for kind := range scheme.KnownTypes(version) {
			empty, _ := scheme.New(version.WithKind(kind + "List")) // only resources have a list type
			if list, ok := empty.(client.ObjectList); ok {
				lists[version.WithKind(kind).GroupKind()] = list
			}
		}
	}
	return lists
}

// PluginOwner is the field manager of the kubectl plugin's writes.
const PluginOwner = client.FieldOwner("kubectl-rookery")
