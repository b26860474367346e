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

// ISGW links an EdgeFS service to another site.
//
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

// ISGWSpec is what a link should be.
type ISGWSpec struct {
	PodSpec `json:",inline"`
	// Instances has no effect, as there is always one pod.
	Instances int32 `json:"instances,omitempty"`
	// Direction says which way changes flow.
	// +kubebuilder:validation:Enum=send;receive;"send+receive"
	Direction string `json:"direction"`
	// ReplicationType sends what is there, what changes, or by default both.
	// +kubebuilder:validation:Enum="";initial;continuous;"initial+continuous"
	ReplicationType string `json:"replicationType,omitempty"`
	// MetadataOnly leaves the data to be fetched when it is read: for all objects, or for their versions.
	// +kubebuilder:validation:Enum="";all;versions
	MetadataOnly string `json:"metadataOnly,omitempty"`
	// UseEncryptedTunnel encrypts a ccow:// link.
	UseEncryptedTunnel bool `json:"useEncryptedTunnel,omitempty"`
	// RemoteURL is the other end: ccow://, file:// or s3://.
	RemoteURL string `json:"remoteURL,omitempty"`
	// Config describes a link with several ends, in place of remoteURL.
	Config ISGWConfig `json:"config,omitzero"`
	// LocalAddr is where it receives, 0.0.0.0:14000 by default. Another host becomes the Service's external IP.
	LocalAddr string `json:"localAddr,omitempty"`
	// DynamicFetchAddr is the host and port at which a sender serves data on demand. That is off by default, and for "-".
	DynamicFetchAddr string `json:"dynamicFetchAddr,omitempty"`
	// ServiceType is ClusterIP by default, NodePort or LoadBalancer.
	ServiceType corev1.ServiceType `json:"serviceType,omitempty"`
	// ExternalPort is the node port at which it receives.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	ExternalPort int32 `json:"externalPort,omitempty"`
}

// ISGWConfig lists the ends of a link.
type ISGWConfig struct {
	Server  string   `json:"server,omitempty"`
	Clients []string `json:"clients,omitempty"`
}

// Sends reports whether changes flow out.
func (s *ISGWSpec) Sends() bool { return s.Direction != "receive" }

// Receives reports whether changes flow in.
func (s *ISGWSpec) Receives() bool { return s.Direction != "send" }

// Local is localAddr, or its default.
func (s *ISGWSpec) Local() string { return cmp.Or(s.LocalAddr, "0.0.0.0:14000") }

// Fetch is dynamicFetchAddr, or "-" if that is off.
func (s *ISGWSpec) Fetch() string { return cmp.Or(s.DynamicFetchAddr, "-") }

// SplitAddress takes host:port apart. The port is 0 if it is malformed.
func SplitAddress(address string) (host string, port int32) {
	host, digits, err := net.SplitHostPort(address)
	if parsed, errPort := strconv.ParseUint(digits, 10, 16); err == nil && errPort == nil {
		port = int32(parsed)
	}
	return host, port
}

// Common returns the status.
func (s *ISGW) Common() *common.Status { return &s.Status }

// Pods returns what every service says of its pods.
func (s *ISGW) Pods() *PodSpec { return &s.Spec.PodSpec }

// Validate lists what cannot work.
func (s *ISGW) Validate() field.ErrorList {
	spec, at := &s.Spec, field.NewPath("spec")
	errs := append(validateService("ISGW", s), validateServiceType(spec.ServiceType)...)
	if spec.RemoteURL == "" && spec.Config.Server == "" && len(spec.Config.Clients) == 0 {
		errs = append(errs, field.Required(at.Child("remoteURL"), "set it, or config"))
	}
	host, local := SplitAddress(spec.Local())
	if local == 0 || local == GRPCPort || net.ParseIP(host) == nil {
		errs = append(errs, field.Invalid(at.Child("localAddr"), spec.LocalAddr, "give an IP address and a free port, such as 0.0.0.0:14000"))
	}
	if _, fetch := SplitAddress(spec.Fetch()); spec.Fetch() != "-" && (fetch == 0 || fetch == GRPCPort || (fetch == local && spec.Receives())) {
		errs = append(errs, field.Invalid(at.Child("dynamicFetchAddr"), spec.DynamicFetchAddr, "give a host and a free port, such as 0.0.0.0:49678"))
	}
	return errs
}

// Warnings are about what works, but may not be what was meant.
func (*ISGW) Warnings() []string { return nil }

// Unhonoured lists the fields that are set and not carried out.
func (s *ISGW) Unhonoured() []common.Unhonoured {
	set := s.Spec.ExternalPort != 0
	return unsupported(isgwRules(), &s.Spec).
		with(set && !s.Spec.Receives(), "externalPort", "a link that only sends has no such port").
		with(set && s.Spec.Receives() && !HasNodePorts(s.Spec.ServiceType), "externalPort", needsNodePorts)
}

func isgwRules() []common.FieldRule {
	return append(serviceRules("direction", "replicationType", "metadataOnly", "useEncryptedTunnel", "remoteURL",
		"config", "localAddr", "dynamicFetchAddr", "serviceType", "externalPort"), singlePodRule())
}
