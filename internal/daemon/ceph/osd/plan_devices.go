package osd

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd/removal"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/node/device"
)

// minSize is Ceph's own minimum. It also protects boot loaders' partitions, which have no signature.
const minSize = 5_000_000_000

// verdict is the decision about one device.
type verdict struct {
	cephv1.DeviceStatus
	// named is true if the spec names this device.
	named bool
	// osd is set if the device may be formatted. Its UUID is empty unless the OSD is already pending.
	osd *OSD
	// disk is the device's diskHash.
	disk string
}

// judge returns a verdict on each device of a node, and on each device that the spec names and the node lacks.
// The inventory is nil if the node has not been scanned.
func (p *planner) judge(n *node, inv *inventory) (verdicts []verdict) {
	if inv == nil {
		return nil
	}
	matches := matcher(&n.selection)
	devices := p.reservations.Mark(inv.Node, inv.Devices, "")
	for i := range devices {
		d := &devices[i]
		v := verdict{DeviceStatus: cephv1.DeviceStatus{Name: d.Path}}
		config, levels := n.config, slices.Clip(n.levels)
		for _, named := range n.selection.Devices {
			if d.HasPath(named.Path()) {
				v.named, config, levels = true, kube.Merge(config, named.Config), append(levels, named.Config)
			}
		}
		target := device.Target{Path: d.Path, Size: d.Size, Identities: d.Identities, Former: p.reusable(d.Label)}
		switch {
		case d.Label != nil && d.Label.FSID == p.c.FSID && d.Label.Complete && target.Former == "":
			p.judgeOwn(d.Label, &v)
		case !v.named && !matches(d):
			v.State = cephv1.DeviceNotSelected
		default:
			uuid := p.pendingOn(inv.Node, d)
			refusal := cmp.Or(p.unsuitable(d, v.named), target.Refusal(d, p.c.FSID, uuid),
				p.seenOn.Shared(d, inv.Node, devices), p.unsupported(levels...), n.location().Conflict(p.crush))
			if uuid != "" && refusal == "" && n.usable() {
				p.selected[uuid] = true
			}
			if failure := inv.Failures[d.Path]; failure != "" {
				v.State, v.Message = cephv1.DeviceFailed, failure
			} else if refusal != "" {
				v.State, v.Message = cephv1.DeviceRefused, refusal
			} else {
				v.State, v.disk, v.osd = cephv1.DevicePending, diskHash(d), p.withRegistration(OSD{
					UUID: uuid, Layout: Raw, Devices: map[device.Role]device.Target{device.Data: target},
					Hostname: kube.Hostname(n.object), Class: cmp.Or(config[cephv1.OSDConfigDeviceClass], d.Class()),
				})
			}
		}
		verdicts = append(verdicts, v)
	}
	for _, named := range n.selection.Devices {
		if !slices.ContainsFunc(devices, func(d device.Device) bool { return d.HasPath(named.Path()) }) {
			verdicts = append(verdicts, verdict{named: true, DeviceStatus: cephv1.DeviceStatus{
				Name: named.Path(), State: cephv1.DeviceNotFound, Message: "the node has no such device",
			}})
		}
	}
	return verdicts
}

// matcher applies the selection's first filter that is set. Validation has already compiled the expression.
func matcher(s *cephv1.Selection) func(*device.Device) bool {
	switch {
	case len(s.Devices) > 0:
		return func(*device.Device) bool { return false }
	case s.DeviceFilter != "":
		filter := regexp.MustCompile(s.DeviceFilter)
		return func(d *device.Device) bool { return filter.MatchString(d.KernelName) }
	case s.DevicePathFilter != "":
		filter := regexp.MustCompile(s.DevicePathFilter)
		return func(d *device.Device) bool {
			return filter.MatchString(d.Path) || slices.ContainsFunc(d.Links, filter.MatchString)
		}
	default:
		return func(*device.Device) bool { return ptr.Deref(s.UseAllDevices, false) }
	}
}

// reusable returns the UUID in a label if it belongs to a purged OSD whose disk the spec wants reused, or else "".
func (s *state) reusable(label *device.Label) string {
	if label == nil || label.FSID != s.c.FSID || !s.hasQuorum() {
		return ""
	}
	if _, known := s.osds[label.UUID]; known || !removal.Reusable(s.c.Spec, label.UUID) {
		return ""
	}
	return label.UUID
}

// judgeOwn describes a device with a complete OSD of this cluster.
func (s *state) judgeOwn(label *device.Label, v *verdict) {
	id, err := strconv.Atoi(label.ID)
	if known, ok := s.osds[label.UUID]; err != nil || (s.hasQuorum() && (!ok || known.ID != id)) {
		v.State = cephv1.DeviceRefused
		v.Message = fmt.Sprintf("the device contains the former osd.%s, which the cluster no longer has; "+
			"to use the device again, list %s in spec.storage.removals with reuseDisks", label.ID, label.UUID)
		return
	}
	v.State, v.OSD, v.UUID = cephv1.DeviceOSD, &id, label.UUID
}

func (s *state) unsuitable(d *device.Device, named bool) string {
	if why := d.Unsuitable(s.c.Operator.AllowLoopDevices, named); why != "" {
		return why
	}
	if d.Size < minSize && d.InUse() == "" {
		return "the device is smaller than 5 GB"
	}
	return ""
}

// unsupported says which setting prevents an OSD, or "". It checks each level of settings by itself, so that one
// level cannot overrule another level's request for encryption.
func (s *state) unsupported(levels ...cephv1.OSDConfig) string {
	for _, config := range levels {
		if field, found := s.c.Spec.DiskHold(config); found {
			return unsupportedMessage(field)
		}
	}
	return ""
}

func unsupportedMessage(field string) string {
	return field + " is not supported; remove the setting to create the OSD without it"
}

// node is a storage node with the cluster's settings merged in.
type node struct {
	// name is the node's name in the status.
	name string
	// object is nil if no Node has that name.
	object *corev1.Node
	// listed is true if the spec names the node.
	listed    bool
	selection cephv1.Selection
	config    cephv1.OSDConfig
	resources corev1.ResourceRequirements
	// levels are the settings that were merged into config, and any others that were written for this node.
	levels []cephv1.OSDConfig
	// unfit says why no Job can run on the node now, and skip says why no disk is formatted there.
	unfit, skip string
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
					n.levels = append(n.levels, unused.Config)
					for _, device := range unused.Devices {
						n.levels = append(n.levels, device.Config)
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
	if n.skip = n.unfit; !n.selection.SelectsDevices() {
		n.skip = "the spec selects no device on the node"
	}
	return n
}

func (n *node) usable() bool { return n.object != nil && n.skip == "" }

func (n *node) location() crush.Location {
	return crush.LocationOf(n.object, cmp.Or(n.config[cephv1.OSDConfigCrushRoot], "default"))
}

// request is the hash of everything that makes an earlier scan of the node out of date.
func (n *node) request(c scope.Cluster) string {
	return kube.Hash(struct {
		Selection cephv1.Selection
		Rescan    string
		Loop      bool
	}{n.selection, c.Object.Annotations[cephv1.AnnotationRescanDevices], c.Operator.AllowLoopDevices})
}
