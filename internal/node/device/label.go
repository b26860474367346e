package device

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// LabelSize is the size of the block that contains a BlueStore label.
const LabelSize = 4096

const labelMagic = "bluestore block device\n"

// Label has the parts of a BlueStore label that are not secret.
type Label struct {
	UUID string `json:"uuid"`
	// FSID and ID are empty on metadata and WAL devices, and until mkfs has nearly finished.
	FSID string `json:"fsid"`
	ID   string `json:"id"`
	// Complete is false for a half-formatted OSD, and for an OSD's metadata and WAL devices.
	Complete bool `json:"complete"`
}

// LabelOffsets lists where a device of this size can have a label. Ceph 19 and later write spare labels after the
// first one.
func LabelOffsets(size int64) []int64 {
	offsets := []int64{0, 1 << 30, 10 << 30, 100 << 30, 1000 << 30}
	return slices.DeleteFunc(offsets, func(offset int64) bool { return offset+LabelSize > size })
}

// FindLabel takes the blocks at LabelOffsets, and returns the label that describes the device, if any, and the
// index of its block.
//
// That is the first label, unless a spare label of the same OSD is incomplete. mkfs updates the labels one after
// another. If it is killed in between, the OSD fails fsck and may refuse to start, so it counts as unfinished.
// An OSD that has run is complete, even if a spare label is stale or damaged.
func FindLabel(blocks [][]byte) (first *Label, index int, err error) {
	for i, block := range blocks {
		label, checkSpares, err := parseLabel(block)
		switch {
		case first == nil && err != nil:
			return nil, 0, err
		case label == nil || (first != nil && label.UUID != first.UUID):
		case !label.Complete || !checkSpares:
			return label, i, nil
		case first == nil:
			first, index = label, i
		}
	}
	return first, index, nil
}

// parseLabel decodes Ceph's bluestore_bdev_label_t. The label is nil if the block has none. checkSpares is false if
// the OSD has run, or if the OSD has no spare labels and stores users' data at their offsets.
func parseLabel(block []byte) (label *Label, checkSpares bool, err error) {
	if !bytes.HasPrefix(block, []byte(labelMagic)) {
		return nil, false, nil
	}
	d := decoder{rest: block[len(labelMagic):]}
	d.take(37 + 6) // the UUID as a line of text, and the encoding's header
	id := d.take(16)
	d.take(8 + 8) // the size and the creation time
	role := d.text()
	meta := map[string]string{}
	for left := d.number(); left > 0 && !d.truncated; left-- {
		key := d.text()
		meta[key] = d.text()
	}
	if d.truncated {
		return nil, false, errors.New("the BlueStore label is damaged")
	}
	// mkfs does not write this key. The OSD does, when it gets its first OSD map.
	_, hasRun := meta["require_osd_release"]
	return &Label{
		UUID:     fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:]),
		FSID:     meta["ceph_fsid"],
		ID:       meta["whoami"],
		Complete: role == "main" && meta["ready"] == "ready",
	}, meta["multi"] == "yes" && !hasRun, nil
}

// decoder reads Ceph's binary encoding. Past the end of the input it returns zero values.
type decoder struct {
	rest      []byte
	truncated bool
}

func (d *decoder) take(length uint32) (taken []byte) {
	if d.truncated = d.truncated || int64(length) > int64(len(d.rest)); !d.truncated {
		taken, d.rest = d.rest[:length], d.rest[length:]
	}
	return taken
}

func (d *decoder) number() uint32 {
	if taken := d.take(4); taken != nil {
		return binary.LittleEndian.Uint32(taken)
	}
	return 0
}

func (d *decoder) text() string { return strings.TrimSpace(string(d.take(d.number()))) }
