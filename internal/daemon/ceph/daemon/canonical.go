package daemon

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

// Canonical returns a copy of spec in which two ways of saying the same thing are equal.
func Canonical(spec *cephv1.ClusterSpec) cephv1.ClusterSpec {
	s := *spec.DeepCopy()
	s.DataDirHostPath = path.Clean(s.DataDirHostPath)
	for _, r := range s.Resources {
		canonicalResources(r)
	}
	canonicalDevices(s.Storage.Devices)
	for _, node := range s.Storage.Nodes {
		canonicalResources(node.Resources)
		canonicalDevices(node.Devices)
	}
	slices.SortStableFunc(s.Storage.Nodes, func(a, b cephv1.StorageNode) int { return strings.Compare(a.Name, b.Name) })
	return s
}

func canonicalDevices(devices []cephv1.Device) {
	for i := range devices {
		devices[i].Name, devices[i].FullPath = devices[i].Path(), ""
	}
	slices.SortStableFunc(devices, func(a, b cephv1.Device) int { return strings.Compare(a.Name, b.Name) })
}

func canonicalResources(r corev1.ResourceRequirements) {
	for _, list := range []corev1.ResourceList{r.Limits, r.Requests} {
		for name, q := range list {
			switch {
			case name == corev1.ResourceCPU:
				list[name] = *resource.NewMilliQuantity(q.MilliValue(), resource.DecimalSI)
			case q.Value()%(1<<20) == 0:
				list[name] = *resource.NewQuantity(q.Value(), resource.BinarySI)
			default:
				list[name] = *resource.NewQuantity(q.Value(), resource.DecimalSI)
			}
		}
	}
}
