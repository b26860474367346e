// Package config makes Ceph's configuration database match the spec, and creates the ConfigMap for ceph.conf.
package config

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/dashboard"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// EnsureOverride creates the ConfigMap for the administrator's ceph.conf, and never changes an existing ConfigMap.
// The ConfigMap has no owner, because daemons may need its settings to start again.
func EnsureOverride(ctx context.Context, k *kube.Client, c scope.Cluster) error {
	if _, found, err := k.Named.ConfigMap(ctx, c.Namespace, scope.OverrideConfigMap); found || err != nil {
		return err
	}
	empty := &corev1.ConfigMap{ObjectMeta: c.UnownedMeta(scope.OverrideConfigMap), Data: map[string]string{"config": ""}}
	return client.IgnoreAlreadyExists(k.Add(ctx, empty))
}

// setting is a wanted value and the field that asks for it.
type setting struct {
	value string
	field string
	// secret values stay out of messages.
	secret bool
	// optional settings are for a module that the image may lack.
	optional bool
	// unknown marks a value that cannot be read now. Ceph keeps its current value.
	unknown bool
}

// defaults are set only where the database has no value, so they never override an administrator's choice.
func defaults() map[ceph.Option]string {
	return map[ceph.Option]string{
		// The operator makes its own checks before it deletes a pool, and admission warns about a pool of size 1.
		{Who: "global", Name: "mon_allow_pool_delete"}:   "true",
		{Who: "global", Name: "mon_allow_pool_size_one"}: "true",
		// CVE-2021-20288.
		{Who: "mon", Name: "auth_allow_insecure_global_id_reclaim"}: "false",
	}
}

// desired gathers the spec's options. Later sources win.
func desired(ctx context.Context, k *kube.Client, c scope.Cluster, r *status.Report) map[ceph.Option]setting {
	want := map[ceph.Option]setting{}
	set := func(field, section, name, value string) {
		want[option(section, name)] = setting{value: value, field: field}
	}
	if m := c.Spec.Monitoring; !m.MetricsDisabled {
		if m.Port != 0 {
			set("spec.monitoring.port", "mgr", "mgr/prometheus/server_port", fmt.Sprint(m.Port))
		}
		if interval, _ := time.ParseDuration(m.Interval); interval > 0 {
			seconds := strconv.FormatFloat(interval.Seconds(), 'f', -1, 64)
			set("spec.monitoring.interval", "mgr", "mgr/prometheus/scrape_interval", seconds)
		}
	}
	if c.Spec.Mon.FloatingMon != nil {
		// Ceph wants reports from two hosts before it marks an OSD down. With one host left, I/O would pause for 15 minutes.
		set("spec.mon.floatingMon", "global", "mon_osd_min_down_reporters", "1")
	}
	for name, value := range c.ConnectionOptions() {
		set("spec.network.connections", "global", name, value)
	}
	if mode := c.Spec.Network.KernelMode(); mode != "" {
		set("spec.network.connections", "global", "rbd_default_map_options", mode)
	}
	for name, value := range dashboard.Options(&c.Spec.Dashboard) {
		want[option("mgr", name)] = setting{value: value, field: "spec.dashboard", optional: true}
	}
	if days := c.Spec.CrashCollector.DaysToRetain; days > 0 {
		set("spec.crashCollector.daysToRetain", "mgr", "mgr/crash/retain_interval", fmt.Sprint(days*24*60*60))
	}
	// Without a directory on the nodes, nothing would rotate the log files.
	if c.Spec.LogCollector.Enabled && c.Spec.DataDirHostPath != "" {
		for _, section := range []string{"mon", "mgr", "osd", "mds", "client.rgw", "client.rbd-mirror", "client.fs-mirror"} {
			set("spec.logCollector", section, "log_to_file", "true")
		}
	}
	for _, module := range c.Spec.Mgr.Modules {
		if mode := module.Settings.BalancerMode; module.Name == "balancer" && mode != "" {
			set("spec.mgr.modules", "mgr", "mgr/balancer/mode", mode)
		}
	}
	each(c.Spec.CephConfigFromSecret, func(section, name string, ref corev1.SecretKeySelector) {
		field := fmt.Sprintf("spec.cephConfigFromSecret[%s][%s]", section, name)
		if s, ok := fromSecret(ctx, k, c.Namespace, field, ref, r); ok {
			want[option(section, name)] = s
		}
	})
	each(c.Spec.CephConfig, func(section, name, value string) {
		set(fmt.Sprintf("spec.cephConfig[%s][%s]", section, name), section, name, value)
	})
	bySection := func(a, b ceph.Option) int { return strings.Compare(a.Who, b.Who) }
	for _, o := range slices.SortedFunc(maps.Keys(want), bySection) {
		if isRookBackend(o, want[o].value) {
			r.Degrade("OrchestratorUnavailable", "%s names the mgr module rook, which the operator disables, "+
				"so commands that use the orchestrator fail; remove the option", want[o].field)
		}
	}
	return want
}

