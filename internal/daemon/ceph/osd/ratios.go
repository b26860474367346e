package osd

import (
	"context"
	"math"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// ensureRatios sets the thresholds of fullness that the spec has. The others stay as they are.
func ensureRatios(ctx context.Context, k *kube.Client, c scope.Cluster, view *View, r *status.Report) {
	// Ceph stores single precision.
	const tolerance = 1e-6
	s := &c.Spec.Storage
	for _, ratio := range []struct {
		which ceph.Ratio
		want  *float64
		have  float64
	}{
		{ceph.Full, s.FullRatio, view.OSDs.FullRatio},
		{ceph.BackfillFull, s.BackfillFullRatio, view.OSDs.BackfillFullRatio},
		{ceph.NearFull, s.NearFullRatio, view.OSDs.NearFullRatio},
	} {
		// 0 is how generated manifests spell "unset", and would stop all writes.
		if ratio.want != nil && *ratio.want > 0 && math.Abs(*ratio.want-ratio.have) > tolerance && !r.Failed(view.Client.SetRatio(ctx, ratio.which, *ratio.want)) {
			audit.Note(ctx, "RatioChanged", "", "set the %s ratio to %g", ratio.which, *ratio.want)
		}
	}
}
