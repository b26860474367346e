package fakeceph

import (
	"encoding/json"
	"syscall"

	"github.com/rookery-io/rookery/internal/ceph"
)

// SetSessions replaces the clients that are connected to a mon. They all come from one address.
func (c *Cluster) SetSessions(mon, address string, entities ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sessions[mon] = nil
	for _, entity := range entities {
		session := ceph.Session{Entity: entity}
		session.Socket.Addr = address + ":0"
		c.sessions[mon] = append(c.sessions[mon], session)
	}
}

// MonCommandTo lists a mon's sessions.
func (c *conn) MonCommandTo(mon string, request []byte) ([]byte, error) {
	var cmd ceph.Command
	if err := json.Unmarshal(request, &cmd); err != nil || cmd.Prefix != "sessions" {
		return nil, fail(syscall.EINVAL, "command not known")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.mons[mon] {
		return nil, &ceph.Error{Errno: syscall.ETIMEDOUT}
	}
	asking := ceph.Session{Entity: admin}
	asking.Socket.Addr = "127.0.0.1:0"
	return json.Marshal(append([]ceph.Session{asking}, c.sessions[mon]...))
}
