package rgwadmin

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Topic is where a store sends events.
type Topic struct {
	Name, OpaqueData string
	// Endpoint is a URL, which may contain a password.
	Endpoint   string
	Persistent bool
	// Options has the attributes that depend on the endpoint's protocol. Ceph also stores names that it does not know.
	Options map[string]string
}

// TopicARN returns the ARN of a topic that the operator creates.
func TopicARN(zoneGroup, name string) string { return "arn:aws:sns:" + zoneGroup + "::" + name }

func snsRequest(verb, arn string, form url.Values) request {
	return request{
		verb: verb, subject: "topic " + arn[strings.LastIndex(arn, ":")+1:], method: http.MethodPost, path: "/",
		header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, body: []byte(form.Encode()),
	}
}

// Topic reads a topic. It returns nil if the topic does not exist.
func (c *Client) Topic(ctx context.Context, arn string) (*Topic, error) {
	r := snsRequest("read", arn, url.Values{"Action": {"GetTopicAttributes"}, "TopicArn": {arn}})
	r.reads = true
	reply, err := c.do(ctx, r)
	if HasStatus(err, http.StatusNotFound) {
		return nil, nil //nolint:nilnil // nil means absent, as for users and buckets
	}
	if err != nil {
		return nil, err
	}
	var document struct {
		Entries []struct {
			Key   string `xml:"key"`
			Value string `xml:"value"`
		} `xml:"GetTopicAttributesResult>Attributes>entry"`
	}
	var endpoint struct {
		EndpointAddress, EndpointArgs string
		Persistent                    bool
	}
	attributes := map[string]string{}
	if err = xml.Unmarshal(reply, &document); err == nil {
		for _, entry := range document.Entries {
			attributes[entry.Key] = entry.Value
		}
		err = json.Unmarshal([]byte(attributes["EndPoint"]), &endpoint)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", r.subject, err)
	}
	topic := &Topic{
		Name: attributes["Name"], OpaqueData: attributes["OpaqueData"],
		Endpoint: endpoint.EndpointAddress, Persistent: endpoint.Persistent, Options: map[string]string{},
	}
	for pair := range strings.SplitSeq(endpoint.EndpointArgs, "&") {
		name, value, _ := strings.Cut(pair, "=")
		topic.Options[name] = value
	}
	return topic, nil
}

// Covers reports whether a topic has all the settings of another. A gateway adds options of its own.
func (t *Topic) Covers(want *Topic) bool {
	for name, value := range want.Options {
		if t.Options[name] != value {
			return false
		}
	}
	return t.Endpoint == want.Endpoint && t.Persistent == want.Persistent && t.OpaqueData == want.OpaqueData
}

// SaveTopic creates or replaces a topic. A gateway accepts a password only over HTTPS, and otherwise answers 400.
func (c *Client) SaveTopic(ctx context.Context, t *Topic) error {
	attributes := map[string]string{
		"push-endpoint": t.Endpoint, "OpaqueData": t.OpaqueData, "persistent": strconv.FormatBool(t.Persistent),
	}
	maps.Copy(attributes, t.Options)
	form := url.Values{"Action": {"CreateTopic"}, "Name": {t.Name}}
	for i, name := range slices.Sorted(maps.Keys(attributes)) {
		form.Set(fmt.Sprintf("Attributes.entry.%d.key", i+1), name)
		form.Set(fmt.Sprintf("Attributes.entry.%d.value", i+1), attributes[name])
	}
	_, err := c.do(ctx, snsRequest("save", t.Name, form))
	return err
}

// RemoveTopic deletes a topic, with the events that it has not delivered.
func (c *Client) RemoveTopic(ctx context.Context, arn string) error {
	_, err := c.do(ctx, snsRequest("delete", arn, url.Values{"Action": {"DeleteTopic"}, "TopicArn": {arn}}))
	return err
}
