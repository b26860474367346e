//go:build e2e

package e2e

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func operatorPod() *corev1.Pod {
	var list corev1.PodList
	Expect(API.List(ctx, &list, client.InNamespace("rookery-system"))).To(Succeed())
	Expect(list.Items).To(HaveLen(1))
	return &list.Items[0]
}

// expectReconciling checks that the operator reconciles a new resource.
func expectReconciling() {
	GinkgoHelper()
	user := &cephv1.CephClient{ObjectMeta: named(""), Spec: cephv1.ClientSpec{Caps: map[string]string{"mon": "allow r"}}}
	user.GenerateName = "probe-"
	AwaitReady(Create(user))
	Expect(API.Delete(ctx, user)).To(Succeed())
	Eventually(Exists(user)).Should(BeFalse())
}

func process() {
	// A node has a process namespace of its own, in which the operator is the only "manager".
	inOperator := func(script string) string {
		return onNode(operatorPod().Spec.NodeName, "pid=$(pgrep -x manager); "+script)
	}
	restarts := func() int32 { return operatorPod().Status.ContainerStatuses[0].RestartCount }

	It("reloads on SIGHUP without leaking a Ceph connection or a file", func() {
		count := func(script string) int {
			n, err := strconv.Atoi(inOperator(script))
			Expect(err).NotTo(HaveOccurred())
			return n
		}
		const (
			clients = "cat /proc/$pid/task/*/comm | grep -c ms_dispatch"
			files   = "ls /proc/$pid/fd | wc -l"
		)
		before := count(files)
		// A connection has one librados handle, and a second for the mgr once a command has gone to the mgr.
		Expect(count(clients)).To(BeElementOf(1, 2))
		for i := 1; i <= 5; i++ {
			inOperator("kill -HUP $pid")
			Eventually(func() int { return strings.Count(operatorLog(), "Successfully acquired lease") }).Should(Equal(i + 1))
			expectReconciling()
		}
		Eventually(func() int { return count(clients) }).Should(BeElementOf(1, 2))
		Expect(count(files)).To(BeNumerically("<=", before+4))
		Expect(restarts()).To(BeZero())
	})

	It("survives an API server outage that is longer than its lease", func() {
		lab("api-stop")
		time.Sleep(20 * time.Second)
		lab("api-start")
		expectReconciling()
		Expect(restarts()).To(BeZero())
	})

	It("has logged no key", func() {
		Expect(operatorLog() + must("kubectl", "get", "-A", "-oyaml",
			"events,cephclusters,cephclients,deployments,configmaps")).NotTo(MatchRegexp(KeyPattern))
		for _, pod := range pods(client.MatchingLabels{"rook_cluster": namespace}) {
			Expect(must("kubectl", "-n", namespace, "logs", pod.Name)).NotTo(MatchRegexp(KeyPattern), pod.Name)
		}
	})

	It("stops cleanly on SIGTERM and SIGINT, and resumes without restarting a daemon", func() {
		before := daemonRuns()
		for i, signal := range []string{"TERM", "INT"} {
			inOperator(fmt.Sprintf("kill -%s $pid", signal))
			Eventually(restarts).Should(BeEquivalentTo(i + 1))
			Expect(operatorPod().Status.ContainerStatuses[0].LastTerminationState.Terminated.ExitCode).To(BeZero())
			expectReconciling()
		}
		Expect(daemonRuns()).To(Equal(before))
	})
}
