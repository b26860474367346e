package kube

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/redact"
)

// The API server refuses an Event with a longer note.
const maxEventNote = 1024

// Create creates an object and reports the write.
func (c *Client) Create(ctx context.Context, obj client.Object, opts ...client.CreateOption) error {
	return reported(ctx, c.Client.Create(ctx, obj, opts...), "create", obj, "because it did not exist")
}

// Patch patches an object and reports the write.
func (c *Client) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
	return reported(ctx, c.Client.Patch(ctx, obj, patch, opts...), "update", obj, "")
}

// Delete deletes an object and reports the write.
func (c *Client) Delete(ctx context.Context, obj client.Object, opts ...client.DeleteOption) error {
	return reported(ctx, c.Client.Delete(ctx, obj, opts...), "delete", obj, "because it is no longer needed")
}

// reported reports a write unless it has failed with err, and returns err.
func reported(ctx context.Context, err error, verb string, obj client.Object, cause string) error {
	if err == nil {
		subject := KindOf(obj) + " " + obj.GetName()
		reason := map[string]string{"create": "Created", "update": "Updated", "delete": "Deleted"}[verb]
		audit.Report(ctx, audit.Write{
			Verb: verb, Subject: subject, Description: verb + " " + subject, Reason: reason, Cause: cause,
		})
	}
	return err
}

// WithActionLog returns a context in which each action becomes one log line, and one Event on the resource.
func (c *Client) WithActionLog(ctx context.Context, resource client.Object) context.Context {
	log := ctrl.LoggerFrom(ctx)
	return audit.WithLog(ctx, audit.Log{
		Action: func(a audit.Action) {
			log.Info("action", "reason", a.Reason, "object", a.Subject, "message", redact.Keys(a.Message))
			eventType := corev1.EventTypeNormal
			if a.Warning {
				eventType = corev1.EventTypeWarning
			}
			c.Event(resource, eventType, a.Reason, a.Message)
		},
		Write: func(w audit.Write, a audit.Action) {
			log.V(1).Info("write", "object", w.Subject, "message", w.Description,
				"reason", a.Reason, "subject", a.Subject, "effect", a.Effect)
		},
	}, "to match the spec")
}

// Event records an Event on an object. Inside a reconcile, use the package audit instead.
func (c *Client) Event(obj client.Object, eventType, reason, message string) {
	// The recorder folds Events with the same action into a series, and drops their notes.
	action := reason + "-" + Hash(message)[:6]
	c.Recorder.Eventf(obj, nil, eventType, reason, action, "%s", Shorten(redact.Keys(message), maxEventNote))
}
