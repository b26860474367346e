package identity

import (
	"slices"

	"github.com/rookery-io/rookery/internal/ceph"
)

// stored is an identity with the data of its ConfigMap. Each part is nil if its object does not exist.
type stored struct {
	id        *Identity
	endpoints map[string]string
}

// refuseNewIdentity returns an error if there are signs of an earlier identity, whose data a new one could not access.
func refuseNewIdentity(hasRecord bool, monDeployments int, statusFSID string) error {
	if !hasRecord && monDeployments == 0 && statusFSID == "" {
		return nil
	}
	return damaged("Secret %s with this cluster's fsid and keys is missing; restore it from a backup. To start a new, "+
		"empty cluster instead, delete the CephCluster and ConfigMap %s first", SecretName, EndpointsConfigMap)
}

// planRecovery returns what to write to the Secret and to the ConfigMap. A part is nil if it needs no write.
// Whatever is missing or older than the backup is taken from the backup, unless that belongs to another cluster.
func planRecovery(live, backup stored, statusFSID string) (write stored) {
	fsid := statusFSID
	if live.id != nil {
		fsid = live.id.FSID
	}
	if backup.id == nil || (fsid != "" && fsid != backup.id.FSID) {
		return write
	}
	if live.endpoints == nil || recordIsOlder(live.endpoints, backup.endpoints) {
		write.endpoints = backup.endpoints
	}
	if write.id = backup.id; live.id != nil {
		merged := *live.id
		merged.MonKey = newerKey(live.id.MonKey, backup.id.MonKey)
		merged.AdminKey = newerKey(live.id.AdminKey, backup.id.AdminKey)
		merged.Versions = live.id.Versions.raisedTo(backup.id.Versions)
		merged.New = false // There is no backup before the first quorum.
		if write.id = &merged; merged == *live.id {
			write.id = nil
		}
	}
	return write
}

func newerKey(live, backup string) string {
	if ceph.KeyCreated(backup).After(ceph.KeyCreated(live)) {
		return backup
	}
	return live
}

func (v Versions) raisedTo(other Versions) Versions {
	later := func(a, b ceph.Version) ceph.Version {
		return slices.MaxFunc([]ceph.Version{a, b}, ceph.Version.Compare)
	}
	return Versions{Oldest: later(v.Oldest, other.Oldest), Newest: later(v.Newest, other.Newest)}
}

// recordIsOlder relies on three facts: no mon id is used twice, a removed mon never returns, and the list of used
// restore requests only grows.
func recordIsOlder(liveData, backupData map[string]string) bool {
	live, errLive := parseRecord(liveData, "")
	backup, errBackup := parseRecord(backupData, "")
	switch {
	case errLive != nil || errBackup != nil:
		return false
	case live.MaxID != backup.MaxID:
		return live.MaxID < backup.MaxID
	}
	removedSince := func(m Mon) bool { return backup.All().Find(m.ID) == nil }
	return len(live.Restored) < len(backup.Restored) || slices.ContainsFunc(live.All(), removedSince)
}

// planBackup says whether the live identity may be written to the backup, and whether the backup must be archived
// first. backup is nil if it is missing or unreadable. accepted is true if the mons have just accepted the identity.
func planBackup(live, backup *Identity, accepted bool) (write, archive bool) {
	switch {
	case live.New:
		return false, false
	case backup == nil:
		return true, false
	}
	same := backup.FSID == live.FSID && backup.AdminKey == live.AdminKey && backup.MonKey == live.MonKey
	// The disks of an earlier cluster may still exist, so its backup is never overwritten.
	return accepted || same, accepted && backup.FSID != live.FSID
}

// mayDeleteBackup reports whether a backup may be deleted after a cluster's data is wiped. The backup of another
// cluster must stay, because the wipe has left that cluster's disks alone. backup is nil if it is unreadable.
func mayDeleteBackup(backup *Identity, wipedFSID string) bool {
	return backup == nil || backup.FSID == wipedFSID
}
