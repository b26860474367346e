package ceph

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

func deletedPool(at time.Time) *cephv1.CephBlockPool {
	return &cephv1.CephBlockPool{ObjectMeta: metav1.ObjectMeta{DeletionTimestamp: new(metav1.NewTime(at))}}
}

func TestPlanRemoval(t *testing.T) {
	now := time.Now()
	type edit func(*deletionFacts)
	after := func(d time.Duration) edit { return func(f *deletionFacts) { f.now = now.Add(d) } }
	dependent := func(obj cephv1.Resource) edit {
		return func(f *deletionFacts) { f.dependents = []cephv1.Resource{obj} }
	}
	owns := func(o Ownership) edit { return func(f *deletionFacts) { f.ownership = o } }
	answered := func(issued, answer string) edit {
		return func(f *deletionFacts) {
			f.obj.Common().Deletion.Confirmation = issued
			f.obj.SetAnnotations(map[string]string{cephv1.AnnotationConfirmDeletion: answer})
		}
	}
	hadData := func(f *deletionFacts) { f.obj.Common().Deletion.HeldData = true }
	hasData := func(f *deletionFacts) { f.contents = "images" }
	hasVolume := func(f *deletionFacts) { f.volumes = []string{"pv"} }
	unflushed := func(f *deletionFacts) { f.unflushed = true }
	onlyStops := func(f *deletionFacts) { f.destroys = false }
	live, blocked := &cephv1.CephClient{}, deletedPool(now)
	blocked.Status.Deletion.HeldData = true

	for name, c := range map[string]struct {
		edits []edit
		want  deletionStep
	}{
		"empty and unused":               {nil, destroy},
		"unflushed":                      {[]edit{unflushed}, flush},
		"unflushed, but has data":        {[]edit{unflushed, hasData}, blockedByData},
		"unflushed, not confirmed":       {[]edit{unflushed, hadData}, askConfirmation},
		"unflushed, destroys nothing":    {[]edit{unflushed, onlyStops}, flush},
		"data":                           {[]edit{hasData}, blockedByData},
		"data despite a confirmation":    {[]edit{hasData, answered("yes-a", "yes-a")}, blockedByData},
		"volume":                         {[]edit{hasVolume}, blockedByVolumes},
		"unknown owner":                  {[]edit{owns(OwnershipUnknown)}, waitForCeph},
		"owns nothing":                   {[]edit{owns(OwnsNothing), after(confirmAfter)}, release},
		"owns nothing, but is used":      {[]edit{owns(OwnsNothing), hasVolume}, blockedByVolumes},
		"dependent may be deleted next":  {[]edit{dependent(live)}, waitForDependents},
		"dependent stays":                {[]edit{dependent(live), after(time.Minute)}, blockedByDependents},
		"dependent is being deleted":     {[]edit{dependent(deletedPool(now)), after(time.Minute)}, waitForDependents},
		"dependent is blocked":           {[]edit{dependent(blocked)}, blockedByDependents},
		"had data":                       {[]edit{hadData}, askConfirmation},
		"had data, destroys nothing":     {[]edit{hadData, onlyStops}, stop},
		"old":                            {[]edit{after(confirmAfter), onlyStops}, askConfirmation},
		"confirmed":                      {[]edit{hadData, after(confirmAfter), answered("yes-a", "yes-a\n")}, destroy},
		"confirmed with a guessed value": {[]edit{hadData, answered("yes-a", "true")}, askConfirmation},
		"confirmed in advance":           {[]edit{hadData, answered("", "")}, askConfirmation},
	} {
		f := deletionFacts{obj: deletedPool(now), now: now, ownership: OwnsObject, destroys: true}
		for _, edit := range c.edits {
			edit(&f)
		}
		NewWithT(t).Expect(planRemoval(f)).To(Equal(c.want), name)
	}
}

func TestAPreservedFilesystemIsOnlyStopped(t *testing.T) {
	for preserve, want := range map[[2]bool]bool{{}: true, {true, false}: false, {false, true}: false} {
		g, fs := NewWithT(t), &cephv1.CephFilesystem{ObjectMeta: deletedPool(time.Now()).ObjectMeta}
		fs.Spec.PreserveFilesystemOnDelete, fs.Spec.PreservePoolsOnDelete = preserve[0], preserve[1]
		destroyed, stopped := false, false
		d := &Deletion{kube: &kube.Client{}, obj: fs}
		g.Expect(d.Remove(t.Context(), Usage{}, func() Removal {
			return Removal{
				Ownership: OwnsObject, Destroys: destroysFilesystem(fs),
				Destroy: func(context.Context) error { destroyed = !stopped; return nil },
				Remove:  func() bool { stopped = true; return true },
			}
		})).To(BeTrue())
		g.Expect([]bool{destroyed, stopped}).To(Equal([]bool{want, true}), "%v", preserve)
	}
}

func TestPlanUnreachable(t *testing.T) {
	g, now := NewWithT(t), time.Now()
	obj := deletedPool(now)
	g.Expect(planUnreachable(deletionFacts{obj: obj}, false)).To(Equal(release))
	g.Expect(planUnreachable(deletionFacts{obj: obj}, true)).To(Equal(waitForCeph))
	g.Expect(planUnreachable(deletionFacts{obj: obj, volumes: []string{"pv"}}, false)).To(Equal(blockedByVolumes))
	obj.Status.FirstReady = obj.DeletionTimestamp
	g.Expect(planUnreachable(deletionFacts{obj: obj}, false)).To(Equal(waitForCeph))
}

