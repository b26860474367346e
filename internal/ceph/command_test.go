package ceph_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/ceph"
)

// fixedReply gives the same reply to every command.
type fixedReply struct {
	ceph.Conn
	text string
}

func (f fixedReply) MonCommand([]byte) ([]byte, error) { return []byte(f.text), nil }
func (f fixedReply) MgrCommand([]byte) ([]byte, error) { return []byte(f.text), nil }

func TestRepliesMayHaveNumbersThatAreNotFinite(t *testing.T) {
	g := NewWithT(t)
	for _, number := range []string{"inf", "-inf", "nan", "-nan", "Infinity", "-Infinity", "NaN"} {
		client := ceph.NewClient(fixedReply{text: strings.ReplaceAll(`{"pools":[{"pool":1,"pool_name":"a\":inf,nan\\",
			"read_balance":{"score_acting":X,"scores":[X, X]},"size":3}],
			"full_ratio":0.95,"nodes":[{"id":2,"var": X,"kb":5}]}`, "X", number)})
		want := &ceph.OSDMap{Pools: []ceph.MappedPool{{ID: 1, Name: `a":inf,nan\`, Size: 3}}, FullRatio: 0.95}
		g.Expect(client.OSDMap(t.Context())).To(Equal(want), number)
		g.Expect(client.OSDSpace(t.Context())).To(ConsistOf(ceph.OSDSpace{ID: 2, Size: 5}), number)
	}
}

func TestOtherMalformedRepliesAreErrors(t *testing.T) {
	for _, text := range []string{"", "inf", "nan\n", `{"osds":info}`, `{"osds":[],"x":inf`} {
		_, err := ceph.NewClient(fixedReply{text: text}).OSDMap(t.Context())
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring("cannot read the reply")), text)
	}
}
