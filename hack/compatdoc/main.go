// Compatdoc writes the page that lists the support level of every field, from the rules under api/.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
)

const intro = `# Compatibility with Rook manifests

<!-- Generated from the rules under api/ by make generate. -->

The CRDs accept every spec field of Rook v1.20, and of Rook v1.5 for EdgeFS. If you set an unsupported field,
` + "`kubectl apply` prints a warning and the `FieldsIgnored` condition names the field." + ` Fields that are
listed as not needed cause no warning. A value of false, 0 or "" counts as not set. You also get a warning if
` + "`mgr.modules`" + ` enables [a module that needs an API token](cephcluster.md#mgrs).

A field is ignored only if Rook ignores it too, or if it has no meaning in Rookery. Its entry says which.
In the lists, ` + "`*`" + ` matches any list item or map key. The most specific entry applies.
`

func main() {
	page := []string{intro}
	kinds := cephv1.Rules()
	maps.Copy(kinds, bucketv1.Rules())
	for kind, rules := range edgefsv1.Rules() {
		kinds["EdgeFS "+kind] = rules
	}
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		page = append(page, "## "+kind+"\n")
		for _, level := range []struct {
			support cephv1.Support
			title   string
		}{
			{cephv1.HoldsAll, "Unsafe to ignore: the resource is Stalled and is not reconciled"},
			{cephv1.HoldsDisks, "Unsafe to ignore: the affected disks are not formatted"},
			{cephv1.Ignored, "Ignored"},
			{cephv1.Unneeded, "Not needed: accepted without a warning"},
			{cephv1.Honoured, "Supported"},
		} {
			if fields := list(kinds[kind], level.support); len(fields) > 0 {
				page = append(page, "### "+level.title+"\n", strings.Join(fields, "\n")+"\n")
			}
		}
	}
	//nolint:gosec // the page is public, and the Makefile gives its path
	if err := os.WriteFile(os.Args[1], []byte(strings.Join(page, "\n")), 0o644); err != nil {
		log.Fatal(err)
	}
}

func list(rules []cephv1.FieldRule, support cephv1.Support) (fields []string) {
	for _, rule := range rules {
		if rule.Support != support {
			continue
		}
		field := fmt.Sprintf("- `%s`", rule.Path)
		if len(rule.Same) > 0 {
			field += " (unless " + strings.Join(rule.Same, " or ") + ")"
		}
		if text := strings.Trim(rule.Why+"; "+rule.Hint, "; "); text != "" {
			field += ": " + text
		}
		fields = append(fields, field)
	}
	slices.Sort(fields)
	return fields
}
