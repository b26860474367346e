// Package members takes nodes into an EdgeFS Cluster and out of it. Each step is in the record before anything depends on it.
package members

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/discovery"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/target"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// round is one pass over the members.
type round struct {
	*workload.Jobs
	record  *layout.Record
	scanner *discovery.Scanner
	claims  disks.Claims
	// asked are the nodes that the spec asks for, in its order.
	asked []*node
	// founding says that no member has a target yet, so that nothing is fixed.
	founding bool
}

// node is one that the spec asks for.
type node struct {
	edgefsv1.NodeStatus
	// object is nil if nothing has the name.
	object    *corev1.Node
	selection edgefsv1.Selection
	// listed nodes are not done without.
	listed bool
	// busy says that it is waiting for something that ends by itself.
	busy bool
}

// Ensure advances every node by one step, and stores the outcome. It reports whether the targets may be run from the record.
func Ensure(ctx context.Context, c *workload.Cluster, record *layout.Record, r *status.Report) bool {
	p := &round{Jobs: &workload.Jobs{Cluster: c, Report: r}, record: record, founding: len(record.Joined()) == 0}
	var errScanner, errClaims error
	p.scanner, errScanner = discovery.NewScanner(ctx, p.Jobs)
	p.claims, errClaims = c.Claims.List(ctx)
	if r.Failed(errors.Join(errScanner, errClaims)) || !p.followSpec() {
		return false
	}
	p.admit(ctx)
	// A wipe starts only from a record that is stored, and mounts nesetup.json.
	if !p.store(ctx) {
		return false
	}
	p.join(ctx)
	p.remove()
	p.summarise()
	if !p.store(ctx) {
		return false
	}
	p.Sweep(ctx)
	r.Failed(p.tidy(ctx))
	labelled := func(name string) bool { m := record.Member(name); return m != nil && m.State == edgefsv1.NodeMember }
	if r.Failed(Label(ctx, c, labelled)) {
		return false
	}
	p.evict(ctx, labelled)
	return len(record.Joined()) > 0
}

func (p *round) store(ctx context.Context) bool {
	return !p.Report.Failed(write(ctx, p.Cluster, RecordName, recordKey, p.record)) &&
		!p.Report.Failed(write(ctx, p.Cluster, target.ConfigMap, target.ConfigKey, layout.NewSetup(p.Spec, p.Namespace(), p.record, p.record.Joined())))
}

// followSpec lists the nodes that are asked for, and forgets what was planned for an earlier spec and has no target yet.
func (p *round) followSpec() bool {
	fresh, record := layout.NewRecord(p.Spec), p.record
	same := fresh.Backend == record.Backend && slices.Equal(fresh.Directories, record.Directories)
	switch {
	case p.founding && (!same || fresh.DataDir != record.DataDir || fresh.Mode != record.Mode):
		*record = *fresh
	case fresh.DataDir != record.DataDir:
		p.Report.Stall("StorageFixed", "the members keep their state in %s; put spec.dataDirHostPath and dataVolumeSize back",
			cmp.Or(record.DataDir.HostPath, "claims of "+record.DataDir.VolumeSize))
		return false
	case !same:
		p.Report.Degrade("StorageFixed", "the backend and the directories were fixed when the Cluster was made, as %s [%s]; put spec.storage back",
			record.Backend, strings.Join(record.Directories, ", "))
	}
	if fresh.Mode != "" && fresh.Mode != record.Mode {
		p.Report.Degrade("ResurrectIgnored", "spec.devicesResurrectMode has no effect on a Cluster that is running; remove it")
	}
	p.asked = p.askedFor()
	record.Members = slices.DeleteFunc(record.Members, func(m *layout.Member) bool {
		n := p.entryOf(m)
		return !m.Joined() && (n == nil || n.object == nil || m.Request != p.request(n))
	})
	return true
}

func (p *round) askedFor() (asked []*node) {
	storage := &p.Spec.Storage
	if !storage.UseAllNodes {
		for _, own := range storage.Nodes {
			n := &node{object: kube.FindNode(p.Nodes, own.Name), selection: storage.For(own.Selection), listed: true}
			if n.Name = own.Name; n.object != nil {
				n.Name = n.object.Name
			}
			if slices.ContainsFunc(asked, func(other *node) bool { return other.Name == n.Name }) {
				p.Report.Degrade("NodeNotUsed", "the entry %s of spec.storage.nodes names the same node as an earlier one, and is not used", own.Name)
				continue
			}
			asked = append(asked, n)
		}
		return asked
	}
	// Taints come and go, so only the affinity ends a membership.
	affine := corev1.PodSpec{Tolerations: []corev1.Toleration{{Operator: corev1.TolerationOpExists}}, Affinity: p.targetPod().Affinity}
	for i := range p.Nodes {
		if object := &p.Nodes[i]; kube.Unfit(object, &affine) == "" {
			asked = append(asked, &node{NodeStatus: edgefsv1.NodeStatus{Name: object.Name}, object: object, selection: storage.For(edgefsv1.Selection{})})
		}
	}
	return asked
}

