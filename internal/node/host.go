package node

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// The kernel's limit on the symbolic links in one path.
const maxLinks = 40

// onHost returns the pod's path for a path of the node, following links as the node would. It does so by hand because
// openat2 with RESOLVE_IN_ROOT needs Linux 5.6, and chroot would affect every thread.
func (n *Node) onHost(name string) (string, error) {
	resolved, rest := "/", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(resolved, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(n.path(hostRoot, next))
		if errors.Is(err, unix.EINVAL) { // not a link
			resolved = next
			continue
		}
		if err != nil {
			return "", err
		}
		if links++; links > maxLinks {
			return "", &fs.PathError{Op: "resolve", Path: name, Err: unix.ELOOP}
		}
		if path.IsAbs(target) {
			resolved = "/"
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return n.path(hostRoot, resolved), nil
}

// hostFolder is a folder of the node, as an fs.FS.
type hostFolder struct {
	node *Node
	path string
}

func (f hostFolder) Open(name string) (fs.File, error) {
	resolved, err := f.node.onHost(f.path + "/" + name)
	if err != nil {
		return nil, err
	}
	return os.Open(filepath.Clean(resolved))
}

// hostFiles returns the contents of the node's files that match a pattern, by path.
func (n *Node) hostFiles(folder, pattern string) (map[string]string, error) {
	names, err := fs.Glob(hostFolder{n, folder}, pattern)
	files := map[string]string{}
	for _, name := range names {
		text, errRead := fs.ReadFile(hostFolder{n, folder}, name)
		files[path.Join(folder, name)], err = string(text), errors.Join(err, errRead)
	}
	return files, err
}

// kubernetesUsers names what uses a device through Kubernetes, by device number: a PersistentVolume that points at
// the device, or a pod to which the kubelet has given it.
func (n *Node) kubernetesUsers(volumes map[string]string) (map[string]string, error) {
	const podVolume, kubeletFolder = "a pod's block volume", "/volumeDevices/"
	// Without the node's files, every PersistentVolume would seem to be missing and its device free.
	_, errHost := os.Stat(n.path(hostRoot))
	mounts, errMounts := os.ReadFile(n.path("/proc/self/mountinfo"))
	if err := errors.Join(errHost, errMounts); err != nil {
		return nil, fmt.Errorf("read the node's mounts: %w", err)
	}
	byPath := map[string]string{}
	for line := range strings.Lines(string(mounts)) {
		target := strings.Fields(line)[4]
		if strings.HasPrefix(target, hostRoot+"/") && strings.Contains(target, kubeletFolder) {
			byPath[strings.TrimPrefix(target, hostRoot)] = podVolume
		}
	}
	for name, volume := range volumes {
		byPath[name] = "the PersistentVolume " + volume
	}

	users := map[string]string{}
	// The kubelet keeps a block volume open with a loop device, which shows the same bytes.
	for _, loop := range glob(n.path("/sys/block"), "loop*") {
		if strings.Contains(read(loop, "loop/backing_file"), kubeletFolder) {
			users[read(loop, "dev")] = podVolume
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byPath)) {
		var info fs.FileInfo
		resolved, err := n.onHost(name)
		if err == nil {
			info, err = os.Stat(resolved)
		}
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("find the device of %s: %w", byPath[name], err)
		}
		if number := n.deviceNumber(info); users[number] == "" || volumes[name] != "" {
			users[number] = byPath[name]
		}
	}
	return users, nil
}
