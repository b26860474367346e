package contract

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// bucketSettings takes an empty bucket whose owner has the same name.
func bucketSettings(t *testing.T, c *rgwadmin.Client, bucket string) {
	g, ctx := NewWithT(t), t.Context()
	quota := rgwadmin.NewQuota(4096, -1)
	g.Expect(c.SetBucketQuota(ctx, bucket, bucket, quota)).To(Succeed())
	g.Expect(c.Bucket(ctx, bucket)).To(And(HaveField("Quota", quota), HaveField("IsEmpty()", true)))
	g.Expect(c.Bucket(ctx, "missing")).To(BeNil())

	rules, err := rgwadmin.ParseLifecycle(`{"Rules": [{"ID": "old", "Status": "Enabled", "Expiration": {"Days": 3},
		"Filter": {"Prefix": "tmp/"}}]}`)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(c.SetLifecycle(ctx, bucket, rules)).To(Succeed())
	g.Expect(c.Lifecycle(ctx, bucket)).To(And(ContainSubstring("<Days>3</Days>"), ContainSubstring("<Prefix>tmp/")))
	g.Expect(c.SetLifecycle(ctx, bucket, nil)).To(Succeed())
	g.Expect(c.Lifecycle(ctx, bucket)).To(BeEmpty())

	arn := rgwadmin.TopicARN("first", "contract")
	topic := &rgwadmin.Topic{
		Name: "contract", Endpoint: "http://127.0.0.1:9/a?b=c", OpaqueData: "<a&b c>", Options: map[string]string{"x": "y"},
	}
	g.Expect(c.Topic(ctx, arn)).To(BeNil())
	g.Expect(c.SaveTopic(ctx, topic)).To(Succeed())
	g.Expect(c.Topic(ctx, arn)).To(Satisfy(func(live *rgwadmin.Topic) bool { return live.Covers(topic) }))
	one := rgwadmin.Notification{ID: "one", TopicARN: arn, Events: []string{"s3:ObjectCreated:*", "s3:ObjectRemoved:*"}}
	two := rgwadmin.Notification{
		ID: "two", TopicARN: arn, Events: []string{"s3:ObjectCreated:Put"},
		Key:  []rgwadmin.FilterRule{{Name: "suffix", Value: ".png"}, {Name: "prefix", Value: "a"}},
		Tags: []rgwadmin.FilterRule{{Name: "color", Value: "blue"}},
	}
	for _, n := range []rgwadmin.Notification{one, two, two} {
		g.Expect(c.AddNotification(ctx, bucket, n)).To(Succeed())
	}
	g.Expect(c.Notifications(ctx, bucket)).To(ConsistOf(Satisfy(one.Equal), Satisfy(two.Equal)))
	g.Expect(c.RemoveNotification(ctx, bucket, "one")).To(Succeed())
	g.Expect(c.Notifications(ctx, bucket)).To(ConsistOf(Satisfy(two.Equal)))
	g.Expect(c.RemoveNotification(ctx, bucket, "two")).To(Succeed())
	g.Expect(c.RemoveTopic(ctx, arn)).To(Succeed())
	g.Expect(c.Topic(ctx, arn)).To(BeNil())
}

// accounts takes the same bucket.
func accounts(t *testing.T, c *rgwadmin.Client, bucket string) {
	g, ctx := NewWithT(t), t.Context()
	account := rgwadmin.Account{ID: "RGW00000000000000001", Name: "one"}
	g.Expect(c.Account(ctx, account.ID)).To(BeNil())
	g.Expect(c.CreateAccount(ctx, account)).To(Succeed())
	twin := rgwadmin.Account{ID: "RGW00000000000000002", Name: account.Name}
	g.Expect(rgwadmin.HasStatus(c.CreateAccount(ctx, twin), http.StatusConflict)).To(BeTrue())
	account.Name = "the first"
	g.Expect(c.RenameAccount(ctx, account)).To(Succeed())
	g.Expect(c.AccountNamed(ctx, account.Name)).To(Equal(&account))

	member := rgwadmin.NewUser("member", "tests")
	member.JoinAccount(account.ID)
	g.Expect(c.SaveUser(ctx, member)).To(Succeed())
	g.Expect(c.LinkBucket(ctx, bucket, member)).To(Succeed())
	g.Expect(c.BucketOwner(ctx, bucket)).To(Equal(account.ID))
	g.Expect(c.BucketsOf(ctx, member.ID)).To(ConsistOf(bucket))
	g.Expect(c.LinkBucket(ctx, bucket, &rgwadmin.User{ID: bucket})).To(Succeed())
	g.Expect(rgwadmin.HasStatus(c.RemoveAccount(ctx, account), http.StatusConflict)).To(BeTrue())
	g.Expect(c.RemoveUser(ctx, member.ID)).To(Succeed())
	for range 2 {
		g.Expect(c.RemoveAccount(ctx, account)).To(Succeed())
	}
}
