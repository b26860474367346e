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

// Sizing says how much each daemon may use.
type Sizing struct {
	// Resources go to each daemon's container.
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`
	// ResourceProfile embedded trades speed for memory. A Cluster that sets none is embedded if it requests under 2Gi or is limited to under 8Gi.
	ResourceProfile ResourceProfile `json:"resourceProfile,omitempty"`
	// ChunkCacheSize lowers the size of each daemon's cache.
	ChunkCacheSize resource.Quantity `json:"chunkCacheSize,omitzero"`
}

// floor is the least memory that a target may request, or be limited to.
type floor struct {
	name                  string
	given                 *resource.Quantity
	performance, embedded resource.Quantity
}

func (s *Sizing) floors() []floor {
	return []floor{
		{"requests", s.Resources.Requests.Memory(), resource.MustParse("2Gi"), resource.MustParse("256Mi")},
		{"limits", s.Resources.Limits.Memory(), resource.MustParse("8Gi"), resource.MustParse("1Gi")},
	}
}

func (f floor) below(least resource.Quantity) bool {
	return !f.given.IsZero() && f.given.Cmp(least) < 0
}

// Embedded reports whether the cluster runs under the embedded profile.
func (s *ClusterSpec) Embedded() bool {
	return s.ResourceProfile == ProfileEmbedded ||
		(s.ResourceProfile == "" && slices.ContainsFunc(s.floors(), func(f floor) bool { return f.below(f.performance) }))
}

func (s *ClusterSpec) validateMemory(at *field.Path) (errs field.ErrorList) {
	for _, f := range s.floors() {
		least, mend := f.performance, ", or set resourceProfile to embedded"
		if s.Embedded() {
			least, mend = f.embedded, ""
		}
		if f.below(least) {
			errs = append(errs, field.Invalid(at.Child("resources", f.name, "memory"), f.given.String(), "a target needs more; give at least "+least.String()+mend))
		}
	}
	return errs
}

func (s *Sizing) validate(at *field.Path) (errs field.ErrorList) {
	errs = notNegative(at.Child("chunkCacheSize"), s.ChunkCacheSize)
	for _, name := range slices.Sorted(maps.Keys(s.Resources.Requests)) {
		if limit, set := s.Resources.Limits[name]; set && limit.Cmp(s.Resources.Requests[name]) < 0 {
			errs = append(errs, field.Invalid(at.Child("resources", "limits", string(name)), limit.String(), "it is below the request; raise it"))
		}
	}
	return errs
}

func notNegative(at *field.Path, q resource.Quantity) field.ErrorList {
	if q.Sign() < 0 {
		return field.ErrorList{field.Invalid(at, q.String(), "give a size above 0, or leave it out")}
	}
	return nil
}
