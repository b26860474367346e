package budget

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	ledgerKey            = "rookery/maintenance"
	defaultWindowMinutes = 30
)

// window is one OSD's maintenance. An OSD whose flag an administrator set gets none, so that flag is never cleared.
type window struct {
	Since time.Time `json:"since"`
	// Over says that the flag was cleared while the OSD was still away.
	Over bool `json:"over,omitempty"`
}

// ensureNoOut keeps Ceph from moving the data of a drained node's OSDs for the maintenance window.
// A window is recorded, by OSD UUID, before its flag is set and until that is cleared.
func (b *Budget) ensureNoOut(ctx context.Context, r *status.Report) error {
	client := b.view.Client
	stored, err := ceph.LoadRecord[map[string]window](ctx, client, ledgerKey)
	if err != nil {
		return err
	}
	length := time.Duration(cmp.Or(b.c.Spec.DisruptionManagement.OSDMaintenanceTimeout, defaultWindowMinutes)) * time.Minute
	next := map[string]window{}
	var set, unset []*ceph.OSD
	for i := range b.view.OSDs {
		o := &b.view.OSDs[i]
		away := b.enabled() && b.osds[i].counts && !b.osds[i].up
		w, ours := stored[o.UUID]
		if !ours && away && !o.NoOut() && b.cordonedNode(b.osds[i].id) != "" {
			w, ours = window{Since: time.Now().UTC().Truncate(time.Second)}, true
		}
		if !ours {
			continue
		}
		open := away && !w.Over && time.Since(w.Since) < length
		if open && !o.NoOut() {
			set = append(set, o)
		} else if !open && !w.Over && o.NoOut() {
			unset = append(unset, o)
		}
		if away {
			next[o.UUID] = window{Since: w.Since, Over: !open}
			r.After(time.Until(w.Since.Add(length)))
		}
	}

	if err := b.flag(ctx, unset, false, "cleared noout on %s"); err != nil {
		return err
	}
	if !maps.EqualFunc(next, stored, func(a, b window) bool { return a.Over == b.Over }) {
		if err := ceph.SaveRecord(ctx, client, ledgerKey, next); err != nil {
			return err
		}
	}
	return b.flag(ctx, set, true, "set noout on %s, on a cordoned node, for up to "+length.String())
}

func (b *Budget) flag(ctx context.Context, osds []*ceph.OSD, on bool, event string) error {
	names := make([]string, len(osds))
	for i, o := range osds {
		names[i] = o.Name()
	}
	err := errors.Join(ceph.Together(osds, func(o *ceph.OSD) error { return b.view.Client.SetNoOut(ctx, o, on) })...)
	if err == nil && len(osds) > 0 {
		audit.Note(ctx, "Maintenance", "", event, status.List(names))
	}
	return err
}
