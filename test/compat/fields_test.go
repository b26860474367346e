//go:build compat

// Package compat compares Rookery with data about Rook's API. The data is outside the repository, in $COMPAT.
package compat

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/rookery-io/rookery/api/common"
	"github.com/rookery-io/rookery/config/crd"
)

func data(elements ...string) string {
	return filepath.Join(append([]string{os.Getenv("COMPAT")}, elements...)...)
}

func lookup(schema *apiextensionsv1.JSONSchemaProps, path string) (found *apiextensionsv1.JSONSchemaProps,
	required bool) {
	for part := range strings.SplitSeq(strings.ReplaceAll(path, "[]", ".[]"), ".") {
		property, known := schema.Properties[part]
		required = slices.Contains(schema.Required, part)
		switch {
		case part == "[]" && schema.Items != nil:
			schema = schema.Items.Schema
		case part == "[]" && schema.XPreserveUnknownFields != nil:
			// The schema accepts any value.
		case part == "*" && schema.AdditionalProperties != nil:
			schema = schema.AdditionalProperties.Schema
		case known:
			schema = &property
		default:
			return nil, false
		}
	}
	return schema, required
}

// constraints renders a schema as the table does.
func constraints(s *apiextensionsv1.JSONSchemaProps) (all []string) {
	add := func(set bool, format string, value func() any) {
		if set {
			all = append(all, fmt.Sprintf(format, value()))
		}
	}
	add(s.Nullable, "nullable=%v", func() any { return true })
	add(s.XPreserveUnknownFields != nil, "%s", func() any { return "free-form" })
	add(s.Pattern != "", "pattern=%q", func() any { return s.Pattern })
	add(s.Minimum != nil, "minimum=%.0f", func() any { return *s.Minimum })
	add(s.Maximum != nil, "maximum=%.0f", func() any { return *s.Maximum })
	add(s.MinLength != nil, "minLength=%d", func() any { return *s.MinLength })
	add(s.MaxLength != nil, "maxLength=%d", func() any { return *s.MaxLength })
	add(s.MinItems != nil, "minItems=%d", func() any { return *s.MinItems })
	add(s.MaxItems != nil, "maxItems=%d", func() any { return *s.MaxItems })
	add(s.Default != nil, "default=%s", func() any { return s.Default.Raw })
	add(slices.ContainsFunc(s.XValidations,
		func(r apiextensionsv1.ValidationRule) bool { return r.Rule == "self == oldSelf" }), "%s",
		func() any { return "immutable" })
	add(s.Enum != nil, "enum=[%s]", func() any {
		var values []string
		for _, value := range s.Enum {
			values = append(values, string(value.Raw))
		}
		return strings.Join(values, ",")
	})
	return all
}

func isQuantityPattern(constraint string) bool {
	return strings.HasPrefix(constraint, "pattern=") && strings.Contains(constraint, "[numkMGTPE]")
}

func TestSpecsHaveRooksFields(t *testing.T) {
	g := NewWithT(t)
	table, err := os.ReadFile(data("ceph-fields.tsv"))
	g.Expect(err).NotTo(HaveOccurred())
	crds, err := crd.All()
	g.Expect(err).NotTo(HaveOccurred())

	checked := 0
	for line := range strings.Lines(string(table)) {
		row := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		i := slices.IndexFunc(crds, func(c crd.Definition) bool { return c.Spec.Names.Kind == row[0] })
		if i < 0 || strings.HasPrefix(row[1], "status") {
			continue
		}
		checked++
		version := crds[i].Spec.Versions[0]
		if row[1] == "(crd)" {
			var columns []string
			for _, column := range version.AdditionalPrinterColumns {
				columns = append(columns, column.Name)
			}
			g.Expect(fmt.Sprintf("scope=%s short=%s columns=%s", crds[i].Spec.Scope,
				strings.Join(crds[i].Spec.Names.ShortNames, ","), strings.Join(columns, ","))).To(Equal(row[3]))
			continue
		}
		schema, required := lookup(version.Schema.OpenAPIV3Schema, row[1])
		if schema == nil {
			t.Errorf("%s lacks %s", row[0], row[1])
			continue
		}
		// The table names Kubernetes' own types, which are objects, instead of listing their fields.
		if simple := !strings.ContainsAny(row[2], ".P-"); simple && schema.Type != row[2] {
			t.Errorf("%s %s is %s, not %s", row[0], row[1], schema.Type, row[2])
		}
		have, want := strings.Fields(strings.Join(constraints(schema), " ")),
			strings.Fields(strings.ReplaceAll(row[3], `", "`, `","`))
		if required && row[1] != "spec" {
			have = append(have, "required")
		}
		// A quantity has a narrower pattern than in Rook, which refuses values that would stop an informer.
		if at := slices.IndexFunc(want, isQuantityPattern); at >= 0 {
			want[at] = fmt.Sprintf("pattern=%q", common.QuantityPattern)
		}
		// Accepting more than Rook does is not an error.
		lenient := slices.DeleteFunc(slices.Clone(have),
			func(c string) bool { return (c == "nullable=true" || c == "free-form") && !slices.Contains(want, c) })
		if !slices.Equal(slices.Sorted(slices.Values(lenient)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%s %s has %v, not %v", row[0], row[1], have, want)
		}
	}
	g.Expect(checked).To(BeNumerically(">", 300))
}
