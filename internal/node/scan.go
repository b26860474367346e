package node

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/rookery-io/rookery/internal/node/device"
)

const (
	parallelReads      = 4
	bluestoreSignature = "ceph_bluestore"
)

// Scan reports the devices and files that a request asks for, and writes to none of them.
func (n *Node) Scan(ctx context.Context, request device.ScanRequest) (report device.Report, err error) {
	prefix, sys, users := device.PVCPrefix, sysfs{Node: n}, deviceUsers{}
	if !request.PVCs {
		prefix = "/dev/"
		if sys.mounts, err = n.hostMounts(); err != nil {
			return report, err
		}
		if users, err = n.kubernetesUsers(ctx, sys.mounts, request.Volumes); err != nil {
			return report, err
		}
	}
	report.Devices = []device.Device{}
	for number, paths := range n.devicePaths(prefix) {
		s := sys.byNumber(number)
		if s == "" {
			continue
		}
		d, user := sys.describe(s, paths), deviceUser{}
		if request.PVCs {
			// Whatever backs a PVC, the pod was given it for an OSD.
			d.Type = "disk"
		} else {
			user = users.of(sys.layers(s))
		}
		d.UsedBy = user.name
		// A device that is not read gets an error, so that it never passes for a device without a label.
		if why := whyNotRead(s, &d, user); why != "" {
			d.Error = "the device was not read, because " + why
		}
		if d.Size > 0 {
			report.Devices = append(report.Devices, d)
		}
	}
	n.examineAll(ctx, report.Devices)
	slices.SortFunc(report.Devices, func(a, b device.Device) int { return cmp.Compare(a.Path, b.Path) })
	markPartitions(report.Devices)
	n.describeFormats(ctx, request, &report)
	if request.Files != "" {
		report.Files, err = n.hostFiles(request.Folder, request.Files)
	}
	return report, err
}

func whyNotRead(s sysDevice, d *device.Device, user deviceUser) string {
	switch {
	case user.pod:
		return "a pod uses it"
	case d.Type == device.TypePath:
		return "it is one path of a multipath device"
	default:
		return s.unreachable()
	}
}

// examineAll reads several devices at once, so that the time limits of failed disks do not add up.
func (n *Node) examineAll(ctx context.Context, devices []device.Device) {
	var readers sync.WaitGroup
	slots := make(chan struct{}, parallelReads)
	for i := range devices {
		d := &devices[i]
		if d.Error != "" || d.Type == "virtual" || d.Type == "rom" {
			continue
		}
		slots <- struct{}{}
		readers.Go(func() {
			if err := n.examine(ctx, d); err != nil {
				d.Error = err.Error()
			}
			<-slots
		})
	}
	readers.Wait()
}

// examine adds what only reading the device can tell.
func (n *Node) examine(ctx context.Context, d *device.Device) error {
	path := n.path(d.Path)
	found, err := readLabelInChild(ctx, path, d.Size)
	if err != nil {
		return err
	}
	label, offset := found.Label, found.Offset
	if offset == 0 {
		// The label is reported even if wipefs fails, so that the OSD still starts.
		d.Label = label
	}
	if d.Signatures, err = signatures(ctx, path); err != nil {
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
	_, err = withTimeout(ctx, func(context.Context) (opened bool, err error) {
		file, err := n.open(path, os.O_RDONLY|os.O_EXCL)
		if err != nil {
			return false, err
		}
		return true, file.Close()
	})
	return err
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
	output, err := withTimeout(ctx, func(ctx context.Context) ([]byte, error) {
		//nolint:gosec // The path is one that the scan found under /dev.
		return exec.CommandContext(ctx, "wipefs", "--no-act", "--noheadings", "--output", "TYPE", path).Output()
	})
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
				part.UsedBy, part.Error = cmp.Or(part.UsedBy, whole.UsedBy), cmp.Or(part.Error, whole.Error)
			}
		}
	}
}

// devicePaths returns the paths under /dev that start with prefix and lead to a block device, by device number.
// Device nodes come before links, and paths with fewer folders first.
func (n *Node) devicePaths(prefix string) map[string][]string {
	paths, isLink := map[string][]string{}, map[string]int{}
	// An entry that cannot be read has just been removed. A device that is not listed is never written to.
	_ = fs.WalkDir(os.DirFS(n.root), "dev", func(name string, entry fs.DirEntry, _ error) error {
		path := "/" + name
		if slices.Contains([]string{"/dev/block", "/dev/char", "/dev/shm", "/dev/pts", "/dev/mqueue"}, path) &&
			entry.IsDir() {
			return fs.SkipDir
		}
		if info, err := os.Stat(n.path(path)); err == nil && strings.HasPrefix(path, prefix) {
			if number := n.deviceNumber(info); number != "" {
				paths[number] = append(paths[number], path)
			}
			if entry.Type() == fs.ModeSymlink {
				isLink[path] = 1
			}
		}
		return nil
	})
	for _, list := range paths {
		slices.SortFunc(list, func(a, b string) int {
			return cmp.Or(isLink[a]-isLink[b], strings.Count(a, "/")-strings.Count(b, "/"), cmp.Compare(a, b))
		})
	}
	return paths
}
