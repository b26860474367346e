package owner

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

// wanting returns a CephClient that wants the user client.app.
func wanting(name string, created int64) *cephv1.CephClient {
	c := &cephv1.CephClient{}
	c.Name, c.CreationTimestamp, c.Spec.Name = name, metav1.NewTime(time.Unix(created, 0)), "app"
	return c
}

func TestConflict(t *testing.T) {
	older, newer, manager := wanting("older", 1), wanting("newer", 3), wanting("manager", 3)
	manager.Status.Entity = "client.app"
	named := func(name, consumer string) Name { return Name{Kind: "CephClient", Name: name, Consumer: consumer} }
	for name, c := range map[string]struct {
		recorded       Name
		other          cephv1.Resource
		adopts         bool
		consumer, want string
	}{
		"free":                    {},
		"own record":              {recorded: named("self", ""), other: older},
		"newer rival":             {other: newer},
		"older rival":             {other: older, want: "belongs to the CephClient older"},
		"rival has managed it":    {other: manager, want: "belongs to the CephClient manager"},
		"owner exists":            {recorded: named("newer", ""), other: newer, adopts: true, want: "another name"},
		"owner is gone":           {recorded: named("gone", ""), want: "no longer exists"},
		"adopts from a gone one":  {recorded: named("gone", ""), other: older, adopts: true},
		"provider's object":       {recorded: named("self", ""), consumer: "a", adopts: true, want: "that runs this Ceph"},
		"other consumer's object": {recorded: named("self", "b"), consumer: "a", want: "external CephCluster b"},
		"adopts from a consumer":  {recorded: named("self", "b"), consumer: "a", adopts: true},
	} {
		self := wanting("self", 2)
		if c.adopts {
			self.Annotations = map[string]string{cephv1.AnnotationAdopt: "true"}
		}
		var others []cephv1.Resource
		if c.other != nil {
			others = append(others, c.other)
		}
		got := For(nil, self, c.consumer).conflict(Main(self), c.recorded, others)
		NewWithT(t).Expect(got).To(And(ContainSubstring(c.want), WithTransform(isEmpty, Equal(c.want == ""))), name)
	}
}

func isEmpty(s string) bool { return s == "" }

func TestOwnsWithoutARecord(t *testing.T) {
	g, self := NewWithT(t), wanting("self", 1)
	records, user := For(nil, self, ""), Main(self)
	g.Expect(records.owns(user, Name{}, false)).To(BeFalse())
	self.Status.Entity = user.Name
	g.Expect(records.owns(user, Name{}, false)).To(BeTrue())
	g.Expect(records.owns(user, Name{}, true)).To(BeFalse())
	g.Expect(records.owns(user, Name{Kind: "CephClient", Name: "other"}, false)).To(BeFalse())
}

func TestEveryKindHasItsOwnMainObject(t *testing.T) {
	var seen []Object
	for _, kind := range cephv1.Kinds() {
		// A store with a zone of its own competes with a CephObjectZone for that zone.
		if store, ok := kind.Object.(*cephv1.CephObjectStore); ok {
			store.Spec.Zone = &cephv1.ZoneReference{Name: "zone"}
		}
		NewWithT(t).Expect(seen).NotTo(ContainElement(Main(kind.Object)), kind.Name())
		seen = append(seen, Main(kind.Object))
	}
}

// Resources reconcile in random order, and each write of the record or a status can be lost. Only one may ever
// change the object, and no other may own it.
func TestOneOwnerUnderFaults(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var all []cephv1.Resource
		for _, name := range []string{"a", "b", "c"} {
			all = append(all, wanting(name, random.Int64N(3)))
		}
		var recorded, winner Name
		for range 100 {
			i := random.IntN(len(all))
			self := all[i].(*cephv1.CephClient)
			records, user := For(nil, self, ""), Main(self)
			taken := records.conflict(user, recorded, slices.Delete(slices.Clone(all), i, i+1)) != ""
			if taken && !records.owns(user, recorded, taken) {
				continue
			}
			if winner != (Name{}) && winner != records.self {
				t.Fatalf("seed %d: both %v and %v have the user", seed, winner, records.self)
			}
			winner = records.self
			// The record is sometimes lost again.
			recorded = []Name{winner, recorded, {}}[random.IntN(3)]
			self.Status.Entity = []string{user.Name, self.Status.Entity}[random.IntN(2)]
		}
		NewWithT(t).Expect(winner).NotTo(BeZero())
	}
}
