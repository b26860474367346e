package ceph

import (
	"context"
	"errors"
	"syscall"
)

// Status is the reply to `ceph status`.
type Status struct {
	FSID   string   `json:"fsid"`
	Health Health   `json:"health"`
	Quorum []string `json:"quorum_names"`
	Usage  Usage    `json:"pgmap"`
	Mgr    struct {
		Available bool `json:"available"`
	} `json:"mgrmap"`
}

// Health is the cluster's overall health and the checks that fail, by code.
type Health struct {
	Status string                 `json:"status"`
	Checks map[string]HealthCheck `json:"checks"`
}

// HealthCheck is one failing check.
type HealthCheck struct {
	Severity string `json:"severity"`
	Summary  struct {
		Message string `json:"message"`
	} `json:"summary"`
}

// Usage is the raw space on all OSDs.
type Usage struct {
	Total     int64 `json:"bytes_total"`
	Used      int64 `json:"bytes_used"`
	Available int64 `json:"bytes_avail"`
}

// Status reads health, quorum and capacity.
func (c *Client) Status(ctx context.Context) (Status, error) {
	return ask[Status](ctx, c.mon, Command{Prefix: "status"})
}

// Versions counts running daemons by type, and then by version.
func (c *Client) Versions(ctx context.Context) (map[string]map[string]int, error) {
	return ask[map[string]map[string]int](ctx, c.mon, Command{Prefix: "versions"})
}

// OSD is one entry of the OSD map.
type OSD struct {
	ID   int    `json:"osd"`
	UUID string `json:"uuid"`
	Up   int    `json:"up"`
	In   int    `json:"in"`
	// UpFrom is 0 for an OSD that has never run.
	UpFrom int64 `json:"up_from"`
}

// OSDs lists the OSDs that the cluster knows.
func (c *Client) OSDs(ctx context.Context) ([]OSD, error) {
	dump, err := ask[struct {
		OSDs []OSD `json:"osds"`
	}](ctx, c.mon, Command{Prefix: "osd dump"})
	return dump.OSDs, err
}

// MonObjection says why stopping a mon now would be unsafe, or "" if it would not.
func (c *Client) MonObjection(ctx context.Context, id string) (string, error) {
	return objection(c.mon(ctx, Command{Prefix: "mon ok-to-stop", IDs: []string{id}}))
}

// OSDObjection says why stopping an OSD now would be unsafe, or "" if it would not. It needs an active mgr.
func (c *Client) OSDObjection(ctx context.Context, id string) (string, error) {
	return objection(c.mgr(ctx, Command{Prefix: "osd ok-to-stop", IDs: []string{id}}))
}

func objection(_ []byte, err error) (string, error) {
	var e *Error
	if errors.As(err, &e) && (e.Errno == syscall.EBUSY || e.Errno == syscall.EAGAIN) {
		return e.Error(), nil
	}
	return "", err
}
