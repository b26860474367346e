package v1

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/rookery-io/rookery/api/common"
)

// GRPCPort is the port on which the manager reaches every service.
const GRPCPort = 49000

// Service is every kind except Cluster. A resource has the name of a service that was created with efscli.
// +kubebuilder:object:generate=false
type Service interface {
	common.Resource
	Pods() *PodSpec
}

// PodSpec contains the pod settings that every kind of service has.
type PodSpec struct {
	// Placement restricts which members of the cluster the pods may run on.
	Placement common.Placement `json:"placement,omitzero"`
	// Annotations are added to the Deployment and its pods.
	// +nullable
	Annotations map[string]string `json:"annotations,omitempty"`
	Sizing      `json:",inline"`
}

// WebSpec contains the settings that every HTTP service has.
type WebSpec struct {
	PodSpec `json:",inline"`
	// Instances is the number of pods.
	// +kubebuilder:validation:Minimum=1
	Instances int32 `json:"instances"`
	// Port is the port for HTTP. Default: 9982 for S3, 4000 for S3X, 9981 for SWIFT.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`
	// SecurePort is the port for HTTPS. Default: 9443 for S3, 4443 for S3X, 443 for SWIFT.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	SecurePort int32 `json:"securePort,omitempty"`
	// ServiceType is ClusterIP (the default), NodePort or LoadBalancer.
	ServiceType corev1.ServiceType `json:"serviceType,omitempty"`
	// ExternalPort is the node port for HTTP. It needs the serviceType NodePort or LoadBalancer.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	ExternalPort int32 `json:"externalPort,omitempty"`
	// SecureExternalPort is the node port for HTTPS. It needs the serviceType NodePort or LoadBalancer.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	SecureExternalPort int32 `json:"secureExternalPort,omitempty"`
	// SSLCertificateRef names a Secret with the keys sslkey and sslcert.
	SSLCertificateRef string `json:"sslCertificateRef,omitempty"`
}

// ObjectName returns the name of a service's Deployment, container and Service.
func ObjectName(kind, name string) string { return "rook-edgefs-" + strings.ToLower(kind) + "-" + name }

func validateService(kind string, s Service) field.ErrorList {
	at := field.NewPath("spec")
	errs := slices.Concat(s.Pods().validate(at),
		apivalidation.ValidateAnnotations(s.Pods().Annotations, at.Child("annotations")))
	if len(validation.IsDNS1035Label(ObjectName(kind, s.GetName()))) > 0 {
		errs = append(errs, field.Invalid(field.NewPath("metadata", "name"), s.GetName(),
			fmt.Sprintf("the name is part of a Service's name; use up to %d characters and no dots",
				validation.DNS1035LabelMaxLength-len(ObjectName(kind, "")))))
	}
	return errs
}

func validateServiceType(t corev1.ServiceType) field.ErrorList {
	if t == "" || t == corev1.ServiceTypeClusterIP || HasNodePorts(t) {
		return nil
	}
	return field.ErrorList{field.Invalid(field.NewPath("spec", "serviceType"), t,
		"use ClusterIP, NodePort or LoadBalancer")}
}

// HasNodePorts reports whether a Service of this type opens ports on the nodes.
func HasNodePorts(t corev1.ServiceType) bool {
	return t == corev1.ServiceTypeNodePort || t == corev1.ServiceTypeLoadBalancer
}

func validateSecretName(at *field.Path, name string) field.ErrorList {
	if name != "" && len(validation.IsDNS1123Subdomain(name)) > 0 {
		return field.ErrorList{field.Invalid(at, name, "use a valid Secret name")}
	}
	return nil
}

// WebPorts are the ports of an HTTP service.
// +kubebuilder:object:generate=false
type WebPorts struct{ HTTP, HTTPS int32 }

func (s *WebSpec) ports(http, https int32) WebPorts {
	return WebPorts{cmp.Or(s.Port, http), cmp.Or(s.SecurePort, https)}
}

func (s *WebSpec) validateWeb(kind string, service Service, ports WebPorts, taken ...int32) field.ErrorList {
	at := field.NewPath("spec")
	errs := slices.Concat(validateService(kind, service), validateServiceType(s.ServiceType),
		validateSecretName(at.Child("sslCertificateRef"), s.SSLCertificateRef))
	const advice = "the pod uses this port for something else; choose another"
	if taken = append(taken, GRPCPort); slices.Contains(taken, ports.HTTP) {
		errs = append(errs, field.Invalid(at.Child("port"), ports.HTTP, advice))
	}
	if slices.Contains(append(taken, ports.HTTP), ports.HTTPS) {
		errs = append(errs, field.Invalid(at.Child("securePort"), ports.HTTPS, advice))
	}
	return errs
}

const needsNodePorts = "set serviceType to NodePort or LoadBalancer"

func (s *WebSpec) withUnusedPorts(f findings) findings {
	noNodePorts := !HasNodePorts(s.ServiceType)
	return f.with(noNodePorts && s.ExternalPort != 0, "externalPort", needsNodePorts).
		with(noNodePorts && s.SecureExternalPort != 0, "secureExternalPort", needsNodePorts)
}

// serviceRules marks the fields of PodSpec, and a kind's own fields, as supported.
func serviceRules(own ...string) []common.FieldRule {
	shared := []string{"placement", "annotations", "resources", "resourceProfile", "chunkCacheSize"}
	return common.RulesFor(common.Honoured, append(own, shared...)...)
}

// webRules marks the fields of WebSpec, and a kind's own fields, as supported.
func webRules(own ...string) []common.FieldRule {
	return serviceRules(append(own, "instances", "port", "securePort", "serviceType", "externalPort",
		"secureExternalPort", "sslCertificateRef")...)
}

func singlePodRule() common.FieldRule {
	const hint = "this kind always runs one pod"
	return common.FieldRule{
		Path: "instances", Support: common.Ignored, Same: []string{"1"}, Hint: hint, Why: common.RookIgnores,
	}
}
