package ceph

import (
	"context"
	"encoding/json"
	"syscall"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

// SetFSMirroring enables or disables snapshot mirroring for a filesystem.
func (c *Client) SetFSMirroring(ctx context.Context, fs string, on bool) error {
	if on {
		return c.tell(ctx, Command{Prefix: "fs snapshot mirror enable", FSName: fs})
	}
	return c.tell(ctx, Command{Prefix: "fs snapshot mirror disable", FSName: fs})
}

// FSPeer is a filesystem that receives snapshots. The mirror daemon reads the JSON fields to connect to it.
type FSPeer struct {
	UUID, User, Site, Filesystem string `json:"-"`

	FSID    string `json:"fsid"`
	MonHost string `json:"mon_host"`
	Key     string `json:"key"`
}

// AddFSPeer adds a peer that is already marked as the mirror target. The peer's key goes in a config-key, whose value
// the mons do not log.
func (c *Client) AddFSPeer(ctx context.Context, fs string, peer *FSPeer) error {
	access, err := json.Marshal(peer)
	if err != nil {
		return err
	}
	if err := c.Store(ctx, "cephfs/mirror/peer/"+fs+"/"+peer.UUID, access); err != nil {
		return err
	}
	cmd := Command{Prefix: "fs mirror peer_add", FSName: fs, UUID: peer.UUID, RemoteFS: peer.Filesystem}
	cmd.RemoteCluster = peer.User + "@" + peer.Site
	return c.do(ctx, cmd)
}

// RemoveFSPeer stops mirroring to a peer. The peer keeps its data.
func (c *Client) RemoveFSPeer(ctx context.Context, fs, uuid string) error {
	return c.tell(ctx, Command{Prefix: "fs snapshot mirror peer_remove", FSName: fs, PeerUUID: uuid})
}

// MirrorDirectory starts mirroring a directory's snapshots.
func (c *Client) MirrorDirectory(ctx context.Context, fs, dir string) error {
	return unless(syscall.EEXIST, c.tell(ctx, Command{Prefix: "fs snapshot mirror add", FSName: fs, Path: dir}))
}

// UnmirrorDirectory stops mirroring a directory's snapshots.
func (c *Client) UnmirrorDirectory(ctx context.Context, fs, dir string) error {
	return unless(syscall.ENOENT, c.tell(ctx, Command{Prefix: "fs snapshot mirror remove", FSName: fs, Path: dir}))
}

// FSMirrorDaemons reads what the mirror daemons last reported.
func (c *Client) FSMirrorDaemons(ctx context.Context) ([]cephv1.FSMirrorDaemon, error) {
	return ask[[]cephv1.FSMirrorDaemon](ctx, c.mgr, Command{Prefix: "fs snapshot mirror daemon status"})
}

// FSSchedules lists the snapshot schedules of a directory.
func (c *Client) FSSchedules(ctx context.Context, fs, dir string) ([]cephv1.FSSchedule, error) {
	return ask[[]cephv1.FSSchedule](ctx, c.mgr, Command{Prefix: "fs snap-schedule status", FS: fs, Path: dir})
}

// AddFSSchedule starts taking snapshots of a directory.
func (c *Client) AddFSSchedule(ctx context.Context, fs string, s cephv1.SnapshotSchedule) error {
	cmd := Command{Prefix: "fs snap-schedule add", FS: fs, Path: s.Path, SnapSchedule: s.Interval, Start: s.StartTime}
	return unless(syscall.EEXIST, c.tell(ctx, cmd))
}

// RemoveFSSchedule removes a directory's schedules with this interval, whatever their start time. Snapshots are kept.
func (c *Client) RemoveFSSchedule(ctx context.Context, fs string, s cephv1.SnapshotSchedule) error {
	cmd := Command{Prefix: "fs snap-schedule remove", FS: fs, Path: s.Path, Repeat: s.Interval}
	return unless(syscall.ENOENT, c.tell(ctx, cmd))
}

// AddFSRetention adds a retention policy for a directory's scheduled snapshots.
func (c *Client) AddFSRetention(ctx context.Context, fs string, r cephv1.SnapshotRetention) error {
	return c.tell(ctx, Command{Prefix: "fs snap-schedule retention add", FS: fs, Path: r.Path, Retention: r.Duration})
}

// RemoveFSRetention removes a retention policy.
func (c *Client) RemoveFSRetention(ctx context.Context, fs string, r cephv1.SnapshotRetention) error {
	cmd := Command{Prefix: "fs snap-schedule retention remove", FS: fs, Path: r.Path, Retention: r.Duration}
	return unless(syscall.ENOENT, c.tell(ctx, cmd))
}
