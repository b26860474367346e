package rgw

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// A gateway that Rook created stops listening as soon as its pod is deleted, while nodes still send it requests.
// So Rook's gateways are removed from the Service this many seconds before they are stopped.
const drainSeconds = 10

func (s *Store) pods() []*corev1.Pod { return s.Snapshot.PodsOf(s.Names[0]) }

func byRook(pod *corev1.Pod) bool { return pod.Labels[scope.LabelChild] == "" }

// surgeDuringTakeover starts all new gateways before Rook's gateways stop, if the Deployment allows extra pods.
func (s *Store) surgeDuringTakeover(spec *appsv1.DeploymentSpec) {
	if update := spec.Strategy.RollingUpdate; update.MaxSurge.IntVal > 0 && slices.ContainsFunc(s.pods(), byRook) {
		update.MaxSurge, spec.MinReadySeconds = new(intstr.FromString("100%")), drainSeconds
	}
}

// serviceSelector excludes Rook's gateways once a new gateway is ready.
func (s *Store) serviceSelector() map[string]string {
	selector, pods, live := s.gatewayLabels(), s.pods(), s.Snapshot.Deployment(s.Names[0].Deployment())
	if live != nil && live.Spec.MinReadySeconds == drainSeconds && slices.ContainsFunc(pods, byRook) &&
		slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return !byRook(pod) && kube.PodReady(pod) }) {
		selector[scope.LabelChild] = string(s.Names[0].Type)
	}
	return selector
}
