package fakeceph

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall"

	"github.com/google/uuid"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
)

// level is a pool or one of its RADOS namespaces, as RBD sees it.
type level struct {
	mode, remote string
	images       map[string]int
	peers        []cephv1.MirrorPeer
	access       map[string]ceph.PeerAccess
	schedules    []cephv1.RBDSchedule
}

// SetMirrored replaces the counts of a pool's mirrored images, by state.
func (c *Cluster) SetMirrored(name string, images map[string]int) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.withPool(name, func(p *pool) error { p.levels[""].images = images; return nil })
}

// rbd keeps the cluster locked until it is closed.
type rbd struct {
	*conn
	*level
	pool *pool
}

func (c *conn) OpenRBD(name, namespace string) (opened ceph.RBD, err error) {
	c.mu.Lock()
	err = c.withPool(name, func(p *pool) error {
		opened = &rbd{c, cmp.Or(p.levels[namespace], &level{}), p}
		return nil
	})
	if err != nil {
		c.mu.Unlock()
	}
	return opened, err
}

func (r *rbd) Close() { r.mu.Unlock() }

func (r *rbd) write(what string, change func()) error {
	err := r.beforeWrite(what)
	if err == nil {
		r.writes = append(r.writes, what)
		change()
	}
	return err
}

func (r *rbd) HasNamespace(name string) (bool, error)          { return r.pool.levels[name] != nil, nil }
func (r *rbd) MirrorMode() (string, error)                     { return cmp.Or(r.mode, ceph.MirrorDisabled), nil }
func (r *rbd) RemoteNamespace() (string, error)                { return r.remote, nil }
func (r *rbd) ImageStates() (map[string]int, error)            { return maps.Clone(r.images), nil }
func (r *rbd) SiteName() (string, error)                       { return r.fsid, nil }
func (r *rbd) Peers() ([]cephv1.MirrorPeer, error)             { return slices.Clone(r.peers), nil }
func (r *rbd) PeerAccess(uuid string) (ceph.PeerAccess, error) { return r.access[uuid], nil }

func (r *rbd) CreateNamespace(name string) error {
	return r.write("rbd namespace create", func() { r.pool.levels[name] = &level{} })
}

func (r *rbd) RemoveNamespace(name string) error {
	isImage := func(o ceph.Object) bool { return o.Namespace == name && strings.HasPrefix(o.Name, "rbd_id.") }
	if slices.ContainsFunc(r.pool.objects, isImage) {
		return &ceph.Error{Errno: syscall.EBUSY}
	}
	return r.write("rbd namespace remove", func() { delete(r.pool.levels, name) })
}

func (r *rbd) SetMirrorMode(mode string) error {
	if mode == ceph.MirrorDisabled && len(r.peers) > 0 {
		return &ceph.Error{Errno: syscall.EBUSY}
	}
	return r.write("rbd mirror mode", func() { r.mode = mode })
}

func (r *rbd) SetRemoteNamespace(name string) error {
	return r.write("rbd remote namespace", func() { r.remote = name })
}

func (r *rbd) AddPeer(site, client string) (string, error) {
	id := uuid.NewString()
	return id, r.write("rbd peer add", func() {
		peer := cephv1.MirrorPeer{UUID: id, Direction: ceph.PeerRxOnly, SiteName: site, ClientName: client}
		r.peers = append(r.peers, peer)
	})
}

func (r *rbd) SetPeerAccess(id string, access ceph.PeerAccess) error {
	return r.write("rbd peer set", func() {
		if access.Client = ""; r.access == nil {
			r.access = map[string]ceph.PeerAccess{}
		}
		r.access[id] = access
	})
}

func (r *rbd) RemovePeer(id string) error {
	return r.write("rbd peer remove", func() {
		r.peers = slices.DeleteFunc(r.peers, func(p cephv1.MirrorPeer) bool { return p.UUID == id })
	})
}

func (c *Cluster) withLevel(cmd ceph.Command, use func(*level)) error {
	name, namespace, _ := strings.Cut(strings.TrimSuffix(cmd.LevelSpec, "/"), "/")
	return c.withPool(name, func(p *pool) error { use(p.levels[namespace]); return nil })
}

func (c *Cluster) rbdReads() reads {
	return reads{
		"service dump": func(ceph.Command) ([]byte, error) {
			daemons := map[string]string{}
			for _, id := range c.running["rbd-mirror"] {
				daemons[id] = ""
			}
			list, err := json.Marshal(daemons)
			return fmt.Appendf(nil, `{"services":{"rbd-mirror":{"daemons":%s}}}`, list), err
		},
		"rbd mirror snapshot schedule list": func(cmd ceph.Command) ([]byte, error) {
			entry := struct {
				Name     string
				Schedule []cephv1.RBDSchedule
			}{Name: cmd.LevelSpec}
			err := c.withLevel(cmd, func(l *level) { entry.Schedule = l.schedules })
			reply, errJSON := json.Marshal(entry)
			return fmt.Appendf(nil, `{"1":%s}`, reply), cmp.Or(err, errJSON)
		},
	}
}

func (c *Cluster) rbdWrites() writes {
	schedule := func(add bool) func(ceph.Command) error {
		return func(cmd ceph.Command) error {
			return c.withLevel(cmd, func(l *level) {
				s := cephv1.RBDSchedule{Interval: cmd.Interval, StartTime: cmd.StartTime}
				if l.schedules = slices.DeleteFunc(l.schedules, func(other cephv1.RBDSchedule) bool { return other == s }); add {
					l.schedules = append(l.schedules, s)
				}
			})
		}
	}
	return writes{
		"rbd mirror snapshot schedule add":    schedule(true),
		"rbd mirror snapshot schedule remove": schedule(false),
	}
}
