package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

// identityBackups lists the backups of the site's identity.
func (s site) identityBackups() []corev1.Secret {
	var list corev1.SecretList
	Expect(API.List(ctx, &list, client.MatchingLabels{"rookery.io/identity-of": s.name})).To(Succeed())
	return list.Items
}

func (s site) volume(pool, secret string) (remove func()) {
	pv := Create(CSIVolume(s.name, pool, secret))
	return func() {
		Patch(pv, `{"metadata":{"finalizers":null}}`)
		Expect(API.Delete(ctx, pv)).To(Succeed())
	}
}

func destroyData(c *cephv1.ClusterSpec) { c.CleanupPolicy.Confirmation = "yes-really-destroy-data" }

func deleted(objects ...client.Object) {
	GinkgoHelper()
	for _, obj := range objects {
		Expect(API.Delete(ctx, obj)).To(Succeed())
	}
	for _, obj := range objects {
		Eventually(Exists(obj)).Should(BeFalse())
	}
}

var _ = Describe("Deletion", func() {
	It("is blocked by a PersistentVolume, for every kind, and then needs a confirmation to destroy anything", func() {
		s, cluster := readySite(destroyData)
		pool, user := s.pool("volumes", threeCopies()), s.client("mounter")
		AwaitReady(pool)
		AwaitReady(user)
		remove := s.volume(pool.Name, user.KeySecretName())
		for _, obj := range []cephv1.Resource{pool, user} {
			Expect(API.Delete(ctx, obj)).To(Succeed())
			Eventually(Condition(obj, "DeletionIsBlocked")).Should(ContainAll("True VolumesExist", "pv-"+s.name))
			Annotate(obj, cephv1.AnnotationKeepData, "True")
		}
		Expect(API.Delete(ctx, cluster)).To(Succeed())
		Eventually(Condition(cluster, "DeletionIsBlocked")).
			Should(ContainAll("True VolumesExist", "allowUninstallWithVolumes"))
		Expect(s.keyTypes()).To(HaveKey("client.mounter"))

		By("still managing the cluster")
		osd := s.deployment("rook-ceph-osd-0")
		Expect(API.Delete(ctx, osd)).To(Succeed())
		Eventually(Exists(osd)).Should(BeTrue())

		remove()
		confirmation := Confirmation(cluster)
		Consistently(func() []string { return s.state().Wiped }).Should(BeEmpty())
		Annotate(cluster, cephv1.AnnotationConfirmDeletion, confirmation)
		Eventually(Exists(cluster)).Should(BeFalse())
		Expect(s.state().Wiped).To(ConsistOf("n1", "n2", "n3"))
	})

	It("wipes a cluster whose cleanupPolicy is confirmed, so that a new one can take its place", func() {
		s, cluster := readySite(destroyData)
		pool := s.pool("empty", threeCopies())
		AwaitReady(pool)
		deleted(cluster, pool)
		Expect(s.identityBackups()).To(BeEmpty())
		again := s.cluster()
		AwaitReady(again)
		Expect(again.Status.Ceph.FSID).NotTo(Equal(cluster.Status.Ceph.FSID))
		Expect(s.formatted()).To(HaveLen(6))
	})

	It("is refused for a protected resource, and blocked if the webhook missed it", func() {
		s, cluster := readySite()
		pool := s.pool("precious", threeCopies())
		AwaitReady(pool)
		awaitWebhooks()
		for _, obj := range []cephv1.Resource{cluster, pool, s.client("app")} {
			Annotate(obj, cephv1.AnnotationProtect, "yes")
			Expect(API.Delete(ctx, obj)).To(MatchError(ContainAll("is protected", cephv1.AnnotationProtect)))
		}
		Expect(op.Stop()).To(Succeed())
		Expect(API.Delete(ctx, pool)).To(Succeed())
		restartOperator(nil)
		Eventually(Condition(pool, "DeletionIsBlocked")).Should(ContainAll("True Protected"))
		Annotate(pool, cephv1.AnnotationProtect, "false")
		Confirmation(pool)
		Expect(s.admin().Pool(ctx, "precious")).NotTo(BeNil())
	})

	It("checks a resource that was never Ready, and deletes it while its cluster has never run", func() {
		s, cluster := readySite()
		admin := s.admin()
		Expect(admin.CreatePool(ctx, ceph.PoolRequest{Name: "theirs", Rule: "replicated_rule", Size: 3})).To(Succeed())
		Expect(s.fake().SetObjects("theirs", ceph.Object{Name: "data"})).To(Succeed())
		spec := threeCopies()
		spec.Parameters = map[string]string{"compression_mode": "zippy"}
		pool := s.pool("theirs", spec)
		Eventually(Condition(pool, "Stalled")).Should(ContainAll("RefusedByCeph"))
		Expect(API.Delete(ctx, pool)).To(Succeed())
		Eventually(Condition(pool, "DeletionIsBlocked")).Should(ContainAll("True PoolNotEmpty"))
		Annotate(pool, cephv1.AnnotationKeepData, "true")
		Eventually(Exists(pool)).Should(BeFalse())
		Expect(admin.Pool(ctx, "theirs")).NotTo(BeNil())

		deleted(cluster)
		broken := s.cluster(destroyData, func(c *cephv1.ClusterSpec) { c.CephVersion.Image = harness.ImageMissing })
		s.pool("waiting", threeCopies())
		Eventually(Condition(broken, "Stalled")).Should(ContainAll("ImageUnavailable"))
		deleted(broken)
		Expect(s.state().Wiped).To(BeEmpty())
		Expect(s.identityBackups()).To(HaveLen(1))
	})

	It("of the namespace destroys nothing, whatever the cleanupPolicy says", func() {
		s, cluster := readySite(destroyData)
		pool, user := s.pool("empty", threeCopies()), s.client("app")
		AwaitReady(pool)
		AwaitReady(user)
		writes := s.fake().Writes()
		// There is no namespace controller here.
		Expect(API.Delete(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.name}})).To(Succeed())
		deleted(cluster, pool, user)
		Expect(s.fake().Writes()).To(Equal(writes))
		Expect(s.state().Wiped).To(BeEmpty())
		Expect(s.identityBackups()).To(ConsistOf(HaveField("Namespace", harness.Namespace)))
	})
})
