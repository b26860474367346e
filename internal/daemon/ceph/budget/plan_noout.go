package budget

import (
	"cmp"
	"maps"
	"time"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plan"
)

const defaultWindowMinutes = 30

// window is the maintenance of one OSD. If an administrator has set noout on an OSD, that OSD gets no window, so the
// operator never clears that flag.
type window struct {
	Since time.Time `json:"since"`
	// Over is true if the flag was cleared while the OSD was still down.
	Over bool `json:"over,omitempty"`
}

// noOutOp stores the windows if they are not nil. Otherwise it sets or clears noout on some OSDs.
type noOutOp struct {
	windows map[string]window
	osds    []*ceph.OSD
	set     bool
}

// planNoOut keeps Ceph from moving the data of a drained node's OSDs during the maintenance window.
// A window is stored under the OSD's UUID before the flag is set, and stays until the flag is cleared.
func planNoOut(
	spec *cephv1.DisruptionManagementSpec, osds []osd, stored map[string]window, now time.Time,
) *plan.Plan[noOutOp] {
	p, next := &plan.Plan[noOutOp]{}, map[string]window{}
	length := time.Duration(cmp.Or(spec.OSDMaintenanceTimeout, defaultWindowMinutes)) * time.Minute
	var set, unset []*ceph.OSD
	for _, o := range osds {
		down, flagged := spec.ManagePodBudgets && o.counts && !o.up, o.inCeph.NoOut()
		w, ours := stored[o.inCeph.UUID]
		if !ours && down && !flagged && o.cordonedNode != "" {
			w, ours = window{Since: now.UTC().Truncate(time.Second)}, true
		}
		if !ours {
			continue
		}
		left := w.Since.Add(length).Sub(now)
		open := down && !w.Over && left > 0
		if open && !flagged {
			set = append(set, o.inCeph)
		} else if !open && !w.Over && flagged {
			unset = append(unset, o.inCeph)
		}
		if down {
			next[o.inCeph.UUID] = window{Since: w.Since, Over: !open}
			p.After(left)
		}
	}

	var steps []plan.Step[noOutOp]
	if len(unset) > 0 {
		steps = append(steps, flagStep(unset, false, "cleared noout on %s, because the maintenance has ended or timed out"))
	}
	if !maps.EqualFunc(next, stored, func(a, b window) bool { return a.Over == b.Over }) {
		steps = append(steps, plan.Step[noOutOp]{Op: noOutOp{windows: next}})
	}
	if len(set) > 0 {
		steps = append(steps, flagStep(set, true, "set noout on %s for up to "+length.String()+", because of a node drain"))
	}
	p.Sequences = append(p.Sequences, steps)
	return p
}

func flagStep(osds []*ceph.OSD, set bool, format string) plan.Step[noOutOp] {
	names := make([]string, len(osds))
	for i, o := range osds {
		names[i] = o.Name()
	}
	action := audit.New(audit.Changes, "Maintenance", status.List(names), format, status.List(names))
	return plan.Step[noOutOp]{Op: noOutOp{osds: osds, set: set}, Action: action}
}
