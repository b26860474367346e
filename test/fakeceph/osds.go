package fakeceph

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
)

// DiskKiB is the size of every OSD.
const DiskKiB = 1 << 24

// NewOSD registers an OSD with its class and key, and returns its id, which is the lowest free id.
func (c *Cluster) NewOSD(uuid, class string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	id := c.newOSD(uuid)
	c.device(id).Class = class
	c.addUser(fmt.Sprint("osd.", id), nil, "")
	return id
}

// NewLockbox adds the user with which an encrypted OSD on LVM reads its disk's key.
func (c *Cluster) NewLockbox(uuid string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.addUser("client.osd-lockbox."+uuid, nil, "")
}

func (c *Cluster) device(id int) *ceph.CrushDevice {
	return &c.crush.Devices[slices.IndexFunc(c.crush.Devices, func(d ceph.CrushDevice) bool { return d.ID == id })]
}

func (c *Cluster) newOSD(uuid string) int {
	if i := slices.IndexFunc(c.osdMap.OSDs, func(o ceph.OSD) bool { return o.UUID == uuid }); i >= 0 {
		return c.osdMap.OSDs[i].ID
	}
	id := 0
	for id < len(c.osdMap.OSDs) && c.osdMap.OSDs[id].ID == id {
		id++
	}
	c.osdMap.OSDs = slices.Insert(c.osdMap.OSDs, id, ceph.OSD{ID: id, UUID: uuid, In: 1, PrimaryAffinity: 1})
	c.crush.Devices = append(c.crush.Devices, ceph.CrushDevice{ID: id})
	return id
}

// SetUnsafe makes ok-to-stop fail with this reason for the given OSDs, or for all if none is given. An empty reason
// makes ok-to-stop succeed again.
func (c *Cluster) SetUnsafe(why string, ids ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unsafe, c.unsafeIDs = why, ids
}

// SetRecovering keeps the placement groups unclean, so that no OSD is safe to destroy.
func (c *Cluster) SetRecovering(on bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recovering = on
}

// SetUsed sets how full every OSD is.
func (c *Cluster) SetUsed(ratio float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.used = ratio
}

func (c *Cluster) osd(name string) *ceph.OSD {
	id, err := strconv.Atoi(strings.TrimPrefix(name, "osd."))
	i, found := slices.BinarySearchFunc(c.osdMap.OSDs, id, func(o ceph.OSD, id int) int { return o.ID - id })
	if found && err == nil {
		return &c.osdMap.OSDs[i]
	}
	return nil
}

func (c *Cluster) setOSD(id string, up bool, location string) {
	o := c.osd(id)
	if o == nil {
		return
	}
	if o.Up = 0; up {
		if o.UpFrom == 0 {
			c.place(o.ID, location)
		}
		o.Up, o.UpFrom = 1, 1
	}
}

func (c *Cluster) storesData(o *ceph.OSD) bool {
	return o.In == 1 && c.crush.OSDLocations()[o.ID].Weight > 0
}

func (c *Cluster) pgState() string {
	isMissed := func(o ceph.OSD) bool { return o.Up == 0 && o.UpFrom > 0 && c.storesData(&o) }
	if c.recovering || slices.ContainsFunc(c.osdMap.OSDs, isMissed) {
		return "active+undersized+degraded"
	}
	return "active+clean"
}

// SetFailureDomain sets the type of bucket that ok-to-stop lets go down at once. The default is host.
func (c *Cluster) SetFailureDomain(bucketType string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.failureDomain = bucketType
}

// okToStop allows the OSDs of only one failure domain to be down at a time.
func (c *Cluster) okToStop(cmd ceph.Command) ([]byte, error) {
	hosts, seats := map[string]bool{}, c.crush.OSDLocations()
	for _, o := range c.osdMap.OSDs {
		asked := slices.Contains(cmd.IDs, fmt.Sprint(o.ID))
		if asked && c.unsafe != "" && (c.unsafeIDs == nil || slices.Contains(c.unsafeIDs, fmt.Sprint(o.ID))) {
			return nil, fail(syscall.EBUSY, "%s", c.unsafe)
		}
		if (asked || o.Up == 0) && o.In == 1 && seats[o.ID].Weight > 0 {
			hosts[seats[o.ID].Buckets[cmp.Or(c.failureDomain, "host")]] = true
		}
	}
	if len(hosts) > 1 {
		return nil, fail(syscall.EBUSY, "unsafe to stop osd(s) at this time")
	}
	return nil, nil
}

func (c *Cluster) safeToDestroy(o *ceph.OSD) error {
	if o != nil && (c.recovering || c.storesData(o)) {
		return fail(syscall.EBUSY, "OSD(s) %d have pgs currently mapped to them", o.ID)
	}
	return nil
}

func (c *Cluster) osdDump() ceph.OSDMap {
	m := c.osdMap
	for _, p := range c.pools {
		m.Pools = append(m.Pools, ceph.MappedPool{ID: p.ID, Name: p.Name, Size: int(p.Size), Rule: p.Rule})
	}
	return m
}

