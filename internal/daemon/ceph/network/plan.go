package network

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/node/probe"
)

// Each probe tries the probes of this many following nodes, so that the work grows linearly with the nodes.
const neighbours = 8

// prober is the probe on one node, on either the current or the new network.
type prober struct {
	node  string
	isNew bool
	name  string
	// report is nil until the probe has printed one. stuck says why the pod does not run.
	report *probe.Report
	stuck  string
	// targets is what the probe has been given.
	targets string
}

func (p prober) network() string {
	if p.isNew {
		return "new"
	}
	return "current"
}

func (p prober) String() string {
	return "an OSD on node " + p.node + " with the " + p.network() + " network"
}

// outcome is the state of a check.
type outcome struct {
	// give has the targets to give to probes, by name.
	give     map[string]string
	failures []string
	// waiting is true while some probes have yet to report.
	waiting bool
}

// planCheck gives the probes their targets once all have addresses, and then collects the results. During the rollout,
// OSDs on the new network must reach each other, the mons and the OSDs on the current network, and the reverse.
// The probes are in the order of their nodes.
func planCheck(probes []prober, mons identity.Mons) (o outcome) {
	for _, p := range probes {
		switch {
		case p.stuck != "":
			o.failures = append(o.failures, fmt.Sprintf("%s cannot start: %s", p, p.stuck))
		case p.report == nil:
			o.waiting = true
		case p.report.Problem != "":
			o.failures = append(o.failures, fmt.Sprintf("%s %s", p, p.report.Problem))
		}
	}
	if o.waiting || len(o.failures) > 0 {
		return o
	}
	o.give = map[string]string{}
	for i, p := range probes {
		text, _ := json.Marshal(targetsOf(probes, i, mons)) //nolint:errchkjson // plain structs
		if p.targets != string(text) {
			o.give[p.name] = string(text)
		}
		if p.report.Checked != probe.Digest(text) {
			o.waiting = true
		} else if len(p.report.Failures) > 0 {
			o.failures = append(o.failures, fmt.Sprintf("%s cannot reach %s", p, p.report.Failures[0]))
		}
	}
	return o
}

func targetsOf(probes []prober, from int, mons identity.Mons) []probe.Target {
	targets := []probe.Target{}
	// Each node has two probes.
	for step := 1; step < min(len(probes), 2*neighbours+2); step++ {
		if peer := probes[(from+step)%len(probes)]; peer.isNew || probes[from].isNew {
			targets = append(targets, peer.addresses(cephv1.NetworkPublic, cephv1.NetworkCluster)...)
		}
	}
	for i := 0; i < len(mons) && probes[from].isNew; i++ {
		address := netip.AddrPortFrom(mons[i].IP, identity.PortV2)
		targets = append(targets, probe.Target{What: "mon." + mons[i].ID, Address: address})
	}
	return targets
}

func (p prober) addresses(networks ...string) (targets []probe.Target) {
	for _, network := range networks {
		for _, address := range p.report.Addresses[network] {
			what := fmt.Sprintf("the %s %s address on node %s", p.network(), network, p.node)
			targets = append(targets, probe.Target{What: what, Address: address, Probe: p.name})
		}
	}
	return targets
}

// operatorTargets lists the new public addresses that the operator must reach, in the IP family that it connects with.
func operatorTargets(probes []prober, ipv6 bool) (targets []probe.Target) {
	for _, p := range probes[:min(len(probes), 2*neighbours)] {
		if p.isNew {
			targets = append(targets, p.addresses(cephv1.NetworkPublic)...)
		}
	}
	return slices.DeleteFunc(targets, func(t probe.Target) bool { return t.Address.Addr().Is6() != ipv6 })
}
