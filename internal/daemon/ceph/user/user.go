// Package user manages a CephClient's Ceph user and the Secret with its key.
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

// Client manages one CephClient during one reconcile.
type Client struct {
	Kube    *kube.Client
	Ceph    *ceph.Client
	Owners  *owner.Records
	Cluster *cephv1.CephCluster
	Object  *cephv1.CephClient
}

// Ensure creates the user or corrects its caps, and writes its Secret. A key changes only if the spec asks for that.
func (c Client) Ensure(ctx context.Context, r *status.Report) {
	st, entity := &c.Object.Status, owner.Main(c.Object).Name
	clientKey := &keys.ClientKey{Client: c.Ceph, Cluster: c.Cluster, Spec: c.Object.Spec.Security.Cephx, Field: keySpec}
	keyType, ok := clientKey.AllowType(ctx, clientKey.Spec.KeyType, r)
	if !ok {
		return
	}
	user, exists, err := c.Ceph.User(ctx, entity)
	if r.Failed(err) {
		return
	}
	if exists {
		user, err = c.update(ctx, user, keyType)
	} else {
		// The record and the user are written concurrently, so that the mons commit both in one round.
		var recording errgroup.Group
		recordCtx := ctx
		recording.Go(func() error { return c.Owners.Set(recordCtx, owner.User(entity)) })
		// The Secret is part of this action.
		ctx = audit.As(ctx, audit.Changes, "UserCreated", entity, "created the user %s, because it did not exist", entity)
		user, err = c.Ceph.EnsureTypedUser(ctx, entity, c.Object.Caps(), keyType)
		err = cmp.Or(recording.Wait(), err)
	}
	if ceph.Refused(err) {
		r.Stall("RefusedByCeph", "Ceph refuses spec.caps (%v); correct them", err)
		return
	}
	if r.Failed(err) {
		return
	}
	if st.Entity != "" && st.Entity != entity {
		// Otherwise the old user's key would stay valid, and no resource would show that.
		renaming := audit.As(ctx, audit.Deletes, "UserRenamed", st.Entity,
			"replaced %s with %s, because the spec has a new name", st.Entity, entity)
		if r.Failed(c.Owners.RemoveUser(renaming, owner.User(st.Entity))) {
			return
		}
		st.Cephx = cephv1.CephxKeyStatus{}
	}
	st.Entity = entity
	rotating := audit.As(ctx, audit.Changes, "KeysRotated", entity,
		"replaced the key of %s, because %s asks for a new generation or type", entity, keySpec)
	if clientKey.Rotate(rotating, &user, &st.Cephx, r) {
		ctx = rotating
	}
	c.publish(ctx, user, r)
}

const keySpec = "spec.security.cephx"

// update adopts an existing user only once Ceph has accepted its caps.
func (c Client) update(ctx context.Context, user ceph.User, keyType cephv1.KeyType) (_ ceph.User, err error) {
	if !maps.Equal(user.Caps, c.Object.Caps()) {
		ctx := audit.As(ctx, audit.Changes, "CapsChanged", user.Entity, "set the caps of %s, to match the spec", user.Entity)
		if user, err = c.Ceph.EnsureTypedUser(ctx, user.Entity, c.Object.Caps(), keyType); err != nil {
			return user, err
		}
	}
	return user, c.Owners.Set(ctx, owner.Main(c.Object))
}

// publish writes or deletes the Secret. It never changes a Secret that has another owner.
func (c Client) publish(ctx context.Context, user ceph.User, r *status.Report) {
	obj, name := c.Object, c.Object.KeySecretName()
	if obj.Spec.RemoveSecret {
		obj.Status.Info, r.ReadyMessage = nil, user.Entity+" exists, and has no Secret"
		r.Failed(c.Kube.RemoveOwn(ctx, obj, name, &corev1.Secret{}))
		return
	}
	controller := metav1.NewControllerRef(obj, cephv1.GroupVersion.WithKind("CephClient"))
	secret := &corev1.Secret{Type: scope.SecretType, Data: map[string][]byte{}}
	secret.Name, secret.Namespace, secret.OwnerReferences = name, obj.Namespace, []metav1.OwnerReference{*controller}
	if len(validation.IsConfigMapKey(obj.UserName())) == 0 {
		secret.Data[obj.UserName()] = []byte(user.Key)
	}
	secret.Data["userID"], secret.Data["userKey"] = []byte(obj.UserName()), []byte(user.Key)

	switch taken, err := kube.ApplyOwn(ctx, c.Kube, secret); {
	case taken:
		r.Stall("SecretTaken", "the Secret %s exists and does not belong to this CephClient; delete it, or choose "+
			"another spec.secretName", name)
	case !r.Failed(err):
		obj.Status.Info = map[string]string{"secretName": name}
		r.ReadyMessage = fmt.Sprintf("the key of %s is in the Secret %s", user.Entity, name)
	}
}
