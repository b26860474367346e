package envtest

import (
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

func (s site) budget(name string) *policyv1.PodDisruptionBudget {
	return &policyv1.PodDisruptionBudget{ObjectMeta: s.meta(name)}
}

// evictable lists the nodes with an OSD that the budget allows to be evicted. There is no disruption controller here.
func (s site) evictable() (nodes []string) {
	budget := s.budget("rook-ceph-osd")
	if API.Get(ctx, client.ObjectKeyFromObject(budget), budget) != nil {
		return nil
	}
	selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
	Expect(err).NotTo(HaveOccurred())
	var pods corev1.PodList
	Expect(API.List(ctx, &pods, client.InNamespace(s.name), client.MatchingLabels{"app": "rook-ceph-osd"})).To(Succeed())
	for _, pod := range pods.Items {
		if kube.PodReady(&pod) && (budget.Spec.MaxUnavailable.IntValue() > 0 || !selector.Matches(labels.Set(pod.Labels))) {
			nodes = append(nodes, pod.Spec.NodeName)
		}
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

func (s site) noOut() (ids []int) {
	for _, o := range s.osds() {
		if o.NoOut() {
			ids = append(ids, o.ID)
		}
	}
	return ids
}

func cordon(name string) (uncordon func()) {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
	Patch(node, `{"spec":{"unschedulable":true}}`)
	uncordon = func() { Patch(node, `{"spec":{"unschedulable":false}}`) }
	DeferCleanup(uncordon)
	return uncordon
}

var _ = Describe("The disruption budgets", func() {
	var (
		s       site
		cluster *cephv1.CephCluster
	)
	BeforeEach(func() {
		s = twoDisks()
		cluster = s.cluster(func(c *cephv1.ClusterSpec) { c.DisruptionManagement.ManagePodBudgets = true })
		AwaitReady(cluster)
		Eventually(s.evictable).Should(ConsistOf("n1", "n2", "n3"))
	})

	It("let one host be drained, and the next once the data is safe, and clear only their own noout", func() {
		Expect(Read(s.budget("rook-ceph-mon-pdb")).Spec.MaxUnavailable.IntValue()).To(Equal(1))
		first := osdsOn(cluster, "n1")
		Expect(s.admin().SetNoOut(ctx, &ceph.OSD{ID: *first[1].OSD}, true)).To(Succeed())
		uncordon := cordon("n1")
		mend := s.crash(osdDeployment(first[0]), 0, "")
		Eventually(s.evictable).Should(ConsistOf("n1"))
		mendOther := s.crash(osdDeployment(first[1]), 0, "")
		Eventually(s.noOut).Should(ConsistOf(*first[0].OSD, *first[1].OSD))
		cordon("n2")
		Eventually(Condition(cluster, "Degraded")).
			Should(ContainAll("the OSDs on n2 may not be evicted while OSDs are down in host n1"))

		s.fake().SetRecovering(true)
		uncordon()
		mend()
		mendOther()
		Eventually(Condition(cluster, "Degraded")).
			Should(ContainAll("n2 may not be evicted while placement groups are", "degraded"))
		Expect(s.evictable()).To(BeEmpty())
		Expect(s.noOut()).To(ConsistOf(*first[1].OSD))
		s.fake().SetRecovering(false)
		Eventually(s.evictable).Should(HaveLen(3))
	})

	It("end noout with the window, stop waiting for an OSD that is out, and are deleted when switched off", func() {
		admin, dead := s.admin(), osdsOn(cluster, "n1")[0]
		cordon("n1")
		s.crash(osdDeployment(dead), 1, "dead disk")
		Eventually(s.noOut).Should(HaveLen(1))
		Expect(admin.SetConfigKey(ctx, "rookery/maintenance", fmt.Appendf(nil, `{%q:{"since":%q}}`, dead.UUID,
			time.Now().Add(-31*time.Minute).Format(time.RFC3339)))).To(Succeed())
		Eventually(s.noOut).Should(BeEmpty())
		Consistently(s.noOut).Should(BeEmpty())
		Expect(admin.SetIn(ctx, &ceph.OSD{ID: *dead.OSD}, false)).To(Succeed())
		Eventually(s.evictable).Should(HaveLen(3))

		s.crash(osdDeployment(osdsOn(cluster, "n1")[1]), 0, "")
		Eventually(s.noOut).Should(HaveLen(1))
		Patch(cluster, `{"spec":{"disruptionManagement":null}}`)
		Eventually(s.noOut).Should(BeEmpty())
		for _, name := range []string{"rook-ceph-osd", "rook-ceph-mon-pdb"} {
			Eventually(Exists(s.budget(name))).Should(BeFalse())
		}
	})

	It("are shared with rollouts", func() {
		By("blocking a rollout for an eviction that only the budget's status shows")
		var pods corev1.PodList
		Expect(API.List(ctx, &pods, client.InNamespace(s.name), client.MatchingLabels{"ceph-osd-id": "5"})).To(Succeed())
		evicted := func(pods string) {
			Expect(API.Status().Patch(ctx, s.budget("rook-ceph-osd"), client.RawPatch(types.MergePatchType,
				[]byte(`{"status":{"disruptionsAllowed":0,"disruptedPods":`+pods+`}}`)))).To(Succeed())
		}
		evicted(fmt.Sprintf(`{%q:%q}`, pods.Items[0].Name, time.Now().Format(time.RFC3339)))
		world.With(s.name, func(w *harness.Site) { w.Bad = "bad" })
		Patch(cluster, `{"spec":{"annotations":{"osd":{"example.com/a":"bad"}}}}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("NotSafeToStop", "osd.5 is being evicted"))
		Expect(s.stops()).To(BeEmpty())

		By("blocking other hosts' drains for the OSD that the rollout stopped")
		evicted("null")
		Eventually(s.stops).Should(HaveLen(1))
		host := s.deployment(s.stops()[0]).Labels["failure-domain"]
		Consistently(s.evictable).ShouldNot(ContainElement(Not(Equal(host))))
	})
})
