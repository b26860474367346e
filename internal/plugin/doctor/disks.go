package doctor

import (
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/kube"
)

func judgeDisks(f *Facts, found *findings) {
	if !f.validSpec() {
		f.addInvalidSpec(found)
		return
	}
	nodes := f.storageNodes()
	hasNodes := slices.ContainsFunc(nodes, func(n storageNode) bool { return n.usable() })
	if !hasNodes && len(f.storageStatus().Volumes) == 0 {
		found.add(Unchecked, f.onCluster(), "there is no node or PVC whose disks could be judged",
			"select nodes that can run OSDs in spec.storage, or run doctor again when the OSDs' PVCs exist")
	}
	for _, n := range nodes {
		where := onNode(n.Name)
		if n.status.State == cephv1.NodeFailed && f.Source == Live {
			found.add(Error, where, "the node gets no new OSDs, because "+n.status.Message,
				"read the log of the node's Job with the label app="+osd.JobApp)
		}
		switch {
		case n.Node == nil:
			found.add(Error, where, "spec.storage.nodes names a node that does not exist",
				"use the Node's name or its label kubernetes.io/hostname")
		case !kube.NodeReady(n.Node):
			f.inspected(n.Node, found)
		case n.Skip != "":
			severity := Note
			if n.Listed {
				severity = Warning
			}
			found.add(severity, where, "the node gets no new OSDs: "+n.Skip,
				"if the node should get OSDs, change the node, spec.storage or spec.placement.osd")
		case n.fromStatus || n.scanned:
			judgeNodeDisks(&n, found)
		case f.inspected(n.Node, found) != nil:
			found.add(Unchecked, where, "the disks were not scanned: "+f.report(n.Node).Devices.Error, "run doctor again")
		}
	}
	for _, volume := range f.storageStatus().Volumes {
		judgeDisk("PVC "+volume.Name, &volume, Error, found)
	}
}

func judgeNodeDisks(n *storageNode, found *findings) {
	hasOSDs := slices.ContainsFunc(n.Disks, func(d osd.DiskSurvey) bool {
		return d.State == cephv1.DeviceOSD || d.State == cephv1.DevicePending
	})
	// A filter usually matches the system's disk too.
	refusal := Note
	if n.NamesDevices {
		refusal = Error
	} else if !hasOSDs && n.status.Message == "" { // a message may say that the status leaves devices out
		refusal = Warning
		found.add(Warning, onNode(n.Name), "the node has no usable disk that the spec selects",
			"attach a blank disk of at least 5 GB, or change the selection in spec.storage")
	}
	for _, d := range n.Disks {
		judgeDisk(onNode(n.Name)+" "+d.Name, &d.DeviceStatus, refusal, found)
	}
}

func judgeDisk(where string, d *cephv1.DeviceStatus, refusal Severity, found *findings) {
	rescan := "change the CephCluster's annotation " + cephv1.AnnotationRescanDevices
	switch {
	case d.State == cephv1.DeviceRefused:
		found.add(refusal, where, "no OSD is created: "+d.Message, "if the device should become an OSD, remove the cause, "+
			"and in a running cluster "+rescan+"; wipe a device only if nothing needs its data")
	case d.State == cephv1.DeviceNotFound:
		found.add(Error, where, d.Message, "attach the disk, or correct its name in spec.storage")
	case d.State == cephv1.DeviceFailed:
		found.add(Error, where, "no OSD could be created: "+d.Message, "repair or replace the disk, and "+rescan)
	case d.OSD != nil && d.Failing():
		found.add(Warning, where, "Ceph expects the disk to fail: "+d.Health,
			"replace the disk with `kubectl rookery osd replace`")
	}
}
