package ceph

import (
	"context"
	"errors"
	"strconv"
	"syscall"
)

// ErasureCode is an erasure code profile. Ceph uses its defaults for empty fields.
type ErasureCode struct {
	K             int64  `json:"k,string"`
	M             int64  `json:"m,string"`
	Plugin        string `json:"plugin,omitempty"`
	StripeUnit    string `json:"stripe_unit,omitempty"`
	Root          string `json:"crush-root,omitempty"`
	FailureDomain string `json:"crush-failure-domain,omitempty"`
	Class         string `json:"crush-device-class,omitempty"`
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
