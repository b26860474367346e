// Package disks finds a node's block devices, and says which are free. Both storage systems choose from what it reports.
package disks

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ReportPrefix starts the line of a Job's log that holds its Report.
const ReportPrefix = "ROOKERY-REPORT "

// Device is what blockdev.py says of a block device.
type Device struct {
	Path       string   `json:"path"`
	KernelName string   `json:"kernelName"`
	Links      []string `json:"links,omitempty"`
	Type       string   `json:"type"`
	Size       int64    `json:"size"`
	Rotational bool     `json:"rotational,omitempty"`
	ReadOnly   bool     `json:"readOnly,omitempty"`
	// Identities are shared by all views of one disk, on any node.
	Identities []string `json:"identities,omitempty"`
	Partitions []string `json:"partitions,omitempty"`
	Holders    []string `json:"holders,omitempty"`
	Signatures []string `json:"signatures,omitempty"`
	Label      *Label   `json:"label,omitempty"`
	ClaimedBy  string   `json:"claimedBy,omitempty"`
	Error      string   `json:"error,omitempty"`
}

// Label is a BlueStore label.
type Label struct {
	UUID string `json:"uuid"`
	FSID string `json:"fsid"`
	ID   string `json:"id"`
	// Complete is false for a half-formatted OSD, and for an OSD's extra devices.
	Complete bool `json:"complete"`
}

// Report is what a Job found.
type Report struct {
	Devices []Device `json:"devices"`
	// Failures say why devices could not be formatted, by path.
	Failures map[string]string `json:"failures,omitempty"`
	// Files has the contents of those that were asked for, by their paths on the node.
	Files map[string]string `json:"files,omitempty"`
}

// ParseReport finds the report in a Job's log.
func ParseReport(log []byte) (report Report, err error) {
	// The last, as the tools' own output comes before it.
	at := bytes.LastIndex(append([]byte("\n"), log...), []byte("\n"+ReportPrefix))
	if at < 0 {
		return report, errors.New("its log has no report")
	}
	if err := json.NewDecoder(bytes.NewReader(log[at+len(ReportPrefix):])).Decode(&report); err != nil {
		return report, fmt.Errorf("its report cannot be read: %w", err)
	}
	return report, nil
}

// HasPath reports whether a path under /dev leads to the device.
func (d *Device) HasPath(path string) bool { return d.Path == path || slices.Contains(d.Links, path) }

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

// Unsuitable says why a device of this type is not used, or "" if it may be.
func (d *Device) Unsuitable(allowLoop, named bool) string {
	switch d.Type {
	case "disk", "part", "mpath":
	case "loop":
		if !allowLoop {
			return "it is a loop device; set ROOK_CEPH_ALLOW_LOOP_DEVICES to use it"
		}
	case "lvm", "raid", "zvol":
		if !named {
			return fmt.Sprintf("a device of type %s is used only if it is named under devices", d.Type)
		}
	case "virtual":
		return "it is backed by memory or by network storage"
	default:
		return fmt.Sprintf("devices of type %s are not supported", d.Type)
	}
	return ""
}

// InUse says why a device is not blank, or "" if it is.
func (d *Device) InUse() string {
	switch {
	case d.Label != nil && d.Label.Complete:
		return fmt.Sprintf("it holds osd.%s of the Ceph cluster %s", d.Label.ID, d.Label.FSID)
	case d.Label != nil:
		return "it holds a part of a Ceph OSD, or one that was never finished; wipe it to use it"
	case d.ClaimedBy != "":
		return "it is behind " + d.ClaimedBy
	case len(d.Partitions) > 0:
		return "it has the partitions " + strings.Join(d.Partitions, ", ")
	case len(d.Holders) > 0:
		return "it is held by " + strings.Join(d.Holders, ", ")
	case len(d.Signatures) > 0:
		return "it has the signature " + strings.Join(d.Signatures, ", ") + "; wipe it to use it"
	case d.ReadOnly:
		return "it is read-only"
	case d.Error != "":
		return "it cannot be opened exclusively and read: " + d.Error
	default:
		return ""
	}
}

// Sightings lists the nodes that report each identity.
type Sightings map[string][]string

// Add notes a node's devices.
func (s Sightings) Add(node string, devices []Device) {
	for _, d := range devices {
		for _, identity := range d.Identities {
			s[identity] = append(s[identity], node)
		}
	}
}

// Shared says where else one of a node's devices is seen, or "" if nowhere.
func (s Sightings) Shared(d *Device, node string, devices []Device) string {
	var others []string
	for _, identity := range d.Identities {
		others = append(others, s[identity]...)
	}
	others = slices.DeleteFunc(others, func(other string) bool { return other == node })
	if len(others) > 0 {
		slices.Sort(others)
		return "the same disk is seen from node " + strings.Join(slices.Compact(others), ", ") + "; attach it to one node only"
	}
	for i := range devices {
		// The paths of a multipath device have it as their holder, and do not get this far.
		if twin := &devices[i]; twin != d && slices.ContainsFunc(twin.Identities, func(id string) bool { return slices.Contains(d.Identities, id) }) {
			return "the same disk is also " + twin.Path + "; set up multipath for it"
		}
	}
	return ""
}
