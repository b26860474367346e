package osd

import (
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// With the longest conditions, this keeps the whole status under 256 KiB.
	maxDeviceBytes = 160 << 10
	// deviceOverhead is the number of bytes that JSON adds to a device's texts.
	deviceOverhead = 56
)

// abridge leaves devices out of a status that would be too long. It starts with the devices that need no attention,
// and works from the last node backwards.
func abridge(nodes []cephv1.NodeStatus) {
	size := func(d *cephv1.DeviceStatus) int { return len(d.Name) + len(d.UUID) + len(d.Message) + deviceOverhead }
	excess := -maxDeviceBytes
	for _, n := range nodes {
		for i := range n.Devices {
			excess += size(&n.Devices[i])
		}
	}
	omitted := map[int]int{}
	for _, state := range []cephv1.DeviceState{
		cephv1.DeviceNotSelected, cephv1.DeviceOSD, cephv1.DevicePending,
		cephv1.DeviceRefused, cephv1.DeviceNotFound, cephv1.DeviceFailed,
	} {
		for i := len(nodes) - 1; i >= 0 && excess > 0; i-- {
			nodes[i].Devices = slices.DeleteFunc(nodes[i].Devices, func(d cephv1.DeviceStatus) bool {
				if d.State == state {
					excess -= size(&d)
					omitted[i]++
				}
				return d.State == state
			})
		}
	}
	for i, count := range omitted {
		note := status.Count(count, "device") + " left out for space"
		nodes[i].Message = strings.TrimPrefix(nodes[i].Message+"; "+note, "; ")
	}
}
