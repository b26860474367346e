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
	"github.com/rookery-io/rookery/internal/daemon/ceph/diskkey"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/memo"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/internal/plan"
)

// state is everything that the planner reads.
type state struct {
	c       scope.Cluster
	snap    *scope.Snapshot
	newUUID func() string
	memory  *Memory
	// diskHolds has the results of diskHold, by the config as text.
	diskHolds memo.Table[string, struct{}, string]
	// nodes are the nodes that the spec asks for, and inSpec has those that exist, by the names of their Nodes.
	nodes  []*node
	inSpec map[string]*node
	// inventories are by the names of the Nodes.
	inventories  map[string]*inventory
	reservations disks.Reservations
	// fingerprints change when a node's disks do. Only the nodes whose watcher runs have a fingerprint.
	fingerprints map[string]string
	// health is what Ceph reports about each OSD's disks, by id.
	health map[int]string
	// domains has each OSD's failure domain.
	domains map[int]string
	volumes []*volume
	// jobs, and the reports of the PVCs' finished Jobs, are by the names of the Jobs.
	jobs    map[string]job.State
	reports map[string]device.Report
	// secrets has the names of the cluster's Secrets.
	secrets []string
	// keyCopies has the names of the Secrets with copies of the keys that the mons keep for encrypted OSDs.
	keyCopies []string
	// lockboxes has the keyGeneration for which each lockbox Secret was written, by the Secret's name.
	lockboxes map[string]string
	keys      *diskkey.Keys

	// The following fields are set only while there is a quorum. osds is by UUID. Later reconciles share the maps.
	osds         map[string]ceph.OSD
	crush        *ceph.CrushMap
	classes      map[int]string
	mgrAvailable bool
	pools        []ceph.MappedPool
	pending      pendingOSDs
	migration    migration
	// otherClusters says, by fsid, why another cluster's disks must be kept. The text is "" if they may be wiped.
	otherClusters map[string]string
}

func newState(c scope.Cluster, snap *scope.Snapshot, memory *Memory, newUUID func() string) *state {
	s := &state{
		c: c, snap: snap, newUUID: newUUID, memory: memory, nodes: storageNodes(c, snap), inSpec: map[string]*node{},
		jobs: map[string]job.State{}, reports: map[string]device.Report{}, lockboxes: map[string]string{},
	}
	for _, n := range slices.Backward(s.nodes) {
		if n.object != nil {
			s.inSpec[n.object.Name] = n
		}
	}
	return s
}

func (s *state) setCeph(osds *ceph.OSDMap, crush *ceph.CrushMap, mgrAvailable bool) {
	s.crush, s.pools, s.mgrAvailable = crush, osds.Pools, mgrAvailable
	s.classes = s.memory.classes.Get(crush, crush.Classes)
	s.osds = s.memory.osds.Get(osds, func() map[string]ceph.OSD {
		byUUID := make(map[string]ceph.OSD, len(osds.OSDs))
		for _, o := range osds.OSDs {
			byUUID[o.UUID] = o
		}
		return byUUID
	})
}

func (s *state) hasQuorum() bool { return s.osds != nil }

func (s *state) isRegistered(uuid string) bool {
	_, registered := s.osds[uuid]
	return registered
}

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
	// register gives raw OSDs their ids, keys and device classes, and puts the keys into the Secret of a Job. For OSDs
	// on LVM, that Secret gets the key with which ceph-volume registers them.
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
	// writeLockboxes keeps the Secrets current from which encrypted OSDs on LVM take their lockbox keys.
	writeLockboxes struct{ osds []*OSD }
	setAffinity    struct {
		osd      ceph.OSD
		affinity float64
	}
	setClass struct {
		osd   ceph.OSD
		class string
	}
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

	// common and cluster are the results of commonInput and clusterInput. They are set only while there is a quorum.
	common, cluster string
	// settled has the nodes whose last plan is repeated, and idle has the status of the other nodes that need no step.
	// Both are by the names of the Nodes.
	settled map[string]*settledNode
	idle    map[string]cephv1.NodeStatus
	// settledByID has the OSDs of the settled nodes.
	settledByID map[int]*settledOSD

	// seenOn is filled in at first use. comparisons counts the uses.
	seenOn      device.NodesByIdentity
	comparisons int
	// parts has the OSDs' data that the unsettled nodes report, by UUID. A complete part wins.
	parts map[string]device.Part
	// own has the verdicts on the OSDs that the nodes' disks contain, by UUID.
	own map[string]*verdict
	// located has the formatted OSDs whose place is known, except on settled nodes, in the order of their ids.
	located []*OSD
	// renamed has the new name of each host in the CRUSH map whose disks are all in another node now.
	renamed map[string]string
	// resumable has the UUIDs of the pending OSDs that may be formatted again, by node.
	resumable map[string][]string
	// reusing has the UUIDs of the purged OSDs whose devices are still to be formatted.
	reusing map[string]bool
	// assumePurged is set only to rehearse a migration.
	assumePurged map[string]bool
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
		state: s, next: pendingOSDs{}, parts: map[string]device.Part{}, idle: map[string]cephv1.NodeStatus{},
		resumable: map[string][]string{}, selected: map[string]bool{}, starting: map[string]bool{},
		inUse: map[string]bool{}, own: map[string]*verdict{}, reusing: map[string]bool{},
	}
	p.recallSettled()
	p.index()
	p.resumePending()
	p.planNodes()
	p.planPending()
	p.planVolumes()
	p.truncateStatus()
	p.locateOSDs()
	before := p.decisions()
	p.announceReuse()
	p.planSettings()
	if p.planLockboxes(); p.decisions() > before {
		clear(p.idle)
	}
	p.planSecrets()
	if !maps.Equal(p.next, p.pending) {
		p.Do(recordPending{}, audit.Action{})
	}
	return p
}

