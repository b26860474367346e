// Package ceph gives typed access to a Ceph cluster over one long-lived connection.
// The connection comes from package librados, or from a fake in tests.
package ceph

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"syscall"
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

// Silent reports whether the mons did not answer at all. It is false if they rejected the operator.
func (e *NotConnectedError) Silent() bool {
	return e.Cause == nil || errors.Is(e.Cause, syscall.ETIMEDOUT)
}

func (e *NotConnectedError) Error() string {
	if e.Silent() {
		return "the mons do not answer"
	}
	return fmt.Sprintf("cannot connect to the mons: %v", e.Cause)
}
