package v1

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var externalMonID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]*$`)

func (s *ClusterSpec) validateMons(at *field.Path) (errs field.ErrorList) {
	if s.Network.OnHost() && s.Mon.AllowMultiplePerNode && s.MonCount() > 1 {
		errs = append(errs, field.Invalid(at.Child("allowMultiplePerNode"), true,
			"mons on the host network cannot share a node, because they use the same ports; set this field to false"))
	}
	if label := s.Mon.FailureDomainLabel; label != "" {
		errs = append(errs, metavalidation.ValidateLabelName(label, at.Child("failureDomainLabel"))...)
	}
	if s.Mon.IsStretched() {
		errs = append(errs, s.validateStretch(at)...)
	} else if zones := len(s.Mon.Zones); zones > 0 && zones < s.MonCount() {
		errs = append(errs, field.Invalid(at.Child("zones"), zones,
			fmt.Sprintf("each of the %d mons needs a zone of its own; list more zones or lower mon.count", s.MonCount())))
	}
	for i, id := range s.Mon.ExternalMonIDs {
		errs = append(errs, validateMatch(at.Child("externalMonIDs").Index(i), id, externalMonID,
			"use the mon's name in `ceph mon dump`, without the prefix mon.")...)
	}
	if s.Mon.FloatingMon != nil && (s.Network.OnHost() || s.Mon.IsStretched() || s.MonCount() < 3) {
		errs = append(errs, field.Forbidden(at.Child("floatingMon"), "a floating mon needs two other mons and the "+
			"address of a Service; use a mon.count of at least 3, without the host network and without stretchCluster"))
	}
	return errs
}

func (s *ClusterSpec) validateStretch(mon *field.Path) field.ErrorList {
	stretch, at := s.Mon.StretchCluster, mon.Child("stretchCluster")
	errs := metavalidation.ValidateLabelName(s.Mon.ZoneLabel(), at.Child("failureDomainLabel"))
	if count := s.MonCount(); count != 3 && count != 5 {
		errs = append(errs, field.Invalid(mon.Child("count"), count,
			"a stretch cluster has one mon in the arbiter zone and the same number in each data zone; use 5, or else 3"))
	}
	if len(stretch.Zones) != 3 || len(s.Mon.DataZones()) != 2 {
		errs = append(errs, field.Invalid(at.Child("zones"), len(stretch.Zones),
			"list three zones, and set arbiter to true on exactly one"))
	}
	for i, zone := range stretch.Zones {
		name := at.Child("zones").Index(i).Child("name")
		errs = append(errs, validateRequired(name, zone.Name, "use the value of the nodes' label "+s.Mon.ZoneLabel())...)
		if slices.ContainsFunc(stretch.Zones[:i], func(other MonZone) bool { return other.Name == zone.Name }) {
			errs = append(errs, field.Duplicate(name, zone.Name))
		}
	}
	types := strings.Fields("osd host chassis rack row pdu pod room datacenter zone region")
	if level := slices.Index(types, s.Mon.ZoneType()); level < 2 {
		errs = append(errs, field.Invalid(at.Child("failureDomainLabel"), s.Mon.ZoneLabel(),
			"use a label that places OSDs, such as topology.kubernetes.io/zone or topology.rook.io/datacenter"))
	} else if sub := stretch.SubFailureDomain; sub != "" && !slices.Contains(types[:level], sub) {
		errs = append(errs, field.NotSupported(at.Child("subFailureDomain"), sub, types[:level]))
	}
	return errs
}

// monsUseOnlyPVCs reports whether every zone has a PVC template for its mons.
func (s *ClusterSpec) monsUseOnlyPVCs() bool {
	zones := s.Mon.AllZones()
	return s.Mon.VolumeClaimTemplate != nil ||
		(len(zones) > 0 && !slices.ContainsFunc(zones, func(z MonZone) bool { return z.VolumeClaimTemplate == nil }))
}
