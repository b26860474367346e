package v1

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephbuckettopic,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephbuckettopics,verbs=create;update;delete,versions=v1,name=cephbuckettopic.ceph.rookery.io,admissionReviewVersions=v1

// CephBucketTopic is an HTTP server or a message broker to which a store sends buckets' events.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cephbt
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephBucketTopic struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BucketTopicSpec `json:"spec"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status BucketTopicStatus `json:"status,omitzero"`
}

// CephBucketTopicList is a list of CephBucketTopic resources.
// +kubebuilder:object:root=true
type CephBucketTopicList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephBucketTopic `json:"items"`
}

// BucketTopicSpec is the desired state of the topic. The topic's name is the resource's name.
type BucketTopicSpec struct {
	// ObjectStoreName is the name of the CephObjectStore. It cannot change once the topic exists.
	// +kubebuilder:validation:MinLength=1
	ObjectStoreName string `json:"objectStoreName"`
	// ObjectStoreNamespace is the namespace of the CephObjectStore. It cannot change once the topic exists.
	// +kubebuilder:validation:MinLength=1
	ObjectStoreNamespace string `json:"objectStoreNamespace"`
	// OpaqueData is a text that the gateways add to every event.
	OpaqueData string `json:"opaqueData,omitempty"`
	// Persistent stores each event in Ceph until it is delivered. Otherwise an event is sent once, during the request.
	Persistent bool          `json:"persistent,omitempty"`
	Endpoint   TopicEndpoint `json:"endpoint"`
}

// TopicEndpoint is where the events go. Set exactly one field.
type TopicEndpoint struct {
	HTTP  *HTTPEndpoint  `json:"http,omitempty"`
	AMQP  *AMQPEndpoint  `json:"amqp,omitempty"`
	Kafka *KafkaEndpoint `json:"kafka,omitempty"`
}

// TopicConnection has the settings that every type of endpoint has.
type TopicConnection struct {
	// URI is the endpoint's address, with its scheme.
	// +kubebuilder:validation:MinLength=1
	URI string `json:"uri"`
	// DisableVerifySSL accepts any certificate from the endpoint.
	DisableVerifySSL bool `json:"disableVerifySSL,omitempty"`
	// UserSecretRef reads the user name from a Secret in this namespace. It replaces a user name in the URI.
	UserSecretRef *corev1.SecretKeySelector `json:"userSecretRef,omitempty"`
	// PasswordSecretRef reads the password from a Secret in this namespace. It replaces a password in the URI.
	PasswordSecretRef *corev1.SecretKeySelector `json:"passwordSecretRef,omitempty"`
}

// HTTPEndpoint is a server that receives each event as a POST request.
type HTTPEndpoint struct {
	TopicConnection `json:",inline"`

	// SendCloudEvents adds the headers of the CloudEvents specification.
	SendCloudEvents bool `json:"sendCloudEvents,omitempty"`
}

// AMQPEndpoint is a broker that speaks AMQP 0.9.1. The routing key is the topic's name.
type AMQPEndpoint struct {
	TopicConnection `json:",inline"`

	// Exchange is the name of a topic exchange that exists in the broker.
	// +kubebuilder:validation:MinLength=1
	Exchange string `json:"exchange"`
	// AckLevel says when an event counts as delivered: once sent, once the broker has it, or once it is routed.
	// +kubebuilder:validation:Enum=none;broker;routable;routeable
	// +kubebuilder:default=broker
	AckLevel string `json:"ackLevel,omitempty"`
}

// KafkaEndpoint is a Kafka broker. The Kafka topic has this topic's name.
type KafkaEndpoint struct {
	TopicConnection `json:",inline"`

	// UseSSL connects with TLS. Ceph sends a password only over TLS.
	UseSSL bool `json:"useSSL,omitempty"`
	// AckLevel says when an event counts as delivered: once sent, or once the broker has it.
	// +kubebuilder:validation:Enum=none;broker
	// +kubebuilder:default=broker
	AckLevel string `json:"ackLevel,omitempty"`
	// Mechanism is the SASL mechanism.
	// +kubebuilder:validation:Enum=PLAIN;SCRAM-SHA-512;SCRAM-SHA-256;GSSAPI;OAUTHBEARER
	// +kubebuilder:default=PLAIN
	Mechanism string `json:"mechanism,omitempty"`
}

// BucketTopicStatus is the observed state of the topic.
type BucketTopicStatus struct {
	CommonStatus `json:",inline"`

	// ARN identifies the topic in a bucket's notification configuration.
	// +nullable
	ARN string `json:"ARN,omitempty"`
	// Secrets lists the Secrets that the topic's credentials were last read from.
	Secrets []KeySource `json:"secrets,omitempty"`
	// AMQPLoginChanged is when the user or password of an AMQP topic last changed, in seconds since 1970.
	AMQPLoginChanged int64 `json:"amqpLoginChanged,omitempty"`
}

// Connection returns the settings of the endpoint that is set, and the name of its field. It returns nil for none.
func (e *TopicEndpoint) Connection() (connection *TopicConnection, name string) {
	switch {
	case e.HTTP != nil:
		return &e.HTTP.TopicConnection, "http"
	case e.AMQP != nil:
		return &e.AMQP.TopicConnection, "amqp"
	case e.Kafka != nil:
		return &e.Kafka.TopicConnection, "kafka"
	default:
		return nil, ""
	}
}

// Common returns the status fields that every kind has.
func (t *CephBucketTopic) Common() *CommonStatus { return &t.Status.CommonStatus }

// Unhonoured lists the unsupported fields that are set.
func (t *CephBucketTopic) Unhonoured() []Unhonoured {
	return FindUnhonoured(BucketTopicRules(), &t.Spec)
}

// Warnings lists the settings that are valid but probably mistakes.
func (*CephBucketTopic) Warnings() []string { return nil }

var (
	topicName = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
	// Ceph joins a topic's settings with & and =, and does not escape them.
	exchangeName = regexp.MustCompile(`^[A-Za-z0-9_.:/-]+$`)
)

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (t *CephBucketTopic) Validate() field.ErrorList {
	e, at := &t.Spec.Endpoint, field.NewPath("spec", "endpoint")
	errs := validateMatch(field.NewPath("metadata", "name"), t.Name, topicName, "Ceph allows no dots in a topic's name")
	connection, name := e.Connection()
	if connection == nil || (e.HTTP != nil && e.AMQP != nil) || (e.Kafka != nil && name != "kafka") {
		return append(errs, field.Required(at, "set exactly one of http, amqp and kafka"))
	}
	at = at.Child(name)
	schemes := []string{name, name + "s"}
	if e.Kafka != nil {
		schemes = schemes[:1]
	}
	u, err := url.Parse(strings.TrimSpace(connection.URI))
	if err != nil || u.Hostname() == "" || !slices.Contains(schemes, u.Scheme) {
		// The value is left out, because it may contain a password.
		return append(errs, field.Invalid(at.Child("uri"), field.OmitValueType{},
			"write "+strings.Join(schemes, "://HOST:PORT or ")+"://HOST:PORT"))
	}
	password, _ := u.User.Password()
	hasUser := connection.UserSecretRef != nil || u.User.Username() != ""
	if hasPassword := connection.PasswordSecretRef != nil || password != ""; hasUser != hasPassword {
		errs = append(errs, field.Required(at, "set both a user and a password, or neither"))
	}
	errs = slices.Concat(errs, validateSecretKey(at.Child("userSecretRef"), connection.UserSecretRef),
		validateSecretKey(at.Child("passwordSecretRef"), connection.PasswordSecretRef))
	if e.AMQP != nil {
		errs = append(errs, validateMatch(at.Child("exchange"), e.AMQP.Exchange, exchangeName,
			"use letters, digits and the characters _ . : / -")...)
	}
	return errs
}

func validateTopicUpdate(old, t *CephBucketTopic) field.ErrorList {
	sameStore := old.Spec.ObjectStoreName == t.Spec.ObjectStoreName &&
		old.Spec.ObjectStoreNamespace == t.Spec.ObjectStoreNamespace
	if old.Status.ARN == "" || sameStore {
		return nil
	}
	return field.ErrorList{field.Forbidden(field.NewPath("spec", "objectStoreName"), "a topic cannot move to another "+
		"store; restore objectStoreName and objectStoreNamespace, and create a second topic")}
}

// BucketTopicRules returns the support level of every field of a CephBucketTopic.
func BucketTopicRules() []FieldRule {
	return honoured("objectStoreName", "objectStoreNamespace", "opaqueData", "persistent", "endpoint")
}
