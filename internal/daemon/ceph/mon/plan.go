package mon

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plan"
)

type verb int

const (
	saveRecord verb = iota
	removeFromMonMap
	setTiebreaker
	// stopMon deletes a mon's Deployment.
	stopMon
	// deleteMon deletes a mon's Deployment and Service.
	deleteMon
	// runRestoreJob takes the step that job.Next has chosen.
	runRestoreJob
	deleteRestoreJob
)

// op is one operation of a plan.
type op struct {
	verb   verb
	id     string
	record identity.Record
}

func save(record identity.Record) op { return op{verb: saveRecord, record: record} }

// planCleanup deletes what the record no longer needs. existing has the id of each mon Deployment and Service.
// No mon may start until these steps succeed: a former mon that still runs is cut off only by losing its Service.
func planCleanup(record *identity.Record, existing []string) (steps []plan.Step[op]) {
	for _, id := range slices.Compact(slices.Sorted(slices.Values(existing))) {
		if record.WasRemoved(id) {
			steps = append(steps, plan.Step[op]{Op: op{verb: deleteMon, id: id}, Action: monDeleted(id)})
		}
	}
	if record.Restoring == "" {
		steps = append(steps, plan.Step[op]{Op: op{verb: deleteRestoreJob}})
	}
	return steps
}

func monDeleted(id string) audit.Action {
	return audit.New(audit.Deletes, "MonDeleted", "mon."+id,
		"deleted the Deployment and any Service of mon.%s, because the mon is no longer in the cluster", id)
}

// location completes the sentence "mon.a is on ...".
func location(m *identity.Mon) string {
	if m.Floating {
		return "its DRBD device"
	}
	if m.OnPVC {
		return "PVC " + name(m.ID).Deployment()
	}
	return "node " + m.Node.Name
}

// membership is what is known about mons that have a quorum.
type membership struct {
	now    time.Time
	record identity.Record
	// mons has an entry for each mon of the record, in the same order.
	mons           []monState
	monMap, quorum []string
	want           int
	// timeout is how long a mon may be out of the quorum. With 0, failed mons are not replaced.
	timeout time.Duration
	zones   zones
	// tiebreaker is set in stretch mode.
	tiebreaker string
	// external has the ids of the mons that the operator does not run, and floating the id of the spec's floating mon.
	external []string
	floating string
	// startingOSD names an OSD that may still be connecting with the mon addresses that its pod started with.
	startingOSD string
}

// monState is what Kubernetes and the spec say about a mon.
type monState struct {
	id   string
	zone string
	// floating is true for a mon that moves to another node, and so is never replaced for being down.
	floating bool
	// serving is true if the mon's pod is ready and nothing is about to stop it.
	serving bool
	// running is true if the mon's process may be running.
	running     bool
	nodeDeleted bool
	// misplaced is true if the mon's zone, node, network or storage is not what the spec asks for.
	misplaced bool
	// unmanaged is true if the mon's Deployment has the do-not-reconcile label.
	unmanaged bool
}

type changeKind int

const (
	noChange changeKind = iota
	// addMon places a new mon. The caller does that, because it needs the scheduler.
	addMon
	// promoteMon makes the joining mon a member, so that clients are given its address.
	promoteMon
	// removeMon takes a mon out of the mon map and the record.
	removeMon
	// forgetMon takes a mon that is not in the mon map out of the record.
	forgetMon
	// moveTiebreaker makes a mon the tiebreaker. Ceph does not let the tiebreaker leave.
	moveTiebreaker
)

// change is one change of membership.
type change struct {
	kind changeKind
	// id is the mon that changes. For addMon it is the mon that is being replaced, if any.
	id string
	// why completes the sentence "... because". For noChange it is a whole sentence, if a change has to wait.
	why string
}

