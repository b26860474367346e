package removal

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// modelOSD is one OSD with its Deployment. An OSD is safe to destroy if it has no data.
type modelOSD struct {
	weight                                   int64
	out, down, undeployed, empty, purged     bool
	listed, doNotReconcile, cordoned, hasPod bool
	replacedOnLVM                            bool
}

type model struct {
	osds            []modelOSD
	records         map[string]record
	stopIfOut       bool
	noMgr           bool
	refusal         string
	questionsToCeph int
}

func uuidOf(id int) string { return fmt.Sprint("uuid-", id) }

func (m *model) plan() *removalPlan {
	spec := &cephv1.ClusterSpec{RemoveOSDsIfOutAndSafeToRemove: m.stopIfOut}
	view := &View{OSDs: &ceph.OSDMap{}, Crush: &ceph.CrushMap{Buckets: []ceph.Bucket{{ID: -1}}}, MgrAvailable: !m.noMgr}
	snap, unless := scope.Snapshot{}, map[bool]int{false: 1}
	for id, o := range m.osds {
		n, node := scope.OSDName(id), corev1.Node{Spec: corev1.NodeSpec{Unschedulable: o.cordoned}}
		node.Name = n.ID
		node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
		snap.Nodes = append(snap.Nodes, node)
		if o.listed {
			entry := cephv1.OSDRemoval{UUIDs: []string{uuidOf(id)}, ReuseDisks: o.replacedOnLVM}
			spec.Storage.Removals = append(spec.Storage.Removals, entry)
		}
		if !o.purged {
			inCeph := ceph.OSD{ID: id, UUID: uuidOf(id), In: unless[o.out], Up: unless[o.down], UpFrom: 1}
			view.OSDs.OSDs = append(view.OSDs.OSDs, inCeph)
			view.Crush.Buckets[0].Items = append(view.Crush.Buckets[0].Items, ceph.BucketItem{ID: id, Weight: o.weight})
		}
		var d appsv1.Deployment
		d.Name, d.Labels = n.Deployment(), map[string]string{scope.LabelDaemonType: "osd", scope.LabelDaemonID: n.ID}
		if o.doNotReconcile {
			d.Labels[workload.LabelDoNotReconcile] = ""
		}
		d.Spec.Template.Spec = corev1.PodSpec{
			NodeName: node.Name, NodeSelector: map[string]string{corev1.LabelHostname: node.Name},
			Containers: []corev1.Container{{Env: []corev1.EnvVar{
				{Name: workload.EnvOSDUUID, Value: uuidOf(id)}, {Name: "ROOK_CV_MODE", Value: "lvm"},
			}}},
		}
		if !o.undeployed {
			snap.Deployments = append(snap.Deployments, &d)
		}
		if o.hasPod {
			snap.Pods = append(snap.Pods, &corev1.Pod{ObjectMeta: d.ObjectMeta, Spec: d.Spec.Template.Spec})
		}
	}
	s := newState(spec, scope.NewSnapshot(snap), view, m.records, &status.Report{})
	s.refusal = m.refusal
	return s.plan(func(o *osd) decision {
		return s.decide(o, func(id int) string {
			m.questionsToCeph++
			return map[bool]string{false: "it has data"}[m.osds[id].empty]
		})
	})
}

