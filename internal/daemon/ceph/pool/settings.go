package pool

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// wanted lists the settings that the spec asks for.
func (p *Pool) wanted() map[string]string {
	s, want := p.Spec, map[string]string{}
	if s.IsReplicated() {
		want["size"] = strconv.FormatInt(s.Replicated.Size, 10)
	} else if p.application() == ApplicationRBD || p.application() == ApplicationFS {
		want["allow_ec_overwrites"] = "true"
	}
	if ratio := s.Replicated.TargetSizeRatio; ratio > 0 {
		want["target_size_ratio"] = strconv.FormatFloat(ratio, 'f', -1, 64)
	}
	if s.CompressionMode != "" {
		want["compression_mode"] = s.CompressionMode
	}
	if bytes, _ := s.Quotas.Bytes(); bytes != nil { // validated
		want[ceph.QuotaBytes] = strconv.FormatInt(*bytes, 10)
	}
	if objects := s.Quotas.MaxObjects; objects != nil {
		want[ceph.QuotaObjects] = strconv.FormatInt(*objects, 10)
	}
	maps.Copy(want, s.Parameters)
	if p.Stretch != nil {
		// Ceph lowers min_size while a zone is down.
		delete(want, "min_size")
	}
	return want
}

// resets are the values that undo a setting. Others, such as pg_num, have no "unset" and stay as they are.
func resets() map[string]string {
	return map[string]string{
		ceph.QuotaBytes: "0", ceph.QuotaObjects: "0", "target_size_ratio": "0", "target_size_bytes": "0",
		"compression_mode": "unset", "compression_algorithm": "unset",
	}
}

// planSettings decides what to set. A setting that left the spec is undone only if it still has the operator's value.
func planSettings(want, live map[string]string, applied map[string]cephv1.AppliedSetting) map[string]string {
	changes := map[string]string{}
	for name, value := range want {
		last, known := applied[name]
		// Ceph approaches a placement group count step by step, and its autoscaler may choose another.
		gradual := name == "pg_num" || name == "pgp_num"
		if live[name] != value && (!known || last.Value != value || (last.ReadBack != live[name] && !gradual)) {
			changes[name] = value
		}
	}
	for name, last := range applied {
		reset, undoable := resets()[name]
		if _, wanted := want[name]; !wanted && undoable && live[name] == last.ReadBack && live[name] != reset {
			changes[name] = reset
		}
	}
	// Ceph recalculates min_size when the size changes.
	if _, resized := changes["size"]; resized && want["min_size"] != "" {
		changes["min_size"] = want["min_size"]
	}
	// The operator gives a small pool a minimum, below which Ceph would refuse the spec's count.
	if pgs, err := strconv.Atoi(changes["pg_num"]); err == nil && pgs < fewPGs &&
		live["pg_num_min"] == strconv.Itoa(fewPGs) && want["pg_num_min"] == "" {
		changes["pg_num_min"] = changes["pg_num"]
	}
	return changes
}

// configure compares the pool's settings, sets what differs and reads it back. It reports whether all succeeded.
func (p *Pool) configure(ctx context.Context, pool *ceph.Pool, r *status.Report) bool {
	live, err := p.Client.PoolSettings(ctx, pool)
	if r.Failed(err) {
		return false
	}
	want := p.wanted()
	changes := planSettings(want, live, p.Status.Applied)
	failed := p.set(ctx, pool, changes, r)
	if len(changes) > 0 {
		if pool, err = p.Client.Pool(ctx, p.Name); r.Failed(err) || pool == nil {
			return false
		}
		if live, err = p.Client.PoolSettings(ctx, pool); r.Failed(err) {
			return false
		}
	}

	applied := map[string]cephv1.AppliedSetting{}
	for name, value := range want {
		applied[name] = cephv1.AppliedSetting{Value: value, ReadBack: live[name]}
	}
	for _, name := range failed {
		delete(applied, name)
		if last, ok := p.Status.Applied[name]; ok {
			applied[name] = last
		}
	}
	p.Status.Applied = applied
	return len(failed) == 0
}

// set makes the changes and tags the pool, in one round after the changes that others depend on.
// It returns the names that failed.
func (p *Pool) set(ctx context.Context, pool *ceph.Pool, changes map[string]string, r *status.Report) []string {
	var failed []string
	const tag = "the application"
	names := slices.Sorted(maps.Keys(changes))
	if _, tagged := pool.Applications[p.application()]; !tagged {
		names = append(names, tag)
	}
	var rounds [2][]string
	for _, name := range names {
		// A minimum that the spec does not have is lowered to allow pg_num.
		if name == "size" || name == "pg_num_min" && p.Spec.Parameters[name] == "" {
			rounds[0] = append(rounds[0], name)
		} else {
			rounds[1] = append(rounds[1], name)
		}
	}
	for _, round := range rounds {
		errs := ceph.Concurrently(round, func(name string) error {
			if name == tag {
				return p.Client.EnableApplication(ctx, p.Name, p.application())
			}
			return p.Client.SetPool(ctx, p.Name, name, changes[name])
		})
		for i, name := range round {
			if scope.Refused(errs[i], name+" "+strconv.Quote(cmp.Or(changes[name], p.application())), r) {
				failed = append(failed, name)
			}
		}
	}
	return failed
}
