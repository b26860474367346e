package rgw

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// A gateway that Rook made stops listening as soon as it is told to end, while nodes still send it requests.
// So all of its successors start at once, and it leaves the Service this long before it is stopped.
const reliefSeconds = 10

func (s *Store) pods() []*corev1.Pod { return s.Snapshot.PodsOf(s.Names[0]) }

func byRook(pod *corev1.Pod) bool { return pod.Labels[scope.LabelChild] == "" }

// relieve makes room for that in a Deployment that may run more gateways than it asks for.
func (s *Store) relieve(spec *appsv1.DeploymentSpec) {
	if update := spec.Strategy.RollingUpdate; update.MaxSurge.IntVal > 0 && slices.ContainsFunc(s.pods(), byRook) {
		update.MaxSurge, spec.MinReadySeconds = new(intstr.FromString("100%")), reliefSeconds
	}
}

// serviceSelector leaves Rook's gateways out once one that relieves them is ready.
func (s *Store) serviceSelector() map[string]string {
	selector, pods, live := s.gatewayLabels(), s.pods(), s.Snapshot.Deployment(s.Names[0].Deployment())
	if live != nil && live.Spec.MinReadySeconds == reliefSeconds && slices.ContainsFunc(pods, byRook) &&
		slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return !byRook(pod) && kube.PodReady(pod) }) {
		selector[scope.LabelChild] = string(s.Names[0].Type)
	}
	return selector
}
