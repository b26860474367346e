package members

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/discovery"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/device"
)

var errStopped = errors.New("the operator has stopped")

// host is a node with one disk.
type host struct {
	disk        device.Device
	reservation []disks.Disk
	inventory   *discovery.Inventory
	// scannedReserved is true if the disk was reserved when the inventory was made.
	scannedReserved bool
	// jobs is true for each Job that has finished, and false for each Job that runs.
	jobs                          map[edgefsv1.Component]bool
	labelled, target, targetReady bool
}

// world is a Cluster with its stored record, its nodes, a user who edits the spec, and a Ceph cluster that takes disks.
type world struct {
	t        *testing.T
	seed     uint64
	random   *rand.Rand
	snapshot *workload.Snapshot
	stored   *layout.Record
	hosts    map[string]*host
	// planner belongs to the current reconcile.
	planner *planner
	// writes is the number of writes left before the operator stops.
	writes int
}

func (w *world) require(ok bool, invariant string) {
	if !ok {
		w.t.Fatalf("seed %d: %s", w.seed, invariant)
	}
}

func (w *world) write() bool { w.writes--; return w.writes >= 0 }

func (w *world) wipes() bool { return w.snapshot.Spec.DevicesResurrectMode != "" }

func (w *world) list(names []string) {
	w.snapshot.Spec.Storage.Nodes = newPlanner(names...).Spec.Storage.Nodes
}

func clone(record *layout.Record) *layout.Record {
	copied := &layout.Record{}
	text, err := json.Marshal(record)
	if err != nil || json.Unmarshal(text, copied) != nil {
		panic("the record cannot be stored")
	}
	return copied
}

func (w *world) observe() *planner {
	p := &planner{Snapshot: w.snapshot, record: clone(w.stored), report: &status.Report{}}
	p.Pods = nil
	for i, node := range p.Nodes {
		h := w.hosts[node.Name]
		if delete(node.Labels, "edge"); h.labelled {
			node.Labels["edge"] = workload.Member
		}
		if h.target {
			p.Pods = append(p.Pods, newPod(edgefsv1.ComponentTarget, i, node.Name, h.targetReady))
		}
		if _, exists := h.jobs[workload.PartWipe]; exists {
			p.Pods = append(p.Pods, newPod(workload.PartWipe, i, node.Name, false))
		}
		p.reservations = append(p.reservations, disks.Reservation{Namespace: "edge", Node: node.Name, Disks: h.reservation})
	}
	return p
}

func (w *world) reconcile() {
	w.planner = w.observe()
	advance(w.t.Context(), w.planner, w)
}

func (w *world) scan(_ context.Context, nodes []*node) device.NodesByIdentity {
	for _, n := range nodes {
		if h := w.hosts[n.Name]; h.inventory != nil && h.scannedReserved == (h.reservation != nil) {
			n.inventory = h.inventory
		} else {
			n.wait("scanning")
		}
	}
	return nil
}

func (w *world) reserve(_ context.Context, op diskOp) error {
	if !w.write() {
		return errStopped
	}
	h := w.hosts[op.reservation.Node]
	if h.reservation, h.inventory = op.reservation.Disks, nil; op.release {
		h.reservation = nil
	}
	return nil
}

func (w *world) runJob(node string, part edgefsv1.Component) workload.Run {
	done, exists := w.hosts[node].jobs[part]
	if !exists && w.write() {
		w.hosts[node].jobs[part] = false
	}
	return workload.Run{Done: done}
}

func (w *world) prepare(_ context.Context, m *layout.Member) workload.Run {
	return w.runJob(m.Node, edgefsv1.ComponentPrepare)
}

func (w *world) wipe(_ context.Context, m *layout.Member) workload.Run {
	p, stored := w.planner, w.stored.Member(m.Node)
	w.require(w.wipes() && stored != nil && stored.Wipe, "a wipe is requested and stored")
	w.require(len(w.stored.Joined()) == 0, "only a Cluster without members wipes")
	w.require(len(p.record.Members) == len(p.requested), "a wipe waits until every listed node has a layout")
	w.require(!slices.ContainsFunc(p.record.Members, func(m *layout.Member) bool { return !m.Prepared }),
		"a wipe waits until every node is prepared")
	return w.runJob(m.Node, workload.PartWipe)
}

func (w *world) cleanUp(context.Context) error {
	for _, node := range w.snapshot.Nodes {
		h, m := w.hosts[node.Name], w.planner.record.Member(node.Name)
		if _, exists := h.jobs[workload.PartWipe]; exists && (m == nil || !m.Wipe) && w.write() {
			delete(h.jobs, workload.PartWipe)
		}
		if h.reservation != nil && !w.planner.needs(node.Name) && w.write() {
			h.reservation, h.inventory = nil, nil
		}
	}
	return nil
}

