package envtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	. "github.com/rookery-io/rookery/test/kit"
)

const gatewaySpec = `instances: 1, pool: blocks, group: g, image: "example.invalid/nvmeof:1"`

var _ = Describe("A CephNVMeOFGateway", func() {
	It("keeps the mons' gateway map, the Services and the keys in step with its gateways", func() {
		s, _ := readySite()
		known := func() ([]ceph.NVMeGateway, error) {
			return s.admin().NVMeGateways(ctx, ceph.GatewayGroup{Pool: "blocks", Name: "g"})
		}
		gateways := create(&cephv1.CephNVMeOFGateway{ObjectMeta: s.meta("nvme")}, "{"+gatewaySpec+"}")
		Eventually(Condition(gateways, "Ready")).Should(ContainAll("False WaitingForPool", "blocks"))
		s.pool("blocks", threeCopies())
		Patch(gateways, `{"spec":{"instances":2}}`)
		AwaitReady(gateways)
		Expect(known()).To(HaveLen(2))
		service := Read(&corev1.Service{ObjectMeta: s.meta("rook-ceph-nvmeof-nvme-b")})
		s.expectIdle(gateways)

		moved := Read(gateways).DeepCopy()
		moved.Spec.Group = "other"
		Expect(API.Update(ctx, moved)).To(MatchError(ContainSubstring("restore both")))
		Patch(gateways, `{"spec":{"instances":1}}`)
		AwaitReady(gateways)
		Expect(known()).To(ConsistOf(HaveField("ID", "rook-ceph-nvmeof-nvme-a")))
		Expect(Exists(service)()).To(BeFalse())

		Expect(API.Delete(ctx, gateways)).To(Succeed())
		Eventually(Exists(gateways)).Should(BeFalse())
		Expect(known()).To(BeEmpty())
		Expect(s.keyTypes()).NotTo(HaveKey(ContainSubstring("nvmeof")))
	})

	It("is taken over from Rook, whose Deployments have rolling updates", func() {
		s, cluster := readySite()
		pool := s.pool("blocks", threeCopies())
		gateways := create(&cephv1.CephNVMeOFGateway{ObjectMeta: s.meta("nvme")}, "{"+gatewaySpec+"}")
		AwaitReady(gateways)
		gateway := s.deployment("rook-ceph-nvmeof-nvme-a")
		s.takeOver(cluster, func() {
			Read(gateway).Spec.Strategy.Type = "RollingUpdate"
			Expect(API.Update(ctx, gateway, client.FieldOwner("rook"))).To(Succeed())
		}, pool, gateways)
		awaitTakeover(cluster)
		AwaitReady(gateways)
		Expect(Read(gateway).Spec.Strategy.Type).To(BeEquivalentTo("Recreate"))
		Expect(gateway.Spec.Template.Spec.ServiceAccountName).To(BeEmpty())
	})
})
