// Package node scans, formats and wipes block devices, inside a Job's pod. Package device has the rules for that.
package node

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Where a Job's pod has its mounts.
const (
	hostRoot    = "/rookery/host"
	dataDir     = "/rookery/data-dir"
	keyringFile = "/rookery/keyring/keyring"
)

// Node gives access to the devices that a pod sees.
type Node struct {
	log io.Writer
	// Tests replace the following fields, to use files as devices.
	root         string
	deviceNumber func(fs.FileInfo) string
	open         func(path string, flag int) (disk, error)
}

// disk is an open block device.
type disk interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Sync() error
	Fd() uintptr
}

// New returns the Node that the program runs on. Progress is written to log.
func New(log io.Writer) *Node {
	return &Node{log: log, root: "/", deviceNumber: deviceNumber, open: func(path string, flag int) (disk, error) {
		return os.OpenFile(filepath.Clean(path), flag, 0)
	}}
}

// deviceNumber returns MAJOR:MINOR for a block device, and "" for any other file.
func deviceNumber(info fs.FileInfo) string {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && info.Mode().Type() == fs.ModeDevice {
		return fmt.Sprintf("%d:%d", unix.Major(stat.Rdev), unix.Minor(stat.Rdev))
	}
	return ""
}

func (n *Node) path(elements ...string) string {
	return filepath.Join(n.root, filepath.Join(elements...))
}

// Lock waits until no other Job, of any cluster, works on the node's devices. All such Jobs mount the same /dev.
// Closing the result releases the lock.
func (n *Node) Lock() (io.Closer, error) {
	dev, err := os.Open(n.path("/dev"))
	if err == nil {
		err = unix.Flock(int(dev.Fd()), unix.LOCK_EX)
	}
	if err != nil {
		return nil, fmt.Errorf("lock /dev: %w", err)
	}
	return dev, nil
}

// read returns the text in a small file, or "" if the file cannot be read.
func read(elements ...string) string {
	text, _ := os.ReadFile(filepath.Clean(filepath.Join(elements...)))
	return strings.TrimSpace(string(text))
}

// glob returns the paths below a folder that match a constant pattern, sorted.
func glob(folder, pattern string) []string {
	paths, _ := fs.Glob(os.DirFS(folder), pattern)
	for i := range paths {
		paths[i] = filepath.Join(folder, paths[i])
	}
	return paths
}
