package cluster

import (
	"context"

	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// searchAndRecover scans the disks while there is no quorum and, if the mons are lost, takes the next step of a
// recovery. The findings of the scans go to their own report, because a recovery explains them better.
func (s *steps) searchAndRecover(ctx context.Context, lost bool, scans *status.Report) (recovering, scanning bool) {
	list := osd.Search(ctx, s.Kube, s.c, s.snap, s.Reservations, s.st.Storage, scans)
	if list == nil {
		s.r.Merge(scans)
		*scans = status.Report{}
		return false, true
	}
	if lost {
		disks := list()
		recovering, scanning = s.recovery.Run(ctx, disks, s.r), disks.Scanning
	}
	if !recovering {
		s.r.Failed(s.recovery.Discard(ctx))
	}
	return recovering, scanning
}

// mayHaveEarlierCluster keeps a new cluster's first quorum from being used until the first scans have ended. Until
// then, the identity can still be replaced with that of an earlier cluster, because nothing depends on it.
func (s *steps) mayHaveEarlierCluster(ctx context.Context) bool {
	var scans status.Report
	recovering, scanning := s.searchAndRecover(ctx, true, &scans)
	if scanning && !recovering {
		s.r.Merge(&scans)
		s.r.Wait("ScanningDisks", "checking that no disk has an earlier cluster")
		s.rollOut(ctx, nil, s.monTier(nil))
	}
	return recovering || scanning
}
