package librados

import (
	"sync"
	"syscall"
	"time"

	"github.com/ceph/go-ceph/rados"

	"github.com/rookery-io/rookery/internal/ceph"
)

// Each command that waits for a mgr occupies an operating system thread.
const maxMgrCommands = 32

// mgrConn sends commands to the mgr through a handle of their own, which has no timeout. When librados times such a
// command out, it keeps the command queued, and writes a later reply to memory that it has freed. That crashes the
// process as soon as a mgr is back. So the caller stops waiting here, and librados does not.
type mgrConn struct {
	target  ceph.Target
	slots   chan struct{}
	pending sync.WaitGroup

	mu    sync.Mutex
	rados *rados.Conn
}

func newMgrConn(target ceph.Target) *mgrConn {
	return &mgrConn{target: target, slots: make(chan struct{}, maxMgrCommands)}
}

// handle connects at the first command, because many reconciles need no mgr.
func (m *mgrConn) handle() (_ *rados.Conn, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.rados == nil {
		m.rados, err = open(m.target, 0)
	}
	return m.rados, err
}

func (m *mgrConn) send(command, input []byte) ([]byte, error) {
	r, err := m.handle()
	if err != nil {
		return nil, err
	}
	timeout, timedOut := time.After(commandTimeout), &ceph.Error{Errno: syscall.ETIMEDOUT}
	select {
	case m.slots <- struct{}{}:
	case <-timeout:
		return nil, timedOut
	}
	var reply []byte
	done := make(chan error, 1)
	m.pending.Go(func() {
		output, text, err := r.MgrCommandWithInputBuffer([][]byte{command}, input)
		reply = output
		<-m.slots
		done <- translate(err, text)
	})
	select {
	case err := <-done:
		return reply, err
	case <-timeout:
		return nil, timedOut
	}
}

// close frees the handle once the mgr has answered the commands that timed out. No send may be running.
func (m *mgrConn) close() {
	if m.rados != nil {
		go func() {
			m.pending.Wait()
			m.rados.Shutdown()
		}()
	}
}
