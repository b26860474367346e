package osd

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd/removal"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
)

// Ceph's own minimum. It also keeps boot loaders' partitions safe, which have no signature.
const minSize = 5_000_000_000

// Order tells a Job to format a device, if it is still the one that was judged.
type Order struct {
	Path        string   `json:"path"`
	Size        int64    `json:"size"`
	Identities  []string `json:"identities"`
	DeviceClass string   `json:"deviceClass"`
	// Former is the UUID of a purged OSD that may be wiped off it first.
	Former string `json:"former,omitempty"`
}

// verdict is what becomes of one device.
type verdict struct {
	cephv1.DeviceStatus
	// named says that the spec asks for this very device.
	named bool
	order *Order
}

// judge decides which devices may be formatted. It does no I/O.
type judge struct {
	spec      *cephv1.ClusterSpec
	fsid      string
	allowLoop bool
	// osds and crush are nil while Ceph cannot be asked.
	osds  map[string]ceph.OSD
	crush *ceph.CrushMap
	// seenOn lists the nodes that report each identity.
	seenOn disks.Sightings
	claims disks.Claims
}

// node gives a verdict on each device that a node has, and on each that the spec names and it lacks.
func (j *judge) node(n *node, inv *inventory) (verdicts []verdict) {
	matches := matcher(&n.selection)
	devices := j.claims.Mark(inv.Node, inv.Devices, "")
	for i := range devices {
		d := &devices[i]
		v := verdict{DeviceStatus: cephv1.DeviceStatus{Name: d.Path}}
		config, levels := n.config, slices.Clip(n.levels)
		for _, named := range n.selection.Devices {
			if d.HasPath(named.Path()) {
				v.named, config, levels = true, kube.Merge(config, named.Config), append(levels, named.Config)
			}
		}
		former, content := "", *d
		if j.wipeable(d.Label) {
			former, content.Label = d.Label.UUID, nil
		}
		switch failure := inv.Failures[d.Path]; {
		case content.Label != nil && d.Label.FSID == j.fsid && d.Label.Complete:
			j.ours(d.Label, &v)
		case !v.named && !matches(d):
			v.State = cephv1.DeviceNotSelected
		case failure != "":
			v.State, v.Message = cephv1.DeviceFailed, failure
		default:
			if v.Message = cmp.Or(j.unsuitable(d, v.named), content.InUse(), j.seenOn.Shared(d, inv.Node, devices), j.held(n, levels)); v.Message != "" {
				v.State = cephv1.DeviceRefused
				break
			}
			v.State = cephv1.DevicePending
			v.order = &Order{Path: d.Path, Size: d.Size, Identities: d.Identities, DeviceClass: cmp.Or(config[cephv1.OSDConfigDeviceClass], d.Class()), Former: former}
		}
		verdicts = append(verdicts, v)
	}
	for _, named := range n.selection.Devices {
		if !slices.ContainsFunc(inv.Devices, func(d disks.Device) bool { return d.HasPath(named.Path()) }) {
			verdicts = append(verdicts, verdict{named: true, DeviceStatus: cephv1.DeviceStatus{
				Name: named.Path(), State: cephv1.DeviceNotFound, Message: "the node has no such device",
			}})
		}
	}
	return verdicts
}

// matcher applies the one filter that decides. Validation has compiled it before.
func matcher(s *cephv1.Selection) func(*disks.Device) bool {
	switch {
	case len(s.Devices) > 0:
		return func(*disks.Device) bool { return false }
	case s.DeviceFilter != "":
		filter := regexp.MustCompile(s.DeviceFilter)
		return func(d *disks.Device) bool { return filter.MatchString(d.KernelName) }
	case s.DevicePathFilter != "":
		filter := regexp.MustCompile(s.DevicePathFilter)
		return func(d *disks.Device) bool {
			return filter.MatchString(d.Path) || slices.ContainsFunc(d.Links, filter.MatchString)
		}
	default:
		return func(*disks.Device) bool { return ptr.Deref(s.UseAllDevices, false) }
	}
}

// wipeable reports whether a label is that of a purged OSD whose disk the spec wants used again.
func (j *judge) wipeable(label *disks.Label) bool {
	if label == nil || label.FSID != j.fsid || j.osds == nil {
		return false
	}
	_, known := j.osds[label.UUID]
	return !known && removal.Reusable(j.spec, label.UUID)
}

func (j *judge) ours(label *disks.Label, v *verdict) {
	id, err := strconv.Atoi(label.ID)
	if known, ok := j.osds[label.UUID]; err != nil || (j.osds != nil && (!ok || known.ID != id)) {
		v.State = cephv1.DeviceRefused
		v.Message = fmt.Sprintf("it holds the former osd.%s, which the cluster no longer has; to use it again, list %s in spec.storage.removals with reuseDisks", label.ID, label.UUID)
		return
	}
	v.State, v.OSD, v.UUID = cephv1.DeviceOSD, &id, label.UUID
}

func (j *judge) unsuitable(d *disks.Device, named bool) string {
	if why := d.Unsuitable(j.allowLoop, named); why != "" {
		return why
	}
	if d.Size < minSize && d.InUse() == "" {
		return "it is smaller than 5 GB"
	}
	return ""
}

// held looks at each level of settings by itself: one that asks for encryption is not overruled by another.
func (j *judge) held(n *node, levels []cephv1.OSDConfig) string {
	for _, config := range levels {
		if field, held := j.spec.DiskHold(config); held {
			return field + " is not supported, and an OSD without it is not what was asked for"
		}
	}
	return n.location().Conflict(j.crush)
}

func sightings(inventories map[string]*inventory) disks.Sightings {
	seenOn := disks.Sightings{}
	for _, inv := range inventories {
		seenOn.Add(inv.Node, inv.Devices)
	}
	return seenOn
}
