package osd

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/internal/plan"
)

const (
	migrationKey = "rookery/osd-migration"
	// maxBatch keeps the record small.
	maxBatch = 100

	recreating = "recreating OSDs in %s, as spec.storage.migration allows; status.storage says what each waits for"
)

// migration records the OSDs that are being recreated, all in one failure domain. They are treated like an entry of
// spec.storage.removals with reuseDisks: each is drained, and purged only when Ceph calls it safe to destroy. No pool
// therefore ever has fewer replicas than it should.
type migration struct {
	Domain string   `json:"domain,omitempty"`
	UUIDs  []string `json:"uuids,omitempty"`
}

func migrationConfirmed(c scope.Cluster) bool { return c.Spec.Storage.Migration.Confirmation != "" }

// withMigration returns the cluster with the migrating OSDs added to its removals. Without the confirmation, only the
// OSDs that are already purged count, so that they are recreated and the others get their data back.
func (s *state) withMigration() scope.Cluster {
	uuids := slices.DeleteFunc(slices.Clone(s.migration.UUIDs), func(uuid string) bool {
		_, known := s.osds[uuid]
		return known && !migrationConfirmed(s.c)
	})
	c, spec := s.c, *s.c.Spec
	if len(uuids) > 0 {
		spec.Storage.Removals = append(slices.Clip(spec.Storage.Removals), cephv1.OSDRemoval{UUIDs: uuids, ReuseDisks: true})
		c.Spec = &spec
	}
	return c
}

// difference says how an OSD's format differs from what the spec asks for, or "".
func (o *OSD) difference() string {
	want, wantsMetadata := o.settings.Encrypted, o.settings.MetadataDevice != ""
	if o.volume != nil {
		wantsMetadata = o.volume.set.Templates()[cephv1.VolumeMetadata] != nil
	}
	switch {
	case !o.selected:
		return ""
	case o.settings.WantsEncryption() && !o.Encrypted:
		return "is not encrypted"
	case o.Encrypted && !o.settings.WantsEncryption() && (want != nil || o.volume != nil):
		return "is encrypted"
	case wantsMetadata && !o.hasMetadata:
		return "has no metadata device"
	default:
		return ""
	}
}

// migrationInput is what Ceph reports for the choice of the next OSDs.
type migrationInput struct {
	domains map[int]string
	// unclean lists the states of the PGs that are not clean.
	unclean []string
	// whyNoRoom says why the other OSDs cannot take the data of these OSDs, or "".
	whyNoRoom func(ids []int) string
}

// ongoingMigrations returns the recorded OSDs that are still to be recreated. An OSD that is not purged yet drops out,
// and gets its data back, if an edit of the spec has made its migration unnecessary or impossible.
func (p *planner) ongoingMigrations() (uuids []string) {
	var batch []*OSD
	for _, uuid := range p.migration.UUIDs {
		i := slices.IndexFunc(p.located, func(o *OSD) bool { return o.UUID == uuid })
		switch _, known := p.osds[uuid]; {
		case !known && (p.reusing[uuid] || p.searching):
			uuids = append(uuids, uuid)
		case i < 0 || !migrationConfirmed(p.c):
		case p.located[i].difference() != "" && p.whyNotRecreate(p.located[i], batch) == "":
			uuids, batch = append(uuids, uuid), append(batch, p.located[i])
		}
	}
	return uuids
}

