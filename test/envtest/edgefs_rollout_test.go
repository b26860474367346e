package envtest

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/kube/rolling"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("An EdgeFS rollout", Label("edgefs"), func() {
	const newImage = "example.invalid/edgefs:2"
	setImage := func(cluster *edgefsv1.Cluster, image string) {
		Patch(cluster, `{"spec":{"edgefsImageName":%q}}`, image)
	}
	inOrder := []string{targetName(2), targetName(1), targetName(0)}

	It("happens only for a real change, and once for an annotation (fault 1)", func() {
		s, cluster := readyEdge(`resources: {limits: {memory: 8Gi}}, storage: {%s}`, threeNodes)
		manager := s.deployment("rook-edgefs-mgr").Generation
		listNodes(cluster, "n3", "n1", "n2")
		Patch(cluster, `{"spec":{"dashboard":{"localAddr":"192.0.2.1"},"trlogKeepDays":3,"failureDomain":"Host",`+
			`"resources":{"limits":{"memory":"8589934592"}}}}`)
		AwaitReady(cluster)
		Expect(Read(&corev1.Service{ObjectMeta: s.meta("rook-edgefs-ui")}).Spec.ExternalIPs).To(ConsistOf("192.0.2.1"))
		Expect(s.started()).To(BeEmpty())
		Expect(s.deployment("rook-edgefs-mgr").Generation).To(Equal(manager))

		Patch(cluster, `{"spec":{"trlogKeepDays":0.5}}`)
		AwaitReady(cluster)
		Expect(s.started()).To(Equal(inOrder))
		s.forgetStarts()
		Annotate(cluster, edgefsv1.AnnotationRestart, "now")
		Eventually(s.started).Should(Equal(inOrder))
		Patch(cluster, `{"metadata":{"annotations":null}}`)
		Consistently(s.started).Should(Equal(inOrder))
		Expect(s.state().MostStopped).To(Equal(1))
		Eventually(func() int64 { return s.deployment("rook-edgefs-mgr").Generation }).
			Should(Equal(manager+2), "clients restart once after each rollout")
		Expect(s.events()).To(ContainElement(ContainAll("Restarting", targetName(1), edgefsv1.AnnotationRestart)))
	})

	It("is never reported as done when a write fails (fault 2)", func() {
		s, cluster := readyEdge(`storage: {useAllNodes: true}`)
		for i, path := range []string{"/statefulsets/" + layout.TargetName, "/configmaps/edgefs-config"} {
			undo := refuse(path)
			Patch(cluster, `{"spec":{"trlogKeepDays":%d}}`, i+1)
			Eventually(Condition(cluster, "Ready")).Should(ContainAll("False Error", errAway.Error()))
			Expect(s.started()).To(BeEmpty())
			undo()
			AwaitReady(cluster)
			s.forgetStarts()
		}
		Patch(cluster, `{"spec":{"placement":{"target":{"tolerations":[{"key":"a","operator":"Nonsense"}]}}}}`)
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True RefusedByKubernetes", "Nonsense"))
	})

	It("does not trust the status of an older generation", func() {
		s, cluster := readyEdge(`storage: {useAllNodes: true}`)
		world.With(s.name, func(w *harness.Site) { w.Frozen = true })
		setImage(cluster, newImage)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("False RollingOut", "0 of 3"))
		Consistently(func() int32 { return *s.targetSet().Spec.UpdateStrategy.RollingUpdate.Partition }).
			Should(BeEquivalentTo(3))
		Expect(Read(cluster).Status.State).To(Equal(edgefsv1.StateUpdating))
	})

	It("stalls on a bad image with the rest running, and goes on when that is corrected", func() {
		s, cluster := readyEdge(`storage: {useAllNodes: true}`)
		setImage(cluster, harness.ImageMissing)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("False RollingOut", targetName(2), "cannot be pulled"))
		since := func(age time.Duration) {
			Annotate(s.targetSet(), rolling.AnnotationStarted, time.Now().Add(-age).UTC().Format(time.RFC3339))
		}
		since(350 * time.Second)
		Consistently(Condition(cluster, "Stalled")).Should(HavePrefix("False"))
		restartOperator(nil)
		Eventually(Condition(cluster, "Stalled")).
			Should(ContainAll("True RolloutStalled", "after 6m0s", targetName(2), "cannot be pulled"))
		Expect(s.deployment("rook-edgefs-mgr").Spec.Template.Spec.Containers[1].Image).To(Equal(edgeImage))
		setImage(cluster, newImage)
		AwaitReady(cluster)
		Expect(s.started()).To(Equal(append([]string{targetName(2)}, inOrder...)))
		Expect(s.state().MostStopped).To(Equal(1))
	})

	It("replaces the pods of a first image that never worked", func() {
		s := edgeSite()
		cluster := s.edge(`edgefsImageName: %q, skipHostPrepare: true, storage: {useAllNodes: true}`, harness.ImageMissing)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll(targetName(0), "cannot be pulled"))
		setImage(cluster, newImage)
		AwaitReady(cluster)
		Expect(s.targetSet().Spec.UpdateStrategy.Type).To(Equal(appsv1.RollingUpdateStatefulSetStrategyType))
	})

	It("skips a cordoned member (fault 13)", func() {
		s, cluster := readyEdge(`storage: {useAllNodes: true}`)
		undo := cordon(s.target(2).Spec.NodeName)
		setImage(cluster, newImage)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("2 of 3", targetName(2), "cordoned"))
		Expect(s.nesetup()).To(HaveLen(3))
		undo()
		AwaitReady(cluster)
		Expect(s.started()).To(Equal([]string{targetName(1), targetName(0), targetName(2)}))
		Expect(s.state().MostStopped).To(Equal(1))
	})

	It("works for more than ten targets, while scaling, and across a restart of the operator (fault 3)", func() {
		names := []string{"n1", "n2", "n3"}
		for i := 10; i < 19; i++ {
			names = append(names, extraNode(fmt.Sprint("n", i)).Name)
		}
		s, cluster := readyEdge(`skipHostPrepare: true, storage: {nodes: [{name: %s}]}`,
			strings.Join(names[:11], "}, {name: "))
		Patch(cluster, `{"spec":{"edgefsImageName":%q,"storage":{"nodes":null,"useAllNodes":true}}}`, newImage)
		Eventually(s.started).Should(ContainElement(targetName(8)))
		restartOperator(nil)
		AwaitReady(cluster)
		var want []string
		for i := 11; i >= 0; i-- {
			want = append(want, targetName(i))
		}
		Expect(s.started()).To(Equal(want))
		Expect(s.state().MostStopped).To(Equal(1))
	})
})
