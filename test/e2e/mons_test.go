//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func mons() {
	It("goes down to one mon, in the zone that is named, and up to five, and back", func() {
		cluster := theCluster()
		for _, count := range []int{1, 5, 3} {
			Patch(cluster, `{"spec":{"mon":{"count":%d,"allowMultiplePerNode":%t,"zones":%s}}}`, count, count > 3,
				map[bool]string{true: `[{"name":"z2"}]`, false: "null"}[count == 1])
			AwaitReady(cluster)
			Expect(strings.Split(endpoints(), ",")).To(HaveLen(count))
			Expect(asAdmin("ceph status -f json | jq -c '[(.quorum | length), .monmap.num_mons]'")()).
				To(Equal(fmt.Sprintf("[%[1]d,%[1]d]", count)))
			Expect(endpoints()).To(ContainSubstring(monOn("n2") + "="))
			expectWriting(home)
		}
		for _, node := range allNodes() {
			Expect(endpoints()).To(ContainSubstring(monOn(node) + "="))
		}
	})

	It("replaces a mon whose store is corrupt after the timeout", func() {
		id := monOn("n2")
		Patch(theCluster(), `{"spec":{"healthCheck":{"daemonHealth":{"mon":{"timeout":"40s"}}}}}`)
		onNode("n2", "echo garbage >/var/lib/rook/mon-"+id+"/data/store.db/CURRENT; kill -KILL $(pgrep -x ceph-mon)")
		Consistently(endpoints, 30*time.Second).Should(ContainSubstring(id + "="))
		Eventually(endpoints).ShouldNot(ContainSubstring(id + "="))
		Patch(theCluster(), `{"spec":{"healthCheck":null}}`)
		expectHealthy(7)
	})

	It("replaces a mon at once when its Node is gone, and spreads out again when a node is back", func() {
		cluster, id := theCluster(), monOn("n3")
		Patch(cluster, `{"spec":{"mon":{"allowMultiplePerNode":true}}}`)
		lab("stop", "3")
		Expect(API.Delete(ctx, aNode("n3"))).To(Succeed())
		Eventually(endpoints, 2*time.Minute).ShouldNot(ContainSubstring(id + "="))
		expectWriting("n1", "n2")

		By("taking the disk of the new Node without a rescan request")
		addDisk("n3", 4)
		lab("start", "3")
		Patch(cluster, `{"spec":{"mon":{"allowMultiplePerNode":false}}}`)
		Eventually(func() []corev1.Pod { return pods(client.MatchingLabels{"mon_daemon": "true"}) }).
			Should(ConsistOf(HaveField("Spec.NodeName", "n1"), HaveField("Spec.NodeName", "n2"),
				And(HaveField("Spec.NodeName", "n3"), Not(HaveField("Labels", HaveKeyWithValue("mon", id))))))
		expectHealthy(8)
	})

	It("waits after a lost quorum, restores it from one mon when told to, and does so once", func() {
		cluster, before, survivor := theCluster(), endpoints(), monOn(home)
		lab("stop", "2")
		lab("stop", "3")
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("False NoQuorum", cephv1.AnnotationRestoreQuorum))
		Consistently(endpoints, 10*time.Second).Should(Equal(before))

		Annotate(cluster, cephv1.AnnotationRestoreQuorum, survivor)
		Eventually(endpoints).Should(MatchRegexp("^" + survivor + "=[^,]+$"))
		Eventually(asAdmin("ceph quorum_status | jq -r '.quorum_names[]'")).Should(Equal(survivor))
		lab("start", "2")
		lab("start", "3")
		expectHealthy(8)

		Patch(cluster, `{"metadata":{"annotations":{%q:null}}}`, cephv1.AnnotationRestoreQuorum)
		Annotate(cluster, cephv1.AnnotationRestoreQuorum, survivor)
		Consistently(daemonRuns, 5*time.Second).Should(Equal(daemonRuns()))
		Expect(onNode(home, "ls -d /var/lib/rook/mon-"+survivor+"/backup-*/store.db | wc -l")).To(Equal("1"))
	})
}
