// Apidoc writes the API reference, from the CRDs.
package main

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"

	"github.com/rookery-io/rookery/config/crd"
)

const intro = `# API reference

<!-- Generated from the CRDs by make manifests. -->

` + "In a path, `[]` is any list item and `*` is any map key. [Compatibility](compatibility.md) lists the\n" +
	"supported fields.\n" +
	"Fields of Kubernetes' own types, such as placements and probes, are not listed: see `kubectl explain`.\n"

func main() {
	crds, err := crd.All()
	if err != nil {
		log.Fatal(err)
	}
	var page strings.Builder
	page.WriteString(intro)
	for _, c := range crds {
		root := c.Spec.Versions[0].Schema.OpenAPIV3Schema
		fmt.Fprintf(&page, "\n## %s\n\n`%s/%s`. %s\n\n| Field | Type | Meaning |\n| --- | --- | --- |\n",
			c.Spec.Names.Kind, c.Spec.Group, c.Spec.Versions[0].Name, cell(root.Description))
		for _, part := range []string{"spec", "status"} {
			fields(&page, part, new(root.Properties[part]))
		}
	}
	//nolint:gosec // the page is public, and the Makefile gives its path
	if err := os.WriteFile(os.Args[1], []byte(page.String()), 0o644); err != nil {
		log.Fatal(err)
	}
}

func cell(text string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(text), " "), "|", `\|`)
}

// isKubernetesType recognizes Kubernetes' own types by a field that only they have.
func isKubernetesType(s *apiextensionsv1.JSONSchemaProps) bool {
	return slices.ContainsFunc([]string{"tolerations", "limits", "httpGet", "lastTransitionTime", "accessModes",
		"projected", "optional", "fieldPath", "targetLabel"},
		func(name string) bool { _, has := s.Properties[name]; return has })
}

func fields(page *strings.Builder, path string, s *apiextensionsv1.JSONSchemaProps) {
	switch {
	case s.Items != nil:
		fields(page, path+"[]", s.Items.Schema)
	case s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil:
		fields(page, path+".*", s.AdditionalProperties.Schema)
	case !isKubernetesType(s):
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			field := s.Properties[name]
			fmt.Fprintf(page, "| `%s.%s` | %s | %s |\n", path, name, cell(typeOf(&field, slices.Contains(s.Required, name))),
				cell(field.Description))
			fields(page, path+"."+name, &field)
		}
	}
}

func typeOf(s *apiextensionsv1.JSONSchemaProps, required bool) string {
	parts := []string{cmp.Or(s.Type, "number or string")}
	add := func(set bool, format string, value string) {
		if set {
			parts = append(parts, strings.Replace(format, "%", value, 1))
		}
	}
	var choices []string
	for _, choice := range s.Enum {
		choices = append(choices, string(choice.Raw))
	}
	add(required, "required", "")
	add(choices != nil, "one of %", strings.Join(choices, " "))
	add(s.Minimum != nil, "from %", fmt.Sprint(ptr.Deref(s.Minimum, 0)))
	add(s.Maximum != nil, "up to %", fmt.Sprint(ptr.Deref(s.Maximum, 0)))
	add(s.MaxItems != nil, "up to % items", fmt.Sprint(ptr.Deref(s.MaxItems, 0)))
	add(s.MaxLength != nil, "up to % characters", fmt.Sprint(ptr.Deref(s.MaxLength, 0)))
	add(s.Default != nil, "default %", string(ptr.Deref(s.Default, apiextensionsv1.JSON{}).Raw))
	return strings.Join(parts, ", ")
}
