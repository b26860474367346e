package node

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/rookery-io/rookery/internal/node/device"
)

// volumeScript runs ceph-volume so that it cannot wipe anything, and passes no key as an argument.
const volumeScript = "/rookery/scripts/volume.py"

// volumeNames has ceph-volume's name for each role, and its flag.
var volumeNames = map[device.Role]struct{ kind, flag string }{
	device.Data: {"block", "--data"}, device.Metadata: {"db", "--block.db"}, device.WAL: {"wal", "--block.wal"},
}

// disksOf returns the physical volumes that LVM needs to work on a device.
func disksOf(d *device.Device, all []device.Device) lvm {
	v := d.Volume()
	if v == nil {
		return lvm{d.Path}
	}
	var disks lvm
	for i := range all {
		if g := all[i].Group(); g != nil && g.Name == v.Group {
			disks = append(disks, all[i].Path)
		}
	}
	return disks
}

// prepareLVM creates the logical volumes of an OSD, and lets ceph-volume format them. The devices have been checked,
// and nothing of an earlier attempt is left on them.
func (n *Node) prepareLVM(ctx context.Context, request *device.FormatRequest, o device.Order) error {
	report, err := n.Scan(ctx, request.ScanRequest)
	if err != nil {
		return err
	}
	tag := unfinishedTag + "=" + request.FSID + "/" + o.UUID
	args := []string{
		"lvm", "prepare", "--bluestore", "--no-systemd", "--osd-fsid", o.UUID, "--cluster-fsid", request.FSID,
		"--crush-device-class=" + o.Class,
	}
	if o.Encrypted {
		args = append(args, "--dmcrypt")
	}
	var disks lvm
	var volumes []device.LogicalVolume
	for _, role := range device.Roles() {
		target, used := o.Devices[role]
		if !used {
			continue
		}
		i := slices.IndexFunc(report.Devices, func(d device.Device) bool { return d.Path == target.Path })
		if i < 0 {
			return errors.New(target.Path + " is gone; attach it again")
		}
		d := &report.Devices[i]
		own := disksOf(d, report.Devices)
		v, err := n.createVolume(ctx, own, d, "osd-"+volumeNames[role].kind+"-"+o.UUID, target.VolumeSize, tag)
		if err != nil {
			return err
		}
		disks, volumes = append(disks, own...), append(volumes, v)
		args = append(args, volumeNames[role].flag+"="+v.Group+"/"+v.Name)
	}
	if o.Registered {
		// ceph-volume makes new keys each time, and the mons refuse other keys for a UUID that they know.
		if err := n.cephVolume(ctx, disks, "forget", o.UUID); err != nil {
			return err
		}
	}
	if err := n.cephVolume(ctx, disks, args...); err != nil {
		return err
	}
	for _, v := range volumes {
		if err := n.verifyVolume(ctx, disks, v, o); err != nil {
			return err
		}
	}
	// The data volume comes last, and completes the OSD. No volume of a complete OSD may still pass for unfinished.
	for _, v := range slices.Backward(volumes) {
		if err := disks.run(ctx, "lvchange", "--deltag", tag, v.Group+"/"+v.Name); err != nil {
			return err
		}
	}
	return nil
}

// createVolume returns an empty logical volume with a tag: a new volume on the device or, if size is 0, the device.
func (n *Node) createVolume(
	ctx context.Context, disks lvm, d *device.Device, name string, size int64, tag string,
) (v device.LogicalVolume, err error) {
	if size == 0 {
		if d.Volume() == nil {
			return v, errors.New(d.Path + " is not a logical volume")
		}
		v = *d.Volume()
		err = disks.run(ctx, "lvchange", "--addtag", tag, v.Group+"/"+v.Name)
	} else if err = ensureGroup(ctx, d); err == nil {
		v = device.LogicalVolume{Group: d.Group().Name, Name: name, Size: size}
		err = disks.run(ctx, "lvcreate", "--zero", "n", "--wipesignatures", "n", "--addtag", tag, "--name", name,
			"--size", fmt.Sprintf("%db", size), v.Group)
	}
	if err != nil {
		return v, err
	}
	// The extents can contain the labels of an earlier OSD.
	return v, n.overwrite(v.Path(), v.Size, device.Method{}, 0, device.LabelSize, nil)
}

// ensureGroup gives a blank device a volume group. Without --force, LVM refuses a device that has any signature.
func ensureGroup(ctx context.Context, d *device.Device) error {
	disks := lvm{d.Path}
	if d.Group() == nil {
		id := (ownPVPrefix + rand.Text())[:32]
		if err := disks.run(ctx, "pvcreate", "--norestorefile", "--uuid", id, d.Path); err != nil {
			return err
		}
		d.LVM = &device.LVM{Group: &device.VolumeGroup{}}
	}
	if d.Group().Name != "" {
		return nil
	}
	d.Group().Name = "ceph-" + uuid.NewString()
	extent := fmt.Sprintf("%db", device.ExtentSize)
	return disks.run(ctx, "vgcreate", "--physicalextentsize", extent, d.Group().Name, d.Path)
}

// verifyVolume looks at what ceph-volume has written, because ceph-volume ignores failures of lvchange and cryptsetup.
func (n *Node) verifyVolume(ctx context.Context, disks lvm, v device.LogicalVolume, o device.Order) error {
	rows, err := disks.report(ctx, "lvs", "lv_tags", v.Group+"/"+v.Name)
	if err != nil || len(rows) != 1 {
		return cmp.Or(err, errors.New(v.Path()+" is gone"))
	}
	switch tags := rows[0].tags(); {
	case tags["ceph.osd_fsid"] != o.UUID || (o.Encrypted && tags["ceph.cephx_lockbox_secret"] == ""):
		return errors.New("ceph-volume succeeded, but did not tag " + v.Path())
	case o.Encrypted && n.readLUKS(v.Path()) == nil:
		return errors.New("ceph-volume succeeded, but did not encrypt " + v.Path())
	default:
		return nil
	}
}

func (n *Node) cephVolume(ctx context.Context, disks lvm, args ...string) error {
	//nolint:gosec // No shell is involved.
	command := exec.CommandContext(ctx, "python3", append([]string{"-I", n.path(volumeScript)}, args...)...)
	command.Env = append(os.Environ(), "ROOKERY_LVM_DEVICES="+strings.Join(disks, "\n"))
	output, err := command.CombinedOutput()
	if err != nil {
		return n.quote("ceph-volume", output, err)
	}
	return nil
}
