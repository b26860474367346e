//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/kube"
	. "github.com/rookery-io/rookery/test/kit"
)

// replace deletes pods and waits for their successors.
func replace(labels client.MatchingLabels) {
	GinkgoHelper()
	old := pods(labels)
	Expect(old).NotTo(BeEmpty())
	for i := range old {
		Expect(API.Delete(ctx, &old[i])).To(Succeed())
	}
	for i := range old {
		Eventually(Exists(&old[i])).Should(BeFalse())
	}
	Eventually(func() (ready int) {
		for _, pod := range pods(labels) {
			if kube.PodReady(&pod) {
				ready++
			}
		}
		return ready
	}).Should(Equal(len(old)))
}

func daemons() {
	It("moves the mgr Service with a failover", func() {
		const active = "ceph mgr stat | jq -r .active_name"
		first := toolbox(active)
		toolbox("ceph mgr fail")
		Eventually(func() []string {
			var ids []string
			for _, pod := range pods(client.MatchingLabels{"mgr_role": "active"}) {
				ids = append(ids, pod.Labels["mgr"])
			}
			return ids
		}, 45*time.Second).Should(ConsistOf(Not(Equal(first))))
		// A standby answers too, but with no metrics.
		Eventually(try("curl -sm5 http://rook-ceph-mgr.rook-ceph.svc:9283/metrics | grep -c '^ceph_osd_up'")).
			Should(Equal("4"))
	})

	It("finds OSDs' disks after they swap names", func() {
		const disks = `ceph osd metadata | jq -c 'map(.devices)'`
		before := toolbox(disks)
		onNode("n3", fmt.Sprintf("mv %[1]s /dev/swap; mv %[2]s %[1]s; mv /dev/swap %[2]s", loop("n3", 1), loop("n3", 3)))
		replace(client.MatchingLabels{"app": "rook-ceph-osd", "failure-domain": "n3"})
		Expect(toolbox(disks)).To(Equal(strings.NewReplacer("loop331", "loop333", "loop333", "loop331").Replace(before)))
		expectData()
	})

	It("lets a mon that lost its store copy the store of the other mons", func() {
		mon := client.MatchingLabels{"mon": "c"}
		onNode(pods(mon)[0].Spec.NodeName, "mv /var/lib/rook/mon-c /var/lib/lost")
		replace(mon)
		Expect(toolbox("ceph quorum_status | jq '.quorum | length'")).To(Equal("3"))
	})

	It("restarts every daemon for an edit, while every write is kept", func() {
		toolbox(`(i=0; while [ ! -e /tmp/stop ]; do echo $i | rados -p copies put w$i - && echo $i >>/tmp/acked; ` +
			`i=$((i+1)); sleep 1; done; touch /tmp/stopped) &>/dev/null </dev/null &`)
		old, cluster := daemonRuns(), theCluster()
		Patch(cluster, `{"spec":{"annotations":{"all":{"example.com/rolled":"1"}}}}`)
		Eventually(Condition(cluster, "Ready"), 8*time.Minute).Should(HavePrefix("True"))
		for uid := range maps.Keys(old) {
			Expect(daemonRuns()).NotTo(HaveKey(uid))
		}
		Expect(toolbox(`touch /tmp/stop; until [ -e /tmp/stopped ]; do sleep 1; done
			test $(wc -l </tmp/acked) -gt 10
			for i in $(cat /tmp/acked); do rados -p copies get w$i -; done | diff - /tmp/acked`)).To(BeEmpty())
		expectData()
	})
}
