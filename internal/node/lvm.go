package node

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/internal/redact"
)

const (
	toolTimeout = 5 * time.Minute
	// unfinishedTag, with the value FSID/UUID, is on a logical volume from its creation until its OSD is complete.
	unfinishedTag = "rookery.unfinished"
	// ownPVPrefix starts the UUID of each physical volume that Rookery creates.
	ownPVPrefix = "rookry"
	// The pod has the node's /dev, but not its LVM settings, and cannot wait for the node's udev.
	lvmSettings = `devices { use_devicesfile=0 obtain_device_list_from_udev=0 hints="none" global_filter=[%s"r|.*|"] } ` +
		`activation { udev_sync=0 udev_rules=0 monitoring=0 } backup { backup=0 archive=0 }`
)

// tool runs a program of the Ceph image, and returns its standard output.
func tool(ctx context.Context, input []byte, program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, toolTimeout)
	defer cancel()
	var problems bytes.Buffer
	command := exec.CommandContext(ctx, program, args...) //nolint:gosec // No shell is involved.
	// Without udev, the device mapper's library creates the device nodes itself. Without a home, lvm keeps no history.
	command.Env = append(os.Environ(), "DM_DISABLE_UDEV=1", "HOME=/dev/null", "LVM_SUPPRESS_FD_WARNINGS=1")
	command.Stdin, command.Stderr, command.WaitDelay = bytes.NewReader(input), &problems, time.Second
	output, err := command.Output()
	if err != nil {
		name := strings.Join(command.Args[:min(2, len(command.Args))], " ")
		return nil, fmt.Errorf("%s failed (%w): %s", name, err, lastLines(redact.Keys(problems.String())))
	}
	return output, nil
}

// lvm lets LVM's commands see these devices, and no others.
type lvm []string

var notLiteral = regexp.MustCompile(`[^\w/-]`)

func (disks lvm) config() string {
	accepted := ""
	for _, path := range disks {
		accepted += `"a|^` + notLiteral.ReplaceAllString(path, ".") + `$|",`
	}
	return fmt.Sprintf(lvmSettings, accepted)
}

func (disks lvm) run(ctx context.Context, command string, args ...string) error {
	_, err := tool(ctx, nil, "lvm", append([]string{command, "--config", disks.config()}, args...)...)
	return err
}

// lvmRow is one row of the report of pvs or lvs.
type lvmRow struct {
	PVName  string `json:"pv_name"`
	PVUUID  string `json:"pv_uuid"`
	VGName  string `json:"vg_name"`
	VGUUID  string `json:"vg_uuid"`
	VGSize  int64  `json:"vg_size,string"`
	LVName  string `json:"lv_name"`
	LVUUID  string `json:"lv_uuid"`
	LVSize  int64  `json:"lv_size,string"`
	TagList string `json:"lv_tags"`
}

func (disks lvm) report(ctx context.Context, command, columns string, args ...string) ([]lvmRow, error) {
	output, err := withTimeout(ctx, func(ctx context.Context) ([]byte, error) {
		return tool(ctx, nil, "lvm", append([]string{command, "--config", disks.config(), "--readonly",
			"--reportformat", "json", "--units", "b", "--nosuffix", "--options", columns}, args...)...)
	})
	var parsed struct {
		Report []struct{ PV, LV []lvmRow }
	}
	// The error of the parser could quote a tag, and a tag can contain a key.
	if err == nil && (json.Unmarshal(output, &parsed) != nil || len(parsed.Report) != 1) {
		err = errors.New("the output of lvm " + command + " cannot be read")
	}
	if err != nil {
		return nil, err
	}
	return append(parsed.Report[0].PV, parsed.Report[0].LV...), nil
}

// tags returns the tags of a logical volume. The tag ceph.cephx_lockbox_secret contains a key.
func (r *lvmRow) tags() map[string]string {
	tags := map[string]string{}
	for tag := range strings.SplitSeq(r.TagList, ",") {
		name, value, _ := strings.Cut(tag, "=")
		tags[name] = value
	}
	return tags
}

func (r *lvmRow) volume() device.LogicalVolume {
	v, tags := device.LogicalVolume{Group: r.VGName, Name: r.LVName, Size: r.LVSize}, r.tags()
	roles := map[string]device.Role{"block": device.Data, "db": device.Metadata, "wal": device.WAL}
	part := device.Part{
		Label: device.Label{UUID: tags["ceph.osd_fsid"], FSID: tags["ceph.cluster_fsid"], ID: tags["ceph.osd_id"]},
		Role:  roles[tags["ceph.type"]], Layout: device.OnLVM, Size: r.LVSize,
		Encrypted: tags["ceph.encrypted"] == "1", HasMetadata: tags["ceph.db_uuid"] != "",
	}
	if owner, unfinished := tags[unfinishedTag]; unfinished {
		part.FSID, part.UUID, _ = strings.Cut(owner, "/")
		part.Unfinished = true
		if kind, _, _ := strings.Cut(strings.TrimPrefix(r.LVName, "osd-"), "-"); part.Role == "" {
			part.Role = roles[kind]
		}
	}
	part.Complete = part.Role == device.Data && !part.Unfinished
	if uuidPattern.MatchString(part.UUID) && (part.Role != "" || part.Unfinished) {
		v.OSD = &part
	}
	return v
}

