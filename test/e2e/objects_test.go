//go:build e2e

package e2e

import (
	"bytes"
	_ "embed"
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

//go:embed s3.py
var s3Script string

func objectUser(ns, name string) *cephv1.CephObjectStoreUser {
	return &cephv1.CephObjectStoreUser{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: name}}
}

// s3 runs Python with an SDK client that has what is in a user's Secret. Later variables win.
func s3(user *cephv1.CephObjectStoreUser, code string, variables ...string) (string, error) {
	secret := secretOf(user.Namespace, Read(user).Status.Info["secretName"])
	return run(nil, "kubectl", slices.Concat([]string{
		"-n", namespace, "exec", "toolbox", "--", "env", "AWS_ACCESS_KEY_ID=" + string(secret["AccessKey"]),
		"AWS_SECRET_ACCESS_KEY=" + string(secret["SecretKey"]), "ENDPOINT=" + string(secret["Endpoint"]),
	}, variables, []string{"python3", "-c", s3Script, code})...)
}

func second() *cephv1.CephObjectStore { return &cephv1.CephObjectStore{ObjectMeta: named("second")} }

// issue gives the second store a new certificate, and returns the variable that makes a client trust only that.
func issue(name string) string {
	GinkgoHelper()
	chain, key, err := cert.GenerateSelfSignedCertKey("rook-ceph-rgw-second."+namespace+".svc", nil, nil)
	Expect(err).NotTo(HaveOccurred())
	apply(&corev1.Secret{ObjectMeta: named("tls")}, "type: kubernetes.io/tls, stringData: {tls.crt: %q, tls.key: %q}",
		chain, key)
	Expect(tryIn(namespace, bytes.NewReader(chain), "cat >/tmp/"+name)).To(BeEmpty())
	return "AWS_CA_BUNDLE=/tmp/" + name
}

