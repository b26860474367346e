package ceph

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// The pool types in the OSD map.
const (
	PoolReplicated = 1
	PoolErasure    = 3
)

// Pool is one entry of `ceph osd pool ls detail`.
type Pool struct {
	ID           int64                        `json:"pool_id"`
	Name         string                       `json:"pool_name"`
	Type         int                          `json:"type"`
	Size         int64                        `json:"size"`
	MinSize      int64                        `json:"min_size"`
	Rule         int                          `json:"crush_rule"`
	PGs          int                          `json:"pg_num"`
	ECProfile    string                       `json:"erasure_code_profile"`
	MaxBytes     int64                        `json:"quota_max_bytes"`
	MaxObjects   int64                        `json:"quota_max_objects"`
	Applications map[string]map[string]string `json:"application_metadata"`
	Snapshots    []Named                      `json:"pool_snaps"`
	Created      string                       `json:"create_time"`
}

// TimeLayout is how Ceph writes a time.
const TimeLayout = "2006-01-02T15:04:05.000000-0700"

// Age returns the time since the pool was created. The age is very large if Ceph has not recorded that time.
func (p *Pool) Age() time.Duration {
	created, _ := time.Parse(TimeLayout, p.Created)
	return time.Since(created)
}

// Pools lists all pools. Callers share the pools' maps and slices, and must not change them.
func (c *Client) Pools(ctx context.Context) ([]Pool, error) {
	pools, err := ofOSDEpoch(ctx, c, &c.pools, Command{Prefix: "osd pool ls", Detail: "detail"})
	return slices.Clone(pools), err
}

// Pool reads a pool. It returns nil if the pool does not exist.
func (c *Client) Pool(ctx context.Context, name string) (*Pool, error) {
	pools, err := c.Pools(ctx)
	return first(pools, func(p Pool) bool { return p.Name == name }), err
}

// PoolRequest describes a pool to create. Ceph uses its defaults for zero values.
type PoolRequest struct {
	Name string
	Rule string
	// ECProfile makes the pool erasure-coded. Without it, the pool has Size replicas.
	ECProfile     string
	Size          int64
	PGs, MinPGs   int64
	AutoscaleMode string
}

// CreatePool creates a pool. An existing pool of that name is not changed.
func (c *Client) CreatePool(ctx context.Context, p PoolRequest) error {
	cmd := Command{
		Prefix: "osd pool create", Pool: p.Name, PoolType: "replicated", Rule: p.Rule,
		Size: p.Size, PGNum: p.PGs, PGPNum: p.PGs, PGNumMin: p.MinPGs, AutoscaleMode: p.AutoscaleMode,
		// Ceph requires this for the names of its built-in pools, which start with a dot.
		Sure: strings.HasPrefix(p.Name, "."),
	}
	if p.ECProfile != "" {
		cmd.PoolType, cmd.ECProfile = "erasure", p.ECProfile
	}
	err := c.do(ctx, cmd)
	if p.PGs > 0 || !errors.Is(err, syscall.ERANGE) || !strings.Contains(err.Error(), "pgp_num") {
		return err
	}
	// The option osd_pool_default_pgp_num is above the pg_num that Ceph chose, which is 1 with the autoscaler.
	cmd.PGPNum = 1
	if err := c.do(ctx, cmd); err != nil {
		return err
	}
	made, err := c.Pool(ctx, p.Name)
	if made == nil || made.PGs == 1 {
		return err
	}
	return c.SetPool(ctx, p.Name, "pgp_num", strconv.Itoa(made.PGs))
}

// DestroyPool deletes a pool and everything in it.
func (c *Client) DestroyPool(ctx context.Context, name string) error {
	return c.do(ctx, Command{Prefix: "osd pool rm", Pool: name, Pool2: name, DoublySure: true})
}

// The quotas, which PoolSettings and SetPool treat like any other setting.
const (
	QuotaBytes   = "quota_max_bytes"
	QuotaObjects = "quota_max_objects"
)

// PoolSettings reads the settings that a pool has a value for.
func (c *Client) PoolSettings(ctx context.Context, p *Pool) (map[string]string, error) {
	raw, err := ask[map[string]json.RawMessage](ctx, c.mon, Command{Prefix: "osd pool get", Pool: p.Name, Var: "all"})
	settings := map[string]string{QuotaBytes: fmt.Sprint(p.MaxBytes), QuotaObjects: fmt.Sprint(p.MaxObjects)}
	for name, value := range raw {
		settings[name] = strings.Trim(string(value), `"`)
	}
	return settings, err
}

// SetPool changes one setting.
func (c *Client) SetPool(ctx context.Context, pool, name, value string) error {
	cmd := Command{Prefix: "osd pool set", Pool: pool, Var: name, Val: &value, Sure: name == "size" && value == "1"}
	if name == QuotaBytes || name == QuotaObjects {
		cmd = Command{Prefix: "osd pool set-quota", Pool: pool, Field: strings.TrimPrefix(name, "quota_"), Val: &value}
	}
	return c.do(ctx, cmd)
}

