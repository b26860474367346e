// Package identity keeps what a cluster cannot be opened without: its fsid, its first keys and its mons' addresses.
// None of it is owned by the CephCluster, so all of it outlives one.
package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

const (
	// SecretName holds the fsid and the keys.
	SecretName = "rook-ceph-mon"
	// MonKeyringSecret is mounted by the mons.
	MonKeyringSecret = "rook-ceph-mons-keyring"
	// AdminKeyringSecret is for administrators' tools.
	AdminKeyringSecret = "rook-ceph-admin-keyring"

	protection = "ceph.rook.io/disaster-protection"
	// annotationNew stands until the first quorum. Its absence is the safe reading: there may be data.
	annotationNew    = "rookery.io/awaiting-first-quorum"
	annotationNewest = "rookery.io/newest-ceph"
	annotationOldest = "rookery.io/oldest-ceph"
	admin            = "client.admin"
)

// Versions are the oldest and the newest Ceph version that may have written the data that a cluster has now.
type Versions struct{ Oldest, Newest ceph.Version }

// Identity is the content of the identity Secret.
type Identity struct {
	FSID     string
	MonKey   string
	User     string
	AdminKey string
	// New says that the mons have never formed a quorum.
	New bool
	// Versions bound what has written the data; zero if that is not recorded.
	Versions Versions

	secret *corev1.Secret
}

// DamagedError says that stored state is there but cannot be used. Only a person can mend that.
type DamagedError struct{ Message string }

func (e *DamagedError) Error() string { return e.Message }

// Load reads the identity; nil if the API server itself says that there is none.
func Load(ctx context.Context, k *kube.Client, namespace string) (*Identity, error) {
	secret := &corev1.Secret{}
	if found, err := k.FindLive(ctx, namespace, SecretName, secret); !found {
		return nil, err
	}
	return parse(secret)
}

func parse(secret *corev1.Secret) (*Identity, error) {
	value := func(key string) string { return strings.TrimSpace(string(secret.Data[key])) }
	id := &Identity{
		FSID: value("fsid"), MonKey: value("mon-secret"), User: cmp.Or(value("ceph-username"), admin), AdminKey: value("ceph-secret"),
		New: secret.Annotations[annotationNew] == "true", secret: secret,
	}
	// Absent from a Secret that was made elsewhere.
	id.Versions.Newest, _ = ceph.ParseVersion(secret.Annotations[annotationNewest])
	id.Versions.Oldest, _ = ceph.ParseVersion(secret.Annotations[annotationOldest])
	bad := ""
	switch {
	case uuid.Validate(id.FSID) != nil:
		bad = "fsid"
	case ceph.KeyTypeOf(id.MonKey) == "":
		bad = "mon-secret"
	case ceph.KeyTypeOf(id.AdminKey) == "":
		bad = "ceph-secret"
	case id.User != admin:
		bad = "ceph-username"
	default:
		return id, nil
	}
	return nil, &DamagedError{fmt.Sprintf("the Secret %s has no valid %s; restore it from a backup", SecretName, bad)}
}

// Create makes the identity of a new cluster, unless something shows that there was one before.
func Create(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot) (*Identity, error) {
	endpoints, err := k.FindLive(ctx, c.Namespace, EndpointsConfigMap, &corev1.ConfigMap{})
	if err != nil {
		return nil, err
	}
	if st := c.Object.Status.Ceph; endpoints || len(snap.DeploymentsOf(cephv1.ComponentMon)) > 0 || (st != nil && st.FSID != "") {
		return nil, &DamagedError{fmt.Sprintf("the Secret %s with this cluster's fsid and keys is gone; restore it from a backup. "+
			"To start a new, empty cluster instead, delete the CephCluster and the ConfigMap %s first", SecretName, EndpointsConfigMap)}
	}

	secret := &corev1.Secret{ObjectMeta: c.UnownedMeta(SecretName), Type: scope.SecretType, Data: map[string][]byte{
		"fsid":          []byte(uuid.NewString()),
		"mon-secret":    []byte(ceph.NewKey(c.Images.Version.KeyType())),
		"ceph-username": []byte(admin),
		"ceph-secret":   []byte(ceph.NewKey(c.Images.Version.KeyType())),
	}}
	secret.Annotations = map[string]string{annotationNew: "true", annotationNewest: c.Images.Version.String(), annotationOldest: c.Images.Version.String()}
	secret.Finalizers = []string{protection}
	if err := k.Add(ctx, secret); err != nil {
		return nil, err
	}
	audit.Note(ctx, "IdentityCreated", "", "%s", "created the cluster "+string(secret.Data["fsid"]))
	return parse(secret)
}

