// Package monitoring points Prometheus at the Services with Ceph's metrics.
package monitoring

import (
	"cmp"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	monitoringv1 "github.com/rookery-io/rookery/internal/daemon/ceph/monitoring/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const labelManagedBy = "rook.io/managedBy"

// Ensure keeps a Service's ServiceMonitor while it serves metrics and the spec asks for those. Ceph works without.
// The component is the key of spec.labels that applies to this ServiceMonitor in particular.
func Ensure(ctx context.Context, k *kube.Client, c scope.Cluster, service *corev1.Service, component cephv1.Component, serves bool, r *status.Report) {
	var err error
	switch wanted := serves && c.Spec.Monitoring.Enabled; {
	case !c.Operator.ServiceMonitors && wanted:
		r.Degrade("NoServiceMonitors", "spec.monitoring.enabled needs the CRD servicemonitors.monitoring.coreos.com; install the Prometheus operator")
	case !c.Operator.ServiceMonitors:
	case wanted:
		interval, _ := time.ParseDuration(c.Spec.Monitoring.Interval) // validated; empty gives 0
		_, err = kube.Apply(ctx, k, &monitoringv1.ServiceMonitor{
			ObjectMeta: c.Owner().Meta(service.Name, labels(c.Spec, component)),
			Spec: monitoringv1.ServiceMonitorSpec{
				Selector: metav1.LabelSelector{MatchLabels: map[string]string{scope.LabelApp: service.Labels[scope.LabelApp], scope.LabelCluster: c.Namespace}},
				Endpoints: []monitoringv1.Endpoint{{
					Port: service.Spec.Ports[0].Name, Path: "/metrics", HonorLabels: true, Interval: fmt.Sprintf("%.0fs", max(cmp.Or(interval.Seconds(), 10), 1)),
					Relabelings: relabelings(c, component),
				}},
			},
		})
	default:
		err = k.RemoveNamed(ctx, c.Namespace, service.Name, &monitoringv1.ServiceMonitor{})
	}
	if err != nil {
		r.Degrade("NoServiceMonitors", "%v", err)
	}
}

// labels are what a Prometheus selects the ServiceMonitor by. Rook's example of a Prometheus selects team=rook.
func labels(spec *cephv1.ClusterSpec, component cephv1.Component) map[string]string {
	return kube.Merge(map[string]string{"team": "rook"}, spec.Labels[cephv1.ComponentAll], spec.Labels[component], spec.Labels[cephv1.ComponentMonitoring])
}

// relabelings add labels to each series. Ceph's alert rules and dashboards join on the label cluster.
func relabelings(c scope.Cluster, component cephv1.Component) []monitoringv1.Relabeling {
	added := []monitoringv1.Relabeling{{TargetLabel: "cluster", Replacement: c.Namespace}}
	if manager := c.Spec.Labels[component][labelManagedBy]; manager != "" {
		added = append(added, monitoringv1.Relabeling{TargetLabel: "managedBy", Replacement: manager})
	}
	return added
}
