package preview

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/kube"
)

// offline reads from the API server, shows the proposed resources in place of the stored ones, and sends no write.
type offline struct {
	// Client is nil, so that a verb which is missing below cannot reach the API server.
	client.Client

	api      client.Client
	proposed []client.Object
}

func (o offline) Get(ctx context.Context, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
	return o.api.Get(ctx, key, obj, opts...)
}

func (o offline) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	if err := o.api.List(ctx, list, opts...); err != nil {
		return err
	}
	items, err := meta.ExtractList(list)
	if err != nil {
		return err
	}
	namespace := (&client.ListOptions{}).ApplyOptions(opts).Namespace
	for _, obj := range o.proposed {
		if reflect.TypeOf(list).Elem().Name() == kube.KindOf(obj)+"List" && cmp.Or(namespace, obj.GetNamespace()) == obj.GetNamespace() {
			items = append(slices.DeleteFunc(items, func(item runtime.Object) bool {
				stored, ok := item.(client.Object)
				return ok && same(stored, obj)
			}), obj.DeepCopyObject())
		}
	}
	return meta.SetList(list, items)
}

func same(a, b client.Object) bool {
	return kube.KindOf(a) == kube.KindOf(b) && client.ObjectKeyFromObject(a) == client.ObjectKeyFromObject(b)
}

func (o offline) GroupVersionKindFor(obj runtime.Object) (schema.GroupVersionKind, error) {
	return o.api.GroupVersionKindFor(obj)
}

func (offline) Create(context.Context, client.Object, ...client.CreateOption) error { return nil }
func (offline) Delete(context.Context, client.Object, ...client.DeleteOption) error { return nil }
func (offline) Patch(context.Context, client.Object, client.Patch, ...client.PatchOption) error {
	return nil
}
