package keys

import (
	"cmp"
	"context"
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// ClientKey manages the key of a client that the operator cannot restart. The key changes only when a spec asks for it.
type ClientKey struct {
	Client  *ceph.Client
	Cluster *cephv1.CephCluster
	Spec    cephv1.CephxKeySpec
	// Field is the path of Spec in the resource.
	Field string
}

// AllowType makes Ceph accept a key type, and returns the type to request for a new key. If it cannot, r says why.
func (h *ClientKey) AllowType(ctx context.Context, keyType cephv1.KeyType, r *status.Report) (cephv1.KeyType, bool) {
	if keyType == "" {
		return "", true
	}
	mons, err := h.Client.MonMap(ctx)
	if r.Failed(err) {
		return "", false
	}
	allowed := mons.Allowed()
	switch why := whyNotAllow(&h.Cluster.Spec.Security.Cephx, allowed, keyType); {
	case why != "":
		r.Stall("KeyTypeRefused", "%s.keyType cannot be used, because %s; change one of them", h.Field, why)
		return "", false
	case len(allowed) == 0:
		// This Ceph version has only one key type, and its commands take no type.
		return "", true
	case !slices.Contains(allowed, keyType):
		ctx = audit.With(ctx, cipherAllowed(keyType, h.Field+" needs it"))
		err = h.Client.SetCiphers(ctx, ceph.CiphersAllowed, append(allowed, keyType)...)
	}
	return keyType, !r.Failed(err)
}

func (h *ClientKey) monVersion() string { return h.Cluster.Status.Images[cephv1.ComponentMon].Version }

// First describes a new or adopted key. The key counts as the generation that the spec has reached.
func (h *ClientKey) First(keyType cephv1.KeyType) cephv1.CephxKeyStatus {
	generation := max(1, h.Spec.Generation())
	return cephv1.CephxKeyStatus{KeyGeneration: generation, KeyCephVersion: h.monVersion(), KeyType: keyType}
}

// Next describes the replacement for a key, which is due if the spec has a higher generation or another type.
func (h *ClientKey) Next(have cephv1.CephxKeyStatus, r *status.Report) (next cephv1.CephxKeyStatus, due bool) {
	// Clients may support no other type, so the key keeps its type unless the spec names one.
	next = h.First(cmp.Or(h.Spec.KeyType, have.KeyType))
	next.KeyGeneration = max(have.KeyGeneration, h.Spec.Generation())
	version, _ := ceph.ParseVersion(h.monVersion()) // an unknown version counts as too old
	switch {
	case next.KeyGeneration == have.KeyGeneration && next.KeyType == have.KeyType:
	case h.Spec.Frozen():
		r.Degrade("KeysNotRotated", "the key stays of type %s while %s.keyRotationPolicy is Disabled", have.KeyType, h.Field)
	case version.KeyType() != cephv1.KeyTypeAES256K:
		r.Degrade("KeysNotRotated", "%s.keyGeneration needs %s", h.Field, cephWithRotation)
	default:
		return next, true
	}
	return have, false
}

// Rotate replaces a user's key if that is due, updates st, and reports whether it replaced the key.
func (h *ClientKey) Rotate(ctx context.Context, user *ceph.User, st *cephv1.CephxKeyStatus, r *status.Report) bool {
	if st.KeyGeneration == 0 {
		*st = h.First("")
	}
	st.KeyType = ceph.KeyTypeOf(user.Key)
	next, due := h.Next(*st, r)
	if !due {
		return false
	}
	action := audit.New(audit.Changes, "KeyRotated", user.Entity,
		"replaced the key of %s, because %s asks for generation %d and type %s",
		user.Entity, h.Field, next.KeyGeneration, next.KeyType)
	key, err := h.Client.RotateKey(audit.Default(ctx, action), user.Entity, next.KeyType)
	if r.Failed(err) {
		return false
	}
	user.Key, *st = key, next
	return true
}
