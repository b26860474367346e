package disks

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"
)

func FuzzParseReport(f *testing.F) {
	for _, seed := range []string{"--> ceph-volume raw prepare successful", "stderr: " + ReportPrefix + `{"devices":[]}`, ReportPrefix + "{}", "\xff\r", ""} {
		f.Add(seed, "/dev/sdb")
	}
	// Whatever ceph-volume prints before a report, it is that report which is read.
	f.Fuzz(func(t *testing.T, output, path string) {
		g := NewWithT(t)
		_, _ = ParseReport([]byte(ReportPrefix + output))
		text, err := json.Marshal(Report{Devices: []Device{{Path: path}}})
		g.Expect(err).NotTo(HaveOccurred())
		if utf8.ValidString(path) {
			g.Expect(ParseReport([]byte(output + "\n" + ReportPrefix + string(text) + "\n"))).To(HaveField("Devices", ConsistOf(HaveField("Path", path))))
		}
	})
}
