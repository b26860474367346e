package ceph

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Placement says where a CRUSH rule puts the replicas or chunks of a pool. A simple placement has only the first three
// fields, and puts one in each failure domain.
type Placement struct {
	Root          string
	FailureDomain string
	Class         string

	// PerDomain is the number of replicas or chunks in each failure domain, if that is more than one. Each is in its own
	// SubFailureDomain.
	PerDomain        int
	SubFailureDomain string
	// PrimaryClass is the device class of the first replica, if Class applies only to the other replicas.
	PrimaryClass string
}

// IsSimple reports whether there is one replica or chunk in each failure domain, all on the same device class.
func (s Placement) IsSimple() bool { return s.PerDomain == 0 && s.PrimaryClass == "" }

func (s Placement) String() string {
	text := "one per " + s.FailureDomain
	if s.PerDomain > 0 {
		text = fmt.Sprintf("%d per %s, one per %s,", s.PerDomain, s.FailureDomain, s.SubFailureDomain)
	}
	text += " under " + s.Root
	if s.Class != "" {
		text += " on " + s.Class
	}
	if s.PrimaryClass != "" {
		text += " with the primary on " + s.PrimaryClass
	}
	return text
}

// Need is a number of failure domains that a pool needs.
type Need struct {
	Placement

	Domains int
}

// Needs lists what a pool with this placement and size needs in order to place every replica or chunk.
func (s Placement) Needs(size int) []Need {
	simple := func(domain, class string) Placement {
		return Placement{Root: s.Root, FailureDomain: domain, Class: class}
	}
	switch {
	case s.PrimaryClass != "":
		return []Need{{simple(s.FailureDomain, s.PrimaryClass), 1}, {simple(s.FailureDomain, s.Class), size - 1}}
	case s.PerDomain > 0:
		return []Need{{s, (size + s.PerDomain - 1) / s.PerDomain}, {simple(s.SubFailureDomain, s.Class), size}}
	default:
		return []Need{{s, size}}
	}
}

// steps returns the rule for a replicated pool whose placement is not simple.
func (s Placement) steps() []RuleStep {
	take := func(class string) RuleStep {
		return RuleStep{Op: "take", Item: strings.TrimSuffix(s.Root+"~"+class, "~")}
	}
	leaves := func(count int, domain string) RuleStep {
		return RuleStep{Op: "chooseleaf_firstn", Count: count, Type: domain}
	}
	emit := RuleStep{Op: "emit"}
	if s.PrimaryClass != "" {
		return []RuleStep{
			take(s.PrimaryClass), leaves(1, s.FailureDomain), emit, take(s.Class), leaves(0, s.FailureDomain), emit,
		}
	}
	domains := RuleStep{Op: "choose_firstn", Type: s.FailureDomain}
	return []RuleStep{take(s.Class), domains, leaves(s.PerDomain, s.SubFailureDomain), emit}
}

// Placement returns the rule's placement, and whether that describes the whole rule. For any other rule, the result is
// the simple placement of its last steps.
func (r *Rule) Placement() (spread Placement, whole bool) {
	var takes, choices []RuleStep
	for _, step := range r.Steps {
		if step.Op == "take" {
			takes = append(takes, step)
			spread.Root, spread.Class, _ = strings.Cut(step.Item, "~")
		} else if strings.HasPrefix(step.Op, "choose") {
			choices = append(choices, step)
			spread.FailureDomain = step.Type
		}
	}
	if len(choices) != 2 {
		return spread, len(takes) == 1 && len(choices) == 1
	}
	outer, inner := choices[0], choices[1]
	if len(takes) == 1 && inner.Count > 1 {
		spread.FailureDomain, spread.PerDomain, spread.SubFailureDomain = outer.Type, inner.Count, inner.Type
	} else if len(takes) == 2 && outer.Count == 1 && outer.Type == inner.Type && spread.Class != "" {
		if class, sameRoot := strings.CutPrefix(takes[0].Item, spread.Root+"~"); sameRoot {
			spread.PrimaryClass = class
		}
	}
	return spread, !spread.IsSimple()
}

// IsReplicatedWith reports whether this is a rule for replicated pools with exactly the given placement.
func (r *Rule) IsReplicatedWith(s Placement) bool {
	spread, whole := r.Placement()
	return whole && spread == s && r.Type == PoolReplicated
}

// EligibleOSDs maps each OSD that can store a replica under this placement to its failure domain.
func (m *CrushMap) EligibleOSDs(s Placement) map[int]string {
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

// CountFailureDomains counts the failure domains that can store their share of the replicas under this placement,
// without the OSDs that leave.
func (m *CrushMap) CountFailureDomains(s Placement, leaving ...int) int {
	var subDomainOf map[int]string
	if s.PerDomain > 0 {
		subDomainOf = m.EligibleOSDs(Placement{Root: s.Root, FailureDomain: s.SubFailureDomain, Class: s.Class})
	}
	subDomains := map[string][]string{}
	for id, domain := range m.EligibleOSDs(s) {
		if !slices.Contains(leaving, id) && !slices.Contains(subDomains[domain], subDomainOf[id]) {
			subDomains[domain] = append(subDomains[domain], subDomainOf[id])
		}
	}
	maps.DeleteFunc(subDomains, func(_ string, names []string) bool { return len(names) < s.PerDomain })
	return len(subDomains)
}