func (w *world) label(context.Context) error {
	for _, node := range w.snapshot.Nodes {
		if h := w.hosts[node.Name]; h.labelled != w.planner.record.IsActive(node.Name) {
			if !w.write() {
				return errStopped
			}
			h.labelled = !h.labelled
			w.require(h.labelled == w.stored.IsActive(node.Name), "a node's label follows the stored record")
		}
	}
	return nil
}

func (w *world) evict(_ context.Context, pod *corev1.Pod) error {
	if !w.write() {
		return errStopped
	}
	node := pod.Spec.NodeName
	w.require(w.stored.Member(node).State == edgefsv1.NodeLeaving, "only a leaving member's target is stopped")
	w.hosts[node].target = false
	return nil
}

// store checks every difference between the planner's record and the stored record.
func (w *world) store(context.Context, audit.Action) error {
	if !w.write() {
		return errStopped
	}
	p := w.planner
	for name, h := range w.hosts {
		was, is := w.stored.Member(name), p.record.Member(name)
		if is != nil {
			w.require(h.reservation != nil && h.disk.Label == nil, "a member's disk is reserved, and is not Ceph's")
			_, wiping := h.jobs[workload.PartWipe]
			w.require(!is.Joined() || (is.Prepared && !is.Wipe && !wiping), "a node joins after its Jobs")
		}
		switch {
		case was == nil || !was.Joined():
		case is == nil:
			w.require(was.State == edgefsv1.NodeLeaving && !h.target && !h.labelled, "a member stops before it is dropped")
		case is.State == edgefsv1.NodeLeaving && was.State != is.State:
			w.require(p.Object.Annotations[edgefsv1.AnnotationConfirmRemoval] == name+"/"+is.ID, "a removal is confirmed")
			w.require(w.stored.Leaving() == nil && !p.isRequested(name), "one unlisted member leaves at a time")
			remaining := 0
			for _, m := range p.record.Joined() {
				if other := w.hosts[m.Node]; p.isRequested(m.Node) {
					w.require(other.target && other.targetReady, "a member leaves only while the remaining targets are ready")
					remaining++
				}
			}
			w.require(remaining >= p.Spec.Copies(), "enough members remain")
		}
	}
	w.stored = clone(p.record)
	return nil
}

// progress finishes the scan and the Jobs on a node, and starts its target.
func (w *world) progress(h *host) {
	if h.inventory == nil {
		h.inventory, h.scannedReserved = inventoryOf(h.disk, w.wipes()), h.reservation != nil
	}
	for part := range h.jobs {
		h.jobs[part] = true
	}
	if h.labelled {
		h.target, h.targetReady = true, true
	}
}

func (w *world) disturb(names []string) {
	name := names[w.random.IntN(len(names))]
	switch h := w.hosts[name]; w.random.IntN(12) {
	case 0:
		w.list(slices.DeleteFunc(slices.Clone(names), func(n string) bool { return n != name && w.random.IntN(3) == 0 }))
	case 1:
		h.targetReady = false
	case 2:
		if name == "n5" && h.reservation == nil {
			h.disk.Label = &device.Label{ID: "0", FSID: "f", Complete: true}
		}
	case 3, 4:
		if m := w.stored.Member(name); m != nil {
			w.snapshot.Object.Annotations[edgefsv1.AnnotationConfirmRemoval] = name + "/" + m.ID
		}
	default:
		w.progress(h)
	}
}

func TestMembersStaySafeUnderFaults(t *testing.T) {
	names := []string{"n1", "n2", "n3", "n4", "n5"}
	for seed := range uint64(30) {
		p := newPlanner(names...)
		w := &world{t: t, seed: seed, random: rand.New(rand.NewPCG(seed, 0)), snapshot: p.Snapshot, stored: p.record}
		if w.hosts = map[string]*host{}; seed%2 == 0 {
			p.Spec.DevicesResurrectMode = "restoreZap"
		}
		for _, name := range names {
			w.hosts[name] = &host{disk: blankDisk(name), jobs: map[edgefsv1.Component]bool{}}
		}
		for range 70 {
			for range 3 {
				w.disturb(names)
			}
			w.writes = w.random.IntN(8)
			w.reconcile()
		}
		w.list(names[:3])
		for range 20 {
			for _, h := range w.hosts {
				w.progress(h)
			}
			if m := cmp.Or(w.stored.Member("n4"), w.stored.Member("n5")); m != nil {
				w.snapshot.Object.Annotations[edgefsv1.AnnotationConfirmRemoval] = m.Node + "/" + m.ID
			}
			w.writes = 100
			w.reconcile()
		}
		for i, name := range names {
			w.require(w.stored.IsActive(name) == (i < 3) && w.hosts[name].target == (i < 3), "the members match the spec")
		}
	}
}
