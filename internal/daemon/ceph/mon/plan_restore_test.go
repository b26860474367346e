package mon

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/plan"
)

// recordOf builds a record with one mon for each letter. Each mon is on a node with the same name.
func recordOf(ids string) (record identity.Record) {
	for id := range strings.SplitSeq(ids, "") {
		record.Mons = append(record.Mons, identity.Mon{ID: id, Node: identity.MonNode{Name: id, Hostname: id}})
		record.MaxID = scope.LetterIndex(id)
	}
	return record
}

// summary lists the reasons of a plan's actions and, after a semicolon, the reasons of its findings.
func summary(p plan.Plan[op]) string {
	var actions, findings []string
	for _, step := range slices.Concat(p.Sequences...) {
		if step.Action.Reason != "" {
			actions = append(actions, step.Action.Reason+" "+step.Action.Subject)
		}
	}
	for _, finding := range p.Findings {
		findings = append(findings, finding.Reason)
	}
	return strings.Join(actions, ", ") + "; " + strings.Join(findings, ", ")
}

func TestRestoreRequests(t *testing.T) {
	for name, c := range map[string]struct {
		outage outage
		want   string
	}{
		"a new cluster gets no advice": {outage{}, "; "},
		"no request":                   {outage{hadQuorum: true}, "; NoQuorum"},
		"an unknown mon":               {outage{request: "x"}, "; RestoreRefused"},
		"most mons are ready":          {outage{request: "b", readyMons: 2}, "; RestoreHeld"},
		"the node is not ready":        {outage{request: "b", onUnreadyNode: []string{"b"}}, "; RestoreRefused"},
		"accepted":                     {outage{request: "mon.b/2", readyMons: 1}, "RestoringQuorum mon.b; "},
	} {
		c.outage.record = recordOf("abc")
		if got := summary(planRestoreRequest(c.outage)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestRestoreSteps(t *testing.T) {
	const backup, inject, undo = identity.StepBackUp, identity.StepInject, identity.StepUndo
	for _, c := range []struct {
		step        identity.RestoreStep
		request     string
		job         job.Step
		deployments []string
		want        string
	}{
		{backup, "b", job.Create, []string{"a", "b"}, "MonStopped mon.a, MonStopped mon.b; RestoringQuorum"},
		{backup, "b", job.Done, nil, "MonStoreBackedUp mon.b; RestoringQuorum"},
		{backup, "b", job.Retry, nil, "; RestoreFailed"},
		{backup, "", job.Wait, nil, "RestoreCancelled mon.b; RestoringQuorum"},
		{inject, "b", job.Done, nil, "QuorumRestored mon.b; RestoringQuorum"},
		{inject, "", job.Done, nil, "QuorumRestored mon.b; RestoringQuorum"},
		{inject, "", job.Wait, nil, "; RestoringQuorum"},
		{inject, "", job.Create, nil, "UndoingRestore mon.b; RestoringQuorum"},
		{inject, "a", job.ReportProblem, nil, "UndoingRestore mon.b; RestoringQuorum"},
		{"", "", job.Retry, nil, "UndoingRestore mon.b; RestoringQuorum"},
		{undo, "", job.Retry, nil, "; RestoreFailed"},
		{undo, "b", job.Done, nil, "RestoreCancelled mon.b; RestoringQuorum"},
	} {
		s := restoreState{record: recordOf("abc"), request: c.request, job: c.job, deployments: c.deployments}
		s.record.Restoring, s.record.RestoreStep = "b", c.step
		if got := summary(planRestore(s)); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

type simulatedMon struct {
	id string
	// store has the members of the mon map in the mon's store, and backups has the same for each backup.
	store   string
	backups map[string]string
	// On a node that is not ready, the mon never stops, and no Job runs.
	nodeReady                    bool
	deployment, service, running bool
}

// simulatedPod runs restore.sh. Its status lags behind, and it keeps running for a while after its Job is deleted.
type simulatedPod struct {
	corev1.Pod
	mon     *simulatedMon
	step    identity.RestoreStep
	backup  string
	line    int
	exit    *int32
	deleted bool
}

// runLine runs the next line of restore.sh that changes a file.
func (p *simulatedPod) runLine() {
	m := p.mon
	_, hasBackup := m.backups[p.backup]
	switch p.line++; {
	case p.step == identity.StepBackUp && p.line == 1, p.step == identity.StepUndo && p.line == 3:
		delete(m.backups, p.backup)
	case p.step != identity.StepUndo && p.line <= 2:
		if !hasBackup {
			m.backups[p.backup] = m.store
		}
	case p.step == identity.StepInject && p.line == 3:
		m.store = m.id
	case p.step == identity.StepUndo && p.line == 1 && hasBackup:
		m.store = ""
	case p.step == identity.StepUndo && p.line == 2:
		m.store = m.backups[p.backup]
	default:
		p.exit = new(int32(0))
	}
}

func (p *simulatedPod) reportStatus() {
	state := corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
	if p.Status.Phase = corev1.PodRunning; p.exit != nil {
		state = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: *p.exit}}
		if p.Status.Phase = corev1.PodFailed; *p.exit == 0 {
			p.Status.Phase = corev1.PodSucceeded
		}
	}
	p.Status.ContainerStatuses = []corev1.ContainerStatus{{State: state}}
}

type restoreWorld struct {
	*rand.Rand
	t          *testing.T
	faults     bool
	now        time.Time
	annotation string
	record     identity.Record
	mons       []*simulatedMon
	nodes      []corev1.Node
	jobs       []batchv1.Job
	pods       []*simulatedPod
	reasons    map[string]int
}

func (w *restoreWorld) fault(oneIn int) bool { return w.faults && w.IntN(oneIn) == 0 }

func (w *restoreWorld) mon(id string) *simulatedMon { return w.mons[scope.LetterIndex(id)] }

// checkOneQuorum counts every mon that runs or could start, and that its Service makes reachable.
func (w *restoreWorld) checkOneQuorum() {
	votes := map[string]int{}
	for _, m := range w.mons {
		if (m.deployment || m.running) && m.service && m.store != "" {
			votes[m.store]++
		}
	}
	quorums := 0
	for members, n := range votes {
		if 2*n > len(members) {
			quorums++
		}
	}
	if quorums > 1 {
		w.t.Fatalf("two quorums are possible: %v, with the record %+v", votes, w.record)
	}
}

func (w *restoreWorld) deleteJob() {
	w.jobs = nil
	for _, p := range w.pods {
		p.deleted = true
	}
}

// runNodes lets the kubelets act.
func (w *restoreWorld) runNodes() {
	for _, m := range w.mons {
		if m.nodeReady && w.IntN(2) == 0 {
			m.running = m.deployment
		}
	}
	for _, p := range w.pods {
		switch before := p.mon.store; {
		case p.exit != nil:
		case w.fault(10):
			p.exit = new(int32(137))
		case w.IntN(2) == 0:
			if p.runLine(); p.mon.store != before && (p.mon.running || p.mon.deployment) {
				w.t.Fatalf("the %s step changed the store of mon.%s, which may be running", p.step, p.mon.id)
			}
		}
		if w.IntN(4) == 0 {
			p.reportStatus()
		}
	}
	w.pods = slices.DeleteFunc(w.pods, func(p *simulatedPod) bool { return p.deleted && p.exit != nil })
}

func (w *restoreWorld) snapshot() *scope.Snapshot {
	snap := scope.Snapshot{Jobs: w.jobs, Nodes: w.nodes}
	for _, p := range w.pods {
		snap.Pods = append(snap.Pods, new(p.Pod))
	}
	for _, m := range w.mons {
		if m.running {
			labels := map[string]string{scope.LabelDaemonType: "mon", scope.LabelDaemonID: m.id}
			snap.Pods = append(snap.Pods, &corev1.Pod{
				ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{NodeName: m.id},
			})
		}
	}
	return scope.NewSnapshot(snap)
}

func (w *restoreWorld) createJob() {
	created := batchv1.Job{ObjectMeta: metav1.ObjectMeta{
		Name: RestoreJob, UID: types.UID(fmt.Sprint(w.Uint64())), CreationTimestamp: metav1.NewTime(w.now),
		Annotations: map[string]string{job.AnnotationInput: restoreInputHash(&w.record)},
	}}
	p := &simulatedPod{
		mon: w.mon(survivorID(w.record.Restoring)), step: restoreStep(&w.record), backup: backupName(w.record.Restoring),
	}
	p.Labels, p.Spec.NodeName, p.Status.Phase = map[string]string{scope.LabelApp: RestoreJob}, p.mon.id, corev1.PodPending
	p.OwnerReferences = []metav1.OwnerReference{{UID: created.UID, Controller: new(true)}}
	w.jobs, w.pods = []batchv1.Job{created}, append(w.pods, p)
}

// run performs steps, and reports false if the operator was killed before or after one of them.
func (w *restoreWorld) run(steps []plan.Step[op], jobStep job.Step) bool {
	for _, step := range steps {
		if w.fault(12) {
			return false
		}
		switch o := step.Op; {
		case o.verb == saveRecord:
			w.record = o.record
		case o.verb == stopMon:
			w.mon(o.id).deployment = false
		case o.verb == deleteMon:
			if w.mon(o.id).service = false; w.fault(4) {
				return false
			}
			w.mon(o.id).deployment = false
		case o.verb == runRestoreJob && jobStep == job.Create:
			w.createJob()
		case o.verb == deleteRestoreJob, jobStep == job.Replace, jobStep == job.Retry:
			w.deleteJob()
		}
		w.reasons[step.Action.Reason]++
		w.checkOneQuorum()
	}
	return !w.fault(12)
}

// reconcile is what the operator does while it cannot reach a quorum.
func (w *restoreWorld) reconcile() {
	var existing, deployments, unready []string
	for _, m := range w.mons {
		if m.deployment || m.service {
			existing = append(existing, m.id)
		}
		if m.deployment {
			deployments = append(deployments, m.id)
		}
		if !m.nodeReady {
			unready = append(unready, m.id)
		}
	}
	snap, request := w.snapshot(), unusedRequest(w.annotation, &w.record)
	if !w.run(planCleanup(&w.record, existing), job.Wait) {
		return
	}
	if w.record.Restoring != "" {
		have := job.Runner{Jobs: snap.Jobs, Pods: snap.Pods, Now: w.now}.Observe(w.t.Context(), RestoreJob)
		next := job.Next(job.Spec{InputHash: restoreInputHash(&w.record), RetryAfter: time.Minute}, have, w.now)
		w.run(slices.Concat(planRestore(restoreState{
			record: w.record, request: request, job: next, deployments: deployments, running: storeUsers(snap),
		}).Sequences...), next)
		return
	}
	p := planRestoreRequest(outage{record: w.record, request: request, onUnreadyNode: unready})
	if w.run(slices.Concat(p.Sequences...), job.Wait) && w.record.Restoring == "" {
		for _, m := range w.record.Mons {
			w.mon(m.ID).deployment = true
		}
	}
}

func TestARestoreNeverAllowsTwoQuorums(t *testing.T) {
	reasons := map[string]int{}
	for seed := range uint64(300) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			ids := []string{"abc", "abcde"}[seed%2]
			w := &restoreWorld{Rand: rand.New(rand.NewPCG(seed, 0)), t: t, record: recordOf(ids), reasons: reasons}
			for _, m := range w.record.Mons {
				ready, node := w.IntN(3) > 0, corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: m.ID}}
				if ready {
					node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
				}
				w.nodes, w.mons = append(w.nodes, node), append(w.mons, &simulatedMon{
					id: m.ID, store: ids, backups: map[string]string{},
					nodeReady: ready, deployment: true, service: true, running: true,
				})
			}
			for round := 0; round < 120 || w.record.Restoring != "" || len(w.pods) > 0; round++ {
				if round > 400 {
					t.Fatalf("the restore never ends: %+v", w.record)
				}
				w.faults, w.now = round < 100, w.now.Add(10*time.Second)
				if w.fault(12) {
					w.annotation = []string{"", "", "a", "b", "b/2"}[w.IntN(5)]
				}
				if w.fault(15) {
					w.deleteJob()
				}
				w.reconcile()
				w.runNodes()
				w.checkOneQuorum()
			}
			for _, m := range w.record.Mons {
				if store := w.mon(m.ID).store; store != w.record.Mons.IDs("") {
					t.Errorf("mon.%s has the mon map %q, and the record has %q", m.ID, store, w.record.Mons.IDs(""))
				}
			}
		})
	}
	for _, reason := range []string{"QuorumRestored", "UndoingRestore", "RestoreCancelled", "MonDeleted"} {
		if reasons[reason] < 20 {
			t.Errorf("the runs reached %s only %d times", reason, reasons[reason])
		}
	}
}
