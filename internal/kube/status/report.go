// Package status collects what the steps of a reconcile found, and turns it into conditions.
package status

import (
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// Level says what a finding means for the resource. Higher levels explain lower ones, and are shown first.
type Level int

// The levels.
const (
	// Degraded leaves the resource usable.
	Degraded Level = iota
	// Waiting ends without anyone having to act.
	Waiting
	// Failed is an error that is retried with back-off.
	Failed
	// Stalled lasts until the administrator acts.
	Stalled
)

// Finding is one thing that keeps a resource from being as specified.
type Finding struct {
	Level   Level
	Reason  string
	Message string
}

// Report is the outcome of a reconcile. It is not safe for concurrent use: give each step its own, and Merge.
type Report struct {
	Findings []Finding
	// ReadyMessage describes the resource when it is Ready.
	ReadyMessage string

	errs  []error
	poll  bool
	after time.Duration
}

// Add records a finding.
func (r *Report) Add(level Level, reason, format string, args ...any) {
	r.Findings = append(r.Findings, Finding{Level: level, Reason: reason, Message: fmt.Sprintf(format, args...)})
}

// Wait records something that will end without anyone having to act.
func (r *Report) Wait(reason, format string, args ...any) { r.Add(Waiting, reason, format, args...) }

// Stall records something that the administrator must fix.
func (r *Report) Stall(reason, format string, args ...any) { r.Add(Stalled, reason, format, args...) }

// Degrade records something wrong that leaves the resource usable.
func (r *Report) Degrade(reason, format string, args ...any) {
	r.Add(Degraded, reason, format, args...)
}

// Failed records err, if there is one, and reports whether there was.
func (r *Report) Failed(err error) bool {
	switch {
	case err == nil:
		return false
	case apierrors.IsConflict(err):
		r.Wait("Retrying", "an object changed while the operator was updating it; retrying")
		r.Poll()
	default:
		r.errs = append(r.errs, err)
		r.Add(Failed, "Error", "%v", err)
	}
	return true
}

// Poll asks for another reconcile soon, for a change in Ceph that no watch will report.
func (r *Report) Poll() { r.poll = true }

// After asks for another reconcile within d.
func (r *Report) After(d time.Duration) {
	if d > 0 && (r.after == 0 || d < r.after) {
		r.after = d
	}
}

// Merge adds another step's report.
func (r *Report) Merge(other *Report) {
	r.Findings = append(r.Findings, other.Findings...)
	r.errs = append(r.errs, other.errs...)
	r.poll = r.poll || other.poll
	r.After(other.after)
}

// MergeAs is like Merge, and prefixes each message with the part of the resource that it concerns.
func (r *Report) MergeAs(part string, other *Report) {
	for i := range other.Findings {
		other.Findings[i].Message = part + ": " + other.Findings[i].Message
	}
	r.Merge(other)
}

// Err joins the errors of the reconcile.
func (r *Report) Err() error { return errors.Join(r.errs...) }

// Blocked reports whether any finding keeps the resource from being Ready.
func (r *Report) Blocked() bool {
	for _, f := range r.Findings {
		if f.Level > Degraded {
			return true
		}
	}
	return false
}

// Next is the delay before the next reconcile, or 0 for none. Polling slows down the longer a resource has waited.
func (r *Report) Next(waited time.Duration) time.Duration {
	if r.poll {
		r.After(min(max(waited/50, 250*time.Millisecond), 10*time.Second))
	}
	return r.after
}
