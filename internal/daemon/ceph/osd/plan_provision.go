package osd

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/internal/plan"
)

// state is everything that the planner reads.
type state struct {
	c       scope.Cluster
	snap    *scope.Snapshot
	newUUID func() string
	// nodes are the nodes that the spec asks for, and inSpec has those that exist, by the names of their Nodes.
	nodes  []*node
	inSpec map[string]*node
	// inventories are by the names of the Nodes.
	inventories  map[string]*inventory
	reservations disks.Reservations
	volumes      []*volume
	// jobs, and the reports of the PVCs' finished Jobs, are by the names of the Jobs.
	jobs    map[string]job.State
	reports map[string]device.Report
	// secrets has the names of the cluster's Secrets.
	secrets []string

	// The following fields are set only while there is a quorum. osds is by UUID.
	osds         map[string]ceph.OSD
	crush        *ceph.CrushMap
	classes      map[int]string
	mgrAvailable bool
	pending      pendingOSDs
}

func newState(c scope.Cluster, snap *scope.Snapshot, newUUID func() string) *state {
	s := &state{
		c: c, snap: snap, newUUID: newUUID, nodes: storageNodes(c, snap), inSpec: map[string]*node{},
		jobs: map[string]job.State{}, reports: map[string]device.Report{},
	}
	for _, n := range slices.Backward(s.nodes) {
		if n.object != nil {
			s.inSpec[n.object.Name] = n
		}
	}
	return s
}

func (s *state) setCeph(osds []ceph.OSD, crush *ceph.CrushMap, mgrAvailable bool) {
	s.osds, s.crush, s.classes, s.mgrAvailable = map[string]ceph.OSD{}, crush, crush.Classes(), mgrAvailable
	for _, o := range osds {
		s.osds[o.UUID] = o
	}
}

func (s *state) hasQuorum() bool { return s.osds != nil }

// node returns a Node with its settings, whether or not the spec lists it. It returns nil if the Node is deleted.
func (s *state) node(name string) *node {
	object := s.snap.Node(name)
	switch {
	case object == nil:
		return nil
	case s.inSpec[object.Name] != nil:
		return s.inSpec[object.Name]
	default:
		return newNode(s.c, cephv1.StorageNode{Name: kube.Hostname(object)}, object)
	}
}

// withRegistration adds to an OSD what Ceph already knows about it.
func (s *state) withRegistration(o OSD) *OSD {
	if known, registered := s.osds[o.UUID]; registered {
		o.ID, o.Phase = known.ID, max(o.Phase, Registered)
	}
	return &o
}

// The operations of a plan. apply.go performs them.
type (
	// recordPending stores the pending OSDs on the nodes' disks.
	recordPending struct{}
	// recordVolume stores a volume's state on its data PVC.
	recordVolume struct{ volume *volume }
	// register gives OSDs their ids, keys and device classes, and puts the keys into the Secret of a Job.
	register struct {
		osds []*OSD
		job  string
	}
	// startOnNode starts a Job that formats a node's disks or, without OSDs, only scans the node.
	startOnNode struct {
		node *node
		osds []*OSD
		// inventory, if not nil, is stored first.
		inventory *inventory
	}
	// startOnPVCs starts a Job that formats a volume's PVCs or, without OSDs, only scans the PVCs.
	startOnPVCs struct {
		volume *volume
		osds   []*OSD
	}
	deleteJob    struct{ name string }
	deleteSecret struct{ name string }
	// purge removes a pending OSD and its key from Ceph.
	purge struct{ id int }
)

type step = plan.Step[op]

// planner decides the steps of one reconcile. It does no I/O.
type planner struct {
	*state
	plan.Plan[op]
	// next is the record of pending OSDs as it must be stored.
	next         pendingOSDs
	nodeStatus   []cephv1.NodeStatus
	volumeStatus []cephv1.DeviceStatus
	// searching is true while a scan or a format may still turn up OSDs.
	searching bool

	seenOn device.NodesByIdentity
	// labels has the labels that the inventories report, by UUID. A complete label wins.
	labels map[string]device.Label
	// resumable has the UUID of each pending OSD that may be formatted again, by node and disk hash.
	resumable map[nodeDisk]string
	// selected has the UUIDs of the pending OSDs whose disks are still to be formatted.
	selected map[string]bool
	// recordSize estimates the bytes that next takes.
	recordSize int
	// starting has the names of the Jobs that the plan starts.
	starting map[string]bool
	// inUse has the nodes and data PVCs on which a Job's pod runs or may start. A pod can outlive its Job.
	inUse map[string]bool
}

// planProvision decides the next steps for every node, pending OSD and PVC.
func planProvision(s *state) *planner {
	p := &planner{
		state: s, next: pendingOSDs{}, seenOn: device.NodesByIdentity{}, labels: map[string]device.Label{},
		resumable: map[nodeDisk]string{}, selected: map[string]bool{}, starting: map[string]bool{},
		inUse: map[string]bool{},
	}
	p.index()
	p.resumePending()
	p.planNodes()
	p.planPending()
	p.planVolumes()
	p.deleteUnusedKeys()
	if !maps.Equal(p.next, p.pending) {
		p.Do(recordPending{}, audit.Action{})
	}
	return p
}

func (p *planner) index() {
	for _, inv := range p.inventories {
		p.seenOn.Add(inv.Node, inv.Devices)
		for _, d := range inv.Devices {
			if d.Label != nil && !p.labels[d.Label.UUID].Complete {
				p.labels[d.Label.UUID] = *d.Label
			}
		}
	}
	for i := range p.snap.Pods {
		pod := &p.snap.Pods[i]
		if pod.Labels[scope.LabelApp] == JobApp && (kube.PodRunning(pod) || pod.Status.Phase == corev1.PodPending) {
			p.inUse[cmp.Or(pod.Labels[LabelPVC], pod.Spec.NodeName)] = true
		}
	}
}

// deleteUnusedKeys deletes the Secret of each format Job that no longer exists.
func (p *planner) deleteUnusedKeys() {
	formatting := slices.ContainsFunc(slices.Collect(maps.Values(p.jobs)), formats)
	for _, name := range p.secrets {
		owner, isKeyring := strings.CutSuffix(name, keyringSuffix)
		unused := p.jobs[owner].Phase == job.Missing && !p.starting[owner]
		if (isKeyring && strings.HasPrefix(owner, JobApp+"-") && unused) || (name == bootstrapSecret && !formatting) {
			p.Do(deleteSecret{name}, audit.Action{})
		}
	}
}

// subject names an OSD's data device in actions.
func (o *OSD) subject() string {
	if o.volume != nil {
		return "PVC " + o.volume.name()
	}
	return o.Hostname + " " + o.dataPath()
}

func formatAction(o *OSD) audit.Action {
	where, why := o.dataPath()+" on node "+o.Hostname, "the device is blank"
	if o.volume != nil {
		where = o.subject()
	}
	if former := o.Devices[device.Data].Former; former != "" {
		why = "spec.storage.removals lets the disk of the purged OSD " + former + " be reused"
	} else if o.Phase == Registered {
		why = "an earlier attempt did not finish"
	}
	return audit.New(audit.Formats, "FormattingDisks", o.subject(),
		"formatting %s as a new OSD, because the spec selects it and %s; data then moves to the OSD", where, why)
}

func scanAction(subject string) audit.Action {
	return audit.New(audit.Changes, "ScanningDisks", subject, "scanning %s, to find out what may be formatted", subject)
}
