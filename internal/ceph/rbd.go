package ceph

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

// The mirroring modes, as they are written in manifests.
const (
	MirrorDisabled = "disabled"
	MirrorImage    = "image"
	MirrorPool     = "pool"
	MirrorInitOnly = "init-only"
)

// The directions of a peer.
const (
	PeerRxOnly = "rx-only"
	PeerTxOnly = "tx-only"
	PeerRxTx   = "rx-tx"
)

// PeerAccess contains the address and credentials that a mirror daemon uses to connect to a peer.
type PeerAccess struct{ Client, MonHost, Key string }

// RBD is librbd's view of a pool, or of a RADOS namespace in it. Each call blocks.
type RBD interface {
	RBDReader
	RBDWriter
}

// RBDReader has the calls that change nothing.
type RBDReader interface {
	HasNamespace(name string) (bool, error)
	MirrorMode() (string, error)
	RemoteNamespace() (string, error)
	// ImageStates counts the mirrored images by state.
	ImageStates() (map[string]int, error)
	SiteName() (string, error)
	Peers() ([]cephv1.MirrorPeer, error)
	// PeerAccess leaves Client empty. Peers returns the client's name.
	PeerAccess(uuid string) (PeerAccess, error)
	Close()
}

// RBDWriter has the calls that change the pool.
type RBDWriter interface {
	CreateNamespace(name string) error
	// RemoveNamespace fails if the namespace contains images.
	RemoveNamespace(name string) error
	SetMirrorMode(mode string) error
	SetRemoteNamespace(name string) error
	// AddPeer adds an rx-only peer. Ceph makes it rx-tx once the peer fetches images too. If it were rx-tx from the
	// start, the state of every image would be unknown until then.
	AddPeer(site, client string) (uuid string, err error)
	// SetPeerAccess also turns a tx-only peer into an rx-tx peer.
	SetPeerAccess(uuid string, access PeerAccess) error
	RemovePeer(uuid string) error
}

// UseRBD runs use in another goroutine, and returns when ctx ends even if use is still running. For that reason, use
// must not share variables with its caller.
func UseRBD[T any](ctx context.Context, c *Client, pool, namespace string, use func(RBD) (T, error)) (T, error) {
	return call(ctx, c, c.osdSlots, func() (result T, err error) {
		rbd, err := c.conn.OpenRBD(pool, namespace)
		if err != nil {
			return result, fmt.Errorf("open the pool %s: %w", pool, err)
		}
		defer rbd.Close()
		return use(rbdWrites{rbd, rbd, reportRBD(ctx, path.Join(pool, namespace))})
	})
}

// ChangeRBD is UseRBD for a call without a result.
func (c *Client) ChangeRBD(ctx context.Context, pool, namespace string, change func(RBD) error) error {
	_, err := UseRBD(ctx, c, pool, namespace, func(rbd RBD) (struct{}, error) { return struct{}{}, change(rbd) })
	return err
}

// RBDLevel is the pool or RADOS namespace that a snapshot schedule applies to.
type RBDLevel struct{ Pool, Namespace string }

func (l RBDLevel) String() string { return path.Join(l.Pool, l.Namespace) + "/" }

// RBDSchedules lists the mirror snapshot schedules that are set on this level itself.
func (c *Client) RBDSchedules(ctx context.Context, level RBDLevel) ([]cephv1.RBDSchedule, error) {
	all, err := ask[map[string]struct {
		Name     string
		Schedule []cephv1.RBDSchedule
	}](ctx, c.mgr, Command{Prefix: "rbd mirror snapshot schedule list", LevelSpec: level.String()})
	for _, entry := range all {
		if entry.Name == level.String() {
			slices.SortFunc(entry.Schedule, func(a, b cephv1.RBDSchedule) int {
				return cmp.Or(cmp.Compare(a.Interval, b.Interval), cmp.Compare(a.StartTime, b.StartTime))
			})
			return entry.Schedule, nil
		}
	}
	return nil, err
}

// AddRBDSchedule starts taking mirror snapshots.
func (c *Client) AddRBDSchedule(ctx context.Context, level RBDLevel, s cephv1.SnapshotSchedule) error {
	const prefix = "rbd mirror snapshot schedule add"
	return c.tell(ctx, Command{Prefix: prefix, LevelSpec: level.String(), Interval: s.Interval, StartTime: s.StartTime})
}

// RemoveRBDSchedule removes a mirror snapshot schedule.
func (c *Client) RemoveRBDSchedule(ctx context.Context, level RBDLevel, s cephv1.SnapshotSchedule) error {
	const prefix = "rbd mirror snapshot schedule remove"
	return c.tell(ctx, Command{Prefix: prefix, LevelSpec: level.String(), Interval: s.Interval, StartTime: s.StartTime})
}