// planMembers updates the failover timers, and makes at most one change of membership.
func planMembers(s membership) (p plan.Plan[op], next change) {
	p.Do(save(s.record), audit.Action{})
	s.planTimers(&p)
	for _, id := range s.monMap {
		switch {
		case s.record.All().Find(id) != nil || slices.Contains(s.external, id):
		case !s.record.WasRemoved(id):
			p.Degrade("UnknownMon", "mon.%s is in Ceph's mon map but not in ConfigMap %s, so the operator ignores it; "+
				"list it in spec.mon.externalMonIDs, or remove it with `ceph mon rm`", id, identity.EndpointsConfigMap)
		case !slices.Contains(s.quorum, id):
			// Removing a mon that is out of the quorum cannot break the quorum.
			p.Then(op{verb: removeFromMonMap, id: id}, audit.New(audit.Deletes, "MonRemoved", "mon."+id,
				"removed mon.%s from the mon map, because it joined after the operator had abandoned it", id))
			p.Poll()
			return p, change{kind: removeMon, id: id}
		}
	}

	next = s.nextChange()
	var action audit.Action
	switch next.kind {
	case noChange:
		if next.why != "" {
			p.Wait("MonsChanging", "%s", next.why)
		}
		s.describe(&p.Report)
	case promoteMon:
		action = audit.New(audit.Changes, "MonJoined", "mon."+next.id,
			"made mon.%s a member and gave its address to clients, because %s", next.id, next.why)
		p.Then(save(s.after(next).record), action)
	case moveTiebreaker:
		action = audit.New(audit.Changes, "TiebreakerMoved", "mon."+next.id,
			"made mon.%s the tiebreaker, because %s", next.id, next.why)
		p.Then(op{verb: setTiebreaker, id: next.id}, action)
	case removeMon, forgetMon:
		action = audit.New(audit.Deletes, "MonRemoved", "mon."+next.id, "removed mon.%s, because %s; its store stays on %s",
			next.id, next.why, location(s.record.All().Find(next.id)))
		if next.kind == removeMon {
			p.Then(op{verb: removeFromMonMap, id: next.id}, action)
			p.Then(save(s.after(next).record), audit.Action{})
		} else {
			p.Then(save(s.after(next).record), action)
		}
	}
	if action.Reason != "" {
		p.Wait("MonsChanging", "%s", action.Message)
		p.Poll()
	}
	p.Later = s.forecast(next)
	return p, next
}

// planTimers starts the timer of each mon that has left the quorum, and stops the timer of each mon that is back.
func (s *membership) planTimers(p *plan.Plan[op]) {
	for _, m := range s.mons {
		_, wasOut := s.record.OutSince[m.id]
		if s.out(m) != wasOut {
			timers := map[string]time.Time{m.id: s.now.UTC().Truncate(time.Second)}
			maps.Copy(timers, s.record.OutSince)
			s.record.OutSince = timers
			action := audit.New(audit.Changes, "MonLeftQuorum", "mon."+m.id, "%s", s.describeOut(m))
			if wasOut {
				delete(timers, m.id)
				action.Reason, action.Message = "MonRejoinedQuorum", "mon."+m.id+" is back in the quorum, and is kept"
			}
			if s.joining(m) {
				action = audit.Action{}
			}
			p.Then(save(s.record), action)
		}
		if s.out(m) {
			p.After(s.deadline(m).Sub(s.now))
		}
	}
}

func (s membership) joining(m monState) bool       { return s.record.Mons.Find(m.id) == nil }
func (s membership) out(m monState) bool           { return !slices.Contains(s.quorum, m.id) }
func (s membership) live(m monState) bool          { return m.serving && !s.out(m) }
func (s membership) deadline(m monState) time.Time { return s.record.OutSince[m.id].Add(s.timeout) }

func (s membership) failed(m monState) bool {
	kept := !s.joining(m) && (m.floating || s.cutOff(m))
	return s.out(m) && s.timeout > 0 && !kept && (m.nodeDeleted || !s.now.Before(s.deadline(m)))
}