func (p *round) targetPod() *corev1.PodSpec {
	var pod corev1.PodSpec
	kube.Place(&pod, p.Placement(edgefsv1.ComponentTarget))
	return &pod
}

// entryOf finds what asks for a member; nil if nothing does.
func (p *round) entryOf(m *layout.Member) *node {
	if i := slices.IndexFunc(p.asked, func(n *node) bool { return n.Name == m.Node || (n.object == nil && n.Name == m.Hostname) }); i >= 0 {
		return p.asked[i]
	}
	return nil
}

func (p *round) isGateway(n *node) bool {
	return n.object.Labels[p.Namespace()+"-nodetype"] == "gateway"
}

// request is the digest of all that a node's layout is made from.
func (p *round) request(n *node) string {
	s := n.selection
	s.Directories = nil
	return kube.Hash(s) + kube.Hash(p.Spec.MaxContainerCapacity.Value()) + strconv.FormatBool(p.isGateway(n))
}

// tidy makes the claims follow the members, and drops the scans of nodes that are no longer asked for.
func (p *round) tidy(ctx context.Context) error {
	needed := func(name string) bool {
		return p.record.Member(name) != nil || slices.ContainsFunc(p.asked, func(n *node) bool { return n.Name == name })
	}
	err := errors.Join(p.scanner.Forget(ctx, needed), Release(ctx, p.Claims, p.Namespace(), needed))
	for _, m := range p.record.Joined() {
		claim := p.claims.Of(p.Namespace(), m.Node, false)
		if len(claim.Disks) == 0 {
			for _, path := range m.Disks() {
				claim.Disks = append(claim.Disks, disks.Disk{Path: path, Links: []string{path}})
			}
		}
		claim.Opaque = p.record.Backend == edgefsv1.BackendKVS && !target.Idle(p.Spec, p.record)
		err = errors.Join(err, p.Claims.Save(ctx, claim))
	}
	return err
}

// summarise fills in the status, and reports the nodes that are not as the spec asks.
func (p *round) summarise() {
	st, r := &p.Object.Status, p.Report
	st.Nodes = nil
	var busy, kept []string
	for _, n := range p.asked {
		m := p.record.Member(n.Name)
		switch {
		case m != nil && m.Joined():
			if n.object != nil && m.Request != "" && m.Request != p.request(n) {
				kept = append(kept, n.Name)
			}
			continue
		case n.object == nil && slices.ContainsFunc(p.record.Joined(), func(m *layout.Member) bool { return m.Hostname == n.Name }):
			continue
		case n.Message == forOthers:
		case n.busy:
			busy = append(busy, n.Name+" ("+n.Message+")")
		case n.State == edgefsv1.NodeWaiting && n.listed:
			r.Wait("NodeNotUsable", "node %s cannot join yet, as %s", n.Name, n.Message)
		case n.listed || m != nil:
			r.Stall("NodeRefused", "node %s cannot join: %s", n.Name, n.Message)
		case n.State == edgefsv1.NodeRefused:
			r.Degrade("NodeNotUsed", "node %s is no member: %s", n.Name, n.Message)
		}
		st.Nodes = append(st.Nodes, n.NodeStatus)
	}
	for _, m := range p.record.Joined() {
		st.Nodes = append(st.Nodes, edgefsv1.NodeStatus{Name: m.Node, State: m.State, Gateway: m.Gateway, Zone: m.Zone, Devices: m.Devices()})
		st.Backend, st.DataDir = p.record.Backend, p.record.DataDir
	}
	slices.SortFunc(st.Nodes, func(a, b edgefsv1.NodeStatus) int { return strings.Compare(a.Name, b.Name) })
	if len(busy) > 0 {
		r.Wait("NodesJoining", "waiting for %s", status.List(busy))
	}
	if len(kept) > 0 {
		r.Degrade("LayoutKept", "members keep the devices, settings, zone and role that they joined with, so changes to those have no effect on %s", status.List(kept))
	}
}
