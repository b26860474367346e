package config

import (
	"slices"
	"testing"

	"k8s.io/utils/ptr"

	"github.com/rookery-io/rookery/internal/ceph"
)

func TestPlan(t *testing.T) {
	type values = map[ceph.Option]string
	type settings = map[ceph.Option]setting
	size, global := option("osd", "size"), option("global", "size")
	backend := option("mgr", "mgr/orchestrator/orchestrator")
	applied := record{size.String(): newEntry("1K", "1024")}
	for name, tt := range map[string]struct {
		goal goal
		live values
		want []string
	}{
		"new value":           {goal{want: settings{size: {value: "2K"}}}, values{size: "1024"}, []string{"2K"}},
		"respelled by Ceph":   {goal{want: settings{size: {value: "1K"}}}, values{size: "1024"}, nil},
		"unreadable Secret":   {goal{want: settings{size: {unknown: true}}}, values{size: "1024"}, nil},
		"left the spec":       {goal{}, values{size: "1024"}, []string{"remove"}},
		"changed by the user": {goal{}, values{size: "5"}, nil},
		"default":             {goal{defaults: values{size: "1"}}, nil, []string{"1"}},
		"default, but global": {goal{defaults: values{size: "1"}}, values{global: "5"}, nil},
		"Rook's backend":      {goal{removeRookBackend: true}, values{backend: "rook"}, []string{"remove"}},
		"another backend":     {goal{removeRookBackend: true}, values{backend: "cephadm"}, nil},
	} {
		var got []string
		for _, ch := range tt.goal.plan(tt.live, applied) {
			got = append(got, ptr.Deref(ch.value, "remove"))
		}
		if !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %v, want %v", name, got, tt.want)
		}
	}
}
