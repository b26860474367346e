package fakeceph

import (
	"encoding/json"

	"github.com/rookery-io/rookery/internal/ceph"
)

// SetDevices sets the disks that the mgr knows. At first it knows none, as with OSDs on loop devices.
func (c *Cluster) SetDevices(devices ...ceph.Device) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.devices = devices
}

func (c *Cluster) deviceReads() reads {
	return reads{
		"device ls": func(ceph.Command) ([]byte, error) { return json.Marshal(append([]ceph.Device{}, c.devices...)) },
	}
}
