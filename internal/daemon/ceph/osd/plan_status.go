package osd

import (
	"encoding/json"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/device"
)

func deviceStatus(d *device.Device, state cephv1.DeviceState) cephv1.DeviceStatus {
	st := cephv1.DeviceStatus{Name: d.Path, State: state}
	if state != cephv1.DeviceNotSelected {
		st.Model, st.Serial = d.Model, d.Serial
		namesSlot := func(link string) bool { return strings.HasPrefix(link, "/dev/disk/by-path/") }
		if i := slices.IndexFunc(d.Links, namesSlot); i >= 0 {
			st.Path = d.Links[i]
		}
	}
	return st
}

// lostDisks describes the disks that a node's OSDs were last seen on, unless a scan of any node still finds the OSD.
func (p *planner) lostDisks(inv *inventory) (lost []cephv1.DeviceStatus) {
	if inv == nil {
		return nil
	}
	for _, st := range inv.Lost {
		if o, registered := p.osds[st.UUID]; registered && !p.parts[st.UUID].Complete {
			st.OSD, st.Health = &o.ID, p.health[o.ID]
			st.Message = o.Name() + " was last seen on this disk, which is gone, empty or unreadable now"
			if slices.ContainsFunc(inv.Devices, func(d device.Device) bool { return d.Path == st.Name }) {
				// The disk that has this name now has its own entry.
				st.Name = "formerly " + st.Name
			}
			lost = append(lost, st)
		}
	}
	return lost
}

// summariseNodes reports the nodes that are not done.
func (p *planner) summariseNodes() {
	if s := &p.c.Spec.Storage; s.UseAllNodes && len(s.Nodes) > 0 {
		p.Degrade("NodeListNotUsed", "spec.storage.nodes is not used while useAllNodes is true")
	}
	busy := map[cephv1.NodeState][]string{}
	for i, st := range p.nodeStatus {
		switch st.State {
		case cephv1.NodeScanning, cephv1.NodePreparing:
			busy[st.State], p.searching = append(busy[st.State], st.Name), true
		case cephv1.NodeFailed:
			p.Add(p.c.DaemonDownLevel(), "NodeFailed", "node %s gets no new OSDs, because %s", st.Name, st.Message)
		case cephv1.NodeNotFound, cephv1.NodeSkipped:
			if p.nodes[i].listed {
				p.Degrade("NodeNotUsed", "node %s of spec.storage.nodes gets no new OSDs: %s", st.Name, st.Message)
			}
		case cephv1.NodeScanned:
		}
	}
	if names := busy[cephv1.NodePreparing]; len(names) > 0 {
		p.Wait("PreparingOSDs", "preparing OSDs on %s", status.List(names))
	}
	if names := busy[cephv1.NodeScanning]; len(names) > 0 {
		p.Wait("ScanningDisks", "looking for disks on %s", status.List(names))
	}
}

// With the longest conditions, this keeps the whole status under 256 KiB.
const maxDeviceBytes = 160 << 10

// truncateStatus leaves the nodes' devices and the PVCs out of a status that would be too long.
func (p *planner) truncateStatus() {
	all := append([]cephv1.NodeStatus{{Devices: p.volumeStatus}}, p.nodeStatus...)
	truncateDevices(all, func(uuid string) bool { return p.hasQuorum() && p.osds[uuid].Up == 0 })
	p.volumeStatus = all[0].Devices
	copy(p.nodeStatus, all[1:])
	if note := all[0].Message; note != "" {
		p.volumeStatus = append(p.volumeStatus,
			cephv1.DeviceStatus{Name: "(other PVCs)", State: cephv1.DeviceNotSelected, Message: note})
	}
}

// truncateDevices starts with the devices that need no attention, and works from the last node backwards.
func truncateDevices(nodes []cephv1.NodeStatus, isDown func(uuid string) bool) {
	size := func(d *cephv1.DeviceStatus) int {
		text, _ := json.Marshal(d) //nolint:errchkjson // a plain struct
		return len(text) + 1
	}
	excess := -maxDeviceBytes
	for _, n := range nodes {
		for i := range n.Devices {
			excess += size(&n.Devices[i])
		}
	}
	urgency := func(d *cephv1.DeviceStatus) cephv1.DeviceState {
		if d.State == cephv1.DeviceOSD && (d.Failing() || isDown(d.UUID)) {
			return cephv1.DeviceFailed
		}
		return d.State
	}
	omitted := map[int]int{}
	for _, state := range []cephv1.DeviceState{
		cephv1.DeviceNotSelected, cephv1.DeviceOSD, cephv1.DeviceMetadata, cephv1.DevicePending,
		cephv1.DeviceRefused, cephv1.DeviceNotFound, cephv1.DeviceFailed,
	} {
		for i := len(nodes) - 1; i >= 0 && excess > 0; i-- {
			nodes[i].Devices = slices.DeleteFunc(nodes[i].Devices, func(d cephv1.DeviceStatus) bool {
				omit := excess > 0 && urgency(&d) == state
				if omit {
					excess -= size(&d)
					omitted[i]++
				}
				return omit
			})
		}
	}
	for i, count := range omitted {
		note := status.Count(count, "device") + " left out for space"
		nodes[i].Message = strings.TrimPrefix(nodes[i].Message+"; "+note, "; ")
	}
}
