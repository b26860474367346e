package service

import (
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// step is what to do with the pods of a resource.
type step int

const (
	// leave neither creates nor deletes anything.
	leave step = iota
	run
	// stop deletes the Deployment. The Service remains, and keeps its address.
	stop
)

// nextStep decides from the active Cluster of the resource's namespace, which is nil if there is none.
func nextStep(namespace string, cluster *edgefsv1.Cluster, r *status.Report) step {
	switch {
	case cluster == nil:
		r.Wait("NoCluster", "waiting for a Cluster in the namespace %s", namespace)
		return stop
	case cluster.Status.Shared == nil:
		r.Wait("WaitingForCluster", "waiting for the targets of Cluster %s", cluster.Name)
		return leave
	default:
		return run
	}
}
