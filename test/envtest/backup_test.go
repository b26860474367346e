package envtest

import (
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/kube"
	. "github.com/rookery-io/rookery/test/kit"
)

func resourceLists() []client.ObjectList {
	lists := []client.ObjectList{&bucketv1.ObjectBucketClaimList{}}
	for _, kind := range slices.Backward(cephv1.Kinds()) {
		lists = append(lists, kind.List)
	}
	return lists
}

func (s site) list(lists ...client.ObjectList) (objects []client.Object) {
	GinkgoHelper()
	for _, list := range lists {
		Expect(API.List(ctx, list, client.InNamespace(s.name))).To(Succeed())
		objects = append(objects, kube.Items[client.Object](list)...)
	}
	return objects
}

func (s site) bucketRecords() []client.Object {
	return slices.DeleteFunc(s.list(&bucketv1.ObjectBucketList{}), func(obj client.Object) bool {
		return obj.(*bucketv1.ObjectBucket).Spec.ClaimRef.Namespace != s.name
	})
}

// backUp returns what a backup tool would keep. Such a tool skips what is being deleted.
func (s site) backUp() []client.Object {
	all := slices.Concat(s.list(resourceLists()...), s.list(&corev1.SecretList{}, &corev1.ConfigMapList{}),
		s.bucketRecords())
	return slices.DeleteFunc(all, func(obj client.Object) bool { return obj.GetDeletionTimestamp() != nil })
}

// lose deletes the site's Kubernetes objects, and keeps Ceph. The operator must be stopped.
func (s site) lose() {
	GinkgoHelper()
	// A deletion with --cascade=orphan leaves Deployments and Jobs that have no owner to be deleted with.
	others := s.list(&corev1.SecretList{}, &corev1.ConfigMapList{}, &appsv1.DeploymentList{}, &batchv1.JobList{})
	for _, obj := range slices.Concat(s.list(resourceLists()...), others, s.bucketRecords()) {
		Expect(client.IgnoreNotFound(API.Delete(ctx, obj, client.PropagationPolicy(metav1.DeletePropagationBackground)))).
			To(Succeed())
		Expect(client.IgnoreNotFound(API.Patch(ctx, obj,
			client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`))))).To(Succeed())
	}
	Eventually(func() []client.Object { return s.list(&appsv1.DeploymentList{}, &corev1.PodList{}) }).Should(BeEmpty())
}

// restore creates objects as Velero does: with new UIDs, without owners or status, and only where the name is free.
func restore(objects ...client.Object) {
	GinkgoHelper()
	for _, obj := range objects {
		obj = kube.Copy(obj)
		obj.SetUID("")
		obj.SetResourceVersion("")
		obj.SetOwnerReferences(nil)
		obj.SetManagedFields(nil)
		Expect(client.IgnoreAlreadyExists(API.Create(ctx, obj))).To(Succeed())
	}
}

var _ = Describe("A backup", func() {
	for _, version1 := range []bool{false, true} {
		It(fmt.Sprint("restores with the same keys and buckets; of format version 1: ", version1), func() {
			s, cluster := readySite()
			user, objectUser, obc := s.client("app"), s.objectUser("alice", ""),
				s.claim("c", s.bucketClass("Delete", nil), "generateBucketName: c")
			resources := []cephv1.Resource{
				cluster, s.pool("p", threeCopies()), s.filesystem("activeCount: 1"), s.store(""), user, objectUser, obc,
			}
			keys := func() (data []map[string][]byte) {
				for _, obj := range resources {
					AwaitReady(obj)
				}
				for _, name := range []string{user.KeySecretName(), objectUser.KeySecretName(), obc.Name} {
					data = append(data, s.secret(name).Data)
				}
				return data
			}
			before, bucket, backup := keys(), obc.Status.BucketName, s.backUp()
			if version1 {
				for _, obj := range backup {
					delete(obj.GetAnnotations(), "rookery.io/owner")
				}
			}

			Expect(op.Stop()).To(Succeed())
			s.lose()
			restore(backup...)
			restartOperator(nil)
			Expect(keys()).To(Equal(before))
			Expect(obc.Status.BucketName).To(Equal(bucket))
			Expect(s.formatted()).To(HaveLen(3))
		})
	}

	It("gives an OBC its bucket although the ObjectBucket is missing", func() {
		s, _ := readySite()
		AwaitReady(s.store(""))
		class := s.bucketClass("Delete", nil)
		for name, spec := range map[string]string{"generated": "generateBucketName: c", "named": "bucketName: photos"} {
			obc := s.claim(name, class, spec)
			AwaitReady(obc)
			bucket, record := obc.Status.BucketName, recordOf(obc)
			Annotate(obc, cephv1.AnnotationKeepData, "true")
			deleted(obc, record)
			obc = s.claim(name, class, spec)
			AwaitReady(obc)
			Expect(recordOf(obc).Spec).
				To(And(HaveField("Endpoint.BucketName", bucket), HaveField("ReclaimPolicy", corev1.PersistentVolumeReclaimRetain)))
		}
	})

	It("that is older than the operator's identity backup does not replace the identity backup, "+
		"and is brought up to date", func() {
		s, cluster := readySite()
		secret, endpoints := s.secret("rook-ceph-mon"), s.configMap("rook-ceph-mon-endpoints")
		Patch(cluster, `{"spec":{"mon":{"count":5,"allowMultiplePerNode":true},`+
			`"security":{"cephx":{"daemon":{"keyRotationPolicy":"KeyGeneration","keyGeneration":2}}}}}`)
		Eventually(func() int64 { return Read(cluster).Status.Cephx.Admin.KeyGeneration }, "90s").Should(BeEquivalentTo(2))
		AwaitReady(cluster)
		current, mons := s.secret("rook-ceph-mon").Data, s.configMap("rook-ceph-mon-endpoints").Data["data"]
		Expect(current).NotTo(Equal(secret.Data))
		Expect(mons).NotTo(Equal(endpoints.Data["data"]))

		Expect(op.Stop()).To(Succeed())
		identityBackup := s.identityBackups()[0].Data
		for _, old := range []client.Object{secret, endpoints} {
			old.SetResourceVersion("")
			Expect(API.Update(ctx, old)).To(Succeed())
		}
		restartOperator(nil)
		Eventually(func() map[string][]byte { return s.secret("rook-ceph-mon").Data }).Should(Equal(current))
		Eventually(func() string { return s.configMap("rook-ceph-mon-endpoints").Data["data"] }).Should(Equal(mons))
		Consistently(func() map[string][]byte { return s.identityBackups()[0].Data }).Should(Equal(identityBackup))
	})

	It("gives a mon's Service its address back", func() {
		s, cluster := readySite()
		service := Read(&corev1.Service{ObjectMeta: s.meta("rook-ceph-mon-a")})
		address := service.Spec.ClusterIP
		Expect(op.Stop()).To(Succeed())
		deleted(service)
		service.Spec.ClusterIP, service.Spec.ClusterIPs = "", nil
		restore(service)
		restartOperator(nil)
		Eventually(s.events).Should(ContainElement(HavePrefix("ServiceReplaced")))
		AwaitReady(cluster)
		Eventually(Exists(service)).Should(BeTrue())
		Expect(Read(service).Spec.ClusterIP).To(Equal(address))
	})
})
