package mon

import (
	"slices"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/plan"
)

type verb int

const (
	saveRecord verb = iota
	removeFromMonMap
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
		if record.Retired(id) {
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
	if m.OnClaim {
		return "PVC " + name(m.ID).Deployment()
	}
	return "node " + m.Node.Name
}
