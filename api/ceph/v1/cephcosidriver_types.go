package v1

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephcosidriver,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephcosidrivers,verbs=create;update;delete,versions=v1,name=cephcosidriver.ceph.rookery.io,admissionReviewVersions=v1

// CephCOSIDriver runs Ceph's driver for the Container Object Storage Interface (COSI).
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cephcosi
type CephCOSIDriver struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +nullable
	Spec COSIDriverSpec `json:"spec,omitzero"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status CommonStatus `json:"status,omitzero"`
}

// CephCOSIDriverList is a list of CephCOSIDriver resources.
// +kubebuilder:object:root=true
type CephCOSIDriverList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephCOSIDriver `json:"items"`
}

// COSIDriverSpec is the desired state of the driver.
type COSIDriverSpec struct {
	// DeploymentStrategy says when the driver runs: Never, Always, or Auto for while a store exists. Default: Never.
	DeploymentStrategy COSIStrategy `json:"deploymentStrategy,omitempty"`
	// Image is the driver's image.
	Image string `json:"image,omitempty"`
	// ObjectProvisionerImage is the image of COSI's sidecar.
	ObjectProvisionerImage string `json:"objectProvisionerImage,omitempty"`
	// +nullable
	Placement Placement `json:"placement,omitzero"`
	// Resources applies to the driver's container.
	// +nullable
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`
}

// COSIStrategy says when the COSI driver runs.
// +kubebuilder:validation:Enum=Never;Auto;Always
type COSIStrategy string

// The strategies.
const (
	COSINever  COSIStrategy = "Never"
	COSIAuto   COSIStrategy = "Auto"
	COSIAlways COSIStrategy = "Always"
)

// Common returns the status fields that every kind has.
func (d *CephCOSIDriver) Common() *CommonStatus { return &d.Status }

// Unhonoured lists the unsupported fields that are set.
func (d *CephCOSIDriver) Unhonoured() []Unhonoured { return FindUnhonoured(COSIDriverRules(), &d.Spec) }

// Warnings lists the settings that are valid but probably mistakes.
func (*CephCOSIDriver) Warnings() []string { return nil }

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (d *CephCOSIDriver) Validate() field.ErrorList {
	at := field.NewPath("spec", "resources")
	return slices.Concat(validateLabelName(d.Name), validateResources(at, d.Spec.Resources))
}

// COSIDriverRules returns the support level of every field of a CephCOSIDriver.
func COSIDriverRules() []FieldRule {
	return honoured("deploymentStrategy", "image", "objectProvisionerImage", "placement", "resources")
}