func TestPlanClusterDeletion(t *testing.T) {
	type world struct{ quorum, wipe, wiping, external, keep, orphan, monReady, rook bool }
	for w, want := range map[world]clusterStep{
		{}:                           releaseCluster,
		{wipe: true}:                 releaseCluster,
		{wipe: true, monReady: true}: stopDaemons,
		{wipe: true, rook: true}:     waitForTakeover,
		{keep: true, rook: true}:     releaseCluster,
		{quorum: true}:               stopDaemons,
		{quorum: true, wipe: true}:   startWipe,
		{quorum: true, wiping: true}: stopDaemons,

		{quorum: true, wipe: true, wiping: true}:   continueWipe,
		{quorum: true, wipe: true, external: true}: stopDaemons,
		{quorum: true, wipe: true, keep: true}:     releaseCluster,
		{quorum: true, wipe: true, orphan: true}:   releaseCluster,
	} {
		obj := &cephv1.CephCluster{}
		obj.Spec.External.Enable = w.external
		if w.quorum {
			obj.Status.FirstQuorum = new(metav1.Now())
		}
		if w.wipe {
			obj.Spec.CleanupPolicy.Confirmation = "yes-really-destroy-data"
		}
		if w.wiping {
			obj.Status.Cleanup = &cephv1.CleanupStatus{}
		}
		meta := metav1.ObjectMeta{Labels: map[string]string{scope.LabelDaemonType: "mon"}}
		if !w.orphan {
			meta.OwnerReferences = []metav1.OwnerReference{{Kind: "CephCluster"}}
		}
		if w.rook {
			meta.Labels["rook-version"] = "v1.18.0"
		}
		var snap scope.Snapshot
		if w.orphan || w.rook {
			snap.Deployments = []*appsv1.Deployment{{ObjectMeta: meta}}
		}
		if w.monReady {
			ready := []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
			snap.Pods = []*corev1.Pod{{ObjectMeta: meta, Status: corev1.PodStatus{Conditions: ready}}}
		}
		NewWithT(t).Expect(planClusterDeletion(obj, scope.NewSnapshot(snap), w.keep)).To(Equal(want), "%+v", w)
	}
}

// Reads fail, and status writes are lost, at random. Data and dependents go away at random times. The object must be
// destroyed only if it is owned, unused and empty, and after a confirmation if the status says that it had data.
func TestDeletionUnderFaults(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		chance := func() bool { return random.IntN(4) == 0 }
		fault := func() error { return map[bool]error{true: errors.New("injected")}[chance()] }
		stored, owned := deletedPool(time.Now().Add(-time.Minute)), !chance()
		data, unflushed, used, borrowed, destroyed, done := chance(), chance(), chance(), chance(), false, false
		// A failed read returns nothing, as if there were nothing.
		dependents := func(exist *bool) Dependents {
			return func(context.Context, client.Reader) ([]cephv1.Resource, error) {
				if err := fault(); err != nil || !*exist {
					return nil, err
				}
				return []cephv1.Resource{&cephv1.CephClient{}}, nil
			}
		}
		for reconciles := 0; !done; reconciles++ {
			if reconciles > 2000 {
				t.Fatalf("seed %d: the deletion does not finish", seed)
			}
			obj := stored.DeepCopy()
			d := &Deletion{kube: &kube.Client{}, obj: obj}
			rm := Removal{Destroys: true, Borrowers: dependents(&borrowed)}
			rm.Contents = func(context.Context) (string, error) {
				if err := fault(); err != nil || !data {
					return "", err
				}
				return "files", nil
			}
			rm.Flush = func() bool {
				if chance() {
					return false
				}
				data, unflushed = data || unflushed, false
				return true
			}
			rm.Destroy = func(context.Context) error {
				st, answer := stored.Status.Deletion, stored.Annotations[cephv1.AnnotationConfirmDeletion]
				if !owned || data || unflushed || used || borrowed || (st.HeldData && (answer == "" || answer != st.Confirmation)) {
					t.Fatalf("seed %d: destroyed an object that must stay", seed)
				}
				destroyed = true
				return fault()
			}
			done = d.Remove(t.Context(), Usage{Dependents: []Dependents{dependents(&used)}}, func() Removal {
				rm.Ownership = d.Owns(owned, fault())
				return rm
			})
			if !chance() {
				stored = obj
			}
			data, used, borrowed = data && !chance(), used && !chance(), borrowed && !chance()
			if chance() {
				stored.Annotations = map[string]string{cephv1.AnnotationConfirmDeletion: stored.Status.Deletion.Confirmation}
			}
		}
		if destroyed != owned {
			t.Fatalf("seed %d: owned is %t, and destroyed is %t", seed, owned, destroyed)
		}
	}
}

func TestLeftInCephGivesTheCause(t *testing.T) {
	g, message := NewWithT(t), ""
	ctx := audit.WithLog(t.Context(), audit.Log{Action: func(a audit.Action) { message = a.Message }}, "")
	d := &Deletion{kube: &kube.Client{}, obj: deletedPool(time.Now())}
	d.Stall("NoAdminAPI", "the store does not serve the admin API")
	g.Expect(d.Unreachable(ctx, Usage{}, false)).To(BeTrue())
	g.Expect(message).To(HaveSuffix("the store does not serve the admin API"))
}
