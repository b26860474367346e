// Package audit reports what the operator does. The Kubernetes, Ceph and gateway clients report each write to the
// context, and the context says which action the write belongs to.
package audit

import (
	"cmp"
	"context"

	"github.com/rookery-io/rookery/internal/redact"
)

// Write is one change to Kubernetes, a Ceph cluster or an object store. No field contains a key, a password, a token,
// or the value of a config option or config-key.
type Write struct {
	// Verb names the command, such as "osd pool set".
	Verb string
	// Subject names what is changed, such as "pool rbd".
	Subject string
	// Description is one line with the verb and its arguments, such as "ceph osd pool set pool=rbd var=size val=3".
	Description string
	// MovesData is true if the write can make Ceph move data between OSDs.
	MovesData bool
	// Reason and Cause describe a write that belongs to no action. Either may be empty.
	Reason, Cause string
}

func (w Write) asAction(defaultCause string) Action {
	effect := Changes
	if w.MovesData {
		effect = Moves
	} else if w.Verb == "delete" {
		effect = Deletes
	}
	return New(effect, cmp.Or(w.Reason, "CephChanged"), w.Subject, "%s, %s", w.Description, cmp.Or(w.Cause, defaultCause))
}

type hookKey struct{}

// WithHook returns a context in which hook is called after each successful write. It replaces any earlier hook.
// The hook may be called from several goroutines at once, and after the context has ended. It must not block.
func WithHook(ctx context.Context, hook func(Write)) context.Context {
	return context.WithValue(ctx, hookKey{}, hook)
}

// Report passes a successful write to the context's hook, if there is one.
func Report(ctx context.Context, w Write) {
	if hook, ok := ctx.Value(hookKey{}).(func(Write)); ok {
		w.Subject, w.Description = redact.Keys(w.Subject), redact.Keys(w.Description)
		hook(w)
	}
}
