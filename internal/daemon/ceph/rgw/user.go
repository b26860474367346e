package rgw

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// User manages a CephObjectStoreUser during one reconcile.
type User struct {
	Access
	Object *cephv1.CephObjectStoreUser
}

// Own returns the store's user if the resource has created or adopted it, and otherwise nil.
func (u User) Own(ctx context.Context) (live *rgwadmin.User, err error) {
	if live, err = u.Admin.User(ctx, u.Object.Name); !ownsUser(u.Object, live) {
		live = nil
	}
	return live, err
}

// Contents names the user's buckets. It returns "" if there are none.
func (u User) Contents(ctx context.Context) (string, error) {
	// The buckets of a user in an account belong to that account.
	live, err := u.Admin.User(ctx, u.Object.Name)
	if live == nil || live.AccountID != "" {
		return "", err
	}
	buckets, err := u.Admin.BucketsOf(ctx, u.Object.Name)
	if len(buckets) == 0 {
		return "", err
	}
	return "the user owns these buckets: " + status.List(buckets), nil
}

// revoke deletes the Secret and removes the keys of a user whose namespace is not allowed. The buckets stay.
func (u User) revoke(ctx context.Context) error {
	obj := u.Object
	err := u.Kube.RemoveOwn(ctx, obj, obj.KeySecretName(), &corev1.Secret{})
	if err != nil || u.Admin == nil || obj.Status.FirstReady == nil {
		return err
	}
	live, err := u.Admin.User(ctx, obj.Name)
	if err != nil || !losesKeys(obj, u.Store, live) {
		return err
	}
	live.SetKeys()
	action := audit.New(audit.Deletes, "KeysRevoked", "user "+obj.Name,
		"removed the keys of the user %s, because the store no longer allows this namespace", obj.Name)
	action.Warning = true
	return u.Admin.SaveUser(audit.With(ctx, action), live)
}

// Ensure writes the user and its Secret. Calls for the same user must not overlap.
func (u User) Ensure(ctx context.Context, r *status.Report) {
	obj := u.Object
	if !u.Store.AllowsUsersIn(obj.Namespace) {
		r.Stall("NamespaceNotAllowed", "the CephObjectStore %s/%s allows no users in this namespace; add %s to its "+
			"spec.allowUsersInNamespaces", u.Store.Namespace, u.Store.Name, obj.Namespace)
		obj.Status.Info = nil
		r.Failed(u.revoke(ctx))
		return
	}
	if u.Admin == nil {
		return
	}
	given, ok := u.givenKeys(ctx, r)
	if !ok {
		return
	}
	live, err := u.Admin.User(ctx, obj.Name)
	secret := &corev1.Secret{}
	if live != nil && live.Owner() == "" {
		_, err = u.Kube.FindLive(ctx, obj.Namespace, obj.KeySecretName(), secret)
	}
	if r.Failed(err) {
		return
	}
	if !mayManageUser(obj, live, keysIn(secret)) {
		r.Stall("NameTaken", "the store has a user %s that does not belong to this namespace; give this resource "+
			"another name", obj.Name)
		return
	}

	before, user := kube.Hash(live), cmp.Or(live, rgwadmin.NewUser(obj.Name, obj.Namespace))
	if !u.joinAccount(ctx, user, live == nil, r) {
		return
	}
	user.SetOwner(obj.Namespace)
	managed := applySpec(user, obj, given)
	if kube.Hash(user) != before {
		// The Secret is part of this action.
		ctx = audit.As(ctx, audit.Changes, "UserSaved", "user "+obj.Name,
			"wrote the user %s to the store %s, to match the spec", obj.Name, u.Store.Name)
		err := u.Admin.SaveUser(ctx, user)
		if rgwadmin.HasStatus(err, http.StatusConflict) {
			r.Stall("AccessKeyTaken", "another user of the store has an access key of spec.keys; choose another key")
			return
		}
		if r.Failed(err) {
			return
		}
	}
	obj.Status.Managed = managed

	if keys := slices.Concat(given, user.OwnKeys()); len(keys) > 0 {
		u.publish(ctx, keys[0], r)
		u.HasSynced(ctx, obj.Name, keys[0], r)
	} else {
		r.Stall("KeysInactive", "every key of the user was deactivated by hand; activate a key, or remove them all")
	}
}

