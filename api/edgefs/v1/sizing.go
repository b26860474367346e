package v1

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// ResourceProfile is embedded or performance.
// +kubebuilder:validation:Enum="";embedded;performance
type ResourceProfile string

// The profiles.
const (
	ProfileEmbedded    ResourceProfile = "embedded"
	ProfilePerformance ResourceProfile = "performance"
)

// Sizing limits the resources that each daemon uses.
type Sizing struct {
	// Resources sets the requests and limits of each daemon's container.
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`
	// ResourceProfile is performance, or embedded to use less memory at lower speed. A Cluster defaults to embedded if its
	// memory request is under 2Gi or its limit is under 8Gi.
	ResourceProfile ResourceProfile `json:"resourceProfile,omitempty"`
	// ChunkCacheSize lowers the size of each daemon's cache, such as 1Gi. It cannot raise the size.
	ChunkCacheSize resource.Quantity `json:"chunkCacheSize,omitzero"`
}

// memoryMinimum is the smallest memory request or limit that a target may have, under each profile.
type memoryMinimum struct {
	name                  string
	given                 *resource.Quantity
	performance, embedded resource.Quantity
}

func (s *Sizing) memoryMinimums() []memoryMinimum {
	return []memoryMinimum{
		{"requests", s.Resources.Requests.Memory(), resource.MustParse("2Gi"), resource.MustParse("256Mi")},
		{"limits", s.Resources.Limits.Memory(), resource.MustParse("8Gi"), resource.MustParse("1Gi")},
	}
}

func (m memoryMinimum) below(minimum resource.Quantity) bool {
	return !m.given.IsZero() && m.given.Cmp(minimum) < 0
}

// Embedded reports whether the cluster runs under the embedded profile.
func (s *ClusterSpec) Embedded() bool {
	small := slices.ContainsFunc(s.memoryMinimums(), func(m memoryMinimum) bool { return m.below(m.performance) })
	return s.ResourceProfile == ProfileEmbedded || (s.ResourceProfile == "" && small)
}

func (s *ClusterSpec) validateMemory(at *field.Path) (errs field.ErrorList) {
	for _, m := range s.memoryMinimums() {
		minimum, advice := m.performance, ", or set resourceProfile to embedded"
		if s.Embedded() {
			minimum, advice = m.embedded, ""
		}
		if m.below(minimum) {
			errs = append(errs, field.Invalid(at.Child("resources", m.name, "memory"), m.given.String(),
				"a target needs more memory; use at least "+minimum.String()+advice))
		}
	}
	return errs
}

func (s *Sizing) validate(at *field.Path) (errs field.ErrorList) {
	errs = validateNotNegative(at.Child("chunkCacheSize"), s.ChunkCacheSize)
	for _, name := range slices.Sorted(maps.Keys(s.Resources.Requests)) {
		if limit, set := s.Resources.Limits[name]; set && limit.Cmp(s.Resources.Requests[name]) < 0 {
			errs = append(errs, field.Invalid(at.Child("resources", "limits", string(name)), limit.String(),
				"the limit is below the request; raise the limit"))
		}
	}
	return errs
}

func validateNotNegative(at *field.Path, q resource.Quantity) field.ErrorList {
	if q.Sign() < 0 {
		return field.ErrorList{field.Invalid(at, q.String(), "use a size above 0, or remove the field")}
	}
	return nil
}
