// Package librados connects to real Ceph. It is the only package that needs cgo.
package librados

// #cgo LDFLAGS: -lrbd -lrados
// #include <rbd/librbd.h>
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/ceph/go-ceph/rados"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/redact"
)

// commandTimeout limits a command to a mon or a mgr.
const commandTimeout = 15 * time.Second

type conn struct {
	rados *rados.Conn
	mgr   *mgrConn
}

// Dial connects to a cluster. It reads no file and no environment variable.
func Dial(target ceph.Target) (ceph.Conn, error) {
	r, err := open(target, commandTimeout)
	if err != nil {
		return nil, err
	}
	return conn{rados: r, mgr: newMgrConn(target)}, nil
}

// open connects a handle whose commands time out, or never do if timeout is 0.
func open(target ceph.Target, timeout time.Duration) (*rados.Conn, error) {
	r, err := rados.NewConnWithClusterAndUser("ceph", target.User)
	if err != nil {
		return nil, translate(err, "")
	}
	if err := connect(r, target, timeout); err != nil {
		// go-ceph's Shutdown ignores a handle that never connected, so its threads would run until garbage collection.
		runtime.SetFinalizer(r, nil)
		C.rados_shutdown(C.rados_t(r.Cluster()))
		return nil, err
	}
	return r, nil
}

func connect(r *rados.Conn, target ceph.Target, timeout time.Duration) error {
	for _, option := range [][2]string{
		{"mon_host", target.MonHost},
		{"key", target.Key},
		{"keyring", "/dev/null"},
		{"client_mount_timeout", "3"},
		{"rados_mon_op_timeout", fmt.Sprint(timeout.Seconds())},
		{"rados_osd_op_timeout", "15"},
		// Connect to a new quorum or another mon without the default back-off of several seconds.
		{"mon_client_hunt_interval", "0.5"},
		{"mon_client_hunt_interval_max_multiple", "4"},
		{"ms_async_op_threads", "1"},
		// The calls return their errors. Do not also print them, unstructured, on every retry.
		{"log_to_stderr", "false"},
		{"err_to_stderr", "false"},
		{"log_file", ""},
		{"admin_socket", ""},
		// By default librados keeps its last 10,000 log lines, which include every command, in 10 MiB of memory.
		{"log_max_recent", "10"},
		{"debug_monc", "0/0"},
	} {
		if err := r.SetConfigOption(option[0], option[1]); err != nil {
			return fmt.Errorf("set the librados option %s: %w", option[0], translate(err, ""))
		}
	}
	if err := r.Connect(); err != nil {
		return translate(err, "")
	}
	fsid, err := r.GetFSID()
	if err != nil {
		return translate(err, "")
	}
	if fsid != target.FSID {
		return fmt.Errorf("the mons belong to cluster %s, not to %s; check the mon addresses", fsid, target.FSID)
	}
	return nil
}

func (c conn) MonCommand(command []byte) ([]byte, error) {
	reply, text, err := c.rados.MonCommand(command)
	return reply, translate(err, text)
}

func (c conn) MonCommandWithInput(command, input []byte) ([]byte, error) {
	reply, text, err := c.rados.MonCommandWithInputBuffer(command, input)
	return reply, translate(err, text)
}

func (c conn) MonCommandTo(mon string, command []byte) ([]byte, error) {
	reply, text, err := c.rados.MonCommandTarget(mon, [][]byte{command})
	return reply, translate(err, text)
}

func (c conn) MgrCommand(command []byte) ([]byte, error) {
	return c.mgr.send(command, nil)
}

func (c conn) MgrCommandWithInput(command, input []byte) ([]byte, error) {
	return c.mgr.send(command, input)
}

func (c conn) OSDCommand(id int, command, input []byte) ([]byte, error) {
	reply, text, err := c.rados.OsdCommandWithInputBuffer(id, [][]byte{command}, input)
	return reply, translate(err, text)
}

func (c conn) InitRBD(pool string) error {
	io, err := c.rados.OpenIOContext(pool)
	if err != nil {
		return translate(err, "")
	}
	defer io.Destroy()
	return check(C.rbd_pool_init(C.rados_ioctx_t(io.Pointer()), false))
}

func (c conn) Objects(pool string, visit func(namespace, name string) bool) error {
	// An old OSD map could lack placement groups that were created by a recent split.
	if err := c.rados.WaitForLatestOSDMap(); err != nil {
		return translate(err, "")
	}
	io, err := c.rados.OpenIOContext(pool)
	if err != nil {
		return translate(err, "")
	}
	defer io.Destroy()
	io.SetNamespace(rados.AllNamespaces)
	objects, err := io.Iter()
	if err != nil {
		return translate(err, "")
	}
	defer objects.Close()
	for objects.Next() {
		if !visit(objects.Namespace(), objects.Value()) {
			return nil
		}
	}
	return translate(objects.Err(), "")
}

func (c conn) Close() {
	c.mgr.close()
	c.rados.Shutdown()
}

func translate(err error, text string) error {
	var coded interface{ ErrorCode() int }
	if !errors.As(err, &coded) {
		return err
	}
	return &ceph.Error{Errno: syscall.Errno(-coded.ErrorCode()), Text: redact.Keys(strings.TrimSpace(text))}
}
