package envtest

import (
	"cmp"
	"context"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

var (
	ctx   = context.Background()
	plane *harness.Plane
	world *harness.World
	op    *harness.Operator
)

func TestEnvtest(t *testing.T) {
	RegisterFailHandler(Fail)
	RepeatFailures(t)
	SetDefaultEventuallyTimeout(30 * time.Second)
	SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	SetDefaultConsistentlyDuration(time.Second)
	SetDefaultConsistentlyPollingInterval(100 * time.Millisecond)
	ctrl.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	suite, reporter := GinkgoConfiguration()
	// Those specs take minutes. `make test-crash` runs them.
	suite.LabelFilter = cmp.Or(suite.LabelFilter, "!crash")
	RunSpecs(t, "envtest", suite, reporter)
}

var _ = BeforeSuite(func() {
	var err error
	plane, err = harness.StartPlane(ctx)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(plane.Stop)
	API = plane.Client
	Expect(plane.InstallCRDs()).To(Succeed())
	world, err = plane.StartWorld(ctx)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(world.Stop)
	op = plane.StartOperator(world, nil)
	DeferCleanup(func() error { return op.Stop() })
})

var _ = JustAfterEach(func() {
	if CurrentSpecReport().Failed() {
		log := op.Log()
		GinkgoWriter.Println(log[max(0, len(log)-6000):])
	}
	Expect(op.Log()).NotTo(MatchRegexp(KeyPattern), "a key was logged")
})

// restartOperator replaces the operator until the spec ends.
func restartOperator(fault harness.Fault, adjust ...func(*operator.Options)) {
	Expect(op.Stop()).To(Succeed())
	op = plane.StartOperator(world, fault, adjust...)
	if len(adjust) > 0 {
		DeferCleanup(func() { restartOperator(nil) })
	}
}
