package takeover

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// ProtectData brings what the data cannot be opened without into the cache, and out of the garbage collector's reach.
// Rook makes the CephCluster the owner of the PVCs of mons and OSDs, of the mons' Services and of the identity.
func ProtectData(ctx context.Context, k *kube.Client, c scope.Cluster) error {
	var (
		claims              corev1.PersistentVolumeClaimList
		services            corev1.ServiceList
		override, endpoints corev1.ConfigMapList
		secret              corev1.SecretList
	)
	here, live := client.InNamespace(c.Namespace), k.Live
	named := func(name string) client.ListOption { return client.MatchingFields{"metadata.name": name} }
	err := errors.Join(live.List(ctx, &claims, here), live.List(ctx, &services, here, client.MatchingLabels{scope.LabelApp: "rook-ceph-mon"}),
		live.List(ctx, &override, here, named(scope.OverrideConfigMap)), live.List(ctx, &endpoints, here, named(identity.EndpointsConfigMap)),
		live.List(ctx, &secret, here, named(identity.SecretName)))
	for _, list := range []client.ObjectList{&claims, &services, &override, &endpoints, &secret} {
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
	return err
}
