package osd

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

// node is a storage node with the cluster's settings merged in.
type node struct {
	// name is the node's name in the status.
	name string
	// object is nil if no Node has that name.
	object *corev1.Node
	// listed is true if the spec names the node for its disks.
	listed    bool
	selection cephv1.Selection
	config    cephv1.OSDConfig
	resources corev1.ResourceRequirements
	// levels are the settings that were merged into config. unused has those in a list that useAllNodes overrides.
	levels, unused []cephv1.OSDConfig
	// unfit says why no Job can run on the node now, and skip says why no disk is formatted there.
	unfit, skip string

	// These keep the results of location and request.
	knownLocation crush.Location
	knownRequest  string
}

// storageNodes lists the nodes that the spec asks for.
func storageNodes(c scope.Cluster, snap *scope.Snapshot) (nodes []*node) {
	s := &c.Spec.Storage
	if s.UseAllNodes {
		for i := range snap.Nodes {
			n := newNode(c, cephv1.StorageNode{Name: kube.Hostname(&snap.Nodes[i])}, &snap.Nodes[i])
			// The list is not used, but a request for encryption in it must still prevent an unencrypted OSD.
			for _, unused := range s.Nodes {
				if unused.Name == n.name || unused.Name == n.object.Name {
					n.unused = append(n.unused, unused.Config)
					for _, device := range unused.Devices {
						n.unused = append(n.unused, device.Config)
					}
				}
			}
			nodes = append(nodes, n)
		}
		return nodes
	}
	seen := map[*corev1.Node]bool{}
	for _, listed := range s.Nodes {
		n := newNode(c, listed, snap.Node(listed.Name))
		if n.object != nil && seen[n.object] {
			n.skip = "another entry of spec.storage.nodes names the same node"
		}
		seen[n.object] = true
		nodes = append(nodes, n)
	}
	return nodes
}

func newNode(c scope.Cluster, own cephv1.StorageNode, object *corev1.Node) *node {
	s := &c.Spec.Storage
	n := &node{
		name: own.Name, object: object, listed: !s.UseAllNodes,
		selection: own.Selection, config: kube.Merge(s.Config, own.Config), resources: own.Resources,
		levels: []cephv1.OSDConfig{s.Config, own.Config},
	}
	if !own.SelectsDevices() {
		n.selection = s.Selection
		n.selection.UseAllDevices = cmp.Or(own.UseAllDevices, s.UseAllDevices)
	}
	if object == nil {
		return n
	}

	var pod corev1.PodSpec
	kube.Place(&pod, workload.Placement(c.Spec, cephv1.ComponentOSD))
	switch {
	case s.ScheduleAlways && n.listed:
	case !kube.NodeReady(object):
		n.unfit = "the node is not ready"
	default:
		n.unfit = kube.Unfit(object, &pod)
	}
	class, ownClass := object.Labels[cephv1.LabelDeviceClass], own.Config[cephv1.OSDConfigDeviceClass]
	switch n.skip = n.unfit; {
	case !n.selection.SelectsDevices():
		n.skip = "the spec selects no device on the node"
		n.listed = n.listed && len(own.VolumeClaimTemplates) == 0
	case class != "" && ownClass != "" && class != ownClass:
		n.skip = "its label " + cephv1.LabelDeviceClass + " and its config.deviceClass differ; remove one"
	case class != "":
		n.levels = append(n.levels, cephv1.OSDConfig{cephv1.OSDConfigDeviceClass: class})
	}
	return n
}

func (n *node) usable() bool { return n.object != nil && n.skip == "" }

func (n *node) location() crush.Location {
	if n.knownLocation == nil {
		n.knownLocation = crush.LocationOf(n.object, cmp.Or(n.config[cephv1.OSDConfigCrushRoot], "default"))
	}
	return n.knownLocation
}

// request is the hash of everything that makes an earlier scan of the node out of date.
func (n *node) request(c scope.Cluster) string {
	if n.knownRequest != "" {
		return n.knownRequest
	}
	n.knownRequest = kube.Hash(struct {
		Selection cephv1.Selection
		Rescan    string
		Loop      bool
		Wipe      bool `json:",omitempty"`
	}{
		n.selection, c.Object.Annotations[cephv1.AnnotationRescanDevices], c.Operator.AllowLoopDevices,
		c.Spec.CleanupPolicy.WipeDevicesFromOtherClusters,
	})
	return n.knownRequest
}
