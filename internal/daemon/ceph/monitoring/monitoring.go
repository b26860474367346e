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

// Ensure creates a Service's ServiceMonitor while the Service serves metrics and the spec enables monitoring, and
// deletes it otherwise. A failure only degrades the cluster. component is the ServiceMonitor's key in spec.labels.
func Ensure(
	ctx context.Context, k *kube.Client, c scope.Cluster, service *corev1.Service, component cephv1.Component,
	serves bool, r *status.Report,
) {
	var err error
	switch wanted := serves && c.Spec.Monitoring.Enabled; {
	case !c.Operator.ServiceMonitors && wanted:
		r.Degrade("NoServiceMonitors", "spec.monitoring.enabled needs the CRD servicemonitors.monitoring.coreos.com; "+
			"install the Prometheus operator")
	case !c.Operator.ServiceMonitors:
	case wanted:
		_, err = kube.Apply(ctx, k, newServiceMonitor(c, service, component))
	default:
		err = k.RemoveNamed(ctx, c.Namespace, service.Name, &monitoringv1.ServiceMonitor{})
	}
	if err != nil {
		r.Degrade("NoServiceMonitors", "%v", err)
	}
}

func newServiceMonitor(
	c scope.Cluster, service *corev1.Service, component cephv1.Component,
) *monitoringv1.ServiceMonitor {
	// A Prometheus selects ServiceMonitors by their labels. Rook's example Prometheus selects team=rook.
	labels := kube.Merge(map[string]string{"team": "rook"},
		c.Spec.Labels[cephv1.ComponentAll], c.Spec.Labels[component], c.Spec.Labels[cephv1.ComponentMonitoring])
	// Relabelings add labels to each series. Ceph's alert rules and dashboards join on the label "cluster".
	relabelings := []monitoringv1.Relabeling{{TargetLabel: "cluster", Replacement: c.Namespace}}
	if manager := c.Spec.Labels[component][labelManagedBy]; manager != "" {
		relabelings = append(relabelings, monitoringv1.Relabeling{TargetLabel: "managedBy", Replacement: manager})
	}
	selector := map[string]string{scope.LabelApp: service.Labels[scope.LabelApp], scope.LabelCluster: c.Namespace}
	interval, _ := time.ParseDuration(c.Spec.Monitoring.Interval) // validated; empty gives 0
	return &monitoringv1.ServiceMonitor{
		ObjectMeta: c.Owner().Meta(service.Name, labels),
		Spec: monitoringv1.ServiceMonitorSpec{
			Selector: metav1.LabelSelector{MatchLabels: selector},
			Endpoints: []monitoringv1.Endpoint{{
				Port: service.Spec.Ports[0].Name, Path: "/metrics", HonorLabels: true, Relabelings: relabelings,
				Interval: fmt.Sprintf("%.0fs", max(cmp.Or(interval.Seconds(), 10), 1)),
			}},
		},
	}
}
