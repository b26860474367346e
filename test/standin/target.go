package main

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type device struct {
	Name     string `json:"name"`
	Path     string `json:"path,omitempty"`
	Journal  string `json:"journal,omitempty"`
	KeyFile  string `json:"payload_s3_key_file,omitempty"`
	Capacity int    `json:"payload_s3_capacity,omitempty"`
}

type deviceFile struct {
	Devices []device `json:"devices"`
}

type network struct {
	Broker string `json:"broker_interfaces"`
	Server string `json:"server_interfaces"`
	Socket string `json:"server_unix_socket"`
}

type section struct {
	Network   network  `json:"network"`
	Transport []string `json:"transport"`
}

type entry struct {
	Ccow, Ccowd        section
	NodeType           string
	ClusterNodes       []string `json:"cluster_nodes"`
	Rtrd, Rtlfs, Rtkvs deviceFile
	RtrdSlaves         []deviceFile
	Autodetect         string `json:"rtlfs_autodetect"`
}

// stamp is written to the start of each empty disk, and to a file in each empty directory, followed by random text.
const stamp = "standin:"

func ownEntry() entry {
	setup, found := readJSON[map[string]entry](etc + "/config/nesetup.json")
	check(found, "nesetup.json is not mounted")
	e, found := setup[env("HOST_HOSTNAME")]
	check(found, "nesetup.json has no entry for %s", env("HOST_HOSTNAME"))
	check(len(e.Ccowd.Transport) == 1, "the node's entry must have exactly one transport")
	check(len(e.ClusterNodes) == len(setup), "the node's entry must name every member")
	check(e.Ccow.Network.Socket == daemonSocket && e.Ccowd.Network.Socket == daemonSocket,
		"the node's entry must use the socket %s", daemonSocket)
	return e
}

func fileOf(transport string) string {
	return etc + "/ccow/rt-" + strings.TrimPrefix(transport, "rt") + ".json"
}

func prepare() {
	capable(capSysAdmin)
	mounted("/etc")
	name, _ := os.Hostname()
	check(name == env("HOST_HOSTNAME"), "the container must use the host network")
	// The real image tunes the node here. This one does not, as the lab's nodes share the machine's /etc and kernel.
	os.Exit(0)
}

func corosync() {
	capable(capSysNice, capIPCLock, capNetAdmin)
	mounted(etc, run, "/data")
	check(os.Getpid() != 1, "the container must use the host's PID namespace")
	e := ownEntry()
	for _, name := range []string{e.Ccow.Network.Broker, e.Ccowd.Network.Server} {
		link, err := net.InterfaceByName(name)
		must(err)
		addresses, _ := link.Addrs()
		isIPv4 := func(a net.Addr) bool { return strings.Contains(a.String(), ".") }
		check(slices.ContainsFunc(addresses, isIPv4), "%s has no IPv4 address", name)
	}
	transport := e.Ccowd.Transport[0]
	file := map[string]deviceFile{"rtrd": e.Rtrd, "rtlfs": e.Rtlfs, "rtkvs": e.Rtkvs}[transport]
	for i := 0; i < 4 && e.Autodetect != ""; i++ {
		d := device{Name: fmt.Sprint("device-", i), Path: fmt.Sprint(e.Autodetect, "/device-", i)}
		must(os.MkdirAll(d.Path, 0o755))
		file.Devices = append(file.Devices, d)
	}
	// An empty list keeps the old file.
	if len(file.Devices) > 0 || e.NodeType == "gateway" {
		writeJSON(fileOf(transport), file)
	}
	writeJSON(etc+"/ccow/ccow.json", e.Ccow)
	writeJSON(etc+"/ccow/ccowd.json", e.Ccowd)

	type pod struct {
		Metadata struct{ Name string }
		Spec     struct{ NodeName string }
	}
	own := slices.DeleteFunc(fromAPI[struct{ Items []pod }]("pods").Items, func(p pod) bool {
		return !strings.HasPrefix(p.Metadata.Name, "rook-edgefs-target-") || p.Spec.NodeName != env("HOST_HOSTNAME")
	})
	check(len(own) == 1, "%d pods named rook-edgefs-target-* are on this node", len(own))
	serve("unix", corosyncSocket, http.NotFound)
}