func objectStores() {
	alice, bob := objectUser(namespace, "alice"), objectUser(namespace, "bob")

	It("serves a second store from shared pools over HTTPS, with erasure-coded data, apart from the first", func() {
		trust := issue("one")
		apply(&cephv1.CephBlockPool{ObjectMeta: named("records")},
			`spec: {application: rgw, replicated: {size: 3}, parameters: {pg_num: "8"}}`)
		apply(&cephv1.CephBlockPool{ObjectMeta: named("objects")},
			`spec: {application: rgw, erasureCoded: {dataChunks: 2, codingChunks: 1}, parameters: {pg_num: "8"}}`)
		apply(second(), `spec: {gateway: {securePort: 443, sslCertificateRef: tls}, security: {sslOptions: {tlsv1_2: false}},
			sharedPools: {metadataPoolName: records, dataPoolName: objects,
				poolPlacements: [{name: fast, metadataPoolName: records, dataPoolName: records,
				storageClasses: [{name: COLD, dataPoolName: objects}]}]}}`)
		AwaitReady(apply(bob, "spec: {store: second}"))

		Expect(s3(bob, `
print(refusal(lambda: get("old", "k")))
s3.create_bucket(Bucket="old"); s3.put_object(Bucket="old", Key="k", Body=b"bob's"); print(get("old", "k"))
s3.create_bucket(Bucket="placed", CreateBucketConfiguration={"LocationConstraint": "second:fast"})
s3.put_object(Bucket="placed", Key="k", Body=b"cold", StorageClass="COLD"); print(get("placed", "k"))`, trust)).
			To(Equal("NoSuchBucket\nbob's\ncold"))
		Expect(s3(alice, `print(get("old", "k"))`)).To(Equal("from reef"))
		Expect(s3(alice, `print(refusal(s3.list_buckets))`, trust, "ENDPOINT="+Read(second()).Status.Info["endpoint"])).
			To(Equal("InvalidAccessKeyId"))
		Expect(toolbox("rados -p objects ls --all | cut -f1 | sort -u")).To(Equal("second.COLD\nsecond.buckets.data"))
		Expect(toolbox("ceph osd pool ls")).NotTo(MatchRegexp(`default\.|second\.`))
		Expect(toolbox("curl -sk --tls-max 1.2 " + Read(second()).Status.Info["endpoint"] + " || echo refused")).
			To(Equal("refused"))
	})

	It("serves a renewed certificate", func() {
		trust := issue("two")
		Eventually(func() (string, error) { return s3(bob, `print(get("old", "k"))`, trust) }).Should(Equal("bob's"))
		Eventually(func() []string { return Read(second()).Status.Certificates }).Should(HaveLen(1))
		AwaitReady(second())
	})

	It("sets rgwConfig without a restart, and takes a bucket from a hosting name with no request lost", func() {
		gateways := func() []corev1.Pod {
			return pods(client.MatchingLabels{"rook_object_store": "first", "app": "rook-ceph-rgw"})
		}
		before := gateways()
		Patch(store(), `{"spec":{"gateway":{"rgwConfig":{"rgw_max_put_size":"1000"}}}}`)
		Eventually(func() (string, error) {
			return s3(alice, `print(refusal(lambda: s3.put_object(Bucket="old", Key="big", Body=bytes(2000))))`)
		}).Should(Equal("EntityTooLarge"))
		Expect(gateways()).To(ConsistOf(HaveField("UID", before[0].UID), HaveField("UID", before[1].UID)))

		Expect(s3(alice, `s3.put_object(Bucket="old", Key="open", Body=b"for all", ACL="public-read")`)).To(BeEmpty())
		endpoint := Read(store()).Status.Info["endpoint"]
		Patch(store(), `{"spec":{"gateway":{"rgwConfig":null},"hosting":{"dnsNames":["s3.example.test"]}}}`)
		toolbox(fmt.Sprintf("for i in $(seq 100); do curl -fsS %s/old/open; sleep 0.2; done", endpoint))
		AwaitReady(store())
		Expect(toolbox("curl -fsS -H 'Host: old.s3.example.test' " + endpoint + "/open")).To(Equal("for all"))
	})

	It("gives a user its own keys, rights and quota, and creates no user for a namespace that is not allowed", func() {
		apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "apps"}}, "spec: {}")
		apply(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "apps", Name: "keys"}},
			"stringData: {access: CAROL, secret: 'a/secret+of&her=own'}")
		carol := apply(objectUser("apps", "carol"), `spec: {store: first, clusterNamespace: %s,
			quotas: {maxObjects: 2, maxBuckets: 1}, capabilities: {usage: read},
			keys: [{accessKeyRef: {name: keys, key: access}, secretKeyRef: {name: keys, key: secret}}]}`, namespace)
		Eventually(Condition(carol, "Stalled")).Should(ContainAll("True NamespaceNotAllowed"))
		Expect(toolbox("radosgw-admin user list --rgw-realm first --rgw-zonegroup first --rgw-zone first")).
			NotTo(ContainSubstring("carol"))
		Expect(must("kubectl", "-n", "apps", "get", "secrets", "-oname")).To(Equal("secret/keys"))

		// One gateway, because each gateway counts a quota in a cache of its own.
		Patch(store(), `{"spec":{"allowUsersInNamespaces":["apps"],"gateway":{"instances":1}}}`)
		AwaitReady(carol)
		Eventually(func() []corev1.Pod { return pods(client.MatchingLabels{"rgw": "first"}) }).Should(HaveLen(1))
		Expect(secretOf("apps", carol.KeySecretName())).To(HaveKeyWithValue("AccessKey", []byte("CAROL")))
		Expect(s3(carol, `
print(*(refusal(lambda: s3.create_bucket(Bucket=name)) for name in ("hers", "more")))
print(*(refusal(lambda: s3.put_object(Bucket="hers", Key=key, Body=b"x")) for key in "abc"))`)).
			To(Equal("allowed TooManyBuckets\nallowed allowed QuotaExceeded"))
		Expect(toolbox(`for api in usage user; do curl -so /dev/null -w '%{http_code} ' --aws-sigv4 aws:amz:us-east-1:s3 ` +
			`-u 'CAROL:a/secret+of&her=own' ` +
			Read(store()).Status.Info["endpoint"] + "/admin/$api?uid=carol; done")).To(Equal("200 403"))
		Expect(must("kubectl", "-n", namespace, "logs", "--tail=-1", "-l", "rgw=first") + operatorLog()).
			NotTo(ContainSubstring("her=own"))

		By("writing nothing once it is as specified")
		saves := func() string {
			return must("kubectl", "-n", "apps", "get", "events", "--field-selector=reason=UserSaved",
				"-ojsonpath={.items[*].series}")
		}
		TriggerReconcile(carol)
		Consistently(saves, 3*time.Second).Should(BeEmpty())

		By("refusing a name or an access key that is another's")
		thief := apply(objectUser("apps", "alice"), "spec: {store: first, clusterNamespace: %s}", namespace)
		Eventually(Condition(thief, "Stalled")).Should(ContainAll("True NameTaken"))
		twin := apply(objectUser("apps", "twin"), "spec: {store: first, clusterNamespace: %s, keys: [{accessKeyRef: {name: "+
			"keys, key: access}, secretKeyRef: {name: keys, key: access}}]}", namespace)
		Eventually(Condition(twin, "Stalled")).Should(ContainAll("True AccessKeyTaken"))
		deleteAndWait(thief, twin)
		Expect(s3(alice, `print(get("old", "k"))`)).To(Equal("from reef"))

		By("replacing a key")
		Patch(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "apps", Name: "keys"}},
			`{"stringData":{"access":"CAROL2"}}`)
		Eventually(func() []byte { return secretOf("apps", carol.KeySecretName())["AccessKey"] }).
			Should(BeEquivalentTo("CAROL2"))
		Expect(s3(carol, `print(get("hers", "a"))`)).To(Equal("x"))
		Expect(s3(carol, `print(refusal(s3.list_buckets))`, "AWS_ACCESS_KEY_ID=CAROL")).NotTo(Equal("allowed"))
	})
}

