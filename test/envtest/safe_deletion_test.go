package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rgw"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

func deleteWith(policy metav1.DeletionPropagation, obj client.Object) {
	GinkgoHelper()
	Expect(API.Delete(ctx, obj, client.PropagationPolicy(policy))).To(Succeed())
}

// sharedStore is in the pools "records" and "objects".
func (s site) sharedStore() (store *cephv1.CephObjectStore, objects *cephv1.CephBlockPool) {
	GinkgoHelper()
	create(&cephv1.CephBlockPool{ObjectMeta: s.meta("records")}, "{application: rgw, replicated: {size: 3}}")
	objects = create(&cephv1.CephBlockPool{ObjectMeta: s.meta("objects")}, "{application: rgw, replicated: {size: 3}}")
	store = create(&cephv1.CephObjectStore{ObjectMeta: s.meta("s3")},
		"{sharedPools: {metadataPoolName: records, dataPoolName: objects}, gateway: {port: 8080}}")
	AwaitReady(store)
	return store, objects
}

var _ = Describe("A deletion", func() {
	It("of a store looks where its zone has its records, whatever a refused edit says", func() {
		s, _ := readySite()
		store, objects := s.sharedStore()
		Expect(s.fake().SetObjects("records", ceph.Object{Namespace: "s3.meta.root", Name: "photos"})).To(Succeed())
		s.crash("rook-ceph-rgw-s3-realm", 1, "revert the spec")
		Patch(store,
			`{"spec":{"sharedPools":null,"metadataPool":{"replicated":{"size":3}},"dataPool":{"replicated":{"size":3}}}}`)
		Eventually(Condition(store, "Ready")).Should(ContainAll("revert the spec"))

		Expect(API.Delete(ctx, objects)).To(Succeed())
		Eventually(Condition(objects, "DeletionIsBlocked")).
			Should(ContainAll("True ObjectHasDependents", "CephObjectStore s3"))
		Expect(API.Delete(ctx, store)).To(Succeed())
		Eventually(Condition(store, "DeletionIsBlocked")).Should(ContainAll("True StoreNotEmpty", "photos"))
	})

	It("of a store starts the gateways again if the Job finds the zone in use", func() {
		s, _ := readySite()
		store := s.store("")
		AwaitReady(store)
		Eventually(Exists(&batchv1.Job{ObjectMeta: s.meta("rook-ceph-rgw-s3-realm")})).Should(BeFalse())
		mend := s.crash("rook-ceph-rgw-s3-realm", rgw.ExitNotEmpty, "has the bucket 'late'")
		Expect(API.Delete(ctx, store)).To(Succeed())
		Eventually(func() bool { return Read(store).Status.Deletion.HeldData }).Should(BeTrue())
		mend()
		Eventually(s.deployments, "60s").Should(ContainElement("rook-ceph-rgw-s3-a"))
		Expect(s.admin().Pool(ctx, "s3.rgw.buckets.data")).NotTo(BeNil())
	})

	It("is checked although the resource has lost its status", func() {
		s, cluster := readySite()
		fs := s.filesystem("activeCount: 1")
		AwaitReady(fs)
		Expect(s.fake().SetObjects("files-data0", ceph.Object{Name: "10000000000.00000000"})).To(Succeed())
		Expect(op.Stop()).To(Succeed())
		for _, obj := range []client.Object{fs, cluster} {
			Expect(API.Status().Patch(ctx, obj, client.RawPatch(types.MergePatchType, []byte(`{"status":null}`)))).To(Succeed())
			Expect(API.Delete(ctx, obj)).To(Succeed())
		}
		restartOperator(nil)
		Eventually(Condition(fs, "DeletionIsBlocked")).Should(ContainAll("True FilesystemNotEmpty"))
		Eventually(Condition(cluster, "DeletionIsBlocked")).Should(ContainAll("CephFilesystem files"))
		Expect(s.fsMap().IsAvailable()).To(BeTrue())
	})

	It("in the foreground ends, and leaves neither pools nor keys", func() {
		s, _ := readySite()
		users := s.keyTypes()
		fs, store := s.filesystem("activeCount: 1"), s.store("")
		AwaitReady(fs)
		AwaitReady(store)
		Expect(op.Stop()).To(Succeed())
		deleteWith(metav1.DeletePropagationForeground, fs)
		deleteWith(metav1.DeletePropagationForeground, store)
		Eventually(s.deployments).Should(HaveLen(7))
		restartOperator(nil)
		Eventually(Exists(fs)).Should(BeFalse())
		Eventually(Exists(store)).Should(BeFalse())
		Expect(s.admin().Pools(ctx)).To(ConsistOf(HaveField("Name", ".rgw.root")))
		Expect(s.keyTypes()).To(Equal(users))
	})

	It("in the foreground that is blocked gets its daemons back", func() {
		s, cluster := readySite()
		AwaitReady(s.pool("volumes", threeCopies()))
		before := s.deployment("rook-ceph-osd-0").UID
		deleteWith(metav1.DeletePropagationForeground, cluster)
		Eventually(Condition(cluster, "DeletionIsBlocked")).Should(ContainAll("CephBlockPool volumes"))
		Eventually(s.deployments).Should(HaveLen(7))
		Expect(s.deployment("rook-ceph-osd-0").UID).NotTo(Equal(before))
		Eventually(s.osds).Should(HaveEach(HaveField("Up", 1)))
	})

	It("with orphans wipes nothing, and the same manifests take the daemons back", func() {
		s, cluster := readySite(destroyData)
		Expect(op.Stop()).To(Succeed())
		deleteWith(metav1.DeletePropagationOrphan, cluster)
		Eventually(func() []string { return Read(cluster).Finalizers }).Should(HaveLen(1))
		restartOperator(nil)
		Eventually(Exists(cluster)).Should(BeFalse())
		AwaitReady(s.cluster(destroyData))
		Expect(s.state().Wiped).To(BeEmpty())
		Expect(s.stops()).To(BeEmpty())
	})

	It("of a cluster that owns PVCs, as Rook's does, leaves those PVCs", func() {
		s := newSite()
		awaitWebhooks()
		cluster := s.cluster(func(c *cephv1.ClusterSpec) { c.CephVersion.Image = harness.ImageMissing })
		Eventually(Condition(cluster, "Stalled")).Should(HavePrefix("True"))
		pvc := &corev1.PersistentVolumeClaim{ObjectMeta: s.meta("set1-data-0")}
		pvc.OwnerReferences = []metav1.OwnerReference{
			*metav1.NewControllerRef(cluster, cephv1.GroupVersion.WithKind("CephCluster")),
		}
		create(pvc, "{accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}")

		Expect(API.Delete(ctx, cluster, client.PropagationPolicy(metav1.DeletePropagationForeground))).
			To(MatchError(ContainAll("set1-data-0", "--cascade=background")))
		Annotate(cluster, cephv1.AnnotationKeepData, "true")
		deleted(cluster)
		Consistently(func() *metav1.Time { return Read(pvc).DeletionTimestamp }).Should(BeNil())
	})
})
