package ceph

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"syscall"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

// The states of an MDS that has finished starting.
const (
	MDSActive        = "up:active"
	MDSStandby       = "up:standby"
	MDSStandbyReplay = "up:standby-replay"
)

// FSMap is the reply to `ceph fs dump`.
type FSMap struct {
	Standbys    []MDS     `json:"standbys"`
	Filesystems []FSEntry `json:"filesystems"`
}

// FSEntry is one filesystem in the map.
type FSEntry struct {
	Map Filesystem `json:"mdsmap"`
	// Mirror is present while mirroring is on.
	Mirror *FSMirrorInfo `json:"mirror_info,omitempty"`
}

// FSMirrorInfo contains a filesystem's peers, by UUID.
type FSMirrorInfo struct {
	Peers map[string]cephv1.FSMirrorPeer `json:"peers"`
}

// Filesystem is the MDS map of one filesystem.
type Filesystem struct {
	Name         string  `json:"fs_name"`
	MetadataPool int64   `json:"metadata_pool"`
	DataPools    []int64 `json:"data_pools"`
	// MaxMDS is the desired number of ranks. In lists the ranks that exist.
	MaxMDS  int32          `json:"max_mds"`
	In      []int          `json:"in"`
	Damaged []int          `json:"damaged"`
	Daemons map[string]MDS `json:"info"`
	Flags   FSFlags        `json:"flags_state"`
}

// FSFlags are a filesystem's flags.
type FSFlags struct {
	Joinable      bool `json:"joinable"`
	StandbyReplay bool `json:"allow_standby_replay"`
}

// MDS is a metadata server that reports to the mons.
type MDS struct {
	Name  string `json:"name"`
	State string `json:"state"`
}

// Find returns a filesystem, or nil if it does not exist.
func (m *FSMap) Find(name string) *FSEntry {
	return first(m.Filesystems, func(e FSEntry) bool { return e.Map.Name == name })
}

// State returns an MDS's state, or "" if the MDS does not report to the mons.
func (m *FSMap) State(name string) string {
	all := slices.Clone(m.Standbys)
	for i := range m.Filesystems {
		all = slices.AppendSeq(all, maps.Values(m.Filesystems[i].Map.Daemons))
	}
	return cmp.Or(first(all, func(d MDS) bool { return d.Name == name }), &MDS{}).State
}

// Count counts the filesystem's daemons in a state.
func (f *Filesystem) Count(state string) (n int) {
	for _, d := range f.Daemons {
		if d.State == state {
			n++
		}
	}
	return n
}

// IsAvailable reports whether the filesystem has at least one rank, and all of its ranks are active.
func (f *Filesystem) IsAvailable() bool { return len(f.In) > 0 && f.Count(MDSActive) == len(f.In) }

// FSMap reads the filesystems and their daemons.
func (c *Client) FSMap(ctx context.Context) (*FSMap, error) {
	m, err := ask[FSMap](ctx, c.mon, Command{Prefix: "fs dump"})
	return &m, err
}

// CreateFS creates a filesystem. Ceph refuses a metadata pool that is not empty.
func (c *Client) CreateFS(ctx context.Context, name, metadataPool, dataPool string) error {
	return c.do(ctx, Command{Prefix: "fs new", FSName: name, Metadata: metadataPool, Data: dataPool})
}

// AddDataPool lets a filesystem put files in a pool.
func (c *Client) AddDataPool(ctx context.Context, fs, pool string) error {
	return c.do(ctx, Command{Prefix: "fs add_data_pool", FSName: fs, Pool: pool})
}

// SetFS changes one of a filesystem's settings.
func (c *Client) SetFS(ctx context.Context, fs, name, value string) error {
	return c.do(ctx, Command{Prefix: "fs set", FSName: fs, Var: name, Val: &value})
}

// RemoveFS fails a filesystem and then removes it. Its pools are kept.
func (c *Client) RemoveFS(ctx context.Context, fs string) error {
	if err := c.do(ctx, Command{Prefix: "fs fail", FSName: fs}); err != nil {
		return err
	}
	return c.do(ctx, Command{Prefix: "fs rm", FSName: fs, Sure: true})
}

// WhyNotStopMDS returns the reason why an MDS is not ok to stop, or "" if it is.
func (c *Client) WhyNotStopMDS(ctx context.Context, id string) (string, error) {
	return objection(c.mon(ctx, Command{Prefix: "mds ok-to-stop", IDs: []string{id}}))
}

// SubvolumeGroup names a subvolume group. Every call on a group blocks until its filesystem is available.
type SubvolumeGroup struct{ FS, Name string }

func (g SubvolumeGroup) command(prefix string) Command {
	return Command{Prefix: prefix, VolName: g.FS, GroupName: g.Name}
}

// SubvolumeGroupInfo describes a subvolume group.
type SubvolumeGroupInfo struct {
	DataPool string `json:"data_pool"`
	// Quota is a number of bytes, or the string "infinite".
	Quota json.RawMessage `json:"bytes_quota"`
}

// Group reads a subvolume group. It returns nil if the group does not exist.
func (c *Client) Group(ctx context.Context, g SubvolumeGroup) (*SubvolumeGroupInfo, error) {
	info, err := ask[*SubvolumeGroupInfo](ctx, c.mgr, g.command("fs subvolumegroup info"))
	return info, unless(syscall.ENOENT, err)
}

// CreateGroup creates a subvolume group, or changes the pool for its new files. An empty pool means the default.
func (c *Client) CreateGroup(ctx context.Context, g SubvolumeGroup, pool string) error {
	return c.tell(ctx, Command{Prefix: "fs subvolumegroup create", VolName: g.FS, GroupName: g.Name, PoolLayout: pool})
}

// ResizeGroup sets a group's quota to a number of bytes, or to "infinite".
func (c *Client) ResizeGroup(ctx context.Context, g SubvolumeGroup, quota string) error {
	return c.tell(ctx, Command{Prefix: "fs subvolumegroup resize", VolName: g.FS, GroupName: g.Name, NewSize: quota})
}

// PinGroup sets one of a group's pins.
func (c *Client) PinGroup(ctx context.Context, g SubvolumeGroup, pin, value string) error {
	cmd := g.command("fs subvolumegroup pin")
	cmd.PinType, cmd.PinSetting = pin, value
	return c.tell(ctx, cmd)
}

// Subvolumes lists the subvolumes in a group.
func (c *Client) Subvolumes(ctx context.Context, g SubvolumeGroup) ([]Named, error) {
	return ask[[]Named](ctx, c.mgr, g.command("fs subvolume ls"))
}

// RemoveGroup deletes a group, if it exists. Ceph refuses if the group is not empty.
func (c *Client) RemoveGroup(ctx context.Context, g SubvolumeGroup) error {
	return unless(syscall.ENOENT, c.tell(ctx, g.command("fs subvolumegroup rm")))
}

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
	if err := c.SetConfigKey(ctx, "cephfs/mirror/peer/"+fs+"/"+peer.UUID, access); err != nil {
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
