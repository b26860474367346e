package workload

import (
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
)

// typeAndVersion is a daemon type, and the Ceph version of an image.
type typeAndVersion struct {
	Type    cephv1.Component
	Version string
}

var (
	// byVersion groups Deployments by their daemon type and LabelVersion.
	byVersion = scope.GroupDeployments(func(d *appsv1.Deployment) typeAndVersion {
		return typeAndVersion{cephv1.Component(d.Labels[scope.LabelDaemonType]), d.Labels[LabelVersion]}
	})
	// ByOSDUUID groups the OSDs' Deployments by OSDUUID.
	ByOSDUUID = scope.GroupDeployments(func(d *appsv1.Deployment) string {
		if scope.NameFromLabels(d.Labels).Type != cephv1.ComponentOSD {
			return ""
		}
		return OSDUUID(d)
	})
)

// VersionsOf returns the values of LabelVersion that the Deployments of a daemon type have.
func VersionsOf(snap *scope.Snapshot, daemonType cephv1.Component) sets.Set[string] {
	versions := sets.New[string]()
	for group := range byVersion.In(snap) {
		if group.Type == daemonType {
			versions.Insert(group.Version)
		}
	}
	return versions
}
