package fakeceph

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/rookery-io/rookery/internal/ceph"
)

type pool struct {
	ceph.Pool
	settings map[string]string
	objects  []ceph.Object
	// levels contains the pool's RADOS namespaces by name, and the pool itself under "".
	levels map[string]*level
}

// SetObjects replaces the objects in a pool.
func (c *Cluster) SetObjects(name string, objects ...ceph.Object) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.withPool(name, func(p *pool) error { p.objects = objects; return nil })
}

// SetMgrBehind makes the mgr report every placement group as unknown.
func (c *Cluster) SetMgrBehind(on bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.mgrBehind = on
}

func (c *Cluster) withPool(name string, use func(*pool) error) error {
	i := slices.IndexFunc(c.pools, func(p *pool) bool { return p.Name == name })
	if i < 0 {
		return fail(syscall.ENOENT, "unrecognized pool '%s'", name)
	}
	return use(c.pools[i])
}

func (c *conn) InitRBD(name string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.writes = append(c.writes, "rbd pool init")
	return c.withPool(name, func(p *pool) error {
		p.Applications["rbd"] = map[string]string{}
		p.objects = append(p.objects, ceph.Object{Name: "rbd_info"}, ceph.Object{Name: "rbd_trash"})
		return nil
	})
}

func (c *conn) Objects(name string, visit func(namespace, name string) bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.withPool(name, func(p *pool) error {
		if !c.active(p) {
			return &ceph.Error{Errno: syscall.ETIMEDOUT}
		}
		for _, o := range p.objects {
			if !visit(o.Namespace, o.Name) {
				break
			}
		}
		return nil
	})
}

func (c *Cluster) active(p *pool) bool {
	spread, _ := c.crush.RuleByID(p.Rule).Placement()
	up := 0
	for _, o := range c.osdMap.OSDs {
		up += o.Up
	}
	return int64(min(up, c.crush.CountFailureDomains(spread)*max(1, spread.PerDomain))) >= p.MinSize
}

func (c *Cluster) poolReads() reads {
	return reads{
		"osd getcrushmap": c.encodeCrush,
		"osd crush dump":  func(ceph.Command) ([]byte, error) { return json.Marshal(c.crush) },
		"osd pool ls":     func(ceph.Command) ([]byte, error) { return json.Marshal(c.pools) },
		"osd pool get": func(cmd ceph.Command) (reply []byte, err error) {
			err = c.withPool(cmd.Pool, func(p *pool) error {
				all := map[string]string{
					"size": strconv.FormatInt(p.Size, 10), "min_size": strconv.FormatInt(p.MinSize, 10),
					"pg_num": strconv.Itoa(p.PGs), "crush_rule": c.crush.RuleByID(p.Rule).Name,
				}
				maps.Copy(all, p.settings)
				reply, err = json.Marshal(all)
				return err
			})
			return reply, err
		},
		"pg ls-by-pool": func(cmd ceph.Command) (reply []byte, err error) {
			err = c.withPool(cmd.PoolStr, func(p *pool) error {
				pg := ceph.PG{State: "undersized+peered"}
				if c.mgrBehind {
					pg.State = "unknown"
				} else if c.active(p) {
					pg.State = "active+clean"
				}
				reply, err = json.Marshal(map[string][]ceph.PG{"pg_stats": slices.Repeat([]ceph.PG{pg}, p.PGs)})
				return err
			})
			return reply, err
		},
		"osd erasure-code-profile get": func(cmd ceph.Command) ([]byte, error) {
			code, ok := c.codes[cmd.Name]
			if !ok {
				return nil, fail(syscall.ENOENT, "unknown erasure code profile '%s'", cmd.Name)
			}
			return json.Marshal(code)
		},
	}
}

