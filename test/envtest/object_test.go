package envtest

import (
	"net/netip"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/rgwadmin"
	. "github.com/rookery-io/rookery/test/kit"
)

func (s site) store(more string) *cephv1.CephObjectStore {
	return create(&cephv1.CephObjectStore{ObjectMeta: s.meta("s3")},
		"{metadataPool: %s, dataPool: %[1]s, gateway: {port: 8080}, %s}", copies, more)
}

// gateway is the operator's own access to the site's store.
func (s site) gateway() *rgwadmin.Client {
	ip := netip.MustParseAddr(Read(&corev1.Service{ObjectMeta: s.meta("rook-ceph-rgw-s3")}).Spec.ClusterIP)
	return &rgwadmin.Client{Address: netip.AddrPortFrom(ip, 8080), Keys: rgwadmin.Keys{
		Access: string(s.secret("rook-ceph-rgw-s3-operator").Data["AccessKey"]), Secret: "any",
	}}
}

func (s site) objectUser(name, spec string, args ...any) *cephv1.CephObjectStoreUser {
	return create(&cephv1.CephObjectStoreUser{ObjectMeta: s.meta(name)}, "{store: s3, "+spec+"}", args...)
}

var _ = Describe("A CephObjectStore", func() {
	It("comes up with a user and an OBC under operators that are each stopped after one "+
		"write, and is then idle", Label("crash"), func() {
		s, _ := readySite()
		Expect(op.Stop()).To(Succeed())
		store, user := s.store(""),
			s.objectUser("alice", "quotas: {maxSize: 1Gi}, capabilities: {user: 'read, write'}, opMask: [read]")
		obc := s.claim("c", s.bucketClass("Delete", nil), "generateBucketName: c")
		stopAfterEachWrite(30, func() bool { return isReady(store)() && isReady(user)() && isReady(obc)() })
		Expect(s.gateway().BucketOwner(ctx, obc.Status.BucketName)).To(HavePrefix("obc-" + s.name))
		Expect(s.secret(user.KeySecretName()).Data).
			To(HaveKeyWithValue("Endpoint", BeEquivalentTo("http://rook-ceph-rgw-s3."+s.name+".svc:8080")))

		AwaitReady(recordOf(obc))
		writes := s.state().Gateways["s3"].Writes()
		s.expectIdle(store, user, obc)
		Expect(s.state().Gateways["s3"].Writes()).To(Equal(writes))
	})

	It("leaves its gateways alone while the certificate is missing or bad", func() {
		s, _ := readySite()
		store := s.store("")
		AwaitReady(store)
		Patch(store, `{"spec":{"gateway":{"securePort":8443,"sslCertificateRef":"tls"}}}`)
		Eventually(Condition(store, "Ready")).Should(ContainAll("False CertificateMissing"))
		Create(&corev1.Secret{ObjectMeta: s.meta("tls"), StringData: map[string]string{"cert": "not PEM"}})
		Eventually(Condition(store, "Stalled")).Should(ContainAll("True BadCertificate", "tls.crt"))
		AwaitReady(s.objectUser("alice", ""))
		Expect(s.stops()).To(BeEmpty())
	})

	It("has its deletion blocked by a user and by a bucket, and is destroyed only once empty and confirmed", func() {
		s, _ := readySite()
		store, user := s.store(""), s.objectUser("alice", "")
		AwaitReady(user)
		Expect(s.fake().SetObjects("s3.rgw.meta", ceph.Object{Namespace: "root", Name: "photos"})).To(Succeed())
		Expect(API.Delete(ctx, store)).To(Succeed())
		Eventually(Condition(store, "DeletionIsBlocked")).Should(ContainAll("CephObjectStoreUser alice"))
		deleted(user)
		Eventually(Condition(store, "DeletionIsBlocked")).Should(ContainAll("True StoreNotEmpty", "photos"))
		Expect(s.deployments()).To(ContainElement("rook-ceph-rgw-s3-a"))

		Expect(s.fake().SetObjects("s3.rgw.meta", ceph.Object{Namespace: "users.uid", Name: cephv1.OperatorUser})).
			To(Succeed())
		Annotate(store, cephv1.AnnotationConfirmDeletion, Confirmation(store))
		Eventually(Exists(store)).Should(BeFalse())
		Expect(s.admin().Pool(ctx, "s3.rgw.buckets.data")).To(BeNil())
		Expect(s.state().Gateways).To(BeEmpty())
	})
})

var _ = Describe("A CephObjectStoreUser", func() {
	It("adopts a user only from the store's namespace, and undoes only what its spec has had", func() {
		s, _ := readySite()
		other := newSite()
		AwaitReady(s.store("allowUsersInNamespaces: ['*']"))
		byHand, keys := &rgwadmin.User{ID: "alice", MaxBuckets: 7}, rgwadmin.NewKeys()
		byHand.SetKeys(keys)
		Expect(s.gateway().SaveUser(ctx, byHand)).To(Succeed())

		thief := other.objectUser("alice", "clusterNamespace: %s", s.name)
		Eventually(Condition(thief, "Stalled")).Should(ContainAll("True NameTaken"))
		deleted(thief)
		user := s.objectUser("alice", "quotas: {maxObjects: 5}")
		AwaitReady(user)
		Expect(s.secret(user.KeySecretName()).Data).To(HaveKeyWithValue("SecretKey", BeEquivalentTo(keys.Secret)))
		Expect(s.gateway().User(ctx, "alice")).To(HaveField("Quota", rgwadmin.NewQuota(-1, 5)))
		Patch(user, `{"spec":{"quotas":null}}`)
		AwaitReady(user)
		Expect(s.gateway().User(ctx, "alice")).To(And(HaveField("Quota.Enabled", false), HaveField("MaxBuckets", int32(7))))
		Expect(op.Log() + strings.Join(s.events(), "")).NotTo(ContainSubstring(keys.Secret))
	})

	It("loses its keys and its Secret when its namespace is no longer allowed", func() {
		s, _ := readySite()
		other := newSite()
		store, user := s.store("allowUsersInNamespaces: ["+other.name+"]"),
			other.objectUser("bob", "clusterNamespace: %s", s.name)
		AwaitReady(user)
		Patch(store, `{"spec":{"allowUsersInNamespaces":null}}`)
		Eventually(Condition(user, "Stalled")).Should(ContainAll("True NamespaceNotAllowed"))
		Expect(Exists(&corev1.Secret{ObjectMeta: other.meta(user.KeySecretName())})()).To(BeFalse())
		Expect(s.gateway().User(ctx, "bob")).To(HaveField("Keys", BeEmpty()))
	})
})
