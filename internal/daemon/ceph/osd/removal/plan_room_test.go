package removal

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/rookery-io/rookery/internal/ceph"
)

// OSDs of random sizes, some of them down, are listed for removal. A removal is accepted exactly if the data fits.
func TestRemovalIsAcceptedIfTheDataFits(t *testing.T) {
	const replicas = 3
	accepted := 0
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		osds := &ceph.OSDMap{BackfillFullRatio: 0.9, Pools: []ceph.MappedPool{{Name: "data", Size: replicas}}}
		steps := []ceph.RuleStep{{Op: "take", Item: "default"}, {Op: "chooseleaf_firstn", Type: "host"}}
		crush, leaving := &ceph.CrushMap{Rules: []ceph.Rule{{Steps: steps}}}, map[int]bool{0: true}
		root, fullness := ceph.Bucket{ID: -1, Name: "default", Type: "root"}, random.Float64()*0.8
		left, data := map[int]float64{}, 0.0
		var space []ceph.OSDSpace
		for host := range 3 + random.IntN(2) {
			bucket := ceph.Bucket{ID: -2 - host, Name: strconv.Itoa(host), Type: "host"}
			for range 1 + random.IntN(3) {
				o, size := ceph.OSD{ID: len(osds.OSDs), In: 1, Up: min(1, random.IntN(10))}, int64(1+random.IntN(4))<<20
				leaving[o.ID] = leaving[o.ID] || random.IntN(8) == 0
				osds.OSDs, bucket.Items = append(osds.OSDs, o), append(bucket.Items, ceph.BucketItem{ID: o.ID, Weight: size})
				reported := size * int64(o.Up)
				space = append(space, ceph.OSDSpace{ID: o.ID, Size: reported, Used: int64(fullness * float64(reported))})
				if data += fullness * float64(size); o.Up == 1 && !leaving[o.ID] {
					left[host] += float64(size)
				}
			}
			crush.Buckets = append(crush.Buckets, bucket)
			root.Items = append(root.Items, ceph.BucketItem{ID: bucket.ID, Weight: 1})
		}
		crush.Buckets = append(crush.Buckets, root)

		// No host stores more than one replica.
		placed := 0.0
		for _, size := range left {
			placed += min(0.9*size, data/replicas)
		}
		fits, why := len(left) >= replicas && placed >= data*0.9999, newRoom(osds, crush, space, leaving).objection()
		if fits != (why == "") {
			t.Fatalf("seed %d: %.0f of %.0f fit on %v, and the objection is %q", seed, placed, data, left, why)
		}
		if fits {
			accepted++
		}
	}
	if accepted < 300 {
		t.Fatalf("only %d cases were accepted", accepted)
	}
}
