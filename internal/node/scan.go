package node

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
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
		if d.UsedBy = users[number]; request.PVCs {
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
				part.UsedBy, part.Error = cmp.Or(part.UsedBy, whole.UsedBy), cmp.Or(part.Error, whole.Error)
			}
		}
	}
}

var (
	// The driver's name in a kernel name such as loop7.
	driver = regexp.MustCompile(`^([a-z]+)\d`)
	// Reading a virtual device can hang on the very cluster that is being started.
	driverTypes = map[string]string{
		"rbd": "virtual", "nbd": "virtual", "zram": "virtual", "ram": "virtual", "drbd": "virtual",
		"loop": "loop", "sr": "rom", "md": "raid", "zd": "zvol",
	}
	// Hypervisors give the same few serial numbers, such as QM00001 or drive-scsi1, to disks on every machine.
	longSerial   = regexp.MustCompile(`(\d\D*){8}`)
	commonSerial = regexp.MustCompile(`QEMU|QM0|drive-|^nvme\.1b36`)
)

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

// describe returns what sysfs says about a device, without opening it. The size is 0 if the device has no medium.
func (n *Node) describe(number string, paths []string) device.Device {
	folder, err := filepath.EvalSymlinks(n.path("/sys/dev/block", number))
	if err != nil {
		return device.Device{}
	}
	whole, partition := folder, read(folder, "partition")
	if partition != "" {
		whole = filepath.Dir(folder)
	}
	sectors, _ := strconv.ParseInt(read(folder, "size"), 10, 64)
	d := device.Device{
		Path: paths[0], Links: paths[1:], KernelName: filepath.Base(folder), Type: deviceType(folder, whole),
		Size: sectors * 512, Rotational: read(whole, "queue/rotational") == "1", ReadOnly: read(folder, "ro") == "1",
	}
	for _, identity := range n.identities(whole) {
		d.Identities = append(d.Identities, identity+"#"+partition)
	}
	for _, file := range glob(folder, "*/partition") {
		d.Partitions = append(d.Partitions, filepath.Base(filepath.Dir(file)))
	}
	for _, clientKey := range append(glob(folder, "holders/*"), glob(whole, "holders/*")...) {
		d.Holders = append(d.Holders, filepath.Base(clientKey))
	}
	d.Holders = sortedSet(d.Holders)
	return d
}

func sortedSet(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

// deviceType takes the sysfs folders of a device and of its whole disk.
func deviceType(folder, whole string) string {
	if match := driver.FindStringSubmatch(filepath.Base(whole)); match != nil && driverTypes[match[1]] != "" {
		return driverTypes[match[1]]
	}
	if _, err := os.Stat(filepath.Join(folder, "dm")); err == nil {
		// The UUID starts with the owner of the mapping, as in LVM-, mpath- or part1-.
		owner, _, _ := strings.Cut(read(folder, "dm/uuid"), "-")
		return cmp.Or(strings.TrimRight(strings.ToLower(owner), "0123456789"), "dm")
	}
	if folder != whole {
		return "part"
	}
	return "disk"
}

// identities takes the sysfs folder of a whole disk.
func (n *Node) identities(whole string) []string {
	// Nodes that share a kernel, as in a test cluster, share its device numbers and files.
	kernel := read(n.path("/proc/sys/kernel/random/boot_id"))
	found := []string{"kernel:" + kernel + ":" + read(whole, "dev")}
	if file := read(whole, "loop/backing_file"); file != "" {
		found = append(found, "file:"+kernel+":"+file+":"+read(whole, "loop/offset"))
	}
	for _, name := range []string{"wwid", "device/wwid", "serial"} {
		if serial := read(whole, name); longSerial.MatchString(serial) && !commonSerial.MatchString(serial) {
			found = append(found, device.SerialPrefix+serial+":"+read(whole, "size"))
		}
	}
	return found
}
