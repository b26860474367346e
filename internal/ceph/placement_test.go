package ceph

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestRuleIsReadAsThePlacementThatWroteIt(t *testing.T) {
	for _, want := range []Placement{
		{Root: "default", FailureDomain: "zone", PerDomain: 2, SubFailureDomain: "host"},
		{Root: "east", FailureDomain: "host", Class: "ssd", PerDomain: 3, SubFailureDomain: "osd"},
		{Root: "default", FailureDomain: "host", Class: "hdd", PrimaryClass: "ssd"},
	} {
		if got, whole := (&Rule{Steps: want.steps()}).Placement(); got != want || !whole {
			t.Errorf("wrote %v, and read %v, whole: %t", want, got, whole)
		}
	}
	twoSites := Rule{Steps: []RuleStep{
		{Op: "take", Item: "east~ssd"}, {Op: "chooseleaf_firstn", Count: 1, Type: "host"}, {Op: "emit"},
		{Op: "take", Item: "west~hdd"}, {Op: "chooseleaf_firstn", Type: "host"}, {Op: "emit"},
	}}
	if got, whole := twoSites.Placement(); whole {
		t.Errorf("a rule with two roots is read as %v", got)
	}
}

func TestFailureDomainCountsOnlyWithEnoughSubFailureDomains(t *testing.T) {
	bucket := func(id int, name, kind string, items ...int) Bucket {
		b := Bucket{ID: id, Name: name, Type: kind}
		for _, item := range items {
			b.Items = append(b.Items, BucketItem{ID: item, Weight: WeightUnit})
		}
		return b
	}
	crush := CrushMap{Buckets: []Bucket{
		bucket(-1, "default", "root", -2, -3), bucket(-2, "east", "zone", -4, -5), bucket(-3, "west", "zone", -6),
		bucket(-4, "a", "host", 0), bucket(-5, "b", "host", 1), bucket(-6, "c", "host", 2, 3),
	}}
	g, pairs := NewWithT(t), Placement{Root: "default", FailureDomain: "zone", PerDomain: 2, SubFailureDomain: "host"}
	g.Expect(crush.CountFailureDomains(pairs)).To(Equal(1))
	g.Expect(crush.CountFailureDomains(pairs, 1)).To(BeZero())
	pairs.SubFailureDomain = "osd"
	g.Expect(crush.CountFailureDomains(pairs)).To(Equal(2))
}

func TestTruncatedCrushMapIsNotEdited(t *testing.T) {
	// One straw2 bucket with one item, no rules, and one name: that of the bucket.
	whole := append(numbers(crushMagic, 1, 0, 1, 5, -1, 0, 0, 1, 0, 0, 0, 1, -1, 4), "root\x00\x00\x00\x00"...)
	steps := []RuleStep{{Op: "take", Item: "root"}, {Op: "emit"}}
	g := NewWithT(t)
	edited, err := withRule(whole, "new", steps)
	g.Expect(edited, err).To(HaveLen(len(whole) + 12 + 2*12 + 8 + len("new")))
	g.Expect(withRule(edited, "new", steps)).To(BeNil())
	for length := range whole {
		g.Expect(withRule(whole[:length], "new", steps)).Error().To(HaveOccurred())
	}
}
