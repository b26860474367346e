package rgw

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/pool"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Every realm of a cluster is described in this pool.
const rootPool = ".rgw.root"

func ownPool(store *cephv1.CephObjectStore, use string) string {
	return owner.StorePool(store.Name, use)
}

func ownPools(store *cephv1.CephObjectStore) []pool.Member {
	uses := owner.StorePoolUses()
	members := []pool.Member{
		{Name: ownPool(store, uses[0]), Spec: &store.Spec.DataPool, Field: "spec.dataPool", IsData: isData},
	}
	for _, use := range uses[1:] {
		// Only other stores' objects count here. Contents checks this store's own metadata, wherever that is.
		members = append(members, pool.Member{
			Name: ownPool(store, use), Spec: &store.Spec.MetadataPool, Field: "spec.metadataPool", Small: true,
			IsData: inSharedNamespace,
		})
	}
	return members
}

// OwnPools names the pools that the spec describes.
func (s *Store) OwnPools() (names []string) {
	for _, m := range s.pools.Members {
		names = append(names, m.Name)
	}
	return names
}

// BorrowedPools names the pools that a store's spec uses and does not describe.
func BorrowedPools(store *cephv1.CephObjectStore) []string {
	var own []string
	for _, use := range owner.StorePoolUses() {
		own = append(own, ownPool(store, use))
	}
	names := slices.Collect(maps.Keys(neededPools(store)))
	switch {
	case IsExternal(store):
		return nil
	case store.Spec.DataPool.IsSet():
		return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(own, name) })
	case sharedPool(&store.Spec) == "":
		return append(names, own...)
	default:
		return names
	}
}

// sharedPool names the metadata pool of a store with shared pools. It returns "" for a store with its own pools.
func sharedPool(spec *cephv1.ObjectStoreSpec) string {
	if spec.DataPool.IsSet() {
		return ""
	}
	return cmp.Or(spec.SharedPools.MetadataPoolName, defaultPlacement(spec).MetadataPoolName)
}

func defaultPlacement(spec *cephv1.ObjectStoreSpec) *cephv1.PoolPlacement {
	return cmp.Or(spec.SharedPools.Default(), &cephv1.PoolPlacement{})
}

func metadataPool(store *cephv1.CephObjectStore) string {
	return cmp.Or(sharedPool(&store.Spec), ownPool(store, "meta"))
}

// neededPools maps each pool for a store's metadata and placements to whether it must be replicated.
func neededPools(store *cephv1.CephObjectStore) map[string]bool {
	needed := map[string]bool{metadataPool(store): true}
	need := func(place string, replicated bool) {
		name, _, _ := strings.Cut(place, ":")
		needed[name] = needed[name] || replicated
	}
	for _, p := range newRealm(store).Placements {
		need(p.Index, true)
		need(p.Extra, true)
		for _, place := range p.Classes {
			need(place, false)
		}
	}
	return needed
}

// ensurePools reports whether every pool that the zone names exists, and returns their ids.
func (s *Store) ensurePools(ctx context.Context, r *status.Report) (ids []int64, exist bool) {
	root := pool.Builtin{Name: rootPool, Application: pool.ApplicationRGW, Like: metadataPool(s.store)}
	if len(s.pools.Members) > 0 && !s.pools.Ensure(ctx, r) {
		r.Failed(root.Expect(ctx, s.Client))
		return nil, false
	}
	needed := neededPools(s.store)
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		switch live, err := s.Client.Pool(ctx, name); {
		case r.Failed(err):
		case live == nil:
			r.Wait("WaitingForPool", "waiting for the pool %s; create it with a CephBlockPool whose "+
				"spec.application is rgw, or set spec.metadataPool and spec.dataPool", name)
			r.Poll()
		case needed[name] && live.Type != ceph.PoolReplicated:
			r.Stall("PoolNotReplicated", "the pool %s is erasure-coded, and cannot contain a store's metadata; "+
				"name a replicated pool in spec.sharedPools", name)
		default:
			ids = append(ids, live.ID)
		}
	}
	return ids, len(ids) == len(needed) && root.Ensure(ctx, s.Kube, s.Cluster, s.Client, r)
}

// Contents describes what would be lost with the store. It returns "" only if listings show no bucket and no user, in
// the pool that the spec names and in every pool that the zone has named. It needs no running gateway.
func (s *Store) Contents(ctx context.Context) (string, error) {
	record, err := s.Owners.Read(ctx, owner.Main(s.store))
	if err != nil {
		return "", err
	}
	for _, name := range owner.Union(record.RecordPools, metadataPool(s.store), ownPool(s.store, "meta")) {
		if what, err := s.metadataIn(ctx, name); what != "" || err != nil {
			return what, err
		}
	}
	return s.pools.Contents(ctx)
}

func (s *Store) metadataIn(ctx context.Context, poolName string) (string, error) {
	if live, err := s.Client.Pool(ctx, poolName); live == nil {
		return "", err
	}
	isMetadata := func(o ceph.Object) bool { return metadataType(s.store, poolName, o) != "" }
	found, err := s.Client.FindObject(ctx, poolName, isMetadata)
	if found == nil {
		return "", err
	}
	return fmt.Sprintf("the store has %s such as %q", metadataType(s.store, poolName, *found), found.Name), nil
}
