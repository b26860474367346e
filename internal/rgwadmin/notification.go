package rgwadmin

import (
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"net/http"
	"slices"
)

// Notification sends a bucket's events to a topic.
type Notification struct {
	ID       string       `xml:"Id"`
	TopicARN string       `xml:"Topic"`
	Events   []string     `xml:"Event"`
	Key      []FilterRule `xml:"Filter>S3Key>FilterRule"`
	Metadata []FilterRule `xml:"Filter>S3Metadata>FilterRule"`
	Tags     []FilterRule `xml:"Filter>S3Tags>FilterRule"`
}

// FilterRule is a condition that an object must meet.
type FilterRule struct{ Name, Value string }

// Equal ignores the order of events and rules, which a gateway does not keep.
func (n Notification) Equal(other Notification) bool {
	sameRules := func(a, b []FilterRule) bool {
		byName := func(a, b FilterRule) int { return cmp.Compare(a.Name, b.Name) }
		return slices.Equal(slices.SortedFunc(slices.Values(a), byName), slices.SortedFunc(slices.Values(b), byName))
	}
	return n.ID == other.ID && n.TopicARN == other.TopicARN &&
		slices.Equal(slices.Sorted(slices.Values(n.Events)), slices.Sorted(slices.Values(other.Events))) &&
		sameRules(n.Key, other.Key) && sameRules(n.Metadata, other.Metadata) && sameRules(n.Tags, other.Tags)
}

type notificationList struct {
	XMLName xml.Name       `xml:"NotificationConfiguration"`
	Items   []Notification `xml:"TopicConfiguration"`
}

// Notifications lists a bucket's notifications.
func (c *Client) Notifications(ctx context.Context, bucket string) ([]Notification, error) {
	text, err := setting{bucket, "notification"}.read(ctx, c)
	if len(text) == 0 {
		return nil, err
	}
	var list notificationList
	if err := xml.Unmarshal(text, &list); err != nil {
		return nil, fmt.Errorf("read the notifications of bucket %s: %w", bucket, err)
	}
	return list.Items, nil
}

// AddNotification adds a notification, or replaces the notification with the same id and topic. Unlike AWS, Ceph keeps
// the bucket's other notifications.
func (c *Client) AddNotification(ctx context.Context, bucket string, n Notification) error {
	body, err := xml.Marshal(notificationList{Items: []Notification{n}})
	if err != nil {
		return err
	}
	return setting{bucket, "notification"}.write(ctx, c, "add the notification "+n.ID+" to", body)
}

// RemoveNotification removes one of a bucket's notifications.
func (c *Client) RemoveNotification(ctx context.Context, bucket, id string) error {
	r := setting{bucket, "notification"}.request("remove the notification "+id+" from", http.MethodDelete, nil)
	r.query.Set("notification", id)
	_, err := c.do(ctx, r)
	return err
}
