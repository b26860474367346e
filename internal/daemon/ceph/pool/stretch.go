package pool

import (
	"cmp"
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/stretch"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Stretch is what a stretch cluster prescribes for its pools.
type Stretch struct {
	Placement ceph.Placement
	Mode      cephv1.StretchMode
}

// StretchOf returns nil unless the cluster is, or is to become, a stretch cluster.
func StretchOf(cluster *cephv1.CephCluster) *Stretch {
	if cluster.Spec.External.Enable || (!cluster.Spec.Mon.IsStretched() && cluster.Status.Stretch == nil) {
		return nil
	}
	st := cmp.Or(cluster.Status.Stretch, &cephv1.StretchStatus{Mode: cephv1.StretchPending})
	return &Stretch{Placement: stretch.Placement(&cluster.Spec), Mode: st.Mode}
}

// fitsStretch reports whether the pool may be created or changed now, and reports the fields that have no effect.
func (p *Pool) fitsStretch(exists bool, r *status.Report) bool {
	switch mode := cmp.Or(p.Stretch, &Stretch{}).Mode; {
	case p.Stretch == nil:
		return true
	case p.Spec.Replicated.Size != stretch.Replicas:
		r.Stall("NotStretched", "every pool of a stretch cluster has two replicas in each data zone; set "+
			"replicated.size to %d, without erasureCoded", stretch.Replicas)
		return false
	case mode == cephv1.StretchPending || (!exists && mode != cephv1.StretchHealthy):
		// A pool that is created in degraded stretch mode keeps only two replicas.
		r.Wait("WaitingForStretchMode", "waiting for healthy stretch mode; the CephCluster's mode is %s", mode)
		return false
	}
	s, rule := p.Spec, p.Stretch.Placement
	satisfied := []string{"", "osd", rule.FailureDomain, rule.SubFailureDomain}
	var unused []string
	for field, differs := range map[string]bool{
		"failureDomain":            !slices.Contains(satisfied, s.FailureDomain),
		"crushRoot":                cmp.Or(s.CrushRoot, rule.Root) != rule.Root,
		"deviceClass":              s.DeviceClass != "",
		"replicated.hybridStorage": s.Replicated.HybridStorage != nil,
		"parameters.min_size":      s.Parameters["min_size"] != "",
	} {
		if differs {
			unused = append(unused, field)
		}
	}
	if slices.Sort(unused); len(unused) > 0 {
		r.Degrade("PlacementNotApplied", "stretch mode places every pool %s, and sets min_size; remove %s",
			rule, status.List(unused))
	}
	return true
}
