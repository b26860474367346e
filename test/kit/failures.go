package kit

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
)

const maxMessage = 1500

// RepeatFailures logs each failure's message after the suite has ended. Ginkgo's summary only names the failed specs,
// and often only the end of a log is kept.
func RepeatFailures(t *testing.T) {
	t.Helper()
	ReportAfterSuite("the failures", func(report Report) {
		t.Cleanup(func() {
			for _, spec := range report.SpecReports.WithState(types.SpecStateFailureStates) {
				t.Logf("%s (seed %d): %.*s", spec.Failure.Location, report.SuiteConfig.RandomSeed, maxMessage, spec.Failure.Message)
			}
		})
	})
}
