package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/node/inspect"
	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/internal/plugin/doctor"
)

const clusterAndPool = `
apiVersion: v1
kind: Namespace
metadata: {name: ceph}
---
apiVersion: ceph.rook.io/v1
kind: CephCluster
metadata: {name: c, namespace: ceph}
spec: {mon: {count: 5}}
---
apiVersion: ceph.rook.io/v1
kind: CephBlockPool
metadata: {name: p}
spec: {replicated: {size: 4}}
`

func fakeSession(t *testing.T, funcs interceptor.Funcs, objects ...client.Object) *session {
	for _, name := range []string{"n1", "n2", "n3"} {
		objects = append(objects, &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Status:     corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: "Ready", Status: "True"}}},
		})
	}
	flags := genericclioptions.NewConfigFlags(false)
	flags.KubeConfig, flags.Namespace = new(writeFile(t, "")), new("ceph")
	api := fake.NewClientBuilder().WithScheme(operator.NewScheme()).WithObjects(objects...).WithInterceptorFuncs(funcs)
	return &session{flags: flags, api: api.Build()}
}

func writeFile(t *testing.T, text string) string {
	name := filepath.Join(t.TempDir(), "file.yaml")
	NewWithT(t).Expect(os.WriteFile(name, []byte(text), 0o600)).To(Succeed())
	return name
}

func TestDoctorWorksWithoutCRDsOrAnOperator(t *testing.T) {
	g := NewWithT(t)
	s := fakeSession(t, interceptor.Funcs{
		List: func(ctx context.Context, c client.WithWatch, list client.ObjectList, opts ...client.ListOption) error {
			if kind, _ := c.GroupVersionKindFor(list); kind.Group == cephv1.GroupVersion.Group {
				return &meta.NoKindMatchError{}
			}
			return c.List(ctx, list, opts...)
		},
	})
	g.Expect(s.doctorFacts(t.Context(), "ceph", doctorOptions{})).Error().To(MatchError(ContainSubstring("--image")))
	g.Expect(s.doctorFacts(t.Context(), "ceph", doctorOptions{image: "i"})).To(HaveField("Source", doctor.Assumed))

	options := doctorOptions{image: "i", files: []string{writeFile(t, clusterAndPool)}}
	facts, err := s.doctorFacts(t.Context(), "default", options)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(facts.Cluster.Namespace).To(Equal("ceph"))
	g.Expect(facts.Cluster.Spec.MonCount()).To(Equal(5))
	g.Expect(facts.Children).To(HaveLen(1))
}

func TestDoctorLaysAManifestOverTheLiveResources(t *testing.T) {
	g := NewWithT(t)
	named := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "ceph", Name: name} }
	live, manager := &cephv1.CephCluster{ObjectMeta: named("c")}, &appsv1.Deployment{ObjectMeta: named("manager")}
	live.Status.Ceph = &cephv1.CephStatus{FSID: "own"}
	manager.Labels = map[string]string{"app.kubernetes.io/name": "rookery", "control-plane": "controller-manager"}
	manager.Spec.Template.Spec.Containers = []corev1.Container{{Name: "proxy"}, {Name: "manager", Image: "rookery:1"}}
	settings := &corev1.ConfigMap{
		ObjectMeta: named(operator.SettingsConfigMap), Data: map[string]string{"ROOK_CEPH_ALLOW_LOOP_DEVICES": "true"},
	}
	s := fakeSession(t, interceptor.Funcs{}, live, manager, settings,
		&cephv1.CephBlockPool{ObjectMeta: named("p")}, &cephv1.CephBlockPool{ObjectMeta: named("q")})

	g.Expect(s.doctorFacts(t.Context(), "ceph", doctorOptions{})).To(HaveField("Source", doctor.Live))
	facts, err := s.doctorFacts(t.Context(), "ceph", doctorOptions{files: []string{writeFile(t, clusterAndPool)}})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(facts.Cluster.FSID).To(Equal("own"))
	g.Expect(facts.Cluster.Operator).To(And(HaveField("Image", "rookery:1"), HaveField("AllowLoopDevices", true)))
	g.Expect(facts.Children).To(HaveExactElements(HaveField("Spec.Replicated.Size", int64(4)), HaveField("Name", "q")))
}

func TestDoctorReportsEachPodsFateAndDeletesThePods(t *testing.T) {
	g := NewWithT(t)
	leftOver := &corev1.Pod{Status: corev1.PodStatus{Phase: corev1.PodSucceeded}, ObjectMeta: metav1.ObjectMeta{
		Namespace: "ceph", Name: "old", Labels: map[string]string{"app": doctor.App},
	}}
	refuse := false
	s := fakeSession(t, interceptor.Funcs{
		Create: func(ctx context.Context, c client.WithWatch, obj client.Object, opts ...client.CreateOption) error {
			if pod := obj.(*corev1.Pod); refuse {
				return errors.New(`pods "x" is forbidden: violates PodSecurity "baseline:latest"`)
			} else if pod.Spec.NodeName != "n3" {
				pod.Status.Phase = corev1.PodRunning
			}
			return c.Create(ctx, obj, opts...)
		},
	}, leftOver)
	in := inspector{
		api: s.api,
		log: func(context.Context, *corev1.Pod, *corev1.PodLogOptions) ([]byte, error) {
			return []byte("a warning\n" + `{"listeners": {"value": {"probes": {"public": ["127.0.0.1:7300"]}}}}` + "\n"), nil
		},
		exec: func(_ context.Context, pod *corev1.Pod, _ []string, in io.Reader, out, _ io.Writer) error {
			var peers []inspect.Peer
			if err := json.NewDecoder(in).Decode(&peers); err != nil || pod.Spec.NodeName == "n2" {
				return errors.New("exec is forbidden")
			}
			return json.NewEncoder(out).Encode([]inspect.PeerResult{{Failures: []string{peers[0].Targets[0].What}}})
		},
	}
	output := func() string {
		facts, err := s.doctorFacts(t.Context(), "ceph", doctorOptions{image: "i"})
		g.Expect(err).NotTo(HaveOccurred())
		in.run(t.Context(), facts, "ceph")
		var text strings.Builder
		diagnosis{doctor.Judge(facts)}.write(&text)
		return text.String()
	}
	g.Expect(output()).To(And(
		ContainSubstring("ERROR [nodes] node n3\n  the node cannot be inspected: the pod did not start"),
		ContainSubstring("ERROR [network] node n1\n  the node cannot reach the public address of node n2\n  Fix: "),
		ContainSubstring("UNCHECKED [network] node n2\n  the node did not test other nodes: exec is forbidden")))
	var pods corev1.PodList
	g.Expect(s.api.List(t.Context(), &pods)).To(Succeed())
	g.Expect(pods.Items).To(BeEmpty())

	refuse = true
	g.Expect(output()).To(And(ContainSubstring("node n1, node n2, node n3\n"), Not(ContainSubstring("passed")),
		ContainSubstring("namespace ceph pod-security.kubernetes.io/enforce=privileged")))
}
