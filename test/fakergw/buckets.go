package fakergw

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/rookery-io/rookery/internal/rgwadmin"
)

type bucket struct {
	owner   string
	quota   rgwadmin.Quota
	objects int
	// settings has the policy and the lifecycle.
	settings      map[string][]byte
	notifications []rgwadmin.Notification
}

// SetObjects sets how many objects a bucket has.
func (g *Gateway) SetObjects(name string, count int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.buckets[name].objects = count
}

// Policy returns a bucket's policy.
func (g *Gateway) Policy(name string) string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return string(g.buckets[name].settings["policy"])
}

func (g *Gateway) adminBucket(request string, query url.Values, body []byte) ([]byte, *rgwadmin.Error) {
	name := cmp.Or(query.Get("key"), query.Get("bucket"))
	switch b := g.buckets[name]; {
	case name == "":
		return asJSON(g.bucketsOf(g.ownerFor(query.Get("uid"))))
	case b == nil:
		return nil, absent("Bucket")
	case request == "GET metadata/bucket":
		return fmt.Appendf(nil, `{"data":{"owner":%q}}`, b.owner), nil
	case request == "GET bucket":
		quota, _ := asJSON(b.quota)
		return fmt.Appendf(nil, `{"bucket_quota":%s,"usage":{"rgw.main":{"num_objects":%d}}}`, quota, b.objects), nil
	case request == "DELETE bucket":
		delete(g.buckets, name)
	case query.Has("quota"):
		_ = json.Unmarshal(body, &b.quota)
	case query.Has("uid") && g.ownerFor(query.Get("uid")) != query.Get("uid"):
		return nil, &rgwadmin.Error{Status: http.StatusBadRequest, Code: "InvalidArgument"}
	default:
		b.owner = cmp.Or(query.Get("account-id"), query.Get("uid"))
	}
	return nil, nil
}

func (g *Gateway) s3(method, name string, query url.Values, caller string, body []byte) ([]byte, *rgwadmin.Error) {
	b := g.buckets[name]
	setting, _, _ := strings.Cut(query.Encode(), "=")
	switch {
	case setting == "" && method == http.MethodPut && b == nil:
		g.buckets[name] = &bucket{owner: g.ownerFor(caller), quota: rgwadmin.NewQuota(-1, -1), settings: map[string][]byte{}}
	case setting == "" && method == http.MethodPut && b.owner != g.ownerFor(caller):
		return nil, conflict("BucketAlreadyExists")
	case setting == "":
	case b == nil:
		return nil, absent("Bucket")
	case setting == "notification":
		return b.notify(method, query.Get(setting), body), nil
	case method != http.MethodGet && len(body) == 0:
		delete(b.settings, setting)
	case method != http.MethodGet:
		b.settings[setting] = body
	case b.settings[setting] == nil:
		return nil, absent("Configuration")
	default:
		return b.settings[setting], nil
	}
	return nil, nil
}

func (b *bucket) notify(method, id string, body []byte) []byte {
	var list struct {
		XMLName xml.Name                `xml:"NotificationConfiguration"`
		Items   []rgwadmin.Notification `xml:"TopicConfiguration"`
	}
	_ = xml.Unmarshal(body, &list)
	b.notifications = slices.DeleteFunc(b.notifications, func(n rgwadmin.Notification) bool {
		return n.ID == id || (method == http.MethodPut && n.ID == list.Items[0].ID && n.TopicARN == list.Items[0].TopicARN)
	})
	b.notifications = append(b.notifications, list.Items...)
	list.Items = b.notifications
	reply, _ := xml.Marshal(list)
	return reply
}