// isRookBackend reports whether an option points Ceph's orchestrator at the mgr module rook, as Rook's operator does.
func isRookBackend(o ceph.Option, value string) bool {
	return o.Name == "mgr/orchestrator/orchestrator" && value == "rook"
}

// fromSecret reads a setting from a Secret. It reports false if the reference is optional and the value is missing.
func fromSecret(
	ctx context.Context, k *kube.Client, namespace, field string, ref corev1.SecretKeySelector, r *status.Report,
) (setting, bool) {
	value, found, err := k.Named.Value(ctx, namespace, ref.Name, ref.Key)
	switch {
	case r.Failed(err):
	case found:
		return setting{value: value, field: field, secret: true}, true
	case ptr.Deref(ref.Optional, false):
		return setting{}, false
	default:
		r.Wait("SecretMissing", "%s needs the key %s of the Secret %s; create it", field, ref.Key, ref.Name)
	}
	return setting{unknown: true}, true
}

func each[V any](config map[string]map[string]V, visit func(section, name string, value V)) {
	for _, section := range slices.Sorted(maps.Keys(config)) {
		for _, name := range slices.Sorted(maps.Keys(config[section])) {
			visit(section, name, config[section][name])
		}
	}
}

// option spells a section and a name as Ceph reports them.
func option(section, name string) ceph.Option {
	name = strings.Join(strings.Fields(name), "_")
	if !strings.Contains(name, "/") {
		name = strings.ReplaceAll(name, "-", "_")
	}
	// Ceph would store "osd.*" and apply it to no daemon.
	return ceph.Option{Who: strings.TrimSuffix(section, ".*"), Name: name}
}

// Section is the part of the configuration database that belongs to a child resource's daemons.
type Section struct {
	Who string
	// Field is the path of Values in the spec. The path of FromSecret is Field with the suffix "FromSecret".
	Field      string
	Values     map[string]string
	FromSecret map[string]corev1.SecretKeySelector
}

// Ensure sets these options and removes those that the section was given earlier. It reports whether Ceph
// accepted every change.
func (s *Section) Ensure(
	ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, r *status.Report,
) bool {
	want := map[ceph.Option]setting{}
	for _, name := range slices.Sorted(maps.Keys(s.FromSecret)) {
		field := fmt.Sprintf("%sFromSecret[%s]", s.Field, name)
		if value, ok := fromSecret(ctx, k, c.Namespace, field, s.FromSecret[name], r); ok {
			want[option(s.Who, name)] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Values)) {
		want[option(s.Who, name)] = setting{value: s.Values[name], field: fmt.Sprintf("%s[%s]", s.Field, name)}
	}
	leaveToCluster := func(section, name string) {
		o := option(section, name)
		if own, set := want[o]; set {
			r.Stall("NameTaken", "the CephCluster sets the option %s too; remove it there, or remove %s", o, own.field)
			want[o] = setting{unknown: true}
		}
	}
	each(c.Spec.CephConfig, func(section, name, _ string) { leaveToCluster(section, name) })
	each(c.Spec.CephConfigFromSecret, func(section, name string, _ corev1.SecretKeySelector) {
		leaveToCluster(section, name)
	})
	g := goal{want: want, mgrAvailable: true}
	return g.apply(ctx, client, recordKey+"/"+s.Who, r)
}
