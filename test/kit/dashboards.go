package kit

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// DashboardQuery is a query of a Grafana dashboard, with its variables filled in so that it selects everything.
type DashboardQuery struct {
	// Source names the file and the panel or variable.
	Source string
	PromQL string
	// MayBeEmpty is true if the panel has a text to show for an empty result.
	MayBeEmpty bool
}

type dashboard struct {
	Templating struct {
		List []struct{ Name, Type, Query string }
	}
	Panels []struct {
		Title       string
		FieldConfig struct{ Defaults struct{ NoValue string } }
		Targets     []struct{ Expr string }
	}
}

var labelValues = regexp.MustCompile(`^label_values\((.*), (\w+)\)$`)

// DashboardQueries reads all dashboards of a directory.
func DashboardQueries(dir string) (queries []DashboardQuery) {
	GinkgoHelper()
	files, err := filepath.Glob(filepath.Join(dir, "*.json"))
	Expect(files, err).NotTo(BeEmpty())
	for _, file := range files {
		var d dashboard
		text, err := os.ReadFile(file)
		Expect(err).NotTo(HaveOccurred())
		Expect(json.Unmarshal(text, &d)).To(Succeed(), file)

		values := []string{"$__rate_interval", "1m"}
		for _, variable := range d.Templating.List {
			values = append(values, "$"+variable.Name, ".+")
		}
		add := func(name, query string, mayBeEmpty bool) {
			promQL := strings.NewReplacer(values...).Replace(query)
			queries = append(queries, DashboardQuery{filepath.Base(file) + ": " + name, promQL, mayBeEmpty})
		}
		for _, variable := range d.Templating.List {
			if variable.Type == "query" {
				Expect(variable.Query).To(MatchRegexp(labelValues.String()), file)
				add("$"+variable.Name, labelValues.ReplaceAllString(variable.Query, `count by ($2) ($1)`), false)
			}
		}
		for _, panel := range d.Panels {
			Expect(panel.Targets).NotTo(BeEmpty(), "%s: %s", file, panel.Title)
			for _, target := range panel.Targets {
				add(panel.Title, target.Expr, panel.FieldConfig.Defaults.NoValue != "")
			}
		}
	}
	return queries
}