// Publish protects the identity and writes the keyrings that are derived from it.
func (id *Identity) Publish(ctx context.Context, k *kube.Client, c scope.Cluster) error {
	adminUser := ceph.User{Entity: admin, Key: id.AdminKey, Caps: ceph.Caps{"mon": "allow *", "mgr": "allow *", "osd": "allow *", "mds": "allow *"}}
	monUser := ceph.User{Entity: "mon.", Key: id.MonKey, Caps: ceph.Caps{"mon": "allow *"}}
	adminKeyring := c.Owner().KeyringSecret(AdminKeyringSecret, adminUser)
	adminKeyring.Annotations = c.Spec.Annotations[cephv1.ComponentClusterMetadata]

	_, errAdmin := kube.Apply(ctx, k, adminKeyring)
	_, errMon := kube.Apply(ctx, k, c.Owner().KeyringSecret(MonKeyringSecret, monUser, adminUser))
	return errors.Join(protect(ctx, k, c, id.secret), errAdmin, errMon)
}

// Doomed reports whether someone has deleted the Secret, so that only its finalizer still holds it.
func (id *Identity) Doomed() bool { return id.secret.DeletionTimestamp != nil }

// MarkFormed records the first quorum. From then on a mon without a store may only join the others.
func (id *Identity) MarkFormed(ctx context.Context, k *kube.Client) error {
	if err := k.Edit(ctx, id.secret, func() { delete(id.secret.Annotations, annotationNew) }); err != nil {
		return err
	}
	id.New = false
	return nil
}

// Raise records that a version may have written data, or that none older than one still does. Neither bound ever falls.
func (id *Identity) Raise(ctx context.Context, k *kube.Client, to Versions) error {
	return k.Edit(ctx, id.secret, func() {
		if to.Newest.Compare(id.Versions.Newest) > 0 {
			id.Versions.Newest = to.Newest
			kube.Annotate(id.secret, annotationNewest, to.Newest.String())
		}
		if to.Oldest.Compare(id.Versions.Oldest) > 0 {
			id.Versions.Oldest = to.Oldest
			kube.Annotate(id.secret, annotationOldest, to.Oldest.String())
		}
	})
}

// SetKeys stores keys that Ceph already accepts.
func (id *Identity) SetKeys(ctx context.Context, k *kube.Client, monKey, adminKey string) error {
	err := k.Edit(ctx, id.secret, func() {
		if monKey != id.MonKey || adminKey != id.AdminKey {
			id.secret.Data["mon-secret"], id.secret.Data["ceph-secret"] = []byte(monKey), []byte(adminKey)
		}
	})
	if err != nil {
		return err
	}
	id.MonKey, id.AdminKey = monKey, adminKey
	return nil
}

// Target is what a connection as the administrator needs.
func (id *Identity) Target(mons Mons) ceph.Target {
	return ceph.Target{FSID: id.FSID, MonHost: mons.Host(), User: id.User, Key: id.AdminKey}
}

func protect(ctx context.Context, k *kube.Client, c scope.Cluster, obj client.Object) error {
	return k.Edit(ctx, obj, func() {
		kube.MarkManaged(obj)
		obj.SetAnnotations(kube.Merge(obj.GetAnnotations(), c.Spec.Annotations[cephv1.ComponentClusterMetadata]))
		// One restored from a backup names an owner that is gone, and would be collected.
		obj.SetOwnerReferences(nil)
		if obj.GetDeletionTimestamp() == nil {
			controllerutil.AddFinalizer(obj, protection)
		}
	})
}

// Release lifts the protection when the CephCluster goes, so that its namespace can be deleted. The objects stay.
func Release(ctx context.Context, k *kube.Client, namespace string) error {
	for name, obj := range map[string]client.Object{SecretName: &corev1.Secret{}, EndpointsConfigMap: &corev1.ConfigMap{}} {
		found, err := k.Find(ctx, namespace, name, obj)
		if found {
			err = k.Edit(ctx, obj, func() { controllerutil.RemoveFinalizer(obj, protection) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}
