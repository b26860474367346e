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
	for i := range snap.Deployments {
		d := &snap.Deployments[i]
		if d.Labels[scope.LabelApp] == a.app() && !wanted.Has(d.Name) && !workload.DoNotReconcile(d) {
			surplus = append(surplus, d)
		}
	}
	return hostnames, surplus
}

// daemonHosts lists the nodes that run a Ceph daemon, or that a Ceph daemon is pinned to.
func daemonHosts(snap *scope.Snapshot) []string {
	names := sets.New[string]()
	add := func(labels map[string]string, name string) {
		if node := snap.Node(name); name != "" && labels[scope.LabelDaemonType] != "" && node != nil {
			names.Insert(kube.Hostname(node))
		}
	}
	for i := range snap.Pods {
		add(snap.Pods[i].Labels, snap.Pods[i].Spec.NodeName)
	}
	for i := range snap.Deployments {
		add(snap.Deployments[i].Labels, workload.PinnedNode(&snap.Deployments[i]))
	}
	return sets.List(names)
}
