package envtest

import (
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/internal/rgwadmin"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

const httpEndpoint = `endpoint: {http: {uri: "http://127.0.0.1:9"}}`

func (s site) topic(of site, spec string) *cephv1.CephBucketTopic {
	return create(&cephv1.CephBucketTopic{ObjectMeta: s.meta("events")},
		"{objectStoreName: s3, objectStoreNamespace: %s, %s}", of.name, spec)
}

// These specs share one store, because its bring-up takes most of the time.
var _ = Describe("The tenants of a store", Ordered, func() {
	var s, tenant, rival site
	BeforeAll(func() {
		s, _ = readySite()
		tenant, rival = newSite(), newSite()
		AwaitReady(s.store("allowUsersInNamespaces: ['*']"))
	})

	It("each keep their own topic, whose password follows its Secret, and select notifications by label", func() {
		topic := tenant.topic(s, `endpoint: {kafka: {uri: "kafka://broker:9092",
			userSecretRef: {name: login, key: user}, passwordSecretRef: {name: login, key: password}}}`)
		Eventually(Condition(topic, "Ready")).Should(ContainAll("False KeyMissing", "kafka.userSecretRef"))
		login := Create(&corev1.Secret{
			ObjectMeta: tenant.meta("login"), StringData: map[string]string{"user": "me", "password": "first%word\n"},
		})
		AwaitReady(topic)
		stored := func() (*rgwadmin.Topic, error) { return s.gateway().Topic(ctx, topic.Status.ARN) }
		Expect(stored()).To(HaveField("Endpoint", "kafka://me:first%word@broker:9092"))
		Patch(login, `{"stringData":{"password":"second@word"}}`)
		Eventually(stored).Should(HaveField("Options", HaveKeyWithValue("password", "second%40word")))
		thief := rival.topic(s, httpEndpoint)
		Eventually(Condition(thief, "Stalled")).Should(ContainAll("True NameTaken"))
		deleted(thief)
		Expect(stored()).To(HaveField("Endpoint", "kafka://broker:9092"))

		claim := tenant.claim("watched", s.bucketClass("Delete", nil), "bucketName: watched")
		AwaitReady(claim)
		byHand := rgwadmin.Notification{ID: "by-hand", TopicARN: topic.Status.ARN}
		Expect(s.gateway().AddNotification(ctx, "watched", byHand)).To(Succeed())
		Patch(claim, `{"metadata":{"labels":{"bucket-notification-all":"all"}}}`)
		Eventually(Condition(claim, "Degraded")).Should(ContainAll("True NoNotification"))
		notification := create(&cephv1.CephBucketNotification{ObjectMeta: tenant.meta("all")}, "{topic: events}")
		listed := func() ([]rgwadmin.Notification, error) { return s.gateway().Notifications(ctx, "watched") }
		Eventually(listed).Should(HaveLen(2))
		Expect(API.Delete(ctx, topic)).To(Succeed())
		Eventually(Condition(topic, "DeletionIsBlocked")).Should(ContainAll("CephBucketNotification all"))
		deleted(notification)
		Eventually(listed).Should(ConsistOf(HaveField("ID", "by-hand")))
		Eventually(stored).Should(BeNil())
		Expect(op.Log() + strings.Join(tenant.events(), "")).NotTo(MatchRegexp("first%word|second(@|%40)word"))
	})

	It("get neither another's keys nor another's bucket through bucketOwner and bucketPolicy", func() {
		class := s.bucketClass("Delete", nil)
		const policy = `bucketPolicy: '{"Statement": [{"Sid": "mine"}]}'`
		alice := tenant.objectUser("alice", "clusterNamespace: %s", s.name)
		claim := tenant.claim("owned", class, "bucketName: owned, additionalConfig: {bucketOwner: alice, "+policy+"}")
		Eventually(Condition(claim, "Stalled")).Should(ContainAll("True FieldNotAllowed"))
		settings := Create(&corev1.ConfigMap{
			ObjectMeta: site{harness.Namespace}.meta(operator.SettingsConfigMap),
			Data:       map[string]string{"ROOK_OBC_ALLOW_ADDITIONAL_CONFIG_FIELDS": "bucketOwner, bucketPolicy"},
		})
		DeferCleanup(func() { Expect(API.Delete(ctx, settings)).To(Succeed()); restartOperator(nil) })
		AwaitReady(claim)
		Expect(tenant.secret("owned").Data["AWS_ACCESS_KEY_ID"]).
			To(Equal(tenant.secret(alice.KeySecretName()).Data["AccessKey"]))

		rival.objectUser("mallory", "clusterNamespace: %s", s.name)
		existing := s.bucketClass("Delete", map[string]string{"bucketName": "owned"})
		for reason, thief := range map[string]*bucketv1.ObjectBucketClaim{
			"OwnerNotAllowed": rival.claim("keys", class, "bucketName: other, additionalConfig: {bucketOwner: alice}"),
			"BucketTaken":     rival.claim("link", class, "bucketName: owned, additionalConfig: {bucketOwner: mallory}"),
			"FieldNotAllowed": rival.claim("policy", existing, "additionalConfig: {"+policy+"}"),
		} {
			Eventually(Condition(thief, "Stalled")).Should(ContainAll("True " + reason))
			Expect(Exists(&corev1.Secret{ObjectMeta: rival.meta(thief.Name)})()).To(BeFalse())
			deleted(thief)
		}
		Expect(s.gateway().BucketOwner(ctx, "owned")).To(Equal("alice"))

		By("keeping a guest's access in the owner's policy")
		guest := rival.claim("guest", existing, "")
		AwaitReady(guest)
		Patch(claim, `{"spec":{"additionalConfig":{"bucketPolicy":"{\"Statement\": {\"Sid\": \"new\"}}"}}}`)
		AwaitReady(claim)
		Expect(s.state().Gateways["s3"].Policy("owned")).To(And(ContainAll("new", "-guest-"), Not(ContainSubstring("mine"))))
		deleted(guest)

		By("sharing the user with a namespace that its resource names, but not a bucket that is claimed")
		Annotate(alice, cephv1.AnnotationAllowClaimsFrom, "a, "+rival.name)
		AwaitReady(rival.claim("shared", class, "bucketName: shared, additionalConfig: {bucketOwner: alice}"))
		twin := rival.claim("twin", class, "bucketName: owned, additionalConfig: {bucketOwner: alice}")
		Eventually(Condition(twin, "Stalled")).Should(ContainAll("True BucketTaken"))
		deleted(twin)
		deleted(claim)
		Expect(s.state().Gateways["s3"].HasBucket("owned")).To(BeFalse())
		Expect(s.gateway().User(ctx, "alice")).To(HaveField("OwnKeys()", HaveLen(1)))
	})

	It("share an account, which a restored resource finds again, and which outlives its users", func() {
		newAccount := func(name string) *cephv1.CephObjectStoreAccount {
			return create(&cephv1.CephObjectStoreAccount{ObjectMeta: s.meta(name)}, "{store: s3, name: The team}")
		}
		member, account := s.objectUser("member", "accountRef: {name: team}"), newAccount("team")
		AwaitReady(member)
		id, keys := Read(account).Status.AccountID, s.secret(account.RootSecretName()).Data
		Expect(s.gateway().User(ctx, "member")).To(HaveField("AccountID", id))
		twin := newAccount("twin")
		Eventually(Condition(twin, "Stalled")).Should(ContainAll("True NameTaken"))
		deleted(twin)

		Annotate(account, cephv1.AnnotationKeepData, "true")
		deleted(account)
		account = newAccount("team")
		AwaitReady(account)
		Expect(account.Status.AccountID).To(Equal(id))
		Eventually(Exists(&corev1.Secret{ObjectMeta: s.meta(account.RootSecretName())})).Should(BeTrue())
		Expect(s.secret(account.RootSecretName()).Data).To(Equal(keys))
		Expect(API.Delete(ctx, account)).To(Succeed())
		Eventually(Condition(account, "DeletionIsBlocked")).Should(ContainAll("CephObjectStoreUser member"))
		deleted(member)
		Eventually(Exists(account)).Should(BeFalse())
		Expect(s.gateway().Account(ctx, id)).To(BeNil())
	})

	It("have one COSI driver, which runs once its ServiceAccount exists", func() {
		driver := create(&cephv1.CephCOSIDriver{ObjectMeta: s.meta("cosi")}, "{deploymentStrategy: Auto}")
		Eventually(Condition(driver, "Ready")).Should(ContainAll("False ServiceAccountMissing"))
		Create(&corev1.ServiceAccount{ObjectMeta: s.meta("objectstorage-provisioner")})
		AwaitReady(driver)
		// The older resource wins, and Kubernetes records the time of creation in seconds.
		Eventually(time.Now).Should(BeTemporally(">", driver.CreationTimestamp.Add(time.Second)))
		second := create(&cephv1.CephCOSIDriver{ObjectMeta: tenant.meta("cosi")}, "{deploymentStrategy: Always}")
		Eventually(Condition(second, "Stalled")).Should(ContainAll("True SecondDriver"))
		Patch(driver, `{"spec":{"deploymentStrategy":"Never"}}`)
		Eventually(s.deployments).ShouldNot(ContainElement("cosi"))
	})
})
