package ceph

import (
	"context"
	"errors"
	"regexp"
	"slices"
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
	Mons struct {
		Count int `json:"num_mons"`
	} `json:"monmap"`
	OSDs struct {
		Count int `json:"num_osds"`
		Up    int `json:"num_up_osds"`
		In    int `json:"num_in_osds"`
	} `json:"osdmap"`
}

// Health is the cluster's overall health and the checks that fail, by code.
type Health struct {
	Status string                 `json:"status"`
	Checks map[string]HealthCheck `json:"checks"`
	Mutes  []Mute                 `json:"mutes,omitempty"`
}

// HealthCheck is one failing check.
type HealthCheck struct {
	Severity string `json:"severity"`
	Muted    bool   `json:"muted"`
	Summary  struct {
		Message string `json:"message"`
	} `json:"summary"`
}

// Usage is the raw space on all OSDs, and the states of the placement groups.
type Usage struct {
	Total     int64 `json:"bytes_total"`
	Used      int64 `json:"bytes_used"`
	Available int64 `json:"bytes_avail"`

	States []PGCount `json:"pgs_by_state"`
}

// PGCount counts the placement groups in one state.
type PGCount struct {
	State string `json:"state_name"`
	Count int    `json:"count"`
}

// Unclean lists the placement group states that do not match clean. Without a mgr, the only state is unknown.
func (s *Status) Unclean(clean *regexp.Regexp) (states []string) {
	if !s.Mgr.Available {
		return []string{"unknown"}
	}
	for _, pgs := range s.Usage.States {
		if !clean.MatchString(pgs.State) {
			states = append(states, pgs.State)
		}
	}
	slices.Sort(states)
	return states
}

// ErrElection means that the mon that answered is in an election, and so reports an empty quorum.
var ErrElection = errors.New("the mons are electing a leader")

// Status reads health, quorum and capacity.
func (c *Client) Status(ctx context.Context) (Status, error) {
	s, err := ask[Status](ctx, c.mon, Command{Prefix: "status"})
	if err == nil && len(s.Quorum) == 0 {
		return Status{}, ErrElection
	}
	return s, err
}

// Versions counts running daemons by type, and then by version.
func (c *Client) Versions(ctx context.Context) (map[string]map[string]int, error) {
	return ask[map[string]map[string]int](ctx, c.mon, Command{Prefix: "versions"})
}

// Mute is a muted health check.
type Mute struct {
	Code string `json:"code"`
}

// SetMute mutes or unmutes a health check. The mute is sticky: it remains while the check passes.
func (c *Client) SetMute(ctx context.Context, code string, on bool) error {
	if on {
		return c.do(ctx, Command{Prefix: "health mute", Code: code, Sticky: true})
	}
	return c.do(ctx, Command{Prefix: "health unmute", Code: code})
}
