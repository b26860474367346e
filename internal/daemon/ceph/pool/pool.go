// Package pool keeps a RADOS pool as its spec says.
package pool

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// The uses that a pool is tagged with.
const (
	ApplicationRBD = "rbd"
	ApplicationFS  = "cephfs"
	ApplicationRGW = "rgw"
	ApplicationNFS = "nfs"
)

// A pool that holds next to nothing starts with this many placement groups, and the autoscaler may leave it at that.
const fewPGs = 8

// Pool is one pass's view of a pool.
type Pool struct {
	Client *ceph.Client
	Owners *owner.Records
	Name   string
	Spec   *cephv1.PoolSpec
	Status *cephv1.PoolStatus
	// DefaultRoot and DefaultApplication apply where the spec is silent.
	DefaultRoot        string
	DefaultApplication string
	// Small marks a pool that holds only records.
	Small bool

	// newRules and newProfiles are those that this pass has created.
	newRules, newProfiles []string
}

func (p *Pool) application() string { return cmp.Or(p.Spec.Application, p.DefaultApplication) }

func (p *Pool) spread() ceph.Spread {
	return ceph.Spread{Root: cmp.Or(p.Spec.CrushRoot, p.DefaultRoot), FailureDomain: cmp.Or(p.Spec.FailureDomain, "host"), Class: p.Spec.DeviceClass}
}

// width is the number of copies or chunks.
func (p *Pool) width() int {
	return int(p.Spec.Replicated.Size + p.Spec.ErasureCoded.DataChunks + p.Spec.ErasureCoded.CodingChunks)
}

// minWidth is how many of them must have a place for the pool to work, by Ceph's defaults unless the spec says otherwise.
func (p *Pool) minWidth() int {
	if n, err := strconv.Atoi(p.Spec.Parameters["min_size"]); err == nil && n > 0 {
		return n
	}
	if ec := p.Spec.ErasureCoded; p.Spec.IsErasureCoded() {
		return int(ec.DataChunks + min(1, ec.CodingChunks-1))
	}
	return p.width() - p.width()/2
}

// Ensure creates the pool or brings it in line, and reports whether it is usable.
func (p *Pool) Ensure(ctx context.Context, r *status.Report) {
	p.Status.Info = map[string]string{"type": "Replicated", "failureDomain": p.spread().FailureDomain}
	if p.Spec.IsErasureCoded() {
		p.Status.Info["type"] = "Erasure Coded"
	}
	live, err := p.Client.Pool(ctx, p.Name)
	if r.Failed(err) {
		return
	}
	crush, err := p.Client.CrushMap(ctx)
	if r.Failed(err) {
		return
	}

	fresh := live == nil
	switch {
	case fresh:
		if p.Status.PoolID != 0 {
			audit.Note(ctx, "PoolMissing", "", "the pool %s is no longer in Ceph, and is made again, empty", p.Name)
		}
		*p.Status = cephv1.PoolStatus{Info: p.Status.Info}
		if live = p.create(ctx, crush, r); live == nil {
			return
		}
	case !p.fits(ctx, live, r):
		return
	default:
		p.move(ctx, live, crush, r)
	}
	var early sync.WaitGroup
	var errRecord error
	managedBefore := p.Status.PoolID == live.ID
	// Beside the settings, so that the mons commit both in one round.
	early.Go(func() { errRecord = p.record(ctx, live, crush, managedBefore) })
	if !managedBefore {
		*p.Status = cephv1.PoolStatus{PoolID: live.ID, Info: p.Status.Info}
	}

	// An erasure-coded pool holds only the data of images that live in another pool.
	holdsImages := p.application() == ApplicationRBD && p.Spec.IsReplicated()
	if fresh && holdsImages {
		// A new pool takes writes seconds before the mgr says so. If this fails, it is tried again below.
		early.Go(func() { p.Status.RBDInitialized = p.Client.InitRBD(ctx, p.Name) == nil })
	}
	p.configure(ctx, live, r)
	early.Wait()
	if r.Failed(errRecord) || !p.active(ctx, live, crush, r) {
		return
	}
	p.checkAutoscaler(ctx, live, crush, r)
	if holdsImages && !p.Status.RBDInitialized {
		p.Status.RBDInitialized = !r.Failed(p.Client.InitRBD(ctx, p.Name))
	}
	r.ReadyMessage = "the pool " + p.Name + " is active"
}

// record notes whose pool this is, and which CRUSH rules and profiles go with the pool.
func (p *Pool) record(ctx context.Context, live *ceph.Pool, crush *ceph.CrushMap, managedBefore bool) error {
	return p.Owners.Set(ctx, owner.Pool(p.Name), func(record *owner.Record) {
		if record.PoolID == 0 && managedBefore {
			// Format version 1 has only the names to go by.
			if rule := crush.RuleByID(live.Rule); rule != nil && ownRule(p.Name).MatchString(rule.Name) {
				p.newRules = append(p.newRules, rule.Name)
			}
			if strings.HasPrefix(live.ECProfile, p.Name+"_ecprofile") {
				p.newProfiles = append(p.newProfiles, live.ECProfile)
			}
		}
		record.PoolID = live.ID
		record.CrushRules, record.ErasureCodeProfiles = owner.Union(record.CrushRules, p.newRules...), owner.Union(record.ErasureCodeProfiles, p.newProfiles...)
	})
}

func ownRule(pool string) *regexp.Regexp {
	return regexp.MustCompile("^" + regexp.QuoteMeta(pool) + "(_[0-9a-f]{8})?$")
}

// create returns nil if the pool cannot be made yet. One that could hold no data is not made at all:
// it would put the whole cluster in HEALTH_WARN, block every OSD restart, and be impossible to prove empty.
func (p *Pool) create(ctx context.Context, crush *ceph.CrushMap, r *status.Report) *ceph.Pool {
	if !p.placeable(crush, r) {
		return nil
	}
	request := ceph.NewPool{Name: p.Name, Size: p.Spec.Replicated.Size}
	// Set at once, these save splitting or merging placement groups. A bad value is reported when it is set again.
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
	audit.Note(ctx, "PoolCreated", "", "created the pool %s, %s", p.Name, p.spread())
	live, err := p.Client.Pool(ctx, p.Name)
	if !r.Failed(err) && live == nil {
		r.Wait("Creating", "the pool %s is being created", p.Name)
		r.Poll()
	}
	return live
}

// fits reports whether an existing pool is one that the spec can describe. If not, nothing about it is changed.
func (p *Pool) fits(ctx context.Context, live *ceph.Pool, r *status.Report) bool {
	if _, tagged := live.Applications[p.application()]; !tagged && len(live.Applications) > 0 {
		r.Stall("PoolInUse", "the pool %s exists and is used for %s; choose another name, or set spec.application to that",
			p.Name, strings.Join(slices.Sorted(maps.Keys(live.Applications)), ", "))
		return false
	}
	if p.Spec.IsErasureCoded() != (live.Type == ceph.PoolErasure) {
		r.Stall("LayoutFixed", "the pool %s exists, and cannot change between replicated and erasureCoded; put the spec back, or make a new pool", p.Name)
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
		r.Stall("LayoutFixed", "the pool %s has %d data and %d coding chunks with the algorithm %s, and spec.erasureCoded cannot change; put it back, or make a new pool",
			p.Name, have.K, have.M, have.Plugin)
		return false
	}
	return true
}
