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
	members := []pool.Member{{
		Name: ownPool(store, uses[0]), Spec: &store.Spec.DataPool, Field: "spec.dataPool", IsData: func(o ceph.Object) bool { return isHead(o) || o.Namespace != "" },
	}}
	for _, use := range uses[1:] {
		// Holds looks at the store's own records by itself, as it must for a pool that is shared.
		members = append(members, pool.Member{Name: ownPool(store, use), Spec: &store.Spec.MetadataPool, Field: "spec.metadataPool", Small: true, IsData: inSharedNamespace})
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

// inSharedNamespace is true in a RADOS namespace STORE.PART, which belongs to a store with shared pools.
func inSharedNamespace(o ceph.Object) bool {
	return strings.Contains(o.Namespace, ".") && !slices.Contains([]string{"users.uid", "users.keys", "users.email", "users.swift"}, o.Namespace)
}

// isHead is true for the first part of an S3 object. The others outlast its deletion by hours.
func isHead(o ceph.Object) bool {
	_, name, _ := strings.Cut(o.Name, "_")
	return !strings.HasPrefix(name, "_shadow_") && !strings.HasPrefix(name, "_multipart_")
}

// sharedPool has the records of a store that has no pools of its own; "" for one that has.
func sharedPool(spec *cephv1.ObjectStoreSpec) string {
	if spec.DataPool.IsSet() {
		return ""
	}
	return cmp.Or(spec.SharedPools.MetadataPoolName, cmp.Or(spec.SharedPools.Default(), &cephv1.PoolPlacement{}).MetadataPoolName)
}

// Preserved reports whether the spec leaves the store in Ceph when its resource is deleted. Pools that something else made stay too.
func Preserved(spec *cephv1.ObjectStoreSpec) bool {
	return spec.PreservePoolsOnDelete || spec.SharedPools.PreserveRadosNamespaceDataOnDelete || (!spec.DataPool.IsSet() && sharedPool(spec) == "")
}

func recordsPool(store *cephv1.CephObjectStore) string {
	return cmp.Or(sharedPool(&store.Spec), ownPool(store, "meta"))
}

// neededPools has the pools for a store's records and placements, and says of each whether it must be replicated.
func neededPools(store *cephv1.CephObjectStore) map[string]bool {
	needed := map[string]bool{recordsPool(store): true}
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
	if len(s.pools.Members) > 0 && !s.pools.Ensure(ctx, r) {
		return nil, false
	}
	needed := neededPools(s.store)
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		switch live, err := s.Client.Pool(ctx, name); {
		case r.Failed(err):
		case live == nil:
			r.Wait("WaitingForPool", "waiting for the pool %s; create it with a CephBlockPool whose spec.application is rgw, or set spec.metadataPool and spec.dataPool", name)
			r.Poll()
		case needed[name] && live.Type != ceph.PoolReplicated:
			r.Stall("PoolNotReplicated", "the pool %s is erasure-coded, and cannot hold a store's records; name a replicated one in spec.sharedPools", name)
		default:
			ids = append(ids, live.ID)
		}
	}
	return ids, len(ids) == len(needed) && pool.Builtin{Name: rootPool, Application: pool.ApplicationRGW, Like: recordsPool(s.store)}.Ensure(ctx, s.Kube, s.Cluster, s.Client, r)
}

// Holds says what would be lost with the store. It is "" only if listings prove that it has no bucket and no user,
// in the pool that the spec names or in one that its zone has named. No gateway need run for that.
func (s *Store) Holds(ctx context.Context) (string, error) {
	record, err := s.Owners.Read(ctx, owner.Main(s.store))
	if err != nil {
		return "", err
	}
	for _, name := range owner.Union(record.RecordPools, recordsPool(s.store), ownPool(s.store, "meta")) {
		if what, err := s.recordsIn(ctx, name); what != "" || err != nil {
			return what, err
		}
	}
	return s.pools.Holds(ctx)
}

func (s *Store) recordsIn(ctx context.Context, poolName string) (string, error) {
	if live, err := s.Client.Pool(ctx, poolName); live == nil {
		return "", err
	}
	in := func(o ceph.Object, namespace string) bool {
		return o.Namespace == s.store.Name+".meta."+namespace || (o.Namespace == namespace && poolName == ownPool(s.store, "meta"))
	}
	found, err := s.Client.FindObject(ctx, poolName, func(o ceph.Object) bool {
		return (in(o, "root") && !strings.HasPrefix(o.Name, ".")) || (in(o, "users.uid") && o.Name != cephv1.OperatorUser && !strings.HasSuffix(o.Name, ".buckets"))
	})
	switch {
	case found == nil:
		return "", err
	case in(*found, "root"):
		return fmt.Sprintf("it has buckets such as %q", found.Name), nil
	default:
		return fmt.Sprintf("it has users such as %q", found.Name), nil
	}
}
