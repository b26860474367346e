package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("Mirroring", func() {
	It("exchanges tokens, says what is missing, and stays on while an image is mirrored", func() {
		source, _ := readySite()
		target, _ := readySite()
		from := create(&cephv1.CephBlockPool{ObjectMeta: source.meta("p")},
			"{replicated: {size: 3}, mirroring: {enabled: true, mode: image, snapshotSchedules: [{interval: 1h}]}}")
		to := create(&cephv1.CephBlockPool{ObjectMeta: target.meta("p")},
			"{replicated: {size: 3}, mirroring: {enabled: true, mode: image, peers: {secretNames: [peer]}}}")
		AwaitReady(from)
		Expect(from.Status.SnapshotScheduleStatus.SnapshotSchedules[0].Items).To(ConsistOf(HaveField("Interval", "1h")))
		Eventually(Condition(to, "Degraded")).Should(ContainAll("PeerSecretMissing"))
		secret := Create(&corev1.Secret{ObjectMeta: target.meta("peer"), Data: target.secret("pool-peer-token-p").Data})
		Eventually(Condition(to, "Degraded")).Should(ContainAll("BadPeerToken", "own token"))
		Patch(secret, `{"stringData":{"token":%q}}`,
			source.secret(from.Status.Info["rbdMirrorBootstrapPeerSecretName"]).Data["token"])
		Eventually(Condition(to, "Degraded")).Should(ContainAll("NoMirrorDaemon"))
		AwaitReady(create(&cephv1.CephRBDMirror{ObjectMeta: target.meta("mirror")}, "{count: 1}"))
		Eventually(Condition(to, "Degraded")).Should(BeEmpty())
		source.expectIdle(from)
		target.expectIdle(to)

		By("keeping a peer whose Secret is lost")
		deleted(secret)
		Eventually(Condition(to, "Degraded")).Should(ContainAll("PeerSecretMissing"))
		Expect(to.Status.MirroringInfo.Peers).To(HaveLen(1))

		Expect(target.fake().SetMirrored("p", map[string]int{"replaying": 1})).To(Succeed())
		Patch(to, `{"spec":{"mirroring":null}}`)
		Eventually(Condition(to, "Degraded")).Should(ContainAll("ImagesStillMirrored"))
		Expect(target.fake().SetMirrored("p", nil)).To(Succeed())
		TriggerReconcile(to)
		Eventually(func() *cephv1.MirroringInfo { return Read(to).Status.MirroringInfo }).Should(BeNil())
	})

	It("runs the daemons that an older manifest asks for, until a CephRBDMirror takes them over", func() {
		s, cluster := readySite(func(c *cephv1.ClusterSpec) { c.RBDMirroring.Workers = 2 })
		Expect(cluster.Warnings()).To(ContainElement(ContainAll("spec.rbdMirroring.workers", "CephRBDMirror")))
		Expect(s.deployments()).To(ContainElements("rook-ceph-rbd-mirror-a", "rook-ceph-rbd-mirror-b"))
		mirror := create(&cephv1.CephRBDMirror{ObjectMeta: s.meta("mirror")}, "{count: 1}")
		AwaitReady(mirror)
		Expect(s.deployment("rook-ceph-rbd-mirror-a").OwnerReferences).To(ConsistOf(HaveField("Kind", "CephRBDMirror")))
		Expect(s.deployments()).NotTo(ContainElement("rook-ceph-rbd-mirror-b"))

		second := create(&cephv1.CephRBDMirror{ObjectMeta: s.meta("another")}, "{count: 3}")
		Eventually(Condition(second, "Stalled")).Should(ContainAll("True NameTaken"))
		deleted(second)
		Expect(s.keyTypes()).To(HaveKey("client.rbd-mirror.a"))
		Patch(cluster, `{"spec":{"rbdMirroring":null}}`)
		deleted(mirror)
		Expect(s.keyTypes()).NotTo(HaveKey("client.rbd-mirror.a"))
	})
})
