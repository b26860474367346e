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
	located, common := make(map[string]*OSD, len(p.located)), p.commonInput()
	daemons = make([]workload.Daemon, 0, len(p.located))
	for _, o := range p.located {
		located[o.UUID] = o
	}
	var lost, neverStarted []string
	for _, o := range view.OSDs.OSDs {
		_, pending := p.next[o.UUID]
		switch at := located[o.UUID]; {
		case stopped[o.UUID]:
		case at != nil:
			daemons = append(daemons, workload.Daemon{
				Name: scope.OSDName(o.ID), Desired: p.desired(at, common), InCeph: workload.StateOf(o.Up == 1),
				New: o.UpFrom == 0, FailureDomain: view.Domains[o.ID],
			})
		case pending || o.Up == 1 || slices.ContainsFunc(p.volumes, func(v *volume) bool { return v.state.UUID == o.UUID }):
		case o.UpFrom > 0:
			lost = append(lost, o.Name())
		case !slices.Contains(o.State, "destroyed"):
			neverStarted = append(neverStarted, o.Name()+" ("+o.UUID+")")
		}
	}

	// A rollout finishes one failure domain before it begins the next.
	first := map[string]int{}
	for i, d := range slices.Backward(daemons) {
		first[d.FailureDomain] = i
	}
	domains := make([][]workload.Daemon, len(daemons))
	for _, d := range daemons {
		domains[first[d.FailureDomain]] = append(domains[first[d.FailureDomain]], d)
	}
	daemons = slices.Concat(domains...)

	st.DeviceClasses, st.OSD.StoreType = nil, nil
	for _, class := range sets.List(sets.New(slices.Collect(maps.Values(p.classes))...)) {
		if class != "" {
			st.DeviceClasses = append(st.DeviceClasses, cephv1.DeviceClass{Name: class})
		}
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

// locateOSDs finds the place of each formatted OSD that Ceph knows, and what the spec says about the OSD.
func (p *planner) locateOSDs() {
	found := p.findOSDs()
	for _, o := range p.osds {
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

// findOSDs lists the places where each OSD is seen, by UUID.
func (s *state) findOSDs() map[string][]*OSD {
	found := make(map[string][]*OSD, len(s.osds))
	for _, name := range slices.Sorted(maps.Keys(s.inventories)) {
		n := s.node(name)
		s.inventories[name].eachOSD(func(d *device.Device, part device.Part, path string) {
			if part.FSID == s.c.FSID {
				found[part.UUID] = append(found[part.UUID], n.osd(d, part, path))
			}
		})
	}
	// A node's scan also sees the disk behind a local PVC.
	for _, v := range s.volumes {
		if v.state.UUID != "" {
			found[v.state.UUID] = []*OSD{s.volumeOSD(v)}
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
