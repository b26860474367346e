// Package audit tells a caller about each write that the Ceph and gateway clients make for it.
package audit

import (
	"context"

	"github.com/rookery-io/rookery/internal/redact"
)

// Write is one change to a Ceph cluster or an object store. No field contains a key, a password, a token, or the value
// of a config option or config-key.
type Write struct {
	// Verb names the command, such as "osd pool set".
	Verb string
	// Subject names what is changed, such as "pool rbd".
	Subject string
	// Description is one line with the verb and its arguments, such as "ceph osd pool set pool=rbd var=size val=3".
	Description string
	// MovesData is true if the write can make Ceph move data between OSDs.
	MovesData bool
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
