package rgw

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/config"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

func (s *Store) section(values map[string]string, fromSecret map[string]corev1.SecretKeySelector) *config.Section {
	return &config.Section{Who: entity(s.store), Field: "spec.gateway.rgwConfig", Values: values, FromSecret: fromSecret}
}

// configAppliesTo reports whether one store's options would apply to another store's gateways.
// Ceph applies the section client.rgw.s3.a of the store s3 to client.rgw.s3.a.a of the store s3-a too.
func configAppliesTo(from, to *cephv1.CephObjectStore) bool {
	g := &from.Spec.Gateway
	return len(g.RGWConfig)+len(g.RGWConfigFromSecret) > 0 && !IsExternal(from) && !IsExternal(to) &&
		strings.HasPrefix(entity(to), entity(from)+".")
}

// hasOwnSection stalls the store that would cause such an overlap: a new store, or a store whose options would apply
// to a running store.
func (s *Store) hasOwnSection(ctx context.Context, r *status.Report) bool {
	var stores cephv1.CephObjectStoreList
	if r.Failed(s.Kube.List(ctx, &stores, client.InNamespace(s.Cluster.Namespace), client.UnsafeDisableDeepCopy)) {
		return false
	}
	slices.SortFunc(stores.Items, func(a, b cephv1.CephObjectStore) int { return strings.Compare(a.Name, b.Name) })
	for _, other := range kube.Items[*cephv1.CephObjectStore](&stores) {
		switch {
		case configAppliesTo(s.store, other) && other.Status.Realm != "":
			r.Stall("NameTaken", "Ceph would apply spec.gateway.rgwConfig to the CephObjectStore %s too, whose "+
				"name starts with this store's; use spec.gateway.rgwCommandFlags instead", other.Name)
		case configAppliesTo(other, s.store) && s.store.Status.Realm == "":
			r.Stall("NameTaken", "Ceph would apply spec.gateway.rgwConfig of the CephObjectStore %s to this store "+
				"too; choose a name that does not start with %[1]s-a", other.Name)
		default:
			continue
		}
		return false
	}
	return true
}