// advanceEpoch raises the CRUSH version and the epoch if their maps have changed since the last call.
func (c *Cluster) advanceEpoch() int {
	if hash := kube.Hash(&c.crush); hash != c.crushHash {
		c.crushHash = hash
		c.osdMap.CrushVersion++
	}
	pools, _ := c.poolReads()["osd pool ls"](ceph.Command{})
	if hash := kube.Hash(&c.osdMap) + kube.Hash(pools); hash != c.epochHash {
		c.epochHash = hash
		c.epoch++
	}
	return c.epoch
}

func (c *Cluster) osdReads() reads {
	return reads{
		"osd dump": func(ceph.Command) ([]byte, error) { c.advanceEpoch(); return json.Marshal(c.osdDump()) },
		"osd stat": func(ceph.Command) ([]byte, error) { return fmt.Appendf(nil, `{"epoch":%d}`, c.advanceEpoch()), nil },
		"osd df": func(ceph.Command) ([]byte, error) {
			var nodes []ceph.OSDSpace
			for _, o := range c.osdMap.OSDs {
				size := int64(o.Up) * DiskKiB
				nodes = append(nodes, ceph.OSDSpace{ID: o.ID, Size: size, Used: int64(float64(size) * c.used)})
			}
			return json.Marshal(map[string][]ceph.OSDSpace{"nodes": nodes})
		},
		"osd ok-to-stop":      c.okToStop,
		"osd safe-to-destroy": func(cmd ceph.Command) ([]byte, error) { return nil, c.safeToDestroy(c.osd(cmd.IDs[0])) },
	}
}

func (c *Cluster) osdWrites() writes {
	each := func(change func(*ceph.OSD)) func(ceph.Command) error {
		return func(cmd ceph.Command) error { change(c.osd(cmd.IDs[0])); return nil }
	}
	ratio := func(value *float64) func(ceph.Command) error {
		return func(cmd ceph.Command) error { *value = float64(float32(*cmd.Ratio)); return nil }
	}
	return writes{
		"osd in":                     each(func(o *ceph.OSD) { o.In = 1 }),
		"osd out":                    each(func(o *ceph.OSD) { o.In = 0 }),
		"osd down":                   each(func(o *ceph.OSD) { o.Up = 0 }),
		"osd add-noout":              each(func(o *ceph.OSD) { o.State = []string{"noout"} }),
		"osd rm-noout":               each(func(o *ceph.OSD) { o.State = nil }),
		"osd set-full-ratio":         ratio(&c.osdMap.FullRatio),
		"osd set-backfillfull-ratio": ratio(&c.osdMap.BackfillFullRatio),
		"osd set-nearfull-ratio":     ratio(&c.osdMap.NearFullRatio),
		"osd require-osd-release": func(cmd ceph.Command) error {
			// Release names are in alphabetical order.
			if cmd.Release < c.osdMap.Release {
				return fail(syscall.EPERM, "require_osd_release cannot be lowered")
			}
			c.osdMap.Release = cmd.Release
			return nil
		},
		"osd crush reweight": func(cmd ceph.Command) error {
			for _, b := range c.crush.Buckets {
				i := slices.IndexFunc(b.Items, func(item ceph.BucketItem) bool { return item.ID == c.osd(cmd.Name).ID })
				if i >= 0 {
					b.Items[i].Weight = int64(*cmd.Weight * ceph.WeightUnit)
				}
			}
			return nil
		},
		"osd new": func(cmd ceph.Command) error { c.newOSD(cmd.UUID); return nil },
		"osd crush set-device-class": func(cmd ceph.Command) error {
			id := c.osd(cmd.IDs[0]).ID
			device := c.device(id)
			if device.Class != "" && device.Class != cmd.Class {
				return fail(syscall.EBUSY, "osd.%d already has the class '%s'", id, device.Class)
			}
			device.Class = cmd.Class
			return nil
		},
		"osd crush rm-device-class": func(cmd ceph.Command) error { c.device(c.osd(cmd.IDs[0]).ID).Class = ""; return nil },
		"osd primary-affinity": func(cmd ceph.Command) error {
			c.osd(cmd.ID.String()).PrimaryAffinity = float64(*cmd.Weight)
			return nil
		},
		"osd purge": c.purge,
	}
}

func (c *Cluster) purge(cmd ceph.Command) error {
	id := cmd.ID.IntValue()
	o := c.osd(fmt.Sprint(id))
	if o == nil {
		return nil
	}
	if err := c.safeToDestroy(o); err != nil {
		return err
	}
	if o.Up == 1 {
		return fail(syscall.EBUSY, "osd.%d is not `down`", id)
	}
	delete(c.users, o.Name())
	delete(c.users, "client.osd-lockbox."+o.UUID)
	c.osdMap.OSDs = slices.DeleteFunc(c.osdMap.OSDs, func(o ceph.OSD) bool { return o.ID == id })
	c.crush.Devices = slices.DeleteFunc(c.crush.Devices, func(d ceph.CrushDevice) bool { return d.ID == id })
	for i := range c.crush.Buckets {
		b := &c.crush.Buckets[i]
		b.Items = slices.DeleteFunc(b.Items, func(item ceph.BucketItem) bool { return item.ID == id })
	}
	return nil
}
