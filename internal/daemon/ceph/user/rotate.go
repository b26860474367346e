package user

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/keys"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// usableType makes Ceph accept the key type that the spec asks for, and returns what to pass on for a new key.
func usableType(ctx context.Context, client *ceph.Client, c *cephv1.CephClient, cluster *cephv1.CephCluster, r *status.Report) (cephv1.KeyType, bool) {
	keyType := c.Spec.Security.Cephx.KeyType
	if keyType == "" {
		return "", true
	}
	mons, err := client.MonMap(ctx)
	if r.Failed(err) {
		return "", false
	}
	why, err := keys.Allow(ctx, client, &cluster.Spec.Security.Cephx, mons, keyType)
	if why != "" {
		r.Stall("KeyTypeRefused", "spec.security.cephx.keyType cannot be honoured, as %s; change one of the two", why)
	}
	if len(mons.AllowedCiphers) == 0 {
		// This Ceph has one type, and no argument for it.
		keyType = ""
	}
	return keyType, !r.Failed(err) && why == ""
}

// rotate replaces the key if the spec's generation has risen or its type differs, and describes it.
func rotate(ctx context.Context, k *kube.Client, client *ceph.Client, c *cephv1.CephClient, cluster *cephv1.CephCluster, user *ceph.User, r *status.Report) error {
	spec, st, running := c.Spec.Security.Cephx, &c.Status.Cephx, cluster.Status.Images[cephv1.ComponentMon].Version
	if st.KeyGeneration == 0 {
		// A key that is new, or was adopted, stands for the generation that the manifest has reached.
		*st = cephv1.CephxKeyStatus{KeyGeneration: max(1, spec.Generation()), KeyCephVersion: running}
	}
	st.KeyType = ceph.KeyTypeOf(user.Key)
	// Its holders may know no other type, so the key keeps the one that it has unless the spec says otherwise.
	next := cephv1.CephxKeyStatus{KeyGeneration: max(st.KeyGeneration, spec.Generation()), KeyCephVersion: running, KeyType: cmp.Or(spec.KeyType, st.KeyType)}
	version, _ := ceph.ParseVersion(running) // empty gives one that is too old
	switch {
	case next.KeyGeneration == st.KeyGeneration && next.KeyType == st.KeyType:
	case spec.Frozen():
		r.Degrade("KeysNotRotated", "the key is not made %s while spec.security.cephx.keyRotationPolicy is Disabled", next.KeyType)
	case version.KeyType() != cephv1.KeyTypeAES256K:
		r.Degrade("KeysNotRotated", "spec.security.cephx.keyGeneration needs Ceph 19.2.6, 20.2.4 or later")
	default:
		key, err := client.RotateKey(ctx, user.Entity, next.KeyType)
		if err != nil {
			return err
		}
		user.Key, *st = key, next
		k.Event(c, corev1.EventTypeNormal, "KeysRotated", fmt.Sprintf("the key of %s is of generation %d and type %s", user.Entity, st.KeyGeneration, st.KeyType))
	}
	return nil
}
