// Package ceph gives typed access to a Ceph cluster over one long-lived connection.
// The connection comes from package librados, or from a fake in tests.
package ceph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// Target is a cluster and the credentials for it.
type Target struct {
	FSID    string
	MonHost string
	User    string
	Key     string
}

// Conn is a librados connection. Each call blocks until it finishes or times out.
type Conn interface {
	MonCommand(command []byte) ([]byte, error)
	MonCommandWithInput(command, input []byte) ([]byte, error)
	// MonCommandTo sends a command to one mon, as `ceph tell` does.
	MonCommandTo(mon string, command []byte) ([]byte, error)
	MgrCommand(command []byte) ([]byte, error)
	MgrCommandWithInput(command, input []byte) ([]byte, error)
	OSDCommand(id int, command, input []byte) ([]byte, error)
	// InitRBD prepares a pool for images.
	InitRBD(pool string) error
	// OpenRBD gives access to a pool, or to one of its RADOS namespaces.
	OpenRBD(pool, namespace string) (RBD, error)
	// Objects lists a pool's objects in all namespaces until visit returns false.
	Objects(pool string, visit func(namespace, name string) bool) error
	Close()
}

// Dialer connects, or fails within a few seconds.
type Dialer func(Target) (Conn, error)

// Error is Ceph's reply to a call that failed.
type Error struct {
	Errno syscall.Errno
	// Text is Ceph's explanation. It may be empty.
	Text string
}

func (e *Error) Error() string { return cmp.Or(e.Text, e.Errno.Error()) }

func (e *Error) Unwrap() error { return e.Errno }

// Refused reports whether Ceph rejected a command in a way that a retry does not change.
func Refused(err error) bool {
	refusals := []syscall.Errno{
		syscall.EINVAL, syscall.ENOENT, syscall.EPERM, syscall.ERANGE, syscall.ENOTSUP, syscall.EEXIST, syscall.EDOM,
	}
	var e *Error
	return errors.As(err, &e) && slices.Contains(refusals, e.Errno)
}

// NotConnectedError means that there is no connection to the mons. Connections keeps retrying in the background.
type NotConnectedError struct{ Cause error }

// TimedOut reports whether the mons did not answer at all. It is false if they rejected the operator.
func (e *NotConnectedError) TimedOut() bool {
	return e.Cause == nil || errors.Is(e.Cause, syscall.ETIMEDOUT)
}

func (e *NotConnectedError) Error() string {
	if e.TimedOut() {
		return "the mons do not answer"
	}
	return fmt.Sprintf("cannot connect to the mons: %v", e.Cause)
}

const (
	// Each call in flight occupies an operating system thread. Calls to OSDs can be slow, and object listings slower, so
	// each type of call has its own limit and cannot block commands to the mons.
	maxCommands, maxOSDCalls, maxListings = 64, 16, 16
	// Callers wait this long for the first connection, so that an operator restart does not look like an outage.
	firstDialWait = 3 * time.Second

	minRedial, maxRedial = 100 * time.Millisecond, 5 * time.Second
)

// Connections keeps one connection to each cluster, and reconnects when a connection breaks.
type Connections struct {
	// Timed is called after each command, with its duration. It is optional, and must be set before the first Get.
	Timed func(name, command string, took time.Duration)
	// Dropped is called by Drop. It is optional too.
	Dropped func(name string)

	dial    Dialer
	changed func(name string)

	mu       sync.Mutex
	stopped  bool
	sessions map[string]*session
	running  sync.WaitGroup
}

// NewConnections calls changed whenever a cluster's connection comes up or goes down.
func NewConnections(dial Dialer, changed func(name string)) *Connections {
	return &Connections{dial: dial, changed: changed, sessions: map[string]*session{}}
}

