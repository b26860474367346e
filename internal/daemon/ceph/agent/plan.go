package agent

import (
	appsv1 "k8s.io/api/apps/v1"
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

// daemonHosts lists the nodes that run a Ceph daemon, or that a Ceph daemon is pinned to.
func daemonHosts(snap *scope.Snapshot) []string {
	names, seen := sets.New[string](), sets.New("")
	add := func(labels map[string]string, name string) {
		if seen.Has(name) || labels[scope.LabelDaemonType] == "" {
			return
		}
		if seen.Insert(name); snap.Node(name) != nil {
			names.Insert(kube.Hostname(snap.Node(name)))
		}
	}
	for _, pod := range snap.Pods {
		add(pod.Labels, pod.Spec.NodeName)
	}
	for _, d := range snap.Deployments {
		add(d.Labels, workload.PinnedNode(d))
	}
	return sets.List(names)
}
