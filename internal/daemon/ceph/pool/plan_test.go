package pool

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
)

func TestIsOwn(t *testing.T) {
	live := &ceph.Pool{ID: 7}
	for name, c := range map[string]struct {
		live     *ceph.Pool
		record   *owner.Record
		inStatus int64
		want     bool
	}{
		"recorded":                   {live, &owner.Record{PoolID: 7}, 0, true},
		"only in the status":         {live, &owner.Record{}, 7, true},
		"later pool with same name":  {live, &owner.Record{PoolID: 6}, 7, false},
		"no ID anywhere":             {live, &owner.Record{}, 0, false},
		"name is another resource's": {live, nil, 7, false},
		"gone":                       {nil, &owner.Record{PoolID: 7}, 7, false},
	} {
		NewWithT(t).Expect(isOwn(c.live, c.record, c.inStatus)).To(Equal(c.want), name)
	}
}

func TestWhatBlocksADeletion(t *testing.T) {
	g, live := NewWithT(t), &ceph.Pool{Name: "p"}
	for object, want := range map[ceph.Object]string{
		{Name: "rbd_directory"}:                 "",
		{Name: "rbd_mirror_instance.4"}:         "",
		{Name: "rbd_header.1"}:                  "RBD images",
		{Name: "report"}:                        `objects such as "report"`,
		{Name: "rbd_directory", Namespace: "n"}: `the RADOS namespace "n"`,
	} {
		g.Expect(IsData(object)).To(Equal(want != ""), object.Name)
		g.Expect(describeData(live, &object)).To(ContainSubstring(want))
	}
	g.Expect(describeData(live, nil)).To(BeEmpty())
	g.Expect(json.Unmarshal([]byte(`{"pool_snaps":[{"name":"s"}]}`), live)).To(Succeed())
	g.Expect(describeData(live, nil)).To(ContainSubstring(`the snapshot "s"`))
}

func TestPGCountBelowTheOperatorsMinimumLowersTheMinimum(t *testing.T) {
	g, want := NewWithT(t), map[string]string{"pg_num": "1"}
	g.Expect(planSettings(want, map[string]string{"pg_num": "8", "pg_num_min": "8"}, nil)).
		To(Equal(map[string]string{"pg_num": "1", "pg_num_min": "1"}))
	g.Expect(planSettings(want, map[string]string{"pg_num": "32", "pg_num_min": "16"}, nil)).To(Equal(want))
}
