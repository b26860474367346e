package project

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/api/common"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
)

func tables() map[schema.GroupVersion][]common.KindInfo {
	return map[schema.GroupVersion][]common.KindInfo{
		cephv1.GroupVersion:   cephv1.Kinds(),
		edgefsv1.GroupVersion: edgefsv1.Kinds(),
		bucketv1.GroupVersion: bucketv1.Kinds(),
	}
}

func TestTablesOfKindsAgreeWithTheManifests(t *testing.T) {
	g := NewWithT(t)
	var kinds []schema.GroupVersionKind
	for version, table := range tables() {
		for _, kind := range table {
			kinds = append(kinds, version.WithKind(kind.Name()))
		}
	}

	var inCRDs []schema.GroupVersionKind
	var names, files, owned []string
	for _, c := range crds(t) {
		kind := schema.GroupVersionKind{Group: c.Spec.Group, Version: c.Spec.Versions[0].Name, Kind: c.Spec.Names.Kind}
		inCRDs, names = append(inCRDs, kind), append(names, c.Name)
		files = append(files, fmt.Sprintf("bases/%s_%s.yaml", kind.Group, c.Spec.Names.Plural))
		owned = append(owned, c.Name+" "+kind.Version+" "+kind.Kind)
	}
	g.Expect(inCRDs).To(ConsistOf(kinds), "add the kind to its group's kinds.go, and run make manifests")

	kustomization := load[struct{ Resources []string }](t, "config/crd/kustomization.yaml")
	g.Expect(kustomization.Resources).To(ConsistOf(files), "config/crd/kustomization.yaml")

	type resource struct{ Group, Domain, Version, Kind string }
	var inProject []schema.GroupVersionKind
	for _, r := range load[struct{ Resources []resource }](t, "PROJECT").Resources {
		version := schema.GroupVersion{Group: r.Group + "." + r.Domain, Version: r.Version}
		inProject = append(inProject, version.WithKind(r.Kind))
	}
	g.Expect(inProject).To(ConsistOf(kinds), "PROJECT")

	const csvBase = "config/manifests/bases/rookery.clusterserviceversion.yaml"
	type definitions struct {
		Owned []struct{ Name, Version, Kind string }
	}
	csv := load[struct {
		Spec struct{ CustomResourceDefinitions definitions }
	}](t, csvBase)
	var inCSV []string
	for _, o := range csv.Spec.CustomResourceDefinitions.Owned {
		inCSV = append(inCSV, o.Name+" "+o.Version+" "+o.Kind)
	}
	// The base has only the display names that differ from the generated ones.
	g.Expect(owned).To(ContainElements(inCSV), csvBase)

	rbacMarker := regexp.MustCompile(`resources=customresourcedefinitions,resourceNames=([^,]+)`)
	marker := rbacMarker.FindStringSubmatch(text(t, "internal/operator/crds.go"))
	g.Expect(marker).To(HaveLen(2))
	g.Expect(strings.Split(marker[1], ";")).To(ConsistOf(names), "the RBAC marker in internal/operator/crds.go")

	var validated []string
	for _, hook := range load[admissionv1.ValidatingWebhookConfiguration](t, "config/webhook/manifests.yaml").Webhooks {
		validated = append(validated, hook.Rules[0].Resources[0]+"."+hook.Rules[0].APIGroups[0])
	}
	g.Expect(validated).To(ConsistOf(names), "each kind needs a webhook marker")
}

func TestEveryRowOfATableOfKindsIsComplete(t *testing.T) {
	g := NewWithT(t)
	for version, table := range tables() {
		var earlier []string
		for i, kind := range table {
			name := kind.Name()
			g.Expect(reflect.TypeOf(kind.List).Elem().Name()).To(Equal(name + "List"))
			g.Expect(kind.Rules()).NotTo(BeEmpty(), name)
			if version != bucketv1.GroupVersion {
				g.Expect(kind.Webhook).NotTo(BeNil(), name)
				isCluster := kind.Parent == ""
				// A kind without a parent would not block the deletion of its cluster.
				g.Expect(isCluster).To(Equal(i == 0), "only the cluster has no parent: %s", name)
			}
			if kind.Parent != "" && version != bucketv1.GroupVersion {
				g.Expect(earlier).To(ContainElement(kind.Parent), "the parent of %s", name)
			}
			earlier = append(earlier, name)
		}
	}
}

func TestEveryIgnoredFieldHasAReason(t *testing.T) {
	for _, kinds := range []map[string][]common.FieldRule{cephv1.Rules(), bucketv1.Rules(), edgefsv1.Rules()} {
		for kind, rules := range kinds {
			for _, rule := range rules {
				unexplained := rule.Why == "" && (rule.Support == common.Ignored || rule.Hint == "")
				if rule.Support == common.HoldsAll || (rule.Support != common.Honoured && unexplained) {
					t.Errorf("%s: the field %s is %s, without a reason", kind, rule.Path, rule.Support)
				}
			}
		}
	}
}