// Get returns the client for a cluster, or a NotConnectedError. While the mons do not answer, Get fails immediately, so
// that a hung cluster does not occupy the workers that other clusters need.
func (c *Connections) Get(ctx context.Context, name string, target Target) (*Client, error) {
	c.mu.Lock()
	if c.stopped {
		c.mu.Unlock()
		return nil, context.Canceled
	}
	s := c.sessions[name]
	if s == nil || s.target != target {
		c.drop(name)
		running, stop := context.WithCancel(context.Background())
		firstDial, endFirstDial := context.WithTimeout(running, firstDialWait)
		s = &session{target: target, stop: stop, firstDialDone: firstDial.Done(), endFirstDial: endFirstDial}
		if c.Timed != nil {
			s.timed = func(command string, took time.Duration) { c.Timed(name, command, took) }
		}
		c.sessions[name] = s
		c.running.Go(func() { s.run(running, c.dial, func() { c.changed(name) }) })
	}
	c.mu.Unlock()

	select {
	case <-s.firstDialDone:
		return s.current()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Drop closes a cluster's connection.
func (c *Connections) Drop(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.drop(name); c.Dropped != nil {
		c.Dropped(name)
	}
}

func (c *Connections) drop(name string) {
	if s := c.sessions[name]; s != nil {
		s.stop()
		delete(c.sessions, name)
	}
}

// Close closes every connection, after the calls in flight have returned.
func (c *Connections) Close() {
	c.mu.Lock()
	c.stopped = true
	for name := range c.sessions {
		c.drop(name)
	}
	c.mu.Unlock()
	c.running.Wait()
}

type session struct {
	target        Target
	stop          context.CancelFunc
	firstDialDone <-chan struct{}
	endFirstDial  context.CancelFunc
	timed         func(command string, took time.Duration)

	mu     sync.Mutex
	client *Client
	err    error
}

func (s *session) current() (*Client, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.client == nil {
		return nil, &NotConnectedError{Cause: s.err}
	}
	return s.client, nil
}

func (s *session) set(client *Client, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.client, s.err = client, err
	s.endFirstDial()
}

func (s *session) run(ctx context.Context, dial Dialer, changed func()) {
	for delay := minRedial; ctx.Err() == nil; delay = min(2*delay, maxRedial) {
		conn, err := dial(s.target)
		if err != nil {
			s.set(nil, err)
			select {
			case <-time.After(delay):
			case <-ctx.Done():
			}
			continue
		}
		client := NewClient(conn)
		client.timed = s.timed
		s.set(client, nil)
		changed()
		select {
		case <-client.broken:
			s.set(nil, nil)
			changed()
		case <-ctx.Done():
		}
		client.Close()
		delay = minRedial
	}
}

// Client sends typed commands. Every method returns when its context ends.
type Client struct {
	conn                              Conn
	commandSlots, osdSlots, listSlots chan struct{}
	timed                             func(command string, took time.Duration)

	mgrMap   atomic.Pointer[MgrMap]
	osdMap   versioned[*OSDMap]
	crushMap versioned[*CrushMap]
	pools    versioned[[]Pool]
	// crushEdit is held from reading the CRUSH map to replacing it.
	crushEdit sync.Mutex
	// listEdit is held from reading an option to replacing it.
	listEdit sync.Mutex
	flushing sync.Mutex

	breakOnce sync.Once
	broken    chan struct{}
}

// NewClient returns a client that owns the connection.
func NewClient(conn Conn) *Client {
	return &Client{
		conn: conn, broken: make(chan struct{}), commandSlots: make(chan struct{}, maxCommands),
		osdSlots: make(chan struct{}, maxOSDCalls), listSlots: make(chan struct{}, maxListings),
	}
}

// Close closes the connection. It first waits for the calls in flight, because librados would free their memory.
func (c *Client) Close() {
	c.markBroken()
	for _, slots := range []chan struct{}{c.commandSlots, c.osdSlots, c.listSlots} {
		for range cap(slots) {
			slots <- struct{}{}
		}
	}
	c.conn.Close()
}

func (c *Client) markBroken() { c.breakOnce.Do(func() { close(c.broken) }) }

// call runs a blocking librados call in another goroutine, because the call cannot be interrupted.
func call[T any](ctx context.Context, c *Client, slots chan struct{}, do func() (T, error)) (T, error) {
	var none T
	if ctx.Err() != nil {
		return none, context.Cause(ctx)
	}
	select {
	case slots <- struct{}{}:
	case <-c.broken:
		return none, &NotConnectedError{}
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := do()
		// ESHUTDOWN means that Ceph has blocklisted this client.
		if errors.Is(err, syscall.ESHUTDOWN) || errors.Is(err, syscall.ENOTCONN) {
			c.markBroken()
		}
		<-slots
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-c.broken:
		return none, &NotConnectedError{}
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}
