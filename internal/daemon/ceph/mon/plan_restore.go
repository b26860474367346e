package mon

import (
	"cmp"
	"path"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plan"
)

const restoreAnnotation = cephv1.AnnotationRestoreQuorum

// unusedRequest returns the value of the restore annotation, or "" if that value has been used before.
func unusedRequest(annotation string, record *identity.Record) string {
	if value := strings.TrimSpace(annotation); !slices.Contains(record.Restored, value) {
		return value
	}
	return ""
}

func survivorID(request string) string {
	id, _, _ := strings.Cut(request, "/")
	return strings.TrimPrefix(id, "mon.")
}

func backupName(request string) string { return "backup-" + kube.Hash(request)[:8] }

// restoreStep is the step that a restore is at. Format version 1 records no step, and its single Job may have
// changed the store at any time.
func restoreStep(record *identity.Record) identity.RestoreStep {
	return cmp.Or(record.RestoreStep, identity.StepInject)
}

func restoreInputHash(record *identity.Record) string {
	return kube.Hash(record.Restoring + string(record.RestoreStep))
}

// outage is what is known about mons that do not answer.
type outage struct {
	record    identity.Record
	request   string
	hadQuorum bool
	// arbiterZone is set for a stretch cluster.
	arbiterZone string
	// readyMons counts the members that have a ready pod.
	readyMons int
	// onUnreadyNode has the members that are pinned to a node that is deleted or not ready.
	onUnreadyNode []string
}

// planRestoreRequest accepts or refuses the administrator's request to restore the quorum.
func planRestoreRequest(s outage) (p plan.Plan[op]) {
	survivor := s.record.Mons.Find(survivorID(s.request))
	switch {
	case s.request == "" && !s.hadQuorum:
	case s.request == "":
		p.Wait("NoQuorum", "if the other mons are permanently lost, annotate the CephCluster with %s=ID/%d, "+
			"where ID is the surviving mon; if no mon can start, run `kubectl rookery recover`",
			restoreAnnotation, len(s.record.Restored)+1)
	case survivor == nil:
		p.Stall("RestoreRefused", "the annotation %s names the unknown mon %q; name one of %s", restoreAnnotation,
			survivorID(s.request), s.record.Mons.IDs(", "))
	case survivor.Floating || (survivor.Node.Zone != "" && survivor.Node.Zone == s.arbiterZone):
		p.Stall("RestoreRefused", "the quorum cannot be restored from a floating mon or a tiebreaker, such as mon.%s; "+
			"name another mon in %s", survivor.ID, restoreAnnotation)
	case 2*s.readyMons > len(s.record.Mons):
		// A mon's pod is ready only while the mon is in a quorum.
		p.Wait("RestoreHeld", "the quorum is not restored, because most mons have ready pods; "+
			"check that the operator can reach the mons")
	case slices.Contains(s.onUnreadyNode, survivor.ID):
		p.Stall("RestoreRefused", "the store of mon.%s is on node %s, which is not ready; name another mon in %s",
			survivor.ID, survivor.Node.Name, restoreAnnotation)
	default:
		s.record.Restoring, s.record.RestoreStep = s.request, identity.StepBackUp
		action := audit.New(audit.Restarts, "RestoringQuorum", "mon."+survivor.ID,
			"stopping all mons to restore the quorum from mon.%s, as %s requests", survivor.ID, restoreAnnotation)
		action.Warning = true
		p.Do(save(s.record), action)
		p.Poll()
	}
	return p
}

// restoreState is what is known about a restore that has been accepted.
type restoreState struct {
	record  identity.Record
	request string
	dataDir string
	// job is the next step for the Job of the current restore step, and problem says why that Job is failing.
	job     job.Step
	problem string
	// deployments has the id of each mon that has a Deployment.
	deployments []string
	// running names the mons and the pods of earlier Jobs that may still have a store open.
	running []string
}

// planRestore takes the next step of a restore. Once the survivor's store may have changed, the survivor is a quorum
// by itself, and the other mons could form a second quorum. So from the inject step on, a restore can end in only
// two ways: the record drops the other mons, or the backup is put back.
func planRestore(s restoreState) (p plan.Plan[op]) {
	p.Poll()
	survivor := s.record.Mons.Find(survivorID(s.record.Restoring))
	step, withdrawn, next := restoreStep(&s.record), s.request != s.record.Restoring, s.record
	subject := "mon." + survivorID(s.record.Restoring)
	advance := func(to identity.RestoreStep, reason, format string, args ...any) {
		if next.RestoreStep = to; to == "" {
			next.Restoring = ""
		}
		p.Do(save(next), audit.New(audit.Changes, reason, subject, format, args...))
		p.Wait("RestoringQuorum", format, args...)
	}
	switch {
	case survivor == nil, step == identity.StepBackUp && withdrawn, step == identity.StepUndo && s.job == job.Done:
		advance("", "RestoreCancelled", "starting all mons again, because the restore from %s was cancelled", subject)
	case step == identity.StepInject && withdrawn && (s.job == job.Create || s.job.Failing()):
		advance(identity.StepUndo, "UndoingRestore", "putting back the backup of the store of %s, because the "+
			"restore was cancelled after the store may have changed", subject)
	case s.job == job.Create && len(s.deployments)+len(s.running) > 0:
		for _, id := range s.deployments {
			p.Do(op{verb: stopMon, id: id}, audit.New(audit.Restarts, "MonStopped", "mon."+id,
				"deleted the Deployment of mon.%s, to restore the quorum from %s", id, subject))
			s.running = append(s.running, "mon."+id)
		}
		p.Wait("RestoringQuorum", "waiting for %s to stop",
			status.List(slices.Compact(slices.Sorted(slices.Values(s.running)))))
	case s.job == job.Done && step == identity.StepBackUp:
		advance(identity.StepInject, "MonStoreBackedUp",
			"making %s the only member of its mon map, now that its store is backed up", subject)
	case s.job == job.Done:
		backup := backupName(next.Restoring)
		if !survivor.OnPVC {
			backup = path.Join(s.dataDir, "mon-"+survivor.ID, backup)
		}
		next.Mons, next.External, next.Joining, next.OutSince = identity.Mons{*survivor}, nil, nil, nil
		next.Restored = append(slices.Clone(next.Restored), next.Restoring)
		advance("", "QuorumRestored", "%s is now the only mon, as requested; the backup of its store is in %s on %s",
			subject, backup, location(survivor))
	default:
		p.Do(op{verb: runRestoreJob}, audit.Action{}) // The Job runner logs its own actions.
		s.describeJob(&p.Report, subject)
	}
	return p
}

func (s restoreState) describeJob(r *status.Report, survivor string) {
	switch step := restoreStep(&s.record); {
	case !s.job.Failing():
		r.Wait("RestoringQuorum", "running the %s step on the store of %s", step, survivor)
	case step == identity.StepUndo:
		r.Stall("RestoreFailed", "the backup of the store of %s cannot be put back: %s; no mon can start without it, "+
			"so repair that mon's node or volume", survivor, s.problem)
	default:
		r.Stall("RestoreFailed", "the quorum cannot be restored from %s: %s; name another mon in %s, or remove the "+
			"annotation to start the mons again", survivor, s.problem, restoreAnnotation)
	}
}
