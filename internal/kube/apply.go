package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// annotationApplied contains the hash of what the operator last applied. A changed hash reveals fields that the
// operator no longer wants, which a comparison with the live object cannot find.
const annotationApplied = "rookery.io/applied-hash"

// Apply gives the live object every field of desired, by server-side apply, and returns the live object. It writes
// nothing if nothing differs. If desired has a resource version, the write fails unless the live object has the same.
func Apply[T client.Object](ctx context.Context, c *Client, desired T) (T, error) {
	lock := desired.GetResourceVersion()
	desired = AsApplied(desired)
	hash := desired.GetAnnotations()[annotationApplied]

	live := emptyLike(desired)
	found, err := c.Find(ctx, desired.GetNamespace(), desired.GetName(), live)
	if err != nil {
		return live, err
	}
	verb, cause := "update", ""
	switch {
	case !found:
		verb, cause = "create", "because it did not exist"
	case live.GetAnnotations()[annotationApplied] != hash:
	case c.Matches(live, hash, func() bool { return Covers(live, desired) }), c.KnownMutation(live):
		return live, nil
	default:
		cause = "because something else had changed it"
	}

	desired.SetResourceVersion(lock)
	body, err := c.applyBody(desired)
	desired.SetResourceVersion("")
	if err != nil {
		return live, err
	}
	live = emptyLike(desired)
	live.SetNamespace(desired.GetNamespace())
	live.SetName(desired.GetName())
	patch := client.RawPatch(types.ApplyPatchType, body)
	err = c.Client.Patch(ctx, live, patch, client.FieldOwner(FieldManager), client.ForceOwnership)
	if err := reported(ctx, err, verb, desired, cause); err != nil {
		return live, fmt.Errorf("apply %s %s: %w", KindOf(desired), desired.GetName(), err)
	}
	if !Covers(live, desired) {
		c.mutated.Store(live.GetUID(), revision(live))
	}
	return live, nil
}

// AsApplied returns a copy of desired with the label and the hash that Apply adds.
func AsApplied[T client.Object](desired T) T {
	desired = shallow(desired)
	MarkManaged(desired)
	desired.SetResourceVersion("")
	Annotate(desired, annotationApplied, Hash(desired))
	return desired
}

// IsApplied reports whether desired is what the operator last applied to live, and nothing has changed it since.
// Apply would write nothing then.
func IsApplied[T client.Object](live, desired T) bool {
	desired = AsApplied(desired)
	return live.GetAnnotations()[annotationApplied] == desired.GetAnnotations()[annotationApplied] && Covers(live, desired)
}

// annotationOwner contains the kind and name of an object's controller. Backups keep annotations but drop owners.
const annotationOwner = "rookery.io/owner"

// ApplyOwn is Apply for a name that someone else may be using. It overwrites only an object that has the same
// controller, or that was written for an earlier controller with the same kind and name.
func ApplyOwn[T client.Object](ctx context.Context, c *Client, desired T) (taken bool, err error) {
	live := emptyLike(desired)
	found, err := c.FindLive(ctx, desired.GetNamespace(), desired.GetName(), live)
	if err != nil {
		return false, err
	}
	want := metav1.GetControllerOf(desired)
	desired = shallow(desired)
	Annotate(desired, annotationOwner, want.Kind+"/"+want.Name)
	if found && !writtenFor(live, desired) {
		return true, nil
	}
	_, err = Apply(ctx, c, desired)
	return false, err
}

func writtenFor(live, desired client.Object) bool {
	want := desired.GetAnnotations()[annotationOwner]
	if have := metav1.GetControllerOf(live); have != nil {
		return have.Kind+"/"+have.Name == want
	}
	if have, noted := live.GetAnnotations()[annotationOwner]; noted {
		return have == want
	}
	// Format version 1 has no annotation. The operator's label and the names of the data keys identify the object.
	return live.GetLabels()[LabelManagedBy] == ManagedBy && slices.Equal(dataKeys(live), dataKeys(desired))
}

func dataKeys(obj client.Object) []string {
	switch obj := obj.(type) {
	case *corev1.Secret:
		return slices.Sorted(maps.Keys(obj.Data))
	case *corev1.ConfigMap:
		return slices.Sorted(maps.Keys(obj.Data))
	default:
		return nil
	}
}

