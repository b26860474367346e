package rgw

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// Account manages a CephObjectStoreAccount during one reconcile.
type Account struct {
	Access
	Object *cephv1.CephObjectStoreAccount
}

// generatedID depends on the resource's name and not on its UID, so a restored resource finds its account again.
func generatedID(obj *cephv1.CephObjectStoreAccount) string {
	sum := sha256.Sum256([]byte(obj.Namespace + "/" + obj.Name))
	return fmt.Sprintf("RGW%017d", binary.BigEndian.Uint64(sum[:])%1e17)
}

// Find returns the account that the resource describes, or nil if that does not exist. Without a known id, the
// resource adopts the account that has its name.
func (a Account) Find(ctx context.Context) (*rgwadmin.Account, error) {
	known := cmp.Or(a.Object.Status.AccountID, a.Object.Spec.AccountID)
	live, err := a.Admin.Account(ctx, cmp.Or(known, generatedID(a.Object)))
	if live != nil || err != nil || known != "" {
		return live, err
	}
	return a.Admin.AccountNamed(ctx, a.Object.AccountName())
}

// Ensure writes the account, its root user and that user's Secret.
func (a Account) Ensure(ctx context.Context, r *status.Report) {
	obj := a.Object
	live, err := a.Find(ctx)
	if rgwadmin.HasStatus(err, http.StatusMethodNotAllowed) {
		r.Stall("NotInThisCeph", "the gateways of the store %s have no accounts; upgrade to Ceph 19 or later", a.Store.Name)
		return
	}
	if r.Failed(err) {
		return
	}
	found := cmp.Or(live, &rgwadmin.Account{ID: cmp.Or(obj.Status.AccountID, obj.Spec.AccountID, generatedID(obj))})
	want := rgwadmin.Account{ID: found.ID, Name: obj.AccountName()}
	if !a.isFree(ctx, want, r) {
		return
	}
	ctx = audit.As(ctx, audit.Changes, "AccountSaved", "account "+obj.Name,
		"wrote the account %s to the store %s, to match the spec", want.Name, a.Store.Name)
	if live == nil {
		err = a.Admin.CreateAccount(ctx, want)
	} else if live.Name != want.Name {
		err = a.Admin.RenameAccount(ctx, want)
	}
	if rgwadmin.HasStatus(err, http.StatusConflict) {
		r.Stall("NameTaken", "another account of the store has the name %s; set spec.name to another name", want.Name)
		return
	}
	if !r.Failed(err) {
		obj.Status.AccountID, r.ReadyMessage = want.ID, "the account has the id "+want.ID
		a.ensureRootUser(ctx, r)
	}
}

// isFree stalls a resource that would adopt the account of another resource. Of two new resources, the older wins.
func (a Account) isFree(ctx context.Context, want rgwadmin.Account, r *status.Report) bool {
	var list cephv1.CephObjectStoreAccountList
	obj := a.Object
	if obj.Status.AccountID != "" {
		return true
	}
	if r.Failed(a.Kube.List(ctx, &list, client.InNamespace(obj.Namespace), client.UnsafeDisableDeepCopy)) {
		return false
	}
	for _, other := range kube.Items[*cephv1.CephObjectStoreAccount](&list) {
		isOlder := cmp.Or(other.CreationTimestamp.Compare(obj.CreationTimestamp.Time), cmp.Compare(other.Name, obj.Name)) < 0
		same := cmp.Or(other.Status.AccountID, other.Spec.AccountID) == want.ID || other.AccountName() == want.Name
		if other.Name != obj.Name && other.Spec.Store == obj.Spec.Store && same && (other.Status.AccountID != "" || isOlder) {
			r.Stall("NameTaken", "the CephObjectStoreAccount %s has the same name or id in the store; set spec.name and "+
				"spec.accountID to other values", other.Name)
			return false
		}
	}
	return true
}

