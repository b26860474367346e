// Package plan separates decisions from I/O. A planner is a function without I/O that returns a Plan, and Run
// carries the Plan out.
package plan

import (
	"context"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Step is one operation, as data, with the description that the log, the Event and `kubectl rookery plan` show.
// A step without an Action only stores one of the operator's records.
type Step[Op any] struct {
	Op     Op
	Action audit.Action
}

// Plan is what a planner has decided for one reconcile.
type Plan[Op any] struct {
	// Report has the planner's findings for the status.
	status.Report
	// Sequences are independent of each other. A step that fails ends its own sequence only, so a sequence can store
	// a record first and then act on it.
	Sequences [][]Step[Op]
	// Later has the actions that later reconciles will take or refuse. Only a dry run shows them.
	Later []audit.Action
}

// Do starts a new sequence with a step.
func (p *Plan[Op]) Do(op Op, action audit.Action) {
	p.Sequences = append(p.Sequences, []Step[Op]{{op, action}})
}

// Then adds a step to the latest sequence. The step runs only if the steps before it have succeeded.
func (p *Plan[Op]) Then(op Op, action audit.Action) {
	last := &p.Sequences[len(p.Sequences)-1]
	*last = append(*last, Step[Op]{op, action})
}

// Run performs the steps of a plan, adds its findings and errors to r, and reports whether every step succeeded.
func (p *Plan[Op]) Run(ctx context.Context, r *status.Report, perform func(context.Context, Op) error) bool {
	r.Merge(&p.Report)
	audit.Expect(ctx, p.Later...)
	ok := true
	for _, sequence := range p.Sequences {
		for _, step := range sequence {
			if r.Failed(perform(audit.With(ctx, step.Action), step.Op)) {
				ok = false
				break
			}
		}
	}
	return ok
}

// Objection returns Ceph's reason against a step, such as its answer to ok-to-stop, or "" if Ceph agrees.
// A planner takes an Objection as input. Tests pass a function that reads a table.
type Objection[Question comparable] func(Question) string

// Decide runs a planner that has questions for Ceph, without letting the planner do I/O. A question that has no
// answer yet counts as an objection. Decide then asks Ceph, and runs the planner again with the answer.
// If Ceph cannot be asked, the objection stands, and the error is added to r.
func Decide[Question comparable, Result any](
	r *status.Report, ask func(Question) (objection string, err error), planner func(Objection[Question]) Result,
) Result {
	answers := map[Question]string{}
	for {
		var open *Question
		result := planner(func(q Question) string {
			objection, answered := answers[q]
			if answered {
				return objection
			}
			if open == nil {
				open = &q
			}
			return "Ceph has not been asked yet"
		})
		if open == nil {
			return result
		}
		objection, err := ask(*open)
		if r.Failed(err) {
			objection = "Ceph could not be asked"
		}
		answers[*open] = objection
	}
}
