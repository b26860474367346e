package osd

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// nodeSetPrefix starts the name of the device set that stands for one template of a node.
const nodeSetPrefix = "node--"

// deviceSets lists the spec's device sets, and a set of one OSD for each of the listed nodes' volumeClaimTemplates.
func deviceSets(c scope.Cluster, snap *scope.Snapshot) []cephv1.DeviceSet {
	storage := &c.Spec.Storage
	sets := slices.Clip(storage.StorageClassDeviceSets)
	for i := 0; i < len(storage.Nodes) && !storage.UseAllNodes; i++ {
		own := &storage.Nodes[i]
		if len(own.VolumeClaimTemplates) == 0 {
			continue
		}
		hostname, config := own.Name, maps.Clone(own.Config)
		if object := snap.Node(own.Name); object != nil {
			hostname = kube.Hostname(object)
		}
		// These settings are for the node's disks.
		delete(config, cephv1.OSDConfigMetadataDevice)
		delete(config, cephv1.OSDConfigOSDsPerDevice)
		placement := new(c.Spec.Placement[cephv1.ComponentOSD]).DeepCopy()
		kube.Require(placement, corev1.NodeSelectorRequirement{
			Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: []string{hostname},
		})
		// A template is known by its name, so that reordering the list changes nothing.
		seen := map[string]int{}
		for _, template := range own.VolumeClaimTemplates {
			name := cmp.Or(template.Metadata.Name, cephv1.VolumeData)
			seen[name]++
			id := kube.Hash([]string{own.Name, name, fmt.Sprint(seen[name])})
			short, _, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(own.Name, "_", "-")), ".")
			sets = append(sets, cephv1.DeviceSet{
				Name: fmt.Sprintf("%s%.30s-%.6s", nodeSetPrefix, short, id), Count: 1, Config: config, Placement: *placement,
				VolumeClaimTemplates: []cephv1.VolumeClaimTemplate{template}, Resources: own.Resources,
			})
		}
	}
	return sets
}

// isOnNode reports whether the spec has the volume's template under a node.
func (v *volume) isOnNode() bool {
	return strings.HasPrefix(v.set.Name, nodeSetPrefix) && len(v.set.VolumeClaimTemplates) == 1
}

// crushRoot is the CRUSH root of a new OSD on the volume.
func (v *volume) crushRoot(c scope.Cluster) string {
	if v.isOnNode() {
		return cmp.Or(v.set.Config[cephv1.OSDConfigCrushRoot], c.Spec.Storage.CrushRoot())
	}
	return c.Spec.Storage.CrushRoot()
}
