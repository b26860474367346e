package daemon

import (
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Refused records err, if there is one, as Stalled if Ceph will say the same again.
func Refused(err error, what string, r *status.Report) bool {
	if ceph.Refused(err) {
		r.Stall("RefusedByCeph", "Ceph refuses %s (%v); correct the spec", what, err)
		return true
	}
	return r.Failed(err)
}
