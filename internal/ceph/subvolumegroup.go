package ceph

import (
	"context"
	"encoding/json"
	"syscall"
)

// Group names a subvolume group. Every call on a group blocks until its filesystem is available.
type Group struct{ FS, Name string }

func (g Group) command(prefix string) Command {
	return Command{Prefix: prefix, VolName: g.FS, GroupName: g.Name}
}

// GroupInfo describes a subvolume group.
type GroupInfo struct {
	DataPool string `json:"data_pool"`
	// Quota is a number of bytes, or the string "infinite".
	Quota json.RawMessage `json:"bytes_quota"`
}

// Group reads a subvolume group. It returns nil if the group does not exist.
func (c *Client) Group(ctx context.Context, g Group) (*GroupInfo, error) {
	info, err := ask[*GroupInfo](ctx, c.mgr, g.command("fs subvolumegroup info"))
	return info, unless(syscall.ENOENT, err)
}

// CreateGroup creates a subvolume group, or changes the pool for its new files. An empty pool means the default.
func (c *Client) CreateGroup(ctx context.Context, g Group, pool string) error {
	return c.tell(ctx, Command{Prefix: "fs subvolumegroup create", VolName: g.FS, GroupName: g.Name, PoolLayout: pool})
}

// ResizeGroup sets a group's quota to a number of bytes, or to "infinite".
func (c *Client) ResizeGroup(ctx context.Context, g Group, quota string) error {
	return c.tell(ctx, Command{Prefix: "fs subvolumegroup resize", VolName: g.FS, GroupName: g.Name, NewSize: quota})
}

// PinGroup sets one of a group's pins.
func (c *Client) PinGroup(ctx context.Context, g Group, pin, value string) error {
	cmd := g.command("fs subvolumegroup pin")
	cmd.PinType, cmd.PinSetting = pin, value
	return c.tell(ctx, cmd)
}

// Subvolumes lists the subvolumes in a group.
func (c *Client) Subvolumes(ctx context.Context, g Group) ([]Named, error) {
	return ask[[]Named](ctx, c.mgr, g.command("fs subvolume ls"))
}

// RemoveGroup deletes a group, if it exists. Ceph refuses if the group is not empty.
func (c *Client) RemoveGroup(ctx context.Context, g Group) error {
	return unless(syscall.ENOENT, c.tell(ctx, g.command("fs subvolumegroup rm")))
}
