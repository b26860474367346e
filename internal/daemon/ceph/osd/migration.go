package osd

import (
	"context"
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd/removal"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// migrate reports the OSDs whose format differs from the spec, and chooses which of them are recreated next.
// It returns the UUIDs of the stored record that the migration goes on with.
func (p *provisioner) migrate(
	ctx context.Context, decided *planner, st *cephv1.StorageStatus, r *status.Report,
) (ongoing []string) {
	ongoing = decided.ongoingMigrations()
	in := migrationInput{domains: p.view.Domains, unclean: p.view.Unclean}
	differs := func(o *OSD) bool { return o.difference() != "" }
	if migrationConfirmed(p.c) && decided.whyNotMigrateYet(in) == "" && slices.ContainsFunc(decided.located, differs) {
		space, err := p.view.Client.OSDSpace(ctx)
		if r.Failed(err) {
			return ongoing
		}
		in.whyNoRoom = removal.Room(p.view.OSDs, p.view.Crush, space)
	}
	next, pending := decided.planMigration(in, ongoing)
	st.OSD.MigrationStatus.Pending = pending
	next.Run(ctx, r, func(ctx context.Context, record migration) error {
		if len(record.UUIDs) == 0 || slices.Contains(p.migration.UUIDs, record.UUIDs[0]) {
			ctx = audit.Record(ctx)
		}
		if record.Domain == "" && len(record.UUIDs) == 0 {
			return p.view.Client.RemoveConfigKey(ctx, migrationKey)
		}
		return ceph.SaveRecord(ctx, p.view.Client, migrationKey, record)
	})
	return ongoing
}
