package envtest

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

type warnings []string

func (w *warnings) HandleWarningHeaderWithContext(_ context.Context, _ int, _, text string) {
	*w = append(*w, text)
}

// awaitWebhooks waits until the API server can reach the webhooks. Until then it admits every resource.
func awaitWebhooks() {
	GinkgoHelper()
	reserved := &cephv1.CephClient{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "admin"},
		Spec: cephv1.ClientSpec{Caps: map[string]string{"mon": "allow r"}}}
	Eventually(func() error { return API.Create(ctx, reserved.DeepCopy(), client.DryRunAll) }).
		Should(MatchError(ContainSubstring("Ceph's own daemons")))
}

var _ = Describe("Admission", func() {
	BeforeEach(awaitWebhooks)

	It("refuses invalid resources, and warns about fields that have no effect", func() {
		s := newSite()
		var warned warnings
		config := rest.CopyConfig(plane.Config)
		config.WarningHandlerWithContext = &warned
		user, err := client.New(config, client.Options{Scheme: plane.Scheme})
		Expect(err).NotTo(HaveOccurred())

		Expect(user.Create(ctx, s.newCluster(func(c *cephv1.ClusterSpec) { c.Storage.DeviceFilter = "sd[" }))).
			To(MatchError(ContainAll("spec.storage.deviceFilter", "regular expression")))
		Expect(user.Create(ctx,
			&cephv1.CephBlockPool{ObjectMeta: s.meta("empty")})).To(MatchError(ContainAll("spec.replicated.size")))
		cluster := s.newCluster(func(c *cephv1.ClusterSpec) { c.Storage.Config = cephv1.OSDConfig{"deviceKlass": "ssd"} })
		Expect(user.Create(ctx, cluster)).To(Succeed())
		Expect(warned).To(ConsistOf(ContainAll("spec.storage.config.deviceKlass",
			"no effect", "the nearest known key is deviceClass")))

		second := s.newCluster()
		second.Name = "second"
		Expect(user.Create(ctx, second)).To(MatchError(ContainAll("already contains the CephCluster ceph")))
		for _, dir := range []string{`"/other"`, "null"} {
			patch := client.RawPatch(types.MergePatchType, []byte(`{"spec":{"dataDirHostPath":`+dir+`}}`))
			Expect(user.Patch(ctx, cluster, patch)).To(MatchError(ContainAll("immutable")))
		}
	})

	It("fails open, and marks invalid resources Stalled but lets them be edited and deleted", func() {
		s, cluster := readySite()
		Expect(op.Stop()).To(Succeed())
		second := s.newCluster()
		second.Name = "second"
		Create(second)
		reservedName := s.client("admin")
		both := &cephv1.CephBlockPool{ObjectMeta: s.meta("both")}
		both.Spec.Replicated.Size, both.Spec.ErasureCoded.DataChunks = 3, 2
		Expect(API.Create(ctx, both)).
			To(MatchError(ContainAll("either replicated or erasureCoded")), "the schema works without the operator")
		restartOperator(nil)
		awaitWebhooks()

		Eventually(Condition(second, "Stalled")).Should(ContainAll("True SecondCluster", "ceph"))
		Eventually(Condition(reservedName, "Stalled")).Should(ContainAll("True InvalidSpec", "metadata.name"))
		Expect(Exists(&corev1.Secret{ObjectMeta: s.meta("rook-ceph-client-admin")})()).To(BeFalse())
		Patch(reservedName, `{"spec":{"caps":{"osd":"allow r"}}}`)
		for _, obj := range []client.Object{second, reservedName} {
			Expect(API.Delete(ctx, obj)).To(Succeed())
			Eventually(Exists(obj)).Should(BeFalse())
		}
		AwaitReady(cluster)
		Expect(s.secret("rook-ceph-mon").Finalizers).NotTo(BeEmpty())
	})

	DescribeTable("renews a certificate", func(life time.Duration) {
		chain, key, err := cert.GenerateSelfSignedCertKeyWithOptions(cert.SelfSignedCertKeyOptions{
			Host: "127.0.0.1", AlternateDNS: []string{"rookery-webhook-service.rookery-system.svc"}, MaxAge: life,
		})
		Expect(err).NotTo(HaveOccurred())
		secret := site{harness.Namespace}.secret(operator.CertificateSecret)
		Patch(secret, `{"stringData":{"tls.crt":%q,"tls.key":%q}}`, chain, key)
		Eventually(func() []byte { return Read(secret).Data["tls.crt"] }).ShouldNot(Equal(chain))
		awaitWebhooks()
	}, Entry("that is about to expire", 48*time.Hour), Entry("that has expired", time.Minute))
})
