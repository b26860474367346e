package kit

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
)

const maxMessage = 1500

// RepeatFailures logs why each spec failed once the suite has ended. Ginkgo's summary only names them, and the end of a log is often all that is kept.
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
