//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/operator"
	. "github.com/rookery-io/rookery/test/kit"
)

// Rook is not part of the repository, and comes in the folder that $ROOK names.
func rookFile(name string) string { return filepath.Join(os.Getenv("ROOK"), name) }

func installRook() {
	GinkgoHelper()
	lab("load", rookFile("image.tar"))
	for _, name := range []string{"crds.yaml", "common.yaml", "operator.yaml"} {
		must("kubectl", "apply", "--server-side", "-f", rookFile(name))
	}
}

func scaleRook(replicas string) {
	GinkgoHelper()
	must("kubectl", "-n", namespace, "scale", "deployment/rook-ceph-operator", "--replicas", replicas)
}

// rooksDaemons counts the daemons whose Deployments are as Rook made them, and those that are not or are not ready.
func rooksDaemons() (rooks, others int) {
	var list appsv1.DeploymentList
	Expect(API.List(ctx, &list, client.InNamespace(namespace), client.HasLabels{"ceph_daemon_type"})).To(Succeed())
	for _, d := range list.Items {
		if strings.HasPrefix(d.Labels["rook-version"], "v1.") && d.Status.ReadyReplicas > 0 &&
			d.Status.ObservedGeneration == d.Generation {
			rooks++
		} else {
			others++
		}
	}
	return rooks, others
}

func phaseOf(kind, ns, name string) func() (string, error) {
	return func() (string, error) {
		return run(nil, "kubectl", "-n", ns, "get", kind, name, "-ojsonpath={.status.phase}")
	}
}

// rotateKeysByRook has Rook replace the keys of the admin, the mons, the mgrs and the OSDs. Rook leaves the old keys on
// the OSDs' disks.
func rotateKeysByRook() {
	GinkgoHelper()
	field := func(path string) func() (string, error) {
		return func() (string, error) {
			return run(nil, "kubectl", "-n", namespace, "get", "cephcluster", "rook-ceph", "-ojsonpath="+path)
		}
	}
	// The typed client is not used, as the status is still Rook's.
	edit := func(daemonKeys string) {
		generation := must("kubectl", "-n", namespace, "patch", "cephcluster", "rook-ceph", "--type=merge",
			"-ojsonpath={.metadata.generation}",
			"-p", `{"spec":{"security":{"cephx":{"daemon":`+daemonKeys+`}}}}`)
		Eventually(field("{.status.phase} {.status.observedGeneration}"), 20*time.Minute).Should(Equal("Ready " + generation))
	}
	// A toolbox keeps the admin key that it started with.
	hashes := func() []string {
		startToolbox(namespace)
		defer must("kubectl", "-n", namespace, "delete", "pod", "toolbox", "--now")
		return strings.Split(toolbox(`for id in $(ceph osd ls); do ceph auth get-key osd.$id | sha256sum; done`), "\n")
	}

	old := hashes()
	edit(`{"keyRotationPolicy":"KeyGeneration","keyGeneration":2}`)
	Eventually(field("{.status.cephx.admin.keyGeneration} {.status.cephx.mon.keyGeneration} " +
		"{.status.cephx.mgr.keyGeneration} {.status.cephx.osd.keyGeneration}")).
		Should(Equal("2 2 2 2"))
	// Rook keeps an OSD's generation in its pod template, so with the policy still on it would rotate again on the way
	// back.
	edit(`{"keyRotationPolicy":null}`)
	Expect(hashes()).To(And(HaveLen(4), Not(ContainElement(BeElementOf(old)))))
}

