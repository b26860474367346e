package ceph

import (
	"encoding/json"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

// DryRun returns a connection that performs reads and skips writes. A skipped write succeeds, so a Client describes it
// to the hook of package audit like any other write.
func DryRun(conn Conn) Conn { return dryRun{conn} }

// dryRun does not embed Conn, so a new method does not compile until it is handled here as a read or a write.
type dryRun struct{ conn Conn }

func (d dryRun) MonCommand(request []byte) ([]byte, error) {
	return sendIfRead(request, d.conn.MonCommand)
}
func (d dryRun) MgrCommand(request []byte) ([]byte, error) {
	return sendIfRead(request, d.conn.MgrCommand)
}

func (d dryRun) MonCommandTo(mon string, request []byte) ([]byte, error) {
	return sendIfRead(request, func(request []byte) ([]byte, error) { return d.conn.MonCommandTo(mon, request) })
}

func (dryRun) MgrCommandWithInput(_, _ []byte) ([]byte, error) { return nil, nil }
func (dryRun) OSDCommand(int, []byte, []byte) ([]byte, error)  { return nil, nil }
func (dryRun) InitRBD(string) error                            { return nil }
func (d dryRun) Close()                                        { d.conn.Close() }

func (d dryRun) Objects(pool string, visit func(namespace, name string) bool) error {
	return d.conn.Objects(pool, visit)
}

func (d dryRun) OpenRBD(pool, namespace string) (RBD, error) {
	rbd, err := d.conn.OpenRBD(pool, namespace)
	return rbdWrites{RBDReader: rbd, through: func(func() error, string, ...string) error { return nil }}, err
}

func sendIfRead(request []byte, send func([]byte) ([]byte, error)) ([]byte, error) {
	var cmd Command
	if err := json.Unmarshal(request, &cmd); err != nil {
		return nil, err
	}
	if !cmd.IsWrite() {
		return send(request)
	}
	// Only the auth commands have a reply that a Client reads. They get a key that Ceph does not know.
	key := NewKey(cephv1.KeyTypeAES256K)
	user := User{Entity: cmd.Entity, Key: key}
	if cmd.Prefix == "auth get-or-create-pending" {
		user.PendingKey = key
	}
	return json.Marshal([]User{user})
}
