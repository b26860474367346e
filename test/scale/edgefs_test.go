//go:build scale

package scale

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("An EdgeFS Cluster", Ordered, func() {
	run := func(nodes int) (bringUp, idle cost) {
		r := newRig(nodes)
		cluster, p := &edgefsv1.Cluster{ObjectMeta: r.site("edge", 4)}, r.start()
		Expect(yaml.UnmarshalStrict([]byte(`{edgefsImageName: "example.invalid/edgefs:1", dataDirHostPath: /var/lib/edgefs,
			storage: {useAllNodes: true, useAllDevices: true, config: {useAllSSD: "true"}}}`), &cluster.Spec)).To(Succeed())
		bringUp = p.measure(func() {
			AwaitReady(Create(cluster))
			p.quiet()
		})
		Expect(Read(cluster).Status.Nodes).To(And(HaveLen(nodes), HaveEach(HaveField("State", edgefsv1.NodeMember))))
		return bringUp, p.idle()
	}

	var small cost
	It("of 10 nodes", func() { small, _ = run(10) })
	It("of 100 nodes", func() {
		large, idle := run(100)
		fmt.Println("\nEdgeFS on 10 and 100 nodes")
		compare("bring-up", small, large, 200)
		fmt.Printf("idle on 100 nodes: %.2f CPU seconds\n", idle.cpu)
	})
})
