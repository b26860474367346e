//go:build e2e

package e2e

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	. "github.com/rookery-io/rookery/test/kit"
)

func obc(name string) *bucketv1.ObjectBucketClaim {
	return &bucketv1.ObjectBucketClaim{ObjectMeta: metav1.ObjectMeta{Namespace: "apps", Name: name}}
}

func bucketClass(name, policy, parameters string) {
	GinkgoHelper()
	bucketClassOf(client.ObjectKeyFromObject(store()), name, policy, parameters)
}

func bucketClassOf(store client.ObjectKey, name, policy, parameters string) {
	GinkgoHelper()
	apply(&storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: name}},
		"provisioner: %s.ceph.rook.io/bucket, reclaimPolicy: %s, parameters: {objectStoreName: %s, "+
			"objectStoreNamespace: %[1]s, %[4]s}", store.Namespace, policy, store.Name, parameters)
}

// asApplication runs Python in a pod that has only an OBC's ConfigMap and Secret, and returns what it printed.
func asApplication(c *bucketv1.ObjectBucketClaim, code string) string {
	GinkgoHelper()
	AwaitReady(c)
	own := corev1.LocalObjectReference{Name: c.Name}
	pod := Create(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, GenerateName: "app-"},
		Spec: corev1.PodSpec{
			RestartPolicy: corev1.RestartPolicyNever,
			Containers: []corev1.Container{{
				Name: "app", Image: image,
				Command: []string{"python3", "-c", s3Script, "bucket = os.environ['BUCKET_NAME']\n" + code},
				EnvFrom: []corev1.EnvFromSource{
					{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: own}},
					{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: own}},
				},
			}},
		}})
	Eventually(func() corev1.PodPhase { return Read(pod).Status.Phase }).
		Should(BeElementOf(corev1.PodSucceeded, corev1.PodFailed))
	return must("kubectl", "-n", c.Namespace, "logs", pod.Name)
}

func obcs() {
	const list = "radosgw-admin %s list --rgw-realm first --rgw-zonegroup first --rgw-zone first"
	const write = `print(*(refusal(lambda: s3.put_object(Bucket=bucket, Key=key, Body=b"mine")) for key in "ab"), ` +
		`get(bucket, "a"))`

	It("gives a pod a new bucket with its quota, and deletes it with the OBC", func() {
		bucketClass("deleting", "Delete", "")
		c := apply(obc("fresh"),
			`spec: {storageClassName: deleting, generateBucketName: fresh, additionalConfig: {maxObjects: "1"}}`)
		Expect(asApplication(c, write+`; print(refusal(lambda: get("old", "k")))`)).
			To(Equal("allowed QuotaExceeded mine\nAccessDenied"))
		record := &bucketv1.ObjectBucket{ObjectMeta: metav1.ObjectMeta{Name: "obc-apps-fresh"}}
		Expect([]cephv1.Phase{c.Status.Phase, Read(record).Status.Phase}).To(HaveEach(bucketv1.PhaseBound))
		deleteAndWait(c)
		Eventually(Exists(record)).Should(BeFalse())
		Expect(toolbox(fmt.Sprintf(list+";"+list, "bucket", "user"))).NotTo(ContainSubstring("fresh"))
	})

	It("does not let an OBC take over, or delete, a bucket that is someone else's", func() {
		c := apply(obc("thief"), "spec: {storageClassName: deleting, bucketName: old}")
		Eventually(Condition(c, "Stalled")).Should(ContainAll("True BucketTaken"))
		Expect(Exists(&corev1.Secret{ObjectMeta: c.ObjectMeta})()).To(BeFalse())
		deleteAndWait(c)
		Expect(s3(objectUser(namespace, "alice"), `print(get("old", "k"))`)).To(Equal("from reef"))
	})

	It("retains a bucket without its old keys, and gives a new OBC access through a class that names the bucket", func() {
		bucketClass("retaining", "Retain", "")
		c := apply(obc("kept"), "spec: {storageClassName: retaining, bucketName: kept}")
		Expect(asApplication(c, write)).To(Equal("allowed allowed mine"))
		old := secretOf("apps", "kept")
		deleteAndWait(c)
		Expect(s3(objectUser(namespace, "alice"), `print(refusal(lambda: get("kept", "a")))`,
			"AWS_ACCESS_KEY_ID="+string(old["AWS_ACCESS_KEY_ID"]),
			"AWS_SECRET_ACCESS_KEY="+string(old["AWS_SECRET_ACCESS_KEY"]))).To(Equal("InvalidAccessKeyId"))

		bucketClass("existing", "Delete", "bucketName: kept")
		one, two := apply(obc("one"), "spec: {storageClassName: existing}"),
			apply(obc("two"), "spec: {storageClassName: existing}")
		Expect(asApplication(one, `print(get(bucket, "b"), refusal(lambda: s3.delete_bucket(Bucket=bucket)))`)).
			To(Equal("mine AccessDenied"))
		deleteAndWait(one)
		Expect(asApplication(two, write)).To(Equal("allowed allowed mine"))
		deleteAndWait(two)
		Expect(toolbox(fmt.Sprintf(list, "bucket"))).To(ContainSubstring("kept"))
	})
}