// ApplyUncached applies an object that the cache does not contain.
func (c *Client) ApplyUncached(ctx context.Context, desired client.Object) error {
	body, err := c.applyBody(desired)
	if err == nil {
		err = c.Patch(ctx, desired, client.RawPatch(types.ApplyPatchType, body),
			client.FieldOwner(FieldManager), client.ForceOwnership, client.DisableReadYourWritesConsistency)
	}
	if err != nil {
		return fmt.Errorf("apply %s %s: %w", KindOf(desired), client.ObjectKeyFromObject(desired), err)
	}
	return nil
}

// KnownMutation reports whether live differs from the last apply only because an admission webhook changed it.
func (c *Client) KnownMutation(live client.Object) bool {
	seen, ok := c.mutated.Load(live.GetUID())
	return ok && seen == revision(live)
}

func revision(obj client.Object) string {
	if generation := obj.GetGeneration(); generation != 0 {
		return fmt.Sprint("generation ", generation)
	}
	return obj.GetResourceVersion()
}

func (c *Client) applyBody(obj client.Object) ([]byte, error) {
	gvk, err := c.GroupVersionKindFor(obj)
	if err != nil {
		return nil, err
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	if err != nil {
		return nil, err
	}
	fields["apiVersion"], fields["kind"] = gvk.ToAPIVersionAndKind()
	delete(fields, "status")
	return json.Marshal(fields)
}

// Covers reports whether live has every field that desired sets, with the same value.
// Both are pointers. Fields that others have added to live do not count as a difference.
func Covers[T any](live, desired T) bool {
	have, errLive := runtime.DefaultUnstructuredConverter.ToUnstructured(live)
	want, errDesired := runtime.DefaultUnstructuredConverter.ToUnstructured(desired)
	delete(want, "status")
	return errLive == nil && errDesired == nil && covers(have, want)
}

// covers compares decoded JSON, which has no narrower type.
func covers(have, want any) bool {
	switch want := want.(type) {
	case nil:
		return true
	case map[string]any:
		have, _ := have.(map[string]any)
		for key, value := range want {
			if !covers(have[key], value) {
				return false
			}
		}
		return true
	case []any:
		have, _ := have.([]any)
		for _, item := range want {
			if _, keyed := item.(map[string]any); !keyed {
				return reflect.DeepEqual(have, want)
			}
			if !slices.ContainsFunc(have, func(candidate any) bool { return covers(candidate, item) }) {
				return false
			}
		}
		return true
	default:
		// An empty byte slice is sent as "", and the API server may return it as absent.
		return have == want || (have == nil && want == "")
	}
}

// TakeFields makes the operator the manager of the fields that other programs have set, so that the next apply removes
// the unwanted fields. It does nothing if the object has changed since it was read. It returns the resource version.
func (c *Client) TakeFields(ctx context.Context, obj client.Object) (string, error) {
	live := emptyLike(obj)
	err := c.Live.Get(ctx, client.ObjectKeyFromObject(obj), live)
	if err != nil || live.GetResourceVersion() != obj.GetResourceVersion() {
		return obj.GetResourceVersion(), err
	}
	if len(live.GetManagedFields()) == 0 {
		// The managed fields were dropped. After an empty apply, the API server lists one manager for all existing fields.
		gvk, err := c.GroupVersionKindFor(obj)
		if err == nil {
			empty := fmt.Appendf(nil, `{"apiVersion":%q,"kind":%q,"metadata":{"resourceVersion":%q}}`,
				gvk.GroupVersion(), gvk.Kind, obj.GetResourceVersion())
			err = c.Patch(ctx, live, client.RawPatch(types.ApplyPatchType, empty), client.FieldOwner(FieldManager))
		}
		if err != nil {
			return "", err
		}
	}
	managers := sets.New[string]()
	for _, entry := range live.GetManagedFields() {
		if entry.Subresource == "" && entry.FieldsV1 != nil && strings.Contains(entry.FieldsV1.String(), `"f:template"`) {
			managers.Insert(entry.Manager)
		}
	}
	patch, err := csaupgrade.UpgradeManagedFieldsPatch(live, managers, FieldManager)
	if patch != nil {
		err = c.Patch(ctx, live, client.RawPatch(types.JSONPatchType, patch))
	}
	return live.GetResourceVersion(), err
}
