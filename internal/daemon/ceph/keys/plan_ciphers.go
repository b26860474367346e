package keys

import (
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const fieldCiphers = "spec.security.cephx.allowedCiphers"

// whyNotAllow says why Ceph cannot be made to accept a key type, or returns "".
func whyNotAllow(spec *cephv1.ClusterCephxSpec, allowed []cephv1.KeyType, keyType cephv1.KeyType) string {
	switch {
	case slices.Contains(allowed, keyType), len(allowed) == 0 && keyType == cephv1.KeyTypeAES:
		return ""
	case len(allowed) == 0:
		return string(keyType) + " keys need " + cephWithRotation
	case !spec.Permits(keyType):
		return "the CephCluster's " + fieldCiphers + " lacks " + string(keyType)
	}
	return ""
}

func cipherAllowed(keyType cephv1.KeyType, why string) audit.Action {
	return audit.New(audit.Changes, "CiphersChanged", string(ceph.CiphersAllowed),
		"allowed the key type %s, because %s", keyType, why)
}

func (s *state) planAllow(p *keyPlan, keyType cephv1.KeyType, why string) {
	if len(s.allowed) > 0 && !slices.Contains(s.allowed, keyType) {
		s.allowed = slices.Sorted(slices.Values(append(slices.Clone(s.allowed), keyType)))
		p.Then(op{verb: setCiphers, use: ceph.CiphersAllowed, types: s.allowed}, cipherAllowed(keyType, why))
	}
}

func planCipher(p *keyPlan, use ceph.CipherUse, have, want cephv1.KeyType) {
	if have != want {
		p.Then(op{verb: setCiphers, use: use, types: []cephv1.KeyType{want}},
			audit.New(audit.Changes, "CiphersChanged", string(use), "set %s to %s, to match the new keys", use, want))
	}
}

func (s *state) wantedCiphers() []cephv1.KeyType {
	return slices.Compact(slices.Sorted(slices.Values(s.spec.AllowedCiphers)))
}

func (s *state) ciphersDiffer() bool {
	return len(s.spec.AllowedCiphers) > 0 && !slices.Equal(s.wantedCiphers(), s.allowed)
}

// planCiphers makes the allowed ciphers match the spec, but never locks out a key that exists.
func (s *state) planCiphers(p *keyPlan) {
	want := s.wantedCiphers()
	for _, keyType := range want {
		s.planAllow(p, keyType, fieldCiphers+" lists it")
	}
	if !s.ciphersDiffer() {
		return
	}
	var lockedOut []string
	for _, u := range s.users {
		if !slices.Contains(want, ceph.KeyTypeOf(u.key)) {
			lockedOut = append(lockedOut, u.entity)
		}
	}
	if len(lockedOut) > 0 {
		p.Degrade("CipherInUse", "%s is not applied, because it would lock out %s; rotate those keys first",
			fieldCiphers, status.List(lockedOut))
	} else if s.record.Rotation == nil {
		p.Then(op{verb: setCiphers, use: ceph.CiphersAllowed, types: want},
			audit.New(audit.Changes, "CiphersChanged", string(ceph.CiphersAllowed),
				"only keys of type %s may authenticate now, to match %s", want[0], fieldCiphers))
	}
}
