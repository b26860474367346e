package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	csiv1 "github.com/rookery-io/rookery/internal/daemon/ceph/csi/v1"
	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

// withCSI installs the CRDs until the spec ends.
func withCSI() {
	for _, crd := range CSICRDs() {
		Create(crd)
		DeferCleanup(func() { deleted(crd); restartOperator(nil) })
	}
}

var _ = Describe("The CSI drivers", func() {
	It("get keys that any kernel takes, which change only on request and as a new set", func() {
		s, cluster := readySite()
		first := s.secret("rook-csi-rbd-node").Data
		Expect(first).To(HaveKeyWithValue("userID", BeEquivalentTo("csi-rbd-node")))
		for _, role := range []string{"rbd-node", "rbd-provisioner", "cephfs-node", "cephfs-provisioner"} {
			Expect(ceph.KeyTypeOf(string(s.secret("rook-csi-" + role).Data["userKey"]))).To(Equal(cephv1.KeyTypeAES), role)
		}

		Patch(cluster, `{"spec":{"security":{"cephx":{"csi":{"keyRotationPolicy":"KeyGeneration","keyGeneration":2,"keyType":"aes256k","keepPriorKeyCountMax":1}}}}}`)
		AwaitReady(cluster)
		Expect(s.secret("rook-csi-rbd-node").Data).To(HaveKeyWithValue("userID", BeEquivalentTo("csi-rbd-node.2")))
		Expect(s.keyTypes()).To(And(HaveKeyWithValue("client.csi-rbd-node", cephv1.KeyTypeAES), HaveKeyWithValue("client.csi-rbd-node.2", cephv1.KeyTypeAES256K)))
		Patch(cluster, `{"spec":{"security":{"cephx":{"csi":{"keepPriorKeyCountMax":0}}}}}`)
		Eventually(s.keyTypes).ShouldNot(HaveKey("client.csi-rbd-node"))
	})

	It("are configured once their CRDs arrive, in the namespace that is set, and follow the mons", func() {
		s, cluster := readySite()
		Expect(Condition(cluster, "CSIOperatorMissing")()).To(Saying("True NoCRDs"))
		withCSI()
		monitors := func(namespace string) func() []string {
			return func() []string {
				connection := &csiv1.CephConnection{}
				Expect(client.IgnoreNotFound(API.Get(ctx, client.ObjectKey{Namespace: namespace, Name: s.name}, connection))).To(Succeed())
				return connection.Spec.Monitors
			}
		}
		Eventually(Condition(cluster, "CSIOperatorMissing")).Should(BeEmpty())
		Expect(monitors(harness.Namespace)()).To(HaveLen(3))
		Patch(cluster, `{"spec":{"mon":{"count":1}}}`)
		Eventually(monitors(harness.Namespace)).Should(HaveLen(1))

		settings := Create(&corev1.ConfigMap{ObjectMeta: site{harness.Namespace}.meta(operator.SettingsConfigMap), Data: map[string]string{"ROOKERY_CSI_NAMESPACE": "nowhere"}})
		DeferCleanup(API.Delete, ctx, settings)
		Eventually(Condition(cluster, "Degraded")).Should(Saying("CSINotConfigured", "nowhere"))
		Patch(settings, `{"data":{"ROOKERY_CSI_NAMESPACE":%q}}`, s.name)
		Eventually(monitors(s.name)).Should(HaveLen(1))
		Eventually(monitors(harness.Namespace)).Should(BeEmpty())
		deleted(cluster)
		Eventually(monitors(s.name)).Should(BeEmpty())
	})

	It("get a profile for a RADOS namespace, which stays while a volume or an image needs it", func() {
		withCSI()
		s, _ := readySite()
		pool := s.pool("blocks", threeCopies())
		tenant := create(&cephv1.CephBlockPoolRadosNamespace{ObjectMeta: s.meta("tenant")}, "{blockPoolName: blocks, clusterID: tenant}")
		AwaitReady(tenant)
		profile := &csiv1.ClientProfile{ObjectMeta: site{harness.Namespace}.meta("tenant")}
		Expect(Read(profile).Spec).To(And(HaveField("RBD.RadosNamespace", "tenant"), HaveField("CephConnectionRef.Name", s.name)))
		rival := create(&cephv1.CephBlockPoolRadosNamespace{ObjectMeta: s.meta("rival")}, "{blockPoolName: blocks, clusterID: tenant}")
		Eventually(Condition(rival, "Stalled")).Should(Saying("True ClusterIDTaken"))
		deleted(rival)
		s.expectIdle(tenant, pool)

		volume := CSIVolume(s.name, "blocks", "any")
		volume.Spec.CSI.VolumeAttributes["clusterID"] = "tenant"
		Create(volume)
		Expect(s.fake().SetObjects("blocks", ceph.Object{Namespace: "tenant", Name: "rbd_id.vol"})).To(Succeed())
		Expect(API.Delete(ctx, tenant)).To(Succeed())
		Eventually(Condition(tenant, "DeletionIsBlocked")).Should(Saying("True VolumesExist"))
		Patch(volume, `{"metadata":{"finalizers":null}}`)
		deleted(volume)
		Eventually(Condition(tenant, "DeletionIsBlocked")).Should(Saying("True NamespaceNotEmpty"))
		Expect(Exists(profile)()).To(BeTrue())
		Expect(s.fake().SetObjects("blocks")).To(Succeed())
		Annotate(tenant, cephv1.AnnotationConfirmDeletion, Confirmation(tenant))
		Eventually(Exists(profile)).Should(BeFalse())
	})
})
