//go:build e2e

package e2e

import (
	"maps"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func restarting() []string {
	if rollout := Read(theCluster()).Status.Rollout; rollout != nil {
		return rollout.Restarting
	}
	return nil
}

func upgrades() {
	It("goes from Ceph 18.2 to 20.2, although the operator is killed on the way", func() {
		cluster := theCluster()
		Expect(asAdmin("ceph osd dump -f json | jq -r .require_osd_release")()).To(Equal("reef"))
		Patch(cluster, `{"spec":{"cephVersion":{"image":%q}}}`, image)
		for _, moment := range []OmegaMatcher{ConsistOf("mon.b"), And(HaveLen(2), HaveEach(HavePrefix("osd.")))} {
			Eventually(restarting).WithPolling(200 * time.Millisecond).Should(moment)
			onNode(home, "kill -KILL $(pgrep -x manager)")
		}
		Eventually(Condition(cluster, "Ready"), 10*time.Minute).Should(HavePrefix("True"))
		Expect(asAdmin("ceph osd dump -f json | jq -r .require_osd_release")()).To(Equal("tentacle"))
		Expect(asAdmin("ceph versions | jq -r '.overall | keys[]'")()).To(MatchRegexp(`^ceph version 20\.2\.\d+ .*$`))
		Eventually(asAdmin("ceph health"), time.Minute).Should(MatchRegexp("^HEALTH_(OK|WARN)"))
	})

	It("refuses to go back, and restarts nothing for that or for a new operator image", func() {
		cluster, before := theCluster(), daemonRuns()
		Patch(cluster, `{"spec":{"cephVersion":{"image":%q}}}`, oldImage)
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True VersionChangeRefused"))
		Patch(cluster, `{"spec":{"cephVersion":{"image":%q}}}`, image)

		running := operatorPod().Spec.Containers[0].Image
		// The Jobs that scan and format disks take rookery-node from this image, on every node.
		for _, node := range []string{"1", "2", "3"} {
			lab("node", node, "ctr", "-n", "k8s.io", "images", "tag", running, running+"-next")
		}
		must("kubectl", "-n", "rookery-system", "set", "image", deployment, "*="+running+"-next")
		must("kubectl", "-n", "rookery-system", "rollout", "status", deployment, "--timeout=3m")
		expectReconciling()
		AwaitReady(cluster)
		Expect(daemonRuns()).To(Equal(before))
	})

	It("replaces every daemon's key and the admin's, and locks no client out", func() {
		const hashes = `ceph auth ls -f json | jq -r '.auth_dump[] | select(.entity != "client.writer") | .key' | while ` +
			`read -r key; do sha256sum <<<"$key"; done`
		before, err := asAdmin(hashes)()
		Expect(err).NotTo(HaveOccurred())
		cluster := theCluster()
		Patch(cluster, `{"spec":{"security":{"cephx":{"allowedCiphers":["aes256k"],"csi":{"keyType":"aes256k"},`+
			`"daemon":{"keyRotationPolicy":"KeyGeneration","keyGeneration":2}}}}}`)
		AwaitReady(cluster)
		after, err := asAdmin(hashes)()
		Expect(strings.Split(after, "\n"), err).
			To(And(HaveLen(strings.Count(before, "\n")+1), Not(ContainElement(BeElementOf(strings.Split(before, "\n"))))))
		Expect(Condition(cluster, "Degraded")()).To(ContainAll("would lock out client.writer;"))

		user := writerUser()
		Patch(user, `{"spec":{"security":{"cephx":{"keyType":"aes256k"}}}}`)
		AwaitReady(user)
		replace(client.MatchingLabels{"app": "writer"})
		Eventually(asAdmin(`ceph mon dump -f json | jq -c '[.auth_allowed_ciphers[].name]'`)).Should(Equal(`["aes256k"]`))
	})

	It("stops at a canary that fails, adds a disk meanwhile, pauses, and goes on once corrected", func() {
		cluster := theCluster()
		Patch(cluster, `{"spec":{"resources":{"osd":{"requests":{"cpu":"64"}}}}}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("not running", "Insufficient cpu"))
		addDisk("n2", 3)
		Annotate(cluster, cephv1.AnnotationRescanDevices, "1")
		Eventually(func() map[string]string { return Outcomes(cluster) }).
			Should(HaveKeyWithValue("n2 "+loop("n2", 3), HavePrefix("OSD")))
		Expect(restarting()).To(HaveLen(1))
		Expect(asAdmin("ceph osd stat -f json | jq .num_up_osds")()).To(Equal("5"))

		Patch(cluster, `{"metadata":{"annotations":{%q:"true"}},"spec":{"resources":{"osd":{"requests":{"cpu":"10m"}}}}}`,
			cephv1.AnnotationPauseRollout)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll(cephv1.AnnotationPauseRollout))
		Consistently(daemonRuns, 5*time.Second).Should(Equal(daemonRuns()))
		Annotate(cluster, cephv1.AnnotationPauseRollout, "false")
		AwaitReady(cluster)
		expectHealthy(7)
	})

	It("restarts only the daemons that an edit concerns, and not one that is left to the administrator", func() {
		cluster, before := theCluster(), daemonRuns()
		theirs := &appsv1.Deployment{ObjectMeta: named("rook-ceph-mgr-a")}
		Patch(theirs, `{"metadata":{"labels":{"ceph.rook.io/do-not-reconcile":""}}}`)
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("mgr.a is left to the administrator"))
		Patch(cluster, `{"spec":{"annotations":{"mgr":{"example.com/a":"1"}}}}`)
		AwaitReady(cluster)
		Expect(slices.DeleteFunc(slices.Collect(maps.Keys(daemonRuns())),
			func(pod types.UID) bool { _, old := before[pod]; return old })).
			To(ConsistOf(pods(client.MatchingLabels{"mgr": "b"})[0].UID))
		Patch(theirs, `{"metadata":{"labels":{"ceph.rook.io/do-not-reconcile":null}}}`)
		Eventually(func() map[string]string { return Read(theirs).Spec.Template.Annotations }).
			Should(HaveKey("example.com/a"))
		expectHealthy(7)
	})
}
