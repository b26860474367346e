//go:build e2e

package e2e

import (
	_ "embed"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

//go:embed gateway.py
var gatewayScript string

// nvmeofGateways runs the Python modules of the gateway's source, which is in the folder that $NVMEOF names.
func nvmeofGateways() {
	// The mons list a removed gateway as DELETING until another gateway's beacon says that it has no namespaces.
	const known = `ceph nvme-gw show disks first | ` +
		`jq -c '[.["Created Gateways:"][]? | select(.Availability != "DELETING")["gw-id"]]'`
	gateways := &cephv1.CephNVMeOFGateway{ObjectMeta: named("nvme")}
	ask := func(id string) func() (string, error) {
		return try("exec 3<>/dev/tcp/rook-ceph-nvmeof-nvme-" + id + "/5500; printf x >&3; cat <&3")
	}

	It("waits for the pool, and gives each gateway a key, a configuration and an entry in the mons' map", func() {
		singleNodeCluster(namespace, "n1", "")
		apply(gateways, "spec: {instances: 2, pool: disks, group: first, image: %q}",
			loadStandIn("nvmeof", "gateway.py", gatewayScript, filepath.Join(os.Getenv("NVMEOF"), "control")))
		Eventually(Condition(gateways, "Ready")).Should(ContainAll("False WaitingForPool", "disks"))
		apply(&cephv1.CephBlockPool{ObjectMeta: named("disks")},
			"spec: {replicated: {size: 1, requireSafeReplicaSize: false}}")
		AwaitReady(gateways)
		Expect(toolbox(known)).To(Equal(`["rook-ceph-nvmeof-nvme-a","rook-ceph-nvmeof-nvme-b"]`))
		Expect(gateways.Status.Gateways).To(HaveKeyWithValue("rook-ceph-nvmeof-nvme-b", "CREATED"))
		Eventually(ask("b")).Should(MatchJSON(`{"host": "rook-ceph-nvmeof-nvme-b", "groups": [1, 2], "memory": "4096",
			"state": ["subsystem_nqn.rook-ceph-nvmeof-nvme-a", "subsystem_nqn.rook-ceph-nvmeof-nvme-b"]}`))
		Expect(toolbox("rbd ls disks")).To(ContainAll("nvme-a", "nvme-b"))
	})

	It("passes an option on, and takes a surplus gateway out of the map", func() {
		Patch(gateways, `{"spec":{"instances":1,"nvmeofConfig":{"spdk":{"mem_size":"512"}}}}`)
		AwaitReady(gateways)
		Eventually(ask("a")).Should(ContainSubstring(`"memory": "512"`))
		Eventually(try(known)).Should(Equal(`["rook-ceph-nvmeof-nvme-a"]`))
	})

	It("keeps the pool while gateways use it, and the images when the gateways are deleted", func() {
		pool := &cephv1.CephBlockPool{ObjectMeta: named("disks")}
		Expect(API.Delete(ctx, pool)).To(Succeed())
		Eventually(Condition(pool, "DeletionIsBlocked")).Should(ContainAll("True", "nvme"))
		deleteAndWait(gateways)
		Eventually(try(known)).Should(Equal("[]"))
		Expect(toolbox("ceph auth ls 2>&1")).NotTo(ContainSubstring("nvmeof"))
		Expect(toolbox("rbd ls disks")).To(ContainAll("nvme-a", "nvme-b"))
	})
}
