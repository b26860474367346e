// Package disks has what Ceph and EdgeFS share in Kubernetes to choose disks: the pods that run rookery-node, the
// PersistentVolumes, and the reservations. Package device has the rules for the disks themselves.
package disks

import "github.com/rookery-io/rookery/internal/node/device"

// Other names for the types of package device.
type (
	Device    = device.Device
	Label     = device.Label
	Report    = device.Report
	Sightings = device.Sightings
)
