package rgw

import (
	"math/rand/v2"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube/status"
)

func metadata(behind int32, failure string) []cephv1.ZoneSync {
	return []cephv1.ZoneSync{
		{Source: "east", Log: cephv1.SyncData, ShardsBehind: 5},
		{Source: "east", Log: cephv1.SyncMetadata, ShardsBehind: behind, Error: failure},
	}
}

func TestPlanPromotion(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*promotionState)
		step   promotionStep
		reason string
	}{
		"caught up":      {func(*promotionState) {}, promote, ""},
		"behind":         {func(s *promotionState) { s.sync = metadata(1, "") }, noPromotion, "PromotionWaiting"},
		"master is down": {func(s *promotionState) { s.sync = metadata(0, "down") }, noPromotion, "PromotionWaiting"},
		"never compared": {func(s *promotionState) { s.sync = nil }, noPromotion, "PromotionWaiting"},
		"master is lost": {func(s *promotionState) { s.sync, s.spec.LostMaster = nil, "east" }, promote, ""},
		"another lost":   {func(s *promotionState) { s.spec.LostMaster = "north" }, noPromotion, "PromotionRefused"},
		"no gateway":     {func(s *promotionState) { s.master = "" }, noPromotion, "PromotionWaiting"},
		"already master": {func(s *promotionState) { s.master = "west" }, recordAsDone, ""},
		"new zone":       {func(s *promotionState) { s.done, s.spec.LostMaster = nil, "east" }, recordAsDone, ""},
		"done":           {func(s *promotionState) { s.spec.Generation = 1 }, noPromotion, ""},
		"job runs":       {func(s *promotionState) { s.started, s.master = true, "" }, promote, ""},
		"job has failed, and the zone is behind by now": {
			func(s *promotionState) { s.started, s.failed, s.sync = true, true, metadata(1, "") },
			noPromotion, "PromotionWaiting",
		},
		"done, and still declares a loss": {
			func(s *promotionState) { s.spec = cephv1.ZonePromotion{Generation: 1, LostMaster: "east"} },
			noPromotion, "LostMasterStillSet",
		},
	} {
		s := promotionState{zone: "west", master: "east", done: new(int64(1)), sync: metadata(0, "")}
		s.spec.Generation = 2
		c.change(&s)
		p := planPromotion(s)
		g := NewWithT(t)
		g.Expect(p.step).To(Equal(c.step), name)
		g.Expect(append(p.Findings, status.Finding{})[0].Reason).To(Equal(c.reason), name)
		g.Expect(p.masterIsLost).To(Equal(name == "master is lost"), name)
	}
}

// Two zones ask for promotions at random, and any record or Job can fail. Each request promotes at most once, so the
// zones never take the role back and forth, and a zone that is behind is never promoted.
func TestPromotionsUnderFaults(t *testing.T) {
	total := 0
	for seed := range uint64(300) {
		random, master := rand.New(rand.NewPCG(seed, 0)), "east"
		zones := []promotionState{{zone: "east", done: new(int64(0))}, {zone: "west", done: new(int64(0))}}
		var promotions, requests [2]int
		for range 200 {
			i := random.IntN(2)
			s, other := &zones[i], &zones[1-i]
			if random.IntN(10) == 0 && *other.done == other.spec.Generation {
				s.spec.Generation++
				requests[i]++
			}
			behind := int32(random.IntN(2))
			s.master, s.sync = master, metadata(behind, "")
			step := planPromotion(*s).step
			if step == promote && random.IntN(3) > 0 {
				master = s.zone
				total++
				if promotions[i]++; behind > 0 || promotions[i] > requests[i] {
					t.Fatalf("seed %d: promotion %d is not safe in %+v", seed, promotions[i], *s)
				}
			}
			if step != noPromotion && master == s.zone && random.IntN(3) > 0 {
				s.done = new(s.spec.Generation)
			}
		}
	}
	NewWithT(t).Expect(total).To(BeNumerically(">", 300))
}

func TestSyncStatusKeepsTheTimeSinceWhichAZoneIsBehind(t *testing.T) {
	g, start := NewWithT(t), time.Unix(1e9, 0)
	var r status.Report
	first := planSyncStatus(nil, metadata(0, "down"), start, &r)
	g.Expect(r.Findings).To(ConsistOf(HaveField("Reason", "SyncUnknown")))

	r = status.Report{}
	later := planSyncStatus(first, metadata(0, ""), start.Add(time.Hour), &r)
	g.Expect(later[0].BehindSince.Time).To(BeTemporally("==", start))
	g.Expect(later[1].BehindSince).To(BeNil())
	g.Expect(r.Findings).To(ConsistOf(HaveField("Reason", "SyncBehind")))

	r, recent := status.Report{}, metadata(0, "")
	recent[0].BehindSince = &metav1.Time{Time: start.Add(time.Hour - time.Second)}
	planSyncStatus(later, recent, start.Add(time.Hour), &r)
	g.Expect(r.Findings).To(BeEmpty())
}
