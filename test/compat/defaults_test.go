//go:build compat

package compat

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/test/harness"
)

func TestRooksMainExamplesRunWithoutAWarning(t *testing.T) {
	var manifests []byte
	for _, name := range []string{"cluster", "pool", "filesystem", "object"} {
		text, err := os.ReadFile(data("examples", "ceph", name+".yaml"))
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		manifests = append(append(manifests, text...), "\n---\n"...)
	}
	expectToRunWithoutAWarning(t, string(manifests))
}

func TestRooksClusterChartRunsWithoutAWarning(t *testing.T) {
	chart := os.Getenv("ROOK_CLUSTER_CHART")
	if chart == "" {
		t.Skip("set ROOK_CLUSTER_CHART to Rook's chart rook-ceph-cluster, and put helm in PATH")
	}
	manifests, err := exec.CommandContext(t.Context(), "helm", "template", "rook-ceph-cluster", chart, "--namespace",
		"rook-ceph").Output()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	expectToRunWithoutAWarning(t, string(manifests))
}

// expectToRunWithoutAWarning applies the Ceph resources among the manifests, on simulated nodes with one disk each.
func expectToRunWithoutAWarning(t *testing.T, manifests string) {
	const namespace = "rook-ceph"
	g, ctx := NewWithT(t), t.Context()
	ctrl.SetLogger(logr.Discard())
	plane, err := harness.StartPlane(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(plane.Stop()).To(Succeed()) })
	g.Expect(plane.InstallCRDs()).To(Succeed())
	world, err := plane.StartWorld(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(world.Stop)
	operator := plane.StartOperator(world, nil)
	t.Cleanup(func() { g.Expect(operator.Stop()).To(Succeed()) })

	g.Expect(plane.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})).To(Succeed())
	world.With(namespace, func(site *harness.Site) {
		for _, node := range []string{"n1", "n2", "n3"} {
			site.Disks[node] = []device.Device{{Path: "/dev/sdb", KernelName: "sdb", Type: "disk", Size: 1 << 34,
				Identities: []string{node}}}
		}
	})
	t.Cleanup(func() { world.Forget(namespace) })
	g.Eventually(func() error {
		empty := &cephv1.CephBlockPool{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "empty"}}
		return plane.Client.Create(ctx, empty, client.DryRunAll)
	}, time.Minute, 100*time.Millisecond).Should(MatchError(ContainSubstring("webhook")))

	var warned warnings
	config := rest.CopyConfig(plane.Config)
	config.WarningHandlerWithContext = &warned
	user, err := client.New(config, client.Options{Scheme: plane.Scheme, FieldValidation: metav1.FieldValidationStrict})
	g.Expect(err).NotTo(HaveOccurred())

	var applied []*unstructured.Unstructured
	for _, document := range separator.Split(manifests, -1) {
		obj := &unstructured.Unstructured{}
		g.Expect(yaml.Unmarshal([]byte(document), &obj.Object)).To(Succeed())
		if obj.GetAPIVersion() != cephv1.GroupVersion.String() {
			continue
		}
		g.Expect(user.Create(ctx, obj.DeepCopy(), client.DryRunAll)).To(Succeed())
		if obj.GetKind() == "CephCluster" {
			// The simulated nodes take the version from the tag.
			g.Expect(unstructured.SetNestedField(obj.Object, "example.invalid/ceph:20.2.4", "spec", "cephVersion",
				"image")).To(Succeed())
		}
		g.Expect(user.Create(ctx, obj)).To(Succeed())
		applied = append(applied, obj)
	}
	g.Expect(len(applied)).To(BeNumerically(">=", 5))
	g.Expect(warned).To(BeEmpty())

	for _, obj := range applied {
		empty, err := plane.Scheme.New(obj.GroupVersionKind())
		g.Expect(err).NotTo(HaveOccurred())
		resource := empty.(cephv1.Resource)
		g.Eventually(func() ([]metav1.Condition, error) {
			err := plane.Client.Get(ctx, client.ObjectKeyFromObject(obj), resource)
			return resource.Common().Conditions, err
		}, 3*time.Minute, 250*time.Millisecond).
			Should(ContainElement(And(HaveField("Type", "Ready"), HaveField("Status", metav1.ConditionTrue))), obj.GetKind())
		g.Expect(meta.IsStatusConditionTrue(resource.Common().Conditions, "FieldsIgnored")).To(BeFalse(), obj.GetKind())
	}
}
