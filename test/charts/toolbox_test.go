package charts

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

func toolboxPod(t *testing.T, values string) *corev1.PodTemplateSpec {
	t.Helper()
	return &object[*appsv1.Deployment](t, renderCluster(t, values, "--set", "toolbox.enabled=true"),
		"Deployment/rook-ceph-tools").Spec.Template
}

func TestClusterToolboxPod(t *testing.T) {
	g := NewWithT(t)
	pod := toolboxPod(t, `
cephClusterSpec: {network: {provider: host}}
toolbox: {labels: {app: other, team: 7}, tolerations: [{operator: Exists}], priorityClassName: low,
  resources: {limits: {memory: 1Gi}}}`)
	g.Expect(pod.Labels).To(Equal(map[string]string{"app": "rook-ceph-tools", "team": "7"}))
	g.Expect(pod.Spec.AutomountServiceAccountToken).To(HaveValue(BeFalse()))
	g.Expect(pod.Spec.HostNetwork).To(BeTrue())
	g.Expect(pod.Spec.Tolerations).To(HaveLen(1))
	g.Expect(pod.Spec.PriorityClassName).To(Equal("low"))
	container := pod.Spec.Containers[0]
	g.Expect(container.Resources.Limits).To(HaveKey(corev1.ResourceMemory))
	g.Expect(container.SecurityContext.RunAsNonRoot).To(HaveValue(BeTrue()))
	g.Expect(asYAML(t, container)).NotTo(ContainSubstring("ceph-secret"))
	g.Expect(container.VolumeMounts).To(HaveEach(HaveField("SubPath", "")), "the kubelet does not update a subPath")

	for values, image := range map[string]string{
		`cephClusterSpec: {cephVersion: {image: "own:v20.2.4"}}`: "own:v20.2.4",
		`toolbox: {image: "tools:1"}`:                            "tools:1",
		`toolbox: {image: "tools:1", tag: 19}`:                   "quay.io/ceph/ceph:19",
	} {
		g.Expect(toolboxPod(t, values).Spec.Containers[0].Image).To(Equal(image))
	}
}

func TestClusterToolboxFollowsMonsAndKey(t *testing.T) {
	g, pod := NewWithT(t), toolboxPod(t, "").Spec
	from, to, files := t.TempDir(), t.TempDir(), map[string]string{}
	for _, source := range pod.Volumes[1].Projected.Sources {
		if s := source.Secret; s != nil {
			files[s.Name+"/"+s.Items[0].Key] = filepath.Join(from, s.Items[0].Path)
		} else {
			files[source.ConfigMap.Name+"/"+source.ConfigMap.Items[0].Key] = filepath.Join(from, source.ConfigMap.Items[0].Path)
		}
	}
	project := func(key, text string) {
		g.Expect(files).To(HaveKey(key))
		g.Expect(os.WriteFile(files[key]+".new", []byte(text), 0o600)).To(Succeed())
		g.Expect(os.Rename(files[key]+".new", files[key])).To(Succeed())
	}
	conf := func() ([]byte, error) { return os.ReadFile(filepath.Join(to, "ceph.conf")) }
	project("rook-ceph-mon-endpoints/data", "a=192.0.2.1:6789,b=192.0.2.2:6789")

	command, mounts := pod.Containers[0].Command, pod.Containers[0].VolumeMounts
	g.Expect(command[4:]).To(Equal([]string{mounts[0].MountPath, mounts[1].MountPath}))
	cmd := exec.CommandContext(t.Context(), command[0], slices.Concat(command[1:4], []string{from, to})...)
	g.Expect(cmd.Start()).To(Succeed())
	g.Eventually(conf, 10*time.Second).Should(ContainSubstring("mon_host = 192.0.2.1:6789,192.0.2.2:6789\n"))
	g.Expect(conf()).To(ContainSubstring("keyfile = "+files["rook-ceph-mon/ceph-secret"]+"\n"),
		"each command reads the key as it is then")

	project("rook-config-override/config", "[global]\nms_bind_ipv6 = true")
	project("rook-ceph-mon-endpoints/data", "c=[2001:db8::3]:3300")
	g.Eventually(conf, 10*time.Second).
		Should(And(ContainSubstring("mon_host = [2001:db8::3]:3300\n"), ContainSubstring("ms_bind_ipv6 = true\n")))
	g.Expect(cmd.Process.Signal(syscall.SIGTERM)).To(Succeed())
	g.Expect(cmd.Wait()).To(Succeed())
}
