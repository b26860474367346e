package target

import (
	"fmt"
	"path"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

// The image copies the first daemon's settings to another daemon only once. This script copies them at each later
// start, once corosync's container has written them.
const copyNewSettings = `if [ -e etc/ccow ]; then
	until corosync-cpgtool &>/dev/null; do sleep 1; done
	cp etc.target/ccow/ccow.json etc.target/ccow/ccowd.json etc/ccow || exit
fi`

// efscli takes every folder of the data directory for a device, and makes its four folders only if it finds none. A
// lost+found that is a device already is not empty, so rmdir leaves that folder alone.
const removeLostAndFound = "rmdir " + layout.AutoDir + "/lost+found 2>/dev/null"

// Daemons builds the containers that access the members' storage.
type Daemons struct {
	Pod    *workload.Pod
	Spec   *edgefsv1.ClusterSpec
	Record *layout.Record
	// Members are the nodes that the pod may run on.
	Members []*layout.Member
}

// suffix makes the container and folder names of a daemon unique. The first daemon has no suffix.
func suffix(index int) string {
	if index == 0 {
		return ""
	}
	return fmt.Sprint("-", index)
}

func (d *Daemons) container(name string, args ...string) *workload.Container {
	c := d.Pod.NewContainer(name, d.Pod.Settings.Image, args...)
	c.Privileged(d.Record.Backend.Raw() || d.Spec.Network.Host())
	c.LocalTime()
	return c
}

func mountState(c *workload.Container, index int) {
	c.MountState(".etc"+suffix(index), workload.EtcDir)
	c.MountState(".state"+suffix(index), workload.RunDir)
}

// Daemon starts to build a container with the settings and mounts of the daemon with an index.
func (d *Daemons) Daemon(name string, index int, args ...string) *workload.Container {
	c := d.container(name+suffix(index), args...)
	c.Capabilities("SYS_NICE", "SYS_RESOURCE")
	c.Logs()
	c.Set("DAEMON_INDEX", strconv.Itoa(index))
	c.Size(&d.Spec.Sizing, workload.Daemon)
	mountState(c, index)
	if index > 0 {
		c.MountState(".state/corosync", workload.RunDir+"/corosync")
		c.MountState(".state/auditd", workload.RunDir+"/auditd")
		c.MountState(".etc", workload.TargetEtcDir)
	}
	c.MountConfig()
	c.MountHost("devices", "/dev", false)
	// The daemon sets the read-ahead and the bcache options of its disks.
	c.MountHost("sys", "/sys", !d.Record.Backend.Raw())
	c.MountHost("udev", "/run/udev", true)
	if d.Record.Backend == edgefsv1.BackendAuto {
		c.MountState("", layout.AutoDir)
	}
	volume := "directory"
	if d.Record.Backend == edgefsv1.BackendKVS {
		volume = "kvsjournaldir"
	}
	for i, dir := range d.Record.Directories {
		c.Mount(corev1.VolumeMount{Name: fmt.Sprint(volume, i), MountPath: dir}, kube.HostDir(dir))
	}
	for _, secret := range layout.Secrets(d.Members) {
		// A Secret's name may have dots, and a volume's may not.
		name := "s3-payload-" + secret
		if len(validation.IsDNS1123Label(name)) > 0 {
			name = "s3-payload-" + kube.Hash(secret)
		}
		items := []corev1.KeyToPath{{Key: "cred", Path: "secret.key"}}
		c.Mount(corev1.VolumeMount{Name: name, MountPath: path.Join(layout.SecretsDir, secret), ReadOnly: true},
			corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: secret, Items: items}})
	}
	return c
}

// addAll gives a target's pod its containers. Idle daemons open no device, and have nothing to probe.
func (d *Daemons) addAll(idle bool) {
	daemon := func(index int) {
		if idle {
			d.Daemon("daemon", index, "wait").Add()
			return
		}
		c := d.Daemon("daemon", index, "daemon")
		if index > 0 && !slices.ContainsFunc(d.Members, (*layout.Member).LacksSlaveLists) {
			// Without a list in nesetup.json, the daemon would also keep the first daemon's port.
			c.RunFirst(copyNewSettings)
		}
		c.LivenessProbe, c.ReadinessProbe = workload.Probe("liveness.sh"), workload.JoinedProbe()
		// A daemon answers only after it has formatted or opened all of its disks, which may take half an hour.
		c.StartupProbe = workload.Probe("liveness.sh")
		c.StartupProbe.PeriodSeconds, c.StartupProbe.FailureThreshold = 5, 360
		c.Add()
	}
	daemon(0)

	corosync := d.container("corosync", "corosync")
	corosync.Capabilities("SYS_NICE", "IPC_LOCK", "NET_ADMIN")
	mountState(corosync, 0)
	corosync.MountConfig()
	corosync.MountState("", layout.AutoDir)
	if d.Record.Backend == edgefsv1.BackendAuto {
		corosync.RunFirst(removeLostAndFound)
	}
	corosync.Lifecycle = stopAfterDaemons()
	corosync.Add()

	auditd := d.container("auditd", "auditd")
	auditd.Logs()
	mountState(auditd, 0)
	auditd.Lifecycle = stopAfterDaemons()
	auditd.Add()

	for index := range d.Record.Slaves {
		daemon(index + 1)
	}
}

// stopAfterDaemons keeps a container running until no daemon of its pod listens any more. A daemon needs corosync and
// auditd to tell the other targets that it leaves. The wait is limited, because a daemon can hang while it stops.
func stopAfterDaemons() *corev1.Lifecycle {
	wait := workload.Toolbox("while grep -q /ccowd.ipc /proc/net/unix && ((SECONDS < 10)); do sleep 0.2; done")
	return &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Exec: wait}}
}
