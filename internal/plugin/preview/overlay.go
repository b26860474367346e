package preview

import (
	"context"
	"reflect"
	"sync"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/uuid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/kube"
)

// overlay is a Kubernetes client that keeps its writes in memory, where later reads see them.
// It has only a Reader for the API server, so it cannot send a write.
type overlay struct {
	// Client is nil. It only supplies the methods that no reconciler calls.
	client.Client

	api Reader
	// written maps an objectID to a client.Object, or to nil if the object is deleted.
	written sync.Map
}

type objectID struct {
	kind reflect.Type
	key  client.ObjectKey
}

func idOf(obj client.Object) objectID {
	return objectID{reflect.TypeOf(obj), client.ObjectKeyFromObject(obj)}
}

func (o *overlay) store(obj client.Object) { o.written.Store(idOf(obj), kube.Copy(obj)) }

func (o *overlay) GroupVersionKindFor(obj runtime.Object) (schema.GroupVersionKind, error) {
	return o.api.GroupVersionKindFor(obj)
}

func (o *overlay) Get(ctx context.Context, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
	value, written := o.written.Load(objectID{reflect.TypeOf(obj), key})
	if !written {
		return o.api.Get(ctx, key, obj, opts...)
	}
	stored, exists := value.(client.Object)
	if !exists {
		return apierrors.NewNotFound(schema.GroupResource{Resource: kube.KindOf(obj)}, key.Name)
	}
	reflect.ValueOf(obj).Elem().Set(reflect.ValueOf(stored.DeepCopyObject()).Elem())
	return nil
}

func (o *overlay) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	if err := o.api.List(ctx, list, opts...); err != nil {
		return err
	}
	var items []runtime.Object
	for _, obj := range kube.Items[client.Object](list) {
		if _, written := o.written.Load(idOf(obj)); !written {
			items = append(items, obj)
		}
	}
	itemType := reflect.PointerTo(reflect.ValueOf(list).Elem().FieldByName("Items").Type().Elem())
	only := (&client.ListOptions{LabelSelector: labels.Everything()}).ApplyOptions(opts)
	for _, value := range o.written.Range {
		if obj, exists := value.(client.Object); exists && reflect.TypeOf(obj) == itemType &&
			(only.Namespace == "" || only.Namespace == obj.GetNamespace()) &&
			only.LabelSelector.Matches(labels.Set(obj.GetLabels())) {
			items = append(items, obj.DeepCopyObject())
		}
	}
	return meta.SetList(list, items)
}

func (o *overlay) Create(ctx context.Context, obj client.Object, opts ...client.CreateOption) error {
	if (&client.CreateOptions{}).ApplyOptions(opts).DryRun != nil {
		return nil
	}
	if err := o.Get(ctx, client.ObjectKeyFromObject(obj), kube.Copy(obj)); err == nil {
		return apierrors.NewAlreadyExists(schema.GroupResource{Resource: kube.KindOf(obj)}, obj.GetName())
	}
	obj.SetUID(uuid.NewUUID())
	obj.SetCreationTimestamp(metav1.Now())
	o.store(obj)
	return nil
}

func (o *overlay) Delete(ctx context.Context, obj client.Object, _ ...client.DeleteOption) error {
	err := o.Get(ctx, client.ObjectKeyFromObject(obj), kube.Copy(obj))
	o.written.Store(idOf(obj), nil)
	return err
}

// Patch treats a server-side apply as a merge patch, so a field that the apply would remove stays.
func (o *overlay) Patch(ctx context.Context, obj client.Object, patch client.Patch, _ ...client.PatchOption) error {
	change, err := patch.Data(obj)
	if err != nil || patch.Type() == types.JSONPatchType { // used only for the managed fields
		return err
	}
	key := client.ObjectKeyFromObject(obj)
	reflect.ValueOf(obj).Elem().SetZero()
	if err = o.Get(ctx, key, obj); apierrors.IsNotFound(err) && patch.Type() == types.ApplyPatchType {
		obj.SetUID(uuid.NewUUID())
		obj.SetCreationTimestamp(metav1.Now())
	} else if err != nil {
		return err
	}
	text, err := json.Marshal(obj)
	if err == nil {
		text, err = jsonpatch.MergePatch(text, change)
	}
	if err == nil {
		reflect.ValueOf(obj).Elem().SetZero()
		err = json.Unmarshal(text, obj)
		o.store(obj)
	}
	return err
}
