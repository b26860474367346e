package ceph

import (
	"context"
	"time"
)

// Device is a disk in the reply to `ceph device ls`. Ceph lists a disk only if a daemon has found its serial number.
type Device struct {
	// ID is made of the vendor, the model and the serial number.
	ID string `json:"devid"`
	// Daemons has names such as osd.3 and mon.a.
	Daemons []string `json:"daemons"`
	// A mgr module or an administrator sets the life expectancy. A missing upper limit is written as 0.000000.
	LifeExpectancyMin string `json:"life_expectancy_min,omitempty"`
	LifeExpectancyMax string `json:"life_expectancy_max,omitempty"`
	// WearLevel is the used part of a flash disk's rated endurance. It can be above 1.
	WearLevel *float64 `json:"wear_level,omitempty"`
}

// LifeExpectancy returns the times between which the disk is expected to fail. A time that is not known is zero.
func (d *Device) LifeExpectancy() (earliest, latest time.Time) {
	const layout = "2006-01-02T15:04:05Z0700"
	earliest, _ = time.Parse(layout, d.LifeExpectancyMin)
	latest, _ = time.Parse(layout, d.LifeExpectancyMax)
	return earliest, latest
}

// Devices lists the disks that the mgr knows.
func (c *Client) Devices(ctx context.Context) ([]Device, error) {
	return ask[[]Device](ctx, c.mgr, Command{Prefix: "device ls"})
}
