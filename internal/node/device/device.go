// Package device describes block devices, and has the rules that say which may be formatted or wiped.
// The operator and rookery-node both apply these rules. The package does no I/O.
package device

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

const (
	// SerialPrefix starts an identity that stays the same after a reboot. Most come from a serial number.
	SerialPrefix = "serial:"
	// MappingPrefix starts the identity of a device-mapper device whose disks have no serial numbers.
	MappingPrefix = SerialPrefix + "dm."
	// TypePath is the type of one path of a multipath device, and of that path's partitions.
	TypePath = "path"
)

// Device is what a scan found out about a block device.
type Device struct {
	Path       string   `json:"path"`
	KernelName string   `json:"kernelName"`
	Links      []string `json:"links,omitempty"`
	Type       string   `json:"type"`
	Size       int64    `json:"size"`
	Rotational bool     `json:"rotational,omitempty"`
	ReadOnly   bool     `json:"readOnly,omitempty"`
	// NVMe is true for a device-mapper device on NVMe disks.
	NVMe bool `json:"nvme,omitempty"`
	// Model and Serial are as printed on the disk that the device is, or is a part of.
	Model  string `json:"model,omitempty"`
	Serial string `json:"serial,omitempty"`
	// Identities name the disk. Two devices of a node that share an identity are the same disk. See also Global.
	Identities []string `json:"identities,omitempty"`
	Partitions []string `json:"partitions,omitempty"`
	Holders    []string `json:"holders,omitempty"`
	// Signatures are those that wipefs finds, except the signature of Label.
	Signatures []string `json:"signatures,omitempty"`
	Label      *Label   `json:"label,omitempty"`
	LUKS       *LUKS    `json:"luks,omitempty"`
	LVM        *LVM     `json:"lvm,omitempty"`
	// UsedBy names what uses the device through Kubernetes.
	UsedBy string `json:"claimedBy,omitempty"`
	// Error says why the device cannot be read, or cannot be opened exclusively.
	Error string `json:"error,omitempty"`
}

// HasPath reports whether a path under /dev leads to the device.
func (d *Device) HasPath(path string) bool { return d.Path == path || slices.Contains(d.Links, path) }

// Class is hdd, nvme or ssd.
func (d *Device) Class() string {
	switch {
	case d.Rotational:
		return "hdd"
	case d.NVMe, strings.HasPrefix(d.KernelName, "nvme"):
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
	case TypePath:
		return "the device is one path of a multipath device; use that device under /dev/mapper instead"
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

// Global reports whether devices of different nodes that share an identity are the same disk.
func Global(identity string) bool {
	// For a namespace without an id, Linux makes up nvme.VENDOR-SERIAL-MODEL-NAMESPACE, in hexadecimal.
	if madeUp, ok := strings.CutPrefix(identity, SerialPrefix+"nvme."); ok {
		_, rest, _ := strings.Cut(madeUp, "-")
		encoded, _, _ := strings.Cut(rest, "-")
		serial, _ := hex.DecodeString(encoded)
		// Placeholders such as nvme_card or "VMware NVME_0000" have few different digits, or count up.
		digits := slices.DeleteFunc(slices.Sorted(slices.Values(serial)), func(c byte) bool { return c < '0' || c > '9' })
		return len(digits) >= 6 && len(slices.Compact(digits)) >= 4 && !strings.Contains(string(serial), "123456")
	}
	// Clones of a virtual machine have logical volumes with the same UUIDs.
	return !strings.HasPrefix(identity, MappingPrefix)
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
		if Global(identity) {
			others = append(others, s[identity]...)
		}
	}
	others = slices.DeleteFunc(others, func(other string) bool { return other == node })
	if len(others) > 0 {
		slices.Sort(others)
		nodes := strings.Join(slices.Compact(others), ", ")
		return "the same disk is seen from node " + nodes + "; attach it to one node only"
	}
	sameDisk := func(identity string) bool { return slices.Contains(d.Identities, identity) }
	for i := range devices {
		other := &devices[i]
		ownPath := other.Type == TypePath && strings.HasPrefix(d.KernelName, "dm-")
		if other != d && !ownPath && slices.ContainsFunc(other.Identities, sameDisk) {
			return "the same disk is also " + other.Path + "; set up multipath for it"
		}
	}
	return ""
}
