package workload

import (
	appsv1 "k8s.io/api/apps/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
)

// TypeAndVersion is a daemon type, and the Ceph version of an image.
type TypeAndVersion struct {
	Type    cephv1.Component
	Version string
}

var (
	// ByVersion groups Deployments by their daemon type and LabelVersion.
	ByVersion = scope.GroupDeployments(func(d *appsv1.Deployment) TypeAndVersion {
		return TypeAndVersion{cephv1.Component(d.Labels[scope.LabelDaemonType]), d.Labels[LabelVersion]}
	})
	// ByOSDUUID groups the OSDs' Deployments by OSDUUID.
	ByOSDUUID = scope.GroupDeployments(func(d *appsv1.Deployment) string {
		if scope.NameFromLabels(d.Labels).Type != cephv1.ComponentOSD {
			return ""
		}
		return OSDUUID(d)
	})
)
