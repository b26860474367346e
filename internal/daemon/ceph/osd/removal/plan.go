package removal

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plan"
)

// state is everything that the planner reads.
type state struct {
	spec         *cephv1.ClusterSpec
	snap         *scope.Snapshot
	mgrAvailable bool
	// osds has the OSDs that may need a step.
	osds   []osd
	byUUID map[string]*osd
	// purged has the Deployments of the OSDs that Ceph no longer has.
	purged  []*appsv1.Deployment
	records map[string]record
	// listed has the ids of the OSDs that the spec lists for removal.
	listed map[int]bool
	// refusal says why no listed OSD may start to drain.
	refusal string
}

type osd struct {
	*ceph.OSD
	ceph.OSDLocation
	record record
	// deployment is nil if the OSD has none.
	deployment *appsv1.Deployment
	migrating  bool
}

// newState joins what Ceph and Kubernetes have about each OSD. It reports mistakes in spec.storage.removals to r.
func newState(
	spec *cephv1.ClusterSpec, snap *scope.Snapshot, view *View, records map[string]record, r *status.Report,
) *state {
	s := &state{
		spec: spec, snap: snap, mgrAvailable: view.MgrAvailable, records: records,
		byUUID: map[string]*osd{}, listed: map[int]bool{},
	}
	var locations map[int]ceph.OSDLocation
	removing := len(spec.Storage.Removals)+len(records) > 0
	if removing {
		locations = view.Crush.OSDLocations()
	}
	deployments, withDeployment := workload.ByOSDUUID.In(snap), 0
	for i := range view.OSDs.OSDs {
		o := &view.OSDs.OSDs[i]
		if len(deployments[o.UUID]) > 0 {
			withDeployment++
		}
		// Without a removal, only an OSD that is out may need a step.
		if !removing && o.In == 1 {
			continue
		}
		joined := osd{
			OSD: o, OSDLocation: locations[o.ID], record: records[o.UUID], migrating: slices.Contains(view.Migrating, o.UUID),
		}
		if d := snap.DeploymentOf(scope.OSDName(o.ID)); d != nil && workload.OSDUUID(d) == o.UUID {
			joined.deployment = d
		}
		s.osds = append(s.osds, joined)
	}
	for i := range s.osds {
		s.byUUID[normalUUID(s.osds[i].UUID)] = &s.osds[i]
	}
	if withDeployment < len(deployments) {
		s.purged = deploymentsOfPurged(snap, view.OSDs)
	}
	for i := range spec.Storage.Removals {
		s.readEntry(i, r)
	}
	return s
}

func deploymentsOfPurged(snap *scope.Snapshot, osds *ceph.OSDMap) []*appsv1.Deployment {
	known := map[string]bool{"": true}
	for _, o := range osds.OSDs {
		known[normalUUID(o.UUID)] = true
	}
	return slices.DeleteFunc(snap.DeploymentsOf(cephv1.ComponentOSD), func(d *appsv1.Deployment) bool {
		return known[normalUUID(workload.OSDUUID(d))]
	})
}

// readEntry adds the OSDs of one entry of spec.storage.removals to s.listed. Only a UUID counts, because an id or a
// node can later refer to another OSD.
func (s *state) readEntry(index int, r *status.Report) {
	entry := &s.spec.Storage.Removals[index]
	hostname := entry.Node
	if node := s.snap.Node(entry.Node); node != nil {
		hostname = kube.Hostname(node)
	}
	matches := func(o *osd) bool {
		return (entry.OSD == nil || *entry.OSD == o.ID) && (entry.Node == "" || o.isOn(hostname))
	}
	for _, uuid := range entry.UUIDs {
		if o := s.byUUID[normalUUID(uuid)]; o != nil && matches(o) {
			s.listed[o.ID] = true
		} else if o != nil {
			r.Degrade("RemovalMismatch", "spec.storage.removals[%d] lists the UUID of %s but names another OSD or node, "+
				"so %[2]s is not removed; correct the entry", index, o.Name())
		}
	}
	if len(entry.UUIDs) > 0 {
		return
	}
	var names, uuids []string
	for i := range s.osds {
		if o := &s.osds[i]; matches(o) {
			names, uuids = append(names, o.Name()), append(uuids, o.UUID)
		}
	}
	if len(uuids) > 0 {
		r.Degrade("RemovalUnconfirmed", "spec.storage.removals[%d] names %s; to confirm, add uuids: [%s] to the entry",
			index, strings.Join(names, ", "), strings.Join(uuids, ", "))
	}
}

func (o *osd) isOn(hostname string) bool {
	if o.deployment != nil {
		return workload.PinnedNode(o.deployment) == hostname
	}
	return o.Buckets["host"] == crush.BucketName(hostname)
}

func normalUUID(uuid string) string { return strings.ToLower(strings.TrimSpace(uuid)) }

// Listed reports whether the spec asks for an OSD to be purged.
func Listed(spec *cephv1.ClusterSpec, uuid string) bool {
	return slices.ContainsFunc(spec.Storage.Removals, func(entry cephv1.OSDRemoval) bool { return lists(entry, uuid) })
}

