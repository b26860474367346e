package osd

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/node/device"
)

// NodeSurvey is what the spec asks of a storage node.
type NodeSurvey struct {
	// Name is the node's name in the status. Node is nil if no Node has that name.
	Name string
	Node *corev1.Node
	// Listed is true if the spec names the node, and NamesDevices if the spec names the node's devices.
	Listed, NamesDevices bool
	// Skip says why no disk is formatted on the node.
	Skip string
	// NeedsLVM and Encrypts are true if they hold for any of the node's OSDs.
	NeedsLVM, Encrypts bool
	Location           crush.Location
	// Disks has the selected devices. It is empty if the node was not scanned.
	Disks []DiskSurvey
}

// DiskSurvey is what would become of a selected device. A Pending device would get OSDs of this number and class.
type DiskSurvey struct {
	cephv1.DeviceStatus
	OSDs  int
	Class string
}

// Survey applies the spec's selection and the rules for blank disks to scans, which it takes by the Nodes' names.
// It needs neither Ceph nor the operator's records. The spec must be valid.
func Survey(c scope.Cluster, snap *scope.Snapshot, scans map[string][]device.Device) (surveys []NodeSurvey) {
	s, seenOn := &state{c: c}, device.NodesByIdentity{}
	for name, devices := range scans {
		seenOn.Add(name, devices)
	}
	for _, n := range storageNodes(c, snap) {
		survey := NodeSurvey{
			Name: n.name, Node: n.object, Listed: n.listed, NamesDevices: len(n.selection.Devices) > 0, Skip: n.skip,
		}
		if n.usable() {
			survey.Location = n.location()
			devices, scanned := scans[n.object.Name]
			disks, missing := s.disksOf(n, &inventory{Node: n.object.Name, Report: device.Report{Devices: devices}})
			disks = slices.DeleteFunc(disks, func(d *disk) bool { return !d.selected || d.forMetadata })
			common, _ := cephv1.ParseOSDConfig(n.levels...)
			for _, d := range slices.Concat(disks, missing, []*disk{{Device: &device.Device{}, settings: common}}) {
				survey.NeedsLVM = survey.NeedsLVM || d.layout() == device.OnLVM
				survey.Encrypts = survey.Encrypts || d.settings.WantsEncryption()
			}
			for _, d := range disks {
				survey.Disks = append(survey.Disks, s.surveyDisk(d, seenOn))
			}
			for i := 0; i < len(missing) && scanned; i++ {
				gone := deviceStatus(missing[i].Device, cephv1.DeviceNotFound)
				gone.Message = "the node has no such device"
				survey.Disks = append(survey.Disks, DiskSurvey{DeviceStatus: gone})
			}
		}
		surveys = append(surveys, survey)
	}
	return surveys
}

func (s *state) surveyDisk(d *disk, seenOn device.NodesByIdentity) DiskSurvey {
	if d.Label != nil && d.Label.Complete && d.Label.FSID == s.c.FSID {
		return DiskSurvey{DeviceStatus: deviceStatus(d.Device, cephv1.DeviceOSD)}
	}
	why := cmp.Or(s.unsuitable(d), d.InUse(), seenOn.Shared(d.Device, d.node.object.Name, d.neighbours))
	metadata := d.settings.MetadataDevice
	if metadata != "" && !slices.ContainsFunc(d.neighbours, func(n device.Device) bool { return n.HasPath(metadata) }) {
		why = cmp.Or(why, "the node lacks the metadataDevice "+metadata)
	}
	if why != "" {
		refused := deviceStatus(d.Device, cephv1.DeviceRefused)
		refused.Message = why
		return DiskSurvey{DeviceStatus: refused}
	}
	return DiskSurvey{
		DeviceStatus: deviceStatus(d.Device, cephv1.DevicePending),
		OSDs:         d.settings.OSDsPerDevice, Class: cmp.Or(d.settings.DeviceClass, d.Class()),
	}
}

// Deployed lists the OSDs that have a Deployment, without their ids.
func Deployed(snap *scope.Snapshot) (osds []*OSD) {
	for _, d := range snap.DeploymentsOf(cephv1.ComponentOSD) {
		osds = append(osds, osdOf(d))
	}
	return osds
}

// DeployedInSet counts the OSDs of a device set that have a Deployment.
func DeployedInSet(snap *scope.Snapshot, set string) (count int64) {
	for _, d := range snap.DeploymentsOf(cephv1.ComponentOSD) {
		if d.Labels[labelSet] == set {
			count++
		}
	}
	return count
}
