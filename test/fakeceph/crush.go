package fakeceph

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/rookery-io/rookery/internal/ceph"
)

// bucket returns the id of a bucket, and whether it had to be added.
func (c *Cluster) bucket(name, bucketType string) (id int, added bool) {
	if b := c.crush.Bucket(name); b != nil {
		return b.ID, false
	}
	id = -1 - len(c.crush.Buckets)
	c.crush.Buckets = append(c.crush.Buckets, ceph.Bucket{ID: id, Name: name, Type: bucketType})
	return id, true
}

// place adds an item at its CRUSH location. It creates buckets upwards until it reaches an existing bucket.
func (c *Cluster) place(item int, location string) {
	for _, pair := range strings.Fields(location) {
		bucketType, name, _ := strings.Cut(pair, "=")
		id, added := c.bucket(name, bucketType)
		b := c.crush.Bucket(name)
		b.Items = append(b.Items, ceph.BucketItem{ID: item, Weight: ceph.WeightUnit / 64})
		if !added {
			return
		}
		item = id
	}
}

func (c *Cluster) addRule(name string, ruleType int, s ceph.Placement) error {
	switch {
	case c.crush.Rule(name) != nil:
		return nil
	case c.crush.Bucket(s.Root) == nil:
		return fail(syscall.ENOENT, "root item %s does not exist", s.Root)
	case s.Class != "" && !slices.Contains(slices.Collect(maps.Values(c.crush.Classes())), s.Class):
		return fail(syscall.EINVAL, "device class %s does not exist", s.Class)
	}
	id := 0
	for c.crush.RuleByID(id) != nil {
		id++
	}
	c.crush.Rules = append(c.crush.Rules, ceph.Rule{ID: id, Name: name, Type: ruleType, Steps: []ceph.RuleStep{
		{Op: "take", Item: strings.TrimSuffix(s.Root+"~"+s.Class, "~")},
		{Op: "chooseleaf_firstn", Type: s.FailureDomain},
		{Op: "emit"},
	}})
	return nil
}

func (c *Cluster) crushWrites() writes {
	return writes{
		"osd crush add-bucket": func(cmd ceph.Command) error { c.bucket(cmd.Name, cmd.Type); return nil },
		"osd crush rename-bucket": func(cmd ceph.Command) error {
			bucket := c.crush.Bucket(cmd.Source)
			switch taken := c.crush.Bucket(cmd.Destination) != nil; {
			case bucket == nil && !taken:
				return fail(syscall.ENOENT, "srcname = '%s' does not exist", cmd.Source)
			case bucket != nil && taken:
				return fail(syscall.EEXIST, "dstname = '%s' already exists", cmd.Destination)
			case bucket != nil:
				bucket.Name = cmd.Destination
			}
			return nil
		},
		"osd crush rule create-replicated": func(cmd ceph.Command) error {
			spread := ceph.Placement{Root: cmd.Root, FailureDomain: cmd.Type, Class: cmd.Class}
			return c.addRule(cmd.Name, ceph.PoolReplicated, spread)
		},
		"osd crush rule create-erasure": func(cmd ceph.Command) error {
			code := c.codes[cmd.Profile[0]]
			spread := ceph.Placement{Root: code.Root, FailureDomain: code.FailureDomain, Class: code.Class}
			return c.addRule(cmd.Name, ceph.PoolErasure, spread)
		},
		"osd crush rule rm": func(cmd ceph.Command) error {
			rule := c.crush.Rule(cmd.Name)
			if rule != nil && slices.ContainsFunc(c.pools, func(p *pool) bool { return p.Rule == rule.ID }) {
				return fail(syscall.EBUSY, "crush rule %s is in use", cmd.Name)
			}
			c.crush.Rules = slices.DeleteFunc(c.crush.Rules, func(r ceph.Rule) bool { return r.Name == cmd.Name })
			return nil
		},
		"osd erasure-code-profile set": func(cmd ceph.Command) error {
			values := map[string]string{}
			for _, pair := range cmd.Profile {
				key, value, _ := strings.Cut(pair, "=")
				values[key] = value
			}
			code := ceph.ErasureCode{
				Plugin: cmp.Or(values["plugin"], "isa"), StripeUnit: values["stripe_unit"],
				Root: values["crush-root"], FailureDomain: values["crush-failure-domain"], Class: values["crush-device-class"],
			}
			code.K, _ = strconv.ParseInt(values["k"], 10, 64)
			code.M, _ = strconv.ParseInt(values["m"], 10, 64)
			if have, exists := c.codes[cmd.Name]; exists && have != code {
				return fail(syscall.EPERM, "will not override erasure code profile %s", cmd.Name)
			}
			c.codes[cmd.Name] = code
			return nil
		},
		"osd erasure-code-profile rm": func(cmd ceph.Command) error {
			if slices.ContainsFunc(c.pools, func(p *pool) bool { return p.ECProfile == cmd.Name }) {
				return fail(syscall.EBUSY, "a pool is using the erasure code profile '%s'", cmd.Name)
			}
			delete(c.codes, cmd.Name)
			return nil
		},
	}
}
