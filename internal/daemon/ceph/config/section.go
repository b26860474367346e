package config

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Section is the part of the configuration database that belongs to a child resource's daemons.
type Section struct {
	Who string
	// Field is the path of Values in the spec. The path of FromSecret is Field with the suffix "FromSecret".
	Field      string
	Values     map[string]string
	FromSecret map[string]corev1.SecretKeySelector
}

// Ensure sets these options and removes those that the section was given earlier. It reports whether that worked.
func (s *Section) Ensure(
	ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, report *status.Report,
) bool {
	r := &status.Report{}
	defer report.Merge(r)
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
	g.apply(ctx, client, recordKey+"/"+s.Who, r)
	return !r.Blocked()
}
