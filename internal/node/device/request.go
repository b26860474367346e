package device

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

const (
	// EnvRequest is the environment variable that contains a Job's request, as JSON.
	EnvRequest = "ROOKERY_REQUEST"
	// ReportPrefix starts the line of a Job's log that contains its Report.
	ReportPrefix = "ROOKERY-REPORT "
	// PVCPrefix starts the path at which a pod has the block device of a PVC. The Role follows.
	PVCPrefix = "/dev/rookery-"
	// KeyFile contains the key of the pod's encrypted PVCs.
	KeyFile = "/rookery/luks/key"
)

// ScanRequest is the input of `rookery-node scan`.
type ScanRequest struct {
	// PVCs asks for the pod's own block volumes instead of the node's devices.
	PVCs bool `json:"pvcs,omitempty"`
	// Formats asks for LVM's volumes and for LUKS headers too. The pod's image must contain lvm.
	Formats bool `json:"formats,omitempty"`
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

// OSDs lists the UUIDs under which a node's devices have parts of the cluster that is being wiped.
func (r *WipeRequest) OSDs(devices []Device) []string {
	uuids := slices.Clone(r.Unfinished)
	for i := range devices {
		for _, p := range devices[i].Parts() {
			if p.FSID == r.FSID {
				uuids = append(uuids, p.UUID)
			}
		}
	}
	return uuids
}

// Covers reports whether a part belongs to the cluster that is being wiped. A part without an fsid, such as a raw
// metadata device, is recognised by the UUIDs that OSDs returns.
func (r *WipeRequest) Covers(p Part, uuids []string) bool {
	return p.FSID == r.FSID || (p.FSID == "" && slices.Contains(uuids, p.UUID))
}

// Report is what a Job found.
type Report struct {
	Devices []Device `json:"devices"`
	// Failures say why devices could not be formatted, by path.
	Failures map[string]string `json:"failures,omitempty"`
	// Untouched has the UUIDs of the OSDs that were refused before anything was written for them.
	Untouched []string `json:"untouched,omitempty"`
	// NoDeviceMapper is true if the node's kernel cannot run logical volumes or dm-crypt.
	NoDeviceMapper bool `json:"noDeviceMapper,omitempty"`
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
