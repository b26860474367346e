package pool

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"k8s.io/utils/ptr"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// shortage says how the CRUSH map falls short of one failure domain for each copy or chunk, or "".
func (p *Pool) shortage(crush *ceph.CrushMap, s ceph.Spread) string {
	found := crush.Domains(s)
	if found >= p.width() {
		return ""
	}
	where := "under the CRUSH root " + s.Root
	if s.Class != "" {
		where += " with OSDs of class " + s.Class
	}
	return fmt.Sprintf("%s needed, %d found %s; add OSDs, or change the pool's failureDomain, deviceClass, crushRoot or size",
		status.Count(p.width(), s.FailureDomain), found, where)
}

// placeable reports whether the placement in the spec could have active placement groups.
func (p *Pool) placeable(crush *ceph.CrushMap, r *status.Report) bool {
	s := p.spread()
	if !slices.Contains(crush.Types, ceph.CrushType{Name: s.FailureDomain}) {
		r.Stall("UnknownFailureDomain", "spec.failureDomain is %q, which is not a CRUSH type; use one such as osd, host, rack or zone", s.FailureDomain)
		return false
	}
	if crush.Domains(s) < min(p.minWidth(), p.width()) {
		r.Wait("NotEnoughFailureDomains", "%s", p.shortage(crush, s))
		r.Poll()
		return false
	}
	return true
}

// placedAs is the placement that the pool has, or the one in the spec if its rule is too intricate to tell.
func (p *Pool) placedAs(live *ceph.Pool, crush *ceph.CrushMap) ceph.Spread {
	if rule := crush.RuleByID(live.Rule); rule != nil {
		if spread, simple := rule.Spread(); simple {
			return spread
		}
	}
	return p.spread()
}

// move changes an existing pool's placement, if the spec allows data to be moved.
// A rule that an administrator wrote by hand is left alone.
func (p *Pool) move(ctx context.Context, live *ceph.Pool, crush *ceph.CrushMap, r *status.Report) {
	have := p.placedAs(live, crush)
	if _, chosen := p.Spec.Parameters["crush_rule"]; chosen || have == p.spread() {
		return
	}
	p.Status.Info["failureDomain"] = have.FailureDomain
	if !ptr.Deref(p.Spec.EnableCrushUpdates, false) {
		r.Degrade("PlacementNotApplied", "the pool is placed %s and the spec asks for %s; set spec.enableCrushUpdates to move its data", have, p.spread())
		return
	}
	if !p.placeable(crush, r) {
		return
	}
	rule, _, err := p.ensureRule(ctx, crush)
	if err == nil {
		err = p.Client.SetPool(ctx, p.Name, "crush_rule", rule)
	}
	if !scope.Refused(err, "the new placement", r) {
		p.Status.Info["failureDomain"] = p.spread().FailureDomain
		audit.Note(ctx, "PoolMoved", "", "moving the data of pool %s to %s", p.Name, p.spread())
	}
}

// ensureRule returns a rule, and for erasure coding a profile, that place data as the spec says.
// They are named after the pool, with a suffix if that name already stands for something else.
func (p *Pool) ensureRule(ctx context.Context, crush *ceph.CrushMap) (rule, profile string, err error) {
	code := p.erasureCode()
	rule = p.Name
	if crush.Rule(rule) != nil {
		rule += "_" + kube.Hash(code)[:8]
	}
	if p.Spec.IsReplicated() {
		if own := crush.Rule(p.Name); own != nil && own.Replicates(p.spread()) {
			return own.Name, "", nil
		}
		p.noteRule(crush, rule)
		return rule, "", p.Client.CreateReplicatedRule(ctx, rule, p.spread())
	}

	profile = p.Name + "_ecprofile"
	have, err := p.Client.ErasureCode(ctx, profile)
	if err != nil {
		return "", "", err
	}
	if have != nil {
		profile += "_" + kube.Hash(code)[:8]
	}
	if err := p.Client.CreateErasureCode(ctx, profile, code); err != nil {
		return "", "", err
	}
	p.noteRule(crush, rule)
	p.newProfiles = append(p.newProfiles, profile)
	return rule, profile, p.Client.CreateErasureRule(ctx, rule, profile)
}

func (p *Pool) noteRule(crush *ceph.CrushMap, name string) {
	if crush.Rule(name) == nil {
		p.newRules = append(p.newRules, name)
	}
}

func (p *Pool) erasureCode() ceph.ErasureCode {
	ec, s := p.Spec.ErasureCoded, p.spread()
	code := ceph.ErasureCode{K: ec.DataChunks, M: ec.CodingChunks, Plugin: ec.Algorithm, Root: s.Root, FailureDomain: s.FailureDomain, Class: s.Class}
	if ec.StripeUnit != nil {
		code.StripeUnit = strconv.FormatInt(ec.StripeUnit.Value(), 10)
	}
	return code
}

// sameCode compares what is fixed once a pool exists. What the spec leaves open matches anything.
func sameCode(have, want ceph.ErasureCode) bool {
	const defaultStripeUnit = "4096"
	stripeUnit := cmp.Or(have.StripeUnit, defaultStripeUnit)
	return have.K == want.K && have.M == want.M && cmp.Or(want.Plugin, have.Plugin) == have.Plugin && cmp.Or(want.StripeUnit, stripeUnit) == stripeUnit
}
