package osd

import (
	"fmt"
	"slices"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd/removal"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/node/device"
)

// former lists the OSDs whose parts may be erased from a device, if the spec selects the device for a new OSD.
// These are the only rules by which provisioning destroys anything.
func (p *planner) former(d *device.Device) (uuids []string) {
	for _, part := range d.Parts() {
		if p.mayErase(part) {
			uuids = append(uuids, part.UUID)
		}
	}
	slices.Sort(uuids)
	return slices.Compact(uuids)
}

// target describes a device for a Job, with the OSDs that the Job may erase from it.
func (s *state) target(d *device.Device, former []string) device.Target {
	target := device.Target{
		Path: d.Path, Size: d.Size, Identities: d.Identities, Former: former,
		OtherClusters: len(former) > 0 && s.c.Spec.CleanupPolicy.WipeDevicesFromOtherClusters,
	}
	for _, part := range d.Parts() {
		if slices.Contains(former, part.UUID) && s.erasedAsUnfinished(part) {
			target.Unfinished = append(target.Unfinished, part.UUID)
		}
	}
	return target
}

// erasedAsUnfinished reports whether the only reason to erase a former part is that its OSD was never finished.
func (s *state) erasedAsUnfinished(part device.Part) bool {
	return part.Layout == device.OnLVM && !s.isForeign(part) && !removal.Reusable(s.c.Spec, part.UUID)
}

func (p *planner) mayErase(part device.Part) bool {
	_, known := p.osds[part.UUID]
	data := p.parts[part.UUID]
	switch {
	case p.assumePurged[part.UUID]:
		return true
	case !p.hasQuorum() || known:
		return false
	case p.isForeign(part):
		return p.c.Spec.CleanupPolicy.WipeDevicesFromOtherClusters && p.protection(part.FSID) == ""
	case removal.Reusable(p.c.Spec, part.UUID):
		// This includes a database on a partition, whose label names no cluster.
		return true
	default:
		// The tag proves that the OSD never stored data.
		return part.FSID != "" && (part.Unfinished || data.Unfinished) && !data.Complete && !p.mayBeNeeded(part)
	}
}

// mayBeNeeded is false only if a part's OSD is certain to be neither registered nor pending.
func (p *planner) mayBeNeeded(part device.Part) bool {
	_, known := p.osds[part.UUID]
	_, pending := p.next[part.UUID]
	return known || pending || !p.hasQuorum()
}

func (s *state) isForeign(part device.Part) bool { return part.FSID != "" && part.FSID != s.c.FSID }

// foreignFSIDs lists the other clusters that have an OSD on a device that the spec asks for.
func (s *state) foreignFSIDs() (fsids []string) {
	note := func(d *device.Device) {
		for _, part := range d.Parts() {
			if s.isForeign(part) && !slices.Contains(fsids, part.FSID) {
				fsids = append(fsids, part.FSID)
			}
		}
	}
	for name, inv := range s.inventories {
		if n := s.inSpec[name]; n != nil {
			disks, _ := s.disksOf(n, inv)
			for _, d := range disks {
				if d.selected || d.forMetadata {
					note(d.Device)
				}
			}
		}
	}
	for _, report := range s.reports {
		for i := range report.Devices {
			note(&report.Devices[i])
		}
	}
	return fsids
}

// whyNotWipeYet says what must be known before another cluster's OSD is wiped from a device, or "".
func (p *planner) whyNotWipeYet(d *device.Device) string {
	for _, part := range d.Parts() {
		if !p.isForeign(part) || !p.c.Spec.CleanupPolicy.WipeDevicesFromOtherClusters {
			continue
		}
		if why, checked := p.otherClusters[part.FSID]; !checked {
			return "it is not known yet whether the Ceph cluster " + part.FSID + " still exists"
		} else if i := slices.IndexFunc(p.nodes, p.mayHideMonStore); why == "" && i >= 0 {
			return fmt.Sprintf("wiping an OSD of the Ceph cluster %s waits for a scan of node %s, which may have a mon "+
				"store of that cluster; make the node available, or delete the Node", part.FSID, p.nodes[i].name)
		}
	}
	return ""
}

// mayHideMonStore reports whether a storage node's mon stores are unknown. Such a store shows that a disk is from this
// cluster before it lost its identity.
func (s *state) mayHideMonStore(n *node) bool {
	if n.object == nil || !n.selection.SelectsDevices() || (!n.usable() && kube.NodeReady(n.object)) {
		return false
	}
	return !s.current(n) || s.inventories[n.object.Name].Error != ""
}

// protection says why the disks of another cluster are never wiped, or "" if they may be.
func (s *state) protection(fsid string) string {
	if why, checked := s.otherClusters[fsid]; checked {
		return why
	}
	return "it is not known yet whether that cluster still exists"
}

// whyNotWipe is the end of a refusal that says why wipeDevicesFromOtherClusters does not apply to a device, or "".
func (s *state) whyNotWipe(d *device.Device) string {
	for _, part := range d.Parts() {
		if s.isForeign(part) && s.c.Spec.CleanupPolicy.WipeDevicesFromOtherClusters && s.protection(part.FSID) != "" {
			return "; wipeDevicesFromOtherClusters does not wipe it, because " + s.protection(part.FSID)
		}
	}
	return ""
}

// describeFormer says, for an action, what formatting a device destroys.
func (s *state) describeFormer(d *device.Device, former []string) (lost []string) {
	for _, part := range d.Parts() {
		switch {
		case !slices.Contains(former, part.UUID):
		case s.isForeign(part):
			lost = append(lost, fmt.Sprintf("cleanupPolicy.wipeDevicesFromOtherClusters lets the OSD %s of the Ceph "+
				"cluster %s be wiped from %s", part.UUID, part.FSID, d.Path))
		case s.erasedAsUnfinished(part):
			lost = append(lost, fmt.Sprintf("the OSD %s on %s was never finished", part.UUID, d.Path))
		default:
			lost = append(lost, describeReuse(d.Path, part.UUID))
		}
	}
	return slices.Compact(lost)
}

func describeReuse(place, uuid string) string {
	return fmt.Sprintf("the spec lets %s be reused after the purged OSD %s", place, uuid)
}

// announceReuse tells a dry run which devices are wiped once their OSDs are purged.
func (p *planner) announceReuse() {
	for _, o := range p.located {
		if o.selected && removal.Reusable(p.c.Spec, o.UUID) && !slices.Contains(p.migration.UUIDs, o.UUID) {
			p.Later = append(p.Later, audit.New(audit.Formats, "FormattingDisks", o.subject(),
				"the device is wiped for a new OSD once osd.%d is purged, because its removal has reuseDisks", o.ID))
		}
	}
}
