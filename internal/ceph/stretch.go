package ceph

import "context"

// ElectByConnectivity is the election strategy that stretch mode needs.
const ElectByConnectivity = 3

// StretchState is the part of the OSD map that describes stretch mode.
type StretchState struct {
	// Degraded is not 0 from the loss of a data zone until that zone has recovered. Recovering is not 0 once it is back.
	Degraded   int `json:"degraded_stretch_mode"`
	Recovering int `json:"recovering_stretch_mode"`
}

// SetConnectivityElections makes the mons elect the leader that reaches the other mons best.
func (c *Client) SetConnectivityElections(ctx context.Context) error {
	return c.do(ctx, Command{Prefix: "mon set election_strategy", Strategy: "connectivity"})
}

// EnableStretchMode gives every pool the rule and four replicas. zoneType is the CRUSH type of the two data zones.
func (c *Client) EnableStretchMode(ctx context.Context, tiebreaker, rule, zoneType string) error {
	return c.do(ctx, Command{Prefix: "mon enable_stretch_mode", Tiebreaker: tiebreaker, NewRule: rule, ZoneType: zoneType})
}

// SetTiebreaker makes another mon the tiebreaker. Ceph refuses if the mon shares its zone with any but the old one.
func (c *Client) SetTiebreaker(ctx context.Context, id string) error {
	return c.do(ctx, Command{Prefix: "mon set_new_tiebreaker", Name: id})
}
