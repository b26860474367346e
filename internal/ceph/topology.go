package ceph

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// WeightUnit is a CRUSH weight of 1, which by convention is one TiB.
const WeightUnit = 1 << 16

// Members maps the OSDs that can take a copy under a spread to their failure domains.
func (m *CrushMap) Members(s Spread) map[int]string {
	root := m.Bucket(s.Root)
	if root == nil {
		return nil
	}
	buckets := make(map[int]*Bucket, len(m.Buckets))
	for i := range m.Buckets {
		buckets[m.Buckets[i].ID] = &m.Buckets[i]
	}
	classes, found := m.Classes(), map[int]string{}
	// domain is "" above the failure domain's level.
	var descend func(b *Bucket, domain string)
	descend = func(b *Bucket, domain string) {
		if b.Type == s.FailureDomain {
			domain = b.Name
		}
		for _, item := range b.Items {
			switch {
			case item.Weight == 0:
			case buckets[item.ID] != nil:
				descend(buckets[item.ID], domain)
			case cmp.Or(s.Class, classes[item.ID]) != classes[item.ID]:
			case s.FailureDomain == "osd":
				found[item.ID] = "osd." + strconv.Itoa(item.ID)
			case domain != "":
				found[item.ID] = domain
			}
		}
	}
	descend(root, "")
	return found
}

// Domains counts the failure domains that can take a copy under a spread.
func (m *CrushMap) Domains(s Spread) int {
	return len(slices.Compact(slices.Sorted(maps.Values(m.Members(s)))))
}

// Seat is where an OSD is in the hierarchy.
type Seat struct {
	Weight int64
	// Above names the buckets that hold it, by type.
	Above map[string]string
}

// Seats maps each OSD that is in the hierarchy to its place.
func (m *CrushMap) Seats() map[int]Seat {
	parents, seats := map[int]*Bucket{}, map[int]Seat{}
	for i := range m.Buckets {
		// Ceph keeps a shadow of each bucket for each device class.
		if b := &m.Buckets[i]; !strings.Contains(b.Name, "~") {
			for _, item := range b.Items {
				parents[item.ID] = b
				if item.ID >= 0 {
					seats[item.ID] = Seat{Weight: item.Weight, Above: map[string]string{}}
				}
			}
		}
	}
	for id, seat := range seats {
		for b := parents[id]; b != nil; b = parents[b.ID] {
			seat.Above[b.Type] = b.Name
		}
	}
	return seats
}

// FailureDomains maps each OSD to the group that it may stop with, as in "zone z1": its bucket at the narrowest
// level that any pool spreads over. That is never less than a host, which is what a drain takes away.
func (m *CrushMap) FailureDomains(pools []MappedPool) map[int]string {
	used := map[string]bool{}
	for _, p := range pools {
		for _, step := range cmp.Or(m.RuleByID(p.Rule), &Rule{}).Steps {
			used[step.Type] = true
		}
	}
	level := "host"
	if i := slices.IndexFunc(m.Types, func(t CrushType) bool { return used[t.Name] }); i > 0 {
		level = m.Types[i].Name
	}
	domains := map[int]string{}
	for id, seat := range m.Seats() {
		switch {
		case seat.Above[level] != "":
			domains[id] = level + " " + seat.Above[level]
		case seat.Above["host"] != "":
			domains[id] = "host " + seat.Above["host"]
		default:
			domains[id] = "osd." + strconv.Itoa(id)
		}
	}
	return domains
}
