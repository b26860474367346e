//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

// hostsOfPGs lists, for each placement group of a pool, the hosts of its OSDs. The primary is first.
func hostsOfPGs(pool string) (groups [][]string) {
	GinkgoHelper()
	var osds []struct {
		ID       int    `json:"id"`
		Hostname string `json:"hostname"`
	}
	var listed struct {
		PGs []struct {
			Up []int `json:"up"`
		} `json:"pg_stats"`
	}
	Expect(json.Unmarshal([]byte(toolbox("ceph osd metadata -f json")), &osds)).To(Succeed())
	Expect(json.Unmarshal([]byte(toolbox("ceph pg ls-by-pool -f json "+pool)), &listed)).To(Succeed())
	hostOf := map[int]string{}
	for _, o := range osds {
		hostOf[o.ID] = o.Hostname
	}
	for _, pg := range listed.PGs {
		var hosts []string
		for _, id := range pg.Up {
			hosts = append(hosts, hostOf[id])
		}
		groups = append(groups, hosts)
	}
	return groups
}

// beInPairs matches a list of hosts that has a number of hosts, each twice.
func beInPairs(count int) OmegaMatcher {
	return WithTransform(func(hosts []string) map[string]int {
		times := map[string]int{}
		for _, host := range hosts {
			times[host]++
		}
		return times
	}, And(HaveLen(count), HaveEach(2), Not(HaveKey(""))))
}

func placements() {
	const fewPGs = `parameters: {pg_num: "8", pg_autoscale_mode: "off"}`
	pool := func(name string) *cephv1.CephBlockPool { return &cephv1.CephBlockPool{ObjectMeta: named(name)} }
	expectPGs := func(name string, each OmegaMatcher) {
		GinkgoHelper()
		AwaitReady(pool(name))
		Eventually(hostsOfPGs).WithArguments(name).Should(And(HaveLen(8), HaveEach(each)))
	}

	BeforeAll(func() {
		cluster := theCluster()
		cluster.Spec = cephv1.ClusterSpec{
			CephVersion: cephv1.CephVersionSpec{Image: image}, DataDirHostPath: "/var/lib/rook", CephConfig: lowSpaceLimits(),
			Storage: cephv1.StorageSpec{UseAllNodes: true, Selection: cephv1.Selection{UseAllDevices: new(true)}},
		}
		AwaitReady(Create(cluster))
		startToolbox(namespace)
	})

	It("adds a rule as the fake Ceph does", func() { expectContract("TestReal/rules_with_several_steps", "") })

	It("puts two replicas on each of two hosts, once the hosts have two OSDs", func() {
		apply(pool("pairs"), "spec: {replicated: {size: 4, replicasPerFailureDomain: 2, subFailureDomain: osd}, %s}", fewPGs)
		Eventually(Condition(pool("pairs"), "Ready")).Should(ContainAll("2 hosts needed, 0 found", "each with 2 osds"))
		for _, node := range allNodes() {
			addDisk(node, 2)
		}
		Annotate(theCluster(), cephv1.AnnotationRescanDevices, "1")
		Eventually(try("ceph osd stat"), 3*time.Minute).Should(ContainSubstring("6 up"))
		expectPGs("pairs", beInPairs(2))
	})

	It("puts the primary on one device class, and reports a host that has both classes", func() {
		fast := strings.Fields(toolbox("ceph osd ls-tree n1"))
		setClass := func(class string, ids ...string) {
			toolbox(fmt.Sprintf("ceph osd crush rm-device-class %s; ceph osd crush set-device-class %s %[1]s",
				strings.Join(ids, " "), class))
		}
		setClass("ssd", fast...)
		apply(pool("hybrid"), `spec: {%s,
  replicated: {size: 3, hybridStorage: {primaryDeviceClass: ssd, secondaryDeviceClass: hdd}}}`, fewPGs)
		expectPGs("hybrid", Or(HaveExactElements("n1", "n2", "n3"), HaveExactElements("n1", "n3", "n2")))
		setClass("hdd", fast[0])
		TriggerReconcile(pool("hybrid"))
		Eventually(Condition(pool("hybrid"), "Degraded")).Should(ContainAll("ReplicasShareFailureDomain", "n1"))
	})

	It("puts two chunks on each host, once older clients are refused", func() {
		apply(pool("wide"), `spec: {%s,
  erasureCoded: {dataChunks: 4, codingChunks: 2, crushNumFailureDomains: 3, crushOSDsPerFailureDomain: 2}}`, fewPGs)
		Eventually(Condition(pool("wide"), "Ready")).Should(ContainSubstring("set-require-min-compat-client squid"))
		toolbox("ceph osd set-require-min-compat-client squid --yes-i-really-mean-it")
		expectPGs("wide", beInPairs(3))
		Expect(Condition(pool("wide"), "Degraded")()).NotTo(HavePrefix("True"))
	})
}
