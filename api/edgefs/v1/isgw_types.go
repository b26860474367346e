package v1

import (
	"cmp"
	"net"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/rookery-io/rookery/api/common"
)

// +kubebuilder:webhook:path=/validate-edgefs-rook-io-v1-isgw,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=edgefs.rook.io,resources=isgws,verbs=create;update;delete,versions=v1,name=isgw.edgefs.rookery.io,admissionReviewVersions=v1

// ISGW is an inter-segment gateway, which replicates an EdgeFS service to or from another site.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:path=isgws,singular=isgw
// +kubebuilder:printcolumn:name="Direction",type=string,JSONPath=`.spec.direction`
// +kubebuilder:printcolumn:name="RemoteEndpoint",type=string,JSONPath=`.spec.remoteURL`
// +kubebuilder:printcolumn:name="Server",type=string,JSONPath=`.spec.config.server`
// +kubebuilder:printcolumn:name="Clients",type=string,JSONPath=`.spec.config.clients`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
type ISGW struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ISGWSpec      `json:"spec"`
	Status common.Status `json:"status,omitzero"`
}

// ISGWList is a list of ISGW resources.
// +kubebuilder:object:root=true
type ISGWList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ISGW `json:"items"`
}

// ISGWSpec is the desired state of the link to the other site.
type ISGWSpec struct {
	PodSpec `json:",inline"`
	// Instances has no effect. This kind always runs one pod.
	Instances int32 `json:"instances,omitempty"`
	// Direction says whether this site sends changes, receives changes, or does both.
	// +kubebuilder:validation:Enum=send;receive;"send+receive"
	Direction string `json:"direction"`
	// ReplicationType is initial to send existing data, or continuous to send changes. Default: initial+continuous.
	// +kubebuilder:validation:Enum="";initial;continuous;"initial+continuous"
	ReplicationType string `json:"replicationType,omitempty"`
	// MetadataOnly sends only metadata, for all objects or for their versions. Data is fetched when it is read.
	// +kubebuilder:validation:Enum="";all;versions
	MetadataOnly string `json:"metadataOnly,omitempty"`
	// UseEncryptedTunnel encrypts a ccow:// link.
	UseEncryptedTunnel bool `json:"useEncryptedTunnel,omitempty"`
	// RemoteURL is the other end of the link. It starts with ccow://, file:// or s3://.
	RemoteURL string `json:"remoteURL,omitempty"`
	// Config describes a link with several ends. Use it instead of remoteURL.
	Config ISGWConfig `json:"config,omitzero"`
	// LocalAddr is the address to receive on. Default: 0.0.0.0:14000. Any other IP becomes the Service's external IP.
	LocalAddr string `json:"localAddr,omitempty"`
	// DynamicFetchAddr is the host and port on which a sender serves data on demand. Default: "-", which disables this.
	DynamicFetchAddr string `json:"dynamicFetchAddr,omitempty"`
	// ServiceType is ClusterIP (the default), NodePort or LoadBalancer.
	ServiceType corev1.ServiceType `json:"serviceType,omitempty"`
	// ExternalPort is the node port to receive on. It needs the serviceType NodePort or LoadBalancer.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	ExternalPort int32 `json:"externalPort,omitempty"`
}

// ISGWConfig lists the ends of a link.
type ISGWConfig struct {
	Server  string   `json:"server,omitempty"`
	Clients []string `json:"clients,omitempty"`
}

// Sends reports whether this site sends changes.
func (s *ISGWSpec) Sends() bool { return s.Direction != "receive" }

// Receives reports whether this site receives changes.
func (s *ISGWSpec) Receives() bool { return s.Direction != "send" }

// Local returns localAddr, with the default applied.
func (s *ISGWSpec) Local() string { return cmp.Or(s.LocalAddr, "0.0.0.0:14000") }

// Fetch returns dynamicFetchAddr, or "-" if fetching on demand is disabled.
func (s *ISGWSpec) Fetch() string { return cmp.Or(s.DynamicFetchAddr, "-") }

// SplitAddress splits host:port. The port is 0 if the address is malformed.
func SplitAddress(address string) (host string, port int32) {
	host, digits, err := net.SplitHostPort(address)
	if parsed, errPort := strconv.ParseUint(digits, 10, 16); err == nil && errPort == nil {
		port = int32(parsed)
	}
	return host, port
}

// Common returns the status.
func (s *ISGW) Common() *common.Status { return &s.Status }

// Pods returns the pod settings that every service has.
func (s *ISGW) Pods() *PodSpec { return &s.Spec.PodSpec }

// Validate lists the settings that cannot work.
func (s *ISGW) Validate() field.ErrorList {
	spec, at := &s.Spec, field.NewPath("spec")
	errs := append(validateService("ISGW", s), validateServiceType(spec.ServiceType)...)
	if spec.RemoteURL == "" && spec.Config.Server == "" && len(spec.Config.Clients) == 0 {
		errs = append(errs, field.Required(at.Child("remoteURL"), "set remoteURL or config"))
	}
	host, local := SplitAddress(spec.Local())
	if local == 0 || local == GRPCPort || net.ParseIP(host) == nil {
		errs = append(errs, field.Invalid(at.Child("localAddr"), spec.LocalAddr,
			"use an IP address and a free port, such as 0.0.0.0:14000"))
	}
	if _, fetch := SplitAddress(spec.Fetch()); spec.Fetch() != "-" &&
		(fetch == 0 || fetch == GRPCPort || (fetch == local && spec.Receives())) {
		errs = append(errs, field.Invalid(at.Child("dynamicFetchAddr"), spec.DynamicFetchAddr,
			"use a host and a free port, such as 0.0.0.0:49678"))
	}
	return errs
}

// Warnings lists the settings that are valid but probably mistakes.
func (*ISGW) Warnings() []string { return nil }

// Unhonoured lists the unsupported fields that are set.
func (s *ISGW) Unhonoured() []common.Unhonoured {
	set := s.Spec.ExternalPort != 0
	return unsupported(isgwRules(), &s.Spec).
		with(set && !s.Spec.Receives(), "externalPort", "a link that only sends does not listen").
		with(set && s.Spec.Receives() && !HasNodePorts(s.Spec.ServiceType), "externalPort", needsNodePorts)
}

func isgwRules() []common.FieldRule {
	return append(serviceRules("direction", "replicationType", "metadataOnly", "useEncryptedTunnel", "remoteURL",
		"config", "localAddr", "dynamicFetchAddr", "serviceType", "externalPort"), singlePodRule())
}
