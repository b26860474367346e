package envtest

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("An edit to a CephCluster", func() {
	It("reaches the daemons one at a time and in order, with its diff logged and no later edit lost", func() {
		s, cluster := readySite()
		Patch(cluster, `{"spec":{"annotations":{"all":{"example.com/a":"1"}},"labels":{"osd":{"team":"x","app":"mine"}},
			"priorityClassNames":{"mon":"system-node-critical"},"resources":{"osd-hdd":{"limits":{"memory":"4Gi"}}},
			"placement":{"all":{"tolerations":[{"key":"k","operator":"Exists"}]}},
			"healthCheck":{"livenessProbe":{"mgr":{"disabled":true},"osd":{"probe":{"periodSeconds":77}}}}}}`)
		Eventually(s.stops).ShouldNot(BeEmpty())
		Patch(cluster, `{"spec":{"annotations":{"osd":{"example.com/b":"2"}}}}`)
		AwaitReady(cluster)

		Expect(s.stops()).To(Equal([]string{"rook-ceph-mon-a", "rook-ceph-mon-b", "rook-ceph-mon-c", "rook-ceph-mgr-a",
			"rook-ceph-osd-0", "rook-ceph-osd-1", "rook-ceph-osd-2"}))
		Expect(s.state().MostStopped).To(Equal(1))
		osd := s.deployment("rook-ceph-osd-1").Spec.Template
		Expect(osd.Annotations).To(Equal(map[string]string{"example.com/a": "1", "example.com/b": "2"}))
		Expect(osd.Labels).To(And(HaveKeyWithValue("team", "x"), HaveKeyWithValue("app", "rook-ceph-osd")))
		Expect(osd.Spec.Tolerations).To(ConsistOf(HaveField("Key", "k")))
		Expect(osd.Spec.Containers[0].Resources.Limits.Memory().String()).To(Equal("4Gi"))
		Expect(osd.Spec.Containers[0].LivenessProbe.PeriodSeconds).To(BeEquivalentTo(77))
		Expect(s.deployment("rook-ceph-mgr-a").Spec.Template.Spec.Containers[0].LivenessProbe).To(BeNil())
		Expect(s.deployment("rook-ceph-mon-c").Spec.Template.Spec.PriorityClassName).To(Equal("system-node-critical"))
		Expect(op.Log()).To(ContainSubstring(`/annotations/osd: (unset) -> {\"example.com/b\":\"2\"}`))
		Eventually(s.events).
			Should(ContainElement(ContainAll("DaemonRestarted", "mon.b", "annotations, priority class, placement")))
	})

	It("changes nothing when it reorders nodes or respells a quantity", func() {
		s, cluster := readySite(func(c *cephv1.ClusterSpec) {
			c.Storage.UseAllNodes, c.Storage.Nodes = false, []cephv1.StorageNode{{Name: "n1"}, {Name: "n2"}}
			c.Resources = map[cephv1.Component]corev1.ResourceRequirements{"osd": {Limits: corev1.ResourceList{
				corev1.ResourceMemory: resource.MustParse("1Gi"), corev1.ResourceCPU: resource.MustParse("500m"),
			}}}
		})
		before, logged := len(op.Requests(s.name)), strings.Count(op.Log(), "spec changed")
		Patch(cluster, `{"spec":{"storage":{"nodes":[{"name":"n2"},{"name":"n1"}]},`+
			`"resources":{"osd":{"limits":{"memory":"1073741824","cpu":"0.5"}}}}}`)
		AwaitReady(cluster)
		Expect(op.Requests(s.name)[before:]).To(HaveEach(HaveSuffix("/cephclusters/ceph/status")))
		Expect(strings.Count(op.Log(), "spec changed")).To(Equal(logged))
	})

	It("waits while Ceph objects, and meanwhile still adds a disk and a node", func() {
		s, cluster := readySite()
		s.fake().SetUnsafe("12 PGs would become inactive")
		Patch(cluster, `{"spec":{"annotations":{"osd":{"example.com/a":"1"}}}}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("False NotSafeToStop", "osd.0", "12 PGs"))
		s.attach("n1", disk("n1", "sdc"))
		Patch(cluster, `{"metadata":{"annotations":{"rookery.io/rescan-devices":"1"}}}`)
		Eventually(s.deployments).Should(ContainElement("rook-ceph-osd-3"))
		s.attach("n4", disk("n4", "sdb"))
		extraNode("n4")
		Eventually(s.deployments).Should(ContainElement("rook-ceph-osd-4"))
		Expect(s.stops()).To(BeEmpty())
		s.fake().SetUnsafe("")
		AwaitReady(cluster)
		Expect(s.stops()).To(HaveLen(3))
	})

	It("stops at the first daemon that does not come back, across a restart, and goes on once corrected", func() {
		s, cluster := readySite()
		s.fake().SetUnsafe("not yet")
		Patch(cluster, `{"spec":{"annotations":{"osd":{"example.com/a":"bad"}}}}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("NotSafeToStop"))
		world.With(s.name, func(w *harness.Site) { w.Bad = "bad" })
		s.fake().SetUnsafe("")
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("osd.0 is not running"))
		restartOperator(nil)
		Consistently(s.stops, "2s").Should(Equal([]string{"rook-ceph-osd-0"}))
		Patch(cluster, `{"spec":{"annotations":{"osd":{"example.com/a":"good"}}}}`)
		AwaitReady(cluster)
		Expect(s.state().MostStopped).To(Equal(1))
	})

	It("does not restart a daemon that could not come back to its node", func() {
		s, cluster := readySite()
		Patch(cluster, `{"spec":{"placement":{"mon":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":
			{"nodeSelectorTerms":[{"matchExpressions":[{"key":"absent","operator":"Exists"}]}]}}}}}}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("False RestartHeld", "mon.a", "node affinity"))
		Expect(s.stops()).To(BeEmpty())
	})

	It("keeps the daemons on their image while a new one is unusable or of an older release", func() {
		s, cluster := readySite()
		for next, reason := range map[string]string{
			harness.ImageMissing: "ImageUnavailable", "example.invalid/ceph:19.2.6": "VersionChangeRefused",
		} {
			Patch(cluster, `{"spec":{"cephVersion":{"image":%q}}}`, next)
			Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True " + reason))
		}
		Expect(s.stops()).To(BeEmpty())
		Patch(cluster, `{"spec":{"cephVersion":{"image":"example.invalid/ceph:20.2.5"}}}`)
		AwaitReady(cluster)
		Expect(s.stops()).To(HaveLen(7))
		Expect(s.deployment("rook-ceph-osd-2").Labels).To(HaveKeyWithValue("ceph-version", "20.2.5-0"))
	})
})

var _ = Describe("A Deployment that was changed by hand", func() {
	It("is put back, unless it is labelled do-not-reconcile", func() {
		s, cluster := readySite()
		changed := s.deployment("rook-ceph-osd-0")
		Patch(changed, `{"spec":{"replicas":2,"template":{"spec":{"enableServiceLinks":true}}}}`)
		Eventually(func() []any {
			return []any{*Read(changed).Spec.Replicas, *changed.Spec.Template.Spec.EnableServiceLinks}
		}).
			Should(Equal([]any{int32(1), false}))

		Patch(changed, `{"metadata":{"labels":{"ceph.rook.io/do-not-reconcile":""}},"spec":{"replicas":2}}`)
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("osd.0 is left to the administrator"))
		Expect(*Read(changed).Spec.Replicas).To(BeEquivalentTo(2))
	})
})
