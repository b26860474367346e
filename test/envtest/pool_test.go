package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("A CephBlockPool", Ordered, ContinueOnFailure, func() {
	var (
		s     site
		admin *ceph.Client
		early *cephv1.CephBlockPool
	)
	live := func(name string) *ceph.Pool {
		pool, err := admin.Pool(ctx, name)
		Expect(err).NotTo(HaveOccurred())
		return pool
	}
	settings := func(name string) map[string]string {
		all, err := admin.PoolSettings(ctx, live(name))
		Expect(err).NotTo(HaveOccurred())
		return all
	}
	spread := func(name string) ceph.Placement {
		crush, err := admin.CrushMap(ctx)
		Expect(err).NotTo(HaveOccurred())
		spread, _ := crush.RuleByID(live(name).Rule).Placement()
		return spread
	}

	BeforeAll(func() {
		s = newSite()
		early = s.pool("early", threeCopies())
		Eventually(Condition(early, "Ready")).Should(ContainAll("False NoCluster"))
		AwaitReady(s.cluster())
		admin = s.admin()
	})

	It("waits for its cluster, and is then made and initialised for RBD", func() {
		Eventually(Condition(early, "Ready"), "5s").Should(HavePrefix("True"))
		Expect(live("early")).To(And(HaveField("ID", early.Status.PoolID), HaveField("Size", BeEquivalentTo(3)),
			HaveField("Applications", HaveKey("rbd"))))
		Expect(admin.FindObject(ctx, "early", func(o ceph.Object) bool { return o.Name == "rbd_info" })).NotTo(BeNil())
		Expect(early.Status.Info).To(Equal(map[string]string{"type": "Replicated", "failureDomain": "host"}))
	})

	It("keeps its settings, and leaves an administrator's alone", func() {
		pool := s.pool("tuned", cephv1.PoolSpec{
			FailureDomain: "zone", DeviceClass: "hdd", CompressionMode: "aggressive",
			Parameters: map[string]string{"pg_num": "8", "min_size": "1"},
			Replicated: cephv1.ReplicatedSpec{Size: 3, TargetSizeRatio: 0.1},
			Quotas:     cephv1.QuotaSpec{MaxSize: new("1Gi"), MaxObjects: new(int64(9))},
		})
		AwaitReady(pool)
		Expect(spread("tuned")).To(Equal(ceph.Placement{Root: "default", FailureDomain: "zone", Class: "hdd"}))
		Expect(settings("tuned")).To(And(HaveKeyWithValue("compression_mode", "aggressive"), HaveKeyWithValue("pg_num", "8"),
			HaveKeyWithValue("quota_max_bytes", "1073741824"), HaveKeyWithValue("quota_max_objects", "9")))
		writes := s.fake().Writes()
		TriggerReconcile(pool)
		Consistently(s.fake().Writes).Should(Equal(writes))

		Expect(admin.SetPool(ctx, "tuned", "compression_mode", "none")).To(Succeed())
		Expect(admin.SetPool(ctx, "tuned", ceph.QuotaObjects, "77")).To(Succeed())
		Patch(pool, `{"spec":{"quotas":null,"replicated":{"size":4}}}`)
		AwaitReady(pool)
		Expect(settings("tuned")).
			To(And(HaveKeyWithValue("compression_mode", "aggressive"), HaveKeyWithValue("quota_max_bytes", "0"),
				HaveKeyWithValue("quota_max_objects", "77"), HaveKeyWithValue("size", "4"), HaveKeyWithValue("min_size", "1")))
		Expect(Condition(pool, "Degraded")()).To(ContainAll("4 zones needed, 3 found"))

		Patch(pool, `{"spec":{"parameters":{"compression_mode":"zippy"}}}`)
		Eventually(Condition(pool, "Stalled")).Should(ContainAll("True RefusedByCeph", "compression_mode", "zippy"))
	})

	It("is Ready as soon as its placement groups answer, and not only because the mgr reports them as active", func() {
		s.fake().SetMgrBehind(true)
		defer s.fake().SetMgrBehind(false)
		AwaitReady(s.pool("prompt", threeCopies()))

		By("waiting for a pool whose replicas cannot be placed")
		Expect(admin.CreateReplicatedRule(ctx, "nowhere", ceph.Placement{Root: "default", FailureDomain: "rack"})).
			To(Succeed())
		spec := threeCopies()
		spec.Parameters = map[string]string{"crush_rule": "nowhere"}
		stuck := s.pool("stuck", spec)
		Eventually(Condition(stuck, "Ready")).Should(ContainAll("False", "placement groups are not active"))
		Consistently(Condition(stuck, "Ready")).Should(HavePrefix("False"))
	})

	It("puts several replicas in a failure domain, and moves back to one in each", func() {
		pool := s.pool("paired", cephv1.PoolSpec{
			FailureDomain: "zone", EnableCrushUpdates: new(true),
			Replicated: cephv1.ReplicatedSpec{Size: 2, ReplicasPerFailureDomain: 2},
		})
		Eventually(Condition(pool, "Ready")).Should(ContainAll("1 zone needed, 0 found", "each with 2 hosts"))
		Patch(pool, `{"spec":{"failureDomain":"root"}}`)
		AwaitReady(pool)
		Expect(spread("paired")).
			To(Equal(ceph.Placement{Root: "default", FailureDomain: "root", PerDomain: 2, SubFailureDomain: "host"}))
		Patch(pool, `{"spec":{"failureDomain":"zone","replicated":{"replicasPerFailureDomain":1}}}`)
		AwaitReady(pool)
		Expect(spread("paired")).To(Equal(ceph.Placement{Root: "default", FailureDomain: "zone"}))
	})

	It("cannot change its erasure coding", func() {
		pool := s.pool("coded", cephv1.PoolSpec{ErasureCoded: cephv1.ErasureCodedSpec{DataChunks: 2, CodingChunks: 1}})
		AwaitReady(pool)
		Expect(live("coded").Type).To(Equal(ceph.PoolErasure))
		Expect(settings("coded")).To(HaveKeyWithValue("allow_ec_overwrites", "true"))
		const edit = `{"spec":{"erasureCoded":{"codingChunks":2}}}`
		awaitWebhooks()
		Expect(API.Patch(ctx, pool, client.RawPatch(types.MergePatchType, []byte(edit)))).
			To(MatchError(ContainAll("spec.erasureCoded", "2 data and 1 coding")))

		By("being Stalled by an edit that the webhook missed, which can be reverted")
		Expect(op.Stop()).To(Succeed())
		Patch(pool, edit)
		restartOperator(nil)
		Eventually(Condition(pool, "Stalled")).Should(ContainAll("True LayoutFixed", "2 data and 1 coding"))
		awaitWebhooks()
		Patch(pool, `{"spec":{"erasureCoded":{"codingChunks":1}}}`)
		AwaitReady(pool)
	})

	It("says what it lacks, and can then always be deleted", func() {
		spec := threeCopies()
		spec.FailureDomain = "rack"
		pool := s.pool("racked", spec)
		Eventually(Condition(pool, "Ready")).Should(ContainAll("False", "3 racks needed, 0 found"))
		Expect(API.Delete(ctx, pool)).To(Succeed())
		Eventually(Exists(pool)).Should(BeFalse())
	})

	It("moves data only when allowed to", func() {
		pool := s.pool("moved", threeCopies())
		AwaitReady(pool)
		Patch(pool, `{"spec":{"failureDomain":"zone"}}`)
		Eventually(Condition(pool, "Degraded")).Should(ContainAll("enableCrushUpdates"))
		Expect(spread("moved").FailureDomain).To(Equal("host"))
		Patch(pool, `{"spec":{"enableCrushUpdates":true}}`)
		AwaitReady(pool)
		Expect(spread("moved").FailureDomain).To(Equal("zone"))
	})

	It("does not touch a pool that serves something else", func() {
		Expect(admin.CreatePool(ctx, ceph.PoolRequest{Name: "files", Rule: "replicated_rule", Size: 2})).To(Succeed())
		Expect(admin.EnableApplication(ctx, "files", "cephfs")).To(Succeed())
		pool := s.pool("files", threeCopies())
		Eventually(Condition(pool, "Stalled")).Should(ContainAll("True PoolInUse", "cephfs"))
		Expect(API.Delete(ctx, pool)).To(Succeed())
		Eventually(Exists(pool)).Should(BeFalse())
		Expect(live("files").Size).To(BeEquivalentTo(2))
	})

	It("is deleted only once it contains nothing, and then only on a confirmation that is newer "+
		"than the last of its data", func() {
		pool := s.pool("full", threeCopies())
		AwaitReady(pool)
		Expect(s.fake().SetObjects("full", ceph.Object{Name: "rbd_info"},
			ceph.Object{Namespace: "tenant", Name: "rbd_directory"})).To(Succeed())
		Expect(API.Delete(ctx, pool)).To(Succeed())
		Eventually(Condition(pool, "DeletionIsBlocked")).Should(ContainAll("True PoolNotEmpty", "tenant", "keep-data"))
		Expect(live("full")).NotTo(BeNil())
		Expect(s.fake().SetObjects("full", ceph.Object{Name: "rbd_info"})).To(Succeed())
		stale := Confirmation(pool)

		Expect(s.fake().SetObjects("full", ceph.Object{Name: "new"})).To(Succeed())
		Annotate(pool, cephv1.AnnotationConfirmDeletion, stale)
		Eventually(Condition(pool, "DeletionIsBlocked")).Should(ContainAll("True PoolNotEmpty", `"new"`))
		Expect(s.fake().SetObjects("full")).To(Succeed())
		fresh := Confirmation(pool)
		Consistently(Exists(pool)).Should(BeTrue())
		Annotate(pool, cephv1.AnnotationConfirmDeletion, fresh)
		Eventually(Exists(pool)).Should(BeFalse())
		Expect(live("full")).To(BeNil())
	})

	It("stops being Ready, and is not deleted, while its OSDs are down", func() {
		defer s.crash("rook-ceph-osd-0", 1, "down")()
		defer s.crash("rook-ceph-osd-1", 1, "down")()
		Eventually(func() string { TriggerReconcile(early); return Condition(early, "Ready")() }).
			Should(ContainAll("False PGsNotActive", "undersized+peered"))
		Expect(API.Delete(ctx, early)).To(Succeed())
		Eventually(Condition(early, "DeletionIsBlocked")).Should(ContainAll("True", "list the objects"))
		Expect(live("early")).NotTo(BeNil())
	})
})