// planMigration decides the record that the next reconcile acts on. The operation of the plan is to store it.
func (p *planner) planMigration(in migrationInput, ongoing []string) (decided plan.Plan[migration], pending int) {
	var differing []*OSD
	for _, o := range p.located {
		if o.difference() != "" && (slices.Contains(p.migration.UUIDs, o.UUID) || !p.listedForRemoval(o.UUID)) {
			differing = append(differing, o)
		}
	}
	next, toRecreate := migration{Domain: p.migration.Domain, UUIDs: ongoing}, differing

	var action audit.Action
	switch {
	case len(next.UUIDs) > 0:
		decided.Wait("MigratingOSDs", recreating, next.Domain)
	case len(differing) == 0:
		next = migration{}
	case !migrationConfirmed(p.c):
		decided.Degrade("OSDsDiffer", "%s; to drain and recreate such OSDs, set spec.storage.migration.confirmation to "+
			"yes-really-migrate-osds", status.List(describeDifferences(differing)))
	case p.whyNotMigrateYet(in) != "":
		decided.Wait("MigratingOSDs", "the migration waits, because %s", p.whyNotMigrateYet(in))
	default:
		batch, refusal := p.nextBatch(differing, in)
		if len(batch) == 0 {
			decided.Degrade("MigrationRefused", "%s", refusal)
			decided.Later = append(decided.Later, audit.New(audit.Refuses, "MigrationRefused", "the OSDs", "%s", refusal))
			toRecreate = nil
			break
		}
		next.Domain = in.domains[batch[0].ID]
		for _, o := range batch {
			next.UUIDs = append(next.UUIDs, o.UUID)
		}
		action = audit.New(audit.Moves, "MigratingOSDs", next.Domain, "began to recreate OSDs in %s, because "+
			"spec.storage.migration allows it and %s", next.Domain, status.List(describeDifferences(batch)))
		decided.Wait("MigratingOSDs", recreating, next.Domain)
	}
	for i := 0; i < len(toRecreate) && migrationConfirmed(p.c); i++ {
		o := toRecreate[i]
		decided.Later = append(decided.Later, audit.New(audit.Formats, "FormattingDisks", o.subject(),
			"osd.%d is drained, purged and formatted again, because it %s", o.ID, o.difference()))
	}
	if next.Domain != p.migration.Domain || !slices.Equal(next.UUIDs, p.migration.UUIDs) {
		decided.Do(next, action)
		decided.Poll()
	}
	return decided, len(differing)
}

func describeDifferences(osds []*OSD) (texts []string) {
	for _, o := range osds {
		texts = append(texts, fmt.Sprintf("osd.%d %s", o.ID, o.difference()))
	}
	return texts
}

// whyNotMigrateYet says what the cluster must finish before more OSDs are drained, or "".
func (p *planner) whyNotMigrateYet(in migrationInput) string {
	osds := slices.Collect(maps.Values(p.osds))
	switch {
	case p.searching || len(p.selected) > 0:
		return "disks are being scanned or formatted"
	case slices.ContainsFunc(p.located, func(o *OSD) bool { return p.osds[o.UUID].UpFrom == 0 }):
		return "a new OSD has not started"
	case slices.ContainsFunc(osds, func(o ceph.OSD) bool { return o.Up == 0 && o.In == 1 && o.UpFrom > 0 }):
		return "an OSD is down"
	case slices.ContainsFunc(osds, func(o ceph.OSD) bool { return p.listedForRemoval(o.UUID) }):
		return "an OSD is being removed"
	case !p.mgrAvailable || len(in.unclean) > 0:
		return "not all PGs are clean"
	default:
		return ""
	}
}

// nextBatch chooses as many OSDs of one failure domain as the other OSDs have room for. If there are none, it says why.
func (p *planner) nextBatch(differing []*OSD, in migrationInput) (batch []*OSD, refusal string) {
	byDomain := map[string][]*OSD{}
	for _, o := range differing {
		byDomain[in.domains[o.ID]] = append(byDomain[in.domains[o.ID]], o)
	}
	// The domain that was begun is finished first.
	for _, domain := range append([]string{p.migration.Domain}, slices.Sorted(maps.Keys(byDomain))...) {
		var ids []int
		for _, o := range byDomain[domain] {
			why := cmp.Or(p.whyNotBegin(o), p.whyNotRecreate(o, batch))
			if why == "" {
				why = in.whyNoRoom(append(slices.Clip(ids), o.ID))
			}
			if why != "" {
				refusal = cmp.Or(refusal, fmt.Sprintf("osd.%d %s, and is not recreated, because %s", o.ID, o.difference(), why))
			} else if batch, ids = append(batch, o), append(ids, o.ID); len(batch) == maxBatch {
				break
			}
		}
		if len(batch) > 0 {
			break
		}
	}
	return batch, refusal
}

// describeWanted adds to an OSD what its node's scan and the spec say about it.
func (o *OSD) describeWanted(v *verdict) {
	o.settings, o.selected = v.disk.settings, v.disk.selected && !v.disk.forMetadata
	o.hasMetadata, o.disk = v.hasMetadata(), v.disk
	// Rook labels a Deployment by the spec, so only the disk can tell.
	o.Encrypted = v.part.Encrypted && o.Layout == device.OnLVM
}
