package v1

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephnfs,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephnfses,verbs=create;update;delete,versions=v1,name=cephnfs.ceph.rookery.io,admissionReviewVersions=v1

// CephNFS is a group of NFS-Ganesha servers. It belongs to the CephCluster in the same namespace.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=nfs,path=cephnfses
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephNFS struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   NFSSpec       `json:"spec"`
	Status DaemonsStatus `json:"status,omitzero"`
}

// CephNFSList is a list of CephNFS resources.
// +kubebuilder:object:root=true
type CephNFSList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephNFS `json:"items"`
}

// NFSSpec is the desired state of the NFS servers.
type NFSSpec struct {
	Server NFSServerSpec `json:"server"`
	// RADOS has no effect. The configuration is always in the pool .nfs, in a RADOS namespace with the resource's name.
	// +nullable
	RADOS NFSRADOSSpec `json:"rados,omitzero"`
	// +nullable
	Security NFSSecuritySpec `json:"security,omitzero"`
}

// NFSServerSpec configures the NFS servers.
type NFSServerSpec struct {
	PodSettings `json:",inline"`

	// Active is the number of servers, from 1 to 100. Each has a Service, and a client stays with one server.
	Active int32 `json:"active"`
	// Port is the port of the servers and their Services. Default: 2049.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`
	// LogLevel is an NFS-Ganesha log level, such as NIV_DEBUG. Default: NIV_INFO.
	LogLevel string `json:"logLevel,omitempty"`
	// Image must contain NFS-Ganesha and Ceph's client tools. Default: the cluster's image.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1572864
	Image string `json:"image,omitempty"`
	// +kubebuilder:validation:Enum=IfNotPresent;Always;Never;""
	ImagePullPolicy corev1.PullPolicy `json:"imagePullPolicy,omitempty"`
	// HostNetwork runs the servers on the host network if true, or the pod network if false. Default: as the cluster.
	// +nullable
	HostNetwork   *bool     `json:"hostNetwork,omitempty"`
	LivenessProbe ProbeSpec `json:"livenessProbe,omitzero"`
}

// NFSRADOSSpec says where older releases of Rook stored the configuration.
type NFSRADOSSpec struct {
	Pool      string `json:"pool,omitempty"`
	Namespace string `json:"namespace,omitempty"`
}

// NFSSecuritySpec authenticates clients and looks up their users.
type NFSSecuritySpec struct {
	// +nullable
	Kerberos *KerberosSpec `json:"kerberos,omitempty"`
	// +nullable
	SSSD *SSSDSpec `json:"sssd,omitempty"`
}

// KerberosSpec authenticates clients with Kerberos.
type KerberosSpec struct {
	// PrincipalName is the first part of the servers' principal, which is PRINCIPALNAME/NAMESPACE-NAME@REALM.
	// +kubebuilder:default=nfs
	PrincipalName string `json:"principalName,omitempty"`
	// DomainName is the domain whose users are mapped to ids.
	DomainName string `json:"domainName,omitempty"`
	// ConfigFiles contains files in the format of krb5.conf.
	ConfigFiles MountedFiles `json:"configFiles,omitzero"`
	// KeytabFile contains the file krb5.keytab, with the key of the servers' principal.
	KeytabFile MountedFiles `json:"keytabFile,omitzero"`
}

// MountedFiles names the volume that contains the files.
type MountedFiles struct {
	VolumeSource *FileSource `json:"volumeSource,omitempty"`
}

// SSSDSpec looks up users in a directory service with SSSD.
type SSSDSpec struct {
	Sidecar *SSSDSidecar `json:"sidecar,omitempty"`
}

// SSSDSidecar runs SSSD in each server's pod.
type SSSDSidecar struct {
	// +kubebuilder:validation:MinLength=1
	Image string `json:"image"`
	// SSSDConfigFile contains the file sssd.conf, with the mode 0600.
	SSSDConfigFile MountedFiles `json:"sssdConfigFile,omitzero"`
	// AdditionalFiles are mounted under /etc/sssd/rook-additional.
	AdditionalFiles []ExtraMount                `json:"additionalFiles,omitempty"`
	Resources       corev1.ResourceRequirements `json:"resources,omitzero"`
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10
	DebugLevel int32 `json:"debugLevel,omitempty"`
}

// Common returns the status fields that every kind has.
func (n *CephNFS) Common() *CommonStatus { return &n.Status.CommonStatus }

// Unhonoured lists the unsupported fields that are set.
func (n *CephNFS) Unhonoured() []Unhonoured { return FindUnhonoured(NFSRules(), &n.Spec) }

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (n *CephNFS) Validate() field.ErrorList {
	s, at := &n.Spec.Server, field.NewPath("spec", "server")
	errs := slices.Concat(validateServiceName(n.Name, 63-len("rook-ceph-nfs--aa")), s.validate(at),
		validateCount(at.Child("active"), s.Active))
	levels := strings.Fields("NIV_NULL NIV_FATAL NIV_MAJ NIV_CRIT NIV_WARN NIV_EVENT NIV_INFO NIV_DEBUG " +
		"NIV_MID_DEBUG NIV_FULL_DEBUG NB_LOG_LEVEL")
	if s.LogLevel != "" && !slices.Contains(levels, strings.ToUpper(s.LogLevel)) {
		errs = append(errs, field.NotSupported(at.Child("logLevel"), s.LogLevel, levels))
	}
	return append(errs, n.Spec.Security.validate(field.NewPath("spec", "security"))...)
}

// kerberosName matches the names that need no quoting in Ganesha's configuration or in idmapd.conf.
var kerberosName = regexp.MustCompile(`^[A-Za-z0-9_.-]*$`)

func (s *NFSSecuritySpec) validate(at *field.Path) (errs field.ErrorList) {
	if k, at := s.Kerberos, at.Child("kerberos"); k != nil {
		const advice = "use only letters, digits, '_', '.' and '-'"
		errs = slices.Concat(
			validateMatch(at.Child("principalName"), k.PrincipalName, kerberosName, advice+", without the host or the realm"),
			validateMatch(at.Child("domainName"), k.DomainName, kerberosName, advice),
			k.ConfigFiles.VolumeSource.validate(at.Child("configFiles", "volumeSource")),
			k.KeytabFile.VolumeSource.validate(at.Child("keytabFile", "volumeSource")))
	}
	if at := at.Child("sssd", "sidecar"); s.SSSD != nil && s.SSSD.Sidecar != nil {
		sidecar := s.SSSD.Sidecar
		errs = slices.Concat(errs, validateResources(at.Child("resources"), sidecar.Resources),
			sidecar.SSSDConfigFile.VolumeSource.validate(at.Child("sssdConfigFile", "volumeSource")),
			validateExtraMounts(at.Child("additionalFiles"), sidecar.AdditionalFiles, "/etc/sssd/rook-additional"))
	}
	return errs
}

// Warnings lists the settings that are valid but probably mistakes.
func (*CephNFS) Warnings() []string { return nil }

// NFSRules returns the support level of every field of a CephNFS.
func NFSRules() []FieldRule {
	return slices.Concat(
		podRules("server"), probeRules("server.livenessProbe"),
		under("server", honoured("active", "port", "hostNetwork", "logLevel", "image", "imagePullPolicy")),
		honoured("security"),
		because(rookIgnores, ignored("rados.namespace", "the RADOS namespace has the resource's name"),
			FieldRule{Path: "rados.pool", Support: Ignored, Same: []string{".nfs"}, Hint: "the pool is always .nfs"}),
	)
}
