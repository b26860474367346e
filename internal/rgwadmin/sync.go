package rgwadmin

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// A log has 64 or 128 shards, and each takes one request.
const concurrentShards = 8

// Lag says how far a zone is behind one log of another zone.
type Lag struct {
	// Shards counts the shards with changes that the zone has not applied.
	Shards int32
	// Oldest is the time of the oldest such change. It is zero while the zone makes its first full copy.
	Oldest time.Time
}

// syncStatus is the position of a zone in each shard of a log.
type syncStatus struct {
	Info struct {
		Status, Period string
		Shards         int32 `json:"num_shards"`
		RealmEpoch     int64 `json:"realm_epoch"`
	}
	Markers []struct {
		Shard int `json:"key"`
		Val   struct {
			// The metadata log has State and RealmEpoch, and the data log has Status.
			State          int
			RealmEpoch     int64 `json:"realm_epoch"`
			Status, Marker string
		}
	}
}

// MetadataLag compares this zone's position with the metadata log of the master zone.
func (c *Client) MetadataLag(ctx context.Context, period *Period) (Lag, error) {
	position, err := c.syncStatus(ctx, url.Values{"type": {"metadata"}})
	if err != nil {
		return Lag{}, err
	}
	// The zone finishes the log of an earlier period first.
	if position.Info.Period != period.ID {
		return Lag{Shards: max(position.Info.Shards, 1)}, nil
	}
	for i := range position.Markers {
		if marker := &position.Markers[i].Val; marker.RealmEpoch < position.Info.RealmEpoch {
			marker.Marker = ""
		}
	}
	return c.Peer(period.ZoneWithID(period.MasterID)).lag(ctx, position, "metadata", period.ID)
}

// DataLag compares this zone's position with the data log of another zone.
func (c *Client) DataLag(ctx context.Context, source Zone) (Lag, error) {
	position, err := c.syncStatus(ctx, url.Values{"type": {"data"}, "source-zone": {source.ID}})
	if err != nil {
		return Lag{}, err
	}
	return c.Peer(source).lag(ctx, position, "data", "")
}

func (c *Client) syncStatus(ctx context.Context, query url.Values) (*syncStatus, error) {
	query.Set("status", "")
	position, err := get[syncStatus](ctx, c, "the sync status", "log", query)
	if position == nil && err == nil {
		err = errors.New("no gateway of this zone has started to sync")
	}
	return position, err
}

// lag reads the first entry after the position in each shard of this zone's log.
func (c *Client) lag(ctx context.Context, position *syncStatus, log, period string) (lag Lag, err error) {
	if position.Info.Status != "sync" {
		return Lag{Shards: max(position.Info.Shards, 1)}, nil
	}
	source, done := c.keepingConnections(ctx, concurrentShards)
	defer done()
	var mu sync.Mutex
	var inFullSync int32
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(concurrentShards)
	for _, marker := range position.Markers {
		if marker.Val.State == 0 && marker.Val.Status != "incremental-sync" {
			inFullSync++
			continue
		}
		reads.Go(func() error {
			changed, found, err := source.nextChange(ctx, url.Values{
				"type": {log}, "period": {period}, "id": {strconv.Itoa(marker.Shard)}, "marker": {marker.Val.Marker},
			})
			mu.Lock()
			defer mu.Unlock()
			if found {
				if lag.Shards++; lag.Oldest.IsZero() || changed.Before(lag.Oldest) {
					lag.Oldest = changed
				}
			}
			return err
		})
	}
	err = reads.Wait()
	lag.Shards += inFullSync
	return lag, err
}

func (c *Client) nextChange(ctx context.Context, query url.Values) (changed time.Time, found bool, err error) {
	query.Set("max-entries", "1")
	page, err := get[struct{ Entries []struct{ Timestamp string } }](ctx, c, "the log of zone "+c.peer, "log", query)
	if page == nil || len(page.Entries) == 0 {
		return changed, false, err
	}
	// Some releases put a space between the date and the time.
	if changed, err = time.Parse(time.RFC3339, strings.Replace(page.Entries[0].Timestamp, " ", "T", 1)); err != nil {
		return changed, false, fmt.Errorf("read the log of zone %s: %w", c.peer, err)
	}
	return changed, true, nil
}
