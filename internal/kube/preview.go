package kube

import (
	"sync"

	"github.com/rookery-io/rookery/internal/redact"
)

// Effect is a sort of consequence.
type Effect string

// The effects, from the gravest down.
const (
	Formats  Effect = "format"
	Moves    Effect = "move"
	Restarts Effect = "restart"
	Starts   Effect = "start"
	Changes  Effect = "change"
	Refuses  Effect = "refuse"
	Unknown  Effect = "unknown"
)

// Consequence is something that the passes over a resource would do.
type Consequence struct {
	Effect Effect `json:"effect"`
	// Subjects are the disks, daemons or pools concerned. Daemons that are listed together restart together.
	Subjects []string `json:"subjects,omitempty"`
	Detail   string   `json:"detail,omitempty"`
}

// Preview takes the decisions of a pass whose writes go nowhere. Planners that spread their work over many passes tell it all at once.
type Preview struct {
	mu    sync.Mutex
	found []Consequence
}

// Add does nothing on a nil Preview.
func (p *Preview) Add(effect Effect, detail string, subjects ...string) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.found = append(p.found, Consequence{Effect: effect, Subjects: subjects, Detail: redact.Keys(detail)})
}

// Take returns what was added since it was last called.
func (p *Preview) Take() (found []Consequence) {
	p.mu.Lock()
	defer p.mu.Unlock()
	found, p.found = p.found, nil
	return found
}