func auditd() {
	mounted(etc, run)
	await(corosyncSocket)
}

func daemon() {
	check(os.Getenv("STANDIN_BROKEN") == "", "this image is broken on purpose")
	capable(capSysNice)
	check(os.Getenv("CCOWD_CGROUP_MEMLIM") == "0", "the daemon would leave its pod's memory cgroup")
	mounted(etc, run, "/dev", "/sys", "/run/udev")
	index, err := strconv.Atoi(env("DAEMON_INDEX"))
	must(err)
	await(corosyncSocket)
	if index > 0 {
		mounted(home+"/etc.target", run+"/corosync", run+"/auditd")
		if e := ownEntry(); e.NodeType != "gateway" {
			// A slave starts with a copy of the first daemon's files, and its list replaces the file even if it is empty.
			if index <= len(e.RtrdSlaves) {
				writeJSON(fileOf("rtrd"), e.RtrdSlaves[index-1])
			}
			_, found := readJSON[deviceFile](fileOf("rtrd"))
			check(found, "daemon %d has no list and no device file, and would open the first daemon's disks", index)
		}
	}
	eachDevice(func(at string, disk bool) {
		file, err := os.OpenFile(at, os.O_RDWR|os.O_CREATE|os.O_SYNC, 0o644)
		must(err)
		block := make([]byte, 512)
		_, _ = file.ReadAt(block, 0)
		if !bytes.HasPrefix(block, []byte(stamp)) {
			check(!slices.ContainsFunc(block, func(b byte) bool { return b != 0 }), "%s contains someone else's data", at)
			if copy(block, stamp+rand.Text()); disk {
				// An empty partition table.
				block[510], block[511] = 0x55, 0xaa
			}
			_, err = file.WriteAt(block, 0)
		}
		must(errors.Join(err, file.Close()))
	})
	var names []string
	eachDevice(func(at string, _ bool) { names = append(names, at) })
	// A test reads this file to see which devices the daemon has opened.
	writeJSON(run+"/opened.json", names)
	serve("unix", daemonSocket, http.NotFound)
}

// eachDevice visits each disk that the container's device files name, and a file in each directory.
func eachDevice(visit func(at string, disk bool)) {
	for _, transport := range []string{"rtrd", "rtlfs", "rtkvs"} {
		file, _ := readJSON[deviceFile](fileOf(transport))
		for _, d := range file.Devices {
			check(d.Name != "", "a device has no name")
			disks := []string{"/dev/disk/by-id/" + d.Name}
			switch {
			case transport == "rtlfs":
				mounted(regexp.MustCompile(`^/data/.*`).ReplaceAllString(d.Path, "/data"))
				visit(d.Path+"/chunks", false)
				continue
			case transport == "rtkvs":
				mounted(d.Journal)
				disks[0] = d.Path
			case d.Journal != "":
				disks = append(disks, "/dev/disk/by-id/"+d.Journal)
			}
			if d.KeyFile != "" {
				check(d.Capacity > 0, "the payload store of %s has no capacity", d.Name)
				_, err := os.Stat(d.KeyFile)
				must(err)
			}
			for _, at := range disks {
				info, err := os.Stat(at)
				check(err == nil && info.Mode()&os.ModeDevice != 0, "%s is not a device", at)
				visit(at, true)
			}
		}
	}
}

// zap wipes the devices, and adds a line to the file zaps, so that a test can count the wipes.
func zap() {
	mounted(etc, run, "/dev")
	check(!answers("unix", daemonSocket), "the daemon is running")
	eachDevice(func(at string, _ bool) {
		file, err := os.OpenFile(at, os.O_WRONLY|os.O_CREATE|os.O_SYNC, 0o644)
		must(err)
		_, err = file.Write(make([]byte, 512))
		must(errors.Join(err, file.Close()))
	})
	before, _ := os.ReadFile(etc + "/zaps")
	must(os.WriteFile(etc+"/zaps", append(before, "zapped\n"...), 0o644))
	os.Exit(0)
}