func takeover() {
	const specs = "-ojsonpath={range .items[*]}{.metadata.name} {.spec}{'\\n'}{end}"
	alice, carol := objectUser(namespace, "alice"), objectUser("apps", "carol")
	resources := func() []cephv1.Resource {
		return []cephv1.Resource{
			theCluster(), journal(), writerUser(), files(), store(), alice, carol, obc("own"), obc("guest"),
		}
	}
	stored := func() string {
		return must("kubectl", "get", "-A",
			"cephcluster,cephblockpool,cephclient,cephfilesystem,cephobjectstore,cephobjectstoreuser", specs)
	}
	identity := func() []string {
		// Rookery adds these two keys for ceph-csi 3.12.
		cephfs := secretOf(namespace, "rook-csi-cephfs-provisioner")
		delete(cephfs, "adminID")
		delete(cephfs, "adminKey")
		return []string{
			toolbox("ceph fsid; ceph mon dump 2>/dev/null | grep mon[.]; ceph osd dump -f json | jq -c '[.osds[].uuid]'; ceph " +
				"osd crush tree; ceph osd pool ls"),
			toolbox("ceph auth ls -f json | jq -r '.auth_dump[] | select(.entity | test(\"admin|osd[.]|csi|writer\")) | " +
				".entity + .key' | sha256sum"),
			kube.Hash([]map[string][]byte{
				secretOf(namespace, "rook-csi-rbd-node"), cephfs, secretOf("apps", "own"), secretOf("apps", "guest"),
			}),
			kube.Hash(secretOf("apps", "rook-ceph-object-user-first-carol")["SecretKey"]),
		}
	}
	var before []string
	osds := 4
	expectIntact := func() {
		GinkgoHelper()
		expectWrites()
		Expect(pods(client.MatchingLabels{"app": "writer"})).
			To(HaveEach(HaveField("Status.ContainerStatuses", ConsistOf(HaveField("RestartCount", BeZero())))))
		Expect(toolbox("cat /tmp/failed; pgrep -fc '^bash /tmp/write'")).To(Equal("2"))
		Expect(toolbox(mounted("files", "") + "sha256sum --quiet -c /tmp/files.sums; cat old")).To(Equal("from rook"))
		Expect(s3(alice, `print(get("old", "k"), all(get("old", key) == key for key in open("/tmp/keys").read().split()))`)).
			To(Equal("from rook True"))
		Expect(identity()).To(Equal(before))
	}
	startWriting := func(name string) { toolbox("setsid bash /tmp/write-" + name + " >/dev/null 2>>/tmp/failed &") }
	takeOver := func() {
		GinkgoHelper()
		scaleRook("0")
		Eventually(func() int { rooks, _ := rooksDaemons(); return rooks }).Should(BeZero())
		for _, obj := range resources() {
			AwaitReady(obj)
		}
		expectIntact()
	}
	restartAll := func() {
		GinkgoHelper()
		for _, pod := range pods(client.MatchingLabels{"rook_cluster": namespace}) {
			Expect(pod.Spec.ServiceAccountName).NotTo(HavePrefix("rook"), pod.Name)
		}
		Expect(API.Delete(ctx, &pods(client.MatchingLabels{"osd": "0"})[0])).To(Succeed())
		expectHealthy(osds)
		expectIntact()
	}

	It("is made by Rook, with rotated keys and with data in a pool, a filesystem and buckets", func() {
		SetDefaultEventuallyTimeout(12 * time.Minute)
		installRook()
		localVolume("claimed", "disks", "Block", addDisk("n1", 2), "n1")
		apply(theCluster(), `spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/rook, %s, mon: {count: 3},
			mgr: {count: 2},
			disruptionManagement: {managePodBudgets: true}, storage: {
			nodes: [{name: n1, devices: [{name: /dev/loop311}]}, {name: n2, devices: [{name: /dev/loop321}]},
			{name: n3, devices: [{name: /dev/loop331}]}],
			storageClassDeviceSets: [{name: set, count: 1, volumeClaimTemplates: [%s]}]}}`,
			image, labConfig, pvcTemplate("data", "disks", "10Gi"))
		Eventually(phaseOf("cephcluster", namespace, "rook-ceph")).Should(Equal("Ready"))
		rotateKeysByRook()
		Create(journal())
		Create(writerUser())
		apply(files(), "spec: {metadataPool: %s, dataPools: [%[1]s], metadataServer: {activeCount: 1, activeStandby: true}}",
			smallPool)
		apply(store(), "spec: {metadataPool: %s, dataPool: %[1]s, gateway: {port: 80}, allowUsersInNamespaces: [apps]}",
			smallPool)
		apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "apps"}}, "spec: {}")
		Eventually(phaseOf("cephobjectstore", namespace, "first")).Should(Equal("Ready"))
		apply(alice, "spec: {store: first}")
		apply(carol, "spec: {store: first, clusterNamespace: %s}", namespace)
		bucketClass("deleting", "Delete", "")
		apply(obc("own"), "spec: {storageClassName: deleting, generateBucketName: own}")
		startWriters()
		startToolbox(namespace)
		Eventually(phaseOf("cephobjectstoreuser", namespace, "alice")).Should(Equal("Ready"))
		Eventually(phaseOf("cephobjectstoreuser", "apps", "carol")).Should(Equal("Ready"))
		Expect(s3(alice, `s3.create_bucket(Bucket="old"); s3.put_object(Bucket="old", Key="k", Body=b"from rook")`)).
			To(BeEmpty())
		// Rook grants access as the guest, who must therefore be allowed to set the bucket's policy.
		Expect(s3(alice, `s3.put_bucket_acl(Bucket="old", GrantFullControl="id=alice, `+
			`uri=http://acs.amazonaws.com/groups/global/AuthenticatedUsers")`)).To(BeEmpty())
		bucketClass("existing", "Delete", "bucketName: old")
		apply(obc("guest"), "spec: {storageClassName: existing}")
		Eventually(phaseOf("obc", "apps", "own")).Should(Equal("Bound"))
		Eventually(phaseOf("obc", "apps", "guest")).Should(Equal("Bound"))

		keys := secretOf(namespace, "rook-ceph-object-user-first-alice")
		for name, script := range map[string]string{
			"files": mounted("files", "") + `echo from rook >old; while sleep 1; do f=$(date +%s%N); head -c 8192 ` +
				`/dev/urandom >$f; sync $f; sha256sum $f >>/tmp/files.sums; done`,
			"objects": fmt.Sprintf(`while sleep 0.1; do k=$(date +%%s%%N); curl -fsS --aws-sigv4 aws:amz:us-east-1:s3 -u `+
				`%s:%s -X PUT -H "Content-Type: text/plain" -d $k %s/old/$k; echo $k >>/tmp/keys; done`,
				keys["AccessKey"], keys["SecretKey"], keys["Endpoint"]),
		} {
			Expect(tryIn(namespace, strings.NewReader("set -e; "+script), "cat >/tmp/write-"+name)).To(BeEmpty())
			startWriting(name)
		}
		before = identity()
	})

	It("is left alone while Rook runs, and loses no field to the new CRDs", func() {
		were, runs := stored(), daemonRuns()
		Expect(must("bin/kubectl-rookery", "takeover", "check")).
			To(ContainAll("rook-ceph can be taken over", "Note: Rook's operator is still running"))
		must("make", "deploy")
		Eventually(Condition(theCluster(), "Stalled")).
			Should(ContainAll("True TakeoverBlocked", "Rook's operator is still running"))
		Expect(stored()).To(Equal(were))
		Expect(daemonRuns()).To(Equal(runs))
	})

	It("is taken over in place, with no failed write", func() {
		takeOver()
		Expect(must("kubectl", "-n", "rookery-system", "get", "configmap", operator.SettingsConfigMap, "-ojsonpath={.data}")).
			To(ContainAll(`"ROOKERY_CSI_NAMESPACE":"rook-ceph"`, `"ROOK_CEPH_ALLOW_LOOP_DEVICES":"true"`))
	})

	It("runs without Rook once its manifests are deleted", func() {
		must("kubectl", "-n", namespace, "delete", "deployment", "rook-ceph-operator")
		must("bash", "-c", `kubectl get -f "$0" -ojson | jq 'del(.items[] | select(.kind == "Namespace"))' | kubectl `+
			`delete -f -`, rookFile("common.yaml"))
		restartAll()
	})

	It("gets an OSD that Rookery formats", func() {
		must("kubectl", "-n", namespace, "patch", "cephcluster", "rook-ceph", "--type=json", "-p",
			`[{"op":"add","path":"/spec/storage/nodes/1/devices/-","value":{"name":"`+addDisk("n2", 2)+`"}}]`)
		osds++
		expectHealthy(osds)
		before = identity()
	})

	It("goes back to Rook, installed by Helm, which finds and starts that OSD too", func() {
		// Rook stops a store's only gateway before it starts the next.
		toolbox("pkill -f '^bash /tmp/write-objects'")
		must("make", "undeploy")
		// Without the Deployment, Rook can learn of the OSD only from the disk.
		must("kubectl", "-n", namespace, "delete", "deployment", "rook-ceph-osd-4")
		must("kubectl", "apply", "--server-side", "--force-conflicts", "-f", rookFile("crds.yaml"))
		must("helm", "install", "--take-ownership", "-n", namespace, "rook-ceph", rookFile("chart"))
		Eventually(func() int { _, others := rooksDaemons(); return others }, 20*time.Minute).Should(BeZero())
		Eventually(phaseOf("cephcluster", namespace, "rook-ceph")).Should(Equal("Ready"))
		Eventually(try("ceph osd stat -f json | jq .num_up_osds")).Should(Equal(fmt.Sprint(osds)))
		startWriting("objects")
		expectIntact()
	})

	It("is taken over again, and runs without Rook once Helm has uninstalled it", func() {
		must("make", "deploy")
		takeOver()
		must("helm", "uninstall", "-n", namespace, "rook-ceph")
		restartAll()
	})

	It("deletes what Rook made under its own rules", func() {
		deleteAndWait(obc("own"), obc("guest"), carol)
		Eventually(Exists(&corev1.Secret{ObjectMeta: obc("own").ObjectMeta})).Should(BeFalse())
		Expect(toolbox("radosgw-admin bucket list --rgw-realm first --rgw-zonegroup first --rgw-zone first | jq -c .")).
			To(Equal(`["old"]`))
	})
}
