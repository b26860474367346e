package v1

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephnfs,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephnfses,verbs=create;update;delete,versions=v1,name=cephnfs.ceph.rookery.io,admissionReviewVersions=v1

// CephNFS is a group of NFS-Ganesha servers, in the CephCluster of its namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=nfs,path=cephnfses
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephNFS struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec NFSSpec `json:"spec"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status DaemonsStatus `json:"status,omitzero"`
}

// CephNFSList is a list of CephNFS resources.
// +kubebuilder:object:root=true
type CephNFSList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephNFS `json:"items"`
}

// NFSSpec is the group that the user asks for.
type NFSSpec struct {
	Server NFSServerSpec `json:"server"`
	// RADOS is for older manifests. The configuration is always in the pool .nfs, under the resource's name.
	// +nullable
	RADOS NFSRADOSSpec `json:"rados,omitzero"`
	// +nullable
	Security NFSSecuritySpec `json:"security,omitzero"`
}

// NFSServerSpec describes the servers.
type NFSServerSpec struct {
	PodSettings `json:",inline"`

	// Active is the number of servers. Each has a Service, and its clients stay with it.
	Active int32 `json:"active"`
	// Port is where the servers and their Services listen; 2049 if not set.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`
	// LogLevel is one of Ganesha's, such as NIV_DEBUG; NIV_INFO if empty.
	LogLevel string `json:"logLevel,omitempty"`
	// Image has Ganesha and Ceph's client tools; the cluster's image if empty.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1572864
	Image string `json:"image,omitempty"`
	// +kubebuilder:validation:Enum=IfNotPresent;Always;Never;""
	ImagePullPolicy corev1.PullPolicy `json:"imagePullPolicy,omitempty"`
	// HostNetwork serves on the nodes' own addresses.
	// +nullable
	HostNetwork   *bool     `json:"hostNetwork,omitempty"`
	LivenessProbe ProbeSpec `json:"livenessProbe,omitzero"`
}

// NFSRADOSSpec says where older releases kept the configuration.
type NFSRADOSSpec struct {
	Pool      string `json:"pool,omitempty"`
	Namespace string `json:"namespace,omitempty"`
}

// NFSSecuritySpec authenticates clients and looks their users up.
type NFSSecuritySpec struct {
	// +nullable
	Kerberos *KerberosSpec `json:"kerberos,omitempty"`
	// +nullable
	SSSD *SSSDSpec `json:"sssd,omitempty"`
}

// KerberosSpec makes the servers a Kerberos service.
type KerberosSpec struct {
	// PrincipalName is the first part of the service's principal.
	// +kubebuilder:default=nfs
	PrincipalName string `json:"principalName,omitempty"`
	// DomainName is the domain whose users are mapped to ids.
	DomainName  string       `json:"domainName,omitempty"`
	ConfigFiles MountedFiles `json:"configFiles,omitzero"`
	KeytabFile  MountedFiles `json:"keytabFile,omitzero"`
}

// MountedFiles come from a volume.
type MountedFiles struct {
	VolumeSource *FileSource `json:"volumeSource,omitempty"`
}

// SSSDSpec looks users up in a directory.
type SSSDSpec struct {
	Sidecar *SSSDSidecar `json:"sidecar,omitempty"`
}

// SSSDSidecar runs SSSD beside each server.
type SSSDSidecar struct {
	// +kubebuilder:validation:MinLength=1
	Image           string                      `json:"image"`
	SSSDConfigFile  MountedFiles                `json:"sssdConfigFile,omitzero"`
	AdditionalFiles []ExtraMount                `json:"additionalFiles,omitempty"`
	Resources       corev1.ResourceRequirements `json:"resources,omitzero"`
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10
	DebugLevel int32 `json:"debugLevel,omitempty"`
}

// Common gives access to the status fields that every kind has.
func (n *CephNFS) Common() *CommonStatus { return &n.Status.CommonStatus }

// Unhonoured lists the fields that are set and not carried out.
func (n *CephNFS) Unhonoured() []Unhonoured { return FindUnhonoured(NFSRules(), &n.Spec) }

// Validate finds what cannot work or would harm data. The webhook and the reconciler both run it.
func (n *CephNFS) Validate() field.ErrorList {
	s, at := &n.Spec.Server, field.NewPath("spec", "server")
	errs := slices.Concat(validateServiceName(n.Name, 63-len("rook-ceph-nfs--aa")), s.validate(at), validateCount(at.Child("active"), s.Active))
	levels := strings.Fields("NIV_NULL NIV_FATAL NIV_MAJ NIV_CRIT NIV_WARN NIV_EVENT NIV_INFO NIV_DEBUG NIV_MID_DEBUG NIV_FULL_DEBUG NB_LOG_LEVEL")
	if s.LogLevel != "" && !slices.Contains(levels, strings.ToUpper(s.LogLevel)) {
		errs = append(errs, field.NotSupported(at.Child("logLevel"), s.LogLevel, levels))
	}
	return errs
}

// Warnings finds what works, but probably not as the user means it.
func (*CephNFS) Warnings() []string { return nil }

// NFSRules gives the support of every field of a CephNFS.
func NFSRules() []FieldRule {
	return slices.Concat(
		podRules("server"), probeRules("server.livenessProbe"),
		under("server", rulesFor(Honoured, "active", "port", "hostNetwork", "logLevel", "image", "imagePullPolicy")),
		rulesFor(Ignored, "rados.namespace"), rulesFor(HoldsAll, "security"),
		[]FieldRule{{Path: "rados.pool", Support: Ignored, Same: []string{".nfs"}}},
	)
}
