package mirror

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// stamp returns the new part of a status. The part keeps its old timestamps unless something else in it has changed.
func stamp[T any](old, now *T, times func(*T) *cephv1.CheckedAt) *T {
	if old != nil {
		if *times(now) = *times(old); equality.Semantic.DeepEqual(old, now) {
			return now
		}
	}
	at := time.Now().UTC().Format(time.RFC3339)
	*times(now) = cephv1.CheckedAt{LastChecked: at, LastChanged: at}
	return now
}

// recheck schedules the next check of the mirroring's health, and reports whether checks are enabled.
func recheck(check cephv1.PeriodicCheck, r *status.Report) bool {
	if interval, _ := time.ParseDuration(check.Interval); interval > 0 && !check.Disabled { // validated
		r.After(max(time.Second, interval))
	}
	return !check.Disabled
}

// ignoreInDryRun is for a read of something that a dry run has not really created or enabled.
func ignoreInDryRun(ctx context.Context, err error) error {
	if audit.DryRun(ctx) {
		return nil
	}
	return err
}

func mirroringAction(subject string, enabled bool) audit.Action {
	if enabled {
		return audit.New(audit.Changes, "MirroringChanged", subject, "configured mirroring of %s, to match the spec", subject)
	}
	return audit.New(audit.Changes, "MirroringChanged", subject,
		"disabled mirroring of %s, because the spec no longer asks for it", subject)
}

// removal describes the removal of a peer, a schedule or another entry of spec.mirroring.
func removal(reason, subject, what string) audit.Action {
	return audit.New(audit.Deletes, reason, subject,
		"removed %s from the mirroring of %s, because the spec no longer asks for it", what, subject)
}

// converge removes the obsolete items, adds the wanted items that are new or missing, and updates the record in
// applied. missing may be nil. converge stops at the first step that fails, and then reports false.
func converge[T comparable](applied *[]T, want []T, missing, add, remove func(T) bool) bool {
	for _, item := range obsolete(*applied, want) {
		if !remove(item) {
			return false
		}
		*applied = slices.DeleteFunc(*applied, func(other T) bool { return other == item })
	}
	for _, item := range want {
		known := slices.Contains(*applied, item)
		if (!known || (missing != nil && missing(item))) && !add(item) {
			return false
		}
		if !known {
			*applied = append(*applied, item)
		}
	}
	return true
}
