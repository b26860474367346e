package rgw

import (
	"math/rand/v2"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

func TestPlanRemoval(t *testing.T) {
	for state, want := range map[removalState][]removalStep{
		{ownsRealm: true}:                        {waitForGateways},
		{gatewaysStopped: true}:                  {destroyPools, removeGatewayUser},
		{gatewaysStopped: true, ownsRealm: true}: {removeRealm, destroyPools, removeGatewayUser},

		{gatewaysStopped: true, ownsRealm: true, preserved: true}:    {removeGatewayUser},
		{gatewaysStopped: true, ownsRealm: true, zoneNotEmpty: true}: {reportNotEmpty},
	} {
		NewWithT(t).Expect(planRemoval(state)).To(Equal(want), "%+v", state)
	}
}

// Any step can fail, and a running gateway can create a bucket that only the realm's Job finds.
func TestRemovalUnderFaults(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		chance := func() bool { return random.IntN(3) == 0 }
		s, hasBucket, hasRealm, done := removalState{preserved: chance(), ownsRealm: true}, false, true, false
		for reconciles := 0; !done; reconciles++ {
			if reconciles > 1000 {
				t.Fatalf("seed %d: the removal does not finish", seed)
			}
			for _, step := range planRemoval(s) {
				destroys := step == removeRealm || step == destroyPools
				if (step != waitForGateways && !s.gatewaysStopped) || (destroys && s.preserved) ||
					(step == destroyPools && (hasRealm || hasBucket)) {
					t.Fatalf("seed %d: step %d is not safe in %+v", seed, step, s)
				}
				complete := !chance()
				switch {
				case !complete:
				case step == waitForGateways:
					s.gatewaysStopped, hasBucket, complete = true, chance(), false
				case step == reportNotEmpty:
					s.zoneNotEmpty, hasBucket, complete = false, chance(), false
				case step == removeRealm:
					s.zoneNotEmpty, hasRealm, complete = hasBucket, hasBucket, !hasBucket
				}
				if done = complete; !done {
					break
				}
			}
		}
	}
}

func TestWhatCountsAsData(t *testing.T) {
	g, store := NewWithT(t), &cephv1.CephObjectStore{ObjectMeta: metav1.ObjectMeta{Name: "s3"}}
	for object, want := range map[ceph.Object]string{
		{Namespace: "root", Name: "photos"}:                 "buckets",
		{Namespace: "s3.meta.users.uid", Name: "alice"}:     "users",
		{Namespace: "root", Name: ".bucket.meta.photos"}:    "",
		{Namespace: "other.meta.root", Name: "photos"}:      "",
		{Namespace: "users.uid", Name: "alice.buckets"}:     "",
		{Namespace: "users.uid", Name: cephv1.OperatorUser}: "",
	} {
		g.Expect(metadataType(store.ZonePools(), "s3.rgw.meta", object)).To(Equal(want), "%+v", object)
	}
	g.Expect(metadataType(store.ZonePools(), "shared", ceph.Object{Namespace: "root", Name: "photos"})).To(BeEmpty())
	g.Expect(isData(ceph.Object{Name: "zone.1_cat.jpg"})).To(BeTrue())
	g.Expect(isData(ceph.Object{Name: "zone.1__shadow_x"})).To(BeFalse())
	g.Expect(inSharedNamespace(ceph.Object{Namespace: "other.meta.root"})).To(BeTrue())
	g.Expect(inSharedNamespace(ceph.Object{Namespace: "users.uid"})).To(BeFalse())

	g.Expect(Preserved(store)).To(BeTrue())
	store.Spec.SharedPools.MetadataPoolName = "shared"
	g.Expect(Preserved(store)).To(BeFalse())
	zone := &cephv1.CephObjectZone{Spec: cephv1.ObjectZoneSpec{SharedPools: store.Spec.SharedPools}}
	g.Expect(ZonePreserved(zone)).To(BeTrue())
	zone.Spec.PreservePoolsOnDelete = new(false)
	g.Expect(ZonePreserved(zone)).To(BeFalse())
	store.Spec.Zone = &cephv1.ZoneReference{Name: "s3"}
	g.Expect(Preserved(store)).To(BeTrue())
}

func TestWhoHasAUser(t *testing.T) {
	store, keys := &cephv1.CephObjectStore{ObjectMeta: metav1.ObjectMeta{Namespace: "ceph"}}, rgwadmin.NewKeys()
	for name, c := range map[string]struct {
		namespace, owner string
		inSecret         rgwadmin.Keys
		manages, loses   bool
	}{
		"own":                         {namespace: "ceph", owner: "ceph", manages: true},
		"own, namespace not allowed":  {namespace: "app", owner: "app", manages: true, loses: true},
		"no owner, store's namespace": {namespace: "ceph", manages: true},
		"no owner, other namespace":   {namespace: "app"},
		"no owner, has its key":       {namespace: "app", inSecret: keys, manages: true},
		"other owner, has its key":    {namespace: "app", owner: "ceph", inSecret: keys},
	} {
		obj, live := &cephv1.CephObjectStoreUser{}, rgwadmin.NewUser("alice", c.owner)
		obj.Namespace, obj.Spec.ClusterNamespace, obj.Status.FirstReady = c.namespace, "ceph", new(metav1.Now())
		live.SetKeys(keys)
		NewWithT(t).Expect(mayManageUser(obj, live, c.inSecret)).To(Equal(c.manages), name)
		NewWithT(t).Expect(losesKeys(obj, store, live)).To(Equal(c.loses), name)
	}
}

func TestWhoHasATopic(t *testing.T) {
	for name, c := range map[string]struct {
		namespace, owner, arn string
		manages               bool
	}{
		"own":                         {namespace: "app", owner: "app", manages: true},
		"other owner, once recorded":  {namespace: "app", owner: "rival", arn: "arn"},
		"no owner, store's namespace": {namespace: "ceph", manages: true},
		"no owner, other namespace":   {namespace: "app"},
		"no owner, recorded by Rook":  {namespace: "app", arn: "arn", manages: true},
	} {
		obj := &cephv1.CephBucketTopic{}
		obj.Namespace, obj.Spec.ObjectStoreNamespace, obj.Status.ARN = c.namespace, "ceph", c.arn
		live := &rgwadmin.Topic{Options: map[string]string{ownerOption: c.owner}}
		NewWithT(t).Expect(mayManageTopic(obj, live)).To(Equal(c.manages), name)
	}
}
