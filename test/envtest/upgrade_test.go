package envtest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

const oldImage = "example.invalid/ceph:18.2.7"

func onOldImage(c *cephv1.ClusterSpec) { c.CephVersion.Image = oldImage }

func (s site) imageOf(deployment string) func() string {
	return func() string { return s.deployment(deployment).Spec.Template.Spec.Containers[0].Image }
}

func (s site) keyTypes() map[string]cephv1.KeyType {
	users, err := s.admin().Users(ctx)
	Expect(err).NotTo(HaveOccurred())
	types := map[string]cephv1.KeyType{}
	for _, user := range users {
		types[user.Entity] = ceph.KeyTypeOf(user.Key)
	}
	return types
}

func (s site) expectUpgraded() {
	GinkgoHelper()
	admin := s.admin()
	Expect(admin.OSDMap(ctx)).To(HaveField("Release", "tentacle"))
	Expect(admin.Status(ctx)).To(HaveField("Health.Status", "HEALTH_OK"))
	for _, name := range s.deployments() {
		Expect(s.imageOf(name)()).To(HavePrefix("example.invalid/ceph:20."), name)
	}
	Expect(s.fake().Violations()).To(BeEmpty())
}

// twoDisks gives each node a second disk.
func twoDisks() site {
	s := newSite()
	for _, node := range []string{"n1", "n2", "n3"} {
		s.attach(node, disk(node, "sdc"))
	}
	return s
}

var _ = Describe("An upgrade", func() {
	It("waits out a real error and a pause, gives new daemons their daemon type's image, and fixes the errors that it "+
		"raises", func() {
		s, cluster := readySite(onOldImage)
		s.fake().SetError("OSD_SCRUB_ERRORS")
		Patch(cluster, `{"spec":{"cephVersion":{"image":%q}}}`, image)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("UpgradeHeld", "OSD_SCRUB_ERRORS"))
		Annotate(cluster, cephv1.AnnotationPauseRollout, "true")
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("0 of 7 daemons", "pause-rollout"))
		s.fake().SetError("")
		Consistently(s.stops).Should(BeEmpty())

		Patch(s.deployment("rook-ceph-mgr-a"), `{"metadata":{"labels":{"ceph.rook.io/do-not-reconcile":""}}}`)
		Annotate(cluster, cephv1.AnnotationPauseRollout, "false")
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("not yet running the image", ": mgr.a"))
		s.attach("n1", disk("n1", "sdc"))
		Patch(cluster, `{"metadata":{"annotations":{"rookery.io/rescan-devices":"1"}},"spec":{"mgr":{"count":2}}}`)
		Eventually(s.deployments).Should(ContainElements("rook-ceph-osd-3", "rook-ceph-mgr-b"))
		Expect(s.imageOf("rook-ceph-osd-3")()).To(Equal(oldImage))
		Expect(s.imageOf("rook-ceph-mgr-b")()).To(Equal(image))
		Expect(s.admin().Status(ctx)).To(HaveField("Health.Status", "HEALTH_ERR"))

		Patch(s.deployment("rook-ceph-mgr-a"), `{"metadata":{"labels":{"ceph.rook.io/do-not-reconcile":null}}}`)
		AwaitReady(cluster)
		s.expectUpgraded()
		Expect(s.keyTypes()).
			To(And(HaveKeyWithValue("mon.", cephv1.KeyTypeAES256K), HaveKeyWithValue("client.admin", cephv1.KeyTypeAES)))
		Expect(cluster.Status.Rollout).To(BeNil())

		By("refusing to go back")
		before := s.stops()
		Patch(cluster, `{"spec":{"cephVersion":{"image":%q}}}`, oldImage)
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True VersionChangeRefused", "cannot go back"))
		Consistently(s.stops).Should(Equal(before))
	})

	It("is refused over more than two releases", func() {
		s, cluster := readySite(onOldImage)
		Patch(cluster, `{"spec":{"cephVersion":{"image":"example.invalid/ceph:21.2.0","allowUnsupported":true}}}`)
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True VersionChangeRefused", "more than two releases"))
		Consistently(s.stops).Should(BeEmpty())
	})

	It("stops at an OSD that an image breaks, and goes on with a corrected image", func() {
		s, cluster := readySite(onOldImage)
		world.With(s.name, func(w *harness.Site) { w.Bad = "rook-ceph-osd-0 " + image })
		Patch(cluster, `{"spec":{"cephVersion":{"image":%q}}}`, image)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("osd.0 is not running"))
		Consistently(s.imageOf("rook-ceph-osd-1")).Should(Equal(oldImage))
		Expect(Read(cluster).Status.Rollout).To(And(HaveField("Updated", 4), HaveField("Restarting", ConsistOf("osd.0"))))
		Patch(cluster, `{"spec":{"cephVersion":{"image":"example.invalid/ceph:20.2.5"}}}`)
		AwaitReady(cluster)
		s.expectUpgraded()
	})
})

