package preview

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/rookery-io/rookery/api/common"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/redact"
)

// Records is the effect of the writes that only store the operator's own records.
const Records audit.Effect = "record"

// effects lists the effects, the gravest first.
var effects = []audit.Effect{
	audit.Formats, audit.Deletes, audit.Moves, audit.Restarts, audit.Starts, audit.Changes, audit.Refuses, audit.Unknown,
	Records,
}

// Consequence is one action that the operator would take or refuse.
type Consequence struct {
	Effect audit.Effect `json:"effect"`
	// Reason and Detail are the reason and the message of the action's Event.
	Reason string `json:"reason,omitempty"`
	// Subjects are the disks, daemons or other objects concerned. Daemons that are listed together restart together.
	Subjects []string `json:"subjects,omitempty"`
	Detail   string   `json:"detail,omitempty"`
	// Writes describes the writes that the action starts with. It is empty for an action of a later reconcile.
	Writes []string `json:"writes,omitempty"`
}

// collector gathers the consequences for one resource.
type collector struct {
	mu    sync.Mutex
	found []Consequence
}

// listen returns a context whose writes and actions go to the collector.
func (c *collector) listen(ctx context.Context) context.Context {
	return audit.WithLog(ctx, audit.Log{
		Action:   func(a audit.Action) { c.add(a) },
		Expected: func(a audit.Action) { c.add(a); c.add(tracking) },
		Write: func(w audit.Write, a audit.Action) {
			if a.Reason == "" {
				a = audit.Action{Effect: Records, Subject: w.Subject}
			}
			c.add(a, w.Description)
		},
	}, "to match the spec")
}

// add adds an action and its writes. Actions with the same reason and message share a Consequence.
func (c *collector) add(a audit.Action, writes ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	detail := redact.Keys(a.Message)
	i := slices.IndexFunc(c.found, func(old Consequence) bool { return old.Reason == a.Reason && old.Detail == detail })
	if i < 0 {
		i = len(c.found)
		c.found = append(c.found, Consequence{Effect: cmp.Or(a.Effect, audit.Changes), Reason: a.Reason, Detail: detail})
	}
	found := &c.found[i]
	if a.Subject != "" && !slices.Contains(found.Subjects, a.Subject) {
		found.Subjects = append(found.Subjects, a.Subject)
	}
	found.Writes = append(found.Writes, writes...)
}

// tracking stands for the writes with which later reconciles track the announced actions.
var tracking = audit.Action{Effect: Records, Reason: "Tracking", Message: "the progress of the actions above"}

// Most findings below the level Failed only describe progress. These say more.
var (
	refusals  = []string{"PlacementNotApplied", "NotEnoughFailureDomains", "RemovalUnconfirmed", "RemovalMismatch"}
	obstacles = []string{"NoQuorum", "WaitingForQuorum", "CertificateMissing", "TakingOver"}
)

// conclude adds the findings of the reconcile, and returns all consequences, the gravest first. Unless the user's files
// contain the resource, it leaves out the findings that are already in the resource's status.
func (c *collector) conclude(obj common.Resource, r *status.Report, inFiles bool) []Consequence {
	idle := len(c.found) == 0
	if slices.ContainsFunc(c.found, func(found Consequence) bool { return found.Effect == audit.Starts }) {
		c.add(tracking)
	}
	for _, f := range r.Findings {
		switch {
		case !inFiles && strings.Contains(obj.Common().Message, f.Message):
		case f.Level == status.Stalled, slices.Contains(refusals, f.Reason):
			c.add(audit.Action{Effect: audit.Refuses, Reason: f.Reason, Message: f.Message})
		case f.Level == status.Failed, slices.Contains(obstacles, f.Reason), f.Level == status.Waiting && idle:
			c.add(audit.Action{Effect: audit.Unknown, Reason: f.Reason, Message: f.Message})
		case f.Level == status.Waiting:
			c.add(tracking)
		}
	}
	slices.SortStableFunc(c.found, func(a, b Consequence) int {
		return slices.Index(effects, a.Effect) - slices.Index(effects, b.Effect)
	})
	return c.found
}
