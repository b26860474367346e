package osd

import (
	"fmt"
	"maps"
	"slices"
	"time"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
)

const (
	// Without a watcher, a node on which a disk may still turn up is scanned this often.
	rescanEvery = 10 * time.Minute
	firstRetry  = 15 * time.Second
	// Formatting waits this long for another node's scan.
	scanTimeout = 2 * time.Minute
	// A format Job that takes longer is reported as a failure, but is not interrupted.
	formatTimeout = 30 * time.Minute

	waitingForQuorum = "waiting for the mons' quorum"
)

// jobOn returns the Job of a node. A node has at most one Job at a time.
func (s *state) jobOn(node string) job.State {
	if j := s.jobs[jobName(verbPrepare, node)]; j.Phase != job.Missing {
		return j
	}
	return s.jobs[jobName(verbScan, node)]
}

func (s *state) age(j job.State) time.Duration {
	return s.snap.Now.Sub(j.Object.CreationTimestamp.Time)
}

// current reports whether a node's inventory was made for the present spec, and since the node last booted or joined.
func (s *state) current(n *node) bool {
	inv := s.inventories[n.object.Name]
	return inv != nil && inv.Request == n.request(s.c) && inv.BootID == kube.Boot(n.object)
}

func (p *planner) planNodes() {
	for _, name := range slices.Sorted(maps.Keys(p.jobs)) {
		if j := p.jobs[name]; nodeOf(j) != "" && p.outdated(j) {
			p.Do(deleteJob{name}, audit.New(audit.Changes, "JobReplaced", "Job "+name,
				"deleted Job %s, because it has not started and no longer matches the spec", name))
		}
	}
	awaitingScans := slices.ContainsFunc(p.nodes, p.scanAwaited)
	for _, n := range p.nodes {
		if known := p.settledAs(n); known != nil {
			p.nodeStatus = append(p.nodeStatus, known.status)
		} else {
			p.nodeStatus = append(p.nodeStatus, p.planUnsettledNode(n, awaitingScans))
		}
	}
	p.summariseNodes()
}

// outdated reports whether a node's Job has not started and no longer matches the spec.
func (p *planner) outdated(j job.State) bool {
	// A pod's status lags behind its container, so a pending pod without a problem may be formatting.
	if j.Phase != job.Pending || (formats(j) && j.Pod != nil && j.Problem.Cause == kube.NoCause) {
		return false
	}
	n := p.node(nodeOf(j))
	if n == nil {
		return true
	}
	needed := n.usable() && p.inSpec[n.object.Name] != nil
	if !needed && !formats(j) && n.unfit == "" {
		needed = len(p.next.on(n.object.Name)) > 0
	}
	want := nodeJob(p.state, n, nil, nil)
	return !needed || j.Object.Annotations[annotationPod] != want.Meta.Annotations[annotationPod] ||
		job.Next(want, j, p.snap.Now) == job.Replace
}

// scanAwaited reports whether formatting must wait for a node's scan. It does not wait for a scan that has failed
// or timed out.
func (p *planner) scanAwaited(n *node) bool {
	if !n.usable() || p.settledAs(n) != nil {
		return false
	}
	j := p.jobOn(n.object.Name)
	if j.Phase == job.Missing {
		return !p.current(n)
	}
	return !formats(j) && j.Problem.Cause == kube.NoCause && p.age(j) < scanTimeout
}

// planNode decides a node's next step, and returns the node's status.
func (p *planner) planNode(n *node, awaitingScans bool) cephv1.NodeStatus {
	st := cephv1.NodeStatus{Name: n.name, State: cephv1.NodeScanned}
	if n.object == nil {
		st.State, st.Message = cephv1.NodeNotFound, "no Node has this kubernetes.io/hostname label or name"
		return st
	}
	inv, j := p.inventories[n.object.Name], p.jobOn(n.object.Name)
	// A scan for an older selection cannot tell which of the selected devices are missing.
	sameSelection := inv != nil && inv.Request == n.request(p.c)
	verdicts := p.judge(n, inv)
	var toFormat []verdict
	for _, v := range verdicts {
		if v.osd != nil {
			toFormat = append(toFormat, v)
		} else if v.State == cephv1.DeviceOSD {
			p.own[v.UUID] = &v
		}
		if sameSelection || v.State != cephv1.DeviceNotFound {
			st.Devices = append(st.Devices, v.DeviceStatus)
		}
		if sameSelection && (v.State == cephv1.DeviceFailed || (v.disk.named && v.Message != "")) {
			p.Degrade("DeviceNotUsed", "%s on node %s is not used: %s", v.Name, n.name, v.Message)
		}
	}
	st.Devices = append(st.Devices, p.lostDisks(inv)...)
	// EdgeFS may have written to a disk, and left it, since the scan found the disk blank.
	inDoubt := len(toFormat) > 0 && inv.Left != p.reservations.Left()
	running := j.Phase != job.Missing

	switch {
	case n.skip != "":
		st.State, st.Message = cephv1.NodeSkipped, n.skip
		return st
	case j.Problem.Cause != kube.NoCause:
		st.State = cephv1.NodeFailed
		st.Message = fmt.Sprintf("the Job %s does not run: %s", j.Object.Name, j.Problem.Text)
	case formats(j) && p.age(j) > formatTimeout:
		st.State, st.Message = cephv1.NodeFailed, overdue(j)
	case formats(j):
		st.State = cephv1.NodePreparing
		return st
	case running || !p.current(n) || inDoubt || p.rescanDue(n, inv, verdicts):
		// A routine scan does not stop the cluster from being Ready, and gets no Event.
		var action audit.Action
		if !sameSelection || inDoubt {
			st.State, action = cephv1.NodeScanning, scanAction("node "+n.name)
		}
		if !running {
			p.scan(n, action)
		}
	case inv.Error != "":
		st.State, st.Message = cephv1.NodeFailed, "its last Job failed: "+inv.Error
	case len(toFormat) == 0:
	case !p.hasQuorum():
		st.State, st.Message = cephv1.NodePreparing, waitingForQuorum
	case awaitingScans:
		st.State, st.Message = cephv1.NodePreparing, "waiting for the other nodes' scans, in case they see the same disks"
	case p.wipeAwaits(verdicts) != "":
		st.State, st.Message = cephv1.NodePreparing, p.wipeAwaits(verdicts)
	default:
		st.State = cephv1.NodePreparing
		toFormat = p.format(n, inv, toFormat)
	}
	p.announce(n, inv, verdicts, toFormat)
	return st
}

