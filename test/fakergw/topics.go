package fakergw

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"

	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// sns accepts a password without TLS, as a gateway does with rgw_allow_notification_secrets_in_cleartext.
func (g *Gateway) sns(body []byte) ([]byte, *rgwadmin.Error) {
	form, _ := url.ParseQuery(string(body))
	arn := form.Get("TopicArn")
	name := arn[strings.LastIndex(arn, ":")+1:]
	switch attributes := g.topics[name]; {
	case form.Get("Action") == "CreateTopic":
		attributes = url.Values{}
		for i := 1; form.Has(fmt.Sprintf("Attributes.entry.%d.key", i)); i++ {
			entry := fmt.Sprintf("Attributes.entry.%d.", i)
			attributes.Set(form.Get(entry+"key"), form.Get(entry+"value"))
		}
		g.topics[form.Get("Name")] = attributes
	case form.Get("Action") == "DeleteTopic":
		delete(g.topics, name)
	case attributes == nil:
		return nil, &rgwadmin.Error{Status: http.StatusNotFound, Code: "NotFound"}
	default:
		var options []string
		for option := range attributes {
			options = append(options, option+"="+attributes.Get(option))
		}
		endpoint := fmt.Sprintf(`{"EndpointAddress":%q,"EndpointArgs":%q,"Persistent":%s}`,
			attributes.Get("push-endpoint"), strings.Join(options, "&"), attributes.Get("persistent"))
		reply := []byte("<R><GetTopicAttributesResult><Attributes>")
		entries := map[string]string{"Name": name, "OpaqueData": attributes.Get("OpaqueData"), "EndPoint": endpoint}
		for key, value := range entries {
			reply = fmt.Appendf(reply, "<entry><key>%s</key><value>%s</value></entry>", key, html.EscapeString(value))
		}
		return append(reply, "</Attributes></GetTopicAttributesResult></R>"...), nil
	}
	return nil, nil
}
