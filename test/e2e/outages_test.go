//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/rookery-io/rookery/test/kit"
)

func drain(node, timeout string) error {
	_, err := run(nil, "kubectl", "drain", node, "--ignore-daemonsets", "--delete-emptydir-data", "--timeout="+timeout)
	return err
}

func drains() {
	const noOut = `ceph osd dump -f json | jq -r '[.osds[] | select(.state | index("noout")) | .osd] | join(",")'`

	It("lets one node be drained, and the next only once the data is safe", func() {
		theirs := pods(client.MatchingLabels{"app": "rook-ceph-osd", "failure-domain": home})[0].Labels["ceph-osd-id"]
		Expect(asAdmin("ceph osd add-noout " + theirs)()).Error().NotTo(HaveOccurred())
		Expect(drain("n2", "3m")).To(Succeed())
		Eventually(asAdmin(noOut)).Should(MatchRegexp(`^(\d+,){3}\d+$`))
		Expect(drain("n3", "25s")).To(MatchError(ContainAll("rook-ceph-osd", "rook-ceph-mon", "disruption budget")))
		Expect(Condition(theCluster(), "Degraded")()).To(ContainAll("the OSDs on n3 may not be evicted", "host n2"))
		expectWriting(allNodes()...)

		must("kubectl", "uncordon", "n2")
		Expect(drain("n3", "4m")).To(Succeed())
		expectWriting(allNodes()...)
		Eventually(asAdmin(noOut)).Should(MatchRegexp(`^(\d+,){2}\d+$`))

		By("ending the maintenance window while the node is still away")
		Patch(theCluster(), `{"spec":{"disruptionManagement":{"osdMaintenanceTimeout":1}}}`)
		Eventually(asAdmin(noOut), 90*time.Second).WithPolling(5 * time.Second).Should(Equal(theirs))
		must("kubectl", "uncordon", "n3")
		expectHealthy(7)
		Expect(asAdmin("ceph osd rm-noout " + theirs)()).Error().NotTo(HaveOccurred())
	})
}

func outages() {
	It("survives a node that is powered off, and then one that is cut off, with the same mons", func() {
		before := endpoints()
		for _, fault := range [][2]string{{"stop", "start"}, {"cut", "join"}} {
			lab(fault[0], "3")
			Eventually(Condition(theCluster(), "Degraded")).Should(ContainAll("mon." + monOn("n3") + " is out of the quorum"))
			Eventually(asAdmin("ceph osd stat -f json | jq .num_up_osds")).WithPolling(2 * time.Second).Should(Equal("5"))
			expectWriting("n1", "n2")
			lab(fault[1], "3")
			expectHealthy(7)
		}
		Expect(endpoints()).To(Equal(before))
	})

	It("comes back after all nodes lose power, and after two disks swap their names", func() {
		const disks = `ceph osd metadata | jq -c 'map(.devices)'`
		for _, node := range allNodes() {
			lab("stop", node[1:])
		}
		for _, node := range allNodes() {
			lab("start", node[1:])
		}
		expectWriting(allNodes()...)
		expectHealthy(7)

		before, err := asAdmin(disks)()
		Expect(err).NotTo(HaveOccurred())
		onNode("n3", fmt.Sprintf("mv %[1]s /dev/swap; mv %[2]s %[1]s; mv /dev/swap %[2]s", loop("n3", 1), loop("n3", 2)))
		replace(client.MatchingLabels{"app": "rook-ceph-osd", "failure-domain": "n3"})
		Expect(asAdmin(disks)()).To(Equal(strings.NewReplacer("loop331", "loop332", "loop332", "loop331").Replace(before)))
		expectHealthy(7)
	})
}
