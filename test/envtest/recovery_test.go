package envtest

import (
	"cmp"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/recovery"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

// remains changes what a recovery finds. The mon stores have the present keys.
func (s site) remains(change func(*harness.Remains)) {
	keys := s.secret("rook-ceph-mon").Data
	world.With(s.name, func(w *harness.Site) {
		w.Remains.AdminKey = cmp.Or(w.Remains.AdminKey, string(keys["ceph-secret"]))
		w.Remains.MonKey = cmp.Or(w.Remains.MonKey, string(keys["mon-secret"]))
		change(&w.Remains)
	})
}

// monStores leaves the stores of mon.a and mon.b, of which the second is newer.
func monStores(epoch int) map[string]string {
	const survey = `{"ids": [%q], "stores": [{"id": %[1]q, "epoch": %d, "commit": %d, "mons": ["a", "b", "c"]}]}`
	return map[string]string{"n1": fmt.Sprintf(survey, "a", epoch, 70), "n2": fmt.Sprintf(survey, "b", epoch, 71)}
}

func (s site) loseMonStores() {
	s.remains(func(r *harness.Remains) { r.Epoch, r.OSDs = 10, []int{0, 1, 2} })
	for id := range strings.SplitSeq(s.members(), ",") {
		s.crash("rook-ceph-mon-"+id, 66, "there is no mon store")
	}
}

// loseKubernetes deletes the cluster and its identity, and leaves the disks and two mon stores.
func (s site) loseKubernetes(cluster *cephv1.CephCluster) {
	GinkgoHelper()
	s.remains(func(r *harness.Remains) { r.Surveys, r.Epoch, r.OSDs = monStores(10), 10, []int{0, 1, 2} })
	deleted(cluster)
	Eventually(s.deployments).Should(BeEmpty())
	deleted(s.secret("rook-ceph-mon"), s.configMap("rook-ceph-mon-endpoints"), &s.identityBackups()[0])
}

func awaitPlan(cluster *cephv1.CephCluster, parts ...string) *cephv1.RecoveryStatus {
	GinkgoHelper()
	Eventually(func() string { return fmt.Sprint(Read(cluster).Status.Recovery) }).
		Should(ContainAll(append(parts, "AwaitingConfirmation")...))
	return cluster.Status.Recovery
}

var _ = Describe("A recovery", func() {
	It("is offered for the disks of an earlier cluster, and nothing is created or formatted until it is declined", func() {
		s := newSite()
		s.attach("n1", diskOf("earlier", "n1", "sdc", device.Raw))
		cluster, pool := s.cluster(), s.pool("p", threeCopies())
		awaitPlan(cluster, "osd.0 on /dev/sdc of node n1", "no mon store", "get new keys")
		Expect(Condition(cluster, "Stalled")()).To(ContainAll("RecoveryNotConfirmed", "ignore-clusters=earlier"))
		s.expectIdle(cluster)
		Expect(s.formatted()).To(BeEmpty())
		Expect(s.fake().Writes()).To(BeEmpty())

		Annotate(cluster, cephv1.AnnotationIgnoreClusters, " Earlier,")
		AwaitReady(cluster)
		AwaitReady(pool)
		Expect(s.formatted()).To(HaveLen(3))
		Expect(cluster.Status.Recovery).To(BeNil())
		Expect(Exists(&corev1.Secret{ObjectMeta: s.meta(recovery.SecretName)})()).To(BeFalse())
	})

	It("stops for a new confirmation when the OSDs change the plan, and can be cancelled", func() {
		s, cluster := readySite()
		s.loseMonStores()
		s.remains(func(r *harness.Remains) { r.Surveys, r.OSDs = monStores(9), []int{0, 1, 2, 7} })
		first := awaitPlan(cluster, "copy the store of mon.b on node n2").Confirmation
		Expect(s.deployment("rook-ceph-osd-0").Spec.Replicas).To(HaveValue(BeEquivalentTo(1)))

		Annotate(cluster, cephv1.AnnotationRecover, first)
		second := awaitPlan(cluster, "epoch 9, and an OSD has epoch 10", "build a store", "only osd.7 had").Confirmation
		Expect(s.state().Remains.Builds).To(BeEmpty())

		mend := s.crash("rookery-recovery-build", 1, "no space")
		Annotate(cluster, cephv1.AnnotationRecover, second)
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("RecoveryFailed", "no space"))
		Patch(cluster, `{"metadata":{"annotations":{%q:null}}}`, cephv1.AnnotationRecover)
		Eventually(func() int32 { return *s.deployment("rook-ceph-mon-a").Spec.Replicas }).Should(BeEquivalentTo(1))

		mend()
		// The command searches again, so it learns of osd.7 only after its first question.
		Expect(s.kubectl(strings.Repeat(cluster.Status.Ceph.FSID[:8]+"\n", 2), "recover", "--without", "mon.a,mon.b")).
			To(ContainAll("build a store", "only osd.7 had"))
	})

	It("rebuilds the store with the keys of the Secrets, and takes no confirmation twice", func() {
		s, cluster := readySite()
		AwaitReady(s.client("app"))
		s.loseMonStores()
		confirmation := awaitPlan(cluster, "no mon store").Confirmation
		Annotate(cluster, cephv1.AnnotationRecover, confirmation)
		Eventually(s.members).Should(Equal("d,e,f"))
		AwaitReady(cluster)
		Expect(s.state().Remains.Builds).To(ConsistOf(ContainAll("rebuild", "[client.app]", "[mgr.a]",
			"[client.csi-rbd-node]", string(s.secret("rook-ceph-client-app").Data["userKey"]))))
		Expect(s.formatted()).To(HaveLen(3))
		Expect(op.Log() + fmt.Sprint(s.events())).NotTo(MatchRegexp(KeyPattern))

		s.loseMonStores()
		Expect(awaitPlan(cluster).Confirmation).NotTo(Equal(confirmation))
		Expect(s.state().Remains.Builds).To(HaveLen(1))
	})

	for method, damage := range map[string]func(site, *cephv1.CephCluster){
		"adopt": func(s site, cluster *cephv1.CephCluster) {
			s.loseKubernetes(cluster)
			s.cluster()
		},
		"rebuild": func(s site, _ *cephv1.CephCluster) { s.loseMonStores() },
	} {
		It("can "+method+" a store with an operator that is stopped after every write", Label("crash"), func() {
			s, cluster := readySite()
			fsid := cluster.Status.Ceph.FSID
			damage(s, cluster)
			Annotate(cluster, cephv1.AnnotationRecover, awaitPlan(cluster, fsid).Confirmation)
			stopAfterEachWrite(25, func() bool { return s.members() == "d,e,f" && isReady(cluster)() })
			Expect(s.secret("rook-ceph-mon").Data).To(HaveKeyWithValue("fsid", BeEquivalentTo(fsid)))
			Expect(s.admin().Status(ctx)).To(And(HaveField("FSID", fsid), HaveField("OSDs.Up", 3)))
			Expect(s.state().Remains.Builds).To(ConsistOf(HavePrefix(method)))
			Expect(s.formatted()).To(HaveLen(3))
		})
	}
})

