// Package remote serves the simulated world to an operator in another process, so that the operator can be measured
// alone.
package remote

import (
	"context"
	"errors"
	"net"
	"net/rpc"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
)

// Request is a call on a connection. Text is a command, or the name of a pool.
type Request struct {
	Conn int64
	Text []byte
}

// Reply has whichever part the call fills in.
type Reply struct {
	Conn    int64
	Text    []byte
	Objects []ceph.Object
	Error   *ceph.Error
}

// keep passes Ceph's own errors on unchanged, and returns all other errors.
func (r *Reply) keep(err error) error {
	if errors.As(err, &r.Error) {
		return nil
	}
	return err
}

// World is the side that has the clusters.
type World struct {
	Dialer ceph.Dialer
	Logs   kube.LogReader
	// Calls counts the calls to Ceph.
	Calls atomic.Int64

	last  atomic.Int64
	conns sync.Map
}

// Serve answers until the listener is closed.
func Serve(listener net.Listener, w *World) error {
	server := rpc.NewServer()
	err := server.Register(w)
	for err == nil {
		var conn net.Conn
		if conn, err = listener.Accept(); err == nil {
			go server.ServeConn(conn)
		}
	}
	return err
}

func (w *World) conn(req Request) ceph.Conn {
	w.Calls.Add(1)
	conn, _ := w.conns.Load(req.Conn)
	return conn.(ceph.Conn)
}

// Dial opens a connection.
func (w *World) Dial(target ceph.Target, reply *Reply) error {
	conn, err := w.Dialer(target)
	reply.Conn = w.last.Add(1)
	w.conns.Store(reply.Conn, conn)
	return reply.keep(err)
}

// Close closes a connection.
func (w *World) Close(req Request, _ *Reply) error {
	w.conn(req).Close()
	return nil
}

// Command is for the mons or the mgr.
func (w *World) Command(req Request, reply *Reply) (err error) {
	reply.Text, err = w.conn(req).MonCommand(req.Text)
	return reply.keep(err)
}

// InitRBD prepares a pool.
func (w *World) InitRBD(req Request, reply *Reply) error {
	return reply.keep(w.conn(req).InitRBD(string(req.Text)))
}

// Objects lists a pool.
func (w *World) Objects(req Request, reply *Reply) error {
	return reply.keep(w.conn(req).Objects(string(req.Text), func(namespace, name string) bool {
		reply.Objects = append(reply.Objects, ceph.Object{Namespace: namespace, Name: name})
		return true
	}))
}

// Log reads the log of a Job's pod.
func (w *World) Log(job metav1.OwnerReference, reply *Reply) (err error) {
	reply.Text, err = w.Logs(context.Background(),
		&corev1.Pod{ObjectMeta: metav1.ObjectMeta{OwnerReferences: []metav1.OwnerReference{job}}})
	return err
}

// Client is the operator's side.
type Client struct{ RPC *rpc.Client }

func call[T Request | ceph.Target | metav1.OwnerReference](
	c Client, method string, argument T,
) (reply Reply, err error) {
	// A call into librados occupies a thread for as long as it blocks.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err = c.RPC.Call("World."+method, argument, &reply); err == nil && reply.Error != nil {
		err = reply.Error
	}
	return reply, err
}

// Dial is a ceph.Dialer.
func (c Client) Dial(target ceph.Target) (ceph.Conn, error) {
	reply, err := call(c, "Dial", target)
	return conn{c, reply.Conn}, err
}

// Log is a kube.LogReader.
func (c Client) Log(_ context.Context, pod *corev1.Pod) ([]byte, error) {
	reply, err := call(c, "Log", *metav1.GetControllerOf(pod))
	return reply.Text, err
}

type conn struct {
	Client
	id int64
}

func (c conn) MonCommand(command []byte) ([]byte, error) {
	reply, err := call(c.Client, "Command", Request{c.id, command})
	return reply.Text, err
}

func (c conn) MgrCommand(command []byte) ([]byte, error) { return c.MonCommand(command) }

func (c conn) InitRBD(pool string) error {
	_, err := call(c.Client, "InitRBD", Request{c.id, []byte(pool)})
	return err
}

func (c conn) Objects(pool string, visit func(namespace, name string) bool) error {
	reply, err := call(c.Client, "Objects", Request{c.id, []byte(pool)})
	for _, o := range reply.Objects {
		if !visit(o.Namespace, o.Name) {
			break
		}
	}
	return err
}

func (c conn) Close() { _, _ = call(c.Client, "Close", Request{Conn: c.id}) }

// The benchmarks use no dashboard, key rotation or mirroring.
var errNotServed = &ceph.Error{Errno: syscall.ENOSYS}

func (conn) MonCommandWithInput(_, _ []byte) ([]byte, error) { return nil, errNotServed }
func (conn) MgrCommandWithInput(_, _ []byte) ([]byte, error) { return nil, errNotServed }
func (conn) MonCommandTo(string, []byte) ([]byte, error)     { return nil, errNotServed }
func (conn) OSDCommand(int, []byte, []byte) ([]byte, error)  { return nil, errNotServed }
func (conn) OpenRBD(_, _ string) (ceph.RBD, error)           { return nil, errNotServed }
