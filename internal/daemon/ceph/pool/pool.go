// Package pool creates, configures and deletes RADOS pools.
package pool

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-logr/logr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// The applications that a pool is tagged with.
const (
	ApplicationRBD = "rbd"
	ApplicationFS  = "cephfs"
	ApplicationRGW = "rgw"
	ApplicationNFS = "nfs"
)

// A small pool starts with this many placement groups, which is also its minimum for the autoscaler.
const fewPGs = 8

// Pool manages one pool during one reconcile.
type Pool struct {
	Client *ceph.Client
	Owners *owner.Records
	Name   string
	Spec   *cephv1.PoolSpec
	Status *cephv1.PoolStatus
	// DefaultRoot and DefaultApplication apply if the spec names no root or application.
	DefaultRoot        string
	DefaultApplication string
	// Stretch is nil unless the cluster is stretched.
	Stretch *Stretch
	// Small marks a pool that stores only metadata.
	Small bool

	// newRules and newProfiles have the names of what this reconcile has created.
	newRules, newProfiles []string
}

func (p *Pool) application() string { return cmp.Or(p.Spec.Application, p.DefaultApplication) }

func (p *Pool) spread() ceph.Placement {
	if p.Stretch != nil {
		return p.Stretch.Placement
	}
	root, domain := cmp.Or(p.Spec.CrushRoot, p.DefaultRoot), cmp.Or(p.Spec.FailureDomain, "host")
	s := ceph.Placement{Root: root, FailureDomain: domain, Class: p.Spec.DeviceClass}
	if hybrid := p.Spec.Replicated.HybridStorage; hybrid != nil && p.Spec.IsReplicated() {
		s.PrimaryClass, s.Class = hybrid.PrimaryDeviceClass, hybrid.SecondaryDeviceClass
	} else if count, subDomain := p.Spec.PerFailureDomain(); count > 1 {
		s.PerDomain, s.SubFailureDomain = int(count), subDomain
	}
	return s
}

// as returns a context for the writes of an action on the pool.
func (p *Pool) as(ctx context.Context, effect audit.Effect, reason, format string, args ...any) context.Context {
	return audit.As(ctx, effect, reason, "pool "+p.Name, format, args...)
}

// width is the number of copies or chunks.
func (p *Pool) width() int {
	return int(p.Spec.Replicated.Size + p.Spec.ErasureCoded.DataChunks + p.Spec.ErasureCoded.CodingChunks)
}

// minWidth is how many copies or chunks must be placed for the pool to work: the spec's min_size, or Ceph's default.
func (p *Pool) minWidth() int {
	if n, err := strconv.Atoi(p.Spec.Parameters["min_size"]); err == nil && n > 0 {
		return n
	}
	if ec := p.Spec.ErasureCoded; p.Spec.IsErasureCoded() {
		return int(ec.DataChunks + min(1, ec.CodingChunks-1))
	}
	return p.width() - p.width()/2
}

