package audit

import (
	"context"
	"slices"
	"testing"
)

func TestEachActionIsLoggedOnce(t *testing.T) {
	write := Write{Subject: "pool a", Description: "ceph osd pool set a"}
	twice := func(ctx context.Context) { Report(ctx, write); Report(ctx, write) }
	named := func(ctx context.Context) context.Context { return As(ctx, Changes, "PoolCreated", "pool a", "made") }
	const unnamed = "CephChanged: ceph osd pool set a, to match the spec"
	for name, c := range map[string]struct {
		run     func(context.Context)
		actions []string
		writes  int
	}{
		"an action without a write": {func(ctx context.Context) { named(ctx) }, nil, 0},
		"an action with two writes": {func(ctx context.Context) { twice(named(ctx)) }, []string{"PoolCreated: made"}, 2},
		"writes without an action":  {twice, []string{unnamed, unnamed}, 2},
		"records":                   {func(ctx context.Context) { twice(Record(ctx)) }, nil, 2},
		"records inside an action": {
			func(ctx context.Context) { twice(Record(named(ctx))) }, []string{"PoolCreated: made"}, 2,
		},
		"an expected action": {func(ctx context.Context) { Expect(ctx, Action{Reason: "Later"}) }, nil, 0},
	} {
		var actions []string
		writes := 0
		c.run(WithLog(t.Context(), Log{
			Action: func(a Action) { actions = append(actions, a.Reason+": "+a.Message) },
			Write:  func(Write, Action) { writes++ },
		}, "to match the spec"))
		if !slices.Equal(actions, c.actions) || writes != c.writes {
			t.Errorf("%s: logged %q and %d writes, want %q and %d", name, actions, writes, c.actions, c.writes)
		}
	}
}
