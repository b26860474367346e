// Package user keeps a CephClient's Ceph user and the Secret with its key.
package user

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/keys"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Ensure creates the user or corrects its caps, and keeps its Secret. A key changes only when the spec asks for that.
func Ensure(ctx context.Context, k *kube.Client, client *ceph.Client, owners *owner.Records, c *cephv1.CephClient, cluster *cephv1.CephCluster, r *status.Report) {
	st := &c.Status
	holder := &keys.Holder{Client: client, Cluster: cluster, Spec: c.Spec.Security.Cephx, Field: "spec.security.cephx"}
	keyType, ok := holder.Usable(ctx, holder.Spec.KeyType, r)
	if !ok {
		return
	}
	user, err := ensureOwn(ctx, client, owners, c, keyType)
	if ceph.Refused(err) {
		r.Stall("RefusedByCeph", "Ceph refuses spec.caps (%v); correct them", err)
		return
	}
	if r.Failed(err) {
		return
	}
	if st.Entity != "" && st.Entity != user.Entity {
		// Otherwise the key of the old name would stay valid, with nothing left to show for it.
		if r.Failed(owners.RemoveUser(ctx, owner.User(st.Entity))) {
			return
		}
		audit.Note(ctx, "UserRenamed", "", "replaced %s with %s", st.Entity, user.Entity)
		st.Cephx = cephv1.CephxKeyStatus{}
	}
	st.Entity = user.Entity
	if holder.Rotate(ctx, &user, &st.Cephx, r) {
		audit.Note(ctx, "KeysRotated", "", "the key of %s is of generation %d and type %s", user.Entity, st.Cephx.KeyGeneration, st.Cephx.KeyType)
	}

	if c.Spec.RemoveSecret {
		st.Info, r.ReadyMessage = nil, user.Entity+" exists, and has no Secret"
		r.Failed(k.RemoveOwn(ctx, c, c.KeySecretName(), &corev1.Secret{}))
		return
	}
	switch taken, err := publish(ctx, k, c, user.Key); {
	case taken:
		r.Stall("SecretTaken", "the Secret %s exists and does not belong to this CephClient; delete it, or choose another spec.secretName", c.KeySecretName())
	case !r.Failed(err):
		st.Info = map[string]string{"secretName": c.KeySecretName()}
		r.ReadyMessage = fmt.Sprintf("the key of %s is in the Secret %s", user.Entity, c.KeySecretName())
	}
}

// ensureOwn records a user that exists only once Ceph has accepted its caps. Until then the user is not adopted.
func ensureOwn(ctx context.Context, client *ceph.Client, owners *owner.Records, c *cephv1.CephClient, keyType cephv1.KeyType) (ceph.User, error) {
	own := owner.Main(c)
	user, exists, err := client.User(ctx, own.Name)
	if err != nil {
		return user, err
	}
	if exists {
		if !maps.Equal(user.Caps, c.Caps()) {
			user, err = client.EnsureTypedUser(ctx, own.Name, c.Caps(), keyType)
		}
		if err != nil {
			return user, err
		}
		return user, owners.Set(ctx, own)
	}
	// At once, so that the mons commit both in one round.
	var recording errgroup.Group
	recording.Go(func() error { return owners.Set(ctx, own) })
	user, err = client.EnsureTypedUser(ctx, own.Name, c.Caps(), keyType)
	return user, cmp.Or(recording.Wait(), err)
}

// publish never writes to a Secret that is someone else's.
func publish(ctx context.Context, k *kube.Client, c *cephv1.CephClient, key string) (taken bool, err error) {
	desired := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Name: c.KeySecretName(), Namespace: c.Namespace,
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(c, cephv1.GroupVersion.WithKind("CephClient"))},
		},
		Type: scope.SecretType,
		Data: map[string][]byte{},
	}
	if len(validation.IsConfigMapKey(c.UserName())) == 0 {
		desired.Data[c.UserName()] = []byte(key)
	}
	desired.Data["userID"], desired.Data["userKey"] = []byte(c.UserName()), []byte(key)

	return kube.ApplyOwn(ctx, k, desired)
}