// describeFormats adds what LVM and LUKS say about the scanned devices. It leaves out the devices that only show the
// inside of an OSD on another device.
func (n *Node) describeFormats(ctx context.Context, request device.ScanRequest, report *device.Report) {
	if !request.Formats {
		return
	}
	if !request.PVCs {
		report.NoDeviceMapper = !n.hasDeviceMapper()
		n.describeLVM(ctx, report.Devices)
	}
	var inner []string
	for i := range report.Devices {
		d := &report.Devices[i]
		if slices.Contains(d.Signatures, device.SignatureLUKS) && d.Error == "" && n.heldOnlyBy(d, "CRYPT-") {
			d.LUKS, _ = withTimeout(ctx, func(context.Context) (*device.LUKS, error) { return n.readLUKS(d.Path), nil })
		}
		if v := d.Volume(); d.CephGroup() != nil || (v != nil && v.OSD != nil) || (d.LUKS != nil && d.LUKS.FSID != "") {
			inner = append(inner, d.Holders...)
		}
	}
	report.Devices = slices.DeleteFunc(report.Devices, func(d device.Device) bool {
		return slices.Contains(inner, d.KernelName)
	})
}

// hasDeviceMapper is also true if the kernel loads the module when the control device is first opened.
func (n *Node) hasDeviceMapper() bool {
	control, err := os.Open(n.path("/dev/mapper/control"))
	return err == nil && control.Close() == nil
}

func (n *Node) mappingUUID(kernelName string) string {
	return read(n.path("/sys/block", kernelName), "dm/uuid")
}

// heldOnlyBy reports whether each holder of a device is a mapping whose UUID has a prefix. That excludes the paths of a
// multipath device and the members of an array, which show the same header as the device above them.
func (n *Node) heldOnlyBy(d *device.Device, prefix string) bool {
	return !slices.ContainsFunc(d.Holders, func(holder string) bool {
		return !strings.HasPrefix(n.mappingUUID(holder), prefix)
	})
}

func (n *Node) describeLVM(ctx context.Context, devices []device.Device) {
	var disks lvm
	for i := range devices {
		if d := &devices[i]; slices.Contains(d.Signatures, device.SignatureLVM) && d.Error == "" && n.heldOnlyBy(d, "LVM-") {
			disks = append(disks, d.Path)
		}
	}
	var pvs, lvs []lvmRow
	var err error
	if len(disks) > 0 {
		if lvs, err = disks.report(ctx, "lvs", "vg_name,vg_uuid,lv_name,lv_uuid,lv_size,lv_tags"); err == nil {
			pvs, err = disks.report(ctx, "pvs", "pv_name,pv_uuid,vg_name,vg_uuid,vg_size")
		}
	}
	groups, volumes := map[string]*device.VolumeGroup{}, map[string]*device.LogicalVolume{}
	for _, pv := range pvs {
		if pv.VGUUID == "" && !strings.HasPrefix(pv.PVUUID, ownPVPrefix) {
			continue
		}
		if groups[pv.VGUUID] == nil || pv.VGUUID == "" {
			groups[pv.VGUUID] = &device.VolumeGroup{Name: pv.VGName, Size: pv.VGSize}
		}
		group, path := groups[pv.VGUUID], ""
		if i := slices.IndexFunc(devices, func(d device.Device) bool { return d.HasPath(pv.PVName) }); i >= 0 {
			devices[i].LVM, path = &device.LVM{Group: group}, devices[i].Path
		}
		group.Disks = append(group.Disks, path)
	}
	for _, lv := range lvs {
		if group, v := groups[lv.VGUUID], lv.volume(); group != nil {
			group.Volumes = append(group.Volumes, v)
			volumes["LVM-"+strings.ReplaceAll(lv.VGUUID+lv.LVUUID, "-", "")] = &v
		}
	}
	for i := range devices {
		d := &devices[i]
		if v := volumes[n.mappingUUID(d.KernelName)]; v != nil {
			d.LVM = &device.LVM{Volume: v}
		} else if err != nil && (d.Type == "lvm" || slices.Contains(disks, d.Path)) {
			// Without the tags, the label on a logical volume would pass for that of a raw OSD.
			d.Label, d.Error = nil, err.Error()
		} else if d.Type == "lvm" {
			d.Label, d.Error = nil, cmp.Or(d.Error, "LVM does not list this logical volume")
		}
	}
}