func (c *Cluster) poolWrites() writes {
	return writes{
		"osd pool create": c.createPool,
		"osd pool rm": func(cmd ceph.Command) error {
			if c.usedByFS(cmd.Pool) {
				return fail(syscall.EBUSY, "pool '%s' is in use by CephFS", cmd.Pool)
			}
			allowed := c.config[ceph.Option{Who: "global", Name: "mon_allow_pool_delete"}] == "true"
			if !allowed || !cmd.DoublySure || cmd.Pool2 != cmd.Pool {
				return fail(syscall.EPERM, "pool deletion is disabled")
			}
			c.pools = slices.DeleteFunc(c.pools, func(p *pool) bool { return p.Name == cmd.Pool })
			return nil
		},
		"osd pool set": func(cmd ceph.Command) error {
			return c.withPool(cmd.Pool, func(p *pool) error { return c.setPool(p, cmd.Var, *cmd.Val) })
		},
		"osd pool set-quota": func(cmd ceph.Command) error {
			return c.withPool(cmd.Pool, func(p *pool) (err error) {
				quota := map[string]*int64{"max_bytes": &p.MaxBytes, "max_objects": &p.MaxObjects}[cmd.Field]
				*quota, err = strconv.ParseInt(*cmd.Val, 10, 64)
				return err
			})
		},
		"osd pool application enable": func(cmd ceph.Command) error {
			return c.withPool(cmd.Pool, func(p *pool) error {
				if len(p.Applications) > 0 && p.Applications[cmd.App] == nil {
					return fail(syscall.EPERM, "pool '%s' already has an enabled application", cmd.Pool)
				}
				p.Applications[cmd.App] = map[string]string{}
				return nil
			})
		},
	}
}

func (c *Cluster) usedByFS(name string) bool {
	i := slices.IndexFunc(c.pools, func(p *pool) bool { return p.Name == name })
	return i >= 0 && slices.ContainsFunc(c.filesystems, func(fs *filesystem) bool {
		return fs.MetadataPool == c.pools[i].ID || slices.Contains(fs.DataPools, c.pools[i].ID)
	})
}

func (c *Cluster) createPool(cmd ceph.Command) error {
	if c.withPool(cmd.Pool, func(*pool) error { return nil }) == nil {
		return nil
	}
	rule := c.crush.Rule(cmd.Rule)
	if rule == nil {
		return fail(syscall.ENOENT, "specified rule %s doesn't exist", cmd.Rule)
	}
	defaultPGP, _ := strconv.ParseInt(c.config[ceph.Option{Who: "global", Name: "osd_pool_default_pgp_num"}], 10, 64)
	if pgs := max(cmd.PGNum, 1); cmp.Or(cmd.PGPNum, defaultPGP) > pgs {
		return fail(syscall.ERANGE,
			"'pgp_num' must be greater than 0 and lower or equal than 'pg_num', which in this case is %d", pgs)
	}
	c.lastPool++
	settings := map[string]string{"pg_autoscale_mode": cmp.Or(cmd.AutoscaleMode, "on")}
	p := &pool{levels: map[string]*level{"": {}}, settings: settings, Pool: ceph.Pool{
		ID: c.lastPool, Name: cmd.Pool, Type: rule.Type, Rule: rule.ID, PGs: int(max(cmd.PGNum, 1)), ECProfile: cmd.ECProfile,
		Created: time.Now().Format(ceph.TimeLayout),
		Size:    cmd.Size, MinSize: cmd.Size - cmd.Size/2, Applications: map[string]map[string]string{},
	}}
	if code, ok := c.codes[cmd.ECProfile]; ok {
		p.Size, p.MinSize = code.K+code.M, code.K+min(1, code.M-1)
	}
	c.pools = append(c.pools, p)
	return nil
}

func (c *Cluster) setPool(p *pool, name, value string) error {
	number, err := strconv.ParseFloat(value, 64)
	switch {
	case name == "crush_rule" && c.crush.Rule(value) != nil:
		p.Rule = c.crush.Rule(value).ID
	case name == "compression_mode" && value == "unset", name == "target_size_ratio" && value == "0":
		delete(p.settings, name)
	case name == "compression_mode" && slices.Contains([]string{"none", "passive", "aggressive", "force"}, value),
		name == "allow_ec_overwrites", name == "pg_autoscale_mode", name == "bulk" && (value == "true" || value == "false"):
		p.settings[name] = value
	case err != nil:
		return fail(syscall.EINVAL, "error parsing value '%s' of %s", value, name)
	case name == "size":
		p.Size = int64(number)
		p.MinSize = p.Size - p.Size/2
	case name == "min_size":
		p.MinSize = int64(number)
	case name == "pg_num":
		p.PGs = int(number)
	case name == "target_size_ratio":
		p.settings[name] = strconv.FormatFloat(number, 'g', 17, 64)
	default:
		return fail(syscall.EINVAL, "unrecognized variable '%s'", name)
	}
	return nil
}
