package osd

import (
	"fmt"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
)

// settledNode is the plan of a node that needs no step, and whose plan depends on no other node. Later reconciles
// repeat that plan while its inputs stay the same. A settled node never leads to a write, so a wrong repetition could
// only delay a step until the node's next scan.
type settledNode struct {
	input  nodeInput
	status cephv1.NodeStatus
	osds   []settledOSD
}

// nodeInput has what a node's plan reads, besides the osdInput of each OSD on the node.
type nodeInput struct {
	// cluster is the result of clusterInput, and node is the hash of the Node without its heartbeats.
	cluster, node, fingerprint string
	inventory                  *inventory
	stale, hasJob              bool
}

type settledOSD struct {
	uuid, deployment string
	input            osdInput
	daemon           workload.Daemon
}

type osdInput struct {
	id, up                         int
	affinity                       float64
	class, health, domain, lockbox string
	live                           *appsv1.Deployment
}

// clusterInput is the hash of what the plans of all nodes read.
func (s *state) clusterInput(common string) string {
	return kube.Hash(s.c.Spec) + kube.Hash(s.c.Object.Annotations) + kube.Hash(&s.c.Operator) + kube.Hash(s.reservations) +
		s.keyGeneration() + common
}

func (p *planner) nodeInput(object *corev1.Node) nodeInput {
	node := p.memory.nodes.Get(object.Name, object.ResourceVersion, func() string {
		return kube.Hash(object.Labels) + kube.Hash(&object.Spec) + kube.Boot(object) + fmt.Sprint(kube.NodeReady(object))
	})
	in := nodeInput{
		cluster: p.cluster, node: node, fingerprint: p.fingerprints[object.Name],
		inventory: p.inventories[object.Name], hasJob: len(p.jobs) > 0 && p.jobOn(object.Name).Phase != job.Missing,
	}
	in.stale = in.inventory != nil && p.isStale(in.inventory)
	return in
}

func (s *state) osdInput(uuid string, hasLockbox bool, deployment string) osdInput {
	o := s.osds[uuid]
	in := osdInput{
		id: o.ID, up: o.Up, affinity: o.PrimaryAffinity, class: s.classes[o.ID], health: s.health[o.ID],
		domain: s.domains[o.ID], live: s.snap.Deployment(deployment),
	}
	if hasLockbox {
		in.lockbox = s.lockboxes[lockboxSecret(o.ID)]
	}
	return in
}

// recallSettled finds the nodes that are still settled. The other steps of the plan skip these nodes and their OSDs.
func (p *planner) recallSettled() {
	if !p.hasQuorum() {
		return
	}
	p.common = p.commonInput()
	p.cluster, p.settled = p.clusterInput(p.common), map[string]*settledNode{}
	for name, known := range p.memory.settled {
		if n := p.inSpec[name]; n != nil && known.input == p.nodeInput(n.object) {
			p.settled[name] = known
		}
	}
	for _, e := range p.pending {
		delete(p.settled, e.Node)
	}
	elsewhere := p.mentions()
	maps.DeleteFunc(p.settled, func(_ string, known *settledNode) bool {
		for i := range known.osds {
			if o := &known.osds[i]; elsewhere[o.uuid] > 0 || o.input != p.osdInput(o.uuid, o.input.lockbox != "", o.deployment) {
				return true
			}
		}
		return false
	})
	p.settledByID = p.settledOSDs()
}

// settledAs returns nil unless an entry of the spec is a settled node.
func (p *planner) settledAs(n *node) *settledNode {
	if !n.usable() {
		return nil
	}
	return p.settled[n.object.Name]
}

func (p *planner) settledOSDs() map[int]*settledOSD {
	byID := make(map[int]*settledOSD, len(p.osds))
	for _, known := range p.settled {
		for i := range known.osds {
			byID[known.osds[i].input.id] = &known.osds[i]
		}
	}
	return byID
}

// mentions counts, for each OSD's UUID, the unsettled nodes, the volumes and the pending records that have the UUID.
func (p *planner) mentions() map[string]int {
	count := map[string]int{}
	for name, inv := range p.inventories {
		if p.settled[name] == nil {
			for uuid := range inv.uuids() {
				count[uuid]++
			}
		}
	}
	for _, v := range p.volumes {
		count[v.state.UUID]++
	}
	for uuid := range p.pending {
		count[uuid]++
	}
	return count
}

// uuids has the OSDs that have or had a part on the node's devices.
func (inv *inventory) uuids() sets.Set[string] {
	found := sets.New[string]()
	for i := range inv.Devices {
		for _, part := range inv.Devices[i].Parts() {
			found.Insert(part.UUID)
		}
	}
	for _, lost := range inv.Lost {
		found.Insert(lost.UUID)
	}
	return found
}

// decisions counts what the plan has so far.
func (p *planner) decisions() int { return len(p.Sequences) + len(p.Findings) + len(p.Later) }

// planUnsettledNode is planNode, and notes the node's status if the node may become settled.
func (p *planner) planUnsettledNode(n *node, awaitingScans bool) cephv1.NodeStatus {
	decisions, comparisons := p.decisions(), p.comparisons
	st := p.planNode(n, awaitingScans)
	if st.State == cephv1.NodeScanned && p.decisions() == decisions && p.comparisons == comparisons {
		p.idle[n.object.Name] = st
	}
	return st
}

// rememberSettled stores the settled nodes for the next reconcile. The maps have the other OSDs, by UUID.
func (p *planner) rememberSettled(located map[string]*OSD, daemons map[string]workload.Daemon) {
	settled, mentions := maps.Clone(p.settled), p.mentions()
	for _, e := range p.pending {
		delete(p.idle, e.Node)
	}
	for name, st := range p.idle {
		known := &settledNode{input: p.nodeInput(p.inSpec[name].object), status: st}
		inv := known.input.inventory
		uuids := inv.uuids()
		for uuid := range uuids {
			d, at := daemons[uuid], located[uuid]
			if mentions[uuid] > 1 || d.InCeph != workload.Up || at.disk == nil || at.difference() != "" {
				break
			}
			if in := p.osdInput(uuid, at.hasLockbox(), d.Desired.Name); in.live == d.Desired {
				known.osds = append(known.osds, settledOSD{uuid, d.Desired.Name, in, d})
			}
		}
		if len(known.osds) == len(uuids) && len(inv.Failures)+len(inv.Lost) == 0 && !known.input.hasJob {
			settled[name] = known
		}
	}
	p.memory.settled = settled
}
