package node

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Fingerprint returns a short text that changes when a disk is added, removed, replaced, resized, partitioned,
// formatted or wiped. It reads only sysfs and udev's database. Loop devices count only with loops.
func (n *Node) Fingerprint(loops bool) (string, error) {
	_, errSysfs := os.ReadDir(n.path("/sys/dev/block"))
	entries, errUdev := os.ReadDir(n.path("/run/udev/data"))
	if errors.Is(errUdev, fs.ErrNotExist) {
		errUdev = nil
	}
	if err := errors.Join(errSysfs, errUdev); err != nil {
		return "", fmt.Errorf("the watcher cannot list the node's disks: %w", err)
	}
	inUdev := map[string]bool{}
	for _, entry := range entries {
		if number, ok := strings.CutPrefix(entry.Name(), "b"); ok {
			inUdev[number] = true
		}
	}
	sys, hash := sysfs{Node: n}, sha256.New()
	for _, s := range sysDevices(n.path("/sys/dev/block"), "*") {
		// Until udev has handled a device, the device lacks the links that a spec may select it by.
		if (len(inUdev) > 0 && !inUdev[s.attr("dev")]) || !sys.isWatched(s, loops) {
			continue
		}
		// diskseq tells apart two disks without a serial number that had the same name.
		for _, name := range []string{"dev", "size", "ro", "diskseq", "wwid", "device/wwid", "serial", "dm/name"} {
			_, _ = fmt.Fprintln(hash, s.attr(name))
		}
		udev := sys.udev(s)
		if udev["ID_PART_TABLE_TYPE"] == "atari" {
			// An OSD's data sometimes looks like this partition table.
			delete(udev, "ID_PART_TABLE_TYPE")
		}
		_, _ = fmt.Fprintln(hash, udev["ID_FS_TYPE"], udev["ID_FS_UUID"], udev["ID_PART_TABLE_TYPE"])
	}
	return hex.EncodeToString(hash.Sum(nil)[:8]), nil
}

// isWatched is false for the devices that come and go with pods and with OSDs, and for whatever rests on them.
func (sys sysfs) isWatched(s sysDevice, loops bool) bool {
	if whole, partition := s.whole(); s.attr("size") == "0" ||
		(partition != "" && sys.udev(whole)["ID_FS_TYPE"] == bluestoreSignature) {
		return false
	}
	return !slices.ContainsFunc(sys.layers(s), func(layer sysDevice) bool {
		kind := layer.driverType()
		// The mapper doubles the hyphen in a volume group's name, such as ceph-UUID.
		return kind == "virtual" || kind == "rom" || (kind == "loop" && !loops) || layer.isPodsLoop() ||
			strings.HasPrefix(layer.attr("dm/uuid"), "CRYPT-") || strings.HasPrefix(layer.attr("dm/name"), "ceph--")
	})
}
