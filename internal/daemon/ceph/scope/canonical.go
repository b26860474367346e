package scope

import (
	"path"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
)

// Canonical returns a copy of spec in which equivalent spellings, such as 1Gi and 1024Mi, are equal.
func Canonical(spec *cephv1.ClusterSpec) cephv1.ClusterSpec {
	s := *spec.DeepCopy()
	if s.DataDirHostPath != "" {
		s.DataDirHostPath = path.Clean(s.DataDirHostPath)
	}
	for name, r := range s.Resources {
		s.Resources[name] = kube.CanonicalResources(r)
	}
	canonicalDevices(s.Storage.Devices)
	for i, node := range s.Storage.Nodes {
		s.Storage.Nodes[i].Resources = kube.CanonicalResources(node.Resources)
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
