package scope

import (
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/kube/memo"
)

// Memory lets a snapshot start from the groups of the one before, which must not be used afterwards. The zero value is
// ready for use.
type Memory struct{ byGrouping sync.Map }

// Grouping sorts the Deployments or the pods of a snapshot by a key. A step that looks at thousands of objects uses a
// Grouping in a package variable, so that a reconcile looks into only the objects that have changed.
type Grouping[T memo.Object, K comparable] struct {
	objects func(*Snapshot) []T
	key     func(T) K
}

// GroupDeployments returns a Grouping. The key must depend on nothing but the Deployment.
func GroupDeployments[K comparable](key func(*appsv1.Deployment) K) *Grouping[*appsv1.Deployment, K] {
	return &Grouping[*appsv1.Deployment, K]{func(s *Snapshot) []*appsv1.Deployment { return s.Deployments }, key}
}

// GroupPods returns a Grouping. The key must depend on nothing but the pod.
func GroupPods[K comparable](key func(*corev1.Pod) K) *Grouping[*corev1.Pod, K] {
	return &Grouping[*corev1.Pod, K]{func(s *Snapshot) []*corev1.Pod { return s.Pods }, key}
}

type lockedGroups[T memo.Object, K comparable] struct {
	sync.Mutex
	memo.Groups[T, K]
}

// In returns a snapshot's groups, which callers share and must not change. Each group is sorted by name. The objects
// with the zero key, such as "" or false, are left out.
func (g *Grouping[T, K]) In(s *Snapshot) map[K][]T {
	stored, _ := s.memory.byGrouping.LoadOrStore(g, &lockedGroups[T, K]{})
	groups := stored.(*lockedGroups[T, K]) //nolint:forcetypeassert // stored above
	groups.Lock()
	defer groups.Unlock()
	return groups.Update(g.objects(s), g.key)
}