var _ = Describe("A rollout over the OSDs", func() {
	DescribeTable("restarts one OSD, and then a host at a time", func(limit int64, most int) {
		s := twoDisks()
		cluster := s.cluster(func(c *cephv1.ClusterSpec) { c.Storage.OSDMaxUpdatesInParallel = limit })
		AwaitReady(cluster)
		Patch(cluster, `{"spec":{"annotations":{"osd":{"example.com/a":"1"}}}}`)
		AwaitReady(cluster)
		var hosts []string
		for _, name := range s.stops() {
			hosts = append(hosts, s.deployment(name).Labels["failure-domain"])
		}
		Expect(hosts).To(HaveLen(6))
		Expect(slices.Compact(hosts)).To(HaveLen(3))
		Expect(s.state().MostStopped).To(Equal(most))
	}, Entry("by default", int64(0), 2), Entry("within its limit", int64(1), 1))

	It("tries a change on one OSD only", func() {
		s := twoDisks()
		cluster := s.cluster()
		AwaitReady(cluster)
		world.With(s.name, func(w *harness.Site) { w.Bad = "bad" })
		Patch(cluster, `{"spec":{"annotations":{"osd":{"example.com/a":"bad"}}}}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("is not running"))
		Consistently(s.stops).Should(HaveLen(1))
	})

	It("obeys Rook's upgrade fields", func() {
		s, cluster := readySite(func(c *cephv1.ClusterSpec) { c.UpgradeOSDRequiresHealthyPGs = true })
		s.fake().SetRecovering(true)
		s.fake().SetUnsafe("one copy only", "0")
		Patch(cluster, `{"spec":{"annotations":{"osd":{"example.com/a":"1"}}}}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("upgradeOSDRequiresHealthyPGs", "degraded"))
		s.fake().SetRecovering(false)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("osd.0 is next", "one copy only"))
		Consistently(s.stops).Should(BeEmpty())

		By("passing over the OSD after the timeout")
		long := fmt.Appendf(nil, `{"status":{"rollout":{"blocked":{"since":%q}}}}`,
			time.Now().Add(-11*time.Minute).Format(time.RFC3339))
		Expect(API.Status().Patch(ctx, cluster, client.RawPatch(types.MergePatchType, long))).To(Succeed())
		Eventually(s.stops).Should(ConsistOf("rook-ceph-osd-1", "rook-ceph-osd-2"))
		Consistently(s.stops).Should(HaveLen(2))
		Patch(cluster, `{"spec":{"continueUpgradeAfterChecksEvenIfNotHealthy":true}}`)
		AwaitReady(cluster)
		Eventually(s.events).Should(ContainElement(ContainAll("RestartForced", "osd.0")))

		Patch(cluster, `{"spec":{"skipUpgradeChecks":true,"annotations":{"osd":{"example.com/a":"2"}}}}`)
		AwaitReady(cluster)
		Expect(s.stops()).To(HaveLen(6))
	})
})

