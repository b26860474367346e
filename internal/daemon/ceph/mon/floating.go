package mon

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

// floatingApp is the app label of the floating mon, which the rules that keep the other mons apart do not match.
const floatingApp = "rook-ceph-floating-mon"

func appOf(m *identity.Mon) string {
	if m.Floating {
		return floatingApp
	}
	return name(m.ID).App()
}

// readDRBD reads the floating mon's ConfigMap. It returns nil if the spec has none, or after it has reported a problem.
func (m *reconciler) readDRBD(ctx context.Context, report func(reason, format string, args ...any)) *identity.DRBD {
	spec := m.c.Spec.Mon.FloatingMon
	if spec == nil {
		return nil
	}
	const reason = "FloatingMonNotConfigured"
	settings, found, err := m.kube.Named.ConfigMap(ctx, m.c.Namespace, spec.ConfigMapName)
	if !found {
		report(reason, "the floating mon needs the ConfigMap %s: %v", spec.ConfigMapName,
			cmp.Or(err, errors.New("create it, or correct spec.mon.floatingMon.configmapName")))
		return nil
	}
	var invalid []string
	value := func(key, fallback string, isPath bool) string {
		text := cmp.Or(strings.TrimSpace(settings.Data[key]), fallback)
		if text == "" || text[0] == '-' || (isPath && !path.IsAbs(text)) {
			invalid = append(invalid, key)
		}
		return text
	}
	drbd := &identity.DRBD{
		Resource: value("DRBD_RESOURCE_NAME", "", false), Device: value("DRBD_DEVICE_NAME", "", true),
		Image: value("DRBD_UTILS_IMAGE", "", false), ConfigFile: value("DRBD_CONF_PATH", "/etc/drbd.conf", true),
		ConfigDir: value("DRBD_DIR_PATH", "/etc/drbd.d", true),
	}
	if len(invalid) > 0 {
		report(reason, "the ConfigMap %s has no valid %s; set each, with absolute paths for the device and the files",
			spec.ConfigMapName, strings.Join(invalid, ", "))
		return nil
	}
	return drbd
}

// runOnDRBD puts the mon's store on a DRBD device, and lets the pod leave a failed node at once.
func runOnDRBD(c scope.Cluster, pod *workload.Pod, drbd *identity.DRBD) {
	pod.MountDevices()
	pod.Env("ROOKERY_MON_DEVICE", drbd.Device)
	for _, taint := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		pod.Spec.Tolerations = append(pod.Spec.Tolerations, corev1.Toleration{
			Key: taint, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute,
			TolerationSeconds: new(int64(5)),
		})
	}
	isPrimary := corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"test", "-e", "/tmp/primary"}}}
	primary := corev1.Container{
		Name: "drbd", Image: drbd.Image, ImagePullPolicy: c.Spec.CephVersion.ImagePullPolicy,
		Command: []string{"sh", workload.ScriptPath("drbd.sh")}, Resources: c.Spec.Resources[cephv1.ComponentDRBD],
		Env: []corev1.EnvVar{
			workload.FieldEnv("NODE_NAME", "spec.nodeName"), {Name: "ROOKERY_DRBD_RESOURCE", Value: kube.Literal(drbd.Resource)},
			{Name: "ROOKERY_DRBD_CONFIG", Value: kube.Literal(drbd.ConfigFile)},
		},
		SecurityContext: pod.Container().SecurityContext, StartupProbe: workload.Probe(isPrimary, 1, 60, cephv1.ProbeSpec{}),
		// As a sidecar, the container starts before the mon and stops after the mon.
		RestartPolicy:            new(corev1.ContainerRestartPolicyAlways),
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		TerminationMessagePath:   pod.Container().TerminationMessagePath,
		VolumeMounts:             []corev1.VolumeMount{workload.ScriptsMount(), {Name: "devices", MountPath: "/dev"}},
	}
	fromNode := func(name, at string, kind corev1.HostPathType) {
		pod.AddVolume(&primary, corev1.VolumeMount{Name: name, MountPath: at},
			corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: at, Type: &kind}})
	}
	fromNode("drbd-conf", drbd.ConfigFile, corev1.HostPathFile)
	fromNode("drbd-dir", drbd.ConfigDir, corev1.HostPathDirectory)
	pod.Spec.InitContainers = append(pod.Spec.InitContainers, primary)
}
