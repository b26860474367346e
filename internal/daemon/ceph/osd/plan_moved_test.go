package osd

import (
	"cmp"
	"fmt"
	"maps"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
)

func TestAHostIsRenamedOnlyIfANewNodeHasAllOfItsDisks(t *testing.T) {
	// Each case says where the disks of osd.0 and osd.1, of the host old, and of osd.2, of the host other, are now.
	for places, want := range map[[3]string]map[string]string{
		{"host=new", "host=new", "host=other"}:               {"old": "new"},
		{"host=new", "", "host=other"}:                       {"old": "new"},
		{"host=new", "host=new", "host=new"}:                 {"old": "new"},
		{"host=new", "host=new", "host=newer"}:               {"old": "new", "other": "newer"},
		{"host=new", "host=old", "host=other"}:               nil,
		{"host=new", "host=newer", "host=other"}:             nil,
		{"host=other", "host=other", "host=other"}:           nil,
		{"host=new zone=z", "host=new zone=z", "host=other"}: nil,
	} {
		p, found := &planner{state: &state{osds: map[string]ceph.OSD{}, crush: &ceph.CrushMap{Buckets: []ceph.Bucket{
			{ID: -1, Name: "default", Type: "root", Items: []ceph.BucketItem{{ID: -2}, {ID: -3}}},
			{ID: -2, Name: "old", Type: "host", Items: []ceph.BucketItem{{ID: 0}, {ID: 1}}},
			{ID: -3, Name: "other", Type: "host", Items: []ceph.BucketItem{{ID: 2}}},
		}}}}, map[string][]*OSD{}
		for id, place := range places {
			location := crush.ParseLocation(cmp.Or(place, "host=old") + " root=default")
			o := &OSD{ID: id, UUID: fmt.Sprint(id), Hostname: "node", Location: location}
			p.osds[o.UUID] = ceph.OSD{UpFrom: 1}
			if p.located = append(p.located, o); place != "" {
				found[o.UUID] = []*OSD{o}
			}
		}
		NewWithT(t).Expect(maps.Equal(p.renamedHosts(found), want)).To(BeTrue(), "%v gives %v", places, p.renamedHosts(found))
	}
}
