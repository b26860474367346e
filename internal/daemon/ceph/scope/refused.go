package scope

import (
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Refused is like r.Failed, but reports the resource as Stalled if a retry would get the same error from Ceph.
func Refused(err error, what string, r *status.Report) bool {
	if ceph.Refused(err) {
		r.Stall("RefusedByCeph", "Ceph refuses %s (%v); correct the spec", what, err)
		return true
	}
	return r.Failed(err)
}
