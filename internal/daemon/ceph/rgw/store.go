// Package rgw runs a CephObjectStore: its pools, its realm, its gateways and its users.
package rgw

import (
	"context"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/pool"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// LabelStore has the store's name on its objects.
const LabelStore = "rook_object_store"

// Store is one pass's view of a CephObjectStore.
type Store struct {
	child.Set
	store *cephv1.CephObjectStore
	pools pool.Set
}

// Child describes a store's gateways.
func Child(store *cephv1.CephObjectStore) child.Spec {
	return child.Spec{
		Owner:    scope.Owner{Object: store, ChildType: cephv1.ComponentRGW, NameLabel: LabelStore},
		Settings: workload.Settings{PodSettings: store.Spec.Gateway.PodSettings, HostNetwork: store.Spec.Gateway.HostNetwork},
	}
}

// New takes the view that was made for the Child. All gateways are one daemon here: they share a key and a Deployment.
func New(set child.Set, store *cephv1.CephObjectStore) *Store {
	set.Names = []scope.Name{{Type: cephv1.ComponentRGW, ID: store.Name}}
	set.Entity, set.Caps = func(scope.Name) string { return entity(store) }, ceph.Caps{"mon": "allow rw", "osd": "allow rwx"}
	s := &Store{
		store: store, Set: set,
		pools: pool.Set{Statuses: &store.Status.Pools, Pool: pool.Pool{
			Client: set.Client, Owners: set.Owners, DefaultRoot: set.Cluster.Spec.Storage.CrushRoot(), DefaultApplication: pool.ApplicationRGW,
		}},
	}
	if store.Spec.DataPool.IsSet() {
		s.pools.Members = ownPools(store)
	}
	return s
}

func entity(store *cephv1.CephObjectStore) string {
	return "client.rgw." + strings.ReplaceAll(store.Name, "-", ".") + ".a"
}

// Ensure takes the store's next steps.
func (s *Store) Ensure(ctx context.Context, r *status.Report) {
	if !s.hasOwnSection(ctx, r) {
		return
	}
	keys, err := s.ensureOperatorKeys(ctx)
	if r.Failed(err) || !s.EnsureKeys(ctx, &s.store.Status.Cephx, r) || r.Failed(s.ensureService(ctx)) {
		return
	}
	g := &s.store.Spec.Gateway
	s.section(g.RGWConfig, g.RGWConfigFromSecret).Ensure(ctx, s.Kube, s.Cluster, s.Client, r)
	if ids, exist := s.ensurePools(ctx, r); exist {
		s.ensureRealm(ctx, keys, ids, r)
	}
	// A gateway without its zone would make pools of its own choosing.
	if s.store.Status.Realm == "" {
		return
	}
	if s.ensureGateways(ctx, r); s.Kube.Preview != nil {
		return
	}

	admin, err := Connect(ctx, s.Kube, s.store)
	switch {
	case r.Failed(err):
	case admin == nil || !s.Usable:
		r.Wait("GatewayStarting", "no gateway is ready yet")
	default:
		if err := admin.Ping(ctx); err != nil {
			r.Wait("GatewayNotAnswering", "%v", err)
			r.Poll()
		}
	}
	r.ReadyMessage = "the store is served at " + Advertised(s.store).URL()
}

// Remove stops the gateways, and reports whether all is done. With destroy, the realm and the pools go too;
// call it only in a pass in which Holds has found nothing. If the zone is not empty after all, holds says what is in it.
func (s *Store) Remove(ctx context.Context, destroy bool, r *status.Report) (done bool, holds string) {
	realm, err := s.Owners.Owned(ctx, owner.Main(s.store))
	if r.Failed(err) {
		return false, ""
	}
	// The pass that finds the gateways stopped has listed the pools since.
	if !s.Stop(ctx, s.Names[0], nil, r) {
		r.Wait("RemovingDaemons", "stopping the gateways")
		r.Poll()
		return false, ""
	}
	if destroy && realm != nil {
		// The Job needs the gateways' keyring, which a foreground deletion has removed.
		if r.Failed(s.Owners.Set(ctx, owner.Main(s.store))) || !s.EnsureKeys(ctx, &s.store.Status.Cephx, r) {
			return false, ""
		}
		if gone, holds := s.removeRealm(ctx, s.Names[0], r); !gone {
			return false, holds
		}
	}
	return (!destroy || !r.Failed(s.pools.Destroy(ctx))) && s.section(nil, nil).Ensure(ctx, s.Kube, s.Cluster, s.Client, r) && s.RetireAll(ctx, child.Leaving{}, r), ""
}
