//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

const singleCopy = `{replicated: {size: 1, requireSafeReplicaSize: false}, parameters: {pg_num: "8"}}`

// singleNodeCluster starts a cluster with one mon and one OSD, and its toolbox.
func singleNodeCluster(ns, node, more string) {
	GinkgoHelper()
	apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: ns}}, "spec: {}")
	apply(&cephv1.CephCluster{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: ns}},
		`spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/%s, mon: {count: 1}, crashCollector: {disable: true},
		monitoring: {metricsDisabled: true}, storage: {nodes: [{name: %s, devices: [{name: %s}]}]}, %s
		cephConfig: {global: {mon_data_avail_warn: "1", mon_data_avail_crit: "0", osd_pool_default_size: "1",
		mon_max_pg_per_osd: "900", osd_pool_default_pg_autoscale_mode: "off", mon_warn_on_pool_no_redundancy: "false"}}}`,
		image, ns, node, loop(node, 1), more)
	Eventually(phaseOf("cephcluster", ns, ns)).Should(Equal("Ready"))
	if !Exists(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "toolbox"}})() {
		startToolbox(ns)
	}
}

// zoneSite is a cluster with one zone of the realm first.
type zoneSite struct{ namespace, zoneName string }

func (s zoneSite) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.namespace, Name: name}
}

func (s zoneSite) zone() *cephv1.CephObjectZone {
	return &cephv1.CephObjectZone{ObjectMeta: s.meta(s.zoneName)}
}
func (s zoneSite) store() *cephv1.CephObjectStore {
	return &cephv1.CephObjectStore{ObjectMeta: s.meta(s.zoneName)}
}

func (s zoneSite) endpoint() string {
	return fmt.Sprintf("http://rook-ceph-rgw-%s.%s.svc:80", s.zoneName, s.namespace)
}

func (s zoneSite) applyZone(realm string) {
	apply(&cephv1.CephObjectRealm{ObjectMeta: s.meta("first")}, "spec: {%s}", realm)
	apply(&cephv1.CephObjectZoneGroup{ObjectMeta: s.meta("first")}, "spec: {realm: first}")
	apply(s.zone(), "spec: {zoneGroup: first, metadataPool: %s, dataPool: %[1]s}", singleCopy)
}

func (s zoneSite) applyStore() {
	apply(s.store(), "spec: {zone: {name: %s}, gateway: {port: 80}}", s.zoneName)
}

// admin runs radosgw-admin in the site's toolbox.
func (s zoneSite) admin(command string) func() (string, error) {
	return func() (string, error) {
		const program = "radosgw-admin --rgw-realm first --rgw-zonegroup first --rgw-zone "
		return tryIn(s.namespace, nil, program+s.zoneName+" "+command)
	}
}

// s3 runs Python as the user alice, against the site's gateways.
func (s zoneSite) s3(code string) func() (string, error) {
	return func() (string, error) { return s3(objectUser(namespace, "alice"), code, "ENDPOINT="+s.endpoint()) }
}

// awaitCaughtUp waits until the status lists these logs, and no change in them is left to apply.
func (s zoneSite) awaitCaughtUp(logs ...string) {
	GinkgoHelper()
	Eventually(func() (caughtUp []string) {
		TriggerReconcile(s.zone())
		for _, sync := range Read(s.zone()).Status.Sync {
			text := fmt.Sprint(sync.Source, " ", sync.Log)
			if !sync.CaughtUp() {
				text = fmt.Sprintf("%+v", sync)
			}
			caughtUp = append(caughtUp, text)
		}
		return caughtUp
	}, 8*time.Minute, 5*time.Second).Should(Equal(logs))
}

// stopGateways keeps the site's gateways down until the returned function is called.
func (s zoneSite) stopGateways() (start func()) {
	GinkgoHelper()
	deployment := "deployment/rook-ceph-rgw-" + s.zoneName + "-a"
	must("kubectl", "-n", s.namespace, "label", deployment, "ceph.rook.io/do-not-reconcile=true")
	must("kubectl", "-n", s.namespace, "scale", deployment, "--replicas=0")
	must("kubectl", "-n", s.namespace, "delete", "pods", "-l", "app=rook-ceph-rgw")
	return func() { must("kubectl", "-n", s.namespace, "label", deployment, "ceph.rook.io/do-not-reconcile-") }
}

// startS3Writer writes to the first endpoint that answers, and lists each acknowledged object in /tmp/keys.
func startS3Writer(endpoints ...string) {
	GinkgoHelper()
	keys := secretOf(namespace, "rook-ceph-object-user-first-alice")
	script := fmt.Sprintf(`while sleep 0.3; do k=$(date +%%s%%N); for url in %s; do
		curl -fs -m 5 --aws-sigv4 aws:amz:us-east-1:s3 -u %s:%s -X PUT -H "Content-Type: text/plain" -d $k $url/old/$k &&
		echo $k >>/tmp/keys && break; done; done`, strings.Join(endpoints, " "), keys["AccessKey"], keys["SecretKey"])
	Expect(tryIn(namespace, strings.NewReader(script), "cat >/tmp/write-objects")).To(BeEmpty())
	toolbox("touch /tmp/keys; setsid bash /tmp/write-objects >/dev/null 2>&1 &")
}

