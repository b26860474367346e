package v1

import (
	"net"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/rookery-io/rookery/api/common"
)

// +kubebuilder:webhook:path=/validate-edgefs-rook-io-v1-smb,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=edgefs.rook.io,resources=smbs,verbs=create;update;delete,versions=v1,name=smb.edgefs.rookery.io,admissionReviewVersions=v1

// SMB serves an EdgeFS service over SMB.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:path=smbs,singular=smb
// +kubebuilder:printcolumn:name="Instances",type=integer,JSONPath=`.spec.instances`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type SMB struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   SMBSpec       `json:"spec"`
	Status common.Status `json:"status,omitzero"`
}

// SMBList is a list of SMB resources.
// +kubebuilder:object:root=true
type SMBList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []SMB `json:"items"`
}

// SMBSpec is the desired state of the SMB service.
type SMBSpec struct {
	PodSpec `json:",inline"`
	// Instances is the number of pods.
	// +kubebuilder:validation:Minimum=1
	Instances int32 `json:"instances"`
	// RelaxedDirUpdates makes changes to directories faster, but other instances see the changes later.
	RelaxedDirUpdates bool `json:"relaxedDirUpdates,omitempty"`
	// ADS joins an Active Directory domain.
	ADS ADSSpec `json:"ads,omitzero"`
}

// ADSSpec describes an Active Directory domain.
type ADSSpec struct {
	// DomainName is the DNS name of the domain.
	DomainName string `json:"domainName,omitempty"`
	// DCName is the domain controller to contact first.
	DCName string `json:"dcName,omitempty"`
	// ServerName is this server's NetBIOS name.
	ServerName string `json:"serverName,omitempty"`
	// UserSecret names a Secret with the keys username and password.
	UserSecret string `json:"userSecret,omitempty"`
	// Nameservers lists up to three IP addresses of DNS servers, separated by commas.
	Nameservers string `json:"nameservers,omitempty"`
}

// Addresses returns the nameservers as a list.
func (a *ADSSpec) Addresses() []string {
	return strings.FieldsFunc(a.Nameservers, func(r rune) bool { return r == ',' || r == ' ' })
}

// Common returns the status.
func (s *SMB) Common() *common.Status { return &s.Status }

// Pods returns the pod settings that every service has.
func (s *SMB) Pods() *PodSpec { return &s.Spec.PodSpec }

// Validate lists the settings that cannot work.
func (s *SMB) Validate() field.ErrorList {
	errs, ads, at := validateService("SMB", s), &s.Spec.ADS, field.NewPath("spec", "ads")
	if *ads == (ADSSpec{}) {
		return errs
	}
	if len(validation.IsDNS1123Subdomain(strings.ToLower(ads.DomainName))) > 0 {
		errs = append(errs, field.Invalid(at.Child("domainName"), ads.DomainName, "use the domain's DNS name"))
	}
	if ads.UserSecret == "" {
		errs = append(errs, field.Required(at.Child("userSecret"), "name a Secret with the keys username and password"))
	}
	if list := ads.Addresses(); len(list) > 3 ||
		slices.ContainsFunc(list, func(ip string) bool { return net.ParseIP(ip) == nil }) {
		errs = append(errs, field.Invalid(at.Child("nameservers"), ads.Nameservers,
			"list up to three IP addresses, separated by commas"))
	}
	return append(errs, validateSecretName(at.Child("userSecret"), ads.UserSecret)...)
}

// Warnings lists the settings that are valid but probably mistakes.
func (*SMB) Warnings() []string { return nil }

// Unhonoured lists the unsupported fields that are set.
func (s *SMB) Unhonoured() []common.Unhonoured {
	ads := &s.Spec.ADS
	return unsupported(smbRules(), &s.Spec).with(ads.DomainName != "" && (ads.DCName == "" || ads.ServerName == ""),
		"ads", "EdgeFS joins a domain only if dcName and serverName are set too")
}

func smbRules() []common.FieldRule { return serviceRules("instances", "relaxedDirUpdates", "ads") }