// EnableApplication sets a pool's application, such as rbd. Ceph refuses if the pool has another application.
func (c *Client) EnableApplication(ctx context.Context, pool, application string) error {
	return c.do(ctx, Command{Prefix: "osd pool application enable", Pool: pool, App: application})
}

// PG is a placement group's last report to the mgr.
type PG struct {
	State string `json:"state"`
}

// Active reports whether the group serves reads and writes.
func (p PG) Active() bool {
	states := strings.Split(p.State, "+")
	return slices.Contains(states, "active") && !slices.Contains(states, "stale")
}

// PGs lists a pool's placement groups. It needs an active mgr.
func (c *Client) PGs(ctx context.Context, pool string) ([]PG, error) {
	list, err := ask[struct {
		PGs []PG `json:"pg_stats"`
	}](ctx, c.mgr, Command{Prefix: "pg ls-by-pool", PoolStr: pool})
	return list.PGs, err
}

// InitRBD prepares a pool for images. The pool must be active.
func (c *Client) InitRBD(ctx context.Context, pool string) error {
	_, err := call(ctx, c, c.osdSlots, func() (struct{}, error) {
		return struct{}{}, reportRBD(ctx, pool)(func() error { return c.conn.InitRBD(pool) }, "rbd pool init")
	})
	if err != nil {
		return fmt.Errorf("rbd pool init: %w", err)
	}
	return nil
}

// Object names a RADOS object.
type Object struct{ Namespace, Name string }

// FindObject returns the first object in a pool that matches, or nil if no object matches.
func (c *Client) FindObject(ctx context.Context, pool string, match func(Object) bool) (*Object, error) {
	found, err := call(ctx, c, c.listSlots, func() (found *Object, err error) {
		err = c.conn.Objects(pool, func(namespace, name string) bool {
			if object := (Object{namespace, name}); match(object) {
				found = &object
			}
			return found == nil && ctx.Err() == nil
		})
		// An interrupted listing must not be mistaken for an empty pool.
		return found, cmp.Or(err, context.Cause(ctx))
	})
	if err != nil {
		return nil, fmt.Errorf("list the objects of pool %s: %w", pool, err)
	}
	return found, nil
}

// ErasureCode is an erasure code profile. Ceph uses its defaults for empty fields.
type ErasureCode struct {
	K             int64  `json:"k,string"`
	M             int64  `json:"m,string"`
	Plugin        string `json:"plugin,omitempty"`
	StripeUnit    string `json:"stripe_unit,omitempty"`
	Root          string `json:"crush-root,omitempty"`
	FailureDomain string `json:"crush-failure-domain,omitempty"`
	Class         string `json:"crush-device-class,omitempty"`
	// Domains and PerDomain put several chunks in each failure domain. Ceph 18 stores and ignores them.
	Domains   int64 `json:"crush-num-failure-domains,string,omitempty"`
	PerDomain int64 `json:"crush-osds-per-failure-domain,string,omitempty"`
}

// ErasureCode reads a profile. It returns nil if the profile does not exist.
func (c *Client) ErasureCode(ctx context.Context, name string) (*ErasureCode, error) {
	code, err := ask[ErasureCode](ctx, c.mon, Command{Prefix: "osd erasure-code-profile get", Name: name})
	if errors.Is(err, syscall.ENOENT) {
		return nil, nil //nolint:nilnil // absent, as documented
	}
	return &code, err
}

// CreateErasureCode adds a profile. Ceph refuses if a profile of that name has different settings.
func (c *Client) CreateErasureCode(ctx context.Context, name string, code ErasureCode) error {
	profile := []string{"k=" + strconv.FormatInt(code.K, 10), "m=" + strconv.FormatInt(code.M, 10)}
	for _, entry := range [][2]string{
		{"plugin", code.Plugin}, {"stripe_unit", code.StripeUnit},
		{"crush-root", code.Root}, {"crush-failure-domain", code.FailureDomain}, {"crush-device-class", code.Class},
	} {
		if entry[1] != "" {
			profile = append(profile, entry[0]+"="+entry[1])
		}
	}
	if code.PerDomain > 0 {
		profile = append(profile, "crush-num-failure-domains="+strconv.FormatInt(code.Domains, 10),
			"crush-osds-per-failure-domain="+strconv.FormatInt(code.PerDomain, 10))
	}
	return c.do(ctx, Command{Prefix: "osd erasure-code-profile set", Name: name, Profile: profile})
}

// RemoveErasureCode deletes a profile. Ceph refuses while a pool uses it.
func (c *Client) RemoveErasureCode(ctx context.Context, name string) error {
	return c.do(ctx, Command{Prefix: "osd erasure-code-profile rm", Name: name})
}

// CreateErasureRule adds a CRUSH rule for an erasure code profile.
func (c *Client) CreateErasureRule(ctx context.Context, name, profile string) error {
	return c.do(ctx, Command{Prefix: "osd crush rule create-erasure", Name: name, Profile: Words{profile}})
}
