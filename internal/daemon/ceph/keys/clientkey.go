package keys

import (
	"cmp"
	"context"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Holder is a key that something outside the operator's reach uses, so that it changes only when a spec asks for that.
type Holder struct {
	Client  *ceph.Client
	Cluster *cephv1.CephCluster
	Spec    cephv1.CephxKeySpec
	// Field is where the resource has the Spec.
	Field string
}

// Usable makes Ceph accept a key type, and returns what to pass on for a new key. If it cannot, the report says why.
func (h *Holder) Usable(ctx context.Context, keyType cephv1.KeyType, r *status.Report) (cephv1.KeyType, bool) {
	if keyType == "" {
		return "", true
	}
	mons, err := h.Client.MonMap(ctx)
	if r.Failed(err) {
		return "", false
	}
	why, err := Allow(ctx, h.Client, &h.Cluster.Spec.Security.Cephx, mons, keyType)
	if why != "" {
		r.Stall("KeyTypeRefused", "%s.keyType cannot be honoured, as %s; change one of the two", h.Field, why)
	}
	if len(mons.AllowedCiphers) == 0 {
		// This Ceph has one type, and no argument for it.
		keyType = ""
	}
	return keyType, !r.Failed(err) && why == ""
}

func (h *Holder) running() string { return h.Cluster.Status.Images[cephv1.ComponentMon].Version }

// First describes a key that is new, or was adopted. It stands for the generation that the manifest has reached.
func (h *Holder) First(keyType cephv1.KeyType) cephv1.CephxKeyStatus {
	return cephv1.CephxKeyStatus{KeyGeneration: max(1, h.Spec.Generation()), KeyCephVersion: h.running(), KeyType: keyType}
}

// Next describes the key that is to replace one, if the spec's generation has risen or its type differs.
func (h *Holder) Next(have cephv1.CephxKeyStatus, r *status.Report) (next cephv1.CephxKeyStatus, due bool) {
	// Its holders may know no other type, so the key keeps the one that it has unless the spec says otherwise.
	next = cephv1.CephxKeyStatus{KeyGeneration: max(have.KeyGeneration, h.Spec.Generation()), KeyCephVersion: h.running(), KeyType: cmp.Or(h.Spec.KeyType, have.KeyType)}
	version, _ := ceph.ParseVersion(h.running()) // empty gives one that is too old
	switch {
	case next.KeyGeneration == have.KeyGeneration && next.KeyType == have.KeyType:
	case h.Spec.Frozen():
		r.Degrade("KeysNotRotated", "the key is not made %s while %s.keyRotationPolicy is Disabled", next.KeyType, h.Field)
	case version.KeyType() != cephv1.KeyTypeAES256K:
		r.Degrade("KeysNotRotated", "%s.keyGeneration needs Ceph 19.2.6, 20.2.4 or later", h.Field)
	default:
		return next, true
	}
	return have, false
}

// Rotate replaces a user's key if that is due, describes it, and reports whether it did. A failure leaves the old key valid.
func (h *Holder) Rotate(ctx context.Context, user *ceph.User, st *cephv1.CephxKeyStatus, r *status.Report) bool {
	if st.KeyGeneration == 0 {
		*st = h.First("")
	}
	st.KeyType = ceph.KeyTypeOf(user.Key)
	next, due := h.Next(*st, r)
	if !due {
		return false
	}
	key, err := h.Client.RotateKey(ctx, user.Entity, next.KeyType)
	if r.Failed(err) {
		return false
	}
	user.Key, *st = key, next
	return true
}
