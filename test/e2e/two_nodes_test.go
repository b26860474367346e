//go:build e2e

package e2e

import (
	_ "embed"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/kube"
	. "github.com/rookery-io/rookery/test/kit"
)

//go:embed drbdadm.sh
var drbdadmScript string

// twoNodes runs a cluster on n2 and n3. A loop device that both nodes have stands in for the DRBD device.
func twoNodes() {
	const onTwo = `placement: {all: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms:
		[{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n2, n3]}]}]}}}}`
	floating := func() string {
		for _, pod := range pods(client.MatchingLabels{"app": "rook-ceph-floating-mon"}) {
			if kube.PodReady(&pod) && pod.DeletionTimestamp == nil {
				return pod.Spec.NodeName
			}
		}
		return ""
	}
	drbdLog := func() []string { return strings.Split(must("cat", labFile("drbd/r0.log")), "\n") }
	other := map[string]string{"n2": "n3", "n3": "n2"}
	AfterEach(expectWrites)

	It("waits for the floating mon's ConfigMap, and then starts with a mon on each node and a floating mon", func() {
		keepOperatorHome()
		device := addDisk("n2", 2)
		onNode("n3", "mknod "+device+" b $(tr : ' ' </sys/block/"+filepath.Base(device)+"/dev)")
		onNode("n2", "mkfs.ext4 -q "+device+"; mkdir "+labFile("drbd"))
		for node := range other {
			onNode(node, "echo "+labFile("drbd")+" >/var/lib/drbd.conf")
		}
		apply(theCluster(), `spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/rook, %s, %s,
			mon: {count: 3, floatingMon: {name: c, configmapName: drbd}}, mgr: {count: 2}, crashCollector: {disable: true},
			storage: {useAllNodes: true, deviceFilter: "^loop3.1$"}}`, image, onTwo,
			strings.Replace(labConfig, "{global: {", `{global: {osd_pool_default_size: "2", `, 1))
		Eventually(Condition(theCluster(), "Ready")).Should(ContainAll("False FloatingMonNotConfigured", "ConfigMap drbd"))
		apply(&corev1.ConfigMap{ObjectMeta: named("drbd")}, `data: {DRBD_RESOURCE_NAME: r0, DRBD_DEVICE_NAME: %s,
			DRBD_UTILS_IMAGE: %q, DRBD_CONF_PATH: /var/lib/drbd.conf, DRBD_DIR_PATH: %s}`,
			device, loadStandIn("drbd", "drbdadm", drbdadmScript), labFile("drbd"))
		pool := apply(journal(), `spec: {replicated: {size: 2}, parameters: {pg_num: "8", pg_autoscale_mode: "off"}}`)
		for _, obj := range []cephv1.Resource{theCluster(), pool, Create(writerUser())} {
			AwaitReady(obj)
		}
		startWriters()
		expectHealthy(2)
		Expect(drbdLog()).To(HaveExactElements("primary " + floating()))
	})

	It("gives up the device before the floating mon starts on the other node", func() {
		from := floating()
		must("kubectl", "cordon", from)
		must("kubectl", "-n", namespace, "delete", "pod", "-l", "app=rook-ceph-floating-mon")
		Eventually(floating).Should(Equal(other[from]))
		must("kubectl", "uncordon", from)
		Expect(drbdLog()).To(HaveExactElements("primary "+from, "secondary "+from, "primary "+other[from]))
		expectHealthy(2)
	})

	It("gets its quorum back on one node when the node with two mons loses power", func() {
		from, before := floating(), endpoints()
		lab("stop", from[1:])
		lost := time.Now()
		Eventually(floating).Should(Equal(other[from]))
		AddReportEntry("seconds without a quorum", time.Since(lost).Seconds())
		Eventually(asAdmin("timeout 20 rados -p journal put probe /etc/hosts")).Should(BeEmpty())
		expectWriting(home, other[from])
		lab("start", from[1:])
		expectHealthy(2)
		Expect(endpoints()).To(Equal(before))
	})

	It("keeps a mon that runs outside the cluster, and gives its address to clients", func() {
		Patch(theCluster(), `{"spec":{"mon":{"externalMonIDs":["far"]}}}`)
		AwaitReady(theCluster())
		outside := apply(&corev1.Pod{ObjectMeta: named("far")}, `spec: {nodeName: n1, hostNetwork: true,
			terminationGracePeriodSeconds: 1, volumes: [{name: keys, secret: {secretName: %s}}], containers: [{name: mon,
			image: %q, volumeMounts: [{name: keys, mountPath: /keys}], command: [sh, -ec, %q],
			env: [{name: MONS, valueFrom: {secretKeyRef: {name: rook-ceph-config, key: mon_host}}}]}]}`,
			identity.MonKeyringSecret, image, `touch /etc/ceph/ceph.conf
			ceph -n mon. -k /keys/keyring -m "$MONS" mon getmap -o /tmp/map
			ceph-mon --mkfs -i far --mon-data /tmp/far --monmap /tmp/map --keyring /keys/keyring
			exec ceph-mon -d -i far --mon-data /tmp/far --mon-host "$MONS" --public-addr 10.77.0.11 --mon-data-avail-crit 0`)
		Eventually(endpoints).Should(ContainSubstring("far=10.77.0.11:"))
		expectHealthyWith(4, 2)
		Expect(string(secretOf(namespace, "rook-ceph-config")["mon_host"])).To(ContainSubstring("10.77.0.11"))

		deleteAndWait(outside)
		Patch(theCluster(), `{"spec":{"healthCheck":{"daemonHealth":{"mon":{"timeout":"1s"}}}}}`)
		Eventually(Condition(theCluster(), "Degraded")).Should(ContainAll("the external mon.far is out of the quorum"))
		Consistently(asAdmin("ceph mon dump 2>/dev/null"), 10*time.Second).Should(ContainSubstring("mon.far"))
		Patch(theCluster(), `{"spec":{"healthCheck":null}}`)
		Expect(asAdmin("ceph mon rm far")()).To(BeEmpty())
		Eventually(endpoints).ShouldNot(ContainSubstring("far="))
		expectHealthy(2)
	})
}
