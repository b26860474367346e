package envtest

import (
	"io"
	"net/http"
	"net/http/httptest"

	"filippo.io/age"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("A backup file", func() {
	It("is uploaded on schedule, and restores keys, buckets and volumes although the restore is interrupted", func() {
		s, cluster := readySite()
		class := s.bucketClass("Delete", nil)
		user, objectUser, obc := s.client("app"), s.objectUser("alice", ""), s.claim("c", class, "generateBucketName: c")
		resources := []cephv1.Resource{cluster, s.pool("p", threeCopies()), s.store(""), user, objectUser, obc}
		keys := func() (data []map[string][]byte) {
			for _, obj := range resources {
				AwaitReady(obj)
			}
			for _, name := range []string{user.KeySecretName(), objectUser.KeySecretName(), obc.Name} {
				Eventually(func() *metav1.OwnerReference { return metav1.GetControllerOf(s.secret(name)) }).ShouldNot(BeNil())
				data = append(data, s.secret(name).Data)
			}
			return append(data, s.secret(identity.SecretName).Data)
		}
		before, bucket := keys(), obc.Status.BucketName

		volume := CSIVolume(s.name, "p", "rook-csi-rbd-node")
		claim := Create(&corev1.PersistentVolumeClaim{ObjectMeta: s.meta("data"), Spec: corev1.PersistentVolumeClaimSpec{
			VolumeName: volume.Name, AccessModes: volume.Spec.AccessModes,
			Resources: corev1.VolumeResourceRequirements{Requests: volume.Spec.Capacity},
		}})
		volume.Spec.PersistentVolumeReclaimPolicy = corev1.PersistentVolumeReclaimDelete
		volume.Spec.ClaimRef = &corev1.ObjectReference{Namespace: s.name, Name: claim.Name, UID: claim.UID}
		Create(volume)
		removeVolume := func() {
			for _, obj := range []client.Object{claim, volume} {
				Patch(obj, `{"metadata":{"finalizers":null}}`)
				Expect(API.Delete(ctx, obj)).To(Succeed())
			}
		}
		DeferCleanup(removeVolume)

		By("scheduling a backup")
		key, err := age.GenerateX25519Identity()
		Expect(err).NotTo(HaveOccurred())
		uploads := make(chan []byte, 10)
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			content, _ := io.ReadAll(r.Body)
			uploads <- content
		}))
		DeferCleanup(server.Close)
		Create(&corev1.Secret{ObjectMeta: s.meta("s3"),
			StringData: map[string]string{"AWS_ACCESS_KEY_ID": "a", "AWS_SECRET_ACCESS_KEY": "b"}})
		Patch(cluster, `{"spec":{"backup":{"schedule":"@yearly","recipients":[%q],`+
			`"s3":{"endpoint":%q,"bucket":"b","secretName":"s3"}}}}`, key.Recipient(), server.URL)
		var file []byte
		Eventually(uploads).Should(Receive(&file))
		Eventually(func() *cephv1.BackupStatus { return Read(cluster).Status.Backup }).
			Should(And(Not(BeNil()), HaveField("Object", HavePrefix(s.name))))
		Eventually(s.events).Should(ContainElement(ContainSubstring("uploaded the backup")))
		written := GinkgoT().TempDir() + "/backup.age"
		Expect(s.kubectl("", "backup", "-f", written, "--recipient", key.Recipient().String())).
			To(MatchRegexp(`PersistentVolumeClaim +1`))

		By("losing the Kubernetes objects")
		endpoints := s.configMap(identity.EndpointsConfigMap)
		Expect(op.Stop()).To(Succeed())
		s.lose()
		removeVolume()
		Expect(API.Delete(ctx, class)).To(Succeed())

		By("restoring until a LimitRange refuses the PVC")
		limit := Create(&corev1.LimitRange{ObjectMeta: s.meta("small"), Spec: corev1.LimitRangeSpec{
			Limits: []corev1.LimitRangeItem{{
				Type: corev1.LimitTypePersistentVolumeClaim,
				Max:  corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Mi")},
			}},
		}})
		createClaim := func() error {
			dry := &corev1.PersistentVolumeClaim{ObjectMeta: s.meta("data"), Spec: claim.Spec}
			return API.Create(ctx, dry, client.DryRunAll)
		}
		Eventually(createClaim).ShouldNot(Succeed())
		args := []string{"restore", "--identity", s.file(key.String()), "-f"}
		Expect(s.kubectl(s.name+"\n", append(args, s.file(string(file)))...)).Error().
			To(MatchError(ContainSubstring("the restore is incomplete")))
		Expect(Read(volume).Spec.PersistentVolumeReclaimPolicy).To(Equal(corev1.PersistentVolumeReclaimRetain))
		Expect(Exists(cluster)()).To(BeFalse())

		By("restoring the rest")
		Expect(API.Delete(ctx, limit)).To(Succeed())
		Eventually(createClaim).Should(Succeed())
		out, err := s.kubectl(s.name+"\n", append(args, written)...)
		Expect(err).NotTo(HaveOccurred())
		Expect(out).To(And(MatchRegexp(`keep +PersistentVolume `), ContainSubstring("kubectl rookery recover")))
		Expect(out).NotTo(MatchRegexp(KeyPattern))
		Expect(Read(volume).Spec.PersistentVolumeReclaimPolicy).To(Equal(corev1.PersistentVolumeReclaimDelete))
		Expect(volume.Spec.ClaimRef).To(Equal(&corev1.ObjectReference{Namespace: s.name, Name: claim.Name}))
		Expect(Read(claim).Spec.VolumeName).To(Equal(volume.Name))
		Expect(s.secret(identity.SecretName).Annotations).To(HaveKey(identity.AnnotationAwaitingRecovery))
		Expect(Exists(endpoints)()).To(BeFalse())

		By("recovering the mons")
		s.remains(func(r *harness.Remains) { r.Surveys = monStores(10) })
		restartOperator(nil)
		Expect(s.kubectl("", "recover", "--yes")).To(ContainAll("copy the store of mon.b", "have a quorum"))
		Expect(keys()).To(Equal(before))
		Expect(obc.Status.BucketName).To(Equal(bucket))
		Expect(recordOf(obc).Spec.ClaimRef.UID).To(Equal(obc.UID))
		Expect(s.formatted()).To(HaveLen(3))
	})
})
