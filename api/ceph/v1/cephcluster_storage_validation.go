package v1

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// These limits are far above real use. They bound the work and the objects that one resource can cause.
const (
	maxListed  = 5000
	maxSetName = 48
)

func validateMaxItems(at *field.Path, n int) field.ErrorList {
	if n > maxListed {
		return field.ErrorList{field.TooMany(at, n, maxListed)}
	}
	return nil
}

func (s *DeviceSet) validate(at *field.Path) field.ErrorList {
	errs := slices.Concat(validateMaxItems(at.Child("count"), int(s.Count)), s.Config.validate(at.Child("config")),
		validateResources(at.Child("resources"), s.Resources))
	if len(s.Name) > maxSetName || len(validation.IsDNS1123Subdomain(s.Name)) > 0 {
		errs = append(errs, field.Invalid(at.Child("name"), s.Name,
			fmt.Sprintf("the name is part of each PVC's name; use up to %d lower-case letters, digits and hyphens", maxSetName)))
	}
	at, templates := at.Child("volumeClaimTemplates"), s.Templates()
	roles, known := sortedKeys(templates), []string{VolumeData, VolumeMetadata, VolumeWAL}
	unknown := slices.ContainsFunc(roles, func(role string) bool { return !slices.Contains(known, role) })
	if templates[VolumeData] == nil || unknown || len(roles) < len(s.VolumeClaimTemplates) {
		return append(errs, field.Invalid(at, strings.Join(roles, ", "),
			"name one template data, and at most one each metadata and wal"))
	}
	return append(errs, validateOSDTemplates(at, s.VolumeClaimTemplates)...)
}

func validateOSDTemplates(at *field.Path, templates []VolumeClaimTemplate) (errs field.ErrorList) {
	for i, t := range templates {
		spec, classAt := at.Index(i).Child("spec"), at.Index(i).Child("metadata", "annotations", AnnotationDeviceClass)
		if mode := ptr.Deref(t.Spec.VolumeMode, corev1.PersistentVolumeBlock); mode != corev1.PersistentVolumeBlock {
			errs = append(errs, field.Invalid(spec.Child("volumeMode"), mode, "an OSD needs a raw device; use Block"))
		}
		if t.Spec.Resources.Requests.Storage().Sign() <= 0 {
			errs = append(errs, field.Required(spec.Child("resources", "requests", "storage"), "set the size of the PVC"))
		}
		errs = append(errs, validateCrushName(classAt, t.Metadata.Annotations[AnnotationDeviceClass])...)
	}
	return errs
}

func (s *StorageSpec) validate(at *field.Path) field.ErrorList {
	if errs := slices.Concat(validateMaxItems(at.Child("nodes"), len(s.Nodes)),
		validateMaxItems(at.Child("storageClassDeviceSets"), len(s.StorageClassDeviceSets)),
		validateMaxItems(at.Child("removals"), len(s.Removals))); len(errs) > 0 {
		return errs
	}
	errs := slices.Concat(s.Selection.validate(at), s.Config.validate(at.Child("config")))
	seen := map[string]bool{}
	for i, node := range s.Nodes {
		at := at.Child("nodes").Index(i)
		switch {
		case node.Name == "":
			errs = append(errs, field.Required(at.Child("name"), "use the node's kubernetes.io/hostname label"))
		case seen[node.Name]:
			errs = append(errs, field.Invalid(at.Child("name"), node.Name, "the node is listed twice; merge the two entries"))
		}
		seen[node.Name] = true
		errs = slices.Concat(errs, node.validate(at), node.Config.validate(at.Child("config")),
			validateResources(at.Child("resources"), node.Resources))
	}
	for i := range s.StorageClassDeviceSets {
		set, at := &s.StorageClassDeviceSets[i], at.Child("storageClassDeviceSets").Index(i)
		if slices.ContainsFunc(s.StorageClassDeviceSets[:i], func(other DeviceSet) bool { return other.Name == set.Name }) {
			errs = append(errs, field.Invalid(at.Child("name"), set.Name, "another device set has this name; rename one"))
		}
		errs = append(errs, set.validate(at)...)
	}
	for i, removal := range s.Removals {
		errs = append(errs, removal.validate(at.Child("removals").Index(i))...)
	}
	return errs
}

func (r *OSDRemoval) validate(at *field.Path) (errs field.ErrorList) {
	if r.OSD == nil && r.Node == "" && len(r.UUIDs) == 0 {
		errs = append(errs, field.Required(at, "set osd, node or uuids"))
	}
	for i, id := range r.UUIDs {
		if uuid.Validate(strings.TrimSpace(id)) != nil {
			errs = append(errs, field.Invalid(at.Child("uuids").Index(i), id,
				"copy the OSD's uuid from status.storage.nodes or `ceph osd dump`"))
		}
	}
	return errs
}

func (s *Selection) validate(at *field.Path) field.ErrorList {
	errs := slices.Concat(
		validateMaxItems(at.Child("devices"), len(s.Devices)),
		validateRegexp(at.Child("deviceFilter"), s.DeviceFilter, "^sd[b-d]$"),
		validateRegexp(at.Child("devicePathFilter"), s.DevicePathFilter, "^sd[b-d]$"))
	for i, device := range s.Devices {
		at := at.Child("devices").Index(i)
		name := strings.TrimSpace(device.Name + device.FullPath)
		errs = append(errs, validateRequired(at.Child("name"), name, "name the device, such as sdb")...)
		errs = append(errs, device.Config.validate(at.Child("config"))...)
	}
	return errs
}

func (c OSDConfig) validate(at *field.Path) field.ErrorList {
	return slices.Concat(
		validateCrushName(at.Child(OSDConfigDeviceClass), c[OSDConfigDeviceClass]),
		validateCrushName(at.Child(OSDConfigCrushRoot), c[OSDConfigCrushRoot]))
}

func (s *StorageSpec) warnings(at *field.Path) []string {
	warnings := s.Selection.warnings(at)
	if s.UseAllNodes && len(s.Nodes) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s is ignored while useAllNodes is true; "+
			"set useAllNodes to false to use the list", at.Child("nodes")))
	}
	near, backfill := ptr.Deref(s.NearFullRatio, 0.85), ptr.Deref(s.BackfillFullRatio, 0.9)
	if full := ptr.Deref(s.FullRatio, 0.95); near > backfill || backfill > full {
		warnings = append(warnings, fmt.Sprintf("%s: Ceph reports HEALTH_ERR unless nearFullRatio (%g), "+
			"backfillFullRatio (%g) and fullRatio (%g) increase in that order", at, near, backfill, full))
	}
	for i, node := range s.Nodes {
		warnings = append(warnings, node.warnings(at.Child("nodes").Index(i))...)
	}
	return warnings
}

func (s *Selection) warnings(at *field.Path) (warnings []string) {
	for i, device := range s.Devices {
		if name := cmp.Or(device.FullPath, device.Name); strings.ContainsAny(name, `^$*?[]|(){}`) {
			warnings = append(warnings, fmt.Sprintf("%s: %q is treated as a name; for a pattern, use deviceFilter",
				at.Child("devices").Index(i), name))
		}
	}
	return warnings
}

// TemplateProblem says why a template under a node cannot be used for an OSD, or "".
func (t *VolumeClaimTemplate) TemplateProblem() string {
	if errs := validateOSDTemplates(field.NewPath("volumeClaimTemplates"), []VolumeClaimTemplate{*t}); len(errs) > 0 {
		return strings.TrimPrefix(errs[0].Field, "volumeClaimTemplates[0].") + " of its template: " + errs[0].Detail
	}
	return ""
}
