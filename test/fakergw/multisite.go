package fakergw

import (
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// A Gateway also stands for a whole realm, whose zones all have the same users and buckets at once. Each log has one
// shard.

// Join adds a zone to the realm's only zone group, or changes its endpoints. The first zone is the master.
func (g *Gateway) Join(group, name string, endpoints []string, promote bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.period == nil {
		g.period, promote = &rgwadmin.Period{ID: "period"}, true
		g.period.Map.ZoneGroups = []rgwadmin.ZoneGroup{{Name: group}}
	}
	only := &g.period.Map.ZoneGroups[0]
	only.Zones = slices.DeleteFunc(only.Zones, func(z rgwadmin.Zone) bool { return z.ID == name })
	only.Zones = append(only.Zones, rgwadmin.Zone{ID: name, Name: name, Endpoints: endpoints, SyncFromAll: true})
	if promote {
		g.period.MasterID, only.MasterID = name, name
	}
}

// Master names the master zone.
func (g *Gateway) Master() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.period.MasterID
}

// SetBehind gives every log a change that no zone has applied, or no such change for the zero time.
func (g *Gateway) SetBehind(since time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.behindSince = since
}

func (g *Gateway) multisite(api string, query url.Values) ([]byte, *rgwadmin.Error) {
	switch {
	case g.period == nil:
		return nil, absent("Key")
	case api == "realm/period":
		return asJSON(g.period)
	case query.Has("status"):
		const info = `{"status":"sync","period":"period","num_shards":1}`
		return []byte(`{"info":` + info + `,"markers":[{"key":0,"val":{"state":1}}]}`), nil
	case g.behindSince.IsZero():
		return []byte(`{"entries":[]}`), nil
	default:
		return fmt.Appendf(nil, `{"entries":[{"timestamp":%q}]}`, g.behindSince.UTC().Format(time.RFC3339Nano)), nil
	}
}
