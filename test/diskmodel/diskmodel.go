// Package diskmodel simulates what rookery-node writes to devices. It makes none of rookery-node's checks.
package diskmodel

import (
	"slices"
	"strconv"

	"github.com/rookery-io/rookery/internal/node/device"
)

// Erase removes the chosen parts from a device. Like every change here, it leaves earlier copies of the device alone.
func Erase(d *device.Device, chosen func(device.Part) bool) {
	if !slices.ContainsFunc(d.Parts(), chosen) {
		return
	}
	if group := d.CephGroup(); group != nil {
		setVolumes(d, slices.DeleteFunc(slices.Clone(group.Volumes), func(v device.LogicalVolume) bool {
			return chosen(*v.OSD)
		}))
	} else if volume := d.Volume(); volume != nil {
		setPart(d, nil)
	} else {
		d.Label, d.LUKS, d.Signatures = nil, nil, nil
	}
}

func setVolumes(d *device.Device, volumes []device.LogicalVolume) {
	if d.LVM, d.Signatures = nil, nil; len(volumes) > 0 {
		group := &device.VolumeGroup{Name: volumes[0].Group, Size: d.Capacity(), Disks: []string{d.Path}, Volumes: volumes}
		d.LVM, d.Signatures = &device.LVM{Group: group}, []string{device.SignatureLVM}
	}
}

func setPart(d *device.Device, part *device.Part) {
	volume := *d.Volume()
	volume.OSD = part
	d.LVM = &device.LVM{Volume: &volume}
}

// Steps returns the changes that make an OSD, in order. The last step completes the OSD.
func Steps(fsid string, order device.Order, devices []device.Device) (steps []func()) {
	each := func(change func(device.Role, device.Target, *device.Device)) (changes []func()) {
		for _, role := range device.Roles() {
			target, used := order.Devices[role]
			if i := slices.IndexFunc(devices, func(d device.Device) bool { return d.Path == target.Path }); used && i >= 0 {
				changes = append(changes, func() { change(role, target, &devices[i]) })
			}
		}
		return changes
	}
	steps = each(func(_ device.Role, target device.Target, d *device.Device) {
		Erase(d, func(p device.Part) bool { return target.Erases(p, fsid, order.UUID) })
	})
	slices.Reverse(steps)
	writeAll := func(finished bool) []func() {
		return each(func(role device.Role, target device.Target, d *device.Device) {
			write(d, fsid, order, role, target, finished)
		})
	}
	return append(append(steps, writeAll(false)...), func() {
		for _, step := range writeAll(true) {
			step()
		}
	})
}

func write(d *device.Device, fsid string, o device.Order, role device.Role, target device.Target, finished bool) {
	label := device.Label{UUID: o.UUID, Complete: finished && role == device.Data}
	if label.Complete || (finished && o.Layout == device.OnLVM) {
		label.FSID, label.ID = fsid, strconv.Itoa(o.ID)
	}
	switch {
	case o.Layout == device.OnLVM:
		label.FSID = fsid
		_, hasMetadata := o.Devices[device.Metadata]
		part := &device.Part{
			Label: label, Role: role, Layout: device.OnLVM, Encrypted: o.Encrypted, HasMetadata: hasMetadata,
			Unfinished: !finished, Size: target.VolumeSize,
		}
		if target.VolumeSize == 0 {
			setPart(d, part)
			return
		}
		volume := device.LogicalVolume{
			Group: "ceph-00000000-0000-4000-8000-000000000000", Name: string(role) + "-" + o.UUID, Size: part.Size, OSD: part,
		}
		var volumes []device.LogicalVolume
		if group := d.Group(); group != nil {
			volumes = slices.DeleteFunc(slices.Clone(group.Volumes), func(v device.LogicalVolume) bool {
				return v.Name == volume.Name
			})
		}
		setVolumes(d, append(volumes, volume))
	case o.Encrypted:
		d.LUKS, d.Signatures = &device.LUKS{UUID: o.UUID}, []string{device.SignatureLUKS}
		if finished {
			d.LUKS.FSID, d.LUKS.PVC = fsid, target.PVC
		}
	default:
		d.Label = &label
	}
}
