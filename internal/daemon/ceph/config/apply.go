package config

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"strings"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// recordKey is the config-key that lists the options which the operator has set. It stays with the cluster's data.
const recordKey = "rookery/applied-config"

// Ensure compares the configuration database with the spec, sets what differs and reads it back.
func Ensure(
	ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, mgrAvailable bool, r *status.Report,
) {
	g := goal{want: desired(ctx, k, c, r), defaults: defaults(), removeRookBackend: true, mgrAvailable: mgrAvailable}
	g.apply(ctx, client, recordKey, r)
}

// apply reports whether Ceph accepted every change.
func (g *goal) apply(ctx context.Context, client *ceph.Client, key string, r *status.Report) bool {
	live, errConfig := client.Config(ctx)
	stored, errRecord := client.ConfigKey(ctx, key)
	err := cmp.Or(errConfig, errRecord)
	if r.Failed(err) {
		return false
	}
	applied := record{}
	// If the record is unreadable, each option is simply set once more.
	_ = json.Unmarshal(stored, &applied)

	changes := g.plan(live, applied)
	errs := ceph.Concurrently(changes, func(ch change) error {
		subject := "option " + ch.option.String()
		if ch.value == nil {
			ctx := audit.As(ctx, audit.Changes, "ConfigChanged", subject, "removed the Ceph %s, %s", subject, ch.why)
			return client.RemoveConfig(ctx, ch.option)
		}
		ctx := audit.As(ctx, audit.Changes, "ConfigChanged", subject, "set the Ceph %s, %s", subject, ch.why)
		return client.SetConfig(ctx, ch.option, *ch.value)
	})
	if len(changes) > 0 {
		if live, err = client.Config(ctx); r.Failed(err) {
			return false
		}
	}

	next := record{}
	keepEntry := func(option ceph.Option) {
		delete(next, option.String())
		if old, ok := applied[option.String()]; ok {
			next[option.String()] = old
		}
	}
	for option, s := range g.want {
		if have, set := live[option]; set && !s.unknown {
			next[option.String()] = newEntry(s.value, have)
		} else {
			keepEntry(option)
		}
	}
	for i, ch := range changes {
		if errs[i] != nil {
			g.report(errs[i], ch.option, r)
			keepEntry(ch.option)
		}
	}
	// A dry run cannot read its changes back, so next does not show them.
	unchanged := maps.Equal(next, applied) && (len(changes) == 0 || !audit.DryRun(ctx))
	saved := unchanged || !r.Failed(ceph.SaveRecord(audit.Record(ctx), client, key, next))
	return saved && cmp.Or(errs...) == nil
}

func (g *goal) report(err error, option ceph.Option, r *status.Report) {
	switch s := g.want[option]; {
	case !ceph.Refused(err) || s.field == "":
		r.Failed(err)
	case strings.HasPrefix(option.Name, "mgr/") && !g.mgrAvailable:
		r.Wait("MgrStarting", "%s will be set once a mgr is running", s.field)
	case s.optional:
		r.Degrade("ConfigRefused", "Ceph refuses an option for %s; check that the image has that mgr module", s.field)
	case s.secret:
		// Ceph's error may quote the value.
		r.Stall("ConfigRefused", "Ceph refuses %s; check the option's name and the value in the Secret", s.field)
	default:
		r.Stall("ConfigRefused", "Ceph refuses %s (%v); correct or remove it", s.field, err)
	}
}
