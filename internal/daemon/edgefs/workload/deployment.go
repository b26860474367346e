package workload

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// NewDeployment builds a Deployment for the pod.
func (p *Pod) NewDeployment(meta metav1.ObjectMeta, selector map[string]string, replicas int32) *appsv1.Deployment {
	// A new pod is ready before an old pod stops, unless both would need the node's ports.
	surge, unavailable := intstr.FromInt32(1), intstr.FromInt32(0)
	if p.Spec.HostNetwork {
		surge, unavailable = unavailable, surge
	}
	return &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
		Replicas: &replicas, RevisionHistoryLimit: new(int32(2)), Selector: &metav1.LabelSelector{MatchLabels: selector},
		Template: p.PodTemplateSpec,
		Strategy: appsv1.DeploymentStrategy{
			Type:          appsv1.RollingUpdateDeploymentStrategyType,
			RollingUpdate: &appsv1.RollingUpdateDeployment{MaxSurge: &surge, MaxUnavailable: &unavailable},
		},
	}}
}

// AsRestart returns the context for applying a Deployment. A change that replaces the pods is logged as a restart.
// live is empty if the Deployment does not exist.
func AsRestart(ctx context.Context, live, desired *appsv1.Deployment) context.Context {
	had := live.Spec.Replicas
	if had == nil || (*had != *desired.Spec.Replicas && kube.Covers(&live.Spec.Template, &desired.Spec.Template)) {
		return ctx
	}
	subject := "Deployment " + desired.Name
	return audit.As(ctx, audit.Restarts, "Restarting", subject, "restarting the pods of %s, to match the spec", subject)
}

// Running reports whether a Deployment runs its template on all its replicas, and otherwise says why not.
func Running(d *appsv1.Deployment, pods []*corev1.Pod, r *status.Report) bool {
	if kube.DeploymentReady(d) && d.Status.ReadyReplicas == *d.Spec.Replicas {
		return true
	}
	if problem := kube.DeploymentProblem(d, pods); problem.Cause != kube.NoCause {
		r.Wait("DaemonFailing", "Deployment %s is not running: %s", d.Name, problem.Text)
	} else {
		r.Wait("DaemonsStarting", "waiting for the pods of Deployment %s", d.Name)
	}
	return false
}

// ApplyDeployment applies one of the Cluster's own Deployments. It returns nil if that fails.
func (c *Cluster) ApplyDeployment(
	ctx context.Context, desired *appsv1.Deployment, r *status.Report,
) *appsv1.Deployment {
	live := &appsv1.Deployment{}
	_, err := c.Kube.Find(ctx, c.Namespace(), desired.Name, live)
	if err == nil {
		live, err = kube.Apply(AsRestart(ctx, live, desired), c.Kube, desired)
	}
	if Failed(err, r) {
		return nil
	}
	return live
}
