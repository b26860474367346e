package rollout

import (
	"context"
	"fmt"
	"strconv"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
)

// diskKeyInDoubt reports whether a daemon is an OSD in Rook's pod, whose disk may have a key that Ceph no longer accepts.
// Rook rotates an OSD's key without writing it to the disk, and its pod fetches the key at each start. Rookery's pod reads the disk.
// Nothing records reliably whether a key was rotated, so this holds for all of Rook's OSDs.
func (p *pass) diskKeyInDoubt(d *workload.Daemon) bool {
	return d.Type == cephv1.ComponentOSD && workload.HasRookTemplate(p.snap.Deployment(d.Desired.Name))
}

// storeOSDKeys has each of Rook's OSDs in the batch write its current key to its disk. If one has not, it says why.
func (p *pass) storeOSDKeys(ctx context.Context, batch []int) (why string) {
	var osds []*workload.Daemon
	for _, i := range batch {
		if d := &p.daemons[i]; p.diskKeyInDoubt(d) {
			osds = append(osds, d)
		}
	}
	for i, err := range ceph.Together(osds, func(d *workload.Daemon) error { return storeOSDKey(ctx, p.gate.Client, d) }) {
		if err != nil {
			return fmt.Sprintf("the current key could not be written to the disk of %s (%v); check that it answers `ceph tell %[1]s version`", osds[i], err)
		}
	}
	return ""
}

func storeOSDKey(ctx context.Context, client *ceph.Client, d *workload.Daemon) error {
	id, err := strconv.Atoi(d.ID)
	if err != nil {
		return err
	}
	user, found, err := client.User(ctx, d.String())
	if err != nil {
		return err
	}
	if !found {
		return fmt.Errorf("the mons have no key for %s", d)
	}
	return client.GiveOSDKey(ctx, id, user.Key)
}
