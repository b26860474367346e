package fakeceph

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"
	"syscall"

	"github.com/rookery-io/rookery/internal/ceph"
)

// The fake's encoded CRUSH map has Ceph's layout, with no buckets and with rules that have no steps.
// The steps in a map that is set are therefore those of the new rule.

const ruleSlots = 256

type encodedName struct {
	id   int32
	name string
}

// crushNames lists the names of the types, the items and the rules. Each root has an item for each device class.
func (c *Cluster) crushNames() (types, items, rules []encodedName) {
	for id, t := range c.crush.Types {
		types = append(types, encodedName{int32(id), t.Name})
	}
	classes := slices.Compact(slices.Sorted(maps.Values(c.crush.Classes())))
	for _, b := range c.crush.Buckets {
		items = append(items, encodedName{int32(-1 - len(items)), b.Name})
		for _, class := range classes {
			items = append(items, encodedName{int32(-1 - len(items)), b.Name + "~" + class})
		}
	}
	for _, rule := range c.crush.Rules {
		rules = append(rules, encodedName{int32(rule.ID), rule.Name})
	}
	return types, items, rules
}

func (c *Cluster) encodeCrush(ceph.Command) (encoded []byte, err error) {
	add := func(numbers ...int32) { encoded, err = binary.Append(encoded, binary.LittleEndian, numbers) }
	add(0x10000, 0, ruleSlots, 0)
	for id := range ruleSlots {
		if c.crush.RuleByID(id) != nil {
			add(1, 0, 0)
		} else {
			add(0)
		}
	}
	types, items, rules := c.crushNames()
	for _, names := range [][]encodedName{types, items, rules} {
		add(int32(len(names)))
		for _, n := range names {
			add(n.id, int32(len(n.name)))
			encoded = append(encoded, n.name...)
		}
	}
	return encoded, err
}

// MonCommandWithInput sets the CRUSH map.
func (c *conn) MonCommandWithInput(request, input []byte) ([]byte, error) {
	var cmd ceph.Command
	if err := json.Unmarshal(request, &cmd); err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.beforeWrite(string(request)); err != nil {
		return nil, err
	}
	if c.advanceEpoch(); *cmd.PriorVersion != c.osdMap.CrushVersion {
		return nil, fail(syscall.EPERM, "prior_version is not the crush version")
	}
	c.writes = append(c.writes, cmd.Prefix)

	next := func() int {
		number := int32(binary.LittleEndian.Uint32(input))
		input = input[4:]
		return int(number)
	}
	input = input[16:]
	types, items, _ := c.crushNames()
	for id := range ruleSlots {
		if next() == 0 {
			continue
		}
		rule, steps := ceph.Rule{ID: id, Name: cmd.Name, Type: ceph.PoolReplicated}, next()
		next()
		for range steps {
			step := ceph.RuleStep{Op: map[int]string{1: "take", 2: "choose_firstn", 4: "emit", 6: "chooseleaf_firstn"}[next()]}
			if first, second := next(), next(); step.Op == "take" {
				step.Item = items[-1-first].name
			} else if step.Op != "emit" {
				step.Count, step.Type = first, types[second].name
			}
			rule.Steps = append(rule.Steps, step)
		}
		if steps > 0 {
			c.crush.Rules = append(c.crush.Rules, rule)
		}
	}
	return nil, nil
}
