package workload

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

// EnvOSDUUID contains the UUID of an OSD. Ceph reuses the id of a purged OSD, so only the UUID identifies an OSD.
const EnvOSDUUID = "ROOK_OSD_UUID"

// OSDUUID returns the UUID of the OSD that a Deployment runs.
func OSDUUID(d *appsv1.Deployment) string { return EnvOf(d, EnvOSDUUID) }

// PinnedNode returns the hostname of the node that a Deployment's pod must run on, or "" if the pod can move.
func PinnedNode(d *appsv1.Deployment) string {
	return d.Spec.Template.Spec.NodeSelector[corev1.LabelHostname]
}
