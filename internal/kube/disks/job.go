// Package disks has what Ceph and EdgeFS share in Kubernetes to choose disks: the pods that run rookery-node, the
// PersistentVolumes, and the reservations. Package device has the rules for the disks themselves.
package disks

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/node/device"
)

const (
	// AnnotationNode names the Node that a Job is for.
	AnnotationNode = "rookery.io/node"
	// AnnotationFormats is "true" on a Job that formats blank disks.
	AnnotationFormats = "rookery.io/formats"

	programDir = "/rookery/bin"
	logTimeout = 10 * time.Second
)

// Run makes a pod's main container run a command of rookery-node, as root. The pod also needs Install.
func Run[R device.ScanRequest | device.FormatRequest | device.WipeRequest](
	pod *corev1.PodSpec, command string, request R,
) {
	input, _ := json.Marshal(request) //nolint:errchkjson // plain structs
	main := &pod.Containers[0]
	main.Command = []string{programDir + "/rookery-node", command}
	main.Env = append(main.Env, corev1.EnvVar{Name: device.EnvRequest, Value: kube.Literal(string(input))})
	if main.SecurityContext == nil {
		main.SecurityContext = &corev1.SecurityContext{RunAsUser: new(int64(0))}
	}
}

// Install adds the init container that copies rookery-node from the operator's image. Hash the pod before calling
// Install, so that an upgrade of the operator replaces no Job.
func Install(pod *corev1.PodSpec, image string) { InstallProgram(pod, image, "rookery-node") }

// InstallProgram is Install for any static program of the operator's image. It returns the path of the copy.
func InstallProgram(pod *corev1.PodSpec, image, program string) string {
	main, mount := &pod.Containers[0], corev1.VolumeMount{Name: program, MountPath: programDir}
	install := OperatorContainer(pod, job.InstallContainer, image, "/"+program, "install", programDir)
	install.VolumeMounts = []corev1.VolumeMount{mount}
	// As process 1, the program could not exit while one of its children hangs on a broken disk.
	pod.ShareProcessNamespace = new(true)
	// The package job expects this container first.
	pod.InitContainers = append([]corev1.Container{install}, pod.InitContainers...)
	mount.ReadOnly = true
	main.VolumeMounts = append(main.VolumeMounts, mount)
	// The volume is in memory, because a node may mount the kubelet's directory with noexec.
	source := corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: corev1.StorageMediumMemory}}
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: mount.Name, VolumeSource: source})
	return programDir + "/" + program
}

// OperatorContainer builds a container for a pod that runs a command of the operator's image, without any privilege.
func OperatorContainer(pod *corev1.PodSpec, name, image string, command ...string) corev1.Container {
	return corev1.Container{
		Name: name, Image: image, ImagePullPolicy: corev1.PullIfNotPresent, Command: command,
		// A ResourceQuota can require resources of every container. Equal resources add nothing to the pod's total.
		Resources: pod.Containers[0].Resources,
		SecurityContext: &corev1.SecurityContext{
			RunAsUser: new(int64(65532)), RunAsNonRoot: new(true), ReadOnlyRootFilesystem: new(true),
			AllowPrivilegeEscalation: new(false), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		},
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
	}
}

// HostRoot shows rookery-node the node's files, and the volumes that are mounted there.
func HostRoot() (corev1.VolumeMount, corev1.VolumeSource) {
	mount := corev1.VolumeMount{
		Name: "host", MountPath: "/rookery/host", ReadOnly: true,
		MountPropagation: new(corev1.MountPropagationHostToContainer),
	}
	return mount, corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/"}}
}

// ReadReport returns the report in the log of a Job's pod, and the output before the report.
func ReadReport(ctx context.Context, k *kube.Client, pod *corev1.Pod) (report device.Report, output string, err error) {
	ctx, cancel := context.WithTimeout(ctx, logTimeout)
	defer cancel()
	log, err := k.Logs(ctx, pod)
	if err != nil {
		return report, "", fmt.Errorf("its log cannot be read: %w", err)
	}
	output, _, _ = strings.Cut(string(log), device.ReportPrefix)
	report, err = device.ParseReport(log)
	return report, output, err
}
