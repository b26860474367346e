package workload

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Fault 19.
func TestSiblings(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("a", 64)
	for image, want := range map[string]string{
		"edgefs/edgefs": "edgefs/edgefs-ui:latest", "host:5000/edgefs": "host:5000/edgefs-ui:latest",
		"host:5000/a/edgefs:1.2": "host:5000/a/edgefs-ui:1.2", "edgefs:1.2" + digest: "edgefs-ui:1.2",
	} {
		NewWithT(t).Expect(Sibling(image, "ui")).To(Equal(want))
	}
}

func TestSizing(t *testing.T) {
	for _, c := range []struct {
		spec string
		role Role
		want string
	}{
		{`{}`, Daemon, "CCOWD_CGROUP_MEMLIM=0"},
		{`{resources: {limits: {memory: 1000, cpu: 1100m}}}`, Daemon,
			"CCOWD_CGROUP_MEMLIM=0 CCOW_MEMORY_LIMIT=750 SVC_CPU_LIMIT=2"},
		{`{resources: {limits: {memory: 1000}}, chunkCacheSize: 900}`, Plain, "CCOW_MEMORY_LIMIT=750"},
		{`{resources: {limits: {memory: 1000}}}`, Link, "CCOW_MEMORY_LIMIT=250"},
		{`{resources: {limits: {memory: 1000}}, chunkCacheSize: 100}`, Link, "CCOW_MEMORY_LIMIT=100"},
		{`{resources: {limits: {memory: 2G}}}`, Workers,
			"SVC_MEM_LIMIT=1900000000 SVC_MEM_PER_WORKER=1073741824 CCOW_MEMORY_LIMIT=1500000000"},
		{`{resources: {limits: {memory: 1000}}, resourceProfile: embedded}`, Workers,
			"SVC_MEM_LIMIT=950 SVC_MEM_PER_WORKER=475 CCOW_MEMORY_LIMIT=475 CCOW_EMBEDDED=1 JE_MALLOC_CONF=tcache:false"},
	} {
		var sizing edgefsv1.Sizing
		NewWithT(t).Expect(yaml.UnmarshalStrict([]byte(c.spec), &sizing)).To(Succeed())
		container := &Container{pod: &Pod{Settings: &edgefsv1.SharedSettings{}}}
		container.Size(&sizing, c.role)
		var set []string
		for _, env := range container.Env {
			set = append(set, env.Name+"="+env.Value)
		}
		NewWithT(t).Expect(strings.Join(set, " ")).To(Equal(c.want), c.spec)
	}
}

// Fault 15: the wait has a deadline. Fault 17: the annotations arrive.
func TestAJobThatDoesNotFinishIsReported(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	obj := &edgefsv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "a", UID: "u"}}
	obj.Spec.Annotations = map[edgefsv1.Component]edgefsv1.Annotations{"prepare": {"k": "v"}}
	k := &kube.Client{Client: fake.NewClientBuilder().Build()}
	jobs := &Jobs{Cluster: &Cluster{Snapshot: Snapshot{Object: obj, Spec: &obj.Spec}, Kube: k}, Report: &status.Report{}}
	name := JobName("host-prepare-", strings.Repeat("n", 60))
	g.Expect(name).To(MatchRegexp(`^host-prepare-[0-9a-f]{32}$`))
	pod := jobs.NewJobPod("prepare", &corev1.Node{}, nil)
	jobs.Run(ctx, name, pod, time.Minute)
	g.Expect(jobs.Observe(ctx)).To(Succeed())
	g.Expect(jobs.Jobs).To(ConsistOf(HaveField("Spec.Template.Annotations", HaveKey("k"))))
	jobs.Jobs[0].CreationTimestamp = metav1.Now()
	g.Expect(jobs.Run(ctx, name, pod, time.Minute)).To(BeZero())
	jobs.Jobs[0].CreationTimestamp.Time = time.Now().Add(-time.Hour)
	g.Expect(jobs.Run(ctx, name, pod, time.Minute).Trouble).To(ContainSubstring("has not finished within 1m0s"))
}

func TestAStartedWipeIsNotInterrupted(t *testing.T) {
	for part, survives := range map[edgefsv1.Component]bool{PartWipe: true, PartScan: false} {
		g, ctx := NewWithT(t), t.Context()
		obj := &edgefsv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "a"}}
		c := &Cluster{Snapshot: Snapshot{Object: obj, Spec: &obj.Spec}}
		c.Kube = &kube.Client{Client: fake.NewClientBuilder().Build()}
		reconcile := func(step func(*Jobs)) bool {
			jobs := &Jobs{Cluster: c, Report: &status.Report{}}
			step(jobs)
			jobs.DeleteUnwanted(ctx)
			g.Expect(c.Observe(ctx)).To(Succeed())
			c.Pods = []corev1.Pod{{}}
			c.Pods[0].OwnerReferences = []metav1.OwnerReference{{Controller: new(true)}}
			running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
			c.Pods[0].Status.ContainerStatuses = []corev1.ContainerStatus{{State: running}}
			return len(c.Jobs) == 1
		}
		run := func(jobs *Jobs) { jobs.Run(ctx, "job", c.NewJobPod(part, &corev1.Node{}, nil), time.Minute) }
		g.Expect(reconcile(run)).To(BeTrue())
		g.Expect(reconcile(func(jobs *Jobs) { jobs.KeepIfStarted(ctx, "job") })).To(BeTrue())
		obj.Spec.ServiceAccount = "other"
		g.Expect(reconcile(run)).To(Equal(survives), "%s with another template", part)
		g.Expect(reconcile(func(*Jobs) {})).To(BeFalse(), "%s withdrawn", part)
	}
}
