package pass

import (
	"context"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/api/common"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// BlockedByCRD reports whether a deleted resource must stay because its CRD is being deleted. That deletes all
// resources of the kind, and is no consent to stop their daemons. If it returns true, r says why.
func BlockedByCRD(ctx context.Context, k *kube.Client, obj client.Object, r *status.Report) bool {
	kind, err := k.GroupVersionKindFor(obj)
	if r.Failed(err) {
		return true
	}
	mapping, err := k.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	if r.Failed(err) {
		return true
	}
	name, definition := mapping.Resource.GroupResource().String(), &metav1.PartialObjectMetadata{}
	definition.SetGroupVersionKind(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))
	if r.Failed(client.IgnoreNotFound(k.Live.Get(ctx, client.ObjectKey{Name: name}, definition))) {
		return true
	}
	if definition.DeletionTimestamp != nil {
		r.Wait("CRDDeleted", "the CRD %s is being deleted; run `kubectl rookery recover` to undo that, or annotate this "+
			"resource with %s=true to delete it and leave the data as it is", name, common.AnnotationKeepData)
	}
	return definition.DeletionTimestamp != nil
}
