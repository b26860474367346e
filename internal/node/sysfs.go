package node

import (
	"cmp"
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
		"rbd": "virtual", "nbd": "virtual", "zram": "virtual", "ram": "virtual", "drbd": "virtual", "ublkb": "virtual",
		"loop": "loop", "sr": "rom", "md": "raid", "zd": "zvol",
	}
	networkFilesystems = []string{"ceph", "fuse.ceph-fuse", "nfs", "nfs4"}
	// The states of a SCSI device or an NVMe controller in which a read waits or fails.
	unreachableStates = []string{"blocked", "offline", "transport-offline", "connecting", "dead"}
	// The UUID that kpartx gives to a partition.
	mappedPartition = regexp.MustCompile(`^part(\d+)-`)
	// Hypervisors give the same few serial numbers, such as QM00001 or drive-scsi1, to disks on every machine.
	longSerial   = regexp.MustCompile(`(\d\D*){8}`)
	commonSerial = regexp.MustCompile(`QEMU|QM0|drive-|^nvme\.1b36`)
	unprintable  = regexp.MustCompile(`[^!-~]+`)
)

// sysDevice is a block device's folder in sysfs. Nothing in this file opens a device.
type sysDevice string

func (s sysDevice) name() string            { return filepath.Base(string(s)) }
func (s sysDevice) attr(name string) string { return read(string(s), name) }
func (s sysDevice) isMultipath() bool       { return strings.HasPrefix(s.attr("dm/uuid"), "mpath-") }

func (s sysDevice) isMappedPartition() bool { return mappedPartition.MatchString(s.attr("dm/uuid")) }

// sysDevices returns the devices that match a pattern, except the hidden paths of native NVMe multipath.
func sysDevices(folder, pattern string) (found []sysDevice) {
	for _, link := range glob(folder, pattern) {
		if target, err := filepath.EvalSymlinks(link); err == nil && read(target, "hidden") != "1" {
			found = append(found, sysDevice(target))
		}
	}
	return found
}

func (s sysDevice) slaves() []sysDevice { return sysDevices(string(s), "slaves/*") }

// holders lists the devices that are built on a device, except its partitions.
func (s sysDevice) holders() []sysDevice {
	return slices.DeleteFunc(sysDevices(string(s), "holders/*"), sysDevice.isMappedPartition)
}

func (s sysDevice) partitions() (found []sysDevice) {
	for _, file := range glob(string(s), "*/partition") {
		found = append(found, sysDevice(filepath.Dir(file)))
	}
	for _, holder := range sysDevices(string(s), "holders/*") {
		if holder.isMappedPartition() {
			found = append(found, holder)
		}
	}
	return found
}

// whole returns the disk of a partition and the partition's number. For any other device, it returns the device and "".
func (s sysDevice) whole() (sysDevice, string) {
	if number := s.attr("partition"); number != "" {
		return sysDevice(filepath.Dir(string(s))), number
	}
	if match := mappedPartition.FindStringSubmatch(s.attr("dm/uuid")); match != nil {
		if slaves := s.slaves(); len(slaves) == 1 {
			return slaves[0], match[1]
		}
	}
	return s, ""
}

// disks returns the whole disks at the bottom of a device.
func (s sysDevice) disks() (found []sysDevice) {
	whole, _ := s.whole()
	for _, slave := range whole.slaves() {
		found = append(found, slave.disks()...)
	}
	if found == nil {
		return []sysDevice{whole}
	}
	return found
}

func (s sysDevice) driverType() string {
	whole, _ := s.whole()
	if match := driver.FindStringSubmatch(whole.name()); match != nil {
		return driverTypes[match[1]]
	}
	return ""
}

// unreachable says why the kernel cannot serve a read of the device now, or "" if no reason is known.
func (s sysDevice) unreachable() string {
	whole, _ := s.whole()
	if s.attr("dm/suspended") == "1" {
		return s.name() + " is suspended"
	}
	if state := whole.attr("device/state"); slices.Contains(unreachableStates, state) {
		return whole.name() + " is " + state
	}
	var reasons []string
	for _, slave := range s.slaves() {
		reasons = append(reasons, slave.unreachable())
	}
	switch {
	case !s.isMultipath():
		return cmp.Or(reasons...)
	case slices.Contains(reasons, ""):
		return ""
	default:
		return s.name() + " has no working path"
	}
}

