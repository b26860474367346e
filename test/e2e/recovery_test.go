//go:build e2e

package e2e

import (
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	. "github.com/rookery-io/rookery/test/kit"
)

func disasters() {
	// placement lists the OSDs of every PG.
	const placement = `ceph pg dump pgs_brief -f json 2>/dev/null | jq -c '[.pg_stats[] | [.pgid, .up]] | sort'`

	It("stores data in an image, a filesystem and a bucket", func() {
		applyManifests()
		awaitEverything()
		writeEverywhere("first")
		expectEverything()
	})

	// The specs in between fill the five minutes that the alert takes to fire.
	Describe("with a backup that fails", func() {
		var server prometheusServer
		BeforeAll(func() { server = watchFailingBackup() })

		It("passes doctor's checks, which find what is then broken, and writes a report without secrets", doctorAndReport)

		It("holds an OSD and a mon down for the offline tools, and refuses a second mon", func() {
			debug := func(args ...string) (string, error) {
				return rookery("", append([]string{"rookery", "debug"}, args...)...)
			}
			inPod := func(pod string, command ...string) string {
				return must("kubectl", append([]string{"-n", namespace, "exec", pod, "--"}, command...)...)
			}
			id, other := monOn("n2"), monOn("n1")
			// The command refuses until Ceph knows the state of the new pools' PGs.
			Eventually(debug).WithArguments("start", "osd.1").
				Should(ContainAll("rook-ceph-osd-1-debug", "/var/lib/ceph/osd/ceph-1"))
			Expect(debug("start", "mon."+id)).To(ContainSubstring("rook-ceph-mon-" + id + "-debug"))
			Expect(inPod("rook-ceph-osd-1-debug", "ceph-objectstore-tool", "--no-mon-config", "--data-path",
				"/var/lib/ceph/osd/ceph-1", "--op", "list-pgs")).To(ContainSubstring("1.0"))
			Expect(inPod("rook-ceph-mon-"+id+"-debug", "ceph-monstore-tool", "/var/lib/ceph/mon/ceph-"+id, "dump-keys")).
				To(ContainSubstring("osdmap"))
			Eventually(Condition(theCluster(), "Degraded")).Should(ContainSubstring("osd.1 is left to the administrator"))
			for _, daemon := range []string{"mon." + other, "osd.0"} {
				Expect(debug("start", daemon)).Error().To(MatchError(ContainSubstring(daemon + " must not stop now")))
			}
			Expect(pods(client.MatchingLabels{"ceph-osd-id": "1"})).To(BeEmpty())

			Expect(debug("stop", "osd.1")).To(ContainSubstring("starting"))
			Expect(debug("stop", "mon."+id)).To(ContainSubstring("starting"))
			expectEverything()
			Expect(rookery("", "rookery", "recover")).Error().To(MatchError(ContainSubstring("nothing to recover")))
		})

		It("fires an alert, until the backup succeeds", func() { expectStaleBackupAlert(server) })
	})

	It("rebuilds the mon store from the OSDs, although the operator is killed", func() {
		restartToolbox()
		before := currentSecrets()
		toolbox("ceph auth get-or-create client.by-hand mon 'allow r' >/dev/null")
		deleteMonStores()
		Eventually(Condition(theCluster(), "Ready")).Should(ContainAll("RecoveryNotConfirmed", "3 OSDs", "no mon store"))
		Expect(recoverCluster("--dry-run")).To(ContainAll("build a store", "Ceph users that have no Secret"))
		Expect(pods(client.MatchingLabels{"app": "rook-ceph-osd"})).To(HaveLen(3))

		Annotate(theCluster(), cephv1.AnnotationRecover, Read(theCluster()).Status.Recovery.Confirmation)
		for _, step := range []string{"reading osd", "building the store"} {
			Eventually(Condition(theCluster(), "Ready")).Should(ContainSubstring(step))
			onNode(operatorPod().Spec.NodeName[1:], "kill -KILL $(pgrep -x manager)")
		}
		recoverCluster("--yes")
		expectEverything()
		Expect(currentSecrets()).To(Equal(before))
		Expect(toolbox("ceph config get osd osd_max_scrubs; ceph auth ls 2>/dev/null | grep -c by-hand || true")).
			To(Equal("2\n0"))
		Expect(toolbox(`ceph tell mon.` + monOn("n1") + ` sessions | jq '[.[].global_id] | max > 1e12'`)).To(Equal("true"))
		Expect(toolbox("ceph fs dump -f json | jq '.epoch > 1e8'")).To(Equal("true"))
		Expect(operatorLog()).NotTo(MatchRegexp(KeyPattern))
	})

	It("keeps the ids and the placement when a node is reinstalled under its name", func() {
		toolbox("ceph balancer off; ceph osd pool set noautoscale")
		const upFrom = `ceph osd dump -f json | jq '[.osds[].up_from] | max'`
		before, lastStart := toolbox(placement), toolbox(upFrom)
		onNode("n2", "rm -rf /var/lib/rook/*")
		lab("stop", "2")
		lab("rename", "2", "n2")
		lab("start", "2")
		Eventually(try(upFrom)).ShouldNot(Equal(lastStart))
		expectEverything()
		Expect(toolbox(placement)).To(Equal(before))
	})

	It("keeps the ids and the placement when a node is reinstalled under another name", func() {
		before := toolbox(placement)
		onNode("n3", "rm -rf /var/lib/rook/*")
		lab("stop", "3")
		Expect(API.Delete(ctx, aNode("n3"))).To(Succeed())
		lab("rename", "3", "m3")
		lab("start", "3")
		Eventually(func() []corev1.Pod { return pods(client.MatchingLabels{"failure-domain": "m3"}) }).Should(HaveLen(1))
		expectEverything()
		Expect(toolbox(placement)).To(Equal(before))
		Expect(toolbox("ceph osd crush tree")).To(And(ContainSubstring("host m3"), Not(ContainSubstring("n3"))))
	})

	It("comes back after its namespace is deleted and applied again", func() {
		before, restarts := currentSecrets(), operatorPod().Status.ContainerStatuses[0].RestartCount
		must("kubectl", "delete", "namespace", namespace, "--timeout=5m")
		applyManifests()
		expectEverything()
		Expect(currentSecrets()).To(Equal(before))
		// The mons still name the old mgr at first, so commands to the mgr time out, and are answered later.
		Expect(operatorPod().Status.ContainerStatuses[0].RestartCount).To(Equal(restarts))
	})

	It("gets its CRDs and resources back without restarting a daemon, although the plugin is killed", func() {
		before, runs := currentSecrets(), daemonRuns()
		must("kubectl", "delete", "--wait=false", "-f", "config/crd/bases")
		Eventually(func() *metav1.Time { return Read(theCluster()).DeletionTimestamp }).ShouldNot(BeNil())
		Expect(undeleteCRDs()).To(ContainAll("CephCluster rook-ceph/rook-ceph", "the daemons keep running"))
		must("make", "deploy")
		expectEverything()
		Expect(currentSecrets()).To(Equal(before))
		Expect(daemonRuns()).To(Equal(runs))
	})

	It("refuses to adopt a cluster whose daemons still run", func() {
		must("kubectl", "-n", namespace, "delete", "cephcluster", "rook-ceph", "--cascade=orphan")
		must("kubectl", "delete", "secret", "-A", "-l", "rookery.io/identity-of")
		must("kubectl", "-n", namespace, "delete", "secret", "rook-ceph-mon")
		second := &cephv1.CephCluster{ObjectMeta: metav1.ObjectMeta{Namespace: "second", Name: "rook-ceph"}}
		apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: second.Namespace}}, "spec: {}")
		applyRecoveryCluster(second)
		Eventually(Condition(second, "Ready")).Should(ContainSubstring("RecoveryRefused"))
		Expect(strings.Join(second.Status.Recovery.Obstacles, "\n")).To(ContainAll("an OSD of the old cluster still runs on",
			"of the old cluster still runs on node n1", "a Ceph daemon answers at"))
		_, err := rookery("", "rookery", "-n", "second", "recover", "--yes")
		Expect(err).To(MatchError(ContainSubstring("refused")))
	})

	It("adopts the cluster on a new Kubernetes, and formats nothing before that", func() {
		admin := toolbox("ceph auth get-key client.admin")
		fsid, app := toolbox("ceph fsid"), toolbox("ceph auth get-key client.app")
		blank := ""
		replaceControlPlane(func() { blank = addDisk("n3", 2) })
		doctorBeforeInstall()
		installOperator()
		for _, node := range allNodes() {
			onNode(node, "find /var/lib/rook/mon-* -type f -exec sha256sum {} + >/var/lib/mon-stores.sum")
		}
		applyManifests()
		Eventually(Condition(theCluster(), "Ready")).
			Should(ContainAll("RecoveryNotConfirmed", fsid, "nothing is formatted", "3 OSDs", "the store of mon."))
		Consistently(func() string { return onNode("n3", "wipefs "+blank) }, 10*time.Second).Should(BeEmpty())
		onNode("n3", "mkswap "+blank)
		_, err := rookery("no\n", "rookery", "recover")
		Expect(err).To(MatchError(ContainSubstring("nothing was changed")))
		Expect(recoverCluster("--yes")).To(ContainSubstring("copy the store of mon."))
		expectEverything()
		Expect(currentSecrets()).To(And(HaveField("FSID", fsid), HaveField("Admin", kube.Hash([]byte(admin))),
			HaveField("App", kube.Hash([]byte(app)))))
		for _, node := range allNodes() {
			Expect(onNode(node, "sha256sum --check /var/lib/mon-stores.sum")).To(ContainSubstring("store.db/CURRENT: OK"))
		}
	})

	It("comes back from a scheduled backup and the OSDs' disks, with its keys, PVCs and buckets", restoreFromBackup)

	It("recovers from the OSDs' disks alone, after two nodes have swapped them", func() {
		before := currentSecrets()
		deleteMonStores()
		loseKubernetes(func() { lab("swap-disks", "1", "2") })
		applyManifests()
		Expect(recoverCluster("--yes")).To(ContainAll("no mon store", "get new keys"))
		expectEverything()
		Expect(currentSecrets()).To(And(HaveField("FSID", before.FSID), HaveField("S3", before.S3)))
	})
}
