package node

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rookery-io/rookery/internal/node/device"
)

const (
	chunkSize = 4 << 20
	// headSize covers the label, BlueFS's superblock and the start of its log, and also LUKS's key slots.
	headSize = 64 << 20
)

// erase destroys the chosen parts on a device. In every layout, whatever says whose a part is goes last, so that the
// next attempt recognises the part. all has the node's devices.
func (n *Node) erase(
	ctx context.Context, d *device.Device, all []device.Device, chosen func(device.Part) bool, method device.Method,
) (err error) {
	group, volume := d.CephGroup(), d.Volume()
	if !slices.ContainsFunc(d.Parts(), chosen) && (group == nil || len(group.Volumes) > 0) {
		return nil
	}
	if why := d.OtherUse(); why != "" {
		return errors.New(why)
	}
	switch {
	case group != nil:
		err = n.eraseFromGroup(ctx, d, chosen, method)
	case volume != nil && volume.OSD != nil:
		if err = n.eraseVolume(ctx, volume, method); err == nil {
			err = removeOSDTags(ctx, disksOf(d, all), volume)
		}
	case d.Label != nil:
		err = n.eraseRaw(d, method)
	default:
		if err = n.closeEncrypted(ctx, d.Path); err == nil {
			err = n.overwrite(d.Path, d.Size, method, 0, luksHeaders, nil)
		}
	}
	if err == nil {
		_, _ = fmt.Fprintln(n.log, "wiped", d.Path)
	}
	return err
}

func (n *Node) eraseRaw(d *device.Device, method device.Method) error {
	file, err := n.open(n.path(d.Path), os.O_RDONLY)
	if err != nil {
		return err
	}
	_, offset, err := readLabel(file, d.Size)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return n.overwrite(d.Path, d.Size, method, offset, device.LabelSize, d.Label)
}

// eraseFromGroup removes logical volumes. If no volume remains, the device becomes blank.
func (n *Node) eraseFromGroup(
	ctx context.Context, d *device.Device, chosen func(device.Part) bool, method device.Method,
) error {
	disks, group := lvm{d.Path}, d.Group()
	whole := !slices.ContainsFunc(d.Parts(), func(p device.Part) bool { return !chosen(p) })
	for _, v := range group.Volumes {
		if !chosen(*v.OSD) {
			continue
		}
		name := v.Group + "/" + v.Name
		if err := disks.run(ctx, "lvchange", "--activate", "y", name); err != nil {
			return err
		}
		err := n.eraseVolume(ctx, &v, method)
		if err == nil && whole {
			err = disks.run(ctx, "lvchange", "--activate", "n", name)
		} else if err == nil {
			err = disks.run(ctx, "lvremove", "--yes", name)
		}
		if err != nil {
			return err
		}
	}
	if !whole {
		return nil
	}
	// One write removes the physical volume's label. vgremove would leave a physical volume that nobody can be shown
	// to own.
	file, err := n.open(n.path(d.Path), os.O_RDWR|os.O_EXCL)
	if err != nil {
		return err
	}
	if err = fill(file, 0, device.LabelSize, false); err == nil {
		err = fill(file, device.LabelSize, min(headSize, d.Size), false)
	}
	return errors.Join(err, file.Close())
}

func (n *Node) eraseVolume(ctx context.Context, v *device.LogicalVolume, method device.Method) error {
	if err := n.closeEncrypted(ctx, v.Path()); err != nil {
		return err
	}
	return n.overwrite(v.Path(), v.Size, method, 0, device.LabelSize, nil)
}

// removeOSDTags gives a logical volume back to its owner, in one change.
func removeOSDTags(ctx context.Context, disks lvm, v *device.LogicalVolume) error {
	name := v.Group + "/" + v.Name
	find := func() (args string, err error) {
		rows, err := disks.report(ctx, "lvs", "lv_tags", name)
		for _, row := range rows {
			for tag := range strings.SplitSeq(row.TagList, ",") {
				if strings.HasPrefix(tag, "ceph.") || strings.HasPrefix(tag, unfinishedTag) {
					args += " --deltag " + tag
				}
			}
		}
		return args, err
	}
	args, err := find()
	if err != nil {
		return err
	}
	// One tag contains a key, so the command goes to LVM's own shell. LVM allows no blank or quote in a tag or a name.
	line := fmt.Sprintf("lvchange --config '%s'%s %s\n", disks.config(), args, name)
	if _, err := tool(ctx, []byte(line), "lvm"); err != nil {
		return err
	}
	// That shell succeeds whether or not its commands do.
	if args, err = find(); err == nil && args != "" {
		err = errors.New("lvchange did not remove the OSD's tags from " + name)
	}
	return err
}

// overwrite wipes a device that nothing else has open. The range at keepAt, which identifies the content, is wiped
// last. If label is not nil, the device must still have that label.
func (n *Node) overwrite(path string, size int64, method device.Method, keepAt, keep int64, label *device.Label) error {
	// The exclusive open fails while an OSD or anything else uses the device.
	file, err := n.open(n.path(path), os.O_RDWR|os.O_EXCL)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // fill has synced every write
	if label != nil {
		if found, _, err := readLabel(file, size); err != nil || found == nil || *found != *label {
			return errors.Join(err, errors.New("the device's label changed after it was scanned"))
		}
	}
	head := min(headSize, size)
	end := head
	if method.Complete {
		end = size
	}
	around := func(start, end int64, random bool) {
		if err == nil {
			err = errors.Join(fill(file, start, min(end, keepAt), random), fill(file, max(start, keepAt+keep), end, random))
		}
	}
	for range max(1, method.Passes) {
		around(0, end, method.Random)
	}
	if method.Random {
		// Random bytes could be mistaken for a signature.
		around(0, head, false)
	}
	for _, offset := range device.LabelOffsets(size) {
		around(offset, offset+device.LabelSize, false)
	}
	if err != nil {
		return err
	}
	return fill(file, keepAt, keepAt+keep, false)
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
