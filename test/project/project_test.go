// Package project checks that the files which are kept by hand agree with those which are generated.
package project

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"sigs.k8s.io/yaml"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/config/crd"
	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/internal/release"
	"github.com/rookery-io/rookery/test/harness"
)

func text(t *testing.T, name string) string {
	content, err := os.ReadFile(harness.Path(name))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return string(content)
}

func load[T any](t *testing.T, name string) (content T) {
	NewWithT(t).Expect(yaml.Unmarshal([]byte(text(t, name)), &content)).To(Succeed())
	return content
}

func crds(t *testing.T) []crd.Definition {
	all, err := crd.All()
	NewWithT(t).Expect(all, err).NotTo(BeEmpty())
	return all
}

func TestEverythingNamesTheSameKinds(t *testing.T) {
	type kinds []struct{ Kind string }
	g := NewWithT(t)
	var want []OmegaMatcher
	for _, c := range crds(t) {
		want = append(want, HaveField("Kind", c.Spec.Names.Kind))
		g.Expect(text(t, "config/rbac/role.yaml")).To(ContainSubstring(c.Name),
			"--install-crds needs permission for this CRD")
		file := "bundle/manifests/" + c.Spec.Group + "_" + c.Spec.Names.Plural + ".yaml"
		bundled := load[apiextensionsv1.CustomResourceDefinition](t, file)
		g.Expect(bundled.Spec).To(Equal(c.Spec), "run make bundle")
	}

	var inScheme kinds
	scheme := operator.NewScheme()
	for gvk := range scheme.AllKnownTypes() {
		if version := gvk.GroupVersion(); tables()[version] != nil && scheme.Recognizes(version.WithKind(gvk.Kind+"List")) {
			inScheme = append(inScheme, struct{ Kind string }{gvk.Kind})
		}
	}
	csv := load[struct {
		Spec struct {
			Version                   string
			CustomResourceDefinitions struct{ Owned kinds }
		}
	}](t, "bundle/manifests/rookery.clusterserviceversion.yaml").Spec
	g.Expect(inScheme).To(ConsistOf(want))
	g.Expect(csv.CustomResourceDefinitions.Owned).To(ConsistOf(want))
	g.Expect(csv.Version).To(Equal(release.Version))
	g.Expect(text(t, "config/manager/manager.yaml")).To(ContainSubstring(":v" + release.Version + "\n"))
}

// A client-side kubectl apply copies the whole object into an annotation.
func TestCRDsFitAClientSideApply(t *testing.T) {
	for _, c := range crds(t) {
		compact, err := json.Marshal(c.CustomResourceDefinition)
		NewWithT(t).Expect(len(compact), err).To(BeNumerically("<", apivalidation.TotalAnnotationSizeLimitB), c.Name)
	}
}

func TestEveryFieldHasASupportRule(t *testing.T) {
	rules := cephv1.Rules()
	maps.Copy(rules, bucketv1.Rules())
	maps.Copy(rules, edgefsv1.Rules())
	for _, c := range crds(t) {
		var missing []string
		var visit func(schema *apiextensionsv1.JSONSchemaProps, path []string)
		visit = func(schema *apiextensionsv1.JSONSchemaProps, path []string) {
			switch _, found := cephv1.RuleFor(rules[c.Spec.Names.Kind], path); {
			case found:
			case schema.Items != nil:
				visit(schema.Items.Schema, append(slices.Clone(path), "*"))
			case schema.AdditionalProperties != nil:
				visit(schema.AdditionalProperties.Schema, append(slices.Clone(path), "*"))
			case len(schema.Properties) == 0:
				missing = append(missing, strings.Join(path, "."))
			default:
				for name, property := range schema.Properties {
					visit(&property, append(slices.Clone(path), name))
				}
			}
		}
		visit(new(c.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]), nil)
		NewWithT(t).Expect(missing).To(BeEmpty(), c.Name)
	}
}
