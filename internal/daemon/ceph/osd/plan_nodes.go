// Package osd finds the disks that the spec selects, formats those that are safe to take, describes the OSDs and removes those that are to go.
//
// Each node is scanned by one Job and formatted by a second. In between, the operator judges the
// reports of all nodes together, which is the only way to notice a disk that two of them see.
package osd

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd/removal"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// A node on which something may still turn up is scanned this often.
	rescanEvery = 10 * time.Minute
	firstRetry  = 15 * time.Second
	// Formatting waits this long for another node's scan.
	scanPatience = 2 * time.Minute
)

// View is what Ceph says of the OSDs.
type View struct {
	Client *ceph.Client
	OSDs   *ceph.OSDMap
	Crush  *ceph.CrushMap
	// Domains has each OSD's failure domain.
	Domains      map[int]string
	MgrAvailable bool
}

// pass is one round of provisioning.
type pass struct {
	kube         *kube.Client
	c            scope.Cluster
	snap         *scope.Snapshot
	reservations *disks.Registry
	r            *status.Report
	view         *View
	judge        judge
	nodes        []*node
	inventories  map[string]*inventory
	jobs         map[string]*job
	// onClaims has the formatted volumes, by their OSDs' UUIDs.
	onClaims  map[string]*volume
	volumes   func() (disks.Volumes, error)
	bootstrap func() error
	// searching says that a scan or a format is under way, which may still turn up OSDs.
	searching bool
}

// Ensure advances every node by one step, and returns the OSDs that should run. The view is nil
// while there is no quorum: nodes are then scanned, so as to be ready, and nothing is formatted.
func Ensure(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, reservations *disks.Registry, view *View, st *cephv1.StorageStatus, r *status.Report) workload.Tier {
	daemons, err := ensure(ctx, k, c, snap, reservations, view, st, r)
	if r.Failed(err) {
		return workload.Tier{Incomplete: fmt.Sprintf("the OSDs cannot be listed: %v", err)}
	}
	return workload.Tier{Daemons: daemons}
}

func ensure(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, reservations *disks.Registry, view *View, st *cephv1.StorageStatus, r *status.Report) ([]workload.Daemon, error) {
	inventories, err := loadInventories(ctx, k, c)
	if err != nil {
		return nil, err
	}
	p := &pass{
		kube: k, c: c, snap: snap, reservations: reservations, r: r, view: view, nodes: storageNodes(c, snap), inventories: inventories, jobs: map[string]*job{},
		judge:     judge{spec: c.Spec, fsid: c.FSID, allowLoop: c.Operator.AllowLoopDevices},
		volumes:   sync.OnceValues(func() (disks.Volumes, error) { return disks.ListVolumes(ctx, k) }),
		bootstrap: sync.OnceValue(func() error { return publishBootstrapKey(ctx, k, c, view.Client) }),
	}
	if p.judge.claims, err = reservations.List(ctx); err != nil {
		return nil, err
	}
	p.collectJobs(ctx)
	// A Node that is gone sees no disk, and its OSDs are known from their Deployments.
	maps.DeleteFunc(p.inventories, func(name string, _ *inventory) bool { return p.nodeNamed(name) == nil })
	p.judge.seenOn = sightings(p.inventories)
	if view != nil {
		p.judge.crush, p.judge.osds = view.Crush, make(map[string]ceph.OSD, len(view.OSDs.OSDs))
		for _, o := range view.OSDs.OSDs {
			p.judge.osds[o.UUID] = o
		}
	}

	awaited := p.awaitedScans()
	st.Nodes = nil
	for _, n := range p.nodes {
		st.Nodes = append(st.Nodes, p.advance(ctx, n, awaited))
	}
	p.summarise(st.Nodes)
	p.searching = slices.ContainsFunc(st.Nodes, func(n cephv1.NodeStatus) bool {
		return n.State == cephv1.NodeScanning || n.State == cephv1.NodePreparing
	})
	abridge(st.Nodes)
	if err := p.ensureSets(ctx, st); err != nil || view == nil {
		return nil, err
	}
	ensureRatios(ctx, k, c, view, r)
	osds := &removal.View{Client: view.Client, OSDs: view.OSDs, Crush: view.Crush, MgrAvailable: view.MgrAvailable}
	stopped, err := removal.Advance(ctx, k, c, snap, osds, st, r)
	if err != nil {
		return nil, err
	}
	return p.daemons(stopped, st), nil
}

