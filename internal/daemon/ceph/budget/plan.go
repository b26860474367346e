package budget

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plan"
)

// osd is what the planner needs to know of an OSD.
type osd struct {
	id     string
	domain string
	// counts is false if Ceph does not rely on the OSD, because the OSD is down and out or has never run.
	counts bool
	// up is true if Ceph reports the OSD as up, and its pod is ready and is not being replaced.
	up bool
	// settled is true if the OSD has been up for long enough to affect the states of the placement groups.
	settled bool
	// cordonedNode names the OSD's node if that node is cordoned, which is the only sign of a drain.
	cordonedNode string
	// evicted is true if the OSD's node is cordoned, and no pod of the OSD runs or is starting.
	evicted bool
	inCeph  *ceph.OSD
}

const justStarted = "an OSD has only just started"

// grant says which OSDs may be evicted.
type grant struct {
	// free lists the OSDs that may all be evicted at once.
	free []string
	// why says why none of the other OSDs may be evicted. If it is empty, any one of them may be evicted.
	why string
}

// downDomains lists the failure domains in which an OSD is down.
func downDomains(osds []osd) (domains []string) {
	for _, o := range osds {
		if o.counts && !o.up {
			domains = append(domains, o.domain)
		}
	}
	slices.Sort(domains)
	return slices.Compact(domains)
}

// whyNotRestart says why the budget does not allow an OSD to restart, or returns "".
func whyNotRestart(osds []osd, id string) string {
	for _, domain := range downDomains(osds) {
		if !slices.ContainsFunc(osds, func(o osd) bool { return o.id == id && o.domain == domain }) {
			return "OSDs are down in " + domain
		}
	}
	return ""
}

// restOfDomain lists the running OSDs of the failure domain that is being disrupted, if there is only one such domain.
func restOfDomain(osds []osd) (ids []string) {
	if down := downDomains(osds); len(down) == 1 {
		for _, o := range osds {
			if o.up && o.domain == down[0] {
				ids = append(ids, o.id)
			}
		}
	}
	return ids
}

// decide allows one eviction in a healthy cluster. Once an OSD is down, the rest of its failure domain may follow if
// Ceph has agreed to stop restOfDomain. No other OSD may follow until all are up and the placement groups are clean.
func decide(osds []osd, unclean []string, agreed bool) (g grant) {
	down := downDomains(osds)
	for _, o := range osds {
		if !o.counts || (len(down) == 1 && agreed && o.domain == down[0]) {
			g.free = append(g.free, o.id)
		}
	}
	switch {
	case len(down) > 0:
		g.why = "OSDs are down in " + strings.Join(down, " and ")
	case len(unclean) > 0:
		g.why = "placement groups are " + status.List(unclean)
	case slices.ContainsFunc(osds, func(o osd) bool { return o.counts && !o.settled }):
		g.why = justStarted
	}
	return g
}

// planMarkDown marks the evicted OSDs down that Ceph still counts as up. An OSD tells the mons when it stops, but that
// message is lost if the drain stops its mon too. Clients would then wait for the heartbeats to time out.
func planMarkDown(osds []osd) *plan.Plan[*ceph.OSD] {
	p := &plan.Plan[*ceph.OSD]{}
	for _, o := range osds {
		if o.evicted && o.inCeph.Up == 1 {
			p.Do(o.inCeph, audit.New(audit.Changes, "Maintenance", o.inCeph.Name(),
				"marked %s down, because its pod was evicted from node %s", o.inCeph.Name(), o.cordonedNode))
		}
	}
	return p
}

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
		down := spec.ManagePodBudgets && o.counts && !o.up
		w, ours := stored[o.inCeph.UUID]
		if !ours && down && !o.inCeph.NoOut() && o.cordonedNode != "" {
			w, ours = window{Since: now.UTC().Truncate(time.Second)}, true
		}
		if !ours {
			continue
		}
		left, flagged := w.Since.Add(length).Sub(now), o.inCeph.NoOut()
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

	p.Sequences = make([][]plan.Step[noOutOp], 1)
	planFlag(p, unset, false, "cleared noout on %s, because the maintenance has ended or timed out")
	if !maps.EqualFunc(next, stored, func(a, b window) bool { return a.Over == b.Over }) {
		p.Then(noOutOp{windows: next}, audit.Action{})
	}
	planFlag(p, set, true, "set noout on %s for up to "+length.String()+", because of a node drain")
	return p
}

func planFlag(p *plan.Plan[noOutOp], osds []*ceph.OSD, set bool, format string) {
	names := make([]string, len(osds))
	for i, o := range osds {
		names[i] = o.Name()
	}
	if list := status.List(names); len(osds) > 0 {
		p.Then(noOutOp{osds: osds, set: set}, audit.New(audit.Changes, "Maintenance", list, format, list))
	}
}
