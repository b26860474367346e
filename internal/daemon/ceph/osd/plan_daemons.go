package osd

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/device"
)

// daemons describes every formatted OSD whose disk or Deployment is known, except those with a stopped UUID.
// An OSD keeps running when the spec stops selecting its device.
func (p *planner) daemons(
	view *View, stopped map[string]bool, st *cephv1.StorageStatus, r *status.Report,
) (daemons []workload.Daemon) {
	located := make(map[string]*OSD, len(p.located))
	daemons = make([]workload.Daemon, 0, len(view.OSDs.OSDs))
	planned := make(map[string]workload.Daemon, len(p.located))
	for _, o := range p.located {
		located[o.UUID] = o
	}
	var lost, neverStarted []string
	for _, o := range view.OSDs.OSDs {
		if known := p.settledByID[o.ID]; known != nil && !stopped[o.UUID] {
			daemons = append(daemons, known.daemon)
			continue
		}
		_, pending := p.next[o.UUID]
		switch at := located[o.UUID]; {
		case stopped[o.UUID]:
		case at != nil:
			planned[o.UUID] = workload.Daemon{
				Name: scope.OSDName(o.ID), Desired: p.desired(at, p.common), InCeph: workload.StateOf(o.Up == 1),
				New: o.UpFrom == 0, FailureDomain: p.domains[o.ID],
			}
			daemons = append(daemons, planned[o.UUID])
		case pending || o.Up == 1 || slices.ContainsFunc(p.volumes, func(v *volume) bool { return v.state.UUID == o.UUID }):
		case o.UpFrom > 0:
			lost = append(lost, o.Name())
		case !slices.Contains(o.State, "destroyed"):
			neverStarted = append(neverStarted, o.Name()+" ("+o.UUID+")")
		}
	}

	p.rememberSettled(located, planned)
	daemons = byFailureDomain(daemons)

	st.DeviceClasses, st.OSD.StoreType = nil, nil
	classes := sets.New[string]()
	for _, class := range p.classes {
		classes.Insert(class)
	}
	for _, class := range sets.List(classes.Delete("")) {
		st.DeviceClasses = append(st.DeviceClasses, cephv1.DeviceClass{Name: class})
	}
	if len(daemons) > 0 {
		st.OSD.StoreType = map[string]int{"bluestore": len(daemons)}
	}
	if p.searching {
		return daemons
	}
	if len(lost) > 0 {
		r.Degrade("OSDNotFound", "no storage node has the disk of %s; attach the disk, add its node to spec.storage, "+
			"or list the OSD in spec.storage.removals", status.List(lost))
	}
	if len(neverStarted) > 0 {
		r.Degrade("OSDUnfinished", "no disk or PVC is known for %s, which never started; list the UUID in "+
			"spec.storage.removals", status.List(neverStarted))
	}
	if len(daemons) == 0 && slices.ContainsFunc(p.nodes, func(n *node) bool { return n.selection.SelectsDevices() }) {
		r.Wait("NoOSDs", "no selected device can become an OSD; status.storage.nodes gives the reason for each")
	}
	return daemons
}

// byFailureDomain sorts daemons so that a rollout finishes one failure domain before it begins the next.
func byFailureDomain(daemons []workload.Daemon) []workload.Daemon {
	var domains []string
	next := map[string]int{}
	for _, d := range daemons {
		if next[d.FailureDomain]++; next[d.FailureDomain] == 1 {
			domains = append(domains, d.FailureDomain)
		}
	}
	start := 0
	for _, domain := range domains {
		next[domain], start = start, start+next[domain]
	}
	sorted := make([]workload.Daemon, len(daemons))
	for _, d := range daemons {
		sorted[next[d.FailureDomain]] = d
		next[d.FailureDomain]++
	}
	return sorted
}

// locateOSDs finds the place of each formatted OSD that Ceph knows, and what the spec says about the OSD.
func (p *planner) locateOSDs() {
	found := p.findOSDs()
	for _, o := range p.osds {
		if p.settledByID[o.ID] != nil {
			continue
		}
		at := p.locate(o, found[o.UUID])
		if at == nil || at.Phase != Formatted {
			continue
		}
		p.reportAmbiguous(o, found[o.UUID])
		if v := p.own[o.UUID]; v != nil && at.volume == nil {
			at.describeWanted(v)
		}
		if class := p.classes[o.ID]; p.c.Spec.Storage.AllowDeviceClassUpdate && class == at.settings.DeviceClass {
			at.Class = cmp.Or(class, at.Class)
		}
		p.located = append(p.located, at)
	}
	slices.SortFunc(p.located, func(a, b *OSD) int { return a.ID - b.ID })
	p.renamed = p.renamedHosts(found)
}

// findOSDs lists the places where each OSD is seen, by UUID. It skips the settled nodes.
func (p *planner) findOSDs() map[string][]*OSD {
	found := map[string][]*OSD{}
	for _, name := range slices.Sorted(maps.Keys(p.inventories)) {
		if p.settled[name] != nil {
			continue
		}
		n := p.node(name)
		p.inventories[name].eachOSD(func(d *device.Device, part device.Part, path string) {
			if part.FSID == p.c.FSID {
				found[part.UUID] = append(found[part.UUID], n.osd(d, part, path))
			}
		})
	}
	// A node's scan also sees the disk behind a local PVC.
	for _, v := range p.volumes {
		if v.state.UUID != "" {
			found[v.state.UUID] = []*OSD{p.volumeOSD(v)}
		}
	}
	return found
}

// eachOSD visits the complete OSDs, of any cluster, that a daemon can start from the node's devices.
func (inv *inventory) eachOSD(visit func(d *device.Device, part device.Part, path string)) {
	for i := range inv.Devices {
		d := &inv.Devices[i]
		// A logical volume is a device only while it is active, but its group always lists it.
		if group := d.Group(); group != nil && slices.Index(group.Disks, d.Path) == slices.IndexFunc(group.Disks, isPath) {
			for _, v := range group.Volumes {
				if v.OSD != nil && isOnNodeDisk(d, *v.OSD) {
					visit(d, *v.OSD, v.Path())
				}
			}
		} else if parts := d.Parts(); len(parts) == 1 && parts[0].Layout == device.Raw && isOnNodeDisk(d, parts[0]) {
			visit(d, parts[0], d.Path)
		}
	}
}

// osd describes an OSD that a scan has found on one of the node's devices, except for its id.
func (n *node) osd(d *device.Device, part device.Part, path string) *OSD {
	return &OSD{
		UUID: part.UUID, Phase: Formatted, Layout: part.Layout, Encrypted: part.Encrypted, path: path,
		Hostname: kube.Hostname(n.object), Location: n.location(), DeviceType: d.Class(),
	}
}

func isPath(path string) bool { return path != "" }

// locate chooses where an OSD runs, or returns nil. The choice is fixed in the OSD's Deployment, so that a renamed
// disk or a relabelled node restarts nothing and moves no data.
func (s *state) locate(o ceph.OSD, found []*OSD) (at *OSD) {
	if len(found) > 0 {
		at = found[0]
		at.ID, at.Class = o.ID, cmp.Or(s.classes[o.ID], at.DeviceType)
	}
	live := s.snap.DeploymentOf(scope.OSDName(o.ID))
	if (at != nil && at.volume != nil) || live == nil || live.Labels[LabelPVC] != "" {
		return at
	}
	// An OSD moves only with its disk: when exactly one node has the disk, and that is another node.
	own := s.deployed(o.ID, live)
	if own.UUID == o.UUID && own.Hostname != "" && (len(found) != 1 || at.Hostname == own.Hostname) {
		return own
	}
	return at
}
