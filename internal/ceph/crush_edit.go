package ceph

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"syscall"
)

// ErrCrushMapChanged means that another client changed the CRUSH map while a rule was being added.
var ErrCrushMapChanged = errors.New("the CRUSH map changed while the rule was being added")

// insertRule adds a rule with several steps. Ceph has no command for that, so the whole CRUSH map is replaced. The mons
// test the new map, and refuse it if the map has changed since it was read.
func (c *Client) insertRule(ctx context.Context, name string, steps []RuleStep) error {
	c.crushEdit.Lock()
	defer c.crushEdit.Unlock()
	osds, err := c.OSDMap(ctx)
	if err != nil {
		return err
	}
	encoded, err := c.mon(ctx, Command{Prefix: "osd getcrushmap"})
	if err != nil {
		return err
	}
	if encoded, err = withRule(encoded, name, steps); encoded == nil {
		return err
	}
	// Ceph ignores the name, which is for the log.
	cmd := Command{Prefix: "osd setcrushmap", Name: name, PriorVersion: &osds.CrushVersion}
	_, err = c.send(ctx, cmd, func(request []byte) ([]byte, error) { return c.conn.MonCommandWithInput(request, encoded) })
	if errors.Is(err, syscall.EPERM) {
		return ErrCrushMapChanged
	}
	return err
}

// An encoded CRUSH map is a sequence of little-endian numbers. It has a header, a slot for each bucket, a slot for each
// rule, the names of the types, items and rules, and then sections that withRule copies without reading them.
const (
	crushMagic = 0x10000
	// ruleSlotsAt is the offset of the number of rule slots.
	ruleSlotsAt = 8
	// A rule's ID is stored in one byte.
	maxRules = 256
	// A rule stores the sizes of the pools that it suits. Ceph ignores them, and writes these values.
	minRuleSize, maxRuleSize = 1, 100
)

var stepCodes = map[string]int{"take": 1, "choose_firstn": 2, "emit": 4, "chooseleaf_firstn": 6}

// withRule returns an encoded CRUSH map with a new rule for replicated pools. It returns nil if the name is in use.
func withRule(encoded []byte, name string, steps []RuleStep) ([]byte, error) {
	r := &crushReader{data: encoded}
	magic, bucketSlots, ruleSlots, _ := r.number(), r.number(), r.number(), r.number()
	for i := 0; i < bucketSlots && !r.failed; i++ {
		r.skipBucket()
	}
	// The rule takes the first empty slot, or a new slot at the end. The slot is encoded[from:to].
	id, from, to := ruleSlots, 0, 0
	for i := 0; i < ruleSlots && !r.failed; i++ {
		if at := r.at; r.number() != 0 {
			r.read(4 + 12*r.number())
		} else if id == ruleSlots {
			id, from, to = i, at, r.at
		}
	}
	if id == ruleSlots {
		from, to = r.at, r.at
	}
	types, items := r.names(), r.names()
	ruleNamesAt := r.at
	rules := r.names()
	if r.failed || magic != crushMagic {
		return nil, errors.New("cannot read the encoded CRUSH map")
	}
	if _, exists := rules[name]; exists {
		return nil, nil
	}
	if id >= maxRules {
		return nil, &Error{Errno: syscall.ERANGE, Text: fmt.Sprintf("the CRUSH map already has %d rules", maxRules)}
	}

	rule := append(numbers(1, len(steps)), byte(id), PoolReplicated, minRuleSize, maxRuleSize)
	for _, step := range steps {
		item, isItem := items[step.Item]
		domain, isType := types[step.Type]
		if step.Item != "" && !isItem || step.Type != "" && !isType {
			return nil, &Error{Errno: syscall.ENOENT, Text: "the CRUSH map has no " + step.Item + step.Type}
		}
		// A step has either an item or a count.
		rule = append(rule, numbers(stepCodes[step.Op], item+step.Count, domain)...)
	}
	return slices.Concat(
		encoded[:ruleSlotsAt], numbers(max(ruleSlots, id+1)), encoded[ruleSlotsAt+4:from], rule, encoded[to:ruleNamesAt],
		numbers(len(rules)+1, id, len(name)), []byte(name), encoded[ruleNamesAt+4:]), nil
}

func numbers(values ...int) (encoded []byte) {
	for _, value := range values {
		encoded = binary.LittleEndian.AppendUint32(encoded, uint32(value)) //nolint:gosec // negative IDs wrap on purpose
	}
	return encoded
}

// crushReader reads an encoded CRUSH map. After a failure, it returns zeros.
type crushReader struct {
	data   []byte
	at     int
	failed bool
}

func (r *crushReader) read(length int) []byte {
	if r.failed = r.failed || length < 0 || length > len(r.data)-r.at; r.failed {
		return make([]byte, 4)
	}
	r.at += length
	return r.data[r.at-length : r.at]
}

func (r *crushReader) number() int {
	return int(int32(binary.LittleEndian.Uint32(r.read(4)))) //nolint:gosec // IDs are signed
}

// skipBucket skips a slot. A bucket has an ID, a type, a weight, its items, and then weights that depend on its
// algorithm.
func (r *crushReader) skipBucket() {
	const empty, uniform, list, tree, straw, straw2 = 0, 1, 2, 3, 4, 5
	algorithm := r.number()
	if algorithm == empty {
		return
	}
	r.read(12)
	items := r.number()
	r.read(4 * items)
	switch algorithm {
	case uniform:
		r.read(4)
	case list, straw:
		r.read(8 * items)
	case tree:
		r.read(4 * int(r.read(1)[0]))
	case straw2:
		r.read(4 * items)
	default:
		r.failed = true
	}
}

// names reads a list of IDs with their names.
func (r *crushReader) names() map[string]int {
	ids := map[string]int{}
	for left := r.number(); left > 0 && !r.failed; left-- {
		id := r.number()
		ids[string(r.read(r.number()))] = id
	}
	return ids
}
