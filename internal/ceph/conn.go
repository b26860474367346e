// Package ceph gives typed access to a Ceph cluster over one lasting connection.
// The connection itself comes from package librados, or from a fake in tests.
package ceph

import (
	"errors"
	"fmt"
	"syscall"
)

// Target is a cluster and the credentials for it.
type Target struct {
	FSID    string
	MonHost string
	User    string
	Key     string
}

// Conn is a connection as librados offers it. Each call blocks, and gives up by itself after a timeout.
type Conn interface {
	MonCommand(command []byte) ([]byte, error)
	// MonCommandTo asks one mon about itself, as `ceph tell` does.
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

// Error is Ceph's answer to a call that failed.
type Error struct {
	Errno syscall.Errno
	// Text is Ceph's own explanation, if it gave one.
	Text string
}

func (e *Error) Error() string {
	if e.Text == "" {
		return e.Errno.Error()
	}
	return e.Text
}

func (e *Error) Unwrap() error { return e.Errno }

// Refused reports whether Ceph understood a command and will not carry it out, so that repeating it is no use.
func Refused(err error) bool {
	var e *Error
	if !errors.As(err, &e) {
		return false
	}
	switch e.Errno {
	case syscall.EINVAL, syscall.ENOENT, syscall.EPERM, syscall.ERANGE, syscall.ENOTSUP, syscall.EEXIST, syscall.EDOM:
		return true
	default:
		return false
	}
}

// NotConnectedError says that the mons do not answer. The connection is being retried in the background.
type NotConnectedError struct{ Cause error }

// Silent reports whether the mons gave no answer at all, as opposed to turning the operator away.
func (e *NotConnectedError) Silent() bool {
	return e.Cause == nil || errors.Is(e.Cause, syscall.ETIMEDOUT)
}

func (e *NotConnectedError) Error() string {
	if e.Silent() {
		return "the mons do not answer"
	}
	return fmt.Sprintf("cannot connect to the mons: %v", e.Cause)
}