// collectJobs finds each node's Job, and takes the reports of those that have finished.
func (p *pass) collectJobs(ctx context.Context) {
	var finished []*job
	for i := range p.snap.Jobs {
		if object := &p.snap.Jobs[i]; object.Labels[scope.LabelApp] == JobApp && object.Annotations[disks.AnnotationNode] != "" {
			j := &job{Job: object, JobState: p.kube.ObserveJob(ctx, object, p.snap.Pods)}
			p.jobs[j.Annotations[disks.AnnotationNode]] = j
			if j.finished() && j.DeletionTimestamp == nil {
				finished = append(finished, j)
			} else if j.Phase == kube.JobPending && p.outdated(j) {
				p.r.Failed(p.kube.Remove(ctx, object))
			}
		}
	}

	var (
		mu        sync.Mutex
		collected []*inventory
	)
	errs := ceph.Together(finished, func(j *job) error {
		pvs, err := p.volumes()
		if err != nil {
			return err
		}
		inv, err := collect(ctx, p.kube, p.c, j, p.inventories[j.Annotations[disks.AnnotationNode]], pvs)
		if err == nil {
			mu.Lock()
			defer mu.Unlock()
			collected = append(collected, inv)
		}
		return err
	})
	for _, err := range errs {
		p.r.Failed(err)
	}
	for _, inv := range collected {
		p.inventories[inv.Node] = inv
		delete(p.jobs, inv.Node)
	}
}

// outdated reports whether a Job that has not started no longer matches the spec.
// One whose container is being created is left alone, as it may be formatting by now.
func (p *pass) outdated(j *job) bool {
	if j.formats() && j.Pod != nil && j.Problem.Cause == kube.NoCause {
		return false
	}
	n := p.storageNode(j.Annotations[disks.AnnotationNode])
	return n == nil || !n.usable() || j.Annotations[workload.AnnotationRequest] != n.request(p.c) || j.Annotations[annotationPod] != podSettings(p.c, n)
}

// current reports whether a node's inventory was made for the spec as it is, since the node last booted or joined.
func (p *pass) current(n *node) bool {
	inv := p.inventories[n.object.Name]
	return inv != nil && inv.Request == n.request(p.c) && inv.BootID == kube.Boot(n.object)
}

// awaitedScans lists the nodes whose scans formatting should wait for. One that is stuck holds nobody up.
func (p *pass) awaitedScans() (names []string) {
	for _, n := range p.nodes {
		if !n.usable() {
			continue
		}
		j := p.jobs[n.object.Name]
		if (j == nil && !p.current(n)) || (j != nil && !j.formats() && j.Problem.Cause == kube.NoCause && time.Since(j.CreationTimestamp.Time) < scanPatience) {
			names = append(names, n.name)
		}
	}
	return names
}

// advance takes a node's next step and says where it stands.
func (p *pass) advance(ctx context.Context, n *node, awaited []string) cephv1.NodeStatus {
	st := cephv1.NodeStatus{Name: n.name, State: cephv1.NodeScanned}
	if n.object == nil {
		st.State, st.Message = cephv1.NodeNotFound, "no Node has this kubernetes.io/hostname label or name"
		return st
	}
	inv, j := p.inventories[n.object.Name], p.jobs[n.object.Name]
	var verdicts []verdict
	if inv != nil {
		verdicts = p.judge.node(n, inv)
	}
	p.preview(n, inv, verdicts)
	var orders []Order
	// A scan for an older selection cannot say what this one lacks.
	asked := inv != nil && inv.Request == n.request(p.c)
	for _, v := range verdicts {
		if v.order != nil {
			orders = append(orders, *v.order)
		}
		if asked || v.State != cephv1.DeviceNotFound {
			st.Devices = append(st.Devices, v.DeviceStatus)
		}
		if asked && (v.State == cephv1.DeviceFailed || (v.named && v.Message != "")) {
			p.r.Degrade("DeviceNotUsed", "%s on node %s is not used: %s", v.Name, n.name, v.Message)
		}
	}
	// EdgeFS may have written to a disk and left it since this scan found it blank.
	doubted := len(orders) > 0 && inv.Left != p.judge.claims.Left()

	switch {
	case n.skip != "":
		st.State, st.Message = cephv1.NodeSkipped, n.skip
	case j != nil && j.Problem.Cause != kube.NoCause:
		st.State, st.Message = cephv1.NodeFailed, fmt.Sprintf("the Job %s does not run: %s", j.Name, j.Problem.Text)
	case j != nil && j.formats():
		st.State = cephv1.NodePreparing
	case j != nil || !p.current(n) || doubted || p.rescanDue(n, inv, verdicts):
		if j == nil {
			p.start(ctx, n, nil)
		}
		// A routine scan is no reason for the cluster to stop being Ready.
		if !asked || doubted {
			st.State = cephv1.NodeScanning
		}
	case inv.Error != "":
		st.State, st.Message = cephv1.NodeFailed, "its last Job failed: "+inv.Error
	case len(orders) == 0:
	case p.view == nil:
		st.State, st.Message = cephv1.NodePreparing, "waiting for the mons' quorum"
	case len(awaited) > 0:
		st.State, st.Message = cephv1.NodePreparing, "waiting for the other nodes' scans, in case they see the same disks"
	default:
		st.State = cephv1.NodePreparing
		p.start(ctx, n, orders)
	}
	return st
}