// sysfs describes devices from sysfs, udev's database and the node's mounts.
type sysfs struct {
	*Node
	mounts []mount
}

// byNumber returns the device with a number such as 8:0, or "".
func (sys sysfs) byNumber(number string) sysDevice {
	folder, _ := filepath.EvalSymlinks(sys.path("/sys/dev/block", number))
	return sysDevice(folder)
}

// udev returns a device's properties in udev's database.
func (sys sysfs) udev(s sysDevice) map[string]string {
	file, properties := "/run/udev/data/b"+s.attr("dev"), map[string]string{}
	for line := range strings.Lines(cmp.Or(read(sys.path(file)), read(sys.path(hostRoot, file)))) {
		if property, ok := strings.CutPrefix(strings.TrimSpace(line), "E:"); ok {
			name, value, _ := strings.Cut(property, "=")
			properties[name] = value
		}
	}
	return properties
}

// layers returns a device and every device that it rests on.
func (sys sysfs) layers(s sysDevice) []sysDevice {
	found := []sysDevice{s}
	for i := 0; i < len(found); i++ {
		whole, _ := found[i].whole()
		for _, below := range append(found[i].slaves(), whole, sys.backingDevice(found[i])) {
			if below != "" && !slices.Contains(found, below) {
				found = append(found, below)
			}
		}
	}
	return found
}

// backingDevice returns the device that is, or contains, a loop device's file, or "". It does not look at the file,
// which could hang.
func (sys sysfs) backingDevice(loop sysDevice) sysDevice {
	file := loop.attr("loop/backing_file")
	if name, ok := strings.CutPrefix(file, "/dev/"); ok {
		for _, s := range sysDevices(sys.path("/sys/dev/block"), "*") {
			if s.name() == name || "mapper/"+s.attr("dm/name") == name {
				return s
			}
		}
	}
	if m := mountOf(sys.mounts, file); m.number != "" {
		return sys.byNumber(m.number)
	}
	return ""
}

func (sys sysfs) isVirtual(s sysDevice) bool {
	return s.driverType() == "virtual" ||
		slices.Contains(networkFilesystems, mountOf(sys.mounts, s.attr("loop/backing_file")).filesystem)
}

func (sys sysfs) deviceType(s sysDevice) string {
	whole, partition := s.whole()
	_, errMapper := os.Stat(filepath.Join(string(s), "dm"))
	switch uuid := s.attr("dm/uuid"); {
	case slices.ContainsFunc(sys.layers(s), sys.isVirtual):
		return "virtual"
	case slices.ContainsFunc(whole.holders(), sysDevice.isMultipath), sys.udev(whole)["DM_MULTIPATH_DEVICE_PATH"] == "1":
		return device.TypePath
	case s.driverType() != "":
		return s.driverType()
	case s.isMappedPartition() && !strings.Contains(uuid, "-mpath-"):
		// Such as a virtual machine's partition inside a logical volume.
		return "dm"
	case s.isMappedPartition(), partition != "":
		return "part"
	case errMapper == nil:
		// The UUID starts with the owner of the mapping, as in LVM- or mpath-.
		owner, _, _ := strings.Cut(uuid, "-")
		return cmp.Or(strings.ToLower(owner), "dm")
	default:
		return "disk"
	}
}

