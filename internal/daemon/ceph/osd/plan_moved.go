package osd

import (
	"maps"
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// renamedHosts finds the hosts of the CRUSH map that another node has replaced: every disk that is left of the host is
// in that node, which is new to the map and in the same place. CRUSH places data by the ids of buckets, so renaming
// the bucket moves nothing. Any other OSD that has moved has changed its failure domain, and its data must follow.
func (p *planner) renamedHosts(found map[string][]*OSD) map[string]string {
	isNewHost := func(o *OSD) bool {
		return o.volume == nil && o.Hostname != "" && p.crush.Bucket(o.Location.Name("host")) == nil
	}
	// Finding a bucket is slow, so this first look is only at the OSDs that have run and are down.
	if !slices.ContainsFunc(p.located, func(o *OSD) bool {
		return p.osds[o.UUID].Up == 0 && p.osds[o.UUID].UpFrom > 0 && isNewHost(o)
	}) {
		return nil
	}

	inMap, targets := p.crush.OSDLocations(), map[string][]string{}
	all := slices.Clone(p.located)
	for _, o := range p.settledByID {
		all = append(all, p.deployed(o.input.id, o.input.live))
	}
	for _, o := range all {
		buckets := inMap[o.ID].Buckets
		host := buckets["host"]
		movedUp := func(step crush.Step) bool { return step.Type != "host" && buckets[step.Type] != step.Name }
		switch {
		case host == "", len(found[o.UUID]) == 0 && p.osds[o.UUID].Up == 0:
		case isNewHost(o) && len(buckets) == len(o.Location) && !slices.ContainsFunc(o.Location, movedUp):
			targets[host] = append(targets[host], o.Location.Name("host"))
		default:
			targets[host] = append(targets[host], host)
		}
	}
	renamed, taken := map[string]string{}, map[string]bool{}
	for _, host := range slices.Sorted(maps.Keys(targets)) {
		if to := slices.Compact(targets[host]); len(to) == 1 && to[0] != host && !taken[to[0]] {
			renamed[host], taken[to[0]] = to[0], true
		}
	}
	return renamed
}

// reportAmbiguous explains why an OSD that is down does not follow its disk.
func (p *planner) reportAmbiguous(o ceph.OSD, found []*OSD) {
	if len(found) < 2 || o.Up == 1 {
		return
	}
	var nodes []string
	for _, at := range found {
		nodes = append(nodes, at.Hostname)
	}
	if nodes = slices.Compact(nodes); len(nodes) > 1 {
		p.Degrade("OSDOnSeveralNodes", "%s is down, and the last scans of the nodes %s all show its disk; if the disk was "+
			"moved, delete the Node that is gone, or change the annotation %s to scan again",
			o.Name(), status.List(nodes), cephv1.AnnotationRescanDevices)
	}
}
