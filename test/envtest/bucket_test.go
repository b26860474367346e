package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/kube"
	. "github.com/rookery-io/rookery/test/kit"
)

func (s site) bucketClass(
	policy corev1.PersistentVolumeReclaimPolicy, parameters map[string]string,
) *storagev1.StorageClass {
	return Create(&storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "class-"}, Provisioner: s.name + ".ceph.rook.io/bucket",
		ReclaimPolicy: &policy,
		Parameters:    kube.Merge(parameters, map[string]string{"objectStoreName": "s3", "objectStoreNamespace": s.name}),
	})
}

func (s site) claim(name string, class *storagev1.StorageClass, spec string) *bucketv1.ObjectBucketClaim {
	return create(&bucketv1.ObjectBucketClaim{ObjectMeta: s.meta(name)}, "{storageClassName: %s, %s}", class.Name, spec)
}

func recordOf(obc *bucketv1.ObjectBucketClaim) *bucketv1.ObjectBucket {
	return Read(&bucketv1.ObjectBucket{ObjectMeta: metav1.ObjectMeta{Name: obc.Status.ObjectBucketName}})
}

var _ = Describe("An ObjectBucketClaim", func() {
	It("of another provisioner is admitted as it is, and never touched", func() {
		s := newSite()
		awaitWebhooks()
		const odd = "bucketName: Not_For_S3, additionalConfig: {maxSize: plenty, nested: {a: 1}}"
		theirs := s.claim("theirs", Create(&storagev1.StorageClass{
			ObjectMeta: metav1.ObjectMeta{GenerateName: "class-"}, Provisioner: "example.com/bucket",
		}), odd)
		ours := s.claim("ours", s.bucketClass("Delete", nil), "bucketName: fine")
		Eventually(Condition(ours, "Ready")).Should(ContainAll("False NoStore"))
		Expect(ours.Status.Phase).To(Equal(bucketv1.PhasePending))
		ours.Spec = theirs.Spec
		ours.Spec.StorageClassName = s.bucketClass("Delete", nil).Name
		Expect(API.Update(ctx, ours)).To(MatchError(ContainAll("spec.bucketName", "spec.additionalConfig.maxSize")))
		Expect(Read(theirs).Finalizers).To(BeEmpty())
		Expect(op.Requests("objectbucketclaims/theirs")).To(BeEmpty())
	})

	It("takes neither another's bucket nor another's Secret, "+
		"and two OBCs with similar names get an ObjectBucket each", func() {
		s, _ := readySite()
		AwaitReady(s.store(""))
		class := s.bucketClass("Delete", nil)
		near := site{Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.name + "-a"}}).Name}
		DeferCleanup(near.clear)
		first := s.claim("a-b", class, "bucketName: photos")
		AwaitReady(first)
		second := near.claim("b", class, "bucketName: photos")
		Eventually(Condition(second, "Stalled")).Should(ContainAll("True BucketTaken"))
		Create(&corev1.Secret{ObjectMeta: near.meta("b"), StringData: map[string]string{"mine": "kept"}})
		Patch(second, `{"spec":{"bucketName":"others"}}`)
		Eventually(Condition(second, "Stalled")).Should(ContainAll("True NameTaken", "Secret b"))
		Expect(near.secret("b").Data).To(HaveLen(1))
		Expect(second.Status.ObjectBucketName).NotTo(Equal(first.Status.ObjectBucketName))

		deleted(second)
		Expect(s.gateway().BucketOwner(ctx, "others")).To(BeEmpty())
		Expect(s.gateway().BucketOwner(ctx, "photos")).To(HaveSuffix(string(first.UID)))
	})

	It("gets its bucket back after keep-data, and does not destroy a bucket that another OBC has access to", func() {
		s, _ := readySite()
		AwaitReady(s.store(""))
		class := s.bucketClass("Delete", nil)
		obc := s.claim("c", class, "generateBucketName: c")
		AwaitReady(obc)
		name, record := obc.Status.BucketName, recordOf(obc)
		Annotate(obc, cephv1.AnnotationKeepData, "true")
		deleted(obc)
		Eventually(func() cephv1.Phase { return Read(record).Status.Phase }).Should(Equal(bucketv1.PhaseReleased))
		obc = s.claim("c", class, "generateBucketName: c")
		AwaitReady(obc)
		Expect(s.configMap("c").Data).To(HaveKeyWithValue("BUCKET_NAME", name))

		guest := s.claim("guest", s.bucketClass("Delete", map[string]string{"bucketName": name}), "")
		AwaitReady(guest)
		Expect(API.Delete(ctx, class)).To(Succeed())
		Expect(API.Delete(ctx, obc)).To(Succeed())
		Eventually(Condition(obc, "DeletionIsBlocked"), "10s").
			Should(ContainAll("ObjectHasDependents", guest.Status.ObjectBucketName))
		Eventually(func() bool { return Read(obc).Status.Deletion.HeldData }).Should(BeTrue())
		deleted(guest)
		confirmation := Confirmation(obc)
		Expect(s.gateway().BucketOwner(ctx, name)).NotTo(BeEmpty())
		Annotate(obc, cephv1.AnnotationConfirmDeletion, confirmation)
		Eventually(Exists(record)).Should(BeFalse())
		Expect(s.gateway().BucketOwner(ctx, name)).To(BeEmpty())
	})

	It("keeps its bucket when the CRD is deleted, and everything else works without the CRD", func() {
		s, _ := readySite()
		AwaitReady(s.store(""))
		class := s.bucketClass("Delete", nil)
		AwaitReady(s.claim("c", class, "bucketName: photos"))

		deleted(&apiextensionsv1.CustomResourceDefinition{
			ObjectMeta: metav1.ObjectMeta{Name: "objectbucketclaims.objectbucket.io"},
		})
		DeferCleanup(plane.InstallCRDs)
		Eventually(op.Log).Should(ContainSubstring(`"buckets":false`))
		AwaitReady(s.objectUser("alice", ""))
		Expect(s.gateway().BucketOwner(ctx, "photos")).NotTo(BeEmpty())

		Expect(plane.InstallCRDs()).To(Succeed())
		// Admission refuses the OBC as an owner until it next reads the list of kinds, which it does every 30 seconds.
		Eventually(Condition(s.claim("c", class, "bucketName: photos"), "Ready"), "90s").Should(HavePrefix("True"))
	})
})