// nextChange adds a mon before it removes the mon that is being replaced. It removes a mon only if more than half of
// the remaining mons are live.
func (s membership) nextChange() change {
	var (
		members []monState
		joiner  *monState
		live    int
	)
	for _, m := range s.mons {
		switch inMonMap := slices.Contains(s.monMap, m.id); {
		case s.joining(m) && inMonMap && s.out(m) && m.running && !s.failed(m):
			// A new mon is in the mon map before the election that adds it to the quorum has ended.
			return change{}
		case s.joining(m) && inMonMap:
			return change{promoteMon, m.id, "it has joined Ceph's mon map"}
		case s.joining(m):
			joiner = &m
		case !inMonMap:
			return change{forgetMon, m.id, "it is no longer in Ceph's mon map"}
		default:
			members = append(members, m)
			if s.live(m) {
				live++
			}
		}
	}
	allLive, forCount := live == len(members), fmt.Sprintf("spec.mon.count is %d", s.want)
	for _, id := range s.external {
		if slices.Contains(s.quorum, id) && s.record.All().Find(id) == nil {
			live++
		}
	}
	candidates := members
	if len(members) > s.want {
		candidates = slices.DeleteFunc(slices.Clone(members), func(m monState) bool { return !s.spare(m) })
	}
	leaver, problem := newestManaged(candidates, s.failed), "is out of the quorum"
	if leaver == nil && allLive {
		leaver = newestManaged(candidates, func(m monState) bool { return m.misplaced })
		problem = "does not match spec.mon or spec.network"
	}
	needsMon := len(members) <= s.want && (leaver != nil || ((len(members) < s.want || s.lacksFloating()) && allLive))
	switch {
	case joiner != nil && (joiner.unmanaged || (joiner.running && 2*live <= len(s.monMap)+1)):
		// A running mon may join just as it is stopped, and would then count against the quorum.
	case joiner != nil && s.failed(*joiner):
		return change{forgetMon, joiner.id, "it failed to join the quorum"}
	case joiner != nil && len(members) >= s.want && !needsMon && allLive:
		return change{forgetMon, joiner.id, "it has not joined yet and is no longer needed"}
	case joiner != nil:
	case s.tiebreaker != "" && !slices.Contains(s.monMap, s.tiebreaker) && s.handOver(members, "").kind != noChange:
		return s.handOver(members, "the quorum was restored without the tiebreaker")
	case needsMon && leaver != nil:
		return change{addMon, leaver.id, "mon." + leaver.id + " " + problem + " and must be replaced"}
	case needsMon && s.lacksFloating():
		return change{addMon, "", "spec.mon.floatingMon names it"}
	case needsMon:
		return change{addMon, "", forCount}
	case len(members) > s.want:
		why := "it " + problem + " and the cluster has enough other mons"
		if leaver == nil && allLive {
			leaver, why = newestManaged(candidates, func(m monState) bool { return !m.floating }), forCount
		}
		if leaver != nil && leaver.id == s.tiebreaker {
			return s.handOver(members, "mon."+leaver.id+" is about to be removed")
		}
		if leaver != nil && s.live(*leaver) {
			if leaver.misplaced && s.startingOSD != "" {
				return change{why: "mon." + leaver.id + " stays while " + s.startingOSD + " starts, for at most 5 minutes"}
			}
			live--
		}
		if leaver != nil && 2*live > len(s.monMap)-1 {
			return change{removeMon, leaver.id, why}
		}
	}
	return change{}
}

// lacksFloating reports whether the spec's floating mon is joining, or can be added because its id was never used.
func (s membership) lacksFloating() bool {
	joining := s.record.Joining != nil && s.record.Joining.ID == s.floating
	return s.floating != "" && (joining || scope.LetterIndex(s.floating) > s.record.MaxID)
}

func newestManaged(mons []monState, match func(monState) bool) *monState {
	for _, m := range slices.Backward(mons) {
		if !m.unmanaged && match(m) {
			return &m
		}
	}
	return nil
}

// newID is the id for the next new mon.
func (s membership) newID() string {
	if s.lacksFloating() {
		return s.floating
	}
	index := s.record.MaxID + 1
	for slices.Contains(slices.Concat(s.monMap, s.external), scope.Letters(index)) {
		index++
	}
	return scope.Letters(index)
}

// mustYield reports whether a mon must be stopped while its replacement joins. That is so for a failed mon that is not
// pinned, because its pod's anti-affinity would keep the replacement off what may be the only possible node.
func (s membership) mustYield(id string) bool {
	return slices.ContainsFunc(s.mons, func(m monState) bool {
		return m.id == id && s.failed(m) && s.record.Mons.Find(id).Node.Hostname == ""
	})
}

// newMon describes the mon that a change of the kind addMon adds, before the mon has a node.
func (s membership) newMon(c change) identity.Mon {
	id, zone := s.newID(), s.zones.next(s.zonesWithout(c.id))
	return identity.Mon{ID: id, Floating: id == s.floating, Node: identity.MonNode{Zone: zone}}
}

