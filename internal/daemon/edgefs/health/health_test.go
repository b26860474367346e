package health

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

func TestTheProbePassesOnlyIfAllTargetsAreOnline(t *testing.T) {
	for efscli, passes := range map[string]bool{
		"echo 'a | ONLINE'; echo 'b | ONLINE'":   true,
		"echo 'a | ONLINE'; echo 'b | DEGRADED'": false,
		"echo 'a | FAULTED'; echo 'b | ONLINE'":  false,
		"echo 'SID | STATE'":                     false,
		"echo 'a | ONLINE'; exit 1":              false,
	} {
		g, dir := NewWithT(t), t.TempDir()
		g.Expect(os.WriteFile(filepath.Join(dir, "efscli"), []byte(efscli), 0o700)).To(Succeed())
		cmd := exec.CommandContext(t.Context(), "bash", "-c", allOnline)
		cmd.Env = []string{"PATH=" + dir + ":" + os.Getenv("PATH")}
		g.Expect(cmd.Run() == nil).To(Equal(passes), efscli)
	}
}

func TestAFailingProbeOrTargetKeepsTheClusterFromBeingReady(t *testing.T) {
	for _, unready := range []edgefsv1.Component{part, edgefsv1.ComponentTarget} {
		g, api, pod := NewWithT(t), fake.NewClientBuilder().Build(), corev1.Pod{}
		pod.Labels = map[string]string{workload.LabelPart: string(unready)}
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{
			{State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}},
		}
		c := &workload.Cluster{Kube: &kube.Client{Client: api, Live: api}}
		c.Object, c.Pods = &edgefsv1.Cluster{}, []corev1.Pod{pod}
		c.Object.Namespace, c.Object.Name, c.Spec = "edge", "a", &c.Object.Spec
		var r status.Report
		Ensure(t.Context(), c, *c.Settings(), &r)
		g.Expect(r.Blocked()).To(BeTrue())
		g.Expect(r.Findings).To(ConsistOf(HaveField("Reason", "TargetsNotOnline")), string(unready))
	}
}
