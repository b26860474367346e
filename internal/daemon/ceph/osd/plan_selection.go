package osd

import (
	"regexp"
	"slices"

	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/node/device"
)

// disk is a device of a node, with what the spec says about it.
type disk struct {
	*device.Device
	// named is true if the spec names the device, and selected if the spec names it or a filter matches it.
	named, selected bool
	// forMetadata is true if the spec names the device as a metadataDevice. It then gets no OSD of its own.
	forMetadata bool
	levels      []cephv1.OSDConfig
	settings    cephv1.OSDSettings
	node        *node
	// neighbours has all of the node's devices.
	neighbours []device.Device
}

// disksOf joins a node's devices with the spec. missing has the devices that the spec names and the node lacks.
func (s *state) disksOf(n *node, inv *inventory) (disks, missing []*disk) {
	matches := matcher(&n.selection)
	devices := s.reservations.Mark(inv.Node, inv.Devices, "")
	common, _ := cephv1.ParseOSDConfig(n.levels...)
	describe := func(found *device.Device) *disk {
		d := &disk{Device: found, levels: slices.Clip(n.levels), settings: common, node: n, neighbours: devices}
		for _, named := range n.selection.Devices {
			if d.HasPath(named.Path()) {
				d.named, d.levels = true, append(d.levels, named.Config)
				d.settings, _ = cephv1.ParseOSDConfig(d.levels...)
			}
		}
		// A filter that matches a multipath device also matches its paths.
		d.selected = d.named || (matches(found) && found.Type != device.TypePath)
		return d
	}
	for i := range devices {
		disks = append(disks, describe(&devices[i]))
	}
	for _, named := range n.selection.Devices {
		if !slices.ContainsFunc(disks, func(d *disk) bool { return d.HasPath(named.Path()) }) {
			missing = append(missing, describe(&device.Device{Path: named.Path()}))
		}
	}
	for _, user := range slices.Concat(disks, missing) {
		for i := 0; i < len(disks) && user.selected && user.settings.MetadataDevice != ""; i++ {
			disks[i].forMetadata = disks[i].forMetadata || disks[i].HasPath(user.settings.MetadataDevice)
		}
	}
	return disks, missing
}

// matcher applies the selection's first filter that is set. Validation has already compiled the expression.
func matcher(s *cephv1.Selection) func(*device.Device) bool {
	switch {
	case len(s.Devices) > 0:
		return func(*device.Device) bool { return false }
	case s.DeviceFilter != "":
		filter := regexp.MustCompile(s.DeviceFilter)
		return func(d *device.Device) bool { return filter.MatchString(d.KernelName) }
	case s.DevicePathFilter != "":
		filter := regexp.MustCompile(s.DevicePathFilter)
		return func(d *device.Device) bool {
			return filter.MatchString(d.Path) || slices.ContainsFunc(d.Links, filter.MatchString)
		}
	default:
		return func(*device.Device) bool { return ptr.Deref(s.UseAllDevices, false) }
	}
}
