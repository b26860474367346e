package ceph

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
)

// CrushMap is the reply to `ceph osd crush dump`.
type CrushMap struct {
	Devices []CrushDevice `json:"devices"`
	Types   []Named       `json:"types"`
	Buckets []Bucket      `json:"buckets"`
	Rules   []Rule        `json:"rules"`
}

// CrushDevice is an OSD.
type CrushDevice struct {
	ID    int    `json:"id"`
	Class string `json:"class,omitempty"`
}

// Bucket is a host, rack, root or the like. Buckets have negative ids.
type Bucket struct {
	ID    int          `json:"id"`
	Name  string       `json:"name"`
	Type  string       `json:"type_name"`
	Items []BucketItem `json:"items"`
}

// BucketItem is a bucket's child.
type BucketItem struct {
	ID     int   `json:"id"`
	Weight int64 `json:"weight"`
}

// Rule says how a pool's data is placed.
type Rule struct {
	ID    int        `json:"rule_id"`
	Name  string     `json:"rule_name"`
	Type  int        `json:"type"`
	Steps []RuleStep `json:"steps"`
}

// RuleStep is one instruction of a rule.
type RuleStep struct {
	Op   string `json:"op"`
	Item string `json:"item_name,omitempty"`
	Type string `json:"type,omitempty"`
	// Count is how many buckets a step chooses. Zero means as many as the pool's size.
	Count int `json:"num,omitempty"`
}

// Bucket finds a bucket by name.
func (m *CrushMap) Bucket(name string) *Bucket {
	return first(m.Buckets, func(b Bucket) bool { return b.Name == name })
}

// Rule finds a rule by name.
func (m *CrushMap) Rule(name string) *Rule {
	return first(m.Rules, func(r Rule) bool { return r.Name == name })
}

// RuleByID finds a rule by its number.
func (m *CrushMap) RuleByID(id int) *Rule {
	return first(m.Rules, func(r Rule) bool { return r.ID == id })
}

// Classes maps each OSD to its device class.
func (m *CrushMap) Classes() map[int]string {
	classes := make(map[int]string, len(m.Devices))
	for _, d := range m.Devices {
		classes[d.ID] = d.Class
	}
	return classes
}

// CrushMap reads the hierarchy and the rules. Callers share the map until its version changes, and must not change it.
func (c *Client) CrushMap(ctx context.Context) (*CrushMap, error) {
	_, m, err := c.OSDAndCrushMaps(ctx)
	return m, err
}

// OSDAndCrushMaps is OSDMap and CrushMap in one.
func (c *Client) OSDAndCrushMaps(ctx context.Context) (osds *OSDMap, crush *CrushMap, err error) {
	if osds, err = c.OSDMap(ctx); err == nil {
		crush, err = c.crushMap.get(ctx, osds.CrushVersion, func() (*CrushMap, error) {
			return ask[*CrushMap](ctx, c.mon, Command{Prefix: "osd crush dump"})
		})
	}
	return osds, cmp.Or(crush, &CrushMap{}), err
}

// AddBucket adds an empty bucket with no parent.
func (c *Client) AddBucket(ctx context.Context, name, bucketType string) error {
	return c.do(ctx, Command{Prefix: "osd crush add-bucket", Name: name, Type: bucketType})
}

// RenameBucket keeps the bucket's id, so no data moves.
func (c *Client) RenameBucket(ctx context.Context, from, to string) error {
	return c.do(ctx, Command{Prefix: "osd crush rename-bucket", Source: from, Destination: to})
}

// CreateReplicatedRule adds a rule for replicated pools. An existing rule of that name is not changed.
func (c *Client) CreateReplicatedRule(ctx context.Context, name string, s Placement) error {
	if !s.IsSimple() {
		return c.insertRule(ctx, name, s.steps())
	}
	const prefix = "osd crush rule create-replicated"
	return c.do(ctx, Command{Prefix: prefix, Name: name, Root: s.Root, Type: s.FailureDomain, Class: s.Class})
}

// RemoveRule deletes a rule. Ceph refuses while a pool uses it.
func (c *Client) RemoveRule(ctx context.Context, name string) error {
	return c.do(ctx, Command{Prefix: "osd crush rule rm", Name: name})
}

func first[T any](items []T, match func(T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return &items[i]
	}
	return nil
}

// WeightUnit is a CRUSH weight of 1, which by convention is one TiB.
const WeightUnit = 1 << 16

// OSDLocation is an OSD's weight and location in the CRUSH hierarchy.
type OSDLocation struct {
	Weight int64
	// Buckets names the buckets that contain the OSD, by bucket type. The OSDs of one bucket share the map.
	Buckets map[string]string
}

// OSDLocations maps each OSD in the hierarchy to its weight and location.
func (m *CrushMap) OSDLocations() map[int]OSDLocation {
	parents, locations := make(map[int]*Bucket, len(m.Devices)), make(map[int]OSDLocation, len(m.Devices))
	for i := range m.Buckets {
		// Skip the shadow buckets, which Ceph keeps for each device class.
		if b := &m.Buckets[i]; !strings.Contains(b.Name, "~") {
			for _, item := range b.Items {
				parents[item.ID] = b
			}
		}
	}
	for i := range m.Buckets {
		own, names := &m.Buckets[i], map[string]string{}
		for b := own; b != nil; b = parents[b.ID] {
			names[b.Type] = b.Name
		}
		for _, item := range own.Items {
			if item.ID >= 0 && parents[item.ID] == own {
				locations[item.ID] = OSDLocation{Weight: item.Weight, Buckets: names}
			}
		}
	}
	return locations
}

// FailureDomains maps each OSD to the group of OSDs that may stop together, such as "zone z1". The group is the OSD's
// bucket at the lowest level that any pool uses. It is at least a host, because a drain stops a whole host,
// except in stretch mode: there, a host with both replicas of its zone cannot stop without pausing I/O.
func (m *CrushMap) FailureDomains(pools []MappedPool) map[int]string {
	used, stretched := map[string]bool{}, false
	for _, p := range pools {
		stretched = stretched || p.Zones > 0
		for _, step := range cmp.Or(m.RuleByID(p.Rule), &Rule{}).Steps {
			used[step.Type] = true
		}
	}
	level := "host"
	if i := slices.IndexFunc(m.Types, func(t Named) bool { return used[t.Name] }); i > 0 {
		level = m.Types[i].Name
	}
	domains := make(map[int]string, len(m.Devices))
	for id, location := range m.OSDLocations() {
		switch {
		case stretched && used["osd"]:
			domains[id] = "osd." + strconv.Itoa(id)
		case location.Buckets[level] != "":
			domains[id] = level + " " + location.Buckets[level]
		case location.Buckets["host"] != "":
			domains[id] = "host " + location.Buckets["host"]
		default:
			domains[id] = "osd." + strconv.Itoa(id)
		}
	}
	return domains
}
