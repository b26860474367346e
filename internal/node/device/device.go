// Package device describes block devices, and has the rules that say which may be formatted or wiped.
// The operator and rookery-node both apply these rules. The package does no I/O.
package device

import (
	"fmt"
	"slices"
	"strings"
)

// SerialPrefix starts an identity that comes from a serial number, and so stays the same after a reboot.
const SerialPrefix = "serial:"

// Device is what a scan found out about a block device.
type Device struct {
	Path       string   `json:"path"`
	KernelName string   `json:"kernelName"`
	Links      []string `json:"links,omitempty"`
	Type       string   `json:"type"`
	Size       int64    `json:"size"`
	Rotational bool     `json:"rotational,omitempty"`
	ReadOnly   bool     `json:"readOnly,omitempty"`
	// Identities name the disk. Two devices that share an identity, on any nodes, are the same disk.
	Identities []string `json:"identities,omitempty"`
	Partitions []string `json:"partitions,omitempty"`
	Holders    []string `json:"holders,omitempty"`
	// Signatures are those that wipefs finds, except the signature of Label.
	Signatures []string `json:"signatures,omitempty"`
	Label      *Label   `json:"label,omitempty"`
	// UsedBy names what uses the device through Kubernetes.
	UsedBy string `json:"claimedBy,omitempty"`
	// Error says why the device cannot be read, or cannot be opened exclusively.
	Error string `json:"error,omitempty"`
}

// HasPath reports whether a path under /dev leads to the device.
func (d *Device) HasPath(path string) bool { return d.Path == path || slices.Contains(d.Links, path) }

// Contains reports whether the device has the complete OSD with this UUID.
func (d *Device) Contains(uuid string) bool {
	return d.Label != nil && d.Label.UUID == uuid && d.Label.Complete
}

// Class is hdd, nvme or ssd.
func (d *Device) Class() string {
	switch {
	case d.Rotational:
		return "hdd"
	case strings.HasPrefix(d.KernelName, "nvme"):
		return "nvme"
	default:
		return "ssd"
	}
}

// Unsuitable says why a device of this type is not used, or "" if it may be used.
func (d *Device) Unsuitable(allowLoop, named bool) string {
	switch d.Type {
	case "disk", "part", "mpath":
	case "loop":
		if !allowLoop {
			return "the device is a loop device; set ROOK_CEPH_ALLOW_LOOP_DEVICES to use it"
		}
	case "lvm", "raid", "zvol":
		if !named {
			return fmt.Sprintf("a device of type %s is used only if it is named under devices", d.Type)
		}
	case "virtual":
		return "the device is backed by memory or by network storage"
	default:
		return fmt.Sprintf("devices of type %s are not supported", d.Type)
	}
	return ""
}

// InUse says why a device is not blank, or "" if it is blank. A scan does not read virtual devices
// and CD drives, so check Unsuitable too.
func (d *Device) InUse() string {
	switch {
	case d.Label != nil && d.Label.Complete:
		return fmt.Sprintf("the device contains osd.%s of the Ceph cluster %s", d.Label.ID, d.Label.FSID)
	case d.Label != nil:
		return "the device contains a part of a Ceph OSD, or an OSD that was never finished; wipe it to use it"
	case d.UsedBy != "":
		return "the device is used by " + d.UsedBy
	case len(d.Partitions) > 0:
		return "the device has the partitions " + strings.Join(d.Partitions, ", ")
	case len(d.Holders) > 0:
		return "the device is used by " + strings.Join(d.Holders, ", ")
	case len(d.Signatures) > 0:
		return "the device has the signature " + strings.Join(d.Signatures, ", ") + "; wipe it to use it"
	case d.ReadOnly:
		return "the device is read-only"
	case d.Error != "":
		return "the device cannot be opened exclusively and read: " + d.Error
	default:
		return ""
	}
}

// UnsafeToWipe says why wiping a device could destroy more than the OSD in its label, or "" if it could not.
// The caller checks whose OSD that is.
func (d *Device) UnsafeToWipe() string {
	if d.Label == nil {
		return "the device has no BlueStore label"
	}
	// The kernel sometimes finds Atari partitions in an OSD's data. A real partition table has another signature.
	other := *d
	other.Label, other.Partitions = nil, nil
	other.Signatures = slices.DeleteFunc(slices.Clone(d.Signatures), func(s string) bool { return s == "atari" })
	if len(other.Signatures) > 0 {
		return "the device has the signature " + strings.Join(other.Signatures, ", ") +
			" besides its BlueStore label; remove whichever of the two is out of date"
	}
	return other.InUse()
}

// NodesByIdentity lists the nodes that report each identity.
type NodesByIdentity map[string][]string

// Add notes a node's devices.
func (s NodesByIdentity) Add(node string, devices []Device) {
	for _, d := range devices {
		for _, identity := range d.Identities {
			s[identity] = append(s[identity], node)
		}
	}
}

// Shared says where else d, an element of a node's devices, is seen, or "" if nowhere.
func (s NodesByIdentity) Shared(d *Device, node string, devices []Device) string {
	var others []string
	for _, identity := range d.Identities {
		others = append(others, s[identity]...)
	}
	others = slices.DeleteFunc(others, func(other string) bool { return other == node })
	if len(others) > 0 {
		slices.Sort(others)
		nodes := strings.Join(slices.Compact(others), ", ")
		return "the same disk is seen from node " + nodes + "; attach it to one node only"
	}
	// The paths of a multipath device have a clientKey, so InUse has refused them already.
	sameDisk := func(identity string) bool { return slices.Contains(d.Identities, identity) }
	for i := range devices {
		if other := &devices[i]; other != d && slices.ContainsFunc(other.Identities, sameDisk) {
			return "the same disk is also " + other.Path + "; set up multipath for it"
		}
	}
	return ""
}