// countMissing prints how many of the acknowledged objects cannot be read back.
const countMissing = `keys = open("/tmp/keys").read().split()
print(sum(refusal(lambda: get("old", key)) != "allowed" or get("old", key) != key for key in keys))`

func multisite() {
	east, west := zoneSite{namespace, "first"}, zoneSite{peerNamespace, "west"}
	const epochs = "period get | jq -c '[.realm_epoch, .epoch]'"
	masterOf := func(s zoneSite) func() string {
		return func() string { TriggerReconcile(s.zone()); return Read(s.zone()).Status.MasterZone }
	}
	written := func() int {
		count, _ := strconv.Atoi(toolbox("wc -l </tmp/keys"))
		return count
	}

	It("turns a single store into a multisite store, with its objects", func() {
		singleNodeCluster(namespace, "n1", "")
		apply(store(), "spec: {metadataPool: %s, dataPool: %[1]s, gateway: {port: 80}}", singleCopy)
		AwaitReady(apply(objectUser(namespace, "alice"), "spec: {store: first}"))
		Expect(east.s3(`s3.create_bucket(Bucket="old"); s3.put_object(Bucket="old", Key="k", Body=b"before")`)()).
			To(BeEmpty())
		east.applyZone("")
		Eventually(Condition(east.zone(), "Stalled")).Should(ContainAll("True NameTaken", "set its spec.zone.name to first"))
		east.applyStore()
		AwaitReady(east.zone())
		AwaitReady(east.store())
		Eventually(east.s3(`print(get("old", "k"))`)).Should(Equal("before"))
		Eventually(masterOf(east)).Should(Equal("first"))
	})

	It("pulls the realm into a second cluster, and reads in each zone what was written in the other", func() {
		singleNodeCluster(peerNamespace, "n2", "")
		apply(&corev1.Secret{ObjectMeta: inPeer("first-keys")}, "stringData: {access-key: WRONG, secret-key: wrong}")
		west.applyZone(fmt.Sprintf("pull: {endpoint: %q}", east.endpoint()))
		west.applyStore()
		Eventually(Condition(west.zone(), "Ready")).Should(ContainAll("answers 403; copy the Secret first-keys"))
		keys := secretOf(namespace, "first-keys")
		apply(&corev1.Secret{ObjectMeta: inPeer("first-keys")}, "stringData: {access-key: %s, secret-key: %s}",
			keys["access-key"], keys["secret-key"])
		AwaitReady(west.store())
		Eventually(west.s3(`print(get("old", "k"))`), 8*time.Minute, 3*time.Second).Should(Equal("before"))
		Expect(west.s3(`s3.put_object(Bucket="old", Key="_from west/ü", Body=b"west")`)()).To(BeEmpty())
		Eventually(east.s3(`print(get("old", "_from west/ü"))`), 8*time.Minute, 3*time.Second).Should(Equal("west"))
		west.awaitCaughtUp("first metadata", "first data")
		east.awaitCaughtUp("west data")
		Expect(operatorLog()).NotTo(ContainSubstring(string(keys["secret-key"])))
	})

	It("commits no period for a change that the period does not contain", func() {
		before, err := east.admin(epochs)()
		Expect(err).NotTo(HaveOccurred())
		for _, s := range []zoneSite{east, west} {
			applied := Read(s.zone()).Status.Applied
			Patch(&cephv1.CephObjectRealm{ObjectMeta: s.meta("first")}, `{"spec":{"defaultRealm":true}}`)
			Eventually(func() string { return Read(s.zone()).Status.Applied }).ShouldNot(Equal(applied))
			Expect(s.admin(epochs)()).To(Equal(before))
		}
	})

	It("creates a user and a claim's bucket through the second zone", func() {
		bob := apply(objectUser(peerNamespace, "bob"), "spec: {store: west}")
		AwaitReady(bob)
		Expect(s3(bob, `s3.create_bucket(Bucket="bobs"); s3.put_object(Bucket="bobs", Key="k", Body=b"bob")`)).To(BeEmpty())
		Expect(east.admin("user list")()).To(ContainSubstring("bob"))
		apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "apps"}}, "spec: {}")
		bucketClassOf(client.ObjectKeyFromObject(west.store()), "west", "Delete", "")
		claim := apply(obc("western"), "spec: {storageClassName: west, bucketName: western}")
		Expect(asApplication(claim, `s3.put_object(Bucket=bucket, Key="k", Body=b"x"); print(get(bucket, "k"))`)).
			To(Equal("x"))
		deleteAndWait(claim)
		Expect(east.admin("bucket list")()).NotTo(ContainSubstring("western"))
	})

	It("refuses a promotion while the master cannot be compared, and fails over under a writer once it is lost", func() {
		startS3Writer(east.endpoint(), west.endpoint())
		Eventually(written).Should(BeNumerically(">", 20))
		startEast := east.stopGateways()
		Patch(west.zone(), `{"spec":{"promotion":{"generation":1}}}`)
		Eventually(Condition(west.zone(), "Ready")).Should(ContainAll("False PromotionWaiting", "lostMaster to first"))
		Expect(Read(west.zone()).Status.Sync).To(HaveEach(HaveField("BehindSince", Not(BeNil()))))

		Patch(west.zone(), `{"spec":{"promotion":{"lostMaster":"first"}}}`)
		Eventually(masterOf(west)).Should(Equal("west"))
		Patch(west.zone(), `{"spec":{"promotion":{"lostMaster":null}}}`)
		AwaitReady(apply(objectUser(peerNamespace, "carol"), "spec: {store: west}"))
		Eventually(west.s3(`s3.create_bucket(Bucket="during")`)).Should(BeEmpty())
		count := written()
		Eventually(written).Should(BeNumerically(">", count+20))

		By("bringing the old master back")
		startEast()
		Eventually(masterOf(east), 8*time.Minute, 3*time.Second).Should(Equal("west"))
	})

	It("fails back under the writer, once the old master has the new users and buckets", func() {
		Patch(east.zone(), `{"spec":{"promotion":{"generation":1}}}`)
		Eventually(masterOf(east), 8*time.Minute, 3*time.Second).Should(Equal("first"))
		Eventually(masterOf(west), 8*time.Minute, 3*time.Second).Should(Equal("first"))
		Expect(east.admin("user list")()).To(ContainSubstring("carol"))
		Expect(east.admin("bucket list")()).To(ContainSubstring("during"))
		toolbox("pkill -f '^bash /tmp/write-objects'")
		for _, s := range []zoneSite{east, west} {
			Eventually(s.s3(countMissing), 12*time.Minute, 10*time.Second).Should(Equal("0"))
		}
		west.awaitCaughtUp("first metadata", "first data")
		AddReportEntry("acknowledged objects, read back in both zones", written())
	})

	It("keeps a deleted zone that has the only copy of an object, until the object is copied", func() {
		deleteAndWait(objectUser(peerNamespace, "carol"))
		Annotate(objectUser(peerNamespace, "bob"), cephv1.AnnotationKeepData, "true")
		deleteAndWait(objectUser(peerNamespace, "bob"))
		startEast := east.stopGateways()
		Expect(west.s3(`s3.put_object(Bucket="old", Key="only", Body=b"here")`)()).To(BeEmpty())
		Patch(west.zone(), `{"spec":{"preservePoolsOnDelete":false}}`)
		deleteAndWait(west.store())
		startEast()
		Expect(API.Delete(ctx, west.zone())).To(Succeed())
		Eventually(Condition(west.zone(), "DeletionIsBlocked")).
			Should(ContainAll("True ZoneNotEmpty", "'only' of the bucket old has no copy"))

		west.applyStore()
		Eventually(east.s3(`print(get("old", "only"))`), 8*time.Minute, 3*time.Second).Should(Equal("here"))
		deleteAndWait(west.store())
		Annotate(west.zone(), cephv1.AnnotationConfirmDeletion, Confirmation(west.zone()))
		Eventually(Exists(west.zone())).Should(BeFalse())
		Expect(atPeer("ceph osd pool ls; ceph auth ls 2>/dev/null | grep ^client")()).NotTo(ContainSubstring("west"))
		Expect(east.admin("period get")()).NotTo(ContainSubstring("west"))
		Eventually(east.s3(countMissing)).Should(Equal("0"))
	})

	It("runs the example manifests of multisite, accounts and notifications", func() {
		bucketClassOf(client.ObjectKey{Namespace: namespace, Name: "my-store"}, "rook-ceph-delete-bucket", "Delete", "")
		for _, names := range []string{
			"object-multi-instance-test", "object-multisite-test", "object-separate-pools-test two-object-one-zone-test",
			"object-shared-pools-test object-multisite-realm-test object-multisite-store-test",
			"object-test object-account bucket-topic bucket-notification object-bucket-claim-notification",
		} {
			files := []string{"-n", namespace}
			for name := range strings.FieldsSeq(names) {
				files = append(files, "-f", filepath.Join(os.Getenv("COMPAT"), "examples", "ceph", name+".yaml"))
			}
			must("kubectl", append(files, "apply")...)
			must("kubectl", append(files, "wait", "--for=condition=Ready", "--timeout=4m")...)
			// Two of the examples declare the pool .rgw.root. The pool outlives its resource.
			must("kubectl", "-n", namespace, "delete", "cephblockpool", "rgw.root", "--ignore-not-found")
		}
		Eventually(try("radosgw-admin --rgw-realm my-store --rgw-zonegroup my-store --rgw-zone my-store topic get " +
			"--topic my-topic")).Should(ContainSubstring("ceph-bkt"))
	})
}
