package harness

import (
	"context"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/daemon/ceph/network"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/node/probe"
)

// runProbes has the network probes report no addresses, so that the operator connects to nothing.
func (r *round) runProbes(ctx context.Context) {
	for _, pod := range kube.Items[*corev1.Pod](&r.pods) {
		if pod.Labels[scope.LabelApp] != network.ProbeApp || pod.Spec.NodeName == "" {
			continue
		}
		log, _ := json.Marshal(probe.Report{ //nolint:errchkjson // plain structs
			Checked: probe.Digest([]byte(pod.Annotations[network.AnnotationTargets])), Failures: r.site.Unreachable,
		})
		r.logs.Store(pod.UID, log)
		if !kube.PodRunning(pod) {
			r.report(ctx, pod, corev1.PodRunning, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}})
		}
	}
}
