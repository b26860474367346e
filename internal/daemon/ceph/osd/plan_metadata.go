package osd

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/node/device"
)

// minShare is the smallest database volume that is chosen without databaseSizeMB.
const minShare = 1 << 30

// placeMetadata gives each new OSD its volumes on its metadata device, or withdraws the OSD. It also tells each
// existing OSD's verdict where the OSD's database is.
func (p *planner) placeMetadata(disks []*disk, verdicts []verdict) {
	databases := map[string]string{}
	for _, d := range disks {
		for _, part := range d.Parts() {
			if part.Role != device.WAL && p.isOwnDatabase(part) {
				databases[part.UUID] = d.Path
			}
		}
	}
	users := map[*disk][]*verdict{}
	for i := range verdicts {
		v := &verdicts[i]
		if v.part != nil {
			v.MetadataDevice = databases[v.part.UUID]
		}
		path := v.disk.settings.MetadataDevice
		if path == "" || !v.disk.selected || v.disk.forMetadata {
			continue
		}
		if at := slices.IndexFunc(disks, func(d *disk) bool { return d.HasPath(path) }); at >= 0 {
			users[disks[at]] = append(users[disks[at]], v)
		} else if v.osd != nil {
			v.reject(cephv1.DeviceRefused, "the node has no device "+path+", which metadataDevice names")
		}
	}
	for _, d := range disks {
		if slices.ContainsFunc(users[d], func(v *verdict) bool { return v.osd != nil }) {
			p.divide(d, users[d])
		}
	}
}

// isOwnDatabase reports whether a part is the database or the WAL of one of this cluster's OSDs on LVM.
func (p *planner) isOwnDatabase(part device.Part) bool {
	if part.Layout == device.OnLVM {
		return !isData(part) && part.FSID == p.c.FSID
	}
	// ceph-volume can put a database directly on a partition, which then has no tags.
	data := p.parts[part.UUID]
	return !part.Complete && data.Layout == device.OnLVM && data.FSID == p.c.FSID
}

// hasMetadata reports whether the verdict's existing OSD has its database on another device.
func (v *verdict) hasMetadata() bool { return v.part.HasMetadata || v.MetadataDevice != "" }

// divide shares a metadata device among the new OSDs that name it.
func (p *planner) divide(d *disk, users []*verdict) {
	former := p.former(d.Device)
	free, usual := d.Capacity(), int64(0)
	refusal := cmp.Or(d.Unsuitable(p.c.Operator.AllowLoopDevices, true), p.shared(d))
	for _, part := range d.Parts() {
		resumed := slices.ContainsFunc(users, func(v *verdict) bool { return v.osd != nil && v.osd.UUID == part.UUID })
		if part.Role == device.Metadata && part.FSID == p.c.FSID && !part.Unfinished {
			usual = max(usual, part.Size)
		}
		if resumed || slices.Contains(former, part.UUID) {
			continue
		}
		free -= part.Size
		// ceph-volume and Rook find an OSD's volumes by its id, which the next OSD may get.
		if part.FSID == p.c.FSID && !p.mayBeNeeded(part) {
			refusal = cmp.Or(refusal, formerOSD(part))
		}
	}

	// Room is kept for the OSDs whose disks are missing, and for the OSDs that a migration would recreate.
	waiting := int64(0)
	for _, v := range users {
		if v.osd != nil || (v.State == cephv1.DeviceOSD && !v.hasMetadata()) {
			waiting++
		} else if v.State == cephv1.DeviceNotFound {
			waiting += int64(v.disk.settings.OSDsPerDevice)
		}
	}
	share, taken := free/waiting, false
	for _, v := range users {
		if v.osd == nil {
			continue
		}
		s := &v.disk.settings
		wal := wholeExtents(s.WALSize + device.ExtentSize - 1)
		database := cmp.Or(wholeExtents(s.DatabaseSize+device.ExtentSize-1), usual, max(minShare, wholeExtents(share-wal)))
		if d.Type == "lvm" {
			database, wal = 0, 0
		}
		target := p.target(d.Device, former)
		target.VolumeSize = database
		why := cmp.Or(refusal, target.Refusal(d.Device, p.c.FSID, v.osd.UUID))
		switch {
		case why != "":
			why += p.whyNotWipe(d.Device)
		case d.Type == "lvm" && (taken || s.WALSize > 0):
			why = "a logical volume can contain only one OSD's database, and no separate WAL; name a disk or a partition"
		case d.Type != "lvm" && database+wal > free:
			why = fmt.Sprintf("the OSD needs %s, and %s are free; set a smaller databaseSizeMB or, to replace a failed "+
				"OSD, list it in spec.storage.removals with reuseDisks", sizeText(database+wal), sizeText(wholeExtents(free)))
		}
		if why != "" {
			v.reject(cephv1.DeviceRefused, "its metadata device "+d.Path+" cannot be used: "+why)
			continue
		}
		free, taken = free-database-wal, true
		v.osd.Devices[device.Metadata], v.MetadataDevice = target, d.Path
		if target.VolumeSize = wal; wal > 0 {
			v.osd.Devices[device.WAL] = target
		}
		v.osd.overwrites = append(slices.Clip(v.osd.overwrites), p.describeFormer(d.Device, former)...)
	}
}

func sizeText(bytes int64) string { return resource.NewQuantity(bytes, resource.BinarySI).String() }