func TestNextStep(t *testing.T) {
	var (
		draining = record{Draining: true, Weight: 5}
		stopping = record{Draining: true, Weight: 5, Stopped: true, WasIn: true}
		stopped  = record{Stopped: true}
		save     = []kind{saveRecords}
	)
	for _, c := range []struct {
		name          string
		cluster       model
		osd           modelOSD
		before, after record
		want          []kind
	}{
		{name: "not listed", osd: modelOSD{weight: 5, empty: true, out: true, down: true}},
		{name: "listed", osd: modelOSD{listed: true, weight: 5}, after: draining, want: save},
		{name: "no room", cluster: model{refusal: "full"}, osd: modelOSD{listed: true, weight: 5}},
		{name: "do-not-reconcile", osd: modelOSD{listed: true, doNotReconcile: true}, before: stopping, after: stopping},
		{name: "recorded", osd: modelOSD{listed: true, weight: 5}, before: draining, after: draining, want: []kind{drain}},
		{name: "has data", osd: modelOSD{listed: true}, before: draining, after: draining},
		{
			name: "no mgr", cluster: model{noMgr: true}, osd: modelOSD{listed: true, empty: true},
			before: draining, after: draining,
		},
		{name: "drained", osd: modelOSD{listed: true, empty: true}, before: draining, after: stopping, want: save},
		{name: "still in", osd: modelOSD{listed: true}, before: stopping, after: stopping, want: []kind{markOut}},
		{
			name: "out", osd: modelOSD{listed: true, out: true},
			before: stopping, after: stopping, want: []kind{deleteDeployment},
		},
		{name: "still up", osd: modelOSD{listed: true, out: true, undeployed: true}, before: stopping, after: stopping},
		{
			name: "pod remains", osd: modelOSD{listed: true, out: true, undeployed: true, down: true, hasPod: true},
			before: stopping, after: stopping,
		},
		{
			name: "down", osd: modelOSD{listed: true, out: true, undeployed: true, down: true},
			before: stopping, after: stopping, want: []kind{purge},
		},
		{name: "withdrawn", osd: modelOSD{out: true}, before: stopping, after: stopping, want: []kind{restore}},
		{name: "undone", osd: modelOSD{weight: 5}, before: stopping, want: save},
		{name: "marked out by hand", osd: modelOSD{weight: 5, out: true}, before: draining, want: save},
		{
			name: "listed again after the undo", osd: modelOSD{listed: true, weight: 5},
			before: stopping, after: record{Draining: true, Weight: 5, WasIn: true}, want: save,
		},
		{name: "purged by hand", osd: modelOSD{purged: true}, want: []kind{deleteDeployment}},
		{name: "purged by hand, do-not-reconcile", osd: modelOSD{purged: true, doNotReconcile: true}},
		{
			name: "stop if out", cluster: model{stopIfOut: true}, osd: modelOSD{out: true, down: true, empty: true},
			after: stopped, want: save,
		},
		{name: "stop if out, has data", cluster: model{stopIfOut: true}, osd: modelOSD{out: true, down: true}},
		{name: "stop if out, up", cluster: model{stopIfOut: true}, osd: modelOSD{out: true, empty: true}},
		{
			name: "stop if out, cordoned", cluster: model{stopIfOut: true},
			osd: modelOSD{out: true, down: true, empty: true, cordoned: true},
		},
		{
			name: "stop if out, recorded", cluster: model{stopIfOut: true}, osd: modelOSD{out: true, down: true},
			before: stopped, after: stopped, want: []kind{deleteDeployment},
		},
		{name: "stop if out, in again", cluster: model{stopIfOut: true}, before: stopped, want: save},
	} {
		m := c.cluster
		if m.osds = []modelOSD{c.osd}; c.before != (record{}) {
			m.records = map[string]record{uuidOf(0): c.before}
		}
		p := m.plan()
		var kinds []kind
		for _, step := range slices.Concat(p.Sequences...) {
			kinds = append(kinds, step.Op.kind)
		}
		if after := p.records[uuidOf(0)]; !slices.Equal(kinds, c.want) || after != c.after {
			t.Errorf("%s: got steps %v and record %+v, want %v and %+v", c.name, kinds, after, c.want, c.after)
		}
	}
}

func TestOnlyTheAdministratorGivesUpAFailedOSDForItsSlot(t *testing.T) {
	g := NewWithT(t)
	p := (&model{refusal: "full", osds: []modelOSD{
		{listed: true, replacedOnLVM: true, down: true}, {listed: true, replacedOnLVM: true}, {listed: true, down: true},
	}}).plan()
	g.Expect(p.Sequences).To(BeEmpty())
	g.Expect(p.progress[0].Message).To(ContainSubstring("ceph osd purge 0 --force"))
	g.Expect([]string{p.progress[1].Message, p.progress[2].Message}).To(HaveEach("full"))
}