// rescanDue reports whether it is time to try again, or to look for a disk that was attached or wiped.
func (p *pass) rescanDue(n *node, inv *inventory, verdicts []verdict) bool {
	if inv.Error != "" || len(inv.Failures) > 0 {
		return time.Since(inv.Time) > min(firstRetry<<min(inv.Setbacks, 8), rescanEvery)
	}
	complete := len(n.selection.Devices) > 0 && !slices.ContainsFunc(verdicts, func(v verdict) bool {
		// The disk of an OSD that is down may have been swapped.
		return v.named && (v.State != cephv1.DeviceOSD || (p.view != nil && p.judge.osds[v.UUID].Up == 0))
	})
	return !complete && time.Since(inv.Time) > rescanEvery
}

func (p *pass) start(ctx context.Context, n *node, orders []Order) {
	pvs, err := p.volumes()
	if p.r.Failed(err) || (len(orders) > 0 && p.r.Failed(p.bootstrap())) {
		return
	}
	object, err := newJob(p.c, n, Request{Format: orders, Volumes: pvs.Paths(n.object)}, p.judge.claims)
	if p.r.Failed(err) {
		return
	}
	create := func() error { return p.kube.Add(ctx, object) }
	if len(orders) == 0 {
		p.r.Failed(create())
		return
	}
	if p.r.Failed(p.reservations.Unchanged(ctx, p.judge.claims, create)) {
		return
	}
	paths := make([]string, len(orders))
	for i, order := range orders {
		paths[i] = order.Path
	}
	audit.Note(ctx, "FormattingDisks", "", "formatting %s on node %s", status.List(paths), n.name)
}

func publishBootstrapKey(ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client) error {
	user, err := client.EnsureUser(ctx, "client.bootstrap-osd", ceph.Caps{"mon": "allow profile bootstrap-osd"})
	if err != nil {
		return err
	}
	_, err = kube.Apply(ctx, k, c.Owner().KeyringSecret(bootstrapSecret, user))
	return err
}

// summarise reports the nodes that are not done.
func (p *pass) summarise(states []cephv1.NodeStatus) {
	if s := &p.c.Spec.Storage; s.UseAllNodes && len(s.Nodes) > 0 {
		p.r.Degrade("NodeListNotUsed", "spec.storage.nodes is not used while useAllNodes is true")
	}
	busy := map[cephv1.NodeState][]string{}
	for i, st := range states {
		switch st.State {
		case cephv1.NodeScanning, cephv1.NodePreparing:
			busy[st.State] = append(busy[st.State], st.Name)
		case cephv1.NodeFailed:
			p.r.Add(p.c.DaemonDownLevel(), "NodeFailed", "node %s gets no new OSDs, as %s", st.Name, st.Message)
		case cephv1.NodeNotFound, cephv1.NodeSkipped:
			if p.nodes[i].listed {
				p.r.Degrade("NodeNotUsed", "node %s of spec.storage.nodes gets no new OSDs: %s", st.Name, st.Message)
			}
		case cephv1.NodeScanned:
		}
	}
	if names := busy[cephv1.NodePreparing]; len(names) > 0 {
		p.r.Wait("PreparingOSDs", "preparing OSDs on %s", status.List(names))
	}
	if names := busy[cephv1.NodeScanning]; len(names) > 0 {
		p.r.Wait("ScanningDisks", "looking for disks on %s", status.List(names))
	}
}

func (p *pass) storageNode(objectName string) *node {
	if i := slices.IndexFunc(p.nodes, func(n *node) bool { return n.object != nil && n.object.Name == objectName }); i >= 0 {
		return p.nodes[i]
	}
	return nil
}

// nodeNamed returns a Node with its settings, whether or not the spec still lists it; nil if it is gone.
func (p *pass) nodeNamed(name string) *node {
	object := p.snap.Node(name)
	if object == nil {
		return nil
	}
	if n := p.storageNode(object.Name); n != nil {
		return n
	}
	return newNode(p.c, cephv1.StorageNode{Name: kube.Hostname(object)}, object)
}
