package rgwadmin

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAMisspeltLifecycleFilterIsRefused(t *testing.T) {
	g := NewWithT(t)
	for text, cause := range map[string]string{
		`{"Rules": [{"Status": "Enabled", "Filter": {"Prefx": "tmp/"}, "Expiration": {"Days": 1}}]}`: "Prefx",
		`{"Rules": []}`: "Rules is empty",
		`Rules: [a]`:    "invalid character",
	} {
		g.Expect(ParseLifecycle(text)).Error().To(And(MatchError(ErrBadLifecycle), MatchError(ContainSubstring(cause))))
	}
	g.Expect(ParseLifecycle(`{"rules": [{"id": "a", "filter": {"prefix": "tmp/"}}]}`)).
		To(HaveField("Rules", ConsistOf(HaveField("Filter.Prefix", HaveValue(Equal("tmp/"))))))
}
