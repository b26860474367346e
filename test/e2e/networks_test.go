//go:build e2e

package e2e

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func networks() {
	// start brings a cluster with a pool and a store up, on one disk of each node, and writes to both.
	start := func(ns string, disk int, network string) func(script string) string {
		GinkgoHelper()
		in := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: ns, Name: name} }
		space := apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: ns}}, "spec: {}")
		DeferCleanup(func() {
			if !CurrentSpecReport().Failed() {
				deleteAndWait(space)
			}
		})
		for _, node := range allNodes() {
			addDisk(node, disk)
		}
		AwaitReady(apply(&cephv1.CephCluster{ObjectMeta: in(ns)},
			`spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/%s, network: %s, %s,
			storage: {useAllNodes: true, deviceFilter: "^loop3.%d$"}}`, image, ns, network, labConfig, disk))
		store := apply(&cephv1.CephObjectStore{ObjectMeta: in("s3")},
			"spec: {metadataPool: %s, dataPool: %[1]s, gateway: {port: 8080}}", smallPool)
		AwaitReady(apply(&cephv1.CephBlockPool{ObjectMeta: in("pool")}, "spec: %s", smallPool))
		AwaitReady(apply(objectUser(ns, "user"), "spec: {store: s3}"))
		startToolbox(ns)
		shell := func(script string) string {
			GinkgoHelper()
			out, err := tryIn(ns, nil, script)
			Expect(err).NotTo(HaveOccurred())
			return out
		}
		Expect(shell("echo kept | rados -p pool put x -; rados -p pool get x -; curl -fsS " +
			Read(store).Status.Info["endpoint"])).To(ContainAll("kept", "ListAllMyBuckets"))
		Eventually(func() (string, error) { return tryIn(ns, nil, "curl -fsS -m 5 http://rook-ceph-mgr:9283/metrics") }).
			Should(ContainSubstring("ceph_health_status"))
		return shell
	}

	BeforeAll(func() { deleteAndWait(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}) })

	It("runs in the nodes' network, with replication compressed, in a range of its own", func() {
		for _, node := range allNodes() {
			onNode(node, "ip addr add 10.76.0.1"+node[1:]+"/24 dev eth0")
		}
		shell := start("host", 5, "{provider: host, connections: {compression: {enabled: true}}, addressRanges: {public: "+
			"[10.77.0.0/24], cluster: [10.76.0.0/24]}}")
		Expect(strings.Fields(shell(`ceph osd dump -f json | jq -r '.osds[] | .public_addr + "," + .cluster_addr'`))).
			To(And(HaveLen(3), HaveEach(MatchRegexp(`^10\.77\.0\.1\d:.*,10\.76\.0\.1\d:`))))
		Expect(shell(connectionModes)).To(Equal(`[["crc","snappy"]]`))
		Expect(shell("ceph mon dump 2>/dev/null")).To(ContainAll("10.77.0.11:3300", "10.77.0.12:3300", "10.77.0.13:3300"))
	})

	It("runs over IPv6", func() {
		shell := start("six", 6, "{ipFamily: IPv6}")
		Expect(shell("ceph mon dump 2>/dev/null; ceph osd dump | grep ^osd")).
			To(And(ContainAll("[fd79::", "[fd78:"), Not(MatchRegexp(`:10\.7\d\.`))))
	})
}
