package pass

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestRefusedReconcilesTryAgainOneAfterTheOther(t *testing.T) {
	g, shares := NewWithT(t), &Shares{}
	shares.Divide("Pool", 2)
	retryAfter := func(namespace string) time.Duration {
		_, after := shares.Enter("Pool", namespace)
		return after
	}
	g.Expect([]time.Duration{retryAfter("busy"), retryAfter("busy")}).To(Equal([]time.Duration{0, minRetry}))
	for range 2000 {
		retryAfter("busy")
	}
	g.Expect(retryAfter("busy")).To(BeNumerically("~", 10*time.Second, 2*time.Second))
	g.Expect(retryAfter("other")).To(BeZero())
}
