// Compatdoc writes the page that lists the fields which are not honoured, from the API's own table.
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

The CRDs take every spec field of Rook v1.20, and for EdgeFS of v1.5. One that is set and not honoured gets a warning from
` + "`kubectl apply`" + ` and is named in the ` + "`FieldsIgnored`" + ` condition, unless it is listed as not needed. A value of false, 0
or "" counts as not set. An entry of ` + "`mgr.modules`" + ` that enables [a module that needs an API token](cephcluster.md#mgrs) is reported too.

In the lists, ` + "`*`" + ` is any list item or map key, and the most specific entry decides.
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
			{cephv1.HoldsAll, "Unsafe to ignore: the resource is Stalled and not acted on"},
			{cephv1.HoldsDisks, "Unsafe to ignore: the disks concerned are not formatted"},
			{cephv1.Ignored, "Ignored"},
			{cephv1.Unneeded, "Not needed: accepted without a warning"},
			{cephv1.Honoured, "Honoured"},
		} {
			if fields := list(kinds[kind], level.support); len(fields) > 0 {
				page = append(page, "### "+level.title+"\n", strings.Join(fields, "\n")+"\n")
			}
		}
	}
	if err := os.WriteFile(os.Args[1], []byte(strings.Join(page, "\n")), 0o644); err != nil { //nolint:gosec // a public page, at the path that make gives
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
		if rule.Hint != "" {
			field += ": " + rule.Hint
		}
		fields = append(fields, field)
	}
	slices.Sort(fields)
	return fields
}