// Reusable reports whether the disk of a purged OSD may be wiped for a new OSD.
func Reusable(spec *cephv1.ClusterSpec, uuid string) bool {
	return slices.ContainsFunc(spec.Storage.Removals, func(entry cephv1.OSDRemoval) bool {
		return entry.ReuseDisks && lists(entry, uuid)
	})
}

func lists(entry cephv1.OSDRemoval, uuid string) bool {
	return slices.ContainsFunc(entry.UUIDs, func(listed string) bool { return normalUUID(listed) == normalUUID(uuid) })
}

// record says what the operator does to an OSD, so that it can be undone. The mons store the records by UUID.
// A step is taken only in a reconcile that has read its record back.
type record struct {
	// Draining is true if the OSD's CRUSH weight is set to 0. Weight is the weight that the OSD had.
	Draining bool  `json:"draining,omitempty"`
	Weight   int64 `json:"weight,omitempty"`
	// Stopped is true if the OSD must have no Deployment. WasIn is true if the operator marks the OSD out.
	Stopped bool `json:"stopped,omitempty"`
	WasIn   bool `json:"wasIn,omitempty"`
}

type kind int

const (
	saveRecords kind = iota
	drain
	markOut
	deleteDeployment
	purge
	restore
)

type operation struct {
	kind       kind
	osd        *ceph.OSD
	deployment *appsv1.Deployment
	// weight and markIn say what restore gives back.
	weight int64
	markIn bool
}

type step = plan.Step[operation]

// decision is what one reconcile does about one OSD.
type decision struct {
	record record
	// steps are all the steps that remain. If ready is true, this reconcile takes the first step.
	steps []step
	ready bool
	// state and message are the status of a listed OSD.
	state   cephv1.RemovalState
	message string
}

type removalPlan struct {
	plan.Plan[operation]
	// records is what saveRecords stores.
	records  map[string]record
	progress map[int]*cephv1.RemovalStatus
}

// plan joins the decisions about all OSDs.
func (s *state) plan(decide func(*osd) decision) *removalPlan {
	p := &removalPlan{records: map[string]record{}, progress: map[int]*cephv1.RemovalStatus{}}
	for i := range s.osds {
		o := &s.osds[i]
		d := decide(o)
		if d.record != (record{}) {
			p.records[o.UUID] = d.record
		}
		for i, step := range d.steps {
			if i == 0 && d.ready {
				p.Do(step.Op, step.Action)
			} else {
				p.Later = append(p.Later, step.Action)
			}
		}
		switch {
		case s.listed[o.ID]:
			p.progress[o.ID] = &cephv1.RemovalStatus{OSD: o.ID, UUID: o.UUID, State: d.state, Message: d.message}
			if d.state == cephv1.RemovalRefused {
				p.Later = append(p.Later, audit.New(audit.Refuses, "RemovalRefused", o.Name(),
					"%s is not removed, because %s", o.Name(), d.message))
			}
		case o.record.Draining:
			p.Wait("RemovingOSDs", "undoing the removal of %s", o.Name())
			p.Poll()
		case o.record.Stopped && d.record.Stopped:
			p.Degrade("OSDStopped", "%s is out, so spec.removeOSDsIfOutAndSafeToRemove has deleted its Deployment; "+
				"list its UUID %s in spec.storage.removals, or mark the OSD in", o.Name(), o.UUID)
		}
	}
	if !maps.Equal(p.records, s.records) {
		p.Do(operation{kind: saveRecords}, audit.Action{})
		p.Poll()
	}
	// An OSD that was purged by hand can never start again.
	for _, d := range s.purged {
		if !workload.DoNotReconcile(d) {
			name, uuid := scope.NameFromLabels(d.Labels).String(), workload.OSDUUID(d)
			p.Do(operation{kind: deleteDeployment, deployment: d}, audit.New(audit.Deletes, "OSDStopped", name,
				"deleted the Deployment of %s (%s), because the OSD has been purged", name, uuid))
		}
	}
	return p
}

// decide decides about one OSD. whyNotDestroy is Ceph's answer to safe-to-destroy.
func (s *state) decide(o *osd, whyNotDestroy plan.Objection[int]) decision {
	switch {
	case s.listed[o.ID]:
		return s.remove(o, whyNotDestroy)
	case o.record.Draining:
		return undo(o)
	default:
		return s.stopIfOutAndSafeToDestroy(o, whyNotDestroy)
	}
}