// after returns the state that follows a change. It assumes that a new mon joins at once.
func (s membership) after(c change) membership {
	switch c.kind {
	case addMon:
		m := s.newMon(c)
		s.record.Joining, s.record.MaxID = &m, scope.LetterIndex(m.ID)
		s.mons = append(slices.Clone(s.mons), monState{id: m.ID, serving: true, zone: m.Node.Zone, floating: m.Floating})
		s.monMap, s.quorum = append(slices.Clone(s.monMap), m.ID), append(slices.Clone(s.quorum), m.ID)
	case moveTiebreaker:
		s.tiebreaker = c.id
	case promoteMon:
		s.record.Mons, s.record.Joining = s.record.All(), nil
	default:
		s.record.Mons = slices.DeleteFunc(slices.Clone(s.record.Mons), func(m identity.Mon) bool { return m.ID == c.id })
		s.mons = slices.DeleteFunc(slices.Clone(s.mons), func(m monState) bool { return m.id == c.id })
		s.monMap = slices.DeleteFunc(slices.Clone(s.monMap), func(id string) bool { return id == c.id })
		if s.record.Joining != nil && s.record.Joining.ID == c.id {
			s.record.Joining = nil
		}
	}
	return s
}

// forecast lists the actions that follow the first action of a change, until the mons match the spec.
func (s membership) forecast(c change) (later []audit.Action) {
	expect := func(effect audit.Effect, reason, id, what string) {
		later = append(later, audit.New(effect, reason, "mon."+id, "%s mon.%s, because %s", what, id, c.why))
	}
	for ; c.kind != noChange; c = s.nextChange() {
		switch c.kind {
		case addMon:
			expect(audit.Changes, "PlacingMon", s.newID(), "choose a node for")
			expect(audit.Starts, "MonAdded", s.newID(), "add")
			expect(audit.Starts, "DaemonCreated", s.newID(), "start")
		case promoteMon:
			expect(audit.Changes, "MonJoined", c.id, "give clients the address of")
		case moveTiebreaker:
			expect(audit.Changes, "TiebreakerMoved", c.id, "move the role of tiebreaker to")
		default:
			expect(audit.Deletes, "MonRemoved", c.id, "remove")
			later = append(later, monDeleted(c.id))
		}
		s = s.after(c)
	}
	return later[min(1, len(later)):]
}

func (s membership) describe(r *status.Report) {
	if joining := s.record.Joining; joining != nil {
		r.Wait("MonJoining", "waiting for mon.%s on %s to join the quorum", joining.ID, location(joining))
		r.Poll()
	} else if have := len(s.record.Mons); have != s.want {
		r.Wait("MonsChanging", "going from %s to %d, once every mon is in the quorum and ready",
			status.Count(have, "mon"), s.want)
		r.Poll()
	}
	if m := s.record.All().Find(s.floating); s.floating != "" && !s.lacksFloating() && (m == nil || !m.Floating) {
		r.Degrade("FloatingMonNameUsed", "there is no floating mon, because another mon has had the id %s; set "+
			"spec.mon.floatingMon.name to a letter after %s", s.floating, scope.Letters(s.record.MaxID))
	}
	for _, m := range s.record.External {
		if !slices.Contains(s.quorum, m.ID) {
			r.Degrade("MonOutOfQuorum", "the external mon.%s is out of the quorum; start it where it runs", m.ID)
		}
	}
	for _, m := range s.mons {
		if s.out(m) && !s.joining(m) && s.timeout > 0 && !m.unmanaged {
			r.Degrade("MonOutOfQuorum", "%s", s.describeOut(m))
		}
	}
}

func (s membership) describeOut(m monState) string {
	outlook := "will be replaced if it is not back by " + s.deadline(m).Format(time.RFC3339)
	switch {
	case m.floating:
		outlook = "will start on a node where its DRBD device can become primary"
	case s.cutOff(m):
		outlook = "will not be replaced while its zone " + m.zone + " is cut off from the quorum"
	case s.timeout <= 0:
		outlook = "will not be replaced, because spec.healthCheck.daemonHealth.mon turns failover off"
	case m.unmanaged:
		outlook = "will not be replaced, because its Deployment has the do-not-reconcile label"
	case m.nodeDeleted:
		outlook = "will be replaced as soon as possible, because its Node is deleted"
	}
	return "mon." + m.id + " is out of the quorum, and " + outlook
}
