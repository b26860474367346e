package envtest

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	. "github.com/rookery-io/rookery/test/kit"
)

// zone creates a zone in the zone group s3, with a store that has the zone's name.
func (s site) zone(name string) (*cephv1.CephObjectZone, *cephv1.CephObjectStore) {
	store := create(&cephv1.CephObjectStore{ObjectMeta: s.meta(name)}, "{zone: {name: %s}, gateway: {port: 8080}}", name)
	return s.zoneOf(store), store
}

// zoneOf gives the zone the address of the store's Service, because the test has no DNS.
func (s site) zoneOf(store *cephv1.CephObjectStore) *cephv1.CephObjectZone {
	service := &corev1.Service{ObjectMeta: s.meta("rook-ceph-rgw-" + store.Name)}
	Eventually(Exists(service)).Should(BeTrue())
	return create(&cephv1.CephObjectZone{ObjectMeta: s.meta(store.Name)}, `{zoneGroup: s3, metadataPool: %s,
		dataPool: %[1]s, customEndpoints: ["http://%s:8080"], promotion: {generation: 3}}`,
		copies, Read(service).Spec.ClusterIP)
}

func (s site) realm() (*cephv1.CephObjectRealm, *cephv1.CephObjectZoneGroup) {
	return Create(&cephv1.CephObjectRealm{ObjectMeta: s.meta("s3")}),
		create(&cephv1.CephObjectZoneGroup{ObjectMeta: s.meta("s3")}, "{realm: s3}")
}

var _ = Describe("A CephObjectZone", func() {
	It("takes over the pools of a single store, gets a peer, and promotes that peer only once it has caught up", func() {
		s, _ := readySite()
		store, user := s.store(""), s.objectUser("alice", "")
		AwaitReady(user)
		poolID := Read(store).Status.Pools["s3.rgw.buckets.data"].PoolID
		s.realm()
		first := s.zoneOf(store)
		Eventually(Condition(first, "Stalled")).Should(ContainAll("True NameTaken", "set its spec.zone.name to s3"))
		Patch(store, `{"spec":{"zone":{"name":"s3"}}}`)
		AwaitReady(first)
		Expect(first.Status.Pools["s3.rgw.buckets.data"].PoolID).To(Equal(poolID))
		Eventually(Condition(store, "FieldsIgnored")).Should(ContainAll("spec.dataPool has no effect"))

		second, _ := s.zone("west")
		Eventually(func() []cephv1.ZoneSync { return Read(second).Status.Sync }).Should(HaveExactElements(
			cephv1.ZoneSync{Source: "s3", Log: "metadata"}, cephv1.ZoneSync{Source: "s3", Log: "data"}))
		realm := s.state().Gateways["s3"]
		Expect(realm.Master()).To(Equal("s3"), "the generation that a zone starts with promotes nothing")
		s.expectIdle(first, second, store, user)

		realm.SetBehind(time.Now().Add(-time.Hour))
		Patch(second, `{"spec":{"promotion":{"generation":4}}}`)
		Eventually(Condition(second, "Ready")).Should(ContainAll("False PromotionWaiting", "behind the zone s3 in 1 shard"))
		Expect(Condition(second, "Degraded")()).To(ContainAll("True SyncBehind"))
		Expect(realm.Master()).To(Equal("s3"))
		realm.SetBehind(time.Time{})
		Eventually(func() int64 { return Read(second).Status.PromotionGeneration }).Should(BeEquivalentTo(4))
		Expect(realm.Master()).To(Equal("west"))

		By("not promoting the old master again, whose generation is unchanged")
		TriggerReconcile(first)
		Eventually(func() string { return Read(first).Status.MasterZone }).Should(Equal("west"))
		s.expectIdle(first, second)
		Expect(realm.Master()).To(Equal("west"))
	})

	It("comes up under operators that are each stopped after one write, and is "+
		"destroyed only after a check", Label("crash"), func() {
		s, _ := readySite()
		zone, store := s.zone("s3")
		Expect(op.Stop()).To(Succeed())
		realm, group := s.realm()
		stopAfterEachWrite(15, func() bool { return isReady(zone)() && isReady(store)() })

		mend := s.crash("rook-ceph-zone-s3-check", 66, "the object 'k' has no copy")
		Patch(zone, `{"spec":{"preservePoolsOnDelete":false}}`)
		for _, obj := range []cephv1.Resource{realm, group, zone} {
			Expect(API.Delete(ctx, obj)).To(Succeed())
		}
		Eventually(Condition(zone, "DeletionIsBlocked")).Should(ContainAll("CephObjectStore s3"))
		deleted(store)
		Eventually(Condition(zone, "DeletionIsBlocked")).Should(ContainAll("True ZoneNotEmpty", "'k' has no copy"))
		Expect(Condition(realm, "DeletionIsBlocked")()).To(ContainAll("CephObjectZoneGroup s3"))

		By("keeping the pools if the Job has left a bucket, as it does when Ceph has lost the zone")
		Expect(s.fake().SetObjects("s3.rgw.meta", ceph.Object{Namespace: "root", Name: "photos"})).To(Succeed())
		mend()
		Expect(API.DeleteAllOf(ctx, &batchv1.Job{}, client.InNamespace(s.name), client.PropagationPolicy("Background"))).
			To(Succeed())
		Annotate(zone, cephv1.AnnotationConfirmDeletion, Confirmation(zone))
		Eventually(Condition(zone, "Stalled")).Should(ContainAll("True ZoneNotEmpty", "photos"))
		Expect(s.fake().SetObjects("s3.rgw.meta")).To(Succeed())
		TriggerReconcile(zone)
		Eventually(Exists(realm)).Should(BeFalse())
		Expect(s.admin().Pool(ctx, "s3.rgw.buckets.data")).To(BeNil())
		Expect(s.secret("s3-keys").Data).To(HaveKey("secret-key"))
	})
})
