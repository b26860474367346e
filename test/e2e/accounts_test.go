//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func accounts() {
	It("gives an account's buckets to its users, and keeps the account while it has a bucket", func() {
		account := apply(&cephv1.CephObjectStoreAccount{ObjectMeta: named("team")}, "spec: {store: first, name: The team}")
		member := apply(objectUser(namespace, "member"), "spec: {store: first, accountRef: {name: team}}")
		AwaitReady(member)
		keys := secretOf(namespace, Read(account).Status.RootAccountSecretName)
		asRoot := func(code string) (string, error) {
			return s3(member, code, "AWS_ACCESS_KEY_ID="+string(keys["AccessKey"]),
				"AWS_SECRET_ACCESS_KEY="+string(keys["SecretKey"]))
		}
		const create = `print(refusal(lambda: s3.create_bucket(Bucket="teams")))`
		Expect(s3(member, create)).To(Equal("AccessDenied"))
		Expect(asRoot(`boto3.client("iam", endpoint_url=os.environ["ENDPOINT"], region_name="us-east-1").attach_user_policy(
UserName="member", PolicyArn="arn:aws:iam::aws:policy/AmazonS3FullAccess")`)).To(BeEmpty())
		Patch(member, `{"spec":{"quotas":{"maxObjects":5}}}`)
		expectNoWrites(account, member)
		Expect(s3(member, create)).To(Equal("allowed"))
		Expect(asRoot(`print(s3.get_bucket_acl(Bucket="teams")["Owner"]["ID"])`)).To(Equal(account.Status.AccountID))

		deleteAndWait(member)
		Expect(API.Delete(ctx, account)).To(Succeed())
		Eventually(Condition(account, "DeletionIsBlocked")).Should(ContainAll("True AccountNotEmpty", "teams"))
		member = objectUser(namespace, "alice")
		Expect(asRoot(`s3.delete_bucket(Bucket="teams")`)).To(BeEmpty())
		Annotate(account, cephv1.AnnotationConfirmDeletion, Confirmation(account))
		Eventually(Exists(account)).Should(BeFalse())
		Expect(zoneSite{namespace, "first"}.admin("account list")()).To(Equal("[]"))
	})
}
