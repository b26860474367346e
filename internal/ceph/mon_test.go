package ceph

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAMonsLocationIsReadInBothForms(t *testing.T) {
	for location, want := range map[string]string{
		`"{}"`: "", `[]`: "", `"{rack=r,zone=a}"`: "a", `[{"key":"rack","val":"r"},{"key":"zone","val":"a"}]`: "a",
	} {
		g, entry := NewWithT(t), MonEntry{}
		g.Expect(json.Unmarshal([]byte(`{"crush_location":`+location+`}`), &entry)).To(Succeed())
		g.Expect(entry.Bucket("zone")).To(Equal(want))
	}
}

// electing answers the first status commands as a mon that is in an election.
type electing struct {
	Conn
	replies int
}

func (e *electing) MonCommand([]byte) ([]byte, error) {
	if e.replies--; e.replies >= 0 {
		return []byte(`{"quorum_names":[]}`), nil
	}
	return []byte(`{"quorum_names":["a"]}`), nil
}

func TestStatusNeverReportsTheEmptyQuorumOfAnElection(t *testing.T) {
	g, client := NewWithT(t), NewClient(&electing{replies: 1})
	g.Expect(client.Status(t.Context())).Error().To(MatchError(ErrElection))
	g.Expect(client.Status(t.Context())).To(HaveField("Quorum", ConsistOf("a")))
}
