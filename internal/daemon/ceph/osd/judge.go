package osd

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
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
	seenOn map[string][]string
}

func sightings(inventories map[string]*inventory) map[string][]string {
	seenOn := map[string][]string{}
	for _, inv := range inventories {
		for _, d := range inv.Devices {
			for _, identity := range d.Identities {
				seenOn[identity] = append(seenOn[identity], inv.Node)
			}
		}
	}
	return seenOn
}

// node gives a verdict on each device that a node has, and on each that the spec names and it lacks.
func (j *judge) node(n *node, inv *inventory) (verdicts []verdict) {
	matches := matcher(&n.selection)
	for i := range inv.Devices {
		d := &inv.Devices[i]
		v := verdict{DeviceStatus: cephv1.DeviceStatus{Name: d.Path}}
		config, levels := n.config, slices.Clip(n.levels)
		for _, named := range n.selection.Devices {
			if d.isNamedBy(named) {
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
			if v.Message = cmp.Or(j.unsuitable(d, v.named), inUse(&content), j.shared(d, inv), j.held(n, levels)); v.Message != "" {
				v.State = cephv1.DeviceRefused
				break
			}
			v.State = cephv1.DevicePending
			v.order = &Order{Path: d.Path, Size: d.Size, Identities: d.Identities, DeviceClass: cmp.Or(config[cephv1.OSDConfigDeviceClass], d.class()), Former: former}
		}
		verdicts = append(verdicts, v)
	}
	for _, named := range n.selection.Devices {
		if !slices.ContainsFunc(inv.Devices, func(d Device) bool { return d.isNamedBy(named) }) {
			verdicts = append(verdicts, verdict{named: true, DeviceStatus: cephv1.DeviceStatus{
				Name: named.Path(), State: cephv1.DeviceNotFound, Message: "the node has no such device",
			}})
		}
	}
	return verdicts
}

func (d *Device) isNamedBy(named cephv1.Device) bool {
	return d.Path == named.Path() || slices.Contains(d.Links, named.Path())
}

func (d *Device) class() string {
	switch {
	case d.Rotational:
		return "hdd"
	case strings.HasPrefix(d.KernelName, "nvme"):
		return "nvme"
	default:
		return "ssd"
	}
}

// matcher applies the one filter that decides. Validation has compiled it before.
func matcher(s *cephv1.Selection) func(*Device) bool {
	switch {
	case len(s.Devices) > 0:
		return func(*Device) bool { return false }
	case s.DeviceFilter != "":
		filter := regexp.MustCompile(s.DeviceFilter)
		return func(d *Device) bool { return filter.MatchString(d.KernelName) }
	case s.DevicePathFilter != "":
		filter := regexp.MustCompile(s.DevicePathFilter)
		return func(d *Device) bool {
			return filter.MatchString(d.Path) || slices.ContainsFunc(d.Links, filter.MatchString)
		}
	default:
		return func(*Device) bool { return ptr.Deref(s.UseAllDevices, false) }
	}
}

// wipeable reports whether a label is that of a purged OSD whose disk the spec wants used again.
func (j *judge) wipeable(label *Label) bool {
	if label == nil || label.FSID != j.fsid || j.osds == nil {
		return false
	}
	_, known := j.osds[label.UUID]
	return !known && reusable(j.spec, label.UUID)
}

func (j *judge) ours(label *Label, v *verdict) {
	id, err := strconv.Atoi(label.ID)
	if known, ok := j.osds[label.UUID]; err != nil || (j.osds != nil && (!ok || known.ID != id)) {
		v.State = cephv1.DeviceRefused
		v.Message = fmt.Sprintf("it holds the former osd.%s, which the cluster no longer has; to use it again, list %s in spec.storage.removals with reuseDisks", label.ID, label.UUID)
		return
	}
	v.State, v.OSD, v.UUID = cephv1.DeviceOSD, &id, label.UUID
}

func (j *judge) unsuitable(d *Device, named bool) string {
	switch d.Type {
	case "disk", "part", "mpath":
	case "loop":
		if !j.allowLoop {
			return "it is a loop device; set ROOK_CEPH_ALLOW_LOOP_DEVICES to use it"
		}
	case "lvm", "raid", "zvol":
		if !named {
			return fmt.Sprintf("a device of type %s is used only if it is named under devices", d.Type)
		}
	case "virtual":
		return "it is backed by memory or by network storage"
	default:
		return fmt.Sprintf("devices of type %s are not supported", d.Type)
	}
	if d.Size < minSize && inUse(d) == "" {
		return "it is smaller than 5 GB"
	}
	return ""
}

func inUse(d *Device) string {
	switch {
	case d.Label != nil && d.Label.Complete:
		return fmt.Sprintf("it holds osd.%s of the Ceph cluster %s", d.Label.ID, d.Label.FSID)
	case d.Label != nil:
		return "it holds a part of a Ceph OSD, or one that was never finished; wipe it to use it"
	case d.ClaimedBy != "":
		return "it is behind " + d.ClaimedBy
	case len(d.Partitions) > 0:
		return "it has the partitions " + strings.Join(d.Partitions, ", ")
	case len(d.Holders) > 0:
		return "it is held by " + strings.Join(d.Holders, ", ")
	case len(d.Signatures) > 0:
		return "it has the signature " + strings.Join(d.Signatures, ", ") + "; wipe it to use it"
	case d.ReadOnly:
		return "it is read-only"
	case d.Error != "":
		return "it cannot be opened exclusively and read: " + d.Error
	default:
		return ""
	}
}

func (j *judge) shared(d *Device, inv *inventory) string {
	var others []string
	for _, identity := range d.Identities {
		others = append(others, j.seenOn[identity]...)
	}
	others = slices.DeleteFunc(others, func(node string) bool { return node == inv.Node })
	if len(others) > 0 {
		slices.Sort(others)
		return "the same disk is seen from node " + strings.Join(slices.Compact(others), ", ") + "; attach it to one node only"
	}
	for i := range inv.Devices {
		// The paths of a multipath device have it as their holder, and do not get this far.
		if twin := &inv.Devices[i]; twin != d && slices.ContainsFunc(twin.Identities, func(id string) bool { return slices.Contains(d.Identities, id) }) {
			return "the same disk is also " + twin.Path + "; set up multipath for it"
		}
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
