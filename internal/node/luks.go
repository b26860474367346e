package node

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/rookery-io/rookery/internal/node/device"
)

const (
	luksMagic = "LUKS\xba\xbe"
	// Rook's prefixes for the header's subsystem and label.
	luksFSID, luksPVC = "ceph_fsid=", "pvc_name="
	maxLUKSLabel      = 47
	// luksHeaders is the size of the primary and the secondary header, which come before the key slots.
	luksHeaders = 32 << 10
)

// readLUKS returns nil if the device has no primary LUKS header.
func (n *Node) readLUKS(path string) *device.LUKS {
	file, err := n.open(n.path(path), os.O_RDONLY)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	header := make([]byte, device.LabelSize)
	// cryptsetup bypasses the page cache.
	_ = unix.Fadvise(int(file.Fd()), 0, 2<<20, unix.FADV_DONTNEED)
	if _, err := file.ReadAt(header, 0); err != nil || !bytes.HasPrefix(header, []byte(luksMagic)) {
		return nil
	}
	luks := &device.LUKS{UUID: unix.ByteSliceToString(header[168:208])}
	owner, isCeph := strings.CutPrefix(unix.ByteSliceToString(header[208:256]), luksFSID)
	pvc, isPVC := strings.CutPrefix(unix.ByteSliceToString(header[24:72]), luksPVC)
	switch {
	case header[7] != 2 || !isCeph:
	case isPVC:
		luks.FSID, luks.PVC = owner, pvc
	default:
		// ceph-volume writes the OSD's UUID there, and not the cluster's.
		luks.UUID = owner
	}
	return luks
}

// mkfsEncrypted encrypts a pod's PVCs and makes the OSD inside. Each header has the OSD's UUID from the start, and gets
// the cluster's fsid at the end, so the next attempt can tell without a key how far this attempt came.
func (n *Node) mkfsEncrypted(ctx context.Context, fsid string, o device.Order, osdKey string) (err error) {
	key, err := os.ReadFile(n.path(device.KeyFile))
	if err != nil || len(key) == 0 {
		return fmt.Errorf("the encryption key in %s is missing or empty", device.KeyFile)
	}
	inner := o
	inner.Devices = map[device.Role]device.Target{}
	for role, target := range o.Devices {
		path, name := n.path(target.Path), device.MappingName(target.PVC, role)
		_, err := tool(ctx, key, "cryptsetup", "luksFormat", "--batch-mode", "--type", "luks2", "--key-size", "512",
			// The key is random, so a costly key derivation would protect nothing, and need 1 GiB at each start.
			"--pbkdf", "pbkdf2", "--pbkdf-force-iterations", "1000", "--uuid", o.UUID, "--key-file", "-", path)
		if err == nil {
			_, err = tool(ctx, key, "cryptsetup", "open", "--disable-keyring", "--allow-discards", "--key-file", "-", path, name)
		}
		if err != nil {
			return err
		}
		// The OSD's pod opens the volume again, perhaps on another node.
		defer func() { _ = removeMapping(ctx, name) }()
		inner.Devices[role] = device.Target{Path: "/dev/mapper/" + name}
	}
	err = n.mkfs(ctx, fsid, inner, osdKey)
	// The data volume's header is the last, because it marks the OSD as complete.
	for _, role := range []device.Role{device.WAL, device.Metadata, device.Data} {
		if target, used := o.Devices[role]; used && err == nil {
			_, err = tool(ctx, nil, "cryptsetup", "config", "--subsystem", luksFSID+fsid,
				"--label", fmt.Sprintf("%.*s", maxLUKSLabel, luksPVC+target.PVC), n.path(target.Path))
		}
	}
	return err
}

// removeMapping fails while anything has the mapping open.
func removeMapping(ctx context.Context, name string) error {
	_, err := tool(ctx, nil, "dmsetup", "remove", "--retry", name)
	return err
}

// closeEncrypted removes the dm-crypt mappings of a device.
func (n *Node) closeEncrypted(ctx context.Context, path string) error {
	info, err := os.Stat(n.path(path))
	if err != nil {
		return err
	}
	for _, holder := range glob(n.path("/sys/dev/block", n.deviceNumber(info)), "holders/*") {
		if name := filepath.Base(holder); strings.HasPrefix(n.mappingUUID(name), "CRYPT-") {
			err = errors.Join(err, removeMapping(ctx, read(n.path("/sys/block", name), "dm/name")))
		}
	}
	return err
}
