package node

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/rookery-io/rookery/internal/node/device"
)

const (
	chunkSize = 4 << 20
	// headSize covers the label, BlueFS's superblock and the start of its log.
	headSize = 64 << 20
)

// Wipe destroys one cluster's OSDs, mon stores and logs. It can be run again after an interruption.
func (n *Node) Wipe(ctx context.Context, request device.WipeRequest) error {
	if request.FSID == "" || !filepath.IsLocal(request.Logs) || filepath.Clean(request.Logs) == "." {
		return errors.New("the request needs an fsid, and the name of the cluster's log folder")
	}
	report, err := n.Scan(ctx, device.ScanRequest{Volumes: request.Volumes})
	if err != nil {
		return err
	}
	for _, d := range report.Devices {
		if request.Covers(&d) {
			if err := n.wipeDevice(&d, request.Method); err != nil {
				return fmt.Errorf("%s cannot be wiped: %w", d.Path, err)
			}
		}
	}
	for _, marker := range glob(n.path(dataDir), "mon-*/data/cluster_fsid") {
		if read(marker) == request.FSID {
			if err := n.removeMonStore(marker); err != nil {
				return err
			}
		}
	}
	logs := n.path(dataDir, request.Logs)
	err = errors.Join(os.RemoveAll(filepath.Join(logs, "log")), os.RemoveAll(filepath.Join(logs, "crash")))
	removeIfEmpty(logs)
	return err
}

// wipeDevice wipes the OSD that a scan found on a device. The caller has checked whose OSD that is.
func (n *Node) wipeDevice(d *device.Device, method device.Method) error {
	if why := d.UnsafeToWipe(); why != "" {
		return errors.New(why)
	}
	// The exclusive open fails while an OSD or anything else uses the device.
	file, err := n.open(n.path(d.Path), os.O_RDWR|os.O_EXCL)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // fill has synced every write
	label, labelOffset, err := readLabel(file, d.Size)
	if err != nil {
		return err
	}
	if label == nil || *label != *d.Label {
		return errors.New("the device's label changed after it was scanned")
	}

	head := min(headSize, d.Size)
	end := head
	if method.Complete {
		end = d.Size
	}
	// The label is erased last, because the next attempt needs it to recognise the device.
	erase := func(start, end int64, random bool) {
		if err == nil {
			err = errors.Join(
				fill(file, start, min(end, labelOffset), random),
				fill(file, max(start, labelOffset+device.LabelSize), end, random))
		}
	}
	for range max(1, method.Passes) {
		erase(0, end, method.Random)
	}
	if method.Random {
		// Random bytes could be mistaken for a signature.
		erase(0, head, false)
	}
	for _, offset := range device.LabelOffsets(d.Size) {
		erase(offset, offset+device.LabelSize, false)
	}
	if err != nil {
		return err
	}
	if err := fill(file, labelOffset, labelOffset+device.LabelSize, false); err != nil {
		return err
	}
	_, _ = fmt.Fprintln(n.log, "wiped", d.Path)
	return nil
}

// fill overwrites a range with zeros or random bytes, and waits until the device has stored them.
func fill(file disk, start, end int64, random bool) error {
	buffer := make([]byte, max(0, min(chunkSize, end-start)))
	for ; start < end; start += chunkSize {
		chunk := buffer[:min(chunkSize, end-start)]
		if random {
			_, _ = rand.Read(chunk) // never fails
		}
		if _, err := file.WriteAt(chunk, start); err != nil {
			return err
		}
	}
	return file.Sync()
}

// removeMonStore removes a mon's store and backups. The marker file, which says whose they are, goes last.
func (n *Node) removeMonStore(marker string) error {
	data := filepath.Dir(marker)
	home := filepath.Dir(data)
	entries := slices.DeleteFunc(glob(data, "*"), func(entry string) bool { return entry == marker })
	for _, entry := range slices.Concat(entries, glob(home, "backup-*"), []string{data}) {
		if err := os.RemoveAll(entry); err != nil {
			return err
		}
	}
	removeIfEmpty(home)
	_, _ = fmt.Fprintln(n.log, "removed", filepath.Base(home))
	return nil
}

func removeIfEmpty(folder string) { _ = unix.Rmdir(folder) }
