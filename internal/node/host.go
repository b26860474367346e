package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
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

// HostPath returns the pod's path for a file of the node. It fails if the file does not exist.
func (n *Node) HostPath(name string) (string, error) { return n.onHost(name) }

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

// mount is a filesystem that is mounted on the node.
type mount struct{ target, number, filesystem string }

// hostMounts lists the node's mounts, with the node's paths.
func (n *Node) hostMounts() (mounts []mount, err error) {
	// Without the node's files, every PersistentVolume would seem to be missing and its device free.
	_, errHost := os.Stat(n.path(hostRoot))
	text, errMounts := os.ReadFile(n.path("/proc/self/mountinfo"))
	if err := errors.Join(errHost, errMounts); err != nil {
		return nil, fmt.Errorf("read the node's mounts: %w", err)
	}
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		if target, ok := strings.CutPrefix(unescape.Replace(fields[4])+"/", hostRoot+"/"); ok {
			mounts = append(mounts, mount{path.Join("/", target), fields[2], fields[slices.Index(fields, "-")+1]})
		}
	}
	return mounts, nil
}

// mountOf returns the mount that contains a file of the node, or the zero value.
func mountOf(mounts []mount, file string) (found mount) {
	for _, m := range mounts {
		if strings.HasPrefix(file, strings.TrimSuffix(m.target, "/")+"/") && len(m.target) >= len(found.target) {
			found = m
		}
	}
	return found
}

const podVolume = "a pod's block volume"

// podFile matches the files that the kubelet keeps for block volumes, and the files inside pods' other volumes.
var podFile = regexp.MustCompile(`/volumeDevices/|/pods/[^/]+/volumes/|/globalmount/`)

// isPodsLoop reports whether a device is a pod's loop device. The kubelet keeps each block volume open with one.
func (s sysDevice) isPodsLoop() bool { return podFile.MatchString(s.attr("loop/backing_file")) }

// deviceUser is what uses a device through Kubernetes: a PersistentVolume that points at the device, or a pod.
type deviceUser struct {
	name string
	// pod is true if the kubelet has given the device to a pod.
	pod bool
}

// deviceUsers has the users by device number.
type deviceUsers map[string]deviceUser

// of returns the user of a device, given the device and those that it rests on.
func (users deviceUsers) of(layers []sysDevice) (found deviceUser) {
	for _, s := range layers {
		user := users[s.attr("dev")]
		found = deviceUser{cmp.Or(found.name, user.name), found.pod || user.pod || s.isPodsLoop()}
	}
	if found.pod {
		found.name = cmp.Or(found.name, podVolume)
	}
	return found
}

// kubernetesUsers takes the names of the PersistentVolumes by their paths.
func (n *Node) kubernetesUsers(ctx context.Context, mounts []mount, volumes map[string]string) (deviceUsers, error) {
	users := deviceUsers{}
	for _, m := range mounts {
		if strings.Contains(m.target, "/volumeDevices/") {
			number, err := n.hostDevice(ctx, m.target)
			if err != nil {
				return nil, fmt.Errorf("find the device of %s: %w", podVolume, err)
			}
			users[number] = deviceUser{pod: true}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(volumes)) {
		number, err := n.hostDevice(ctx, name)
		if err != nil {
			return nil, fmt.Errorf("find the device of the PersistentVolume %s: %w", volumes[name], err)
		}
		users[number] = deviceUser{"the PersistentVolume " + volumes[name], users[number].pod}
	}
	delete(users, "")
	return users, nil
}

// hostDevice returns the number of the device at a path of the node, or "" if no device is there.
func (n *Node) hostDevice(ctx context.Context, name string) (string, error) {
	// The path may be on a network filesystem.
	return withTimeout(ctx, func(context.Context) (string, error) {
		var info fs.FileInfo
		resolved, err := n.onHost(name)
		if err == nil {
			info, err = os.Stat(resolved)
		}
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) {
			return "", nil
		} else if err != nil {
			return "", err
		}
		return n.deviceNumber(info), nil
	})
}
