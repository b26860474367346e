package doctor

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/inspect"
	"github.com/rookery-io/rookery/internal/node/probe"
)

// Each node tests at most this many nodes on each network, so that the work grows linearly with the nodes.
const maxPeers = 8

func networks() []string { return []string{cephv1.NetworkPublic, cephv1.NetworkCluster} }

// listenersOn lists the nodes that listen on a network.
func (f *Facts) listenersOn(network string) (names []string) {
	for _, node := range f.Inspectable() {
		if report := f.report(node); report != nil && len(report.Listeners.Value.Probes[network]) > 0 {
			names = append(names, node.Name)
		}
	}
	return names
}

// peerDistances says which of the following nodes a node tests. In a large cluster the distances double, which links
// any two clocks through few measurements.
func peerDistances(nodes int) (distances []int) {
	for distance := 1; distance < nodes && len(distances) < maxPeers; {
		distances = append(distances, distance)
		if nodes-1 <= maxPeers {
			distance++
		} else {
			distance *= 2
		}
	}
	return distances
}

// Peers says what each node must test, by the Node's name. Call it once the inspections have their reports.
func (f *Facts) Peers() map[string][]inspect.Peer {
	peers := map[string][]inspect.Peer{}
	for _, network := range networks() {
		names := f.listenersOn(network)
		for i, from := range names {
			for _, distance := range peerDistances(len(names)) {
				peer := inspect.Peer{Node: names[(i+distance)%len(names)]}
				listeners := f.Inspections[peer.Node].Report.Listeners.Value
				for _, address := range listeners.Probes[network] {
					what := fmt.Sprintf("the %s address of node %s", network, peer.Node)
					peer.Targets = append(peer.Targets, probe.Target{What: what, Address: address, Probe: probeName(peer.Node)})
				}
				if network == cephv1.NetworkPublic {
					peer.Clock = listeners.Clock
				}
				peers[from] = append(peers[from], peer)
			}
		}
	}
	return peers
}

func judgeNetwork(f *Facts, found *findings) {
	for _, node := range f.linuxNodes() {
		report, where := f.inspected(node, found), onNode(node.Name)
		if report == nil {
			continue
		}
		if report.Listeners.Error != "" {
			found.add(Error, where, "a Ceph pod on the node "+report.Listeners.Error,
				"give the node such an address, or correct spec.network")
		}
		inspection := f.Inspections[node.Name]
		if inspection.PeersFailure != "" {
			found.add(Unchecked, where, "the node did not test other nodes: "+inspection.PeersFailure,
				"check that you may create pods/exec, and that the API server reaches the node's kubelet")
		}
		for _, peer := range inspection.Peers {
			for _, failure := range peer.Failures {
				found.add(Error, where, "the node cannot reach "+failure, fixForUnreachable(failure))
			}
		}
	}
	for _, network := range networks() {
		judgeMTUs(f, network, found)
	}
}

func fixForUnreachable(failure string) string {
	if strings.Contains(failure, "MTU") {
		return "lower the MTU of the nodes' or the pods' interfaces to what every switch and tunnel between them carries"
	}
	return "check the routes and the CNI plugin, and allow TCP ports 3300, 6789 and 6800 to 7300 in every firewall " +
		"and NetworkPolicy between the nodes"
}

// judgeMTUs finds the interfaces whose MTU is not the most common MTU. TCP hides such a difference from the probes.
func judgeMTUs(f *Facts, network string, found *findings) {
	nodesByMTU := map[int][]string{}
	for _, name := range f.listenersOn(network) {
		if mtu := f.Inspections[name].Report.Listeners.Value.MTUs[network]; mtu > 0 {
			nodesByMTU[mtu] = append(nodesByMTU[mtu], name)
		} else {
			found.add(Unchecked, onNode(name), "no interface has the pod's "+network+" address, so its MTU is not known",
				"compare the MTUs with `ip link`")
		}
	}
	mtus := slices.Sorted(maps.Keys(nodesByMTU))
	slices.SortStableFunc(mtus, func(a, b int) int { return len(nodesByMTU[b]) - len(nodesByMTU[a]) })
	for i := 1; i < len(mtus); i++ {
		what := fmt.Sprintf("the MTU of the %s network is %d, but %d on %s",
			network, mtus[i], mtus[0], status.List(nodesByMTU[mtus[0]]))
		for _, name := range nodesByMTU[mtus[i]] {
			found.add(Warning, onNode(name), what, "set the same MTU on all nodes, or in the CNI plugin's configuration")
		}
	}
}
