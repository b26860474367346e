package config

import (
	"slices"
	"strings"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
)

// goal is what one resource asks of the configuration database.
type goal struct {
	want     map[ceph.Option]setting
	defaults map[ceph.Option]string
	// removeRookBackend removes the option that isRookBackend matches, whoever set it, unless the spec has it.
	removeRookBackend bool
	mgrAvailable      bool
}

// record has an entry for each option that the operator has set, by ceph.Option.String.
type record map[string]entry

// entry stores hashes, because values may be secret. Ceph may report a value in another spelling, so it has both.
type entry struct {
	Value    string `json:"value"`
	ReadBack string `json:"readBack"`
}

func newEntry(value, readBack string) entry {
	return entry{Value: kube.Hash(value), ReadBack: kube.Hash(readBack)}
}

// change sets an option, or removes it if value is nil.
type change struct {
	option ceph.Option
	value  *string
	why    string
}

// plan decides what to write. An option that the spec no longer has is removed only if it still has the value that
// the operator gave it.
func (g *goal) plan(live map[ceph.Option]string, applied record) (changes []change) {
	for option, s := range g.want {
		have, set := live[option]
		matches := set && (have == s.value || applied[option.String()] == newEntry(s.value, have))
		if !s.unknown && !matches {
			changes = append(changes, change{option, &s.value, "to match " + s.field})
		}
	}
	for option, have := range live {
		switch _, wanted := g.want[option]; {
		case wanted:
		case applied[option.String()].ReadBack == kube.Hash(have):
			changes = append(changes, change{option, nil, "because the spec no longer asks for it"})
		case g.removeRookBackend && isRookBackend(option, have):
			changes = append(changes, change{option, nil, "because it names the mgr module rook, which is disabled"})
		}
	}
	hasValue := func(option ceph.Option) bool {
		_, wanted := g.want[option]
		_, set := live[option]
		return wanted || set
	}
	for option, value := range g.defaults {
		if !hasValue(option) && !hasValue(ceph.Option{Who: "global", Name: option.Name}) {
			changes = append(changes, change{option, &value, "because it had no value and the operator has a default"})
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return strings.Compare(a.option.String(), b.option.String()) })
	return changes
}