// joinAccount puts a new user into the account that the spec names, and reports whether the user is in that account.
func (u User) joinAccount(ctx context.Context, user *rgwadmin.User, isNew bool, r *status.Report) bool {
	ref, account := u.Object.Spec.AccountRef, &cephv1.CephObjectStoreAccount{}
	if ref == nil {
		return true
	}
	found, err := u.Kube.Find(ctx, u.Object.Namespace, ref.Name, account)
	switch id := account.Status.AccountID; {
	case r.Failed(err):
	case found && (account.Spec.Store != u.Store.Name || account.Namespace != u.Store.Namespace):
		r.Stall("OtherStore", "the CephObjectStoreAccount %s is in another store than this user; correct spec.store",
			ref.Name)
	case id == "":
		r.Wait("WaitingForAccount", "waiting for the CephObjectStoreAccount %s to become Ready", ref.Name)
	case isNew:
		user.JoinAccount(id)
		return true
	case user.AccountID != id:
		r.Stall("OtherAccount", "the user exists outside the account %s; move it with `radosgw-admin user modify --uid "+
			"%s --account-id %s`, which cannot be undone, or give this resource another name", ref.Name, user.ID, id)
		r.After(syncInterval)
	default:
		return true
	}
	return false
}

// applySpec changes a user to match the spec, and returns the optional settings that the spec has. It leaves a
// setting alone that has never been in the spec.
func applySpec(user *rgwadmin.User, obj *cephv1.CephObjectStoreUser, given []rgwadmin.Keys) (managed []string) {
	spec := &obj.Spec
	manages := func(name string, set bool) bool {
		if set {
			managed = append(managed, name)
		}
		return set || slices.Contains(obj.Status.Managed, name)
	}

	user.DisplayName = cmp.Or(spec.DisplayName, obj.Name)
	if manages("keys", len(given) > 0) {
		user.SetKeys(given...)
	}
	if !slices.ContainsFunc(user.Keys, func(k rgwadmin.UserKey) bool { return k.User == user.ID }) {
		user.SetKeys(rgwadmin.NewKeys())
	}

	q := spec.Quotas
	if manages("maxBuckets", q.MaxBuckets != nil) {
		user.MaxBuckets = ptr.Deref(q.MaxBuckets, rgwadmin.DefaultMaxBuckets)
	}
	if manages("quota", q.MaxSize != nil || q.MaxObjects != nil) {
		maxSize := cmp.Or(q.MaxSize, resource.NewQuantity(-1, resource.DecimalSI))
		user.Quota = rgwadmin.NewQuota(maxSize.Value(), ptr.Deref(q.MaxObjects, -1))
	}
	if manages("opMask", spec.OpMask != nil) {
		allowed := slices.DeleteFunc([]string{"read", "write", "delete"}, func(op string) bool {
			return spec.OpMask != nil && !slices.Contains(*spec.OpMask, cephv1.ObjectOperation(op))
		})
		user.OpMask = cmp.Or(strings.Join(allowed, ", "), "<none>")
	}
	if manages("capabilities", spec.Capabilities != cephv1.ObjectUserCaps{}) {
		caps := spec.Capabilities.ByType()
		user.Caps = []rgwadmin.Cap{}
		for _, name := range slices.Sorted(maps.Keys(caps)) {
			if perm := strings.Replace(string(caps[name]), "read, write", "*", 1); perm != "" {
				user.Caps = append(user.Caps, rgwadmin.Cap{Type: name, Perm: perm})
			}
		}
	}
	return managed
}

// An access key is sent in a header whose parts are separated by spaces, commas and slashes.
var usableKey = regexp.MustCompile(`^[^\s,/]+$`)

// givenKeys reads spec.keys. It reports false if any key is missing or unusable, and the user then keeps its keys.
func (u User) givenKeys(ctx context.Context, r *status.Report) (keys []rgwadmin.Keys, ok bool) {
	var sources []cephv1.KeySource
	for i, refs := range u.Object.Spec.Keys {
		var pair [2]string
		for half, ref := range []*corev1.SecretKeySelector{refs.AccessKeyRef, refs.SecretKeyRef} {
			value := u.secretValue(ctx, u.Object.Namespace, fmt.Sprintf("spec.keys[%d]", i), ref, &sources, r)
			if value == "" {
				return nil, false
			}
			pair[half] = strings.TrimSpace(value)
		}
		if !usableKey.MatchString(pair[0]) || pair[1] == "" || !utf8.ValidString(pair[0]+pair[1]) ||
			slices.ContainsFunc(keys, func(k rgwadmin.Keys) bool { return k.Access == pair[0] }) {
			r.Stall("BadKey", "spec.keys[%d] is not usable; give each pair a secret key, and an access key of its "+
				"own without spaces, commas or slashes", i)
			return nil, false
		}
		keys = append(keys, rgwadmin.Keys{Access: pair[0], Secret: pair[1]})
	}
	u.Object.Status.Keys = sources
	return keys, true
}

func (u User) publish(ctx context.Context, keys rgwadmin.Keys, r *status.Report) {
	obj := u.Object
	labels := map[string]string{scope.LabelApp: "rook-ceph-rgw", "user": kube.FitName(obj.Name), LabelStore: u.Store.Name}
	if u.publishKeys(ctx, obj, obj.KeySecretName(), labels, keys, r) {
		obj.Status.Info = map[string]string{"secretName": obj.KeySecretName()}
		r.ReadyMessage = "the user's keys are in the Secret " + obj.KeySecretName()
	}
}
