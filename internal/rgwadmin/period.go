package rgwadmin

import (
	"cmp"
	"context"
	"errors"
)

// Period is the configuration of a realm that all of its zones share.
type Period struct {
	ID string
	// RealmEpoch increases when the master zone changes, and Epoch with every other change.
	RealmEpoch int64 `json:"realm_epoch"`
	Epoch      int64
	// MasterID is the id of the zone that may change users and buckets.
	MasterID string `json:"master_zone"`
	Map      struct {
		ZoneGroups []ZoneGroup
	} `json:"period_map"`
}

// ZoneGroup is a set of zones that copy their objects to each other.
type ZoneGroup struct {
	Name     string
	MasterID string `json:"master_zone"`
	Zones    []Zone
}

// Zone is a member of a zone group.
type Zone struct {
	ID, Name  string
	Endpoints []string
	// Unless SyncFromAll is set, the zone copies objects only from the zones that SyncFrom names.
	SyncFromAll bool     `json:"sync_from_all"`
	SyncFrom    []string `json:"sync_from"`
}

// Period reads the period that this zone follows.
func (c *Client) Period(ctx context.Context) (*Period, error) {
	period, err := get[Period](ctx, c, "the realm's period", "realm/period", nil)
	if period == nil {
		return nil, cmp.Or(err, errors.New("read the realm's period: the gateway is in no realm"))
	}
	return period, nil
}

// NewerThan reports whether a period replaces another period of the same realm.
func (p *Period) NewerThan(other *Period) bool {
	return p.RealmEpoch > other.RealmEpoch || (p.ID == other.ID && p.Epoch > other.Epoch)
}

// ZoneWithID returns the zero Zone if the period has no such zone.
func (p *Period) ZoneWithID(id string) Zone {
	zone, _ := p.find(func(z Zone) bool { return z.ID == id })
	return zone
}

// ZoneNamed returns a zone and its group, or zero values if the period has no such zone.
func (p *Period) ZoneNamed(name string) (Zone, ZoneGroup) {
	return p.find(func(z Zone) bool { return z.Name == name })
}

func (p *Period) find(matches func(Zone) bool) (Zone, ZoneGroup) {
	for _, group := range p.Map.ZoneGroups {
		for _, zone := range group.Zones {
			if matches(zone) {
				return zone, group
			}
		}
	}
	return Zone{}, ZoneGroup{}
}

// Peer returns a client for another zone of the realm. That zone accepts the same system user.
func (c *Client) Peer(zone Zone) *Client {
	return &Client{peer: zone.Name, peerEndpoints: zone.Endpoints, Authorities: c.Authorities, Keys: c.Keys}
}
