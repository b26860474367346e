// Package podmodel is a small model of Deployments and their pods, for the fault runs of planners.
package podmodel

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

// Template is the part of a pod template that planners read.
type Template struct{ Image, Key string }

// Daemon is a Deployment with the strategy Recreate, and its pod. Either is nil if it does not exist.
type Daemon struct {
	Deployment, Pod                         *Template
	Ready, Terminating, LeftAlone, NodeDown bool
}

// Running returns a daemon whose pod is ready.
func Running(t Template) *Daemon { return &Daemon{Deployment: &t, Pod: &t, Ready: true} }

// Current reports whether the pod has the Deployment's template.
func (d *Daemon) Current() bool {
	return d.Deployment != nil && d.Pod != nil && *d.Pod == *d.Deployment
}

// Step takes the next step that Kubernetes would take.
func (d *Daemon) Step() {
	switch {
	case d.Pod == nil:
		d.Pod = d.Deployment
	case d.Terminating:
		d.Pod, d.Terminating = nil, false
	case !d.Current():
		d.Terminating, d.Ready = true, false
	default:
		d.Ready = true
	}
}

// World has the daemons. Each has its own node, which is named after the daemon's ID.
type World map[scope.Name]*Daemon

// Snapshot returns what a reconcile would observe.
func (w World) Snapshot() *scope.Snapshot {
	var snap scope.Snapshot
	for n, d := range w {
		meta := metav1.ObjectMeta{Name: n.Deployment(), Labels: map[string]string{
			scope.LabelApp: n.App(), scope.LabelDaemonType: string(n.Type), scope.LabelDaemonID: n.ID,
		}}
		if d.LeftAlone {
			meta.Labels[workload.LabelDoNotReconcile] = "true"
		}
		node := corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: n.ID, Labels: map[string]string{corev1.LabelHostname: n.ID}}}
		if !d.NodeDown {
			node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
		}
		snap.Nodes = append(snap.Nodes, node)
		if d.Deployment != nil {
			deployment := appsv1.Deployment{ObjectMeta: meta}
			deployment.Spec.Template.Spec = d.Deployment.spec("")
			if d.Ready && d.Current() {
				deployment.Status = appsv1.DeploymentStatus{Replicas: 1, ReadyReplicas: 1, UpdatedReplicas: 1}
			}
			snap.Deployments = append(snap.Deployments, &deployment)
		}
		if d.Pod != nil {
			pod := corev1.Pod{ObjectMeta: meta, Spec: d.Pod.spec(n.ID)}
			if d.Ready {
				pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
			}
			if d.Terminating {
				pod.DeletionTimestamp = &metav1.Time{}
			}
			snap.Pods = append(snap.Pods, &pod)
		}
	}
	return scope.NewSnapshot(snap)
}

func (t *Template) spec(node string) corev1.PodSpec {
	env := []corev1.EnvVar{{Name: workload.EnvKeyHash, Value: kube.Hash(t.Key)}}
	return corev1.PodSpec{NodeName: node, Containers: []corev1.Container{{Image: t.Image, Env: env}}}
}
