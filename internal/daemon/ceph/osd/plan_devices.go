package osd

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/node/device"
)

// minSize is Ceph's own minimum. It also protects boot loaders' partitions, which have no signature.
const minSize = 5_000_000_000

// verdict is the decision about a device or, if the device has several OSDs, about one of them.
type verdict struct {
	cephv1.DeviceStatus
	disk *disk
	// part is set if the device contains this OSD already.
	part *device.Part
	// osd is set if an OSD may be formatted. Its UUID is empty unless the OSD is already pending.
	osd *OSD
}

// reject withdraws the verdict's OSD.
func (v *verdict) reject(state cephv1.DeviceState, why string) {
	v.State, v.Message, v.osd = state, why, nil
}

func newVerdict(d *disk, state cephv1.DeviceState) verdict {
	return verdict{DeviceStatus: deviceStatus(d.Device, state), disk: d}
}

// judge returns the verdicts on each device of a node, and on each device that the spec names and the node lacks.
// The inventory is nil if the node has not been scanned.
func (p *planner) judge(n *node, inv *inventory) (verdicts []verdict) {
	if inv == nil {
		return nil
	}
	disks, missing := p.disksOf(n, inv)
	for _, d := range disks {
		verdicts = append(verdicts, p.judgeDisk(inv, d)...)
	}
	for _, d := range missing {
		v := newVerdict(d, cephv1.DeviceNotFound)
		v.Message = "the node has no such device"
		verdicts = append(verdicts, v)
	}
	p.placeMetadata(disks, verdicts)
	for i := range verdicts {
		v := &verdicts[i]
		if path := abandonedDevice(v.osd, disks); path != "" {
			// The OSD is purged like any pending OSD that is no longer selected. Its volumes may then be erased.
			v.reject(cephv1.DevicePending, "an unfinished OSD that also uses "+path+" is discarded first")
		}
		if v.osd != nil && v.osd.UUID != "" && n.usable() {
			p.selected[v.osd.UUID] = true
		}
		failure := inv.Failures[v.Name]
		if v.osd != nil && failure == "" && inv.Failures[v.osd.Devices[device.Metadata].Path] != "" {
			failure = "its metadata device cannot be used: " + inv.Failures[v.osd.Devices[device.Metadata].Path]
		}
		if failure != "" && v.part == nil && v.disk.selected && !v.disk.forMetadata {
			v.reject(cephv1.DeviceFailed, failure)
		}
	}
	return verdicts
}

// abandonedDevice names a disk on which a pending OSD has a database that the spec no longer puts there, or "".
func abandonedDevice(o *OSD, disks []*disk) string {
	for i := 0; i < len(disks) && o != nil && o.UUID != ""; i++ {
		isOwn := func(part device.Part) bool { return part.UUID == o.UUID && !isData(part) }
		if d := disks[i]; d.Path != o.Devices[device.Metadata].Path && slices.ContainsFunc(d.Parts(), isOwn) {
			return d.Path
		}
	}
	return ""
}

// judgeDisk describes the OSDs on a disk, and decides which OSDs may be added.
func (p *planner) judgeDisk(inv *inventory, d *disk) (verdicts []verdict) {
	former, allKnown := p.former(d.Device), true
	var databases []device.Part
	for _, part := range d.Parts() {
		switch {
		case slices.Contains(former, part.UUID):
		case isOnNodeDisk(d.Device, part) && part.FSID == p.c.FSID:
			v := p.judgeOwn(d, part)
			verdicts, allKnown = append(verdicts, v), allKnown && v.State == cephv1.DeviceOSD
		case p.isOwnDatabase(part):
			databases = append(databases, part)
		}
	}
	mayGetOSDs := d.selected && !d.forMetadata && len(databases) == 0
	switch {
	case len(verdicts) > 0 && (!allKnown || !mayGetOSDs || d.CephGroup() == nil):
		return verdicts
	case d.forMetadata || slices.ContainsFunc(databases, p.mayBeNeeded):
		return []verdict{newVerdict(d, cephv1.DeviceMetadata)}
	case !d.selected:
		return []verdict{newVerdict(d, cephv1.DeviceNotSelected)}
	case len(databases) > 0:
		v := newVerdict(d, cephv1.DeviceRefused)
		v.Message = formerOSD(databases[0])
		return []verdict{v}
	}
	for i := 0; i < len(former) && d.UsedBy == ""; i++ {
		p.reusing[former[i]] = true
	}
	return append(verdicts, p.addOSDs(inv, d, p.target(d.Device, former), verdicts)...)
}

// addOSDs returns the verdicts on the OSDs that a selected disk lacks.
func (p *planner) addOSDs(inv *inventory, d *disk, target device.Target, existing []verdict) (verdicts []verdict) {
	layout, count := d.layout(), d.settings.OSDsPerDevice-len(existing)
	if count <= 0 {
		return nil
	}
	if layout == device.OnLVM && d.Type != "lvm" {
		free := d.Capacity()
		for _, v := range existing {
			free -= v.part.Size
		}
		share := d.Capacity() / int64(d.settings.OSDsPerDevice)
		target.VolumeSize = wholeExtents(min(share, free/int64(count)))
		if len(existing) > 0 && target.VolumeSize < share*9/10 {
			// The disk was divided for another osdsPerDevice, and stays as it is.
			return nil
		}
	}
	pending := p.pendingOn(inv.Node, d.Device)
	for i := range count {
		v, uuid := newVerdict(d, cephv1.DevicePending), ""
		if i < len(pending) {
			uuid = pending[i]
		}
		if why := p.whyNotFormat(inv, d, target, uuid); why != "" {
			v.reject(cephv1.DeviceRefused, why+p.whyNotWipe(d.Device))
			return append(verdicts, v)
		}
		v.osd = p.withRegistration(OSD{
			UUID: uuid, Layout: layout, Encrypted: d.settings.WantsEncryption(), Hostname: kube.Hostname(d.node.object),
			Devices: map[device.Role]device.Target{device.Data: target}, Class: cmp.Or(d.settings.DeviceClass, d.Class()),
			overwrites: p.describeFormer(d.Device, target.Former),
		})
		verdicts = append(verdicts, v)
	}
	return verdicts
}