// remove drains a listed OSD, stops it and purges it.
func (s *state) remove(o *osd, whyNotDestroy plan.Objection[int]) decision {
	d := decision{record: o.record, state: cephv1.RemovalDraining, steps: removalSteps(o)}
	switch {
	case workload.DoNotReconcile(o.deployment):
		d.state, d.steps = cephv1.RemovalRefused, nil
		d.message = "its Deployment has the label " + workload.LabelDoNotReconcile
	case !o.record.Draining && s.refusal != "":
		d.state, d.steps, d.message = cephv1.RemovalRefused, nil, s.refusal+s.slotAdvice(o)
	case !o.record.Draining:
		d.record.Draining, d.record.Weight = true, o.Weight
	case o.Weight > 0 && o.In == 1 && o.record.Stopped:
		// The OSD can have received data since Ceph called it safe to destroy, so Ceph must be asked again.
		d.record.Stopped = false
	case o.Weight > 0:
		d.ready = true
	case !s.mgrAvailable:
		d.message = "there is no active mgr to ask whether the OSD is safe to destroy"
	case !o.record.Stopped:
		if d.message = whyNotDestroy(o.ID); d.message == "" {
			d.record.Stopped, d.record.WasIn = true, o.In == 1
		}
	case o.In == 0 && o.deployment == nil && s.runs(o):
		d.state, d.message = cephv1.RemovalStopping, "the OSD still runs"
	default:
		d.state, d.ready = cephv1.RemovalStopping, true
	}
	return d
}

// slotAdvice ends the refusal for a failed OSD whose successor may need its room on a metadata device. Ceph cannot call
// such an OSD safe to destroy before the successor runs, so only the administrator can give up its data.
func (s *state) slotAdvice(o *osd) string {
	onLVM := o.deployment != nil && workload.EnvOf(o.deployment, "ROOK_CV_MODE") == "lvm"
	if !onLVM || o.Up == 1 || !s.mgrAvailable || !Reusable(s.spec, o.UUID) {
		return ""
	}
	return fmt.Sprintf("; if the new disk needs this OSD's room on a metadata device, check that all PGs are active and "+
		"no object is unfound, and give up the OSD's data with `ceph osd purge %d --force`", o.ID)
}

func (s *state) runs(o *osd) bool {
	return o.Up == 1 || slices.ContainsFunc(s.snap.PodsOf(scope.OSDName(o.ID)), s.snap.OnReadyNode)
}

// removalSteps lists the steps that remain until an OSD is purged.
func removalSteps(o *osd) (steps []step) {
	why := "spec.storage.removals lists it"
	if o.migrating {
		why = "spec.storage.migration recreates it"
	}
	if o.Weight > 0 {
		steps = append(steps, o.step(drain, audit.Moves, "DrainingOSD",
			"moving the data of %s (%s) to other OSDs, because "+why))
	}
	if o.In == 1 {
		steps = append(steps, o.step(markOut, audit.Changes, "OSDMarkedOut",
			"marked %s (%s) out, because it is being removed and is safe to destroy"))
	}
	if o.deployment != nil {
		steps = append(steps, o.step(deleteDeployment, audit.Deletes, "OSDStopped",
			"deleted the Deployment of %s (%s), because the OSD is being removed and is safe to destroy"))
	}
	return append(steps, o.step(purge, audit.Deletes, "OSDPurged",
		"purged %s (%s), because "+why+" and its data is on other OSDs"))
}

// undo restores an OSD that the spec no longer lists. The record stays until Ceph shows that nothing is left to undo.
func undo(o *osd) decision {
	back := o.step(restore, audit.Moves, "RemovalWithdrawn",
		"%s (%s) receives data again, because the spec no longer asks for its removal")
	if o.Weight == 0 {
		back.Op.weight = o.record.Weight
	}
	back.Op.markIn = o.record.WasIn && o.In == 0
	if back.Op.weight == 0 && !back.Op.markIn {
		return decision{}
	}
	return decision{record: o.record, steps: []step{back}, ready: true}
}

// stopIfOutAndSafeToDestroy implements spec.removeOSDsIfOutAndSafeToRemove. It deletes only the Deployment, because
// only an OSD that the spec lists is ever purged.
func (s *state) stopIfOutAndSafeToDestroy(o *osd, whyNotDestroy plan.Objection[int]) decision {
	enabled := s.spec.RemoveOSDsIfOutAndSafeToRemove && !s.spec.HealthCheck.DaemonHealth.OSD.Disabled
	if !enabled || o.In == 1 || workload.DoNotReconcile(o.deployment) {
		return decision{}
	}
	if o.deployment == nil {
		return decision{record: o.record}
	}
	stop := []step{o.step(deleteDeployment, audit.Deletes, "OSDStopped", "deleted the Deployment of %s (%s), "+
		"because the OSD is out and safe to destroy, and spec.removeOSDsIfOutAndSafeToRemove is set")}
	if o.record.Stopped {
		return decision{record: o.record, steps: stop, ready: true}
	}
	node := s.snap.Node(workload.PinnedNode(o.deployment))
	cordoned := node != nil && node.Spec.Unschedulable
	if o.Up == 1 || o.UpFrom == 0 || cordoned || !s.mgrAvailable || whyNotDestroy(o.ID) != "" {
		return decision{}
	}
	return decision{record: record{Stopped: true}, steps: stop}
}

// step builds a step. The format takes the OSD's name and UUID.
func (o *osd) step(k kind, effect audit.Effect, reason, format string) step {
	op := operation{kind: k, osd: o.OSD, deployment: o.deployment}
	return step{Op: op, Action: audit.New(effect, reason, o.Name(), format, o.Name(), o.UUID)}
}
