package fakeceph

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"syscall"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
)

// Daemon describes a daemon that starts or stops.
type Daemon struct {
	Type, ID string
	Version  ceph.Version
	// Location is the CRUSH location of an OSD or a mon. KeyHash is the hash of the key that a mgr or an MDS starts with.
	Location, KeyHash string
}

// SetUp starts or stops a daemon. An OSD is added to the CRUSH map when it first starts.
func (c *Cluster) SetUp(d Daemon, up bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	name := d.Type + "." + d.ID
	if up {
		c.checkStart(name, d)
		c.versions[name] = d.Version
	}
	switch d.Type {
	case "mon":
		c.setMon(d.ID, d.Location, up)
	case "mgr":
		if !up {
			c.mgrs = slices.DeleteFunc(c.mgrs, func(m string) bool { return m == d.ID })
		} else if !slices.Contains(c.mgrs, d.ID) {
			c.mgrs = append(c.mgrs, d.ID)
		}
	case "osd":
		c.setOSD(d.ID, up, d.Location)
	default:
		if c.running[d.Type] = slices.DeleteFunc(c.running[d.Type], func(id string) bool { return id == d.ID }); up {
			c.running[d.Type] = append(c.running[d.Type], d.ID)
		}
		c.assignRanks()
	}
}

func (c *Cluster) checkStart(name string, d Daemon) {
	harm := ""
	switch {
	case d.Type != "mon" && d.Version.Major > c.monMap.Release:
		harm = "ahead of the mons"
	case d.Type != "osd" && d.Version.Major < c.versions[name].Major:
		harm = "with an older release"
	case d.Type == "osd" && c.osd(d.ID) != nil && !c.authenticate(name, kube.Hash(c.startingKey(name))),
		(d.Type == "mgr" || d.Type == "mds") && d.KeyHash != "" && kube.Hash(c.users[name].Key) != d.KeyHash:
		harm = "with a key that Ceph does not accept"
	case d.Type == "mgr" && (slices.Contains(c.modules, "rook") || slices.Contains(c.modules, "k8sevents")):
		harm = "with a module that needs an API token"
	default:
		return
	}
	c.harms = append(c.harms, name+" started "+harm)
}

// SetError raises a health error. An empty code clears the error.
func (c *Cluster) SetError(code string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.healthError = code
}

func (c *Cluster) health() ceph.Health {
	h := ceph.Health{Status: "HEALTH_OK", Checks: map[string]ceph.HealthCheck{}, Mutes: c.mutes}
	if len(c.quorum()) < len(c.mons) {
		h.Status, h.Checks["MON_DOWN"] = "HEALTH_WARN", ceph.HealthCheck{Severity: "HEALTH_WARN"}
	}
	for code, raised := range map[string]bool{
		c.healthError: c.healthError != "", "AUTH_INSECURE_SERVICE_KEY_TYPE": c.insecureDaemons(),
		"AUTH_INSECURE_SERVICE_TICKETS": c.monMap.ServiceCipher.Name == "aes",
	} {
		if raised {
			h.Status, h.Checks[code] = "HEALTH_ERR", ceph.HealthCheck{Severity: "HEALTH_ERR"}
		}
	}
	return h
}

func (c *Cluster) daemonReads() reads {
	return reads{
		"status": func(ceph.Command) ([]byte, error) {
			s := ceph.Status{FSID: c.fsid, Quorum: c.quorum(), Health: c.health()}
			s.Mgr.Available, s.Mons.Count, s.OSDs.Count = len(c.mgrs) > 0, len(c.mons), len(c.osdMap.OSDs)
			for _, o := range c.osdMap.OSDs {
				s.OSDs.Up, s.OSDs.In = s.OSDs.Up+o.Up, s.OSDs.In+o.In
			}
			s.Usage.Total = int64(len(c.osdMap.OSDs)) * DiskKiB << 10
			s.Usage.Available, s.Usage.States = s.Usage.Total, []ceph.PGCount{{State: c.pgState(), Count: 1}}
			return json.Marshal(s)
		},
		"versions": func(ceph.Command) ([]byte, error) {
			counts := map[string]map[string]int{"mon": {}, "mgr": {}, "osd": {}}
			for name, v := range c.versions {
				kind, id, _ := strings.Cut(name, ".")
				o := c.osd(id)
				if (kind == "mon" && c.mons[id]) || (kind == "mgr" && slices.Contains(c.mgrs, id)) ||
					(kind == "osd" && o != nil && o.Up == 1) {
					text := fmt.Sprintf("ceph version %d.%d.%d (0000) %s (stable)", v.Major, v.Minor, v.Patch, releaseName(v.Major))
					counts[kind][text]++
				}
			}
			return json.Marshal(counts)
		},
		"mgr dump": func(ceph.Command) ([]byte, error) { return json.Marshal(c.mgrMap()) },
		"mgr stat": func(ceph.Command) ([]byte, error) { return fmt.Appendf(nil, `{"epoch":%d}`, c.mgrMap().Epoch), nil },
	}
}

func (c *Cluster) mgrMap() ceph.MgrMap {
	m := ceph.MgrMap{Enabled: c.modules, AlwaysOn: map[string][]string{"tentacle": {"balancer", "crash"}}}
	for i, id := range c.mgrs {
		if i == 0 {
			m.Active, m.Available = id, true
		} else {
			m.Standbys = append(m.Standbys, ceph.Named{Name: id})
		}
	}
	// A checksum serves as the epoch, because the client only compares epochs for equality.
	m.Epoch = uint64(crc32.ChecksumIEEE(fmt.Append(nil, m)))
	return m
}

func (c *Cluster) mgrWrites() writes {
	disable := func(cmd ceph.Command) error {
		if m := c.mgrMap(); m.IsAlwaysOn(cmd.Module) {
			return fail(syscall.EINVAL, "module '%s' cannot be disabled (always-on)", cmd.Module)
		}
		c.modules = slices.DeleteFunc(c.modules, func(m string) bool { return m == cmd.Module })
		return nil
	}
	return writes{
		"mgr module enable": func(cmd ceph.Command) error {
			offered := []string{"iostat", "k8sevents", "mirroring", "prometheus", "rook", "snap_schedule", "stats"}
			known := slices.Contains(offered, cmd.Module)
			if !cmd.Force && (!known || len(c.mgrs) == 0) {
				return fail(syscall.ENOENT, "all mgr daemons do not support module '%s'", cmd.Module)
			}
			_ = disable(cmd)
			c.modules = append(c.modules, cmd.Module)
			return nil
		},
		"mgr module disable": disable,
		"mgr fail": func(cmd ceph.Command) error {
			if len(c.mgrs) > 0 && c.mgrs[0] == cmd.Who {
				c.mgrs = append(c.mgrs[1:], cmd.Who)
			}
			return nil
		},
	}
}
