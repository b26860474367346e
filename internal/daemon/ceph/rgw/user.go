package rgw

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// User is one pass's view of a CephObjectStoreUser.
type User struct {
	Kube   *kube.Client
	Admin  *rgwadmin.Client
	Store  *cephv1.CephObjectStore
	Object *cephv1.CephObjectStoreUser
}

// Own returns the user in the store if the resource has made or adopted it, and otherwise nil.
func (u *User) Own(ctx context.Context) (live *rgwadmin.User, err error) {
	if live, err = u.Admin.User(ctx, u.Object.Name); live != nil && live.Owner() != u.Object.Namespace {
		live = nil
	}
	return live, err
}

// Holds says what the user owns. It is "" if that is no bucket.
func (u *User) Holds(ctx context.Context) (string, error) {
	buckets, err := u.Admin.BucketsOf(ctx, u.Object.Name)
	if len(buckets) == 0 {
		return "", err
	}
	return "the user owns these buckets: " + status.List(buckets), nil
}

// Revoke takes the keys from a user whose namespace is no longer allowed. Its buckets stay.
func (u *User) Revoke(ctx context.Context) error {
	live, err := u.Own(ctx)
	if live == nil || len(live.OwnKeys()) == 0 {
		return err
	}
	live.SetKeys()
	audit.Warn(ctx, "KeysRevoked", "", "%s", "removed the user's keys, as the store no longer allows this namespace")
	return u.Admin.SaveUser(ctx, live)
}

// Ensure keeps the user and its Secret. Calls for one id must not overlap.
func (u *User) Ensure(ctx context.Context, r *status.Report) {
	obj := u.Object
	given, ok := u.givenKeys(ctx, r)
	if !ok {
		return
	}
	live, err := u.Admin.User(ctx, obj.Name)
	if r.Failed(err) {
		return
	}
	if live != nil && live.Owner() == "" && u.hasKeyOf(ctx, live, r) {
		live.SetOwner(obj.Namespace)
		if r.Failed(u.Admin.SaveUser(ctx, live)) {
			return
		}
	}
	// Only the store's own namespace may adopt a user that was made by hand: from another, that would be a way to someone else's keys.
	if live != nil && cmp.Or(live.Owner(), u.Store.Namespace) != obj.Namespace {
		r.Stall("NameTaken", "the store has a user %s that is not this namespace's; give this resource another name", obj.Name)
		return
	}

	before, user := kube.Hash(live), cmp.Or(live, rgwadmin.NewUser(obj.Name, obj.Namespace))
	user.SetOwner(obj.Namespace)
	managed := shape(user, obj, given)
	if kube.Hash(user) != before {
		err := u.Admin.SaveUser(ctx, user)
		if rgwadmin.Answered(err, http.StatusConflict) {
			r.Stall("AccessKeyTaken", "another user of the store has an access key of spec.keys; choose another")
			return
		}
		if r.Failed(err) {
			return
		}
		audit.Note(ctx, "UserSaved", "", "%s", "wrote the user "+obj.Name+" to the store "+u.Store.Name)
	}
	obj.Status.Managed = managed

	if keys := slices.Concat(given, user.OwnKeys()); len(keys) > 0 {
		u.publish(ctx, keys[0], r)
	} else {
		r.Stall("KeysInactive", "every key of the user was switched off by hand; switch one on, or remove them all")
	}
}

// hasKeyOf reports whether the resource's Secret, which Rook may have made, already opens a user.
func (u *User) hasKeyOf(ctx context.Context, live *rgwadmin.User, r *status.Report) bool {
	secret := &corev1.Secret{}
	found, err := u.Kube.FindLive(ctx, u.Object.Namespace, u.Object.KeySecretName(), secret)
	return !r.Failed(err) && found && slices.Contains(live.OwnKeys(), keysIn(secret))
}

// shape makes a user as the spec says, and returns the optional settings that it has. One that never was in the spec is left alone.
func shape(user *rgwadmin.User, obj *cephv1.CephObjectStoreUser, given []rgwadmin.Keys) (managed []string) {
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
		user.Quota = rgwadmin.NewQuota(cmp.Or(q.MaxSize, resource.NewQuantity(-1, resource.DecimalSI)).Value(), ptr.Deref(q.MaxObjects, -1))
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
			if caps[name] != "" {
				user.Caps = append(user.Caps, rgwadmin.Cap{Type: name, Perm: strings.Replace(string(caps[name]), "read, write", "*", 1)})
			}
		}
	}
	return managed
}

// Keys travel in a header whose parts these would split.
var usableKey = regexp.MustCompile(`^[^\s,]+$`)

// givenKeys reports false if any is missing or unusable. The user keeps those that it has then.
func (u *User) givenKeys(ctx context.Context, r *status.Report) (keys []rgwadmin.Keys, ok bool) {
	var sources []cephv1.KeySource
	for i, refs := range u.Object.Spec.Keys {
		var pair [2]string
		for half, ref := range []*corev1.SecretKeySelector{refs.AccessKeyRef, refs.SecretKeyRef} {
			secret, found, err := u.Kube.Named.Secret(ctx, u.Object.Namespace, ref.Name)
			if r.Failed(err) {
				return nil, false
			}
			if !found || len(secret.Data[ref.Key]) == 0 {
				r.Wait("KeyMissing", "spec.keys[%d] needs the key %s of the Secret %s; create it", i, ref.Key, ref.Name)
				return nil, false
			}
			pair[half] = strings.TrimSpace(string(secret.Data[ref.Key]))
			if source := (cephv1.KeySource{Name: secret.Name, Namespace: secret.Namespace, UID: string(secret.UID), ResourceVersion: secret.ResourceVersion}); !slices.Contains(sources, source) {
				sources = append(sources, source)
			}
		}
		if !usableKey.MatchString(pair[0]) || strings.Contains(pair[0], "/") || pair[1] == "" || !utf8.ValidString(pair[0]+pair[1]) ||
			slices.ContainsFunc(keys, func(k rgwadmin.Keys) bool { return k.Access == pair[0] }) {
			r.Stall("BadKey", "spec.keys[%d] is not usable; give each pair a secret key, and an access key of its own without spaces, commas or slashes", i)
			return nil, false
		}
		keys = append(keys, rgwadmin.Keys{Access: pair[0], Secret: pair[1]})
	}
	u.Object.Status.Keys = sources
	return keys, true
}

func (u *User) publish(ctx context.Context, keys rgwadmin.Keys, r *status.Report) {
	obj := u.Object
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: obj.Namespace, Name: obj.KeySecretName(),
			Labels:          map[string]string{scope.LabelApp: "rook-ceph-rgw", "user": kube.FitName(obj.Name), LabelStore: u.Store.Name},
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(obj, cephv1.GroupVersion.WithKind("CephObjectStoreUser"))},
		},
		Type: scope.SecretType,
		Data: map[string][]byte{accessKey: []byte(keys.Access), secretKey: []byte(keys.Secret), "Endpoint": []byte(Advertised(u.Store).URL())},
	}
	if g := &u.Store.Spec.Gateway; g.ServesTLS() {
		secret.Data["SSLCertSecretName"] = []byte(g.CertificateSecret())
	}
	switch taken, err := kube.ApplyOwn(ctx, u.Kube, secret); {
	case taken:
		r.Stall("SecretTaken", "the Secret %s exists and does not belong to this user; delete it, or give this resource another name", secret.Name)
	case !r.Failed(err):
		obj.Status.Info = map[string]string{"secretName": secret.Name}
		r.ReadyMessage = "the user's keys are in the Secret " + secret.Name
	}
}
