package removal

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/rookery-io/rookery/internal/ceph"
)

// OSDs of random sizes, some of them dead, are asked to leave. What is accepted must fit when it is placed.
func TestWhatMayLeaveHasRoomElsewhere(t *testing.T) {
	accepted := 0
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		const copies = 3
		m := &room{
			osds:    &ceph.OSDMap{BackfillFullRatio: 0.9, Pools: []ceph.MappedPool{{Name: "data", Size: copies}}},
			crush:   &ceph.CrushMap{Rules: []ceph.Rule{{Steps: []ceph.RuleStep{{Op: "take", Item: "default"}, {Op: "chooseleaf_firstn", Type: "host"}}}}},
			leaving: map[int]bool{0: true},
		}
		root, fullness := ceph.Bucket{ID: -1, Name: "default", Type: "root"}, random.Float64()*0.8
		left, data := map[int]float64{}, 0.0
		for host := range 3 + random.IntN(2) {
			bucket := ceph.Bucket{ID: -2 - host, Name: strconv.Itoa(host), Type: "host"}
			for range 1 + random.IntN(3) {
				o, size := ceph.OSD{ID: len(m.osds.OSDs), In: 1, Up: min(1, random.IntN(10))}, int64(1+random.IntN(4))<<20
				m.leaving[o.ID] = m.leaving[o.ID] || random.IntN(8) == 0
				m.osds.OSDs, bucket.Items = append(m.osds.OSDs, o), append(bucket.Items, ceph.BucketItem{ID: o.ID, Weight: size})
				m.space = append(m.space, ceph.OSDSpace{ID: o.ID, Size: size * int64(o.Up), Used: int64(fullness * float64(size*int64(o.Up)))})
				if data += fullness * float64(size); o.Up == 1 && !m.leaving[o.ID] {
					left[host] += float64(size)
				}
			}
			m.crush.Buckets, root.Items = append(m.crush.Buckets, bucket), append(root.Items, ceph.BucketItem{ID: bucket.ID, Weight: 1})
		}
		m.crush.Buckets = append(m.crush.Buckets, root)

		// No host takes more than one copy.
		placed := 0.0
		for _, size := range left {
			placed += min(0.9*size, data/copies)
		}
		fits, why := len(left) >= copies && placed >= data*0.9999, m.objection()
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
