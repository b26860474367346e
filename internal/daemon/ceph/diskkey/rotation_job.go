package diskkey

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kms/request"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/node/device"
)

// componentRotation is Rook's key for the rotation Jobs in spec.labels and spec.annotations.
const componentRotation cephv1.Component = "keyrotation"

// rotationJob builds the Job that runs a command of rookery-keys on an OSD's devices, with the Ceph image's cryptsetup.
func rotationJob(c scope.Cluster, t target, seed *corev1.Secret, command, node string) job.Spec {
	b := workload.For(c, cephv1.ComponentPrepareOSD)
	own := workload.For(c, componentRotation).Settings
	b.Settings.Labels, b.Settings.Annotations = own.Labels, own.Annotations
	pod := b.NewPod("rotate", map[string]string{scope.LabelApp: RotationApp, labelRotation: t.uuid})
	// A PVC can be attached to one node only.
	pod.ForceOntoNode(node)
	main := pod.Container()
	main.SecurityContext = &corev1.SecurityContext{RunAsUser: new(int64(0))}

	r := request.Request{FSID: c.FSID, KMS: t.kms}
	if t.pvc == "" {
		r.OSDUUID = t.uuid
		pod.MountDevices()
	} else {
		r.PVCs = []string{t.pvc}
		for _, v := range t.Spec.Template.Spec.Volumes {
			if slices.Contains([]device.Role{device.Data, device.Metadata, device.WAL}, device.Role(v.Name)) {
				path := device.PVCPrefix + v.Name
				pod.Spec.Volumes, r.Devices = append(pod.Spec.Volumes, v), append(r.Devices, path)
				main.VolumeDevices = append(main.VolumeDevices, corev1.VolumeDevice{Name: v.Name, DevicePath: path})
			}
		}
	}
	giveRequest(&pod.Spec, main, r, corev1.VolumeProjection{Secret: &corev1.SecretProjection{
		LocalObjectReference: corev1.LocalObjectReference{Name: seed.Name},
	}})
	main.Command = []string{disks.InstallProgram(&pod.Spec, c.Operator.Image, program), command}
	return job.Spec{
		Meta: c.Owner().Meta(RotationApp+"-osd-"+t.name.ID, pod.Labels), Pod: pod.PodTemplateSpec,
		// A result counts only for this rotation, this step and these devices.
		InputHash:  kube.Hash([]string{string(seed.UID), command, toJSON(r)}),
		RetryAfter: 5 * time.Minute,
		Purpose: map[string]string{
			request.Rotate:    "rotate the encryption key of ",
			request.AddKey:    "add the new encryption key to the devices of ",
			request.RemoveKey: "remove the old encryption key from the devices of ",
		}[command] + t.name.String(),
	}
}

// jobNode is the hostname of the node that an existing rotation Job is for.
func jobNode(s job.State) string {
	return s.Object.Spec.Template.Spec.NodeSelector[corev1.LabelHostname]
}
