package v1

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephnvmeofgateway,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephnvmeofgateways,verbs=create;update;delete,versions=v1,name=cephnvmeofgateway.ceph.rookery.io,admissionReviewVersions=v1

// CephNVMeOFGateway is a group of gateways that serve RBD images over NVMe/TCP. It needs Ceph 20 or later.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=nvmeof
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephNVMeOFGateway struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   NVMeOFGatewaySpec `json:"spec"`
	Status NVMeOFStatus      `json:"status,omitzero"`
}

// CephNVMeOFGatewayList is a list of CephNVMeOFGateways.
// +kubebuilder:object:root=true
type CephNVMeOFGatewayList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephNVMeOFGateway `json:"items"`
}

// NVMeOFGatewaySpec is the desired state of the gateways.
type NVMeOFGatewaySpec struct {
	PodSettings `json:",inline"`

	// Instances is the number of gateways, from 1 to 100. Each has a Service.
	// +kubebuilder:validation:Minimum=1
	Instances int32 `json:"instances"`
	// Pool is the pool in which the gateways store their subsystems and listeners. It cannot change.
	// +kubebuilder:validation:MinLength=1
	Pool string `json:"pool"`
	// Group names the gateways that serve the same subsystems and replace each other. It cannot change.
	// +kubebuilder:validation:MinLength=1
	Group string `json:"group"`
	// Image contains the gateway. Default: the value of Ceph's option mgr/cephadm/container_image_nvmeof.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Image string `json:"image,omitempty"`
	// ConfigMapRef names a ConfigMap whose key config has the gateways' whole configuration file.
	// +kubebuilder:validation:MinLength=1
	ConfigMapRef string `json:"configMapRef,omitempty"`
	// NVMeOFConfig sets options of the configuration file. The keys are a section, and then an option's name.
	NVMeOFConfig map[string]map[string]string `json:"nvmeofConfig,omitempty"`
	// HostNetwork runs the gateways on the host network if true, or the pod network if false. Default: as the cluster.
	HostNetwork   *bool       `json:"hostNetwork,omitempty"`
	Ports         NVMeOFPorts `json:"ports,omitzero"`
	LivenessProbe ProbeSpec   `json:"livenessProbe,omitzero"`
}

// NVMeOFPorts are the ports of the gateways and their Services.
type NVMeOFPorts struct {
	// IOPort is the port of the subsystems' listeners. Default: 4420.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	IOPort int32 `json:"ioPort,omitempty"`
	// GatewayPort is the port of the management API. Default: 5500.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	GatewayPort int32 `json:"gatewayPort,omitempty"`
	// MonitorPort is the port on which a gateway learns its group's id. A gateway always uses the port below gatewayPort.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	MonitorPort int32 `json:"monitorPort,omitempty"`
	// DiscoveryPort is the port on which clients list the subsystems. Default: 8009.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	DiscoveryPort int32 `json:"discoveryPort,omitempty"`
}

// NVMeOFStatus is the observed state of the gateways.
type NVMeOFStatus struct {
	DaemonsStatus `json:",inline"`
	// Gateways has the availability of each gateway as the mons report it, such as CREATED or AVAILABLE.
	Gateways map[string]string `json:"gateways,omitempty"`
}

// Resolved returns the ports that the gateways use.
func (p NVMeOFPorts) Resolved() NVMeOFPorts {
	gateway := cmp.Or(p.GatewayPort, 5500)
	return NVMeOFPorts{
		IOPort: cmp.Or(p.IOPort, 4420), GatewayPort: gateway, MonitorPort: gateway - 1,
		DiscoveryPort: cmp.Or(p.DiscoveryPort, 8009),
	}
}

// Common returns the status fields that every kind has.
func (g *CephNVMeOFGateway) Common() *CommonStatus { return &g.Status.CommonStatus }