var _ = It("A node that replaces another, with its disks, takes over its place in the CRUSH map", func() {
	s, old := newSite(), extraNode("n4")
	s.attach("n4", disk("n4", "sdb"))
	cluster := s.cluster()
	AwaitReady(cluster)
	osd := osdsOn(cluster, "n4")[0]
	before, err := s.admin().CrushMap(ctx)
	Expect(err).NotTo(HaveOccurred())
	id := before.Bucket("n4").ID

	Expect(API.Delete(ctx, old)).To(Succeed())
	world.With(s.name, func(w *harness.Site) { w.Disks["m4"] = w.Disks["n4"] })
	extraNode("m4")
	Eventually(func() string { return workload.PinnedNode(s.deployment(osdDeployment(osd))) }).Should(Equal("m4"))
	after, err := s.admin().CrushMap(ctx)
	Expect(after.Bucket("m4"), err).To(HaveField("ID", id))
	Expect(after.Bucket("n4")).To(BeNil())
	Expect(s.formatted()).To(HaveLen(4))
})

var _ = It("kubectl rookery debug holds a daemon down, and never a majority of the mons", func() {
	s, cluster := readySite()
	Expect(s.kubectl("", "debug", "start", "mgr.a")).Error().To(MatchError(ContainSubstring("not a daemon with a store")))
	Expect(s.kubectl("", "debug", "stop", "mon.a")).Error().To(MatchError(ContainSubstring("not being debugged")))

	// Nothing runs the debug pod here, so the command is still waiting for it.
	started := make(chan error, 1)
	go func() {
		defer GinkgoRecover()
		_, err := s.kubectl("", "debug", "start", "rook-ceph-mon-a")
		started <- err
	}()
	pod := &corev1.Pod{ObjectMeta: s.meta("rook-ceph-mon-a-debug")}
	Eventually(Exists(pod)).Should(BeTrue())
	Expect(Read(pod).Spec.Containers[0]).To(And(HaveField("LivenessProbe", BeNil()),
		HaveField("VolumeMounts", ContainElement(HaveField("MountPath", "/var/lib/ceph/mon/ceph-a")))))
	Expect(s.kubectl("", "debug", "start", "mon.b")).Error().To(MatchError(ContainSubstring("no quorum")))
	Eventually(Condition(cluster, "Degraded")).Should(ContainSubstring("mon.a is left to the administrator"))
	Expect(s.deployment("rook-ceph-mon-a").Spec.Replicas).To(HaveValue(BeZero()))

	Expect(API.Delete(ctx, pod, client.GracePeriodSeconds(0))).To(Succeed())
	Eventually(started).Should(Receive(MatchError(ContainSubstring("stays stopped"))))
	Expect(s.kubectl("", "debug", "stop", "mon.a")).To(ContainSubstring("mon.a is starting"))
	Eventually(Condition(cluster, "Degraded")).ShouldNot(HavePrefix("True"))
	Expect(s.fake().Violations()).To(BeEmpty())
})
