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
	"github.com/rookery-io/rookery/internal/daemon/ceph/stretch"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Needs lists the failure domains that the spec asks for. It does no I/O.
func (p *Pool) Needs() []ceph.Need { return p.spread().Needs(p.width()) }

// shortage describes the lack of a failure domain for each copy or chunk. It returns "" if there are enough.
func (p *Pool) shortage(crush *ceph.CrushMap, s ceph.Placement) string {
	for _, need := range s.Needs(p.width()) {
		found := crush.CountFailureDomains(need.Placement)
		if found >= need.Domains {
			continue
		}
		where := "under the CRUSH root " + need.Root
		if need.Class != "" {
			where += " with OSDs of class " + need.Class
		}
		if need.PerDomain > 0 {
			where += ", each with " + status.Count(need.PerDomain, need.SubFailureDomain)
		}
		return fmt.Sprintf("%s needed, %d found %s; add OSDs, or change the pool's failureDomain, deviceClass, "+
			"crushRoot or size", status.Count(need.Domains, need.FailureDomain), found, where)
	}
	return ""
}

// placeable reports whether the placement in the spec could have active placement groups. A placement that is not
// simple must fit completely.
func (p *Pool) placeable(ctx context.Context, crush *ceph.CrushMap, r *status.Report) bool {
	s := p.spread()
	for _, field := range [][2]string{
		{"failureDomain", s.FailureDomain}, {"replicated.subFailureDomain", s.SubFailureDomain},
	} {
		if field[1] != "" && !slices.Contains(crush.Types, ceph.Named{Name: field[1]}) {
			r.Stall("UnknownFailureDomain", "spec.%s is %q, which is not a CRUSH type; "+
				"use a type such as osd, host, rack or zone", field[0], field[1])
			return false
		}
	}
	if why := p.shortage(crush, s); why != "" && (!s.IsSimple() || crush.CountFailureDomains(s) < p.minWidth()) {
		r.Wait("NotEnoughFailureDomains", "%s", why)
		r.Poll()
		return false
	}
	return p.Spec.IsReplicated() || s.IsSimple() || p.allowsMSR(ctx, r)
}

// allowsMSR reports whether the cluster has accepted rules of type MSR, which lock older clients out of every pool.
func (p *Pool) allowsMSR(ctx context.Context, r *status.Report) bool {
	osds, err := p.Client.OSDMap(ctx)
	if r.Failed(err) {
		return false
	}
	// The names of Ceph's releases are in alphabetical order.
	if osds.OldestClient < "squid" {
		r.Wait("OlderClientsAllowed", "spec.erasureCoded.crushOSDsPerFailureDomain needs a CRUSH rule that locks "+
			"kernel clients and clients before Ceph 19 out of the whole cluster; if there are none, run "+
			"`ceph osd set-require-min-compat-client squid`, or else remove the field")
		r.Poll()
		return false
	}
	return true
}

// placedAs returns the pool's current placement. It returns the spec's placement for a rule that an administrator has
// written: a rule that no spec describes, or one with several steps that neither the spec nor the operator asked for.
func (p *Pool) placedAs(live *ceph.Pool, crush *ceph.CrushMap) ceph.Placement {
	if rule := crush.RuleByID(live.Rule); rule != nil {
		hasSuffix := rule.Name != p.Name && ownRule(p.Name).MatchString(rule.Name)
		if have, whole := rule.Placement(); whole && (have.IsSimple() || !p.spread().IsSimple() || hasSuffix) {
			return have
		}
	}
	return p.spread()
}

// move changes an existing pool's placement, if the spec allows data to be moved. It leaves a rule alone that an
// administrator wrote by hand. It reports false if the change is due and could not be made.
func (p *Pool) move(ctx context.Context, live *ceph.Pool, crush *ceph.CrushMap, r *status.Report) bool {
	have, want := p.placedAs(live, crush), p.spread()
	if _, chosen := p.Spec.Parameters["crush_rule"]; chosen || have == want || p.Stretch != nil {
		return true
	}
	p.Status.Info["failureDomain"] = have.FailureDomain
	if !ptr.Deref(p.Spec.EnableCrushUpdates, false) {
		r.Degrade("PlacementNotApplied", "the pool is placed %s and the spec asks for %s; set spec.enableCrushUpdates "+
			"to move its data", have, want)
		return true
	}
	if !p.placeable(ctx, crush, r) {
		return false
	}
	rule, _, err := p.ensureRule(ctx, crush)
	if err == nil {
		ctx = p.as(ctx, audit.Moves, "PoolMoved", "moving the data of pool %s to %s, to match the spec", p.Name, want)
		err = p.Client.SetPool(ctx, p.Name, "crush_rule", rule)
	}
	if scope.Refused(err, "the new placement", r) {
		return false
	}
	p.Status.Info["failureDomain"] = want.FailureDomain
	return true
}

// ensureRule returns a rule, and for erasure coding a profile, that place data as the spec says.
// They are named after the pool, with a suffix if that name is already in use or the placement is not simple.
func (p *Pool) ensureRule(ctx context.Context, crush *ceph.CrushMap) (rule, profile string, err error) {
	if p.Stretch != nil {
		return stretch.RuleName, "", nil
	}
	ctx = p.as(ctx, audit.Changes, "CrushRuleCreated", "created a CRUSH rule to place the pool %s %s", p.Name, p.spread())
	code := p.erasureCode()
	rule = p.Name
	if !p.spread().IsSimple() {
		rule += "_" + kube.Hash(fmt.Sprint(p.spread(), code))[:8]
	} else if crush.Rule(rule) != nil {
		rule += "_" + kube.Hash(code)[:8]
	}
	if p.Spec.IsReplicated() {
		if own := crush.Rule(p.Name); own != nil && own.IsReplicatedWith(p.spread()) {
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
	code := ceph.ErasureCode{
		K: ec.DataChunks, M: ec.CodingChunks, Plugin: ec.Algorithm,
		Root: s.Root, FailureDomain: s.FailureDomain, Class: s.Class,
	}
	if s.PerDomain > 0 {
		code.Domains, code.PerDomain = ec.CrushNumFailureDomains, ec.CrushOSDsPerFailureDomain
	}
	if ec.StripeUnit != nil {
		code.StripeUnit = strconv.FormatInt(ec.StripeUnit.Value(), 10)
	}
	return code
}

// sameCode compares what is fixed once a pool exists. A field that the spec omits matches anything.
func sameCode(have, want ceph.ErasureCode) bool {
	const defaultStripeUnit = "4096"
	stripeUnit := cmp.Or(have.StripeUnit, defaultStripeUnit)
	return have.K == want.K && have.M == want.M && cmp.Or(want.Plugin, have.Plugin) == have.Plugin &&
		cmp.Or(want.StripeUnit, stripeUnit) == stripeUnit
}
