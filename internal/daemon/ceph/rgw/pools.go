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
	"github.com/rookery-io/rookery/internal/daemon/ceph/pool"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Every realm of a cluster is described in this pool.
const rootPool = ".rgw.root"

func ownPool(store *cephv1.CephObjectStore, use string) string { return store.Name + ".rgw." + use }

func ownPools(store *cephv1.CephObjectStore) []pool.Member {
	members := []pool.Member{{Name: ownPool(store, "buckets.data"), Spec: &store.Spec.DataPool, Field: "spec.dataPool", IsData: isHead}}
	for _, use := range []string{"meta", "log", "control", "otp", "buckets.index", "buckets.non-ec"} {
		members = append(members, pool.Member{
			// Holds looks at the records by itself, as it must for a pool that is shared.
			Name: ownPool(store, use), Spec: &store.Spec.MetadataPool, Field: "spec.metadataPool", Small: true, IsData: func(ceph.Object) bool { return false },
		})
	}
	return members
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

func (s *Store) recordsPool() string {
	return cmp.Or(sharedPool(&s.store.Spec), ownPool(s.store, "meta"))
}

// ensurePools reports whether every pool that the zone names exists, and returns their ids.
func (s *Store) ensurePools(ctx context.Context, r *status.Report) (ids []int64, exist bool) {
	if len(s.pools.Members) > 0 && !s.pools.Ensure(ctx, r) {
		return nil, false
	}
	// Whether a pool must be replicated, by name.
	needed := map[string]bool{}
	need := func(place string, replicated bool) {
		name, _, _ := strings.Cut(place, ":")
		needed[name] = needed[name] || replicated
	}
	need(s.recordsPool(), true)
	for _, p := range newRealm(s.store).Placements {
		need(p.Index, true)
		need(p.Extra, true)
		for _, place := range p.Classes {
			need(place, false)
		}
	}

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
	return ids, len(ids) == len(needed) && pool.Builtin{Name: rootPool, Application: pool.ApplicationRGW, Like: s.recordsPool()}.Ensure(ctx, s.Cluster, s.Client, r)
}

// Holds says what would be lost with the store. It is "" only if listings prove that it has no bucket and no user.
// No gateway need run for that.
func (s *Store) Holds(ctx context.Context) (string, error) {
	prefix := ""
	if sharedPool(&s.store.Spec) != "" {
		prefix = s.store.Name + ".meta."
	}
	live, err := s.Client.Pool(ctx, s.recordsPool())
	var found *ceph.Object
	if live != nil {
		found, err = s.Client.FindObject(ctx, live.Name, func(o ceph.Object) bool {
			return (o.Namespace == prefix+"root" && !strings.HasPrefix(o.Name, ".")) ||
				(o.Namespace == prefix+"users.uid" && o.Name != cephv1.OperatorUser && !strings.HasSuffix(o.Name, ".buckets"))
		})
	}
	switch {
	case err != nil:
		return "", err
	case found == nil:
		return s.pools.Holds(ctx)
	case found.Namespace == prefix+"root":
		return fmt.Sprintf("it has buckets such as %q", found.Name), nil
	default:
		return fmt.Sprintf("it has users such as %q", found.Name), nil
	}
}
