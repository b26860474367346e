package fakeceph

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/rookery-io/rookery/internal/ceph"
)

type filesystem struct {
	ceph.Filesystem
	// ranks names the daemon of each rank.
	ranks  []string
	groups map[string]*group
	// mirror is nil while mirroring is off. The fake has no peers.
	mirror *ceph.FSMirrorInfo
}

type group struct {
	ceph.SubvolumeGroupInfo
	subvolumes []ceph.Named
}

func (c *Cluster) withFS(name string, use func(*filesystem) error) error {
	i := slices.IndexFunc(c.filesystems, func(fs *filesystem) bool { return fs.Name == name })
	if i < 0 {
		return fail(syscall.ENOENT, "Filesystem not found: '%s'", name)
	}
	defer c.assignRanks()
	return use(c.filesystems[i])
}

func (c *Cluster) withGroup(cmd ceph.Command, use func(*filesystem, *group) error) error {
	return c.withFS(cmd.VolName, func(fs *filesystem) error {
		if !fs.IsAvailable() {
			c.harms = append(c.harms, "the mgr hangs on the filesystem "+fs.Name)
		}
		if fs.groups[cmd.GroupName] == nil && cmd.Prefix != "fs subvolumegroup create" {
			return fail(syscall.ENOENT, "subvolume group '%s' does not exist", cmd.GroupName)
		}
		return use(fs, fs.groups[cmd.GroupName])
	})
}

// SetSubvolumes replaces the subvolumes in a group.
func (c *Cluster) SetSubvolumes(g ceph.SubvolumeGroup, subvolumes ...ceph.Named) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	cmd := ceph.Command{VolName: g.FS, GroupName: g.Name}
	return c.withGroup(cmd, func(_ *filesystem, g *group) error { g.subvolumes = subvolumes; return nil })
}

// assignRanks gives each filesystem the daemons that are named after it.
func (c *Cluster) assignRanks() {
	for _, fs := range c.filesystems {
		belongsElsewhere := func(id string) bool { return !strings.HasPrefix(id, fs.Name+"-") }
		own := slices.DeleteFunc(slices.Clone(c.running["mds"]), belongsElsewhere)
		fs.ranks = slices.DeleteFunc(fs.ranks, func(id string) bool { return !slices.Contains(own, id) })
		// A rank can stop only while there is a daemon to flush its journal.
		stopsAt := len(fs.In)
		if len(own) > 0 {
			stopsAt = min(stopsAt, int(fs.MaxMDS))
		}
		fs.ranks = fs.ranks[:min(len(fs.ranks), int(fs.MaxMDS))]
		fs.Daemons = map[string]ceph.MDS{}
		releases := map[ceph.Version]bool{}
		for _, id := range own {
			if !slices.Contains(fs.ranks, id) && len(fs.ranks) < int(fs.MaxMDS) {
				fs.ranks = append(fs.ranks, id)
			}
			switch {
			case slices.Contains(fs.ranks, id):
				fs.Daemons[id] = ceph.MDS{Name: id, State: ceph.MDSActive}
			case fs.Flags.StandbyReplay:
				fs.Daemons[id] = ceph.MDS{Name: id, State: ceph.MDSStandbyReplay}
			default:
				continue
			}
			releases[c.versions["mds."+id]] = true
		}
		fs.In = make([]int, max(len(fs.ranks), stopsAt))
		if len(releases) > 1 {
			c.harms = append(c.harms, "two releases hold or follow ranks of "+fs.Name)
		}
	}
}

func (c *Cluster) fsMap() (m ceph.FSMap) {
	for _, fs := range c.filesystems {
		m.Filesystems = append(m.Filesystems, ceph.FSEntry{Map: fs.Filesystem, Mirror: fs.mirror})
	}
	for _, id := range c.running["mds"] {
		if m.State(id) == "" {
			m.Standbys = append(m.Standbys, ceph.MDS{Name: id, State: ceph.MDSStandby})
		}
	}
	return m
}

