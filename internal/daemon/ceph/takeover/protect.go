package takeover

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// ProtectData removes the owner from the objects that are needed to access the data, and labels them for the cache.
// Rook makes the CephCluster the owner of the PVCs of mons and OSDs, of the mons' Services and of the identity, so
// deleting the CephCluster would delete them.
func ProtectData(ctx context.Context, k *kube.Client, c scope.Cluster) (err error) {
	ctx = audit.As(ctx, audit.Changes, "DataProtected", "CephCluster "+c.Object.Name,
		"removed the owner from the PVCs, the mons' Services and the identity, so that they outlive the CephCluster")
	protect := func(list client.ObjectList, filters ...client.ListOption) {
		err = errors.Join(err, k.Live.List(ctx, list, append(filters, client.InNamespace(c.Namespace))...))
		for _, obj := range kube.Items[client.Object](list) {
			if metav1.IsControlledBy(obj, c.Object) {
				err = errors.Join(err, k.Edit(ctx, obj, func() {
					obj.SetOwnerReferences(nil)
					obj.SetLabels(kube.Merge(obj.GetLabels(), c.Owner().Selector()))
					kube.MarkManaged(obj)
				}))
			}
		}
	}
	protect(&corev1.PersistentVolumeClaimList{})
	protect(&corev1.ServiceList{}, client.MatchingLabels{scope.LabelApp: "rook-ceph-mon"})
	protect(&corev1.ConfigMapList{}, client.MatchingFields{"metadata.name": scope.OverrideConfigMap})
	protect(&corev1.ConfigMapList{}, client.MatchingFields{"metadata.name": identity.EndpointsConfigMap})
	protect(&corev1.SecretList{}, client.MatchingFields{"metadata.name": identity.SecretName})
	return err
}
