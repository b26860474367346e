//go:build e2e

package e2e

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/internal/operator"
	. "github.com/rookery-io/rookery/test/kit"
)

func claimSettings() {
	alice := objectUser(namespace, "alice")

	It("applies a claim's policy and lifecycle once the setting allows them, and removes them again", func() {
		const policy = `{"Version": "2012-10-17", "Statement": {"Effect": "Allow", "Action": "s3:GetObject",
			"Principal": {"AWS": "arn:aws:iam:::user/alice"}, "Resource": "arn:aws:s3:::ruled/*"}}`
		const rules = `{"Rules": [{"ID": "b", "Status": "Enabled", "Prefix": "", "Expiration": {"Days": 30}}, {"ID": "a",
			"Status": "Enabled", "Filter": {"And": {"Prefix": "tmp/", "Tags": [{"Key": "k", "Value": "v"}]}},
			"NoncurrentVersionExpiration": {"NoncurrentDays": 2}}]}`
		claim := apply(obc("ruled"), `spec: {storageClassName: deleting, bucketName: ruled,
			additionalConfig: {bucketPolicy: %q, bucketLifecycle: %q}}`, policy, rules)
		Eventually(Condition(claim, "Stalled")).Should(ContainAll("True FieldNotAllowed"))
		allowClaimFields("rookery-system")
		const show = `rules = s3.get_bucket_lifecycle_configuration(Bucket=bucket)["Rules"]
print(rules[0]["Filter"]["And"]["Tags"][0]["Key"], rules[1]["Expiration"]["Days"])`
		Expect(asApplication(claim, `s3.put_object(Bucket=bucket, Key="k", Body=b"shown")`+"\n"+show)).To(Equal("k 30"))
		Expect(s3(alice, `print(get("ruled", "k"))`)).To(Equal("shown"))
		expectNoWrites(claim)

		Patch(claim, `{"spec":{"additionalConfig":{"bucketPolicy":%q}}}`, strings.Replace(policy, "GetObject", "Get", 1))
		Eventually(Condition(claim, "Stalled")).Should(ContainAll("True SettingRefused", "s3:Get"))
		Patch(claim, `{"spec":{"additionalConfig":null}}`)
		Expect(asApplication(claim, `print(refusal(lambda: s3.get_bucket_lifecycle_configuration(Bucket=bucket)))`)).
			To(Equal("NoSuchLifecycleConfiguration"))
		Expect(s3(alice, `print(refusal(lambda: get("ruled", "k")))`)).To(Equal("AccessDenied"))
		deleteAndWait(claim)
	})

	It("gives a bucket to a user of the claim's namespace, and neither the keys nor a bucket of another", func() {
		thief := apply(obc("thief"),
			"spec: {storageClassName: deleting, bucketName: new, additionalConfig: {bucketOwner: alice}}")
		Eventually(Condition(thief, "Stalled")).Should(ContainAll("True OwnerNotAllowed"))
		carol := apply(objectUser("apps", "carol"), "spec: {store: first, clusterNamespace: %s}", namespace)
		apply(thief, "spec: {storageClassName: deleting, bucketName: old, additionalConfig: {bucketOwner: carol}}")
		Eventually(Condition(thief, "Stalled")).Should(ContainAll("True BucketTaken"))
		Expect(Exists(&corev1.Secret{ObjectMeta: thief.ObjectMeta})()).To(BeFalse())
		deleteAndWait(thief)
		Expect(s3(alice, `print(get("old", "k"))`)).To(Equal("alice's"))

		claim := apply(obc("moved"), "spec: {storageClassName: deleting, bucketName: moved}")
		AwaitReady(claim)
		Patch(claim, `{"spec":{"additionalConfig":{"bucketOwner":"carol","bucketMaxObjects":"1"}}}`)
		Expect(asApplication(claim, `print(*(refusal(lambda: s3.put_object(Bucket=bucket, Key=key)) for key in "ab"))`)).
			To(Equal("allowed QuotaExceeded"))
		Expect(s3(carol, `print(*(b["Name"] for b in s3.list_buckets()["Buckets"]))`)).To(Equal("moved"))
		expectNoWrites(claim)
		Patch(claim, `{"spec":{"additionalConfig":null}}`)
		Eventually(Condition(claim, "Stalled")).Should(ContainAll("True OwnerNotChanged"))
		deleteAndWait(claim)
		Expect(s3(carol, `print(len(s3.list_buckets()["Buckets"]))`)).To(Equal("0"))
		Expect(zoneSite{namespace, "first"}.admin("user list")()).NotTo(ContainSubstring("obc-apps-moved"))
	})
}

func allowClaimFields(operatorNamespace string) {
	settings := metav1.ObjectMeta{Namespace: operatorNamespace, Name: operator.SettingsConfigMap}
	Patch(&corev1.ConfigMap{ObjectMeta: settings},
		`{"data":{"ROOK_OBC_ALLOW_ADDITIONAL_CONFIG_FIELDS":"maxSize,bucketOwner,bucketPolicy,bucketLifecycle"}}`)
}
