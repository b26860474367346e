// Package user keeps a CephClient's Ceph user and the Secret with its key.
package user

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/keys"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Entity is the Ceph user that a CephClient asks for.
func Entity(c *cephv1.CephClient) string { return "client." + c.UserName() }

// Ensure creates the user or corrects its caps, and keeps its Secret. A key changes only when the spec asks for that.
func Ensure(ctx context.Context, k *kube.Client, client *ceph.Client, c *cephv1.CephClient, cluster *cephv1.CephCluster, r *status.Report) {
	st := &c.Status
	holder := &keys.Holder{Client: client, Cluster: cluster, Spec: c.Spec.Security.Cephx, Field: "spec.security.cephx"}
	keyType, ok := holder.Usable(ctx, holder.Spec.KeyType, r)
	if !ok {
		return
	}
	user, err := client.EnsureTypedUser(ctx, Entity(c), c.Caps(), keyType)
	if ceph.Refused(err) {
		r.Stall("RefusedByCeph", "Ceph refuses spec.caps (%v); correct them", err)
		return
	}
	if r.Failed(err) {
		return
	}
	if st.Entity != "" && st.Entity != user.Entity {
		// Otherwise the key of the old name would stay valid, with nothing left to show for it.
		if r.Failed(client.RemoveUser(ctx, st.Entity)) {
			return
		}
		k.Event(c, corev1.EventTypeNormal, "UserRenamed", fmt.Sprintf("replaced %s with %s", st.Entity, user.Entity))
		st.Cephx = cephv1.CephxKeyStatus{}
	}
	st.Entity = user.Entity
	if holder.Rotate(ctx, &user, &st.Cephx, r) {
		k.Event(c, corev1.EventTypeNormal, "KeysRotated", fmt.Sprintf("the key of %s is of generation %d and type %s", user.Entity, st.Cephx.KeyGeneration, st.Cephx.KeyType))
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

// publish never writes to a Secret that is someone else's.
func publish(ctx context.Context, k *kube.Client, c *cephv1.CephClient, key string) (taken bool, err error) {
	desired := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Name: c.KeySecretName(), Namespace: c.Namespace,
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(c, cephv1.GroupVersion.WithKind("CephClient"))},
		},
		Type: daemon.SecretType,
		Data: map[string][]byte{},
	}
	if len(validation.IsConfigMapKey(c.UserName())) == 0 {
		desired.Data[c.UserName()] = []byte(key)
	}
	desired.Data["userID"], desired.Data["userKey"] = []byte(c.UserName()), []byte(key)

	return kube.ApplyOwn(ctx, k, desired)
}