// Ensure creates or updates the pool, and reports whether it is active and matches the spec.
func (p *Pool) Ensure(ctx context.Context, r *status.Report) bool {
	p.Status.Info = map[string]string{"type": "Replicated", "failureDomain": p.spread().FailureDomain}
	if p.Spec.IsErasureCoded() {
		p.Status.Info["type"] = "Erasure Coded"
	}
	live, err := p.Client.Pool(ctx, p.Name)
	if r.Failed(err) {
		return false
	}
	crush, err := p.Client.CrushMap(ctx)
	if r.Failed(err) {
		return false
	}

	isNew, placed := live == nil, true
	switch {
	case !p.fitsStretch(!isNew, r):
		return false
	case isNew:
		if p.Status.PoolID != 0 {
			audit.Note(ctx, "PoolMissing", "pool "+p.Name,
				"the pool %s is no longer in Ceph, and is created again, empty", p.Name)
		}
		*p.Status = cephv1.PoolStatus{Info: p.Status.Info}
		// The first settings are part of this action.
		ctx = p.as(ctx, audit.Changes, "PoolCreated", "created the pool %s, %s, because it did not exist",
			p.Name, p.spread())
		if live = p.create(ctx, crush, r); live == nil {
			return false
		}
	case !p.fits(ctx, live, r):
		return false
	default:
		placed = p.move(ctx, live, crush, r)
	}
	var background sync.WaitGroup
	var errRecord error
	managedBefore := p.Status.PoolID == live.ID
	// Concurrently with the settings, so that the mons commit both in one round.
	background.Go(func() { errRecord = p.record(ctx, live, crush, managedBefore) })
	if !managedBefore {
		*p.Status = cephv1.PoolStatus{PoolID: live.ID, Info: p.Status.Info}
	}

	// An erasure-coded pool stores only the data of images that are in another pool.
	storesImages := p.application() == ApplicationRBD && p.Spec.IsReplicated()
	if isNew && storesImages {
		// A new pool accepts writes seconds before the mgr says so. If this fails, it is tried again below.
		background.Go(func() { p.Status.RBDInitialized = p.Client.InitRBD(ctx, p.Name) == nil })
	}
	configured := p.configure(ctx, live, r)
	background.Wait()
	if r.Failed(errRecord) || !p.active(ctx, live, crush, r) {
		return false
	}
	p.checkAutoscaler(ctx, live, crush, r)
	p.checkHybrid(p.placedAs(live, crush), crush, r)
	if storesImages && !p.Status.RBDInitialized {
		p.Status.RBDInitialized = !r.Failed(p.Client.InitRBD(audit.Record(ctx), p.Name))
	}
	r.ReadyMessage = "the pool " + p.Name + " is active"
	return placed && configured && (p.Status.RBDInitialized || !storesImages)
}

// record stores the pool's owner, and the CRUSH rules and profiles that are deleted with the pool.
func (p *Pool) record(ctx context.Context, live *ceph.Pool, crush *ceph.CrushMap, managedBefore bool) error {
	return p.Owners.Set(ctx, owner.Pool(p.Name), func(record *owner.Record) {
		if record.PoolID == 0 && managedBefore {
			// In format version 1, only their names show that they belong to the pool.
			if rule := crush.RuleByID(live.Rule); rule != nil && ownRule(p.Name).MatchString(rule.Name) {
				p.newRules = append(p.newRules, rule.Name)
			}
			if strings.HasPrefix(live.ECProfile, p.Name+"_ecprofile") {
				p.newProfiles = append(p.newProfiles, live.ECProfile)
			}
		}
		record.PoolID = live.ID
		record.CrushRules = owner.Union(record.CrushRules, p.newRules...)
		record.ErasureCodeProfiles = owner.Union(record.ErasureCodeProfiles, p.newProfiles...)
	})
}

func ownRule(pool string) *regexp.Regexp {
	return regexp.MustCompile("^" + regexp.QuoteMeta(pool) + "(_[0-9a-f]{8})?$")
}

// create returns nil if the pool cannot be created yet. A pool that could store no data is not created: it would put
// the cluster in HEALTH_WARN, block every OSD restart, and be impossible to prove empty.
func (p *Pool) create(ctx context.Context, crush *ceph.CrushMap, r *status.Report) *ceph.Pool {
	if !p.placeable(ctx, crush, r) {
		return nil
	}
	request := ceph.PoolRequest{Name: p.Name, Size: p.Spec.Replicated.Size}
	// Setting these now avoids splitting or merging placement groups. A bad value is reported by configure.
	request.PGs, _ = strconv.ParseInt(p.Spec.Parameters["pg_num"], 10, 32)
	if p.Small && request.PGs == 0 && p.Spec.Parameters["pg_num_min"] == "" && p.Spec.Parameters["pg_num_max"] == "" {
		request.PGs, request.MinPGs = fewPGs, fewPGs
	}
	if mode := p.Spec.Parameters["pg_autoscale_mode"]; slices.Contains([]string{"on", "off", "warn"}, mode) {
		request.AutoscaleMode = mode
	}

	var err error
	if request.Rule, request.ECProfile, err = p.ensureRule(ctx, crush); err == nil {
		err = p.Client.CreatePool(ctx, request)
	}
	if scope.Refused(err, "the pool", r) {
		return nil
	}
	live, err := p.Client.Pool(ctx, p.Name)
	if !r.Failed(err) && live == nil {
		r.Wait("Creating", "the pool %s is being created", p.Name)
		r.Poll()
	}
	return live
}

