package status

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestManyFindingsOfOneReasonHideNoOther(t *testing.T) {
	g := NewWithT(t)
	var r Report
	for i := range 1000 {
		r.Wait("DeviceNotUsed", "device %d is not used", i)
	}
	r.Wait("MonDown", "mon.b is out of the quorum")
	message := Conditions{List: &[]metav1.Condition{}}.Summarise(&r).Message
	g.Expect(len(message)).To(BeNumerically("<=", maxMessage))
	g.Expect(message).To(MatchRegexp(`^device 0 is not used\. .*\. mon\.b is out of the quorum\. ` +
		`not shown for lack of space: \d+ more of DeviceNotUsed$`))
}
