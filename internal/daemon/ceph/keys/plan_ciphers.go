package keys

import (
	"context"
	"fmt"
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Allow makes Ceph accept a key type, unless the cluster's spec has a list that lacks it. If it cannot, it says why.
func Allow(ctx context.Context, client *ceph.Client, spec *cephv1.ClusterCephxSpec, m *ceph.MonMap, keyType cephv1.KeyType) (why string, err error) {
	switch {
	case slices.Contains(m.Allowed(), keyType), len(m.AllowedCiphers) == 0 && keyType == cephv1.KeyTypeAES:
		return "", nil
	case len(m.AllowedCiphers) == 0:
		return fmt.Sprintf("%s keys need Ceph 19.2.6, 20.2.4 or later", keyType), nil
	case !spec.Permits(keyType):
		return fmt.Sprintf("the CephCluster's spec.security.cephx.allowedCiphers lacks %s", keyType), nil
	}
	if err := client.SetCiphers(ctx, ceph.CiphersAllowed, append(m.Allowed(), keyType)...); err != nil {
		return "", err
	}
	m.AllowedCiphers = append(m.AllowedCiphers, ceph.Cipher{Name: keyType})
	return "", nil
}

// allowListed makes the allowed ciphers those of the spec. It never shuts out a key that exists.
func (p *pass) allowListed(ctx context.Context) error {
	want := slices.Compact(slices.Sorted(slices.Values(p.spec.AllowedCiphers)))
	if len(want) == 0 || slices.Equal(want, p.view.Mons.Allowed()) {
		return nil
	}
	for _, keyType := range want {
		if _, err := Allow(ctx, p.view.Client, p.spec, p.view.Mons, keyType); err != nil {
			return err
		}
	}
	if slices.Equal(want, p.view.Mons.Allowed()) {
		return nil
	}
	users, err := p.users(ctx)
	if err != nil {
		return err
	}
	var shutOut []string
	for _, user := range users {
		if !slices.Contains(want, ceph.KeyTypeOf(user.Key)) {
			shutOut = append(shutOut, user.Entity)
		}
	}
	if len(shutOut) > 0 {
		p.r.Degrade("CipherInUse", "spec.security.cephx.allowedCiphers is not applied, as it would lock out %s; rotate those keys first", status.List(shutOut))
		return nil
	}
	if p.ledger.Rotation != nil {
		return nil
	}
	if err := p.view.Client.SetCiphers(ctx, ceph.CiphersAllowed, want...); err != nil {
		return err
	}
	audit.Note(ctx, "CiphersChanged", "", "only keys of type %s may authenticate now", want[0])
	return nil
}
