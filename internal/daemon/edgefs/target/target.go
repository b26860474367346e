// Package target runs the StatefulSet of an EdgeFS Cluster's storage daemons.
package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/rolling"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// annotationConfig contains the hash of the configuration that all targets share.
const annotationConfig = "rookery.io/config-hash"

func selector() map[string]string { return map[string]string{workload.LabelApp: layout.TargetName} }

// Idle reports whether the targets only wait for the Cluster to be deleted.
func Idle(spec *edgefsv1.ClusterSpec, record *layout.Record) bool {
	return spec.Resurrection().Wait && strings.EqualFold(spec.DevicesResurrectMode, record.Mode)
}

// Ensure takes the next step of the targets' update, and reports whether all targets match the spec.
// live is nil if the StatefulSet does not exist.
func Ensure(
	ctx context.Context, c *workload.Cluster, record *layout.Record, live *appsv1.StatefulSet, r *status.Report,
) bool {
	for _, secret := range layout.Secrets(record.Joined()) {
		workload.HasKeys(ctx, c.Kube, c.Namespace(), secret, r, "cred")
	}
	service := workload.NewService(c.Owned(layout.TargetName, edgefsv1.ComponentTarget, selector()), selector(), "")
	service.Spec.ClusterIP, service.Spec.PublishNotReadyAddresses = corev1.ClusterIPNone, true
	kube.Annotate(service, "service.alpha.kubernetes.io/tolerate-unready-endpoints", "true")
	_, errService := kube.Apply(ctx, c.Kube, service)
	budget := &policyv1.PodDisruptionBudget{ObjectMeta: c.Owned(layout.TargetName, edgefsv1.ComponentTarget)}
	budget.Spec = policyv1.PodDisruptionBudgetSpec{
		Selector: &metav1.LabelSelector{MatchLabels: selector()}, MaxUnavailable: new(intstr.FromInt32(1)),
		UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
	}
	_, errBudget := kube.Apply(ctx, c.Kube, budget)
	r.Failed(errors.Join(errService, errBudget))

	desired := NewSet(&c.Snapshot, record, live)
	update := rolling.Update{Live: live, Desired: desired, Pods: c.PodsOf(edgefsv1.ComponentTarget), Now: c.Now}
	update.WhyNotStop = func(pod *corev1.Pod) string {
		return whyNotStop(&c.Snapshot, record, pod.Spec.NodeName, &desired.Spec.Template.Spec)
	}
	updated, err := update.Advance(ctx, c.Kube, r)
	return !workload.Failed(err, r) && updated
}

// NewSet builds the StatefulSet for the members.
func NewSet(c *workload.Snapshot, record *layout.Record, live *appsv1.StatefulSet) *appsv1.StatefulSet {
	meta := c.Owned(layout.TargetName, edgefsv1.ComponentTarget, selector())
	meta.Annotations = c.Annotations(edgefsv1.ComponentTarget)
	placement := c.Placement(edgefsv1.ComponentTarget)
	kube.Separate(&placement, layout.TargetName, corev1.LabelHostname, true)
	pod := workload.NewPod(c.Settings(), meta, placement)
	pod.Spec.HostPID, pod.Spec.TerminationGracePeriodSeconds = true, new(int64(60))
	kube.Annotate(&pod.ObjectMeta, annotationConfig, kube.Hash(layout.Settings(c.Spec, record.Zoned())))
	// Removing the annotation from the Cluster must not cause another restart.
	restart := c.Object.Annotations[edgefsv1.AnnotationRestart]
	if live != nil {
		restart = cmp.Or(restart, live.Spec.Template.Annotations[edgefsv1.AnnotationRestart])
	}
	if restart != "" {
		kube.Annotate(&pod.ObjectMeta, edgefsv1.AnnotationRestart, restart)
	}
	members := record.Joined()
	set := &appsv1.StatefulSet{ObjectMeta: meta, Spec: appsv1.StatefulSetSpec{
		ServiceName: layout.TargetName, Selector: &metav1.LabelSelector{MatchLabels: selector()},
		PodManagementPolicy: appsv1.ParallelPodManagement,
		Replicas:            new(int32(len(members))), //nolint:gosec // as many as there are nodes
	}}
	if dir := record.DataDir; dir.HostPath != "" {
		pod.Volume(workload.DataVolume, kube.HostDir(dir.HostPath))
	} else {
		pvc := corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: workload.DataVolume}}
		pvc.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
		pvc.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse(dir.VolumeSize)}
		set.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{pvc}
	}
	(&Daemons{Pod: pod, Spec: c.Spec, Record: record, Members: members}).addAll(Idle(c.Spec, record))
	set.Spec.Template = pod.PodTemplateSpec
	return set
}

// The ConfigMap that the targets read.
const (
	ConfigMap = "edgefs-config"
	ConfigKey = "nesetup"
)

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

// MountConfig mounts nesetup.json in a container.
func MountConfig(c *workload.Container) {
	source := corev1.ConfigMapVolumeSource{Items: []corev1.KeyToPath{{Key: ConfigKey, Path: "nesetup.json"}}}
	source.Name = ConfigMap
	mount := corev1.VolumeMount{Name: "edgefs-configdir", MountPath: workload.EtcDir + "/config"}
	c.Mount(mount, corev1.VolumeSource{ConfigMap: &source})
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
		MountConfig(c)
	}
	c.MountHost("devices", "/dev", false)
	c.MountHost("sys", "/sys", true)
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
		c.LivenessProbe, c.ReadinessProbe = workload.Probe("liveness.sh"), workload.Probe("readiness.sh")
		c.Add()
	}
	daemon(0)

	corosync := d.container("corosync", "corosync")
	corosync.Capabilities("SYS_NICE", "IPC_LOCK", "NET_ADMIN")
	mountState(corosync, 0)
	MountConfig(corosync)
	corosync.MountState("", layout.AutoDir)
	corosync.Add()

	auditd := d.container("auditd", "auditd")
	auditd.Logs()
	mountState(auditd, 0)
	auditd.Add()

	for index := range d.Record.Slaves {
		daemon(index + 1)
	}
}
