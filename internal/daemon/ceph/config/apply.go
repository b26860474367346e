package config

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// ledgerKey is where the mons keep the list of options that the operator set. It stays with the data.
const ledgerKey = "rookery/applied-config"

// entry holds digests, as values may be secret. Ceph respells values (4G, 0.5, 1), so both forms are kept.
type entry struct {
	Value    string `json:"value"`
	ReadBack string `json:"readBack"`
}

// ledger is keyed by ceph.Option.String.
type ledger map[string]entry

// change sets an option, or removes it if value is nil.
type change struct {
	option ceph.Option
	value  *string
}

// plan decides what to write. An option that left the spec is removed only if it still has the value that the operator gave it.
func plan(want map[ceph.Option]setting, defaults, live map[ceph.Option]string, applied ledger) (changes []change) {
	for option, s := range want {
		have, set := live[option]
		settled := have == s.value || applied[option.String()] == entry{Value: kube.Hash(s.value), ReadBack: kube.Hash(have)}
		if !s.unknown && (!set || !settled) {
			changes = append(changes, change{option, &s.value})
		}
	}
	for option, have := range live {
		if _, wanted := want[option]; !wanted && applied[option.String()].ReadBack == kube.Hash(have) {
			changes = append(changes, change{option: option})
		}
	}
	for option, value := range defaults {
		_, wanted := want[option]
		_, set := live[option]
		_, global := live[ceph.Option{Who: "global", Name: option.Name}]
		_, wantedGlobally := want[ceph.Option{Who: "global", Name: option.Name}]
		if !wanted && !set && !global && !wantedGlobally {
			changes = append(changes, change{option, &value})
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return strings.Compare(a.option.String(), b.option.String()) })
	return changes
}

// Ensure compares the configuration database with the spec, sets what differs and reads it back.
func Ensure(ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, mgrAvailable bool, r *status.Report) {
	apply(ctx, k, c, client, goal{ledgerKey: ledgerKey, want: desired(ctx, k, c, r), defaults: defaults(), harmful: isRookBackend, mgrAvailable: mgrAvailable}, r)
}

// goal is what one resource asks of the configuration database.
type goal struct {
	ledgerKey    string
	want         map[ceph.Option]setting
	defaults     map[ceph.Option]string
	mgrAvailable bool
	// harmful, if set, matches the options to remove whoever set them, unless they are wanted.
	harmful func(option ceph.Option, value string) bool
}

// removals lists the harmful options that no change covers yet.
func (g *goal) removals(live map[ceph.Option]string, planned []change) (changes []change) {
	for option, value := range live {
		_, wanted := g.want[option]
		if g.harmful != nil && g.harmful(option, value) && !wanted && !slices.Contains(planned, change{option: option}) {
			changes = append(changes, change{option: option})
		}
	}
	return changes
}

func apply(ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, g goal, r *status.Report) {
	want := g.want
	live, err := client.Config(ctx)
	if r.Failed(err) {
		return
	}
	stored, err := client.Stored(ctx, g.ledgerKey)
	if r.Failed(err) {
		return
	}
	applied := ledger{}
	// An unreadable ledger costs no more than setting each option once again.
	_ = json.Unmarshal(stored, &applied)

	changes := plan(want, g.defaults, live, applied)
	changes = append(changes, g.removals(live, changes)...)
	errs := ceph.Together(changes, func(ch change) error {
		if ch.value == nil {
			return client.RemoveConfig(ctx, ch.option)
		}
		return client.SetConfig(ctx, ch.option, *ch.value)
	})
	if len(changes) > 0 {
		if live, err = client.Config(ctx); r.Failed(err) {
			return
		}
	}

	next := ledger{}
	for option, s := range want {
		if have, set := live[option]; set && !s.unknown {
			next[option.String()] = entry{Value: kube.Hash(s.value), ReadBack: kube.Hash(have)}
		} else if old, ok := applied[option.String()]; ok {
			next[option.String()] = old
		}
	}
	var done []string
	for i, ch := range changes {
		if errs[i] == nil {
			done = append(done, ch.option.String())
			continue
		}
		report(errs[i], ch.option, want[ch.option], g.mgrAvailable, r)
		delete(next, ch.option.String())
		if old, ok := applied[ch.option.String()]; ok {
			next[ch.option.String()] = old
		}
	}
	if len(done) > 0 {
		audit.Note(ctx, "ConfigChanged", "", "%s", "changed the Ceph options "+status.List(done))
	}
	if !maps.Equal(next, applied) {
		text, err := json.Marshal(next)
		if !r.Failed(err) {
			r.Failed(client.Store(ctx, g.ledgerKey, text))
		}
	}
}

func report(err error, option ceph.Option, s setting, mgrAvailable bool, r *status.Report) {
	switch {
	case !ceph.Refused(err) || s.field == "":
		r.Failed(err)
	case strings.HasPrefix(option.Name, "mgr/") && !mgrAvailable:
		r.Wait("MgrStarting", "%s can be set once a mgr is running", s.field)
	case s.optional:
		r.Degrade("ConfigRefused", "Ceph refuses an option for %s; the image may lack that module", s.field)
	case s.secret:
		// Ceph's text may quote the value.
		r.Stall("ConfigRefused", "Ceph refuses %s; check the option's name and the value in the Secret", s.field)
	default:
		r.Stall("ConfigRefused", "Ceph refuses %s (%v); correct or remove it", s.field, err)
	}
}