func TestLaterStepsAreAnnounced(t *testing.T) {
	var reasons []string
	for _, action := range (&model{osds: []modelOSD{{listed: true, weight: 5}}}).plan().Later {
		reasons = append(reasons, action.Reason+" "+action.Subject)
	}
	NewWithT(t).Expect(reasons).To(
		HaveExactElements("DrainingOSD osd.0", "OSDMarkedOut osd.0", "OSDStopped osd.0", "OSDPurged osd.0"))
}

func TestWorkIsLinearInTheNumberOfOSDs(t *testing.T) {
	allocations := func(count int) float64 {
		m := &model{osds: make([]modelOSD, count), records: map[string]record{}}
		for id := range count / 10 {
			m.osds[id].listed, m.records[uuidOf(id)] = true, record{Draining: true}
		}
		m.plan()
		NewWithT(t).Expect(m.questionsToCeph).To(Equal(count / 10))
		return testing.AllocsPerRun(1, func() { m.plan() })
	}
	NewWithT(t).Expect(allocations(1000)).To(BeNumerically("<", 12*allocations(100)))
}

// The administrator lists and withdraws OSDs at random, while steps fail and the operator stops after any step.
func TestRemovalsKeepTheDataAndFinish(t *testing.T) {
	purges := 0
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		m := &model{osds: []modelOSD{{weight: 1}, {weight: 2}, {weight: 3}}}
		for round := range 100 {
			calm := round >= 70
			m.noMgr = !calm && random.IntN(8) == 0
			for id := range m.osds {
				o := &m.osds[id]
				o.listed = o.listed != (!calm && random.IntN(8) == 0)
				if !o.purged && (calm || random.IntN(2) == 0) {
					o.undeployed = o.undeployed && m.records[uuidOf(id)].Stopped
					o.down, o.empty = o.undeployed, o.weight == 0 && (o.empty || calm || random.IntN(2) == 0)
				}
			}
			p := m.plan()
			steps := slices.Concat(p.Sequences...)
			random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
			for _, step := range steps {
				if !calm && random.IntN(4) == 0 {
					continue
				}
				if violation := m.perform(p, step.Op); violation != "" {
					t.Fatalf("seed %d, round %d: %s: %s", seed, round, violation, step.Action.Message)
				}
			}
		}
		for id, o := range m.osds {
			if o.purged {
				purges++
			} else if o != (modelOSD{weight: int64(id + 1)}) {
				t.Fatalf("seed %d: osd.%d is neither purged nor restored: %+v", seed, id, o)
			}
		}
		NewWithT(t).Expect(m.records).To(BeEmpty(), "seed %d", seed)
	}
	NewWithT(t).Expect(purges).To(BeNumerically("~", 150, 140), "some OSDs are purged and some are restored")
}

// perform applies an operation to the model, and names the invariant that it breaks.
func (m *model) perform(p *removalPlan, op operation) (violation string) {
	if op.kind == saveRecords {
		m.records = maps.Clone(p.records)
		return ""
	}
	o := &m.osds[op.osd.ID]
	switch {
	case m.records[op.osd.UUID].Weight != int64(op.osd.ID+1):
		return "the original weight is not recorded"
	case o.listed == (op.kind == restore):
		return "the spec does not ask for this"
	case op.kind == drain:
		o.weight = 0
	case op.kind == restore:
		o.weight, o.out = max(o.weight, op.weight), o.out && !op.markIn
		o.empty = o.empty && o.out
	case !o.empty:
		return "the OSD has data"
	case op.kind == markOut:
		o.out = true
	case op.kind == deleteDeployment:
		o.undeployed = true
	case !o.down:
		return "the OSD still runs"
	default:
		o.purged = true
	}
	return ""
}
