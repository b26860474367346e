package workload

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/kube/disks"
)

// EnvOSDUUID contains the UUID of an OSD. Ceph reuses the id of a purged OSD, so only the UUID identifies an OSD.
const EnvOSDUUID = "ROOK_OSD_UUID"

// OSDUUID returns the UUID of the OSD that a Deployment runs.
func OSDUUID(d *appsv1.Deployment) string { return EnvOf(d, EnvOSDUUID) }

// PinnedNode returns the hostname of the node that a Deployment's pod must run on, or "" if the pod can move.
func PinnedNode(d *appsv1.Deployment) string {
	return d.Spec.Template.Spec.NodeSelector[corev1.LabelHostname]
}

// MountNode gives a Job's pod the node's block devices and files, which rookery-node needs to work on the node's disks.
func (p *Pod) MountNode() {
	p.Container().SecurityContext = &corev1.SecurityContext{RunAsUser: new(int64(0))}
	p.MountDevices()
	p.Mount(disks.HostRoot())
}