func storeRemoval() {
	It("keeps a user and a store that have buckets, and removes both from the shared pools once they are empty", func() {
		bob := objectUser(namespace, "bob")
		Expect(API.Delete(ctx, second())).To(Succeed())
		Eventually(Condition(second(), "DeletionIsBlocked")).
			Should(ContainAll("True ObjectHasDependents", "CephObjectStoreUser bob"))
		Expect(API.Delete(ctx, bob)).To(Succeed())
		Eventually(Condition(bob, "DeletionIsBlocked")).Should(ContainAll("True UserHasBuckets", "old, placed"))
		Expect(s3(bob, `
for name in ("old", "placed"): s3.delete_object(Bucket=name, Key="k"); s3.delete_bucket(Bucket=name)`,
			"AWS_CA_BUNDLE=/tmp/two")).To(BeEmpty())
		Annotate(bob, cephv1.AnnotationConfirmDeletion, Confirmation(bob))
		Annotate(second(), cephv1.AnnotationConfirmDeletion, Confirmation(second()))
		Eventually(Exists(second())).Should(BeFalse())
		Expect(toolbox("rados -p records ls --all; rados -p objects ls --all; radosgw-admin realm list | jq -c .realms")).
			To(Equal(`["first"]`))
	})

	It("keeps a store that has buckets, deletes it under its preserve flag, and reads the buckets when it is "+
		"created again", func() {
		for _, user := range []client.Object{objectUser(namespace, "alice"), objectUser("apps", "carol")} {
			Annotate(user, cephv1.AnnotationKeepData, "true")
			deleteAndWait(user)
		}
		Expect(API.Delete(ctx, store())).To(Succeed())
		Eventually(Condition(store(), "DeletionIsBlocked")).Should(ContainAll("True StoreNotEmpty"))
		Patch(store(), `{"spec":{"preservePoolsOnDelete":true}}`)
		Eventually(Exists(store())).Should(BeFalse())

		apply(store(), "spec: {sharedPools: {metadataPoolName: records, dataPoolName: objects}, gateway: {port: 80}}")
		Eventually(Condition(store(), "Ready")).Should(ContainAll("keeps data in the pool first.rgw.meta"))
		apply(store(), "spec: {metadataPool: %s, dataPool: %[1]s, gateway: {port: 80}}", smallPool)
		alice := apply(objectUser(namespace, "alice"), "spec: {store: first}")
		AwaitReady(alice)
		Expect(s3(alice, `print(get("old", "k"))`)).To(Equal("from reef"))
	})

	It("destroys an empty store with pools of its own, whose data pool is erasure-coded", func() {
		third := apply(&cephv1.CephObjectStore{ObjectMeta: named("third")},
			`spec: {metadataPool: %s, dataPool: {erasureCoded: {dataChunks: 2, codingChunks: 1}, parameters: {pg_num: "8"}}, `+
				`gateway: {port: 80}}`, smallPool)
		dave := apply(objectUser(namespace, "dave"), "spec: {store: third}")
		AwaitReady(dave)
		Expect(s3(dave, `
s3.create_bucket(Bucket="brief"); s3.put_object(Bucket="brief", Key="k", Body=b"x" * 9000000)
print(len(get("brief", "k")))
s3.delete_object(Bucket="brief", Key="k"); s3.delete_bucket(Bucket="brief")`)).To(Equal("9000000"))
		deleteAndWait(third, dave)
		Expect(toolbox("ceph osd pool ls; ceph auth ls 2>/dev/null | grep ^client; radosgw-admin realm list")).
			NotTo(ContainSubstring("third"))
	})
}
