package node

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rookery-io/rookery/internal/node/device"
)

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
	for _, holder := range append(glob(folder, "holders/*"), glob(whole, "holders/*")...) {
		d.Holders = append(d.Holders, filepath.Base(holder))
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