func (c *Cluster) fsReads() reads {
	return reads{
		"fs dump":                          func(ceph.Command) ([]byte, error) { return json.Marshal(c.fsMap()) },
		"fs snapshot mirror daemon status": func(ceph.Command) ([]byte, error) { return []byte("[]"), nil },
		"mds ok-to-stop": func(cmd ceph.Command) ([]byte, error) {
			for _, fs := range c.filesystems {
				if slices.Contains(fs.ranks, cmd.IDs[0]) && len(fs.Daemons)+len(c.fsMap().Standbys) == len(fs.ranks) {
					return nil, fail(syscall.EBUSY, "insufficent standby MDS daemons to stop active gids")
				}
			}
			return nil, nil
		},
		"fs subvolumegroup info": func(cmd ceph.Command) (reply []byte, err error) {
			err = c.withGroup(cmd, func(_ *filesystem, g *group) error {
				reply, err = json.Marshal(g.SubvolumeGroupInfo)
				return err
			})
			return reply, err
		},
		"fs subvolume ls": func(cmd ceph.Command) (reply []byte, err error) {
			err = c.withGroup(cmd, func(_ *filesystem, g *group) error { reply, err = json.Marshal(g.subvolumes); return err })
			return reply, err
		},
	}
}

func (c *Cluster) fsWrites() writes {
	inGroup := func(change func(ceph.Command, *filesystem, *group)) func(ceph.Command) error {
		return func(cmd ceph.Command) error {
			return c.withGroup(cmd, func(fs *filesystem, g *group) error { change(cmd, fs, g); return nil })
		}
	}
	return writes{
		"fs new": c.createFS,
		"fs add_data_pool": func(cmd ceph.Command) error {
			return c.withFS(cmd.FSName, func(fs *filesystem) error {
				return c.withPool(cmd.Pool, func(p *pool) error { fs.DataPools = append(fs.DataPools, p.ID); return nil })
			})
		},
		"fs set": func(cmd ceph.Command) error {
			return c.withFS(cmd.FSName, func(fs *filesystem) error {
				switch n, _ := strconv.ParseInt(*cmd.Val, 10, 32); cmd.Var {
				case "max_mds", "down":
					fs.MaxMDS = int32(n)
				case "allow_standby_replay":
					fs.Flags.StandbyReplay = *cmd.Val == "true"
				}
				return nil
			})
		},
		"fs snapshot mirror enable": func(cmd ceph.Command) error {
			return c.withFS(cmd.FSName, func(fs *filesystem) error { fs.mirror = &ceph.FSMirrorInfo{}; return nil })
		},
		"fs snapshot mirror disable": func(cmd ceph.Command) error {
			return c.withFS(cmd.FSName, func(fs *filesystem) error { fs.mirror = nil; return nil })
		},
		"fs fail": func(cmd ceph.Command) error {
			return c.withFS(cmd.FSName, func(fs *filesystem) error { fs.Flags.Joinable = false; return nil })
		},
		"fs rm": func(cmd ceph.Command) error {
			c.filesystems = slices.DeleteFunc(c.filesystems, func(fs *filesystem) bool { return fs.Name == cmd.FSName })
			return nil
		},
		"fs subvolumegroup create": inGroup(func(cmd ceph.Command, fs *filesystem, g *group) {
			g = cmp.Or(g, &group{SubvolumeGroupInfo: ceph.SubvolumeGroupInfo{Quota: []byte(`"infinite"`)}})
			g.DataPool, fs.groups[cmd.GroupName] = cmp.Or(cmd.PoolLayout, g.DataPool), g
		}),
		"fs subvolumegroup resize": inGroup(func(cmd ceph.Command, _ *filesystem, g *group) {
			g.Quota = []byte(strings.Replace(cmd.NewSize, "infinite", `"infinite"`, 1))
		}),
		"fs subvolumegroup pin": inGroup(func(ceph.Command, *filesystem, *group) {}),
		"fs subvolumegroup rm": inGroup(func(cmd ceph.Command, fs *filesystem, _ *group) {
			delete(fs.groups, cmd.GroupName)
		}),
	}
}

func (c *Cluster) createFS(cmd ceph.Command) error {
	fs := &filesystem{
		Filesystem: ceph.Filesystem{Name: cmd.FSName, MaxMDS: 1, Flags: ceph.FSFlags{Joinable: true}},
		groups:     map[string]*group{},
	}
	err := cmp.Or(
		c.withPool(cmd.Metadata, func(p *pool) error { fs.MetadataPool = p.ID; return nil }),
		c.withPool(cmd.Data, func(p *pool) error { fs.DataPools = []int64{p.ID}; return nil }))
	if err == nil {
		c.filesystems = append(c.filesystems, fs)
		c.assignRanks()
	}
	return err
}