// whyNotFormat says why a disk cannot get the OSD with a UUID, or "".
func (p *planner) whyNotFormat(inv *inventory, d *disk, target device.Target, uuid string) string {
	// Most nodes have a system disk that is refused here in every reconcile. The other checks take much longer.
	if why := cmp.Or(p.unsuitable(d), target.Refusal(d.Device, p.c.FSID, uuid)); why != "" {
		return why
	}
	return cmp.Or(p.shared(d), p.whyNotLayout(inv, d, target), d.node.location().Conflict(p.crush))
}

// shared says where else a disk is seen, or "".
func (p *planner) shared(d *disk) string {
	if p.comparisons++; p.seenOn == nil {
		p.seenOn = device.NodesByIdentity{}
		for _, inv := range p.inventories {
			p.seenOn.Add(inv.Node, inv.Devices)
		}
	}
	return p.seenOn.Shared(d.Device, d.node.object.Name, d.neighbours)
}

// isOnNodeDisk reports whether a part is a complete OSD that a daemon can start from a node's device. An encrypted
// raw OSD belongs to a PVC.
func isOnNodeDisk(d *device.Device, part device.Part) bool {
	return part.Complete && (part.Layout == device.OnLVM || (!part.Encrypted && d.Type != "crypt" && !d.MirrorsHolder()))
}

// layout is Raw unless a setting needs LVM. That is also Rook's rule.
func (d *disk) layout() device.Layout {
	if s := &d.settings; s.WantsEncryption() || s.MetadataDevice != "" || s.OSDsPerDevice > 1 || d.Type == "lvm" {
		return device.OnLVM
	}
	return device.Raw
}

func wholeExtents(size int64) int64 { return max(0, size) / device.ExtentSize * device.ExtentSize }

// judgeOwn describes a complete OSD of this cluster.
func (s *state) judgeOwn(d *disk, part device.Part) verdict {
	v := newVerdict(d, cephv1.DeviceOSD)
	v.part = &part
	id, err := strconv.Atoi(part.ID)
	if known, ok := s.osds[part.UUID]; err != nil || (s.hasQuorum() && (!ok || known.ID != id)) {
		v.reject(cephv1.DeviceRefused, formerOSD(part))
	} else {
		v.OSD, v.UUID, v.Encrypted, v.Health = &id, part.UUID, part.Encrypted, s.health[id]
	}
	return v
}

func formerOSD(part device.Part) string {
	what := "the former osd." + part.ID
	if !part.Complete {
		what = "the database or WAL of a former OSD"
	}
	return fmt.Sprintf("the device contains %s, which the cluster no longer has; "+
		"to use the device again, list %s in spec.storage.removals with reuseDisks", what, part.UUID)
}

func (s *state) unsuitable(d *disk) string {
	if why := d.Unsuitable(s.c.Operator.AllowLoopDevices, d.named); why != "" {
		return why
	}
	if d.Size < minSize && d.InUse() == "" {
		return "the device is smaller than 5 GB"
	}
	return ""
}

// whyNotLayout says which setting prevents an OSD on a disk, or "".
func (s *state) whyNotLayout(inv *inventory, d *disk, target device.Target) string {
	unused, _ := cephv1.ParseOSDConfig(d.node.unused...)
	switch count := d.settings.OSDsPerDevice; {
	case (unused.WantsEncryption() && !d.settings.WantsEncryption()) ||
		(unused.MetadataDevice != "" && d.settings.MetadataDevice == ""):
		return "spec.storage.nodes asks for encryptedDevice or metadataDevice on this node, but is not used while " +
			"useAllNodes is true; set useAllNodes to false, or remove the setting"
	case d.layout() == device.OnLVM && inv.NoDeviceMapper:
		return "encryptedDevice, metadataDevice and osdsPerDevice need the kernel's device mapper, which the node " +
			"lacks; load the module dm_mod, or remove those settings"
	case count > 1 && d.Type == "lvm":
		return "a logical volume can contain only one OSD; set osdsPerDevice to 1 for it"
	case count > 1 && target.VolumeSize < minSize:
		return fmt.Sprintf("each of %d OSDs would be smaller than 5 GB; lower osdsPerDevice", count)
	default:
		return s.unsupported(slices.Concat(d.levels, d.node.unused)...)
	}
}

// unsupported says which setting cannot be read or is not supported, or "". It checks each level of settings by
// itself, so that no level can hide another level's misspelled request for encryption.
func (s *state) unsupported(levels ...cephv1.OSDConfig) string {
	_, problems := cephv1.ParseOSDConfig(levels...)
	for _, problem := range problems {
		if problem.Support == cephv1.HoldsDisks {
			return "config." + problem.Field + " cannot be used; " + problem.Hint
		}
	}
	for _, config := range levels {
		check := func() string { return s.diskHold(config) }
		if why := s.diskHolds.Get(fmt.Sprintf("%q", config), struct{}{}, check); why != "" {
			return why
		}
	}
	return ""
}

func (s *state) diskHold(config cephv1.OSDConfig) string {
	if field, found := s.c.Spec.DiskHold(config); found {
		return unsupportedMessage(field)
	}
	return ""
}

func unsupportedMessage(field string) string {
	return field + " is not supported; remove the setting to create the OSD without it"
}
