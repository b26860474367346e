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

// With the longest conditions, these limits keep the whole status of 1,000 nodes under 256 KiB.
const (
	maxStorageBytes = 160 << 10
	// maxMessageBytes is the part of maxStorageBytes that the nodes' messages may take.
	maxMessageBytes = 48 << 10
	// nodeBytes is what a node takes without its name, message and devices.
	nodeBytes = 80
)

// truncateStatus leaves the nodes' devices and the PVCs out of a status that would be too long.
func (p *planner) truncateStatus() {
	all := append([]cephv1.NodeStatus{{Devices: p.volumeStatus}}, p.nodeStatus...)
	isDown := func(d *cephv1.DeviceStatus) bool {
		return p.hasQuorum() && (d.OSD == nil || p.settledByID[*d.OSD] == nil) && p.osds[d.UUID].Up == 0
	}
	truncateDevices(all, isDown, p.memory)
	p.volumeStatus = all[0].Devices
	copy(p.nodeStatus, all[1:])
	if note := all[0].Message; note != "" {
		p.volumeStatus = append(p.volumeStatus,
			cephv1.DeviceStatus{Name: "(other PVCs)", State: cephv1.DeviceNotSelected, Message: note})
	}
}

// truncateDevices keeps the devices that need attention first, and works from the first node onwards.
func truncateDevices(nodes []cephv1.NodeStatus, isDown func(*cephv1.DeviceStatus) bool, memory *Memory) {
	byUrgency, room, messages := map[cephv1.DeviceState][]*cephv1.DeviceStatus{}, maxStorageBytes, 0
	for i := range nodes {
		n := &nodes[i]
		if messages += len(n.Message); messages > maxMessageBytes {
			n.Message = ""
		}
		room -= nodeBytes + len(n.Name) + len(n.Message)
		for j := range slices.Backward(n.Devices) {
			d := &n.Devices[j]
			urgency := d.State
			if d.State == cephv1.DeviceOSD && (d.Failing() || isDown(d)) {
				urgency = cephv1.DeviceFailed
			}
			byUrgency[urgency] = append(byUrgency[urgency], d)
		}
	}
	kept := map[*cephv1.DeviceStatus]bool{}
	for _, state := range []cephv1.DeviceState{
		cephv1.DeviceFailed, cephv1.DeviceNotFound, cephv1.DeviceRefused, cephv1.DevicePending,
		cephv1.DeviceMetadata, cephv1.DeviceOSD, cephv1.DeviceNotSelected,
	} {
		for i := 0; i < len(byUrgency[state]) && room >= 0; i++ {
			d := byUrgency[state][i]
			room -= memory.statusSizes.Get(d, struct{}{}, func() int {
				text, _ := json.Marshal(d) // a plain struct
				return len(text) + 1
			})
			kept[d] = room >= 0
		}
	}
	for i := 0; i < len(nodes) && room < 0; i++ {
		n, all := &nodes[i], nodes[i].Devices
		n.Devices = nil
		for j := range all {
			if kept[&all[j]] {
				n.Devices = append(n.Devices, all[j])
			}
		}
		if omitted := len(all) - len(n.Devices); omitted > 0 {
			n.Message = strings.TrimPrefix(n.Message+"; "+status.Count(omitted, "device")+" left out for space", "; ")
		}
	}
}
