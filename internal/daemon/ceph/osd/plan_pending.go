package osd

import (
	"maps"
	"slices"
	"strings"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd/removal"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/node/device"
)

const (
	pendingKey = "rookery/pending-osds"
	// The mons refuse a config-key of more than 64 KiB, so a very large cluster is formatted in several rounds.
	maxRecordSize = 60 << 10
)

// pendingOSDs records the OSDs that are being made on nodes' disks, by UUID. An OSD is recorded before it is
// registered, and stays recorded until it has a Deployment or no trace of it is left.
type pendingOSDs map[string]pendingOSD

type pendingOSD struct {
	Node string `json:"node"`
	Path string `json:"path"`
	// Disk is the diskHash of the device.
	Disk string `json:"disk"`
	// Scan is the hash of the UID of the Job whose report the last format Job was based on.
	Scan string `json:"scan"`
	// Retried is true if more than one Job may have been told to format the OSD.
	Retried bool `json:"retried,omitempty"`
}

// size is an upper bound for the bytes that the entry takes as JSON.
func (e pendingOSD) size() int { return len(e.Node) + len(e.Path) + 140 }

func (all pendingOSDs) on(node string) (uuids []string) {
	for uuid, e := range all {
		if e.Node == node {
			uuids = append(uuids, uuid)
		}
	}
	slices.Sort(uuids)
	return uuids
}

// diskHash recognises a disk in a later scan. For a disk without a serial number, the hash changes with a reboot.
func diskHash(d *device.Device) string {
	identities := slices.DeleteFunc(slices.Clone(d.Identities), func(identity string) bool {
		return !strings.HasPrefix(identity, device.SerialPrefix)
	})
	if len(identities) == 0 {
		identities = d.Identities
	}
	return kube.Hash(device.Target{Size: d.Size, Identities: identities})
}

// listedForRemoval reports whether package removal will purge an OSD.
func (s *state) listedForRemoval(uuid string) bool { return removal.Listed(s.c.Spec, uuid) }

// resumePending drops the OSDs that have started from the record, and notes which others may be formatted again.
func (p *planner) resumePending() {
	for _, uuid := range slices.Sorted(maps.Keys(p.pending)) {
		if o, registered := p.osds[uuid]; registered && started(o, p.snap) {
			continue
		}
		e := p.pending[uuid]
		p.next[uuid], p.recordSize = e, p.recordSize+e.size()
		if _, written := p.parts[uuid]; !written && !p.listedForRemoval(uuid) {
			p.resumable[e.Node] = append(p.resumable[e.Node], uuid)
		}
	}
}

// pendingOn returns the UUIDs of the pending OSDs that may be formatted on a device.
func (p *planner) pendingOn(node string, d *device.Device) (uuids []string) {
	for _, part := range d.Parts() {
		uuid := part.UUID
		if isData(part) && p.next[uuid].Node == node && !p.parts[uuid].Complete && !p.listedForRemoval(uuid) {
			uuids = append(uuids, uuid)
		}
	}
	if candidates := p.resumable[node]; len(candidates) > 0 {
		hash := diskHash(d)
		onOtherDisk := func(uuid string) bool { return p.pending[uuid].Disk != hash }
		uuids = append(uuids, slices.DeleteFunc(slices.Clone(candidates), onOtherDisk)...)
	}
	return uuids
}

// addPending records that a Job is about to format a device. It returns false if the record is full.
func (p *planner) addPending(v verdict, inv *inventory) bool {
	o := v.osd
	e := pendingOSD{Node: inv.Node, Path: o.dataPath()}
	if o.UUID == "" {
		if p.recordSize+e.size() > maxRecordSize {
			return false
		}
		o.UUID, p.recordSize = p.newUUID(), p.recordSize+e.size()
	}
	e.Disk, e.Scan = diskHash(v.disk.Device), kube.Hash(inv.Job)
	e.Retried = p.next[o.UUID].Retried || o.Phase == Registered || slices.Contains(inv.Untouched, o.UUID)
	p.next[o.UUID], p.selected[o.UUID] = e, true
	return true
}

// planPending settles the pending OSDs whose disks are gone, changed or no longer selected.
func (p *planner) planPending() {
	for _, uuid := range slices.Sorted(maps.Keys(p.next)) {
		e := p.next[uuid]
		o, registered := p.osds[uuid]
		label, written := p.parts[uuid]
		n, inv, j := p.node(e.Node), p.inventories[e.Node], p.jobOn(e.Node)
		scanned := inv != nil && inv.Error == "" && kube.Hash(inv.Job) != e.Scan
		hasJob := j.Phase != job.Missing || p.starting[jobName(verbScan, e.Node)] ||
			p.starting[jobName(verbPrepare, e.Node)]
		busy := hasJob || p.inUse[e.Node]
		reachable := n != nil && n.unfit == ""
		switch {
		case p.selected[uuid], registered && (label.Complete || p.listedForRemoval(uuid)):
		case !registered:
			// Only the record tells whose an incomplete raw label is.
			if !busy && (!written || label.Complete || label.Unfinished || p.listedForRemoval(uuid)) {
				delete(p.next, uuid)
			}
		case inv != nil && e.neverFinished(uuid, inv, scanned):
			if !busy {
				p.Sequences = append(p.Sequences, p.purge(o, e.Path+" on node "+e.Node))
			}
		case !busy && !scanned && reachable && (inv == nil || inv.Error == "" || p.retryDue(inv)):
			p.scan(n, scanAction("node "+n.name))
		case busy && !scanned && reachable && j.Problem.Cause == kube.NoCause:
		default:
			p.Degrade("OSDUnfinished", "%s is kept, because it is not known whether %s on node %s was formatted for it; "+
				"make that disk available again, or list the UUID %s in spec.storage.removals", o.Name(), e.Path, e.Node, uuid)
		}
	}
}

// neverFinished reports whether there is proof that a pending OSD is not complete on its disk. The caller has checked
// that no scan shows the OSD as complete. scanned is true if the inventory is newer than the last format Job's start.
func (e pendingOSD) neverFinished(uuid string, inv *inventory, scanned bool) bool {
	if !e.Retried && slices.Contains(inv.Untouched, uuid) {
		return true
	}
	return scanned && slices.ContainsFunc(inv.Devices, func(d device.Device) bool {
		isOwn := func(part device.Part) bool { return part.UUID == uuid && isData(part) }
		return d.Error == "" && (slices.ContainsFunc(d.Parts(), isOwn) || diskHash(&d) == e.Disk)
	})
}

// purge returns the steps that purge a pending OSD that was never finished. Ceph refuses while PGs are not clean.
func (p *planner) purge(o ceph.OSD, where string) []step {
	p.Degrade("OSDUnfinished", "%s was never finished on %s, and is purged as soon as Ceph agrees", o.Name(), where)
	p.After(firstRetry)
	if !p.mgrAvailable {
		return nil
	}
	return []step{{Op: purge{o.ID}, Action: audit.New(audit.Deletes, "OSDPurged", o.Name(),
		"purged %s (%s), because it was never finished and %s is no longer to be used for it", o.Name(), o.UUID, where)}}
}
