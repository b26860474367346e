package envtest

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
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
		for _, role := range []string{"cephfs-node", "cephfs-provisioner"} {
			data := s.secret("rook-csi-" + role).Data
			Expect(data).To(And(HaveKeyWithValue("adminID", data["userID"]), HaveKeyWithValue("adminKey", data["userKey"])))
		}

		Patch(cluster, `{"spec":{"security":{"cephx":{"csi":{"keyRotationPolicy":"KeyGeneration","keyGeneration":2,`+
			`"keyType":"aes256k","keepPriorKeyCountMax":1}}}}}`)
		AwaitReady(cluster)
		Expect(s.secret("rook-csi-rbd-node").Data).To(HaveKeyWithValue("userID", BeEquivalentTo("csi-rbd-node.2")))
		Expect(s.keyTypes()).To(And(HaveKeyWithValue("client.csi-rbd-node", cephv1.KeyTypeAES),
			HaveKeyWithValue("client.csi-rbd-node.2", cephv1.KeyTypeAES256K)))
		Patch(cluster, `{"spec":{"security":{"cephx":{"csi":{"keepPriorKeyCountMax":0}}}}}`)
		Eventually(s.keyTypes).ShouldNot(HaveKey("client.csi-rbd-node"))
	})

	It("keep old keys while a client has them or a volume has been attached since before the rotation", func() {
		s, cluster := readySite()
		attach := func(name string, volume *corev1.PersistentVolume) *storagev1.VolumeAttachment {
			a := Create(&storagev1.VolumeAttachment{ObjectMeta: metav1.ObjectMeta{Name: s.name + name},
				Spec: storagev1.VolumeAttachmentSpec{
					Attacher: volume.Spec.CSI.Driver, NodeName: "n1",
					Source: storagev1.VolumeAttachmentSource{PersistentVolumeName: &volume.Name},
				}})
			DeferCleanup(func() error { return client.IgnoreNotFound(API.Delete(ctx, a)) })
			return a
		}
		volume, foreign := Create(CSIVolume(s.name, "blocks", "rook-csi-rbd-node")),
			Create(CSIVolume("other-"+s.name, "blocks", "rook-csi-rbd-node"))
		old := attach("old", volume)
		attach("foreign", foreign)
		s.fake().SetSessions("c", "192.0.2.7", "client.csi-cephfs-node")
		s.fake().SetSessions("a", "192.0.2.8", "client.csi-rbd-provisioner", "client.csi-rbd-node.2")

		Patch(cluster, `{"spec":{"security":{"cephx":{"csi":{"keyRotationPolicy":"KeyGeneration","keyGeneration":2}}}}}`)
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("OldKeysInUse", "from 192.0.2.7;"))
		AwaitReady(cluster)
		Expect(s.secret("rook-csi-rbd-node").Data).To(HaveKeyWithValue("userID", BeEquivalentTo("csi-rbd-node.2")))
		s.expectIdle(cluster)

		s.fake().SetSessions("c", "")
		TriggerReconcile(cluster)
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("OldKeysInUse", "rotation: "+volume.Name+";"))
		Expect(s.keyTypes()).To(And(HaveKey("client.csi-rbd-node"), HaveKey("client.csi-cephfs-node")))

		// Timestamps have whole seconds.
		time.Sleep(time.Second)
		attach("new", volume)
		Expect(API.Delete(ctx, old)).To(Succeed())
		TriggerReconcile(cluster)
		Eventually(s.keyTypes).ShouldNot(HaveKey("client.csi-rbd-node"))
		Eventually(Condition(cluster, "Degraded")).ShouldNot(ContainAll("OldKeysInUse"))
	})

	It("get no read affinity while an OSD runs Ceph 20.2.0", func() {
		withCSI()
		s, cluster := readySite(func(spec *cephv1.ClusterSpec) {
			spec.CephVersion.Image, spec.CSI.ReadAffinity.Enabled = "example.invalid/ceph:20.2.0", true
		})
		connection := &csiv1.CephConnection{ObjectMeta: site{harness.Namespace}.meta(s.name)}
		Eventually(Exists(connection)).Should(BeTrue())
		Expect(Read(connection).Spec.ReadAffinity).To(BeNil())
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("ReadAffinityOff"))

		Annotate(cluster, cephv1.AnnotationPauseRollout, "true")
		Patch(cluster, `{"spec":{"cephVersion":{"image":"example.invalid/ceph:20.2.1"}}}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("RolloutPaused"))
		Expect(Read(connection).Spec.ReadAffinity).To(BeNil())
		Annotate(cluster, cephv1.AnnotationPauseRollout, "false")
		Eventually(func() *csiv1.ReadAffinity { return Read(connection).Spec.ReadAffinity }, time.Minute).ShouldNot(BeNil())
	})

	It("are created as the chart lists them, unless something else has made them", func() {
		withCSI()
		s, cluster := readySite()
		own := site{harness.Namespace}
		driver := func(in site, name, spec string) *csiv1.Driver {
			return &csiv1.Driver{ObjectMeta: in.meta(name), Spec: runtime.RawExtension{Raw: []byte(spec)}}
		}
		specOf := func(name string) func() string {
			return func() string {
				d := driver(own, name, "")
				Expect(client.IgnoreNotFound(API.Get(ctx, client.ObjectKeyFromObject(d), d))).To(Succeed())
				return string(d.Spec.Raw)
			}
		}
		Create(driver(own, "cephfs", `{"grpcTimeout":1}`))
		Create(driver(s, "nfs", `{}`))
		wanted := Create(&corev1.ConfigMap{ObjectMeta: own.meta(csi.DriversConfigMap), Data: map[string]string{
			"cephfs": "grpcTimeout: 2", "nfs": "{}", "broken": "a: [", "rbd": "grpcTimeout: 3\nclusterName: x",
		}})
		DeferCleanup(API.Delete, ctx, wanted)
		Eventually(specOf("rbd")).Should(Equal(`{"clusterName":"x","grpcTimeout":3}`))
		Eventually(Condition(cluster, "Degraded")).
			Should(ContainAll("CSINotConfigured", "the Driver broken", csi.DriversConfigMap))
		Expect(specOf("cephfs")()).To(Equal(`{"grpcTimeout":1}`))
		Expect(specOf("nfs")()).To(BeEmpty())

		Patch(wanted, `{"data":{"broken":null,"rbd":"grpcTimeout: 4"}}`)
		TriggerReconcile(cluster)
		Eventually(specOf("rbd")).Should(Equal(`{"grpcTimeout":4}`))
		TriggerReconcile(cluster)
		own.expectIdle(cluster)
		deleted(cluster)
		Consistently(specOf("rbd")).ShouldNot(BeEmpty())
	})

	It("keep a deleted cluster's connection until ceph-csi-operator has finalized its profile", func() {
		withCSI()
		s, cluster := readySite()
		profile := &csiv1.ClientProfile{ObjectMeta: site{harness.Namespace}.meta(s.name)}
		connection := &csiv1.CephConnection{ObjectMeta: profile.ObjectMeta}
		Eventually(Exists(profile)).Should(BeTrue())
		Patch(profile, `{"metadata":{"finalizers":["csi.ceph.com/cleanup"]}}`)
		deleted(cluster)
		Eventually(func() *metav1.Time { return Read(profile).DeletionTimestamp }).ShouldNot(BeNil())
		Consistently(Exists(connection)).Should(BeTrue())
		Patch(profile, `{"metadata":{"finalizers":null}}`)
		Eventually(Exists(connection)).Should(BeFalse())
	})

	It("are configured once their CRDs arrive, in the namespace that is set, and follow the mons", func() {
		s, cluster := readySite()
		Expect(Condition(cluster, "CSIOperatorMissing")()).To(ContainAll("True NoCRDs"))
		withCSI()
		monitors := func(namespace string) func() []string {
			return func() []string {
				connection := &csiv1.CephConnection{}
				Expect(client.IgnoreNotFound(API.Get(ctx, client.ObjectKey{Namespace: namespace, Name: s.name}, connection))).
					To(Succeed())
				return connection.Spec.Monitors
			}
		}
		Eventually(Condition(cluster, "CSIOperatorMissing")).Should(BeEmpty())
		Expect(monitors(harness.Namespace)()).To(HaveLen(3))
		Patch(cluster, `{"spec":{"mon":{"count":1}}}`)
		Eventually(monitors(harness.Namespace)).Should(HaveLen(1))

		settings := Create(&corev1.ConfigMap{ObjectMeta: site{harness.Namespace}.meta(operator.SettingsConfigMap),
			Data: map[string]string{"ROOKERY_CSI_NAMESPACE": "nowhere"}})
		DeferCleanup(API.Delete, ctx, settings)
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("CSINotConfigured", "nowhere"))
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
		tenant := create(&cephv1.CephBlockPoolRadosNamespace{ObjectMeta: s.meta("tenant")},
			"{blockPoolName: blocks, clusterID: tenant}")
		AwaitReady(tenant)
		profile := &csiv1.ClientProfile{ObjectMeta: site{harness.Namespace}.meta("tenant")}
		Expect(Read(profile).Spec).
			To(And(HaveField("RBD.RadosNamespace", "tenant"), HaveField("CephConnectionRef.Name", s.name)))
		rival := create(&cephv1.CephBlockPoolRadosNamespace{ObjectMeta: s.meta("rival")},
			"{blockPoolName: blocks, clusterID: tenant}")
		Eventually(Condition(rival, "Stalled")).Should(ContainAll("True ClusterIDTaken"))
		deleted(rival)
		s.expectIdle(tenant, pool)

		volume := CSIVolume(s.name, "blocks", "any")
		volume.Spec.CSI.VolumeAttributes["clusterID"] = "tenant"
		Create(volume)
		Expect(s.fake().SetObjects("blocks", ceph.Object{Namespace: "tenant", Name: "rbd_id.vol"})).To(Succeed())
		Expect(API.Delete(ctx, tenant)).To(Succeed())
		Eventually(Condition(tenant, "DeletionIsBlocked")).Should(ContainAll("True VolumesExist"))
		Patch(volume, `{"metadata":{"finalizers":null}}`)
		deleted(volume)
		Eventually(Condition(tenant, "DeletionIsBlocked")).Should(ContainAll("True NamespaceNotEmpty"))
		Expect(Exists(profile)()).To(BeTrue())
		Expect(s.fake().SetObjects("blocks")).To(Succeed())
		Annotate(tenant, cephv1.AnnotationConfirmDeletion, Confirmation(tenant))
		Eventually(Exists(profile)).Should(BeFalse())
	})
})
