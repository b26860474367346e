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
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/pool"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Every realm of a cluster is described in this pool.
const rootPool = ".rgw.root"

// zonePools manages the pools of a zone: that of a CephObjectZone, or the zone that a store has to itself.
type zonePools struct {
	child.Set
	spec  cephv1.ZonePools
	pools pool.Set
}

// newZonePools takes isData, which tells the objects of the data pool that block the pool's deletion.
func newZonePools(
	set child.Set, spec cephv1.ZonePools, statuses *map[string]cephv1.PoolStatus, isData func(ceph.Object) bool,
) zonePools {
	z := zonePools{Set: set, spec: spec, pools: pool.Set{Statuses: statuses, Pool: pool.Pool{
		Client: set.Client, Owners: set.Owners,
		DefaultRoot: set.Cluster.Spec.Storage.CrushRoot(), DefaultApplication: pool.ApplicationRGW,
		Stretch: pool.StretchOf(set.Cluster.Object),
	}}}
	if !spec.Data.IsSet() {
		return z
	}
	uses := owner.StorePoolUses()
	z.pools.Members = []pool.Member{
		{Name: ownPool(spec, uses[0]), Spec: spec.Data, Field: "spec.dataPool", IsData: isData},
	}
	for _, use := range uses[1:] {
		// Only other zones' objects count here. Contents checks this zone's own metadata, wherever that is.
		z.pools.Members = append(z.pools.Members, pool.Member{
			Name: ownPool(spec, use), Spec: spec.Metadata, Field: "spec.metadataPool", Small: true, IsData: inSharedNamespace,
		})
	}
	return z
}

func ownPool(spec cephv1.ZonePools, use string) string { return owner.StorePool(spec.Zone, use) }

// OwnPools names the pools that the spec describes.
func (z *zonePools) OwnPools() (names []string) {
	for _, m := range z.pools.Members {
		names = append(names, m.Name)
	}
	return names
}

// BorrowedPools names the pools that the spec of a store or a zone uses and does not describe.
func BorrowedPools(resource cephv1.Resource) []string {
	switch r := resource.(type) {
	case *cephv1.CephObjectZone:
		return borrowedPools(r.ZonePools())
	case *cephv1.CephObjectStore:
		if !IsExternal(r) && r.ZoneName() == "" {
			return borrowedPools(r.ZonePools())
		}
	}
	return nil
}

func borrowedPools(spec cephv1.ZonePools) []string {
	var own []string
	for _, use := range owner.StorePoolUses() {
		own = append(own, ownPool(spec, use))
	}
	names := slices.Collect(maps.Keys(neededPools(spec)))
	switch {
	case spec.Data.IsSet():
		return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(own, name) })
	case sharedPool(spec) == "":
		return append(names, own...)
	default:
		return names
	}
}

// sharedPool names the metadata pool of a zone with shared pools. It returns "" for a zone with its own pools.
func sharedPool(spec cephv1.ZonePools) string {
	if spec.Data.IsSet() {
		return ""
	}
	return cmp.Or(spec.Shared.MetadataPoolName, defaultPlacement(spec).MetadataPoolName)
}

func defaultPlacement(spec cephv1.ZonePools) *cephv1.PoolPlacement {
	return cmp.Or(spec.Shared.Default(), &cephv1.PoolPlacement{})
}

func metadataPool(spec cephv1.ZonePools) string {
	return cmp.Or(sharedPool(spec), ownPool(spec, "meta"))
}

// neededPools maps each pool for a zone's metadata and placements to whether it must be replicated.
func neededPools(spec cephv1.ZonePools) map[string]bool {
	needed := map[string]bool{metadataPool(spec): true}
	need := func(place string, replicated bool) {
		name, _, _ := strings.Cut(place, ":")
		needed[name] = needed[name] || replicated
	}
	for _, p := range newRequest(spec).Placements {
		need(p.Index, true)
		need(p.Extra, true)
		for _, place := range p.Classes {
			need(place, false)
		}
	}
	return needed
}

// ensurePools reports whether every pool that the zone names exists, and returns their ids.
func (z *zonePools) ensurePools(ctx context.Context, r *status.Report) (ids []int64, exist bool) {
	root := pool.Builtin{Name: rootPool, Application: pool.ApplicationRGW, Like: metadataPool(z.spec)}
	if len(z.pools.Members) > 0 && !z.pools.Ensure(ctx, r) {
		r.Failed(root.Expect(ctx, z.Client))
		return nil, false
	}
	needed := neededPools(z.spec)
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		switch live, err := z.Client.Pool(ctx, name); {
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
	return ids, len(ids) == len(needed) && root.Ensure(ctx, z.Kube, z.Cluster, z.Client, r)
}

// Contents describes what would be lost with the zone. It returns "" only if listings show no bucket and no user, in
// the pool that the spec names and in every pool that the zone has named. It needs no running gateway.
func (z *zonePools) Contents(ctx context.Context) (string, error) {
	record, err := z.Owners.Read(ctx, owner.Main(z.Owner.Object))
	if err != nil {
		return "", err
	}
	for _, name := range owner.Union(record.RecordPools, metadataPool(z.spec), ownPool(z.spec, "meta")) {
		if what, err := z.metadataIn(ctx, name); what != "" || err != nil {
			return what, err
		}
	}
	return z.pools.Contents(ctx)
}

func (z *zonePools) metadataIn(ctx context.Context, poolName string) (string, error) {
	if live, err := z.Client.Pool(ctx, poolName); live == nil {
		return "", err
	}
	isMetadata := func(o ceph.Object) bool { return metadataType(z.spec, poolName, o) != "" }
	found, err := z.Client.FindObject(ctx, poolName, isMetadata)
	if found == nil {
		return "", err
	}
	return fmt.Sprintf("the zone has %s such as %q", metadataType(z.spec, poolName, *found), found.Name), nil
}

// recordPools stores the pools of a zone that matches the spec. A pool that is removed from the spec stays in the
// record, because it stays in the zone.
func (z *zonePools) recordPools(ctx context.Context) error {
	return z.Owners.Set(ctx, owner.Main(z.Owner.Object), func(record *owner.Record) {
		record.Pools = owner.Union(record.Pools, slices.Concat(z.OwnPools(), borrowedPools(z.spec))...)
		record.RecordPools = owner.Union(record.RecordPools, metadataPool(z.spec))
	})
}