// wipeAwaits says what must be known before another cluster's OSD is wiped from one of a node's disks, or "".
func (p *planner) wipeAwaits(verdicts []verdict) string {
	for _, v := range verdicts {
		if v.osd == nil && !v.disk.forMetadata {
			continue
		}
		if why := p.whyNotWipeYet(v.disk.Device); why != "" {
			return why
		}
	}
	return ""
}

func overdue(j job.State) string {
	return fmt.Sprintf("the Job %s has not finished within %s; check its pod and its log", j.Object.Name, formatTimeout)
}

// retryDue reports whether the back-off after a failed Job has passed.
func (p *planner) retryDue(inv *inventory) bool {
	return p.snap.Now.Sub(inv.Time) > min(firstRetry<<min(inv.FailedJobs, 8), rescanEvery)
}

func (s *state) isStale(inv *inventory) bool { return s.snap.Now.Sub(inv.Time) > rescanEvery }

// rescanDue reports whether it is time to try again, or to look for a disk that was attached or wiped.
func (p *planner) rescanDue(n *node, inv *inventory, verdicts []verdict) bool {
	if inv.Error != "" || len(inv.Failures) > 0 {
		return p.retryDue(inv)
	}
	stale := p.isStale(inv)
	if fingerprint := p.fingerprints[n.object.Name]; fingerprint != "" {
		// The watcher does not notice that a disk can be read again, or that its user has closed it.
		unreadable := func(v verdict) bool {
			return v.disk.named && v.State == cephv1.DeviceRefused && (v.disk.Error != "" || len(v.disk.Holders) > 0)
		}
		return fingerprint != inv.Fingerprint || (stale && slices.ContainsFunc(verdicts, unreadable))
	}
	return stale && (len(n.selection.Devices) == 0 || slices.ContainsFunc(verdicts, func(v verdict) bool {
		// The disk of an OSD that is down may have been swapped.
		running := v.State == cephv1.DeviceOSD && (!p.hasQuorum() || p.osds[v.UUID].Up == 1)
		return v.disk.named && v.State != cephv1.DeviceMetadata && !running
	}))
}

func (p *planner) scan(n *node, action audit.Action) {
	p.starting[jobName(verbScan, n.object.Name)] = true
	p.Do(startOnNode{node: n}, action)
}

// format records, registers and formats OSDs in one sequence. It returns the devices that must wait, because the
// record of pending OSDs is full.
func (p *planner) format(n *node, inv *inventory, devices []verdict) (deferred []verdict) {
	var osds []*OSD
	for _, v := range devices {
		if p.addPending(v, inv) {
			osds = append(osds, v.osd)
		} else {
			deferred = append(deferred, v)
		}
	}
	if len(osds) == 0 {
		return deferred
	}
	updated := *inv
	updated.Unfinished = p.next.on(inv.Node)
	updated.Untouched = slices.DeleteFunc(slices.Clone(inv.Untouched), func(uuid string) bool {
		return !slices.Contains(updated.Unfinished, uuid)
	})
	name := jobName(verbPrepare, inv.Node)
	p.starting[name] = true
	p.Do(recordPending{}, audit.Action{})
	p.Then(register{osds, name}, audit.Action{})
	p.Then(startOnNode{n, osds, &updated}, audit.Action{})
	return deferred
}

// announce tells a dry run what later reconciles will do with a node's disks, going by the node's last scan.
func (p *planner) announce(n *node, inv *inventory, verdicts, toFormat []verdict) {
	expect := func(effect audit.Effect, subject, format string, args ...any) {
		p.Later = append(p.Later, audit.New(effect, "FormattingDisks", subject, format, args...))
	}
	for _, v := range toFormat {
		p.Later = append(p.Later, formatAction(v.osd))
	}
	current := p.current(n)
	for _, v := range verdicts {
		if disk := kube.Hostname(n.object) + " " + v.Name; v.State == cephv1.DeviceNotFound {
			expect(audit.Unknown, disk, "the last scan did not find the device; it is formatted if it is there and blank")
		} else if v.State == cephv1.DeviceRefused && !current {
			expect(audit.Refuses, disk, "%s", v.Message)
		}
	}
	if inv == nil {
		expect(audit.Unknown, "node "+n.name, "the node has not been scanned; each selected blank disk is formatted")
	} else if !current && len(n.selection.Devices) == 0 {
		expect(audit.Unknown, "node "+n.name, "the node is scanned again; a selected disk that was attached or wiped "+
			"since %s is formatted too", inv.Time.Format(time.RFC3339))
	}
}
