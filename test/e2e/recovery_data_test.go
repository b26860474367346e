//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	. "github.com/rookery-io/rookery/test/kit"
)

// seeded writes the same 8 MiB for the same word, so that any spec can compute the checksum.
const seeded = `seeded() {
		python3 -c 'import random, sys; sys.stdout.buffer.write(random.Random(sys.argv[1]).randbytes(8 << 20))' "$1"
	}
	`

func recoveryPool() *cephv1.CephBlockPool { return &cephv1.CephBlockPool{ObjectMeta: named("images")} }
func recoveryUser() *cephv1.CephClient    { return &cephv1.CephClient{ObjectMeta: named("app")} }

// applyManifests applies all that a user would keep in Git.
func applyManifests() {
	GinkgoHelper()
	apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}, "spec: {}")
	applyRecoveryCluster(theCluster())
	apply(recoveryPool(), "spec: %s", smallPool)
	apply(recoveryUser(), "spec: {caps: {mon: profile rbd, osd: profile rbd pool=images}}")
	applyFiles("metadataServer: {activeCount: 1}")
	apply(store(), "spec: {metadataPool: %s, dataPool: %[1]s, gateway: {port: 80, instances: 1}}", smallPool)
	apply(objectUser(namespace, "alice"), "spec: {store: first}")
}

func applyRecoveryCluster(cluster *cephv1.CephCluster) {
	GinkgoHelper()
	apply(cluster, `spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/rook, mgr: {count: 1},
		crashCollector: {disable: true}, storage: {useAllNodes: true, useAllDevices: true},
		cephConfig: {global: {mon_data_avail_warn: "1", mon_data_avail_crit: "0", mon_max_pg_per_osd: "900"},
		osd: {osd_mclock_skip_benchmark: "true", osd_max_scrubs: "2"}}}`, image)
}

// awaitEverything waits until all resources are Ready, and starts a toolbox with the present mons and keys.
func awaitEverything() {
	GinkgoHelper()
	Eventually(func() *cephv1.Members { return cmp.Or(Read(theCluster()).Status.Ceph, &cephv1.CephStatus{}).Members }).
		Should(HaveValue(Equal(cephv1.Members{Mons: 3, MonsInQuorum: 3, OSDs: 3, OSDsUp: 3, OSDsIn: 3})))
	for _, obj := range []cephv1.Resource{
		theCluster(), recoveryPool(), recoveryUser(), files(), store(), objectUser(namespace, "alice"),
	} {
		AwaitReady(obj)
	}
	restartToolbox()
	expectOSDs(3)
}

func restartToolbox() {
	GinkgoHelper()
	must("kubectl", "-n", namespace, "delete", "pod", "toolbox", "--now", "--ignore-not-found")
	startToolbox(namespace)
}

// writeEverywhere stores data that is derived from a word in an RBD image, the filesystem and a bucket.
func writeEverywhere(word string) {
	GinkgoHelper()
	toolbox(seeded + fmt.Sprintf("seeded %s | rbd import --no-progress - images/%[1]s; %sseeded %[1]s >%[1]s; sync %[1]s",
		word, mounted("files", "")))
	Eventually(func() (string, error) {
		return s3(objectUser(namespace, "alice"), fmt.Sprintf(`import random; s3.create_bucket(Bucket="kept")
s3.put_object(Bucket="kept", Key=%q, Body=random.Random(%[1]q).randbytes(8 << 20))`, word))
	}).Should(BeEmpty())
}

// expectEverything reads back, by checksum, the first data and all that was written since. It then writes more.
func expectEverything() {
	GinkgoHelper()
	awaitEverything()
	writeEverywhere(fmt.Sprint("at", time.Now().Unix()))
	// A write that an OSD has skipped shows only when an MDS reads the journal again.
	toolbox("ceph mds fail files:0")
	Eventually(try("ceph mds stat")).Should(ContainSubstring("=up:active} 1 up:standby"))
	words := strings.Fields(toolbox("rbd ls images"))
	Expect(words).To(ContainElement("first"))
	for _, word := range words {
		sum := toolbox(seeded + "seeded " + word + " | sha256sum | cut -d' ' -f1")
		Expect(toolbox(fmt.Sprintf("rbd export --no-progress images/%s - | sha256sum; %ssha256sum <%[1]s",
			word, mounted("files", "")))).To(Equal(sum+"  -\n"+sum+"  -"), word)
		Expect(s3(objectUser(namespace, "alice"), fmt.Sprintf(
			`import hashlib; print(hashlib.sha256(s3.get_object(Bucket="kept", Key=%q)["Body"].read()).hexdigest())`, word))).
			To(Equal(sum), word)
	}
	AddReportEntry("images, files and objects read back", fmt.Sprint(len(words), " each"))
}

// secrets is what the cluster's users know.
type secrets struct{ FSID, Admin, CSI, App, S3 string }

func currentSecrets() secrets {
	GinkgoHelper()
	own := secretOf(namespace, "rook-ceph-mon")
	return secrets{
		FSID: string(own["fsid"]), Admin: kube.Hash(own["ceph-secret"]),
		CSI: kube.Hash(secretOf(namespace, "rook-csi-rbd-node")["userKey"]),
		App: kube.Hash(secretOf(namespace, "rook-ceph-client-app")["userKey"]),
		S3:  kube.Hash(secretOf(namespace, Read(objectUser(namespace, "alice")).Status.Info["secretName"])["SecretKey"]),
	}
}

// loseKubernetes replaces the control plane, lets the spec do more damage, and installs the operator again.
func loseKubernetes(whileOff func()) {
	GinkgoHelper()
	replaceControlPlane(whileOff)
	installOperator()
}

func replaceControlPlane(whileOff func()) {
	GinkgoHelper()
	lab("lose-kubernetes")
	whileOff()
	for _, node := range allNodes() {
		lab("start", node[1:])
	}
	Eventually(func() string { return must("kubectl", "get", "nodes", "--no-headers") }).
		Should(MatchRegexp(`^(\S+ +Ready .*\n?){3}$`))
}

func installOperator() {
	GinkgoHelper()
	must("make", "deploy")
	configureOperator()
}

func deleteMonStores() {
	GinkgoHelper()
	for _, node := range allNodes() {
		onNode(node, "rm -rf /var/lib/rook/mon-*/data/*; pkill -KILL -x ceph-mon || true")
	}
}

// recoverCluster runs the plugin, and returns the plan that it has printed.
func recoverCluster(args ...string) string {
	GinkgoHelper()
	began := time.Now()
	plan, err := rookery("", append([]string{"rookery", "-n", namespace, "recover", "--timeout=8m"}, args...)...)
	Expect(err).NotTo(HaveOccurred())
	GinkgoWriter.Println(plan)
	AddReportEntry("recover "+strings.Join(args, " "), time.Since(began).Round(time.Second))
	return plan
}
