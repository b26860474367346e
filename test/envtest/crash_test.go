package envtest

import (
	"errors"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

// stopAfterEachWrite runs operators that are each stopped after their first write, to Kubernetes or to Ceph, until
// done.
// The work therefore finishes only if a new process can continue from the state after every write.
func stopAfterEachWrite(minWrites int, done func() bool) {
	GinkgoHelper()
	Expect(op.Stop()).To(Succeed())
	defer func() { restartOperator(nil) }()
	lives, timeout := 0, 3*time.Second
	// Handing an OSD its key takes two commands, which are not recorded and are simply sent again.
	var sentToOSDs sync.Map
	for deadline := time.Now().Add(5 * time.Minute); !done(); lives++ {
		Expect(time.Now()).To(BeTemporally("<", deadline), "it did not converge in %d lives", lives)
		var spent atomic.Bool
		written := make(chan struct{})
		once := func(write string) error {
			if spent.Swap(true) {
				return errors.New("the operator is dead")
			}
			GinkgoWriter.Println(kube.Shorten(write, 150))
			return nil
		}
		op = plane.StartOperator(world, nil, func(o *operator.Options) {
			o.WebhookAddress = "0"
			o.Dial = world.Dialer(func(request string) error {
				if _, again := sentToOSDs.Load(request); again && !spent.Load() {
					return nil
				}
				err := once(request)
				if err == nil {
					if strings.HasPrefix(request, "osd.") {
						sentToOSDs.Store(request, true)
					}
					close(written)
				}
				return err
			})
			o.Config.Wrap(func(next http.RoundTripper) http.RoundTripper {
				return roundTripper(func(req *http.Request) (*http.Response, error) {
					if req.Method != http.MethodGet && harness.IsWork(req) {
						if err := once(req.Method + " " + req.URL.Path); err != nil {
							return nil, err
						}
						defer close(written)
					}
					return next.RoundTrip(req)
				})
			})
		})
		select {
		case <-written:
		case <-time.After(timeout):
			// On a busy machine, an operator may need longer to get to its first write.
			timeout += time.Second
		}
		Expect(op.Stop()).To(Succeed())
	}
	Expect(lives).To(BeNumerically(">=", minWrites))
	AddReportEntry("operators", lives)
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func isReady(obj cephv1.Resource) func() bool {
	return func() bool { return strings.HasPrefix(Condition(obj, "Ready")(), "True") }
}

var _ = Describe("An operator that is stopped after every single write", Label("crash"), func() {
	withBudgets := func(c *cephv1.ClusterSpec) { c.DisruptionManagement.ManagePodBudgets = true }
	expectIntact := func(s site, cluster *cephv1.CephCluster, formats int) {
		GinkgoHelper()
		AwaitReady(cluster)
		Expect(s.admin().Status(ctx)).To(And(HaveField("FSID", cluster.Status.Ceph.FSID), HaveField("Quorum", HaveLen(3))))
		Expect(s.secret("rook-ceph-mon").Data).To(HaveKeyWithValue("fsid", BeEquivalentTo(cluster.Status.Ceph.FSID)))
		Expect(s.fake().Violations()).To(BeEmpty())
		Expect(s.formatted()).To(HaveLen(formats))
	}

	It("brings a cluster up, with a pool and a client", func() {
		Expect(op.Stop()).To(Succeed())
		s := newSite()
		cluster, pool, user := s.cluster(withBudgets), s.pool("p", threeCopies()), s.client("c")
		stopAfterEachWrite(40, func() bool { return isReady(cluster)() && isReady(pool)() && isReady(user)() })
		Expect(s.stops()).To(BeEmpty())
		expectIntact(s, cluster, 3)
	})

	It("replaces a mon", func() {
		s, cluster := readySite(withBudgets, failoverAfter("1s"))
		Expect(op.Stop()).To(Succeed())
		s.crash("rook-ceph-mon-a", 1, "corrupt store")
		Patch(cluster, `{"spec":{"healthCheck":{"daemonHealth":{"mon":{"timeout":"10s"}}}}}`)
		stopAfterEachWrite(10, func() bool {
			return s.members() == "b,c,d" && len(s.deployments()) == 7 && isReady(cluster)()
		})
		expectIntact(s, cluster, 3)
	})

	It("removes an OSD", func() {
		s := newSite()
		s.attach("n1", disk("n1", "sdc"))
		cluster := s.cluster(withBudgets)
		AwaitReady(cluster)
		victim := osdsOn(cluster, "n1")[0]
		Expect(op.Stop()).To(Succeed())
		declare(cluster, `{"uuids":[%q]}`, victim.UUID)
		stopAfterEachWrite(7, isReady(cluster))
		Expect(s.osds()).To(And(HaveLen(3), Not(withUUID(victim))))
		expectIntact(s, cluster, 4)
	})

	It("upgrades Ceph and replaces every key", func() {
		s, cluster := readySite(withBudgets, onOldImage)
		Expect(op.Stop()).To(Succeed())
		Patch(cluster,
			`{"spec":{"cephVersion":{"image":%q},"security":{"cephx":{"daemon":{"keyRotationPolicy":"KeyGeneration",`+
				`"keyGeneration":2},"csi":{"keyType":"aes256k"}}}}}`, image)
		stopAfterEachWrite(40, isReady(cluster))
		s.expectUpgraded()
		Expect(s.keyTypes()).To(HaveEach(cephv1.KeyTypeAES256K))
		Expect(s.state().MostStopped).To(Equal(1))
		expectIntact(s, cluster, 3)
	})
})