// rootUser returns the root user that this operator or Rook has created, or nil. Rook names it after the UID.
func (a Account) rootUser(ctx context.Context) (user *rgwadmin.User, err error) {
	for _, id := range []string{a.rootUserID(), string(a.Object.UID)} {
		if id != "" && user == nil && err == nil {
			user, err = a.Admin.User(ctx, id)
		}
	}
	if user != nil && user.AccountID != a.Object.Status.AccountID {
		return nil, fmt.Errorf("the user %s is not in the account; remove that user", user.ID)
	}
	return user, err
}

// No CephObjectStoreUser can have this id, because a resource's name has no capital letters.
func (a Account) rootUserID() string { return a.Object.Status.AccountID + "-root" }

func (a Account) ensureRootUser(ctx context.Context, r *status.Report) {
	obj := a.Object
	live, err := a.rootUser(ctx)
	if r.Failed(err) {
		return
	}
	if obj.Spec.RootUser.SkipCreate {
		if !r.Failed(a.removeRootUser(ctx, live)) &&
			!r.Failed(a.Kube.RemoveOwn(ctx, obj, obj.RootSecretName(), &corev1.Secret{})) {
			obj.Status.RootAccountSecretName = ""
		}
		return
	}
	before, user := kube.Hash(live), cmp.Or(live, rgwadmin.NewUser(a.rootUserID(), "account/"+obj.Name))
	if live == nil {
		user.JoinAccount(obj.Status.AccountID)
		user.Type = rgwadmin.RootUser
	}
	user.DisplayName = cmp.Or(obj.Spec.RootUser.DisplayName, fmt.Sprintf("root-%.59s", obj.Name))
	if len(user.OwnKeys()) == 0 {
		// After a deletion that Ceph refused, the Secret still has the keys that applications use.
		secret := &corev1.Secret{}
		if _, err := a.Kube.Find(ctx, obj.Namespace, obj.RootSecretName(), secret); r.Failed(err) {
			return
		}
		user.SetKeys(cmp.Or(keysIn(secret), rgwadmin.NewKeys()))
	}
	if kube.Hash(user) != before && r.Failed(a.Admin.SaveUser(ctx, user)) {
		return
	}
	labels := map[string]string{
		"cephObjectStoreAccountName": kube.FitName(obj.Name), "cephObjectStoreName": a.Store.Name,
		"cephObjectStoreNamespace": obj.Namespace,
	}
	if keys := user.OwnKeys()[0]; a.publishKeys(ctx, obj, obj.RootSecretName(), labels, keys, r) {
		obj.Status.RootAccountSecretName = obj.RootSecretName()
		a.HasSynced(ctx, user.ID, keys, r)
	}
}

func (a Account) removeRootUser(ctx context.Context, live *rgwadmin.User) error {
	if live == nil {
		return nil
	}
	return a.Admin.RemoveUser(ctx, live.ID)
}

// Contents names the account's buckets. It returns "" if there are none, or if the account has no root user to ask
// for. Ceph also refuses to delete an account that has buckets.
func (a Account) Contents(ctx context.Context) (string, error) {
	root, err := a.rootUser(ctx)
	if root == nil {
		return "", err
	}
	buckets, err := a.Admin.BucketsOf(ctx, root.ID)
	if len(buckets) == 0 {
		return "", err
	}
	return "the account owns these buckets: " + status.List(buckets), nil
}

// Destroy removes the root user and the account. If Ceph refuses, contents says what the account may still have.
func (a Account) Destroy(ctx context.Context, live *rgwadmin.Account) (contents string, err error) {
	root, err := a.rootUser(ctx)
	if err == nil {
		err = a.removeRootUser(ctx, root)
	}
	if err == nil {
		err = a.Admin.RemoveAccount(ctx, *live)
	}
	if rgwadmin.HasStatus(err, http.StatusConflict) {
		return "the account still has buckets, users, roles, groups or topics", nil
	}
	return "", err
}
