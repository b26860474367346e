package mirror

import (
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
)

// obsolete lists the peers, schedules or directories to remove: those that the operator has recorded as its own, and
// that are no longer wanted. What the administrator added in Ceph is never among them.
func obsolete[T comparable](applied, want []T) []T {
	return slices.DeleteFunc(slices.Clone(applied), func(item T) bool { return slices.Contains(want, item) })
}

// wantedPeers lists the FSIDs of the RBD peers that should exist. Unless all tokens could be read, any applied peer
// may be the peer of an unreadable token, and so is kept.
func wantedPeers(applied []string, tokens []token, allRead bool) (want []string) {
	if !allRead {
		want = slices.Clone(applied)
	}
	for _, t := range tokens {
		want = append(want, t.FSID)
	}
	return want
}

// planDisable decides whether mirroring may be disabled, and lists the UUIDs of the peers to remove first. Disabling
// it would delete the peers' copies of mirrored images, so there must be none. A pool's namespaces share its peers.
func planDisable(level ceph.RBDLevel, images map[string]int, peers []cephv1.MirrorPeer, own []string) ([]string, bool) {
	if len(images) > 0 {
		return nil, false
	}
	var remove []string
	for _, p := range peers {
		// Ceph itself adds a tx-only peer for each cluster that fetches images from this pool.
		if level.Namespace == "" && (p.Direction == ceph.PeerTxOnly || slices.Contains(own, p.SiteName)) {
			remove = append(remove, p.UUID)
		}
	}
	return remove, true
}

// findFSPeer returns the UUID of the peer that a record of the form SITE/HASH names, or "".
func findFSPeer(peers map[string]cephv1.FSMirrorPeer, record string) string {
	for id, peer := range peers {
		if strings.HasPrefix(record, peer.Remote.ClusterName+"/") {
			return id
		}
	}
	return ""
}

// wantedForFilesystem lists the schedules and retention policies of a spec, and the directories with a schedule.
func wantedForFilesystem(spec *cephv1.FSMirroringSpec) (
	schedules []cephv1.SnapshotSchedule, retention []cephv1.SnapshotRetention, dirs []string,
) {
	for _, schedule := range spec.SnapshotSchedules {
		schedules, dirs = append(schedules, schedule.Normal()), append(dirs, schedule.Normal().Path)
	}
	for _, policy := range spec.SnapshotRetention {
		retention = append(retention, policy.Normal())
	}
	return schedules, retention, slices.Compact(slices.Sorted(slices.Values(dirs)))
}
