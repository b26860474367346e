// Package rgw runs a CephObjectStore: its pools, its realm, its gateways and its users.
package rgw

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/config"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/pool"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// LabelStore is the label with the store's name.
const LabelStore = "rook_object_store"

// Store manages a CephObjectStore during one reconcile.
type Store struct {
	child.Set
	store *cephv1.CephObjectStore
	pools pool.Set
}

// Child describes a store's gateways. They count as one daemon, because they share a key and a Deployment.
func Child(store *cephv1.CephObjectStore) child.Spec {
	gateway := &store.Spec.Gateway
	return child.Spec{
		Owner:    scope.Owner{Object: store, ChildType: cephv1.ComponentRGW, NameLabel: LabelStore},
		Settings: workload.Settings{PodSettings: gateway.PodSettings, HostNetwork: gateway.HostNetwork},
		Names:    []scope.Name{{Type: cephv1.ComponentRGW, ID: store.Name}},
		Entity:   func(scope.Name) string { return entity(store) },
		Caps:     ceph.Caps{"mon": "allow rw", "osd": "allow rwx"},
	}
}

// New takes the Set that was observed for Child.
func New(set child.Set, store *cephv1.CephObjectStore) *Store {
	s := &Store{store: store, Set: set}
	s.pools = pool.Set{Statuses: &store.Status.Pools, Pool: pool.Pool{
		Client: set.Client, Owners: set.Owners,
		DefaultRoot: set.Cluster.Spec.Storage.CrushRoot(), DefaultApplication: pool.ApplicationRGW,
	}}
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
	// A dry run does not wait for the pools or the realm, so that it lists the later steps too.
	if ids, exist := s.ensurePools(ctx, r); exist || audit.DryRun(ctx) {
		s.ensureRealm(ctx, keys, ids, r)
	}
	if audit.DryRun(ctx) {
		s.ensureGateways(ctx, r)
		return
	}
	// A gateway without its zone would create default pools.
	if s.store.Status.Realm == "" {
		return
	}
	s.ensureGateways(ctx, r)
	switch admin, err := connect(ctx, s.Kube, s.store); {
	case r.Failed(err):
	case admin == nil || !s.Usable:
		r.Wait("GatewayStarting", "no gateway is ready yet")
	default:
		ping(ctx, admin, s.store, r)
	}
}

func ping(ctx context.Context, admin *rgwadmin.Client, store *cephv1.CephObjectStore, r *status.Report) {
	if err := admin.Ping(ctx); err != nil {
		r.Wait("GatewayNotAnswering", "%v", err)
		r.Poll()
	}
	r.ReadyMessage = "the store is served at " + Advertised(store).URL()
}

// Remove stops the gateways of a deleted store, carries out planRemoval, and reports whether the removal is complete.
// Unless the store is Preserved, call it only after Contents has found no data in the same reconcile.
// If the zone turns out not to be empty, contents says what the zone contains.
func (s *Store) Remove(ctx context.Context, r *status.Report) (done bool, contents string) {
	realm, err := s.Owners.Owned(ctx, owner.Main(s.store))
	if r.Failed(err) {
		return false, ""
	}
	problem := s.Jobs().Observe(ctx, s.realmJob()).Problem
	for _, step := range planRemoval(removalState{
		preserved: Preserved(&s.store.Spec), ownsRealm: realm != nil,
		gatewaysStopped: s.Stop(ctx, s.Names[0], nil, r), zoneNotEmpty: problem.ExitCode == ExitNotEmpty,
	}) {
		switch step {
		case waitForGateways:
			r.Wait("RemovingDaemons", "stopping the gateways")
			r.Poll()
		case reportNotEmpty:
			r.Failed(s.DeleteJob(ctx, s.realmJob()))
			contents = "the store's zone is not empty: " + problem.Text
		case removeRealm:
			done = s.removeRealm(ctx, r)
		case destroyPools:
			done = !r.Failed(s.pools.Destroy(ctx))
		case removeGatewayUser:
			done = s.section(nil, nil).Ensure(ctx, s.Kube, s.Cluster, s.Client, r) && s.RemoveAll(ctx, child.RemovalHooks{}, r)
		}
		if !done {
			break
		}
	}
	return done, contents
}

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
