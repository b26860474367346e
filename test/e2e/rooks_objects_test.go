//go:build e2e

package e2e

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func rooksObjects() {
	site := zoneSite{namespace, "paris"}
	alice, claim := objectUser(namespace, "alice"), obc("owned")
	topic := &cephv1.CephBucketTopic{ObjectMeta: inApps("web")}
	// stored is what the takeover must not change.
	stored := func() (all []string) {
		for _, command := range []string{
			"period get", "zone get", "user info --uid first-system-user", "bucket stats --bucket owned | jq .owner",
			"lc get --bucket owned", "notification list --bucket owned | jq '[.. | .Id? // empty]'",
		} {
			out, err := site.admin(command)()
			Expect(err).NotTo(HaveOccurred())
			all = append(all, out)
		}
		return append(all, fmt.Sprint(secretOf("apps", claim.Name)))
	}
	var before []string

	It("are made by Rook", func() {
		SetDefaultEventuallyTimeout(8 * time.Minute)
		installRook()
		allowClaimFields(namespace)
		singleNodeCluster(namespace, "n1", "")
		site.applyZone("")
		apply(store(), "spec: {zone: {name: paris}, gateway: {port: 80}}")
		Eventually(phaseOf("cephobjectstore", namespace, "first")).Should(Equal("Ready"))
		apply(alice, "spec: {store: first}")
		apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "apps"}}, "spec: {}")
		apply(topic, `spec: {objectStoreName: first, objectStoreNamespace: %s,
  endpoint: {http: {uri: "http://127.0.0.1:9"}}}`, namespace)
		apply(&cephv1.CephBucketNotification{ObjectMeta: inApps("all")}, "spec: {topic: web}")
		Eventually(phaseOf("cephobjectstoreuser", namespace, "alice")).Should(Equal("Ready"))
		Eventually(phaseOf("cephbt", "apps", "web")).Should(Equal("Ready"))
		bucketClass("deleting", "Delete", "")
		apply(claim, `spec: {storageClassName: deleting, bucketName: owned, additionalConfig: {bucketOwner: alice,
			bucketPolicy: %q, bucketLifecycle: %q}}`,
			`{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Principal": "*",
			"Resource": "arn:aws:s3:::owned/*"}]}`,
			`{"Rules": [{"ID": "old", "Status": "Enabled", "Prefix": "tmp/", "Expiration": {"Days": 30}}]}`)
		Eventually(phaseOf("obc", "apps", claim.Name)).Should(Equal("Bound"))
		must("kubectl", "-n", "apps", "label", "obc/owned", cephv1.LabelNotificationPrefix+"all=all")
		Eventually(site.admin("notification list --bucket owned")).Should(ContainSubstring("web"))
		Expect(s3(alice, `s3.put_object(Bucket="owned", Key="k", Body=b"from rook")`)).To(BeEmpty())
		before = stored()
	})

	It("are taken over with no new period, no new keys and the same bucket settings", func() {
		scaleRook("0")
		must("make", "deploy")
		Eventually(func() int { rooks, _ := rooksDaemons(); return rooks }).Should(BeZero())
		for _, obj := range []cephv1.Resource{theCluster(), site.zone(), store(), alice, topic, claim} {
			AwaitReady(obj)
		}
		Expect(stored()).To(Equal(before))
		Expect(toolbox("curl -fsS rook-ceph-rgw-first/owned/k")).To(Equal("from rook"))
	})

	It("are deleted under Rookery's rules, which keep the claim's owner", func() {
		must("kubectl", "-n", "apps", "delete", "obc,cephbn,cephbt", "--all", "--timeout=2m")
		Expect(s3(alice, `print(len(s3.list_buckets()["Buckets"]))`)).To(Equal("0"))
		Expect(site.admin("topic list")()).NotTo(ContainSubstring("web"))
	})
}