// Unhonoured lists the unsupported fields that are set.
func (g *CephNVMeOFGateway) Unhonoured() []Unhonoured {
	found := FindUnhonoured(NVMeOFRules(), &g.Spec)
	if set, used := g.Spec.Ports.MonitorPort, g.Spec.Ports.Resolved().MonitorPort; set != 0 && set != used {
		found = append(found, Unhonoured{Field: "spec.ports.monitorPort", Support: Ignored,
			Hint: fmt.Sprintf("a gateway always uses the port below gatewayPort, which is %d", used)})
	}
	for _, own := range [][3]string{
		{"gateway", "name", "the name is that of the gateway's Service"}, {"gateway", "group", "set spec.group"},
		{"gateway", "port", "set spec.ports.gatewayPort"}, {"discovery", "port", "set spec.ports.discoveryPort"},
		{"ceph", "pool", "set spec.pool"}, {"ceph", "id", "each gateway has its own Ceph user"},
		{"ceph", "config_file", "the operator writes that file"},
	} {
		if _, set := g.Spec.NVMeOFConfig[own[0]][own[1]]; set {
			option := "spec.nvmeofConfig." + own[0] + "." + own[1]
			found = append(found, Unhonoured{Field: option, Support: Ignored, Hint: own[2]})
		}
	}
	return found
}

var (
	gatewayWord   = regexp.MustCompile(`^[A-Za-z0-9_.][A-Za-z0-9_.-]*$`)
	gatewayOption = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]*$`)
)

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (g *CephNVMeOFGateway) Validate() field.ErrorList {
	const advice = "use only letters, digits, '_', '.' and '-'"
	s, at := &g.Spec, field.NewPath("spec")
	errs := slices.Concat(validateServiceName(g.Name, 63-len("rook-ceph-nvmeof--aa")), s.validate(at),
		validateCount(at.Child("instances"), s.Instances), validateMatch(at.Child("image"), s.Image, noWhiteSpace,
			"remove the white space"),
		validateMatch(at.Child("pool"), s.Pool, gatewayWord, advice),
		validateMatch(at.Child("group"), s.Group, gatewayWord, advice))
	for _, section := range sortedKeys(s.NVMeOFConfig) {
		for _, name := range append(sortedKeys(s.NVMeOFConfig[section]), section) {
			errs = append(errs, validateMatch(at.Child("nvmeofConfig").Key(section), name, gatewayOption,
				"write sections and options with letters, digits, '_' and '-'")...)
		}
	}
	p := s.Ports.Resolved()
	ports := []int32{0, p.IOPort, p.GatewayPort, p.MonitorPort, p.DiscoveryPort}
	if len(slices.Compact(slices.Sorted(slices.Values(ports)))) < len(ports) {
		errs = append(errs, field.Invalid(at.Child("ports"), fmt.Sprint(ports[1:]),
			"use four different ports, of which one is the port below gatewayPort"))
	}
	return errs
}

// validateNVMeOFUpdate refuses to change the pool or the group of gateways that the mons know.
func validateNVMeOFUpdate(old, g *CephNVMeOFGateway) field.ErrorList {
	if len(old.Status.Gateways) == 0 || (old.Spec.Pool == g.Spec.Pool && old.Spec.Group == g.Spec.Group) {
		return nil
	}
	return field.ErrorList{field.Forbidden(field.NewPath("spec"), fmt.Sprintf("the gateways' subsystems are stored "+
		"under the pool %s and the group %s; restore both, or create another resource", old.Spec.Pool, old.Spec.Group))}
}

// Warnings lists the settings that are valid but probably mistakes.
func (*CephNVMeOFGateway) Warnings() []string { return nil }

// NVMeOFRules returns the support level of every field of a CephNVMeOFGateway.
func NVMeOFRules() []FieldRule {
	return slices.Concat(FilesystemMirrorRules(), probeRules("livenessProbe"), honoured(
		"instances", "pool", "group", "image", "configMapRef", "nvmeofConfig", "hostNetwork", "ports"))
}
