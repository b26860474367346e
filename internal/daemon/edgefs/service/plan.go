package service

import (
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// decide returns the settings to run a resource's pods with, or nil if there are none yet. stop is true if the
// Deployment must be deleted. cluster is the active Cluster of the resource's namespace, or nil.
func decide(namespace string, cluster *edgefsv1.Cluster, r *status.Report) (run *edgefsv1.SharedSettings, stop bool) {
	if cluster == nil {
		r.Wait("NoCluster", "waiting for a Cluster in the namespace %s", namespace)
		return nil, true
	}
	if cluster.Status.Shared == nil {
		r.Wait("WaitingForCluster", "waiting for the targets of Cluster %s", cluster.Name)
	}
	return cluster.Status.Shared, false
}
