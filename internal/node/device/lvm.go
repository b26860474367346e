package device

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Layout is an OSD's format on its devices. The values are ceph-volume's modes.
type Layout string

// The layouts.
const (
	// Raw is BlueStore directly on the devices or, on PVCs, inside LUKS.
	Raw Layout = "raw"
	// OnLVM is BlueStore on logical volumes that ceph-volume has tagged, and perhaps encrypted.
	OnLVM Layout = "lvm"
)

// The signatures of a physical volume and of a LUKS header.
const (
	SignatureLVM  = "LVM2_member"
	SignatureLUKS = "crypto_LUKS"
)

const (
	// ExtentSize is the unit of logical volumes' sizes in a new volume group.
	ExtentSize = 4 << 20
	// groupOverhead is more than LVM's metadata and alignment take on any disk.
	groupOverhead = 64 << 20
)

// LUKS is what the header of an encrypted device says without a key.
type LUKS struct {
	// UUID is the OSD's UUID if Rookery formatted the device.
	UUID string `json:"uuid"`
	// FSID and PVC are set once the OSD on a PVC is complete.
	FSID string `json:"fsid,omitempty"`
	PVC  string `json:"pvc,omitempty"`
}

// LVM is what a device is to LVM. One field is set.
type LVM struct {
	// Group is set on a physical volume.
	Group *VolumeGroup `json:"group,omitempty"`
	// Volume is set on an active logical volume.
	Volume *LogicalVolume `json:"volume,omitempty"`
}

// VolumeGroup is an LVM volume group.
type VolumeGroup struct {
	// Name is "" for a physical volume that Rookery created, if it was stopped before it created the group.
	Name string `json:"name,omitempty"`
	Size int64  `json:"size,omitempty"`
	// Disks has the paths of the group's physical volumes. A missing physical volume has the path "".
	Disks   []string        `json:"disks,omitempty"`
	Volumes []LogicalVolume `json:"volumes,omitempty"`
}

// LogicalVolume is an LVM logical volume.
type LogicalVolume struct {
	Group string `json:"group"`
	Name  string `json:"name"`
	Size  int64  `json:"size"`
	// OSD is nil unless the volume's tags name an OSD.
	OSD *Part `json:"osd,omitempty"`
}

// Path is the link that the volume has while it is active.
func (v *LogicalVolume) Path() string { return "/dev/" + v.Group + "/" + v.Name }

// Part is what one OSD has on a device.
type Part struct {
	Label
	// Role is known only for a logical volume.
	Role      Role   `json:"role,omitempty"`
	Layout    Layout `json:"layout"`
	Encrypted bool   `json:"encrypted,omitempty"`
	// HasMetadata is true on the data volume of an OSD whose database is on another device.
	HasMetadata bool `json:"hasMetadata,omitempty"`
	// Unfinished is true if the volume still has the tag that Rookery removes when it has formatted the OSD.
	Unfinished bool `json:"unfinished,omitempty"`
	// Size is known only for a logical volume.
	Size int64 `json:"size,omitempty"`
}

// Describe says why a device with this part is not blank.
func (p *Part) Describe() string {
	switch {
	case p.Complete && p.ID != "":
		return fmt.Sprintf("the device contains osd.%s of the Ceph cluster %s", p.ID, p.FSID)
	case p.FSID != "" && (p.Complete || p.Layout == OnLVM || p.Encrypted):
		return fmt.Sprintf("the device contains a part of the OSD %s of the Ceph cluster %s", p.UUID, p.FSID)
	case p.Encrypted:
		return "the device has the signature " + SignatureLUKS + "; wipe it to use it"
	default:
		return "the device contains a part of a Ceph OSD, or an OSD that was never finished; wipe it to use it"
	}
}

// cephGroupName matches the names that ceph-volume, in any release, gives to the volume groups that it creates.
var cephGroupName = regexp.MustCompile(`^ceph-([a-z]+-)*[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// Group returns the volume group that the device is a physical volume of, or nil.
func (d *Device) Group() *VolumeGroup { return cmp.Or(d.LVM, &LVM{}).Group }

// Volume returns the logical volume that the device is, or nil.
func (d *Device) Volume() *LogicalVolume { return cmp.Or(d.LVM, &LVM{}).Volume }

// CephGroup returns the device's volume group if the group was created for OSDs, contains nothing else, and has no
// other disk. Rookery creates and removes logical volumes only in such a group.
func (d *Device) CephGroup() *VolumeGroup {
	g := d.Group()
	if g == nil || len(g.Disks) > 1 || (g.Name != "" && !cephGroupName.MatchString(g.Name)) ||
		slices.ContainsFunc(g.Volumes, func(v LogicalVolume) bool { return v.OSD == nil }) {
		return nil
	}
	return g
}

// Capacity is the total size of the logical volumes that the device has room for.
func (d *Device) Capacity() int64 {
	if g := d.CephGroup(); g != nil && g.Name != "" {
		return g.Size
	}
	return max(0, d.Size-groupOverhead)
}

// Parts lists what OSDs have on the device, in any layout.
func (d *Device) Parts() (parts []Part) {
	switch v := d.Volume(); {
	case d.CephGroup() != nil:
		for _, v := range d.Group().Volumes {
			parts = append(parts, *v.OSD)
		}
	case v != nil && v.OSD != nil:
		parts = append(parts, *v.OSD)
	case d.Label != nil:
		parts = append(parts, Part{Label: *d.Label, Layout: Raw})
	case d.LUKS != nil:
		isExtra := strings.HasPrefix(d.Path, PVCPrefix) && d.Path != PVCPrefix+string(Data)
		label := Label{UUID: d.LUKS.UUID, FSID: d.LUKS.FSID, Complete: d.LUKS.FSID != "" && !isExtra}
		parts = append(parts, Part{Label: label, Layout: Raw, Encrypted: true})
	}
	return parts
}

// Has reports whether the device contains the data of the complete OSD with this UUID, in any layout.
func (d *Device) Has(uuid string) bool {
	return slices.ContainsFunc(d.Parts(), func(p Part) bool { return p.UUID == uuid && p.Complete })
}

// OtherUse says what uses the device besides its Parts, or "". Erasing the parts must not destroy anything else.
func (d *Device) OtherUse() string {
	rest := *d
	explain := func(signature string) {
		// The holders are the OSDs' own mappings. Removing a mapping fails while anything uses it.
		rest.Label, rest.Holders = nil, nil
		rest.Signatures = slices.DeleteFunc(slices.Clone(d.Signatures), func(s string) bool { return s == signature })
	}
	switch v := d.Volume(); {
	case d.CephGroup() != nil:
		explain(SignatureLVM)
	case v != nil && v.OSD != nil, d.Label == nil && d.LUKS != nil:
		explain(SignatureLUKS)
	case d.Label != nil:
		return d.UnsafeToWipe()
	}
	return rest.InUse()
}
