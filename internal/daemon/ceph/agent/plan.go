package agent

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

// plan lists the nodes whose Deployment of the agent is to be applied, and the Deployments to delete.
func (a *agent) plan(snap *scope.Snapshot) (hostnames []string, surplus []*appsv1.Deployment) {
	wanted := sets.New[string]()
	if a.enabled {
		for _, hostname := range daemonHosts(snap) {
			name := a.deploymentName(hostname)
			wanted.Insert(name)
			if live := snap.Deployment(name); !workload.DoNotReconcile(live) && !workload.HasRookTemplate(live) {
				hostnames = append(hostnames, hostname)
			}
		}
	}
	app := a.app()
	for _, d := range snap.DeploymentsOf("") {
		if d.Labels[scope.LabelApp] == app && !wanted.Has(d.Name) && !workload.DoNotReconcile(d) {
			surplus = append(surplus, d)
		}
	}
	return hostnames, surplus
}

var (
	daemonPodsByNode = scope.GroupPods(func(pod *corev1.Pod) string { return ifDaemon(pod.Labels, pod.Spec.NodeName) })
	daemonsByNode    = scope.GroupDeployments(func(d *appsv1.Deployment) string {
		return ifDaemon(d.Labels, workload.PinnedNode(d))
	})
)

func ifDaemon(labels map[string]string, node string) string {
	if labels[scope.LabelDaemonType] == "" {
		return ""
	}
	return node
}

// daemonHosts lists the nodes that run a Ceph daemon, or that a Ceph daemon is pinned to.
func daemonHosts(snap *scope.Snapshot) []string {
	hostnames := sets.New[string]()
	for name := range sets.KeySet(daemonPodsByNode.In(snap)).Union(sets.KeySet(daemonsByNode.In(snap))) {
		if node := snap.Node(name); node != nil {
			hostnames.Insert(kube.Hostname(node))
		}
	}
	return sets.List(hostnames)
}