var _ = Describe("A rollout", func() {
	It("stops no mgr while its peer is down, and warns where the cluster is too small to ask", func() {
		s, cluster := readySite(func(c *cephv1.ClusterSpec) { c.Mon.Count, c.Mgr.Count = 1, 2 })
		mend := s.crash("rook-ceph-mgr-b", 1, "down")
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("mgr.b"))
		Patch(cluster, `{"spec":{"annotations":{"all":{"example.com/a":"1"}}}}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("mgr.a is next", "peers are not all up: mgr.b"))
		Eventually(s.events).Should(ContainElement(ContainAll("RestartUnchecked", "only 1 mon")))
		mend()
		AwaitReady(cluster)
	})
})

var _ = Describe("Keys", func() {
	It("are replaced for a new generation, the OSDs' with no restart, and wait for an OSD that is down", func() {
		s, cluster := readySite()
		old, err := s.admin().Users(ctx)
		Expect(err).NotTo(HaveOccurred())
		monKey := s.secret("rook-ceph-mon").Data["mon-secret"]
		mend := s.crash("rook-ceph-osd-1", 1, "down")
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("osd.1"))
		Patch(cluster, `{"spec":{"security":{"cephx":{"daemon":{"keyRotationPolicy":"KeyGeneration","keyGeneration":2}}}}}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("osd.1 cannot be replaced while it is down"))
		mend()
		AwaitReady(cluster)

		now, err := s.admin().Users(ctx)
		Expect(err).NotTo(HaveOccurred())
		for _, user := range old {
			Expect(slices.ContainsFunc(now, func(u ceph.User) bool { return u.Key == user.Key })).
				To(Equal(strings.HasPrefix(user.Entity, "client.csi-")), user.Entity)
		}
		Expect(s.secret("rook-ceph-mon").Data["mon-secret"]).NotTo(Equal(monKey))
		Expect(cluster.Status.Cephx).
			To(And(HaveField("Admin.KeyGeneration", int64(2)), HaveField("OSD.KeyGeneration", int64(2))))
		Expect(s.stops()).To(ConsistOf("rook-ceph-mon-a", "rook-ceph-mon-b", "rook-ceph-mon-c", "rook-ceph-mgr-a"))

		By("letting the OSDs start with their new keys")
		Patch(cluster, `{"spec":{"annotations":{"osd":{"example.com/a":"1"}}}}`)
		AwaitReady(cluster)
		Expect(s.fake().Violations()).To(BeEmpty())
	})

	It("of a CephClient have the type and generation asked for, and are never locked out", func() {
		s, cluster := readySite()
		old := s.client("old", func(c *cephv1.ClientSpec) { c.Security.Cephx.KeyType = cephv1.KeyTypeAES })
		AwaitReady(old)
		key := func() string { return string(s.secret("rook-ceph-client-old").Data["userKey"]) }
		first := key()
		Patch(old, `{"spec":{"security":{"cephx":{"keyRotationPolicy":"KeyGeneration","keyGeneration":2}}}}`)
		AwaitReady(old)
		Expect(key()).To(And(Not(Equal(first)), WithTransform(ceph.KeyTypeOf, Equal(cephv1.KeyTypeAES))))

		Patch(cluster, `{"spec":{"security":{"cephx":{"allowedCiphers":["aes256k"],"csi":{"keyType":"aes256k"}}}}}`)
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("CipherInUse", "client.old"))
		Patch(old, `{"spec":{"security":{"cephx":{"keyType":"aes256k"}}}}`)
		AwaitReady(old)
		Expect(old.Status.Cephx).To(And(HaveField("KeyGeneration", int64(2)), HaveField("KeyType", cephv1.KeyTypeAES256K)))
		TriggerReconcile(cluster)
		Eventually(s.admin().MonMap).WithContext(ctx).Should(HaveField("Allowed()", ConsistOf(cephv1.KeyTypeAES256K)))
		late := s.client("late", func(c *cephv1.ClientSpec) { c.Security.Cephx.KeyType = cephv1.KeyTypeAES })
		Eventually(Condition(late, "Stalled")).Should(ContainAll("True KeyTypeRefused", "allowedCiphers"))
	})
})
