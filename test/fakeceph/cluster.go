// Package fakeceph is a stateful stand-in for a Ceph cluster, at the level of mon commands.
// The contract suite runs against both it and real Ceph, to keep it true.
package fakeceph

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/rookery-io/rookery/internal/ceph"
)

// Cluster is one fake cluster. Tests change it through its methods and through a ceph.Client.
type Cluster struct {
	mu   sync.Mutex
	fsid string

	mons    map[string]bool
	mgrs    []string
	modules []string
	osds    []ceph.OSD
	crush   ceph.CrushMap

	users    map[string]ceph.User
	config   map[ceph.Option]string
	store    map[string]string
	pools    []*pool
	lastPool int64
	codes    map[string]ceph.ErasureCode

	unsafe string
	hung   chan struct{}
	writes []string
	open   int
}

// New makes a cluster whose mons are all down.
func New(fsid string, mons ...string) *Cluster {
	c := &Cluster{
		fsid: fsid, mons: map[string]bool{}, modules: []string{"iostat"},
		users: map[string]ceph.User{}, config: map[ceph.Option]string{}, store: map[string]string{}, codes: map[string]ceph.ErasureCode{},
	}
	for _, id := range mons {
		c.mons[id] = false
	}
	for _, name := range strings.Fields("osd host chassis rack row pdu pod room datacenter zone region root") {
		c.crush.Types = append(c.crush.Types, ceph.CrushType{Name: name})
	}
	c.bucket("default", "root")
	_ = c.addRule("replicated_rule", ceph.PoolReplicated, ceph.Spread{Root: "default", FailureDomain: "host"})
	return c
}

// Dial connects, if the mons have a quorum.
func (c *Cluster) Dial() (ceph.Conn, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.quorate() {
		return nil, &ceph.Error{Errno: syscall.ETIMEDOUT}
	}
	c.open++
	return &conn{c}, nil
}

// SetUp starts or stops a daemon. An OSD that starts takes its place in the CRUSH map.
func (c *Cluster) SetUp(daemonType, id string, up bool, location string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch daemonType {
	case "mon":
		c.mons[id] = up
	case "mgr":
		if !up {
			c.mgrs = slices.DeleteFunc(c.mgrs, func(m string) bool { return m == id })
		} else if !slices.Contains(c.mgrs, id) {
			c.mgrs = append(c.mgrs, id)
		}
	case "osd":
		for i := range c.osds {
			if o := &c.osds[i]; fmt.Sprint(o.ID) == id {
				o.Up = 0
				if up {
					if o.UpFrom == 0 {
						c.place(o.ID, location)
					}
					o.Up, o.UpFrom = 1, 1
				}
			}
		}
	}
}

// NewOSD does what ceph-volume asks of the mons, and returns the id.
func (c *Cluster) NewOSD(uuid, class string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	id := len(c.osds)
	c.osds = append(c.osds, ceph.OSD{ID: id, UUID: uuid, In: 1})
	c.crush.Devices = append(c.crush.Devices, ceph.CrushDevice{ID: id, Class: class})
	return id
}

// SetUnsafe makes every ok-to-stop fail with this text, or pass again for "".
func (c *Cluster) SetUnsafe(why string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unsafe = why
}

// Hang blocks every command until release is called.
func (c *Cluster) Hang() (release func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	hung := make(chan struct{})
	c.hung = hung
	return sync.OnceFunc(func() { close(hung) })
}

// Writes lists the prefixes of all commands so far that were meant to change something.
func (c *Cluster) Writes() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.writes)
}

// Connections counts those that are open.
func (c *Cluster) Connections() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.open
}

func (c *Cluster) quorum() (ids []string) {
	for _, id := range slices.Sorted(maps.Keys(c.mons)) {
		if c.mons[id] {
			ids = append(ids, id)
		}
	}
	return ids
}

func (c *Cluster) quorate() bool { return 2*len(c.quorum()) > len(c.mons) }

type conn struct{ *Cluster }

func (c *conn) MgrCommand(request []byte) ([]byte, error) { return c.MonCommand(request) }

func (c *conn) MonCommand(request []byte) ([]byte, error) {
	var cmd ceph.Command
	if err := json.Unmarshal(request, &cmd); err != nil {
		return nil, err
	}
	c.mu.Lock()
	hung := c.hung
	c.mu.Unlock()
	if hung != nil {
		<-hung
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.quorate() {
		return nil, &ceph.Error{Errno: syscall.ETIMEDOUT}
	}
	for _, reads := range []map[string]func(ceph.Command) ([]byte, error){c.daemonReads(), c.settingReads(), c.poolReads()} {
		if read, ok := reads[cmd.Prefix]; ok {
			return read(cmd)
		}
	}
	c.writes = append(c.writes, cmd.Prefix)
	for _, writes := range []map[string]func(ceph.Command) error{c.mgrWrites(), c.settingWrites(), c.crushWrites(), c.poolWrites()} {
		if write, ok := writes[cmd.Prefix]; ok {
			if err := write(cmd); err != nil || cmd.Prefix != "auth get-or-create" {
				return nil, err
			}
			return c.settingReads()["auth get"](cmd)
		}
	}
	return nil, fail(syscall.EINVAL, "command not known")
}

func (c *conn) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.open--
}

func fail(errno syscall.Errno, format string, args ...any) error {
	return &ceph.Error{Errno: errno, Text: fmt.Sprintf(format, args...)}
}
