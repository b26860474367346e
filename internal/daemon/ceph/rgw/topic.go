package rgw

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// These are stored with a topic's other options: the namespace of the topic's resource, and its amqpLoginChanged.
const ownerOption, loginChangedOption = "rookery-owner", "rookery-login-changed"

// Topic manages a CephBucketTopic during one reconcile.
type Topic struct {
	Access
	Object *cephv1.CephBucketTopic
}

// ARN identifies the topic in its store.
func (t Topic) ARN() string {
	return cmp.Or(t.Object.Status.ARN, rgwadmin.TopicARN(t.ZoneGroup, t.Object.Name))
}

// Owns reports whether the store has the topic, and whether the topic is this resource's.
func (t Topic) Owns(ctx context.Context) (bool, error) {
	live, err := t.Admin.Topic(ctx, t.ARN())
	return live != nil && t.Object.Status.ARN != "" && mayManageTopic(t.Object, live), err
}

// Ensure writes the topic. Calls for the same topic must not overlap.
func (t Topic) Ensure(ctx context.Context, r *status.Report) {
	obj := t.Object
	want, sources := t.desired(ctx, r)
	if want == nil {
		return
	}
	live, err := t.Admin.Topic(ctx, t.ARN())
	if err == nil && !mayManageTopic(obj, live) {
		obj.Status.ARN = ""
		r.Stall("NameTaken", "the store has a topic %s that does not belong to this namespace; give this resource "+
			"another name", obj.Name)
		return
	}
	loginChanged := amqpLoginChanged(live, want, time.Now())
	if loginChanged > 0 {
		want.Options[loginChangedOption] = strconv.FormatInt(loginChanged, 10)
	}
	if err == nil && (live == nil || !live.Covers(want)) {
		err = t.Admin.SaveTopic(audit.As(ctx, audit.Changes, "TopicSaved", "topic "+obj.Name,
			"wrote the topic %s to the store %s, to match the spec and its Secrets", obj.Name, t.Store.Name), want)
	}
	hasPassword := strings.Contains(want.Endpoint, "@") || want.Options["password"] != ""
	refused := rgwadmin.HasStatus(err, http.StatusBadRequest) || rgwadmin.HasStatus(err, http.StatusForbidden)
	if refused && hasPassword && len(t.Admin.Certificates) == 0 {
		r.Stall("PasswordNeedsTLS", "the gateways accept a topic's password only over HTTPS; give the CephObjectStore %s "+
			"a securePort, or set rgw_allow_notification_secrets_in_cleartext in its spec.gateway.rgwConfig", t.Store.Name)
		r.After(syncInterval)
	} else if !r.Failed(err) {
		obj.Status.ARN, obj.Status.Secrets, r.ReadyMessage = t.ARN(), sources, "the topic has the ARN "+t.ARN()
		obj.Status.AMQPLoginChanged = loginChanged
	}
}

// amqpLoginChanged returns when a topic last got another login for the same AMQP broker, or 0.
func amqpLoginChanged(live, want *rgwadmin.Topic, now time.Time) int64 {
	if live == nil {
		return 0
	}
	last, _ := strconv.ParseInt(live.Options[loginChangedOption], 10, 64)
	before, errBefore := url.Parse(live.Endpoint)
	after, errAfter := url.Parse(want.Endpoint)
	if errBefore == nil && errAfter == nil && strings.HasPrefix(after.Scheme, "amqp") && before.Host == after.Host &&
		before.User.String() != after.User.String() {
		return max(now.Unix(), last+1)
	}
	return last
}

// followAMQPLogins restarts the gateways after an AMQP login has changed. A gateway keeps the login with which it first
// connected to a broker, and retries that login for as long as there are events to send.
func (s *Store) followAMQPLogins(ctx context.Context, pod *workload.Pod) error {
	var topics cephv1.CephBucketTopicList
	err := s.Kube.List(ctx, &topics, client.UnsafeDisableDeepCopy)
	latest := &s.store.Status.AMQPLoginChanged
	for _, topic := range kube.Items[*cephv1.CephBucketTopic](&topics) {
		if topic.Spec.ObjectStoreNamespace == s.store.Namespace && topic.Spec.ObjectStoreName == s.store.Name {
			*latest = max(*latest, topic.Status.AMQPLoginChanged)
		}
	}
	if *latest > 0 {
		pod.Env("ROOKERY_AMQP_LOGIN_CHANGED", strconv.FormatInt(*latest, 10))
	}
	return err
}

// Ceph reads the user and the password in a Kafka URL as they are, without percent-decoding.
var fitsKafkaURL = regexp.MustCompile(`^[^:@\s]+:[^@\s]+$`)

// desired returns nil if a Secret is missing.
func (t Topic) desired(ctx context.Context, r *status.Report) (want *rgwadmin.Topic, sources []cephv1.KeySource) {
	obj, e := t.Object, &t.Object.Spec.Endpoint
	connection, protocol := e.Connection()
	address, _ := url.Parse(strings.TrimSpace(connection.URI)) // validated
	user := address.User.Username()
	password, _ := address.User.Password()
	complete := true
	read := func(into *string, name string, ref *corev1.SecretKeySelector) {
		if ref != nil {
			value := t.secretValue(ctx, obj.Namespace, "spec.endpoint."+protocol+"."+name, ref, &sources, r)
			*into, complete = strings.TrimRight(value, "\r\n"), complete && value != ""
		}
	}
	read(&user, "userSecretRef", connection.UserSecretRef)
	if read(&password, "passwordSecretRef", connection.PasswordSecretRef); !complete {
		return nil, nil
	}

	options := map[string]string{
		ownerOption: obj.Namespace, "verify-ssl": strconv.FormatBool(!connection.DisableVerifySSL),
	}
	login := url.UserPassword(user, password).String()
	switch {
	case e.HTTP != nil:
		options["cloudevents"] = strconv.FormatBool(e.HTTP.SendCloudEvents)
	case e.AMQP != nil:
		options["amqp-exchange"] = e.AMQP.Exchange
		options["amqp-ack-level"] = strings.Replace(cmp.Or(e.AMQP.AckLevel, "broker"), "routeable", "routable", 1)
	default:
		options["use-ssl"] = strconv.FormatBool(e.Kafka.UseSSL)
		options["kafka-ack-level"] = cmp.Or(e.Kafka.AckLevel, "broker")
		options["mechanism"] = cmp.Or(e.Kafka.Mechanism, "PLAIN")
		if login = user + ":" + password; user != "" && !fitsKafkaURL.MatchString(login) {
			options["user-name"], options["password"], user = url.QueryEscape(user), url.QueryEscape(password), ""
		}
	}
	address.User = nil
	endpoint := address.String()
	if user != "" {
		endpoint = strings.Replace(endpoint, "://", "://"+login+"@", 1)
	}
	return &rgwadmin.Topic{
		Name: obj.Name, Endpoint: endpoint, OpaqueData: obj.Spec.OpaqueData, Persistent: obj.Spec.Persistent,
		Options: options,
	}, sources
}
