package bucket

import (
	"context"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// ensureNotifications gives the bucket the notifications that the OBC's labels select. It removes only those that the
// record lists, so an application can add notifications of its own.
func (b *Binding) ensureNotifications(ctx context.Context, r *status.Report) {
	selected := b.OBC.Notifications()
	list := b.Record.Spec.AdditionalState.Text(bucketv1.StateNotifications)
	recorded := strings.Fields(strings.ReplaceAll(list, ",", " "))
	all := owner.Union(recorded, selected...)
	if len(all) == 0 {
		return
	}
	record := func(names []string) error {
		return b.setState(ctx, map[string]string{bucketv1.StateNotifications: strings.Join(names, ",")})
	}
	live, err := b.Admin.Notifications(ctx, b.bucket())
	if r.Failed(err) || r.Failed(record(all)) {
		return
	}
	for _, name := range all {
		var want *rgwadmin.Notification
		known := true
		if slices.Contains(selected, name) {
			want, known = b.desiredNotification(ctx, name, r)
		}
		if known && r.Failed(b.setNotification(ctx, name, want, live)) {
			return
		}
	}
	r.Failed(record(selected))
}

// setNotification removes the notification if want is nil.
func (b *Binding) setNotification(
	ctx context.Context, name string, want *rgwadmin.Notification, live []rgwadmin.Notification,
) error {
	at := slices.IndexFunc(live, func(n rgwadmin.Notification) bool { return n.ID == name })
	// Ceph would keep a notification with the same id and another topic.
	if at >= 0 && (want == nil || live[at].TopicARN != want.TopicARN) {
		if err := b.Admin.RemoveNotification(ctx, b.bucket(), name); err != nil {
			return err
		}
	}
	if want == nil || (at >= 0 && live[at].Equal(*want)) {
		return nil
	}
	return b.Admin.AddNotification(ctx, b.bucket(), *want)
}

// desiredNotification returns nil if the resource does not exist. If known is false, the bucket keeps what it has.
// The bucket is usable without its notifications, so a missing resource only degrades the OBC.
func (b *Binding) desiredNotification(
	ctx context.Context, name string, r *status.Report,
) (want *rgwadmin.Notification, known bool) {
	resource, topic := &cephv1.CephBucketNotification{}, &cephv1.CephBucketTopic{}
	found, err := b.Kube.Find(ctx, b.OBC.Namespace, name, resource)
	if found {
		_, err = b.Kube.Find(ctx, b.OBC.Namespace, resource.Spec.Topic, topic)
	}
	switch {
	case r.Failed(err):
	case !found:
		r.Degrade("NoNotification", "a label selects the CephBucketNotification %s, which does not exist; create it, or "+
			"remove the label", name)
		return nil, true
	case len(resource.Validate()) > 0 || topic.Status.ARN == "":
		r.Degrade("WaitingForTopic", "waiting for the CephBucketNotification %s to become Ready", name)
	case topic.Spec.ObjectStoreName != b.Store.Name || topic.Spec.ObjectStoreNamespace != b.Store.Namespace:
		r.Degrade("OtherStore", "the CephBucketTopic %s is in another store than the bucket; give the "+
			"CephBucketNotification %s a topic of the store %s", topic.Name, name, b.Store.Name)
	default:
		return newNotification(resource, topic.Status.ARN), true
	}
	return nil, false
}

func newNotification(resource *cephv1.CephBucketNotification, arn string) *rgwadmin.Notification {
	spec, n := &resource.Spec, &rgwadmin.Notification{ID: resource.Name, TopicARN: arn}
	for _, event := range spec.Events {
		n.Events = append(n.Events, string(event))
	}
	if len(n.Events) == 0 {
		n.Events = []string{"s3:ObjectCreated:*", "s3:ObjectRemoved:*"}
	}
	for _, rule := range spec.Filter.KeyFilters {
		// Ceph drops a rule that matches every name.
		if rule.Value != "" {
			n.Key = append(n.Key, rgwadmin.FilterRule(rule))
		}
	}
	for _, rule := range spec.Filter.MetadataFilters {
		n.Metadata = append(n.Metadata, rgwadmin.FilterRule(rule))
	}
	for _, rule := range spec.Filter.TagFilters {
		n.Tags = append(n.Tags, rgwadmin.FilterRule(rule))
	}
	return n
}