// fits reports whether an existing pool can be changed to match the spec. If not, the pool is left as it is.
func (p *Pool) fits(ctx context.Context, live *ceph.Pool, r *status.Report) bool {
	if _, tagged := live.Applications[p.application()]; !tagged && len(live.Applications) > 0 {
		r.Stall("PoolInUse", "the pool %s exists and is used for %s; choose another name, or set spec.application "+
			"to that application", p.Name, strings.Join(slices.Sorted(maps.Keys(live.Applications)), ", "))
		return false
	}
	if p.Spec.IsErasureCoded() != (live.Type == ceph.PoolErasure) {
		r.Stall("LayoutFixed", "the pool %s exists, and cannot change between replicated and erasureCoded; "+
			"revert the spec, or create a new pool", p.Name)
		return false
	}
	if p.Spec.IsReplicated() {
		return true
	}
	have, err := p.Client.ErasureCode(ctx, live.ECProfile)
	if r.Failed(err) {
		return false
	}
	if want := p.erasureCode(); have != nil && !sameCode(*have, want) {
		r.Stall("LayoutFixed", "the pool %s has %d data and %d coding chunks with the algorithm %s, and "+
			"spec.erasureCoded cannot change; revert the spec, or create a new pool",
			p.Name, have.K, have.M, have.Plugin)
		return false
	}
	return true
}

// Own reads the pool. It returns nil if the pool is gone, or if the resource has neither created nor adopted it.
func (p *Pool) Own(ctx context.Context) (live *ceph.Pool, err error) {
	record, err := p.Owners.Owned(ctx, owner.Pool(p.Name))
	if record != nil {
		live, err = p.Client.Pool(ctx, p.Name)
	}
	if err != nil || !isOwn(live, record, p.Status.PoolID) {
		return nil, err
	}
	return live, nil
}

// Contents describes the user data in the pool. It returns "" only if a listing shows none.
func (p *Pool) Contents(ctx context.Context, live *ceph.Pool, isData func(ceph.Object) bool) (string, error) {
	if len(live.Snapshots) > 0 {
		return describeData(live, nil), nil
	}
	// The pool's statistics lag by seconds, so they cannot replace a listing.
	found, err := p.Client.FindObject(ctx, p.Name, isData)
	return describeData(live, found), err
}

// Destroy deletes the resource's own pool, with its CRUSH rules, profiles and record. Call it only after Contents has
// found no data in the same reconcile.
func (p *Pool) Destroy(ctx context.Context) error {
	record, err := p.Owners.Owned(ctx, owner.Pool(p.Name))
	if record == nil {
		return err
	}
	live, err := p.Own(ctx)
	if err != nil {
		return err
	}
	ctx = p.as(ctx, audit.Deletes, "PoolDeleted", "deleted the empty pool %s, because its resource was deleted", p.Name)
	if live != nil {
		if err := p.Client.DestroyPool(ctx, p.Name); err != nil {
			return err
		}
	}

	// Ceph refuses to remove a rule or profile that another pool uses, and leaving it does no harm.
	var leftover error
	for _, rule := range record.CrushRules {
		leftover = errors.Join(leftover, p.Client.RemoveRule(ctx, rule))
	}
	for _, profile := range record.ErasureCodeProfiles {
		leftover = errors.Join(leftover, p.Client.RemoveErasureCode(ctx, profile))
	}
	if leftover != nil {
		logr.FromContextOrDiscard(ctx).Info("left the deleted pool's rule or profile in place", "cause", leftover.Error())
	}
	return p.Owners.Remove(ctx, owner.Pool(p.Name))
}
