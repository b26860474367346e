package v1

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func FuzzAddressRanges(f *testing.F) {
	for _, seed := range []string{"192.0.2.7/24", "fd00::/64", "192.0.2.0/24 --log-file=/x", "fe80::1%eth0/64", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g, n := NewWithT(t), NetworkSpec{AddressRanges: &AddressRanges{Public: []CIDR{CIDR(text)}}}
		public, _ := n.Ranges()
		g.Expect(len(public)+len(n.validate(field.NewPath("network")))).To(Equal(1), "a range is used or refused")
		for _, prefix := range public {
			g.Expect(prefix.String()).To(MatchRegexp(`^[0-9a-f.:]+/\d+$`))
		}
	})
}