// describe returns what is known about a device without opening it. The size is 0 if the device has no medium.
func (sys sysfs) describe(s sysDevice, paths []string) device.Device {
	if i := slices.Index(paths, "/dev/mapper/"+s.attr("dm/name")); i > 0 {
		// The number in dm-3 changes with a reboot.
		paths = slices.Concat(paths[i:i+1], paths[:i], paths[i+1:])
	}
	whole, _ := s.whole()
	sectors, _ := strconv.ParseInt(s.attr("size"), 10, 64)
	rotates := func(s sysDevice) bool { return s.attr("queue/rotational") == "1" }
	d := device.Device{
		Path: paths[0], KernelName: s.name(), Type: sys.deviceType(s), Size: sectors * 512, Rotational: rotates(whole),
		ReadOnly: s.attr("ro") == "1", Identities: sys.identities(s),
		Partitions: kernelNames(s.partitions()), Holders: kernelNames(append(s.holders(), whole.holders()...)),
	}
	d.Links = append(d.Links, paths[1:]...)
	disks := s.disks()
	if whole.isMultipath() {
		d.Rotational = slices.ContainsFunc(disks, rotates)
	}
	d.NVMe = s.attr("dm/uuid") != "" &&
		!slices.ContainsFunc(disks, func(disk sysDevice) bool { return !strings.HasPrefix(disk.name(), "nvme") })
	var models, serials []string
	for _, disk := range disks {
		model, serial := sys.modelAndSerial(disk)
		models, serials = append(models, model), append(serials, serial)
	}
	d.Model, d.Serial = printableList(models), printableList(serials)
	return d
}

func kernelNames(devices []sysDevice) (names []string) {
	for _, s := range devices {
		names = append(names, s.name())
	}
	return sortedSet(names)
}

func sortedSet(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

// printableList joins texts that come from firmware, which pads them with blanks or zeros.
func printableList(texts []string) string {
	var list []string
	for _, text := range texts {
		if text = strings.TrimSpace(unprintable.ReplaceAllString(text, " ")); text != "" {
			list = append(list, text)
		}
	}
	return strings.Join(sortedSet(list), ", ")
}

func (sys sysfs) modelAndSerial(disk sysDevice) (model, serial string) {
	udev := sys.udev(disk)
	// sysfs has only the first 16 characters of an ATA disk's model.
	if model = disk.attr("device/model"); len(udev["ID_MODEL"]) > len(model) {
		model = strings.ReplaceAll(udev["ID_MODEL"], "_", " ")
	}
	// The page's header has four bytes, and ends with the length.
	if page, _ := os.ReadFile(filepath.Join(string(disk), "device/vpd_pg80")); len(page) > 4 {
		serial = printableList([]string{string(page[4:min(len(page), 4+int(page[3]))])})
	}
	serial = cmp.Or(serial, disk.attr("device/serial"), disk.attr("serial"), udev["ID_SCSI_SERIAL"])
	// For a SCSI disk, ID_SERIAL_SHORT is the WWID.
	if serial == "" && udev["ID_BUS"] != "scsi" {
		serial = udev["ID_SERIAL_SHORT"]
	}
	return model, serial
}

// identities returns a device's identities. They are stored, so their form and their order must not change.
func (sys sysfs) identities(s sysDevice) []string {
	// Nodes that share a kernel, as in a test cluster, share its device numbers and files.
	kernel := read(sys.path("/proc/sys/kernel/random/boot_id"))
	whole, partition := s.whole()
	found := []string{"kernel:" + kernel + ":" + whole.attr("dev") + "#" + partition}
	if s.isMappedPartition() {
		found[0] = "kernel:" + kernel + ":" + s.attr("dev") + "#"
	}
	if file := whole.attr("loop/backing_file"); file != "" {
		found = append(found, "file:"+kernel+":"+file+":"+whole.attr("loop/offset")+"#"+partition)
	}
	for _, identity := range whole.lastingIdentities() {
		found = append(found, identity+"#"+partition)
	}
	return found
}

// lastingIdentities returns the identities of a whole device that stay the same after a reboot.
func (s sysDevice) lastingIdentities() (found []string) {
	uuid := s.attr("dm/uuid")
	if uuid == "" {
		for _, name := range []string{"wwid", "device/wwid", "serial"} {
			if serial := s.attr(name); longSerial.MatchString(serial) && !commonSerial.MatchString(serial) {
				found = append(found, device.SerialPrefix+serial+":"+s.attr("size"))
			}
		}
		return found
	}
	for _, disk := range slices.DeleteFunc(s.disks(), func(disk sysDevice) bool { return disk == s }) {
		for _, identity := range disk.lastingIdentities() {
			// A multipath device is its disk. Any other mapping is only a part or a view of its disks.
			if !s.isMultipath() {
				identity += "/" + uuid
			}
			found = append(found, identity)
		}
	}
	if found == nil {
		return []string{device.MappingPrefix + uuid}
	}
	return sortedSet(found)
}
