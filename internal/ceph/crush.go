package ceph

import (
	"context"
	"slices"
	"strings"
)

// CrushMap is the reply to `ceph osd crush dump`.
type CrushMap struct {
	Devices []CrushDevice `json:"devices"`
	Types   []CrushType   `json:"types"`
	Buckets []Bucket      `json:"buckets"`
	Rules   []Rule        `json:"rules"`
}

// CrushDevice is an OSD.
type CrushDevice struct {
	ID    int    `json:"id"`
	Class string `json:"class,omitempty"`
}

// CrushType is a level of the hierarchy.
type CrushType struct {
	Name string `json:"name"`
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
}

// Spread is the placement of a simple rule: one replica per failure domain under a root, on one device class.
type Spread struct {
	Root          string
	FailureDomain string
	Class         string
}

func (s Spread) String() string {
	text := "one per " + s.FailureDomain + " under " + s.Root
	if s.Class != "" {
		text += " on " + s.Class
	}
	return text
}

// Spread returns the rule's placement. A rule is simple if it has one take step and one choose step.
func (r *Rule) Spread() (spread Spread, simple bool) {
	var takes, choices int
	for _, step := range r.Steps {
		if step.Op == "take" {
			takes++
			spread.Root, spread.Class, _ = strings.Cut(step.Item, "~")
		} else if strings.HasPrefix(step.Op, "choose") {
			choices++
			spread.FailureDomain = step.Type
		}
	}
	return spread, takes == 1 && choices == 1
}

// Replicates reports whether this is a simple rule for replicated pools with exactly the given placement.
func (r *Rule) Replicates(s Spread) bool {
	spread, simple := r.Spread()
	return simple && spread == s && r.Type == PoolReplicated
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

// CrushMap reads the hierarchy and the rules.
func (c *Client) CrushMap(ctx context.Context) (*CrushMap, error) {
	m, err := ask[CrushMap](ctx, c.mon, Command{Prefix: "osd crush dump"})
	return &m, err
}

// AddBucket adds an empty bucket with no parent.
func (c *Client) AddBucket(ctx context.Context, name, bucketType string) error {
	return c.do(ctx, Command{Prefix: "osd crush add-bucket", Name: name, Type: bucketType})
}

// CreateReplicatedRule adds a rule for replicated pools. An existing rule of that name is not changed.
func (c *Client) CreateReplicatedRule(ctx context.Context, name string, s Spread) error {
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
