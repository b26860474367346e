package device

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Role is what an OSD stores on a device.
type Role string

// Every OSD has a Data device. The others are optional.
const (
	Data     Role = "data"
	Metadata Role = "metadata"
	WAL      Role = "wal"
)

// Order asks for one raw OSD. The operator has recorded the UUID, and registered it with Ceph under the ID.
type Order struct {
	UUID    string          `json:"uuid"`
	ID      int             `json:"id"`
	Devices map[Role]Target `json:"devices"`
}

// Target is a device to format, as the operator saw it. A PVC needs only the Path.
type Target struct {
	Path       string   `json:"path"`
	Size       int64    `json:"size,omitempty"`
	Identities []string `json:"identities,omitempty"`
	// Former is the UUID of a purged OSD of this cluster that may be wiped off the device first.
	Former string `json:"former,omitempty"`
}

// Refusal says why the OSD with this UUID may not be written to a device, or "" if it may. If it may and the device
// has a label, the device has to be wiped first. The UUID is empty for an OSD that has none yet.
func (t Target) Refusal(d *Device, fsid, uuid string) string {
	content := *d
	switch label := d.Label; {
	case label == nil:
	case label.UUID == uuid && !label.Complete && cmp.Or(label.FSID, fsid) == fsid:
		// An earlier attempt wrote this label. It identifies the device even if the node has restarted since.
		return d.UnsafeToWipe()
	case label.UUID == t.Former && label.UUID != uuid && label.FSID == fsid:
		content.Label = nil
	}
	unchanged := d.Size == t.Size && slices.Equal(d.Identities, t.Identities)
	if why := cmp.Or(d.Unsuitable(true, true), content.InUse()); why != "" {
		return why
	} else if !unchanged && !strings.HasPrefix(t.Path, PVCPrefix) {
		return "the device's size or identity has changed since it was scanned; the node will be scanned again"
	}
	return ""
}

// Done reports whether one of the devices contains the finished OSD.
func (o *Order) Done(fsid string, devices []Device) bool {
	want := Label{UUID: o.UUID, FSID: fsid, ID: strconv.Itoa(o.ID), Complete: true}
	return slices.ContainsFunc(devices, func(d Device) bool { return d.Label != nil && *d.Label == want })
}

// Check decides on an order that is not Done, given all of a node's or a pod's devices. It returns either the devices
// to wipe before mkfs, or the reasons to touch none of the order's devices, by path.
func (o *Order) Check(fsid string, devices []Device) (wipe []Device, refusals map[string]string) {
	refusals = map[string]string{}
	others := slices.Clone(devices)
	for _, target := range o.Devices {
		i := slices.IndexFunc(others, func(d Device) bool { return d.Path == target.Path })
		if i < 0 {
			refusals[target.Path] = "the device is gone; attach it again"
			continue
		}
		if why := target.Refusal(&others[i], fsid, o.UUID); why != "" {
			refusals[target.Path] = why
		} else if others[i].Label != nil {
			wipe = append(wipe, others[i])
		}
		others = slices.Delete(others, i, i+1)
	}
	for _, d := range others {
		// A device with holders is one path of a multipath device, and shows that device's label.
		if d.Label != nil && d.Label.UUID == o.UUID && len(d.Holders) == 0 {
			refusals[o.Devices[Data].Path] = fmt.Sprintf("a part of osd.%d is already on %s", o.ID, d.Path)
		}
	}
	if len(refusals) > 0 {
		return nil, refusals
	}
	return wipe, nil
}
