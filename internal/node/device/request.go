package device

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	// EnvRequest is the environment variable that contains a Job's request, as JSON.
	EnvRequest = "ROOKERY_REQUEST"
	// ReportPrefix starts the line of a Job's log that contains its Report.
	ReportPrefix = "ROOKERY-REPORT "
	// PVCPrefix starts the path at which a pod has the block device of a PVC. The Role follows.
	PVCPrefix = "/dev/rookery-"
)

// ScanRequest is the input of `rookery-node scan`.
type ScanRequest struct {
	// PVCs asks for the pod's own block volumes instead of the node's devices.
	PVCs bool `json:"pvcs,omitempty"`
	// Volumes maps the paths of the node's PersistentVolumes to their names.
	Volumes map[string]string `json:"volumes,omitempty"`
	// Files is a pattern for files to report, below the node's Folder.
	Folder string `json:"folder,omitempty"`
	Files  string `json:"files,omitempty"`
}

// FormatRequest is the input of `rookery-node format`.
type FormatRequest struct {
	ScanRequest
	FSID string  `json:"fsid"`
	OSDs []Order `json:"osds"`
}

// WipeRequest is the input of `rookery-node wipe`.
type WipeRequest struct {
	Method
	FSID string `json:"fsid"`
	// Unfinished has the UUIDs of the OSDs that the cluster was still formatting. Their labels may have no FSID.
	Unfinished []string `json:"unfinished,omitempty"`
	// Logs is the folder, in the data directory, with the cluster's logs and crash reports.
	Logs string `json:"logs"`
	// Volumes maps the paths of PersistentVolumes that must not be wiped to their names.
	Volumes map[string]string `json:"volumes,omitempty"`
}

// Method says how thoroughly a device is wiped. The zero value writes zeros over BlueStore's own metadata, once.
type Method struct {
	Complete bool  `json:"complete"`
	Random   bool  `json:"random"`
	Passes   int64 `json:"passes"`
}

// Covers reports whether a device belongs to the cluster that is being wiped.
func (r *WipeRequest) Covers(d *Device) bool {
	switch {
	case d.Label == nil || len(d.Holders) > 0:
		// A device with holders is one path of a multipath device, which is listed too.
		return false
	case d.Label.FSID == "":
		return slices.Contains(r.Unfinished, d.Label.UUID)
	default:
		return d.Label.FSID == r.FSID
	}
}

// Report is what a Job found.
type Report struct {
	Devices []Device `json:"devices"`
	// Failures say why devices could not be formatted, by path.
	Failures map[string]string `json:"failures,omitempty"`
	// Untouched has the UUIDs of the OSDs that were refused before anything was written for them.
	Untouched []string `json:"untouched,omitempty"`
	// Files has the contents of the requested files, by their paths on the node.
	Files map[string]string `json:"files,omitempty"`
}

// ParseReport finds the report in a Job's log.
func ParseReport(log []byte) (report Report, err error) {
	// Take the last report, because the output of other programs comes before the real one.
	at := bytes.LastIndex(append([]byte("\n"), log...), []byte("\n"+ReportPrefix))
	if at < 0 {
		return report, errors.New("its log has no report")
	}
	if err := json.NewDecoder(bytes.NewReader(log[at+len(ReportPrefix):])).Decode(&report); err != nil {
		return report, fmt.Errorf("its report cannot be read: %w", err)
	}
	return report, nil
}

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
