package node

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/rookery-io/rookery/internal/node/device"
)

const (
	wipefsTimeout      = 30 * time.Second
	bluestoreSignature = "ceph_bluestore"
)

// Scan reports the devices and files that a request asks for, and writes to none of them.
func (n *Node) Scan(ctx context.Context, request device.ScanRequest) (report device.Report, err error) {
	prefix, users := device.PVCPrefix, map[string]string{}
	if !request.PVCs {
		prefix = "/dev/"
		if users, err = n.kubernetesUsers(request.Volumes); err != nil {
			return report, err
		}
	}
	report.Devices = []device.Device{}
	for number, paths := range n.devicePaths(prefix) {
		d := n.describe(number, paths)
		if d.Size == 0 {
			continue
		}
		if d.ClaimedBy = users[number]; request.PVCs {
			// Whatever backs a PVC, the pod was given it for an OSD.
			d.Type = "disk"
		}
		if err := n.examine(ctx, &d); err != nil {
			d.Error = err.Error()
		}
		report.Devices = append(report.Devices, d)
	}
	slices.SortFunc(report.Devices, func(a, b device.Device) int { return cmp.Compare(a.Path, b.Path) })
	markPartitions(report.Devices)
	if request.Files != "" {
		report.Files, err = n.hostFiles(request.Folder, request.Files)
	}
	return report, err
}

// examine adds what only reading the device can tell.
func (n *Node) examine(ctx context.Context, d *device.Device) error {
	if d.Type == "virtual" || d.Type == "rom" {
		return nil
	}
	file, err := n.open(n.path(d.Path), os.O_RDONLY)
	if err != nil {
		return err
	}
	label, offset, err := readLabel(file, d.Size)
	if err = cmp.Or(err, file.Close()); err != nil {
		return err
	}
	if offset == 0 {
		// The label is reported even if wipefs fails, so that the OSD still starts.
		d.Label = label
	}
	if d.Signatures, err = signatures(ctx, n.path(d.Path)); err != nil {
		return err
	}
	others := slices.DeleteFunc(slices.Clone(d.Signatures), func(s string) bool { return s == bluestoreSignature })
	switch {
	case label == nil:
	case offset == 0 || (!label.Complete && len(others) == 0):
		// Any other signature stays in the report: it may be newer than the label.
		d.Label, d.Signatures = label, others
	case len(d.Signatures) == 0:
		d.Signatures = []string{"spare BlueStore label"}
	}
	if d.InUse() != "" {
		// An exclusive open could make a daemon fail that is just opening its own disk.
		return nil
	}
	if file, err = n.open(n.path(d.Path), os.O_RDONLY|os.O_EXCL); err != nil {
		return err
	}
	return file.Close()
}

// readLabel returns the label that describes a device, or nil, and the label's offset.
func readLabel(file disk, size int64) (*device.Label, int64, error) {
	offsets := device.LabelOffsets(size)
	blocks := make([][]byte, len(offsets))
	var errRead error
	for i := 0; i < len(offsets) && errRead == nil; i++ {
		// OSDs bypass the page cache, so it may be out of date. It drops only whole folios, of up to 2 MiB.
		_ = unix.Fadvise(int(file.Fd()), offsets[i], 2<<20, unix.FADV_DONTNEED)
		blocks[i] = make([]byte, device.LabelSize)
		_, errRead = file.ReadAt(blocks[i], offsets[i])
	}
	label, i, err := device.FindLabel(blocks)
	if label == nil {
		return nil, 0, cmp.Or(errRead, err)
	}
	// A spare label that cannot be read does not hide the OSD.
	return label, offsets[i], nil
}

func signatures(ctx context.Context, path string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, wipefsTimeout)
	defer cancel()
	//nolint:gosec // The path is one that the scan found under /dev.
	output, err := exec.CommandContext(ctx, "wipefs", "--no-act", "--noheadings", "--output", "TYPE", path).Output()
	if err != nil {
		return nil, fmt.Errorf("wipefs cannot list the signatures: %w", err)
	}
	return sortedSet(strings.Fields(string(output))), nil
}

// markPartitions makes a partition as used as its disk is. The kernel sometimes finds partitions in other data.
func markPartitions(devices []device.Device) {
	for _, whole := range devices {
		used := slices.DeleteFunc(slices.Clone(whole.Signatures), func(signature string) bool {
			return signature == "gpt" || signature == "dos" || signature == "PMBR"
		})
		if whole.Label != nil {
			used = append(used, bluestoreSignature)
		}
		for i := range devices {
			if part := &devices[i]; slices.Contains(whole.Partitions, part.KernelName) {
				for _, signature := range used {
					part.Signatures = append(part.Signatures, signature+" on "+whole.Path)
				}
				part.ClaimedBy, part.Error = cmp.Or(part.ClaimedBy, whole.ClaimedBy), cmp.Or(part.Error, whole.Error)
			}
		}
	}
}
