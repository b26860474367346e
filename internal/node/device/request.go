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
