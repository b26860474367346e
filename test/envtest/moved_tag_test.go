package envtest

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/test/fakeceph"
	. "github.com/rookery-io/rookery/test/kit"
)

// pulled makes daemons run another Ceph version under the image that they have, as after their nodes pulled a tag that
// has moved.
func (s site) pulled(version, daemonType string, ids ...string) {
	v, err := ceph.ParseVersion(version)
	Expect(err).NotTo(HaveOccurred())
	for _, id := range ids {
		s.fake().SetUp(fakeceph.Daemon{Type: daemonType, ID: id, Version: v}, true)
	}
}

var _ = Describe("An image tag that has moved", func() {
	It("is reported while the daemons differ, and its new version is recorded with no restart", func() {
		s, cluster := readySite()
		s.pulled("20.2.5", "mon", "b")
		TriggerReconcile(cluster)
		Eventually(Condition(cluster, "Degraded")).
			Should(ContainAll("ImageTagMoved", image, "20.2.5", "2 mons", "3 OSDs", "20.2.4"))
		Eventually(func() map[string]string { return s.secret("rook-ceph-mon").Annotations }).
			Should(HaveKeyWithValue("rookery.io/newest-ceph", "20.2.5-0"))
		AwaitReady(cluster)

		By("replacing no key, which the older daemons might not be able to read")
		Patch(cluster, `{"spec":{"security":{"cephx":{"daemon":{"keyRotationPolicy":"KeyGeneration","keyGeneration":2}}}}}`)
		Consistently(s.fake().Writes).Should(Equal(s.fake().Writes()))
		Patch(cluster, `{"spec":{"security":null}}`)
		AwaitReady(cluster)

		s.pulled("20.2.5", "mon", "a", "c")
		s.pulled("20.2.5", "mgr", "a")
		s.pulled("20.2.5", "osd", "0", "1", "2")
		TriggerReconcile(cluster)
		Eventually(Condition(cluster, "Degraded")).ShouldNot(ContainAll("ImageTagMoved"))
		Eventually(func() map[string]string { return s.deployment("rook-ceph-osd-0").Labels }).
			Should(HaveKeyWithValue("ceph-version", "20.2.5-0"))
		Eventually(func() map[cephv1.Component]cephv1.ImageVersion { return Read(cluster).Status.Images }).
			Should(HaveEach(cephv1.ImageVersion{Image: image, Version: "20.2.5-0"}))
		AwaitReady(cluster)
		Expect(s.stops()).To(BeEmpty())
		s.expectIdle(cluster)
	})

	It("is not taken for a downgrade when it has moved to a version with another key type", func() {
		s, cluster := readySite(func(c *cephv1.ClusterSpec) { c.CephVersion.Image = "example.invalid/ceph:20.2.3" })
		s.pulled("20.2.4", "osd", "1")
		TriggerReconcile(cluster)
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("ImageTagMoved", "20.2.4-0 (1 OSD)"))
		TriggerReconcile(cluster)
		Consistently(Condition(cluster, "Ready")).Should(HavePrefix("True"))

		By("ending with the image that the message asks for")
		Patch(cluster, `{"spec":{"cephVersion":{"image":%q}}}`, image)
		AwaitReady(cluster)
		s.expectUpgraded()
		Expect(Condition(cluster, "Degraded")()).NotTo(ContainAll("ImageTagMoved"))
	})

	It("does not keep a cluster waiting whose daemons all run an older version than was detected", func() {
		s, cluster := readySite(onOldImage)
		s.pulled("18.2.6", "mon", "a", "b", "c")
		s.pulled("18.2.6", "mgr", "a")
		s.pulled("18.2.6", "osd", "0", "1", "2")
		TriggerReconcile(cluster)
		Eventually(func() string { return Read(cluster).Status.Version.Version }).Should(Equal("18.2.6-0"))
		AwaitReady(cluster)
		Expect(s.stops()).To(BeEmpty())
	})

	It("does not keep a cluster waiting whose daemons were labelled before it moved, as in a takeover", func() {
		s, cluster := readySite()
		stale := fmt.Appendf(nil, `{"status":{"images":{%q:{"version":"20.2.3-0"}}}}`, cephv1.ComponentOSD)
		Expect(API.Status().Patch(ctx, cluster, client.RawPatch(types.MergePatchType, stale))).To(Succeed())
		TriggerReconcile(cluster)
		Eventually(func() string { return Read(cluster).Status.Images[cephv1.ComponentOSD].Version }).
			Should(Equal("20.2.4-0"))
		AwaitReady(cluster)
		Expect(s.stops()).To(BeEmpty())
	})
})
