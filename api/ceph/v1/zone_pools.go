package v1

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// ZonePools is what a CephObjectZone, or a CephObjectStore with a zone of its own, says about the zone's pools.
// +kubebuilder:object:generate=false
type ZonePools struct {
	// Zone is the zone's name, which starts the names of its pools and RADOS namespaces.
	Zone           string
	Metadata, Data *PoolSpec
	Shared         *SharedPoolsSpec
}

// Default returns the placement that is marked as the default, or nil.
func (s *SharedPoolsSpec) Default() *PoolPlacement {
	if i := slices.IndexFunc(s.PoolPlacements, func(p PoolPlacement) bool { return p.Default }); i >= 0 {
		return &s.PoolPlacements[i]
	}
	return nil
}

func (z ZonePools) validate(at *field.Path) (errs field.ErrorList) {
	shared, in := z.Shared, at.Child("sharedPools")
	switch own := z.Metadata.IsSet() || z.Data.IsSet(); {
	case own && (shared.MetadataPoolName != "" || shared.DataPoolName != ""):
		errs = append(errs, field.Forbidden(in,
			"use either metadataPool and dataPool, or shared pools; remove one of the two pairs"))
	case own:
		errs = slices.Concat(z.Metadata.validateMetadataPool(at.Child("metadataPool")),
			z.Data.validate(at.Child("dataPool")))
	case (shared.MetadataPoolName == "") != (shared.DataPoolName == ""):
		errs = append(errs, field.Required(in, "set both metadataPoolName and dataPoolName"))
	}
	for i, p := range shared.PoolPlacements {
		at := in.Child("poolPlacements").Index(i)
		switch earlier := shared.PoolPlacements[:i]; {
		case slices.ContainsFunc(earlier, func(other PoolPlacement) bool { return other.Name == p.Name }):
			errs = append(errs, field.Invalid(at.Child("name"), p.Name, "another placement has this name; rename one"))
		case p.Default && slices.ContainsFunc(earlier, func(other PoolPlacement) bool { return other.Default }):
			errs = append(errs, field.Invalid(at.Child("default"), true, "another placement is the default; keep only one"))
		case p.Name == DefaultPlacement && !p.Default:
			errs = append(errs, field.Invalid(at.Child("name"), p.Name,
				"this name is reserved for the default placement; choose another name, or set default to true"))
		}
		classes := []string{"STANDARD"}
		for j, class := range p.StorageClasses {
			if slices.Contains(classes, class.Name) {
				errs = append(errs, field.Invalid(at.Child("storageClasses").Index(j).Child("name"), class.Name,
					"the placement already has this storage class; choose another name"))
			}
			classes = append(classes, class.Name)
		}
	}
	return errs
}

func (z ZonePools) warnings() []string {
	return slices.Concat(z.Metadata.warnings("spec.metadataPool"), z.Data.warnings("spec.dataPool"))
}
