package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("A CephClient", Ordered, ContinueOnFailure, func() {
	var (
		s     site
		admin *ceph.Client
	)
	live := func(entity string) ceph.User {
		user, _, err := admin.User(ctx, entity)
		Expect(err).NotTo(HaveOccurred())
		return user
	}

	BeforeAll(func() {
		s, _ = readySite()
		admin = s.admin()
	})

	It("keeps one key in its Secret through edits, and removes its Ceph user when it is deleted", func() {
		c := s.client("app")
		AwaitReady(c)
		key := []byte(live("client.app").Key)
		secret := s.secret(c.Status.Info["secretName"])
		Expect(secret.Name).To(Equal("rook-ceph-client-app"))
		Expect(secret.Data).To(Equal(map[string][]byte{"app": key, "userID": []byte("app"), "userKey": key}))
		aboutApp := ContainSubstring("client.app")
		Eventually(s.events).Should(ContainElement(aboutApp))
		var events []string
		Expect(s.events()).To(ContainElement(Or(aboutApp, ContainSubstring(secret.Name)), &events))
		Expect(events).To(ConsistOf(HavePrefix("UserCreated")))

		Patch(c, `{"spec":{"caps":{"osd":"profile rbd pool=a\n"}}}`)
		AwaitReady(c)
		Expect(live("client.app")).To(Equal(ceph.User{
			Entity: "client.app", Key: string(key), Caps: ceph.Caps{"mon": "profile rbd", "osd": "profile rbd pool=a"},
		}))

		Patch(secret, `{"stringData":{"userKey":"changed"}}`)
		Eventually(func() []byte { return s.secret(secret.Name).Data["userKey"] }, "5s").Should(Equal(key))

		Patch(c, `{"spec":{"removeSecret":true}}`)
		Eventually(Exists(secret)).Should(BeFalse())
		Expect(live("client.app").Key).To(BeEquivalentTo(key))

		Expect(API.Delete(ctx, c)).To(Succeed())
		Eventually(Exists(c)).Should(BeFalse())
		Expect(live("client.app")).To(BeZero())
	})

	It("shows Ceph's error for caps that Ceph refuses", func() {
		c := s.client("typo", func(c *cephv1.ClientSpec) { c.Caps["osd"] = "alow r" })
		Eventually(Condition(c, "Stalled")).Should(ContainAll("True", "spec.caps", "parse failed"))
	})

	It("takes neither another's Secret nor another's user", func() {
		theirs := Create(&corev1.Secret{ObjectMeta: s.meta("theirs"), StringData: map[string]string{"userKey": "theirs"}})
		first := s.client("first", func(c *cephv1.ClientSpec) { c.SecretName = theirs.Name })
		Eventually(Condition(first, "Stalled")).Should(ContainAll("True SecretTaken"))
		Expect(s.secret(theirs.Name).ResourceVersion).To(Equal(theirs.ResourceVersion))

		second := s.client("second", func(c *cephv1.ClientSpec) { c.Name = "first" })
		Eventually(Condition(second, "Stalled")).Should(ContainAll("True NameTaken", "first"))
		Expect(API.Delete(ctx, second)).To(Succeed())
		Eventually(Exists(second)).Should(BeFalse())
		Expect(live("client.first")).NotTo(BeZero())
	})

	It("revokes the old user when renamed", func() {
		c := s.client("old")
		AwaitReady(c)
		Patch(c, `{"spec":{"name":"new"}}`)
		AwaitReady(c)
		Expect(live("client.old")).To(BeZero())
		Expect(s.secret("rook-ceph-client-old").Data).
			To(And(HaveKeyWithValue("new", BeEquivalentTo(live("client.new").Key)), Not(HaveKey("old"))))
	})
})
