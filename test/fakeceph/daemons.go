package fakeceph

import (
	"encoding/json"
	"slices"
	"syscall"

	"github.com/rookery-io/rookery/internal/ceph"
)

// Version is what every fake daemon runs.
const Version = "ceph version 20.2.4 (0000000000000000000000000000000000000000) tentacle (stable)"

func (c *Cluster) daemonReads() map[string]func(ceph.Command) ([]byte, error) {
	okToStop := func(ceph.Command) ([]byte, error) {
		if c.unsafe != "" {
			return nil, fail(syscall.EBUSY, "%s", c.unsafe)
		}
		return nil, nil
	}
	return map[string]func(ceph.Command) ([]byte, error){
		"status": func(ceph.Command) ([]byte, error) {
			s := ceph.Status{FSID: c.fsid, Quorum: c.quorum(), Health: ceph.Health{Status: "HEALTH_OK"}}
			s.Mgr.Available = len(c.mgrs) > 0
			s.Usage.Total = int64(len(c.osds)) << 34
			s.Usage.Available = s.Usage.Total
			if len(s.Quorum) < len(c.mons) {
				check := ceph.HealthCheck{Severity: "HEALTH_WARN"}
				check.Summary.Message = "mons down"
				s.Health = ceph.Health{Status: check.Severity, Checks: map[string]ceph.HealthCheck{"MON_DOWN": check}}
			}
			return json.Marshal(s)
		},
		"versions": func(ceph.Command) ([]byte, error) {
			return json.Marshal(map[string]map[string]int{"mon": {Version: len(c.quorum())}, "mgr": {Version: len(c.mgrs)}})
		},
		"osd dump": func(ceph.Command) ([]byte, error) { return json.Marshal(map[string][]ceph.OSD{"osds": c.osds}) },
		"mgr dump": func(ceph.Command) ([]byte, error) {
			m := ceph.MgrMap{Enabled: c.modules, AlwaysOn: map[string][]string{"tentacle": {"balancer", "crash"}}}
			for i, id := range c.mgrs {
				if i == 0 {
					m.Active, m.Available = id, true
				} else {
					m.Standbys = append(m.Standbys, ceph.Standby{Name: id})
				}
			}
			return json.Marshal(m)
		},
		"mon ok-to-stop": func(cmd ceph.Command) ([]byte, error) {
			if left := slices.DeleteFunc(c.quorum(), func(id string) bool { return slices.Contains(cmd.IDs, id) }); 2*len(left) <= len(c.mons) {
				return nil, fail(syscall.EBUSY, "not enough monitors would be available")
			}
			return okToStop(cmd)
		},
		"osd ok-to-stop": okToStop,
	}
}

func (c *Cluster) mgrWrites() map[string]func(ceph.Command) error {
	disable := func(cmd ceph.Command) error {
		c.modules = slices.DeleteFunc(c.modules, func(m string) bool { return m == cmd.Module })
		return nil
	}
	return map[string]func(ceph.Command) error{
		"mgr module enable": func(cmd ceph.Command) error {
			if known := slices.Contains([]string{"iostat", "prometheus", "stats"}, cmd.Module); !cmd.Force && (!known || len(c.mgrs) == 0) {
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
