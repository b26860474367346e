package rgw

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// planSyncStatus returns the new status.sync, and reports the logs that the zone is far behind or cannot compare.
// Where the time of the oldest change is not known, an entry keeps its earlier time, or starts with now.
func planSyncStatus(before, seen []cephv1.ZoneSync, now time.Time, r *status.Report) []cephv1.ZoneSync {
	for i := range seen {
		entry := &seen[i]
		if entry.CaughtUp() {
			continue
		}
		sameLog := func(old cephv1.ZoneSync) bool { return old.Source == entry.Source && old.Log == entry.Log }
		if at := slices.IndexFunc(before, sameLog); at >= 0 {
			entry.BehindSince = cmp.Or(entry.BehindSince, before[at].BehindSince)
		}
		entry.BehindSince = cmp.Or(entry.BehindSince, new(metav1.NewTime(now).Rfc3339Copy()))
		r.After(syncInterval)
		if entry.Error != "" {
			r.Degrade("SyncUnknown", "%s", describeSync(*entry))
		} else if now.Sub(entry.BehindSince.Time) > tolerableLag {
			r.Degrade("SyncBehind", "%s since %s; see radosgw-admin sync error list", describeSync(*entry),
				entry.BehindSince.UTC().Format(time.RFC3339))
		}
	}
	return seen
}

func describeSync(s cephv1.ZoneSync) string {
	if s.Error != "" {
		return fmt.Sprintf("the zone's %s cannot be compared with the zone %s (%s)", s.Log, s.Source, s.Error)
	}
	return fmt.Sprintf("the zone's %s is behind the zone %s in %s", s.Log, s.Source,
		status.Count(int(s.ShardsBehind), "shard"))
}

// promotionState is what a reconcile has observed about the promotion of a zone.
type promotionState struct {
	zone string
	spec cephv1.ZonePromotion
	// done is the highest generation that needs no more work. It is nil for a zone that is seen for the first time.
	done *int64
	// master is the master of the zone group, or "" if this zone's gateways do not answer.
	master string
	// sync was measured in this reconcile.
	sync []cephv1.ZoneSync
	// started is true while a Job that promotes the zone exists, and failed once that Job has failed.
	started, failed bool
}

// promotionStep is the next step for spec.promotion.
type promotionStep int

const (
	noPromotion promotionStep = iota
	// recordAsDone stores the spec's generation, and changes nothing in the realm.
	recordAsDone
	promote
)

type promotionPlan struct {
	status.Report
	step promotionStep
	// masterIsLost lets Ceph commit the period although this zone may lack metadata.
	masterIsLost bool
}

// planPromotion promotes a zone only if it has all of the master's metadata, or if the spec names that master as lost.
func planPromotion(s promotionState) (p promotionPlan) {
	metadata := slices.IndexFunc(s.sync, func(entry cephv1.ZoneSync) bool { return entry.Log == cephv1.SyncMetadata })
	switch lost := s.spec.LostMaster; {
	// A zone that is rebuilt from old manifests must not take over with no metadata.
	case s.done == nil:
		p.step = recordAsDone
	case s.spec.Generation <= *s.done:
		if lost != "" {
			p.Degrade("LostMasterStillSet", "spec.promotion.lostMaster would make the next promotion skip its check; "+
				"remove the field, or increase spec.promotion.generation to promote the zone now")
		}
	// The gateways pause during a commit, so they cannot be asked while the Job runs.
	case s.started && !s.failed:
		p.step, p.masterIsLost = promote, lost != ""
	case s.master == s.zone:
		p.step = recordAsDone
	case s.master == "":
		p.Wait("PromotionWaiting", "the zone is not promoted until one of its gateways answers; see the status of its stores")
		p.After(syncInterval)
	case lost != "" && lost != s.master:
		p.Stall("PromotionRefused", "spec.promotion.lostMaster is %s, but the master zone is %s; correct or remove the field",
			lost, s.master)
	case lost != "":
		p.step, p.masterIsLost = promote, true
	case metadata < 0 || !s.sync[metadata].CaughtUp():
		cause := "the zone's metadata has not been compared with the master zone"
		if metadata >= 0 {
			cause = describeSync(s.sync[metadata])
		}
		p.Wait("PromotionWaiting", "the zone is not promoted, because %s; if the master zone is lost, set "+
			"spec.promotion.lostMaster to %s, which gives up the users and buckets that only that zone has", cause, s.master)
		p.After(2 * time.Second)
	default:
		p.step = promote
	}
	return p
}
