package envtest

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gleak"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

var errAway = errors.New("the API server is away")

func probe(address, path string) func() (int, error) {
	return func() (int, error) {
		req, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+path, http.NoBody)
		req.Close = true
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			return 0, err
		}
		return resp.StatusCode, resp.Body.Close()
	}
}

func freeAddress() string {
	address, err := harness.FreeAddress(ctx)
	Expect(err).NotTo(HaveOccurred())
	return address
}

var _ = Describe("The operator", func() {
	It("waits for its CRDs, alive but not ready, or installs them", func() {
		bare, err := harness.StartPlane(ctx)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(bare.Stop)
		probes := freeAddress()
		waiting := bare.StartOperator(nil, nil, func(o *operator.Options) { o.ProbeAddress = probes })
		DeferCleanup(waiting.Stop)
		Eventually(waiting.Log).Should(ContainAll("waiting for the CRDs", "cephclusters.ceph.rook.io"))
		Expect(probe(probes, "/healthz")()).To(Equal(http.StatusOK))
		Expect(probe(probes, "/readyz")()).To(Equal(http.StatusServiceUnavailable))

		installing := bare.StartOperator(nil, nil, func(o *operator.Options) { o.InstallCRDs, o.WebhookAddress = true, "0" })
		DeferCleanup(installing.Stop)
		Eventually(probe(probes, "/readyz")).Should(Equal(http.StatusOK))
		Expect(bare.Client.List(ctx, &cephv1.CephClusterList{})).To(Succeed())
	})

	It("does not take a failed read for a missing identity", func() {
		s := newSite()
		op.SetFault(func(req *http.Request) (*http.Response, error) {
			if req.Method == http.MethodGet && strings.HasSuffix(req.URL.Path, "/secrets/rook-ceph-mon") {
				return nil, errAway
			}
			return nil, nil
		})
		cluster := s.cluster()
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("False Error", errAway.Error()))
		Consistently(Exists(&corev1.Secret{ObjectMeta: s.meta("rook-ceph-mon")})).Should(BeFalse())
		op.SetFault(nil)
		AwaitReady(cluster)
	})

	It("catches up after its watches have expired", func() {
		s, _ := readySite()
		var expired atomic.Int32
		op.SetFault(func(req *http.Request) (*http.Response, error) {
			if query := req.URL.Query(); query.Get("watch") != "true" || query.Get("sendInitialEvents") == "true" ||
				expired.Add(1) > 14 {
				return nil, nil
			}
			return &http.Response{StatusCode: http.StatusGone, Header: http.Header{"Content-Type": {"application/json"}},
				Request: req, Body: io.NopCloser(
					strings.NewReader(`{"kind":"Status","apiVersion":"v1","status":"Failure","reason":"Expired","code":410}`))}, nil
		})
		DeferCleanup(func() { restartOperator(nil) })
		AwaitReady(s.client("missed"))
		Expect(expired.Load()).To(BeNumerically(">", 0))
	})

	It("acts only as the leader, survives an outage that costs it the lease, and hands over when it stops", func() {
		s, _ := readySite()
		elect := func(o *operator.Options) { o.LeaderElect, o.WebhookAddress = true, "0" }
		restartOperator(nil, elect)
		AwaitReady(s.client("before"))

		op.SetFault(func(*http.Request) (*http.Response, error) { return nil, errAway })
		during := s.client("during")
		Eventually(op.Log).Should(ContainSubstring("leader election lost"))
		op.SetFault(nil)
		Eventually(Condition(during, "Ready"), time.Minute).Should(HavePrefix("True"))

		standby := plane.StartOperator(world, nil, elect)
		DeferCleanup(standby.Stop)
		AwaitReady(s.client("led"))
		Expect(standby.Requests(s.name)).To(BeEmpty())
		Expect(op.Stop()).To(Succeed())
		Eventually(Condition(s.client("after"), "Ready"), "10s").Should(HavePrefix("True"))
	})

	It("cancels and reports a reconcile that hangs, while other clusters go on", func() {
		restartOperator(nil, func(o *operator.Options) { o.ReconcileTimeout = 3 * time.Second })
		hung, cluster := readySite()
		release := hung.fake().Hang()
		DeferCleanup(release)
		TriggerReconcile(cluster)
		other, _ := readySite()
		AwaitReady(other.pool("p", threeCopies()))
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("False PassTimedOut", "3s"))
		Eventually(hung.events).Should(ContainElement(HavePrefix("PassTimedOut")))
		release()
		AwaitReady(cluster)
	})

	It("keeps workers for other clusters while all children of one cluster hang", func() {
		hung, _ := readySite()
		other, _ := readySite()
		DeferCleanup(hung.fake().Hang())
		for i := range 100 {
			hung.client(fmt.Sprint("c", i))
		}
		Eventually(Condition(other.client("free"), "Ready"), "10s").Should(HavePrefix("True"))
	})

	It("reloads and stops without leaving a goroutine, a port or a Ceph connection", func() {
		s, _ := readySite()
		Expect(op.Stop()).To(Succeed())
		before := gleak.Goroutines()
		// Idle connections to the API server belong to the process.
		ignored := []any{before, gleak.IgnoringInBacktrace("net/http.(*http2ClientConn).readLoop"),
			gleak.IgnoringInBacktrace("golang.org/x/net/http2.(*ClientConn).readLoop")}
		// The world's own watches are renewed every few minutes.
		for _, g := range before {
			if strings.Contains(g.Backtrace, "(*Reflector)") {
				ignored = append(ignored, gleak.IgnoringInBacktrace(fmt.Sprintf(" in goroutine %d\n", g.ID)))
			}
		}
		restartOperator(nil, func(o *operator.Options) { o.LeaderElect = true })
		AwaitReady(s.client("first"))
		for i, name := range []string{"second", "third", "fourth"} {
			op.Reload()
			Eventually(func() int { return strings.Count(op.Log(), "Wait completed") }).Should(Equal(i + 1))
			AwaitReady(s.client(name))
			awaitWebhooks()
			Expect(s.fake().Connections()).To(Equal(1))
		}

		Expect(op.Stop()).To(Succeed())
		Expect(s.fake().Connections()).To(BeZero())
		listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", op.WebhookAddress)
		Expect(err).NotTo(HaveOccurred())
		Expect(listener.Close()).To(Succeed())
		Eventually(gleak.Goroutines).ShouldNot(gleak.HaveLeaked(ignored...))
		Expect(op.Log()).NotTo(ContainSubstring("will be started again"))
	})

	It("applies its settings without a restart, and keeps the last good value", func() {
		s := newSite()
		loop := disk("n1", "loop0")
		loop.Type = "loop"
		s.attach("n1", loop)
		cluster := s.cluster()
		AwaitReady(cluster)
		Expect(Outcomes(cluster)).To(HaveKeyWithValue("n1 /dev/loop0", ContainAll("ROOK_CEPH_ALLOW_LOOP_DEVICES")))

		own := site{harness.Namespace}
		settings := Create(&corev1.ConfigMap{
			ObjectMeta: own.meta(operator.SettingsConfigMap), Data: map[string]string{"ROOK_CEPH_ALLOW_LOOP_DEVICES": "true"},
		})
		DeferCleanup(func() error { return client.IgnoreNotFound(API.Delete(ctx, settings)) })
		Eventually(s.formatted, "5s").Should(ContainElement("n1 /dev/loop0"))

		Patch(settings, `{"data":{"ROOK_CURRENT_NAMESPACE_ONLY":"true"}}`)
		Eventually(s.fake().Connections).Should(BeZero())
		Patch(settings, `{"data":{"ROOK_CURRENT_NAMESPACE_ONLY":"nope"}}`)
		Eventually(own.events).
			Should(ContainElement(ContainAll("BadSetting", "ROOK_CURRENT_NAMESPACE_ONLY", "nope", "true or false")))
		inside, outside := own.client("inside"), s.client("outside")
		DeferCleanup(own.clear)
		Eventually(Condition(inside, "Ready")).Should(ContainAll("NoCluster"))
		Consistently(Condition(outside, "Ready")).Should(BeEmpty())

		Expect(API.Delete(ctx, settings)).To(Succeed())
		AwaitReady(outside)
	})
})
