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

// Roles lists the roles, with Data first.
func Roles() []Role { return []Role{Data, Metadata, WAL} }

// MappingName is Rook's name for the dm-crypt mapping of an encrypted PVC.
func MappingName(pvc string, role Role) string {
	return pvc + "-" + map[Role]string{Data: "block", Metadata: "db", WAL: "wal"}[role] + "-dmcrypt"
}

// Order asks for one OSD, whose UUID the operator has recorded.
type Order struct {
	UUID string `json:"uuid"`
	// ID is the id under which the operator has registered a Raw OSD. ceph-volume registers an OSD on LVM itself.
	ID int `json:"id"`
	// Registered is true if an earlier attempt has registered the OSD on LVM.
	Registered bool `json:"registered,omitempty"`
	// Layout is Raw if it is empty.
	Layout    Layout `json:"layout,omitempty"`
	Encrypted bool   `json:"encrypted,omitempty"`
	// Class is the device class of an OSD on LVM.
	Class   string          `json:"class,omitempty"`
	Devices map[Role]Target `json:"devices"`
}

// Target is a device to format, as the operator saw it. A PVC has no Size and no Identities.
type Target struct {
	Path       string   `json:"path"`
	Size       int64    `json:"size,omitempty"`
	Identities []string `json:"identities,omitempty"`
	// PVC is the name of an encrypted PVC.
	PVC string `json:"pvc,omitempty"`
	// VolumeSize is the size of the logical volume to create on the device. If it is 0, the OSD gets the whole device.
	VolumeSize int64 `json:"volumeSize,omitempty"`
	// Former has the UUIDs of the OSDs whose parts may be erased from the device first.
	Former []string `json:"former,omitempty"`
	// Unfinished has those of Former that may be erased only because they were never finished.
	Unfinished []string `json:"unfinished,omitempty"`
	// OtherClusters is true if those OSDs may belong to other clusters.
	OtherClusters bool `json:"otherClusters,omitempty"`
}

// Erases reports whether a part on the target is erased before the OSD with this UUID is formatted.
func (t Target) Erases(p Part, fsid, uuid string) bool {
	ours := cmp.Or(p.FSID, fsid) == fsid
	if p.UUID == uuid {
		return !p.Complete && ours
	}
	return slices.Contains(t.Former, p.UUID) && (ours || t.OtherClusters)
}

// Refusal says why the OSD with this UUID may not be written to a device, or "" if it may. The UUID is empty for an
// OSD that has none yet.
func (t Target) Refusal(d *Device, fsid, uuid string) string {
	if why := d.Unsuitable(true, true); why != "" {
		return why
	}
	unchanged := (d.Size == t.Size && slices.Equal(d.Identities, t.Identities)) || strings.HasPrefix(t.Path, PVCPrefix)
	for _, p := range d.Parts() {
		shares := t.VolumeSize > 0 && d.CephGroup() != nil && p.FSID == fsid && p.UUID != uuid
		if !shares && !t.Erases(p, fsid, uuid) {
			return p.Describe()
		}
		// An earlier attempt wrote this part. It identifies the device even if the node has restarted since.
		unchanged = unchanged || p.UUID == uuid
	}
	if why := d.OtherUse(); why != "" || unchanged {
		return why
	}
	return "the device's size or identity has changed since it was scanned; the node will be scanned again"
}

// Done reports whether one of the devices contains the finished OSD.
func (o *Order) Done(fsid string, devices []Device) bool {
	finished := func(p Part) bool {
		// Only a BlueStore label has an id that the operator knows in advance.
		sameID := p.ID == strconv.Itoa(o.ID) || p.Layout == OnLVM || p.Encrypted
		return p.Complete && p.UUID == o.UUID && p.FSID == fsid && sameID
	}
	return slices.ContainsFunc(devices, func(d Device) bool { return slices.ContainsFunc(d.Parts(), finished) })
}

// Check decides on an order that is not Done, given all of a node's or a pod's devices. It returns either the order's
// devices, or the reasons to touch none of them, by path.
func (o *Order) Check(fsid string, devices []Device) (found map[Role]*Device, refusals map[string]string) {
	found, refusals = map[Role]*Device{}, map[string]string{}
	used := map[string]bool{}
	for role, target := range o.Devices {
		i := slices.IndexFunc(devices, func(d Device) bool { return d.Path == target.Path })
		if i < 0 {
			refusals[target.Path] = "the device is gone; attach it again"
		} else if why := target.Refusal(&devices[i], fsid, o.UUID); why != "" {
			refusals[target.Path] = why
		} else if uuid := firstComplete(target.Unfinished, devices); uuid != "" {
			refusals[target.Path] = "the OSD " + uuid + " was finished after the scan; the node will be scanned again"
		} else {
			found[role] = &devices[i]
		}
		used[target.Path] = true
	}
	for i := range devices {
		d := &devices[i]
		isOwn := func(p Part) bool { return p.UUID == o.UUID }
		if !used[d.Path] && !d.MirrorsHolder() && slices.ContainsFunc(d.Parts(), isOwn) {
			refusals[o.Devices[Data].Path] = fmt.Sprintf("a part of the OSD %s is already on %s", o.UUID, d.Path)
		}
	}
	if len(refusals) > 0 {
		return nil, refusals
	}
	return found, nil
}

// firstComplete returns the first UUID whose complete OSD is on one of the devices, or "".
func firstComplete(uuids []string, devices []Device) string {
	for _, uuid := range uuids {
		if slices.ContainsFunc(devices, func(d Device) bool { return d.Has(uuid) }) {
			return uuid
		}
	}
	return ""
}

// MirrorsHolder reports whether the device is one path of a multipath device, and so shows that device's label.
func (d *Device) MirrorsHolder() bool { return d.Label != nil && d.LVM == nil && len(d.Holders) > 0 }
