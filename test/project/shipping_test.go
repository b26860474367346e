package project

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/test/harness"
)

func TestRolesHaveNoWildcardAndNoExec(t *testing.T) {
	for _, rule := range load[rbacv1.ClusterRole](t, "config/rbac/role.yaml").Rules {
		NewWithT(t).Expect(slices.Concat(rule.APIGroups, rule.Resources, rule.Verbs)).
			NotTo(ContainElement(MatchRegexp(`\*|/exec|/attach|escalate|impersonate|^bind$`)))
	}
}

func TestBundleFitsAConfigMapAndShowsEveryKind(t *testing.T) {
	g := NewWithT(t)
	files, err := filepath.Glob(harness.Path("bundle", "*", "*.yaml"))
	g.Expect(files, err).NotTo(BeEmpty())
	var packed bytes.Buffer
	for _, file := range files {
		content, err := os.ReadFile(file)
		zipper := gzip.NewWriter(&packed)
		g.Expect(zipper.Write(content)).Error().To(Succeed())
		g.Expect(errors.Join(err, zipper.Close())).To(Succeed())
		g.Expect(file).NotTo(HaveSuffix("dependencies.yaml"))
	}
	// OLM stores each file gzipped and in base64.
	g.Expect(base64.StdEncoding.EncodedLen(packed.Len())).To(BeNumerically("<", 1<<20))

	csv := load[struct{ Metadata metav1.ObjectMeta }](t, "bundle/manifests/rookery.clusterserviceversion.yaml")
	var examples []metav1.TypeMeta
	g.Expect(json.Unmarshal([]byte(csv.Metadata.Annotations["alm-examples"]), &examples)).To(Succeed())
	for _, c := range crds(t) {
		g.Expect(examples).To(ContainElement(HaveField("Kind", c.Spec.Names.Kind)))
	}
}

func TestTroubleshootingHasEveryAlertAndReason(t *testing.T) {
	g, page := NewWithT(t), text(t, "docs/troubleshooting.md")
	source := text(t, "config/prometheus/rules.yaml")
	for _, dir := range []string{"controllers", "internal"} {
		g.Expect(filepath.WalkDir(harness.Path(dir), func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
				content, _ := os.ReadFile(path)
				source += string(content)
			}
			return err
		})).To(Succeed())
	}
	var missing []string
	found := regexp.MustCompile(`(?:alert: |\.(?:Stall|Degrade|Wait|HoldsData)\(")(\w+)`).FindAllStringSubmatch(source, -1)
	for _, match := range found {
		if !strings.Contains(page, "`"+match[1]+"`") {
			missing = append(missing, match[1])
		}
	}
	g.Expect(len(found)).To(BeNumerically(">", 100))
	g.Expect(missing).To(BeEmpty())
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	g := NewWithT(t)
	pages, err := filepath.Glob(harness.Path("docs", "*.md"))
	g.Expect(pages, err).NotTo(BeEmpty())
	for _, page := range append(pages, harness.Path("README.md")) {
		content, _ := os.ReadFile(page)
		for _, link := range regexp.MustCompile(`\]\(([^:#)]*)#?([^:)]*)\)`).FindAllStringSubmatch(string(content), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
			g.Expect(target).To(BeAnExistingFile(), page)
			if linked, _ := os.ReadFile(target); link[2] != "" {
				headings := regexp.MustCompile(`[^\w#\n -]`).ReplaceAllString(strings.ToLower(string(linked)), "")
				g.Expect(strings.Contains(strings.ReplaceAll(headings, " ", "-"), "#-"+link[2]+"\n")).To(BeTrue(),
					"%s: %s", page, link[0])
			}
		}
	}
}
