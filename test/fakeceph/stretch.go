package fakeceph

import (
	"slices"
	"syscall"

	"github.com/rookery-io/rookery/internal/ceph"
)

// SetStretchState sets the flags that real Ceph sets when it loses a data zone, and when that zone is back.
func (c *Cluster) SetStretchState(state ceph.StretchState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.osdMap.Stretch = state
}

func (c *Cluster) sharesZone(id, except string) bool {
	for other := range c.mons {
		if other != id && other != except && c.locations[other] == c.locations[id] {
			return true
		}
	}
	return false
}

func (c *Cluster) stretchWrites() writes {
	return writes{
		"mon set election_strategy": func(ceph.Command) error { c.monMap.Strategy = ceph.ElectByConnectivity; return nil },
		"mon enable_stretch_mode":   c.enableStretchMode,
		"mon set_new_tiebreaker": func(cmd ceph.Command) error {
			if !c.monMap.StretchMode || c.sharesZone(cmd.Name, c.monMap.Tiebreaker) {
				return fail(syscall.EINVAL, "mon.%s cannot be the tiebreaker", cmd.Name)
			}
			c.monMap.Tiebreaker = cmd.Name
			return nil
		},
	}
}

func (c *Cluster) enableStretchMode(cmd ceph.Command) error {
	rule := c.crush.Rule(cmd.NewRule)
	switch {
	case rule == nil:
		return fail(syscall.ENOENT, "unrecognized crush rule")
	case c.monMap.StretchMode || c.monMap.Strategy != ceph.ElectByConnectivity || c.sharesZone(cmd.Tiebreaker, ""):
		return fail(syscall.EINVAL, "the mons are not set up for stretch mode")
	case slices.ContainsFunc(c.pools, func(p *pool) bool { return p.Size != 3 && p.Rule != rule.ID }):
		return fail(syscall.EINVAL, "stretch mode pools must start out with the default size")
	}
	for _, p := range c.pools {
		p.Rule, p.Size = rule.ID, 4
	}
	c.monMap.StretchMode, c.monMap.Tiebreaker = true, cmd.Tiebreaker
	return nil
}
