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

func TestStatusWaitsForAnElection(t *testing.T) {
	NewWithT(t).Expect(NewClient(&electing{replies: 2}).Status(t.Context())).To(HaveField("Quorum", ConsistOf("a")))
}
