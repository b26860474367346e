package workload

import (
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
)

func mgrDeployment(image string, snap *scope.Snapshot) *appsv1.Deployment {
	c := scope.NewCluster(&cephv1.CephCluster{}, scope.Operator{}).With("fsid", scope.Images{Target: image})
	n := scope.Name{Type: cephv1.ComponentMgr, ID: "a"}
	return For(c, n.Type).NewDaemonPod(n, nil).Deployment(n, snap)
}

func TestADaemonKeepsItsScriptsUntilItRestartsForAnotherReason(t *testing.T) {
	const faulty = firstRevision + "-faulty"
	faultyRevisions = []string{faulty}
	t.Cleanup(func() { faultyRevisions = nil })
	for name, c := range map[string]struct {
		revision, image string
		configMaps      []string
		want            string
	}{
		"nothing has changed":     {firstRevision, "old", []string{firstRevision}, firstRevision},
		"the image has changed":   {firstRevision, "new", []string{firstRevision}, newestRevision()},
		"the revision is missing": {firstRevision, "old", nil, newestRevision()},
		"the revision is faulty":  {faulty, "old", []string{faulty}, newestRevision()},
	} {
		live := mgrDeployment("old", scope.NewSnapshot(scope.Snapshot{}))
		scriptsSource(&live.Spec.Template.Spec).Name = c.revision
		snap := scope.NewSnapshot(scope.Snapshot{Deployments: []*appsv1.Deployment{live}, ConfigMaps: c.configMaps})
		if got := Revision(mgrDeployment(c.image, snap)); got != c.want {
			t.Errorf("%s: the revision is %s, want %s", name, got, c.want)
		}
	}
}

func TestOnlyARevisionThatNothingMountsIsUnused(t *testing.T) {
	mounting := func(revision string) *appsv1.Deployment {
		d := mgrDeployment("image", scope.NewSnapshot(scope.Snapshot{}))
		scriptsSource(&d.Spec.Template.Spec).Name = revision
		return d
	}
	unused := UnusedScripts(&scope.Snapshot{
		Deployments: []*appsv1.Deployment{mounting("rookery-scripts-a")},
		Pods:        []*corev1.Pod{{Spec: mounting("rookery-scripts-b").Spec.Template.Spec}},
		ConfigMaps: []string{
			"rookery-scripts", "rookery-scripts-a", "rookery-scripts-b", "rookery-scripts-c", newestRevision(), "other",
		},
	})
	if want := []string{"rookery-scripts", "rookery-scripts-c"}; !slices.Equal(unused, want) {
		t.Errorf("the unused revisions are %q, want %q", unused, want)
	}
}
