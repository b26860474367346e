package discovery

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
)

func TestWatchPublishesSettledChanges(t *testing.T) {
	// Each letter is one look. Publishing a capital fails.
	for name, c := range map[string]struct{ looks, writes string }{
		"idle":                 {"aaaaaaaaaa", "a"},
		"a change":             {"aabcdd", "ad"},
		"a blip":               {"aabaaa", "a"},
		"never settling":       {"aabcdefg", "af"},
		"a failure":            {"aaBBB", "aBB"},
		"back after a failure": {"aaBBaa", "aBa"},
		"lasting failure":      {strings.Repeat("A", 30), strings.Repeat("A", maxFailures) + " exit"},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			looks, writes := c.looks, ""
			err := watch(ctx, func() (now string, _ error) {
				if now, looks = looks[:1], looks[1:]; looks == "" {
					cancel()
				}
				return now, nil
			}, func(fingerprint string) error {
				if writes += fingerprint; fingerprint < "a" {
					return errors.New("refused")
				}
				return nil
			})
			if err != nil {
				writes += " exit"
			}
			NewWithT(t).Expect(writes).To(Equal(c.writes), name)
		})
	}
}

func TestNodeAffinitySetting(t *testing.T) {
	g := NewWithT(t)
	node := func(labels map[string]string) *corev1.Node {
		return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Labels: labels}}
	}
	storage, _ := ParseNodeAffinity("disks")
	for _, text := range []string{
		"role=storage, any; rack;",
		`requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
		{matchExpressions: [{key: role, operator: In, values: [storage]}]},
		{matchExpressions: [{key: rack, operator: Exists}]}]}`,
	} {
		affinity, err := ParseNodeAffinity(text)
		g.Expect(err).NotTo(HaveOccurred())
		pod := &corev1.PodSpec{Affinity: bothRequired(storage, affinity)}
		g.Expect(kube.Unfit(node(map[string]string{"role": "any", "rack": "1", "disks": ""}), pod)).To(BeEmpty())
		g.Expect(kube.Unfit(node(map[string]string{"role": "any", "rack": "1"}), pod)).NotTo(BeEmpty())
		g.Expect(kube.Unfit(node(map[string]string{"role": "web", "disks": ""}), pod)).NotTo(BeEmpty())
	}
	none, err := ParseNodeAffinity("")
	g.Expect(bothRequired(none, nil), err).To(BeNil())
	g.Expect(ParseNodeAffinity("required: {a: b}")).Error().To(HaveOccurred())
}

func TestResourceAndLabelSettings(t *testing.T) {
	g := NewWithT(t)
	for _, text := range []string{
		"limits: {memory: 1Gi}", "resources: {limits: {memory: 1Gi}}", "- {name: x, resources: {limits: {memory: 1Gi}}}",
	} {
		resources, err := ParseResources(text)
		g.Expect(resources.Limits.Memory().String(), err).To(Equal("1Gi"))
	}
	g.Expect(ParseResources("limit: {memory: 1Gi}")).Error().To(HaveOccurred())
	g.Expect(ParsePodLabels("a=b, c = d,")).To(Equal(map[string]string{"a": "b", "c": "d"}))
	g.Expect(ParsePodLabels("")).To(BeEmpty())
	g.Expect(ParsePodLabels("a b")).Error().To(HaveOccurred())
}

func TestHealth(t *testing.T) {
	g := NewWithT(t)
	var devices []ceph.Device
	g.Expect(json.Unmarshal([]byte(`[
		{"daemons": ["osd.0", "osd.6", "mon.7"]},
		{"daemons": ["osd.1", "osd.5", "osd.6"],
		 "life_expectancy_min": "2027-03-01T00:00:00.000000+0000", "life_expectancy_max": "0.000000"},
		{"daemons": ["osd.2", "osd.5"], "life_expectancy_min": "2026-12-20T00:00:00.000000+0000",
		 "life_expectancy_max": "2027-01-05T00:00:00.000000+0000"},
		{"daemons": ["osd.3", "osd.5"], "wear_level": 0.37000000476837158},
		{"daemons": ["osd.4"], "life_expectancy_min": "2026-01-01T00:00:00.000000+0100", "life_expectancy_max": "0.000000"}
	]`), &devices)).To(Succeed())
	g.Expect(healthByOSD(devices, time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC))).To(Equal(map[int]string{
		0: "Unknown", 1: "Good", 2: "expected to fail by 2027-01-05", 3: "37% worn", 4: "may fail at any time",
		5: "expected to fail by 2027-01-05, 37% worn", 6: "Unknown",
	}))
}
