package common

import (
	"math"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/resource"
)

func FuzzQuantity(f *testing.F) {
	for _, text := range []string{"1", "-1", "2Gi", "1.5T", ".5e3", "7Ei", "1e99", "1e1.5", "1e-999999999", "plenty", ""} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g := NewWithT(t)
		if quantityForm.MatchString(text) {
			g.Expect(resource.ParseQuantity(text)).Error().NotTo(HaveOccurred(), "the CRDs admit it")
		}
		if q, err := ParseQuantity(text); err == nil {
			exact := q.AsApproximateFloat64()
			g.Expect(float64(q.Value())).To(BeNumerically("~", exact, 1+math.Abs(exact)/1e9))
		}
	})
}
