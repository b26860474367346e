// Package rgw runs object storage: the zones with their pools, the stores' gateways, and their users, accounts and
// topics.
package rgw

import (
	"context"
	"errors"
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
	zonePools
	store *cephv1.CephObjectStore
	// zone is the CephObjectZone that the gateways serve. It is nil for a store with a zone of its own.
	zone *cephv1.CephObjectZone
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
	return &Store{store: store, zonePools: newZonePools(set, store.ZonePools(), &store.Status.Pools, isData)}
}

func entity(store *cephv1.CephObjectStore) string {
	return "client.rgw." + strings.ReplaceAll(store.Name, "-", ".") + ".a"
}

// Ensure takes the store's next steps.
func (s *Store) Ensure(ctx context.Context, r *status.Report) {
	if !s.hasOwnSection(ctx, r) || !s.EnsureKeys(ctx, &s.store.Status.Cephx, r) || r.Failed(s.ensureService(ctx)) {
		return
	}
	g := &s.store.Spec.Gateway
	s.section(g.RGWConfig, g.RGWConfigFromSecret).Ensure(ctx, s.Kube, s.Cluster, s.Client, r)
	ensureZone := s.ensureOwnZone
	if s.store.ZoneName() != "" {
		ensureZone = s.findZone
	}
	// A gateway without its zone would create default pools.
	if !ensureZone(ctx, r) {
		return
	}
	s.ensureGateways(ctx, r)
	switch admin, err := connect(ctx, s.Kube, s.store); {
	case r.Failed(err):
	case audit.DryRun(ctx):
		s.ensureDashboardUser(ctx, admin, r)
	case admin == nil || !s.Usable:
		r.Wait("GatewayStarting", "no gateway is ready yet")
	case ping(ctx, admin, s.store, r):
		s.ensureDashboardUser(ctx, admin, r)
	}
}

// ensureOwnZone reports whether the store's own zone exists. A dry run does not wait for the pools or the zone, so that
// it lists the later steps too.
func (s *Store) ensureOwnZone(ctx context.Context, r *status.Report) bool {
	keys, err := s.ensureOperatorKeys(ctx)
	if r.Failed(err) {
		return false
	}
	if ids, exist := s.ensurePools(ctx, r); exist || audit.DryRun(ctx) {
		s.ensureRealm(ctx, keys, ids, r)
	}
	return s.store.Status.Realm != "" || audit.DryRun(ctx)
}

// findZone reports whether the CephObjectZone that the store serves exists in Ceph.
func (s *Store) findZone(ctx context.Context, r *status.Report) bool {
	name, zone := s.store.ZoneName(), &cephv1.CephObjectZone{}
	ownZone, errRecord := s.Owners.Owned(ctx, owner.Zone(s.store.Name))
	found, err := s.Kube.Find(ctx, s.store.Namespace, name, zone)
	switch {
	case r.Failed(errors.Join(errRecord, err)):
	case ownZone != nil && name != s.store.Name:
		r.Stall("OtherZone", "the store's objects are in its own zone %s; set spec.zone.name to %[1]s, or remove "+
			"spec.zone and create a second store for the zone %s", s.store.Name, name)
	case !found:
		r.Wait("NoZone", "waiting for the CephObjectZone %s", name)
	case zone.Status.Realm == "":
		r.Wait("WaitingForZone", "waiting for the CephObjectZone %s to be set up; see its status", name)
	default:
		s.zone, s.store.Status.Pools = zone, nil
		s.store.Status.Realm = ZoneDigest(zone)
		return true
	}
	return false
}

func ping(ctx context.Context, admin *rgwadmin.Client, store *cephv1.CephObjectStore, r *status.Report) bool {
	err := admin.Ping(ctx)
	if err != nil {
		r.Wait("GatewayNotAnswering", "%v", err)
		r.Poll()
	}
	r.ReadyMessage = "the store is served at " + Advertised(store).URL()
	return err == nil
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
		preserved: Preserved(s.store), ownsRealm: realm != nil,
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