func (p *planner) index() {
	for name, inv := range p.inventories {
		for i := 0; i < len(inv.Devices) && p.settled[name] == nil; i++ {
			for _, part := range inv.Devices[i].Parts() {
				if isData(part) && !p.parts[part.UUID].Complete {
					p.parts[part.UUID] = part
				}
			}
		}
	}
	for _, pod := range p.snap.PodsOfApp(JobApp) {
		if kube.PodRunning(pod) || pod.Status.Phase == corev1.PodPending {
			p.inUse[cmp.Or(pod.Labels[LabelPVC], pod.Spec.NodeName)] = true
		}
	}
}

// isData is false for the parts that are known to be an OSD's database or WAL.
func isData(part device.Part) bool { return cmp.Or(part.Role, device.Data) == device.Data }

// planLockboxes keeps the lockbox Secrets current.
func (p *planner) planLockboxes() {
	generation := p.keyGeneration()
	// Listing Ceph's keys is slow, and a running OSD needs its key only after the rotation that changes it has ended.
	due := slices.DeleteFunc(slices.Clone(p.located), func(o *OSD) bool {
		return !o.hasLockbox() || (p.lockboxes[lockboxSecret(o.ID)] == generation && p.osds[o.UUID].Up == 1)
	})
	if len(due) > 0 {
		p.Do(writeLockboxes{due}, audit.Action{})
	}
}

// planSecrets deletes the Secrets of purged OSDs and of format Jobs that no longer exist.
func (p *planner) planSecrets() {
	lockboxes := map[string]bool{}
	if slices.ContainsFunc(p.secrets, func(name string) bool { return strings.HasSuffix(name, lockboxSuffix) }) {
		for _, o := range p.osds {
			lockboxes[lockboxSecret(o.ID)] = true
		}
	}
	formatting := slices.ContainsFunc(slices.Collect(maps.Values(p.jobs)), formats)
	for _, name := range p.secrets {
		owner, isKeyring := strings.CutSuffix(name, keyringSuffix)
		jobGone := isKeyring && strings.HasPrefix(owner, JobApp+"-") && p.jobs[owner].Phase == job.Missing
		osdGone := p.hasQuorum() && strings.HasPrefix(name, "rook-ceph-osd-") && strings.HasSuffix(name, lockboxSuffix) &&
			!lockboxes[name]
		if (jobGone && !p.starting[owner]) || osdGone || (name == bootstrapSecret && !formatting) {
			p.Do(deleteSecret{name}, audit.Action{})
		}
	}
}

// subject names an OSD's data device in actions.
func (o *OSD) subject() string {
	if o.volume != nil {
		return "PVC " + o.volume.name()
	}
	if o.disk != nil {
		return o.Hostname + " " + o.disk.Path
	}
	return o.Hostname + " " + o.dataPath()
}

func formatAction(o *OSD) audit.Action {
	where, why := o.dataPath()+" on node "+o.Hostname, "the device is blank"
	if o.volume != nil {
		where = o.subject()
	}
	if len(o.overwrites) > 0 {
		why = strings.Join(o.overwrites, ", and ")
	} else if o.Phase == Registered {
		why = "an earlier attempt did not finish"
	}
	what := "a new OSD"
	if o.Encrypted {
		what = "a new encrypted OSD"
	}
	if database := o.Devices[device.Metadata]; o.Layout == device.OnLVM && database.Path != "" {
		what += " with its database on " + database.Path
	}
	return audit.New(audit.Formats, "FormattingDisks", o.subject(),
		"formatting %s as %s, because the spec selects it and %s; data then moves to the OSD", where, what, why)
}

func scanAction(subject string) audit.Action {
	return audit.New(audit.Changes, "ScanningDisks", subject, "scanning %s, to find out what may be formatted", subject)
}
