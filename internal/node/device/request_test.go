package device

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"
)

func FuzzParseReport(f *testing.F) {
	seeds := []string{"wiped /dev/sdb", "stderr: " + ReportPrefix + `{"devices":[]}`, ReportPrefix + "{}", "\xff\r", ""}
	for _, seed := range seeds {
		f.Add(seed, "/dev/sdb")
	}
	// Whatever a Job prints before its report, that report is the one that is read.
	f.Fuzz(func(t *testing.T, output, path string) {
		g := NewWithT(t)
		_, _ = ParseReport([]byte(ReportPrefix + output))
		text, err := json.Marshal(Report{Devices: []Device{{Path: path}}})
		g.Expect(err).NotTo(HaveOccurred())
		if utf8.ValidString(path) {
			log := []byte(output + "\n" + ReportPrefix + string(text) + "\n")
			g.Expect(ParseReport(log)).To(HaveField("Devices", ConsistOf(HaveField("Path", path))))
		}
	})
}

func TestReportMustBeWhole(t *testing.T) {
	g := NewWithT(t)
	g.Expect(ParseReport([]byte(ReportPrefix + `{"devices":[{"path":"/dev/sdb"`))).Error().To(HaveOccurred())
	g.Expect(ParseReport([]byte("quoted " + ReportPrefix + "{}"))).Error().To(HaveOccurred())
}
