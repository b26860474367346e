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

// Members maps each OSD that can store a replica under this placement to its failure domain.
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

// Domains counts the failure domains that can store a replica under this placement.
func (m *CrushMap) Domains(s Spread) int {
	return len(slices.Compact(slices.Sorted(maps.Values(m.Members(s)))))
}

// Seat is an OSD's weight and location in the CRUSH hierarchy.
type Seat struct {
	Weight int64
	// Above names the buckets that contain the OSD, by bucket type.
	Above map[string]string
}

// Seats maps each OSD in the hierarchy to its weight and location.
func (m *CrushMap) Seats() map[int]Seat {
	parents, seats := map[int]*Bucket{}, map[int]Seat{}
	for i := range m.Buckets {
		// Skip the shadow buckets, which Ceph keeps for each device class.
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

// FailureDomains maps each OSD to the group of OSDs that may stop together, such as "zone z1". The group is the OSD's
// bucket at the lowest level that any pool uses. It is at least a host, because a drain stops a whole host.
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
