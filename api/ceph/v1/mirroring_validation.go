package v1

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

var (
	absolutePath = regexp.MustCompile(`^/`)
	rbdInterval  = regexp.MustCompile(`^[1-9]\d{0,5}[dhm]?$`)
	fsInterval   = regexp.MustCompile(`^[1-9]\d{0,5}[mhdwMyY]$`)
	// Ceph's own command puts the period before the count, so manifests use both forms.
	periodFirst = regexp.MustCompile(`^([nmhdwMyY])\s+(\d+)$`)
	retention   = regexp.MustCompile(`^(\d{1,6}[nmhdwMyY])+$`)
)

// Names returns the names of the peers' Secrets. p may be nil.
func (p *MirrorPeers) Names() []string { return ptr.Deref(p, MirrorPeers{}).SecretNames }

// Normal returns a filesystem's schedule in the form that Ceph reports.
func (s SnapshotSchedule) Normal() SnapshotSchedule {
	s.Path = path.Clean(cmp.Or(s.Path, "/"))
	return s
}

// Normal returns the retention in the form that Ceph reports.
func (r SnapshotRetention) Normal() SnapshotRetention {
	countFirst := periodFirst.ReplaceAllString(strings.TrimSpace(r.Duration), "${2}${1}")
	return SnapshotRetention{Path: path.Clean(cmp.Or(r.Path, "/")), Duration: countFirst}
}

func (m *MirroringSpec) validate(at *field.Path, erasureCoded bool) field.ErrorList {
	switch {
	case !m.Enabled:
		return nil
	case erasureCoded:
		return field.ErrorList{field.Forbidden(at.Child("enabled"),
			"an erasure-coded pool cannot be mirrored; mirror the replicated pool that contains the images")}
	case m.Mode == "":
		return field.ErrorList{field.Required(at.Child("mode"), "use image to mirror selected images, or pool for all")}
	}
	return slices.Concat(validateRBDSchedules(at, m.SnapshotSchedules), m.Peers.validate(at.Child("peers")))
}

func validateRBDSchedules(at *field.Path, schedules []SnapshotSchedule) (errs field.ErrorList) {
	for i, s := range schedules {
		errs = append(errs, validateMatch(at.Child("snapshotSchedules").Index(i).Child("interval"), s.Interval, rbdInterval,
			"write days, hours or minutes, such as 1d, 4h or 30m")...)
	}
	return errs
}

func (p *MirrorPeers) validate(at *field.Path) field.ErrorList {
	if i := slices.Index(p.Names(), ""); i >= 0 {
		return field.ErrorList{field.Required(at.Child("secretNames").Index(i), "name the Secret with the peer's token")}
	}
	return nil
}

func (m *FSMirroringSpec) validate(at *field.Path) field.ErrorList {
	if !m.Enabled {
		return nil
	}
	errs := m.Peers.validate(at.Child("peers"))
	if n := len(m.Peers.Names()); n > 1 {
		errs = append(errs, field.Invalid(at.Child("peers", "secretNames"), n,
			"Ceph mirrors a filesystem to only one peer; keep one name"))
	}
	for i, s := range m.SnapshotSchedules {
		at := at.Child("snapshotSchedules").Index(i)
		errs = slices.Concat(errs, validateMatch(at.Child("path"), s.Normal().Path, absolutePath, "start the path with /"),
			validateMatch(at.Child("interval"), s.Interval, fsInterval, "write a number and its unit, such as 4h, 1d or 1w"))
	}
	for i, r := range m.SnapshotRetention {
		at := at.Child("snapshotRetention").Index(i)
		errs = append(errs, validateMatch(at.Child("path"), r.Normal().Path, absolutePath, "start the path with /")...)
		if !retention.MatchString(r.Normal().Duration) {
			errs = append(errs, field.Invalid(at.Child("duration"), r.Duration,
				"write counts with their periods, such as 24h7d"))
		}
	}
	return errs
}
