//go:build compat

package compat

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/test/harness"
)

type warnings []string

func (w *warnings) HandleWarningHeaderWithContext(_ context.Context, _ int, _, text string) {
	*w = append(*w, text)
}

var (
	separator   = regexp.MustCompile(`(?m)^---\s*$`)
	expectation = regexp.MustCompile(`(?m)^# expect: (\w+) ?(.*)$`)
)

func TestManifestsGetTheRightAnswer(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	ctrl.SetLogger(logr.Discard())
	plane, err := harness.StartPlane(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(plane.Stop()).To(Succeed()) })
	g.Expect(plane.InstallCRDs()).To(Succeed())
	operator := plane.StartOperator(nil, nil)
	t.Cleanup(func() { g.Expect(operator.Stop()).To(Succeed()) })
	g.Eventually(func() error {
		empty := &cephv1.CephBlockPool{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "empty"}}
		return plane.Client.Create(ctx, empty, client.DryRunAll)
	}, time.Minute, 100*time.Millisecond).Should(MatchError(ContainSubstring("webhook")))

	var warned warnings
	config := rest.CopyConfig(plane.Config)
	config.WarningHandlerWithContext = &warned
	user, err := client.New(config, client.Options{Scheme: plane.Scheme, FieldValidation: metav1.FieldValidationStrict})
	g.Expect(err).NotTo(HaveOccurred())

	type sent struct {
		file       string
		written    *unstructured.Unstructured
		generation int64
	}
	var again []sent
	applied := 0
	groups := []string{cephv1.GroupVersion.String(), edgefsv1.GroupVersion.String(), bucketv1.GroupVersion.String()}
	for _, pattern := range []string{
		data("examples", "ceph", "*.yaml"), data("examples", "edgefs", "*.yaml"), data("admission", "*.yaml"),
		harness.Path("config", "samples", "*_v1*.yaml"),
	} {
		files, err := filepath.Glob(pattern)
		g.Expect(files, err).NotTo(BeEmpty())
		for _, file := range files {
			text, err := os.ReadFile(file)
			g.Expect(err).NotTo(HaveOccurred())
			namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "compat-"}}
			g.Expect(user.Create(ctx, namespace)).To(Succeed())

			for _, document := range separator.Split(string(text), -1) {
				obj := &unstructured.Unstructured{}
				if yaml.Unmarshal([]byte(document), &obj.Object) != nil || !slices.Contains(groups, obj.GetAPIVersion()) ||
					!plane.Scheme.Recognizes(obj.GroupVersionKind()) {
					continue
				}
				applied, warned = applied+1, nil
				obj.SetNamespace(namespace.Name)
				written := obj.DeepCopy()
				err := user.Apply(ctx, client.ApplyConfigurationFromUnstructured(obj), client.FieldOwner("user"))
				if err == nil {
					again = append(again, sent{file, written, obj.GetGeneration()})
				}
				switch expect := expectation.FindStringSubmatch(document); {
				case expect == nil:
					g.Expect(err).NotTo(HaveOccurred(), file)
				case expect[1] == "accept":
					g.Expect(warned, err).To(BeEmpty(), file)
				case expect[1] == "warn":
					g.Expect(strings.Join(warned, "\n"), err).To(ContainSubstring(expect[2]), file)
				default:
					g.Expect(err).To(MatchError(ContainSubstring(expect[2])), file)
				}
			}
		}
	}
	g.Expect(applied).To(BeNumerically(">", 110))

	// By now the operator has written to each resource.
	for _, p := range again {
		stored := p.written.DeepCopy()
		g.Expect(user.Apply(ctx, client.ApplyConfigurationFromUnstructured(stored), client.FieldOwner("user"))).To(Succeed(),
			p.file)
		g.Expect([]int64{p.generation, stored.GetGeneration()}).To(HaveEach(BeEquivalentTo(1)), p.file)
		p.written.SetNamespace(stored.GetNamespace()) // an ObjectBucket has none
		g.Expect(kube.Covers(stored, p.written)).To(BeTrue(), p.file)
	}
}
