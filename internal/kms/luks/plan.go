package luks

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// content says which key opens a key slot.
type content int

const (
	empty content = iota
	oldKey
	newKey
	otherKey
)

// slots has the content of the key slots 0 and 1. Rook's rotation uses the same two slots, and no other slot is
// ever changed.
type slots [2]content

// none stands for no slot.
const none = -1

// planAdd says which slot to empty and which slot then gets the new key. The old key keeps a slot throughout.
func planAdd(s slots) (kill, add int, err error) {
	old := slices.Index(s[:], oldKey)
	if old == none {
		return none, none, errors.New("the stored key opens neither key slot 0 nor key slot 1")
	}
	switch free := 1 - old; s[free] {
	case empty:
		return none, free, nil
	case newKey:
		return none, none, nil
	case oldKey:
		// An interrupted rotation of Rook leaves the key in both slots.
		return free, free, nil
	default:
		return none, none, fmt.Errorf("key slot %d contains an unknown passphrase; if you need that passphrase, add it "+
			"again with `cryptsetup luksAddKey --key-slot 2`; then run `cryptsetup luksKillSlot DEVICE %[1]d`", free)
	}
}

// planRemove says which slot to empty once the new key is stored. The new key is stored only after planAdd has
// accepted every device, so the other slot has the old key, or what an interrupted removal has left of it.
func planRemove(s slots) (kill int, err error) {
	current := slices.Index(s[:], newKey)
	switch {
	case current == none:
		return none, errors.New("the new key opens neither key slot 0 nor key slot 1")
	case s[1-current] == empty:
		return none, nil
	default:
		return 1 - current, nil
	}
}

// volume is a logical volume, as lvs reports it.
type volume struct {
	UUID string `json:"lv_uuid"`
	Path string `json:"lv_dm_path"`
	Tags string `json:"lv_tags"`
}

// devicesOf lists all devices of an OSD. ceph-volume tags the OSD's block volume with the UUID of each device, which is
// the UUID of a logical volume or of a partition. A device that cannot be found fails later, and is never left out.
func devicesOf(volumes []volume, osdUUID string) (devices []string, err error) {
	paths := map[string]string{}
	var block []map[string]string
	for _, v := range volumes {
		paths[v.UUID] = v.Path
		tags := map[string]string{}
		for tag := range strings.SplitSeq(v.Tags, ",") {
			name, value, _ := strings.Cut(tag, "=")
			tags[name] = value
		}
		if tags["ceph.osd_fsid"] == osdUUID && tags["ceph.type"] == "block" {
			tags["ceph.block_uuid"] = v.UUID
			block = append(block, tags)
		}
	}
	if len(block) != 1 {
		return nil, fmt.Errorf("the node has %d block volumes with the tag ceph.osd_fsid=%s, and not one", len(block),
			osdUUID)
	}
	for _, role := range []string{"block", "db", "wal"} {
		if uuid := block[0]["ceph."+role+"_uuid"]; paths[uuid] != "" {
			devices = append(devices, paths[uuid])
		} else if uuid != "" {
			devices = append(devices, "/dev/disk/by-partuuid/"+uuid)
		}
	}
	return devices, nil
}
