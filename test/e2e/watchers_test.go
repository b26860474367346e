//go:build e2e

package e2e

import (
	"bytes"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	monitoringv1 "github.com/rookery-io/rookery/internal/daemon/ceph/monitoring/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func watchers() {
	It("lets a browser log in to the dashboard over TLS, with the password in Rook's Secret", func() {
		Eventually(Condition(theCluster(), "Degraded")).ShouldNot(ContainSubstring("dashboard"))
		script, err := filepath.Abs("test/e2e/login.py")
		Expect(err).NotTo(HaveOccurred())
		address := Read(&corev1.Service{ObjectMeta: named("rook-ceph-mgr-dashboard")}).Spec.ClusterIP
		password := secretOf(namespace, "rook-ceph-dashboard-password")["password"]
		Expect(run(bytes.NewReader(password), "hack/lab/lab", "node", "1", "/usr/bin/python3", script,
			"https://"+address+":8443")).To(ContainSubstring("Cluster"))
		Expect(must("kubectl", "-n", namespace, "logs", "--tail=-1", "-l", "ceph_daemon_type in (mon,mgr)") + operatorLog()).
			NotTo(ContainSubstring(string(password)))

		By("following a new password, port and prefix")
		Patch(&corev1.Secret{ObjectMeta: named("rook-ceph-dashboard-password")}, `{"stringData":{"password":"another one"}}`)
		Patch(theCluster(), `{"spec":{"dashboard":{"ssl":false,"port":80,"urlPrefix":"/ceph"}}}`)
		Eventually(try(`curl -fsS -m 5 -H 'Accept: application/vnd.ceph.api.v1.0+json' --json '{"username":"admin",` +
			`"password":"another one"}' http://` + address + "/ceph/api/auth")).
			WithPolling(5 * time.Second).Should(ContainSubstring("token"))
	})

	It("serves Ceph's metrics, and points Prometheus at them once its CRD is there", func() {
		Eventually(try("curl -fsS -m 5 http://rook-ceph-mgr:9283/metrics | grep ^ceph_osd_up")).
			Should(ContainSubstring(`ceph_osd_up{ceph_daemon="osd.3"} 1`))
		Expect(Condition(theCluster(), "Degraded")()).To(ContainAll("servicemonitors.monitoring.coreos.com"))
		Create(PlaceholderCRD(monitoringv1.GroupVersion, "ServiceMonitor"))
		Eventually(func() (string, error) {
			return run(nil, "kubectl", "-n", namespace, "get", "servicemonitor", "rook-ceph-mgr",
				"-ojsonpath={.spec.endpoints[0].port}")
		}).Should(Equal("http-metrics"))
	})

	It("exports the statistics of a pool's images while the pool asks for them", func() {
		const writes = "curl -fsS -m 5 http://rook-ceph-mgr:9283/metrics | { grep ^ceph_rbd_write_ops || true; }"
		pool := apply(&cephv1.CephBlockPool{ObjectMeta: named("counted")}, "spec: %s", smallPool)
		AwaitReady(pool)
		toolbox("rbd create --size 4M counted/disk")
		Patch(pool, `{"spec":{"enableRBDStats":true}}`)
		Eventually(try(writes)).Should(ContainAll(`pool="counted"`, `image="disk"`))
		Patch(pool, `{"spec":{"enableRBDStats":false}}`)
		Eventually(try("ceph config get mgr mgr/prometheus/rbd_stats_pools")).Should(BeEmpty())
	})

	It("collects a crash, and mutes the warning when it is asked to", func() {
		onNode("n1", "pkill -SEGV -x ceph-osd")
		Eventually(try("ceph crash ls-new")).Should(ContainSubstring("osd."))
		const muted = "ceph health -f json | jq .checks.RECENT_CRASH.muted"
		Eventually(try(muted)).Should(Equal("false"))
		Patch(theCluster(), `{"spec":{"healthCheck":{"muteHealthWarning":{"RECENT_CRASH":{"policy":"mute"}}}}}`)
		Eventually(try(muted)).Should(Equal("true"))
	})

	It("writes the daemons' logs on their nodes, and rotates them", func() {
		// A mon that is not the leader may stay below maxLogSize for a long time.
		toolbox("ceph tell 'mon.*' config set debug_ms 1")
		DeferCleanup(toolbox, "ceph tell 'mon.*' config set debug_ms 0")
		Eventually(func() string {
			return onNode("n1", "cd /var/lib/rook/rook-ceph/log; ls -l; find . -name 'ceph-mon.*.log' -size +0")
		}).
			Should(And(MatchRegexp(`ceph-mon\.\w\.log\.1\.gz`), ContainSubstring("./ceph-mon.")))
	})
}
