package audit

import (
	"context"
	"fmt"
	"sync"
)

// Effect classifies an action by its consequence for the user.
type Effect string

// The effects. Refuses and Unknown appear only in a plan.
const (
	Formats  Effect = "format"
	Deletes  Effect = "delete"
	Moves    Effect = "move"
	Restarts Effect = "restart"
	Starts   Effect = "start"
	Changes  Effect = "change"
	Refuses  Effect = "refuse"
	Unknown  Effect = "unknown"
)

// Action is one thing that the operator does. An action can take several writes.
type Action struct {
	// Effect is Changes if empty.
	Effect Effect
	// Reason is the reason of the action's Event. An action without a reason only stores one of the operator's records.
	Reason string
	// Subject names the daemon, disk, pool or other object that the action changes.
	Subject string
	// Message says what is done and why.
	Message string
	Warning bool
}

// New describes an action.
func New(effect Effect, reason, subject, format string, args ...any) Action {
	return Action{Effect: effect, Reason: reason, Subject: subject, Message: fmt.Sprintf(format, args...)}
}

// Log receives what one reconcile does. Its functions must be safe for concurrent use.
type Log struct {
	// Action is called once for each action.
	Action func(Action)
	// Write is called for each write, with the action that the write belongs to.
	Write func(Write, Action)
	// Expected is set only in a dry run, and receives the actions of later reconciles.
	Expected func(Action)
}

type (
	logKey    struct{}
	actionKey struct{}
)

// WithLog starts the log of a reconcile. A write that belongs to no action is logged as an action of its own, so
// nothing that the operator changes goes unreported. Such an action gives cause as the reason for the write.
func WithLog(ctx context.Context, log Log, cause string) context.Context {
	return WithHook(context.WithValue(ctx, logKey{}, log), func(w Write) {
		a := w.asAction(cause)
		log.Write(w, a)
		log.Action(a)
	})
}

// With returns a context whose writes belong to an action. The action is logged after the first write that
// succeeds, so code that compares before it writes logs nothing while nothing differs.
func With(ctx context.Context, a Action) context.Context {
	log, ok := ctx.Value(logKey{}).(Log)
	if !ok {
		return ctx
	}
	var once sync.Once
	return WithHook(context.WithValue(ctx, actionKey{}, a), func(w Write) {
		log.Write(w, a)
		if a.Reason != "" {
			once.Do(func() { log.Action(a) })
		}
	})
}

// As is With for a new Action.
func As(ctx context.Context, effect Effect, reason, subject, format string, args ...any) context.Context {
	return With(ctx, New(effect, reason, subject, format, args...))
}

// Default is With, unless the context already has an action.
func Default(ctx context.Context, a Action) context.Context {
	if ctx.Value(actionKey{}) != nil {
		return ctx
	}
	return With(ctx, a)
}

// Record returns a context for writing one of the operator's own records. Unless the write is part of an action,
// it gets no Event.
func Record(ctx context.Context) context.Context { return Default(ctx, Action{}) }

// Note logs something that involves no write, such as a decision that is stored in the status.
func Note(ctx context.Context, reason, subject, format string, args ...any) {
	Taken(ctx, New(Changes, reason, subject, format, args...))
}

// Taken logs an action whose writes are shared with other actions, or are made by a Job.
func Taken(ctx context.Context, a Action) {
	if log, ok := ctx.Value(logKey{}).(Log); ok {
		log.Action(a)
	}
}

// Warn is Note with a Warning Event.
func Warn(ctx context.Context, reason, subject, format string, args ...any) {
	Taken(ctx, Action{Reason: reason, Subject: subject, Message: fmt.Sprintf(format, args...), Warning: true})
}

// DryRun reports whether the reconcile runs for `kubectl rookery plan`, so that its writes change nothing.
func DryRun(ctx context.Context) bool {
	log, _ := ctx.Value(logKey{}).(Log)
	return log.Expected != nil
}

// Expect tells a dry run about actions that later reconciles will take or refuse. Otherwise it does nothing.
func Expect(ctx context.Context, actions ...Action) {
	if log, _ := ctx.Value(logKey{}).(Log); log.Expected != nil {
		for _, a := range actions {
			log.Expected(a)
		}
	}
}
