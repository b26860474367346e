package removal

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/plan"
)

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
				p.Later = append(p.Later, o.action(audit.Refuses, "RemovalRefused", "%s is not removed, because %s", d.message))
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
	for _, d := range s.snap.DeploymentsOf(cephv1.ComponentOSD) {
		if uuid := workload.OSDUUID(d); uuid != "" && s.byUUID[normalUUID(uuid)] == nil && !workload.DoNotReconcile(d) {
			name := scope.NameFromLabels(d.Labels).String()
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
		d.state, d.steps, d.message = cephv1.RemovalRefused, nil, s.refusal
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

func (s *state) runs(o *osd) bool {
	return o.Up == 1 || slices.ContainsFunc(s.snap.PodsOf(scope.OSDName(o.ID)), s.snap.OnReadyNode)
}

// removalSteps lists the steps that remain until an OSD is purged.
func removalSteps(o *osd) (steps []step) {
	if o.Weight > 0 {
		steps = append(steps, o.step(drain, audit.Moves, "DrainingOSD",
			"moving the data of %s (%s) to other OSDs, because spec.storage.removals lists it"))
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
		"purged %s (%s), because spec.storage.removals lists it and its data is on other OSDs"))
}

// undo restores an OSD that the spec no longer lists. The record stays until Ceph shows that nothing is left to undo.
func undo(o *osd) decision {
	back := o.step(restore, audit.Moves, "RemovalWithdrawn",
		"%s (%s) receives data again, because spec.storage.removals no longer lists it")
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
	return step{Op: op, Action: o.action(effect, reason, format, o.UUID)}
}

func (o *osd) action(effect audit.Effect, reason, format, detail string) audit.Action {
	return audit.New(effect, reason, o.Name(), format, o.Name(), detail)
}
