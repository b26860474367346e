//go:build e2e

package e2e

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	"k8s.io/apimachinery/pkg/runtime/schema"

	. "github.com/rookery-io/rookery/test/kit"
)

const (
	publicRange, clusterRange = "10.75.0.0/24", "10.74.0.0/24"
	bothAttachments           = `provider: multus, selectors: {public: public-net, cluster: rook-ceph/cluster-net}`
)

// installMultus installs the program in the folder that $MULTUS names, and two macvlan attachments.
func installMultus() {
	GinkgoHelper()
	crd := PlaceholderCRD(schema.GroupVersion{Group: "k8s.cni.cncf.io", Version: "v1"}, "NetworkAttachmentDefinition")
	crd.Spec.Names.Plural = "network-attachment-definitions"
	crd.Name = crd.Spec.Names.Plural + "." + crd.Spec.Group
	Create(crd)
	must("kubectl", "wait", "--for=condition=Established", "crd/"+crd.Name)
	attachment("public-net", "eth0", "10.75.0")
	attachment("cluster-net", "eth0", "10.74.0")
	lab("multus", filepath.Join(os.Getenv("MULTUS"), "multus"))
}

// attachment defines a macvlan network. The nodes share the folder of its leases, so that no address is used twice.
func attachment(name, master, network string) {
	GinkgoHelper()
	applyText(`{apiVersion: k8s.cni.cncf.io/v1, kind: NetworkAttachmentDefinition, metadata: {namespace: %s, name: %s},
		spec: {config: '{"cniVersion":"0.4.0","type":"macvlan","master":%q,"mode":"bridge","ipam":{"type":"host-local",
		"dataDir":%q,"ranges":[[{"subnet":"%s.0/24","rangeStart":"%[5]s.50"}]]}}'}}`,
		namespace, name, master, labFile("leases"), network)
}

// routeToPublic connects each node, and so its pods, to the public attachment.
func routeToPublic() {
	GinkgoHelper()
	for _, node := range allNodes() {
		onNode(node, "ip link add shim link eth0 type macvlan mode bridge; ip addr add 10.75.0.1"+node[1:]+"/24 dev shim; "+
			"ip link set shim up; iptables -t nat -A POSTROUTING -o shim -j MASQUERADE")
	}
}
