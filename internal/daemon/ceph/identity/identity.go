// Package identity stores what is needed to access a cluster's data: its fsid, its mon and admin keys, and its mons'
// addresses. The CephCluster does not own these objects, so they remain when it is deleted.
package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

const (
	// SecretName contains the fsid and the keys.
	SecretName = "rook-ceph-mon"
	// MonKeyringSecret is mounted by the mons.
	MonKeyringSecret = "rook-ceph-mons-keyring"
	// AdminKeyringSecret is for administrators' tools.
	AdminKeyringSecret = "rook-ceph-admin-keyring"

	// AnnotationAwaitingRecovery marks an identity that was restored without its mons. No mon starts until a recovery
	// has removed the annotation. The value is the fsid of the new, empty cluster that the identity replaced, or "".
	AnnotationAwaitingRecovery = "rookery.io/awaiting-recovery"

	protection = "ceph.rook.io/disaster-protection"
	// annotationNew is set until the first quorum. Without it, the operator assumes that there is data.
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
	// New is true if the mons have never formed a quorum.
	New bool
	// Versions are zero if the Secret does not record them.
	Versions Versions

	secret *corev1.Secret
}

// DamagedError reports stored state that is missing or invalid. Only an administrator can fix it.
type DamagedError struct{ Message string }

func (e *DamagedError) Error() string { return e.Message }

func damaged(format string, args ...any) error { return &DamagedError{fmt.Sprintf(format, args...)} }

// Load reads the identity. It returns nil only if the API server confirms that there is none.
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
		FSID: value("fsid"), MonKey: value("mon-secret"), AdminKey: value("ceph-secret"),
		User: cmp.Or(value("ceph-username"), admin), New: secret.Annotations[annotationNew] == "true", secret: secret,
	}
	// A Secret that another operator created has no versions.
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
	return nil, damaged("Secret %s has no valid %s; restore it from a backup", SecretName, bad)
}

// Create creates the identity of a new cluster, unless there are signs of an earlier identity.
func Create(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot) (*Identity, error) {
	hasRecord, err := k.FindLive(ctx, c.Namespace, EndpointsConfigMap, &corev1.ConfigMap{})
	if err != nil {
		return nil, err
	}
	if err := refuseNewIdentity(hasRecord, len(snap.DeploymentsOf(cephv1.ComponentMon)), statusFSID(c)); err != nil {
		return nil, err
	}
	fsid, version := uuid.NewString(), c.Images.Version
	secret := newSecret(c, map[string][]byte{
		"fsid":          []byte(fsid),
		"mon-secret":    []byte(ceph.NewKey(version.KeyType())),
		"ceph-username": []byte(admin),
		"ceph-secret":   []byte(ceph.NewKey(version.KeyType())),
	}, map[string]string{annotationNew: "true", annotationNewest: version.String(), annotationOldest: version.String()})
	ctx = audit.As(ctx, audit.Changes, "IdentityCreated", "Secret "+SecretName,
		"created the fsid %s and the keys of a new cluster, because there is no earlier identity", fsid)
	if err := k.Add(ctx, secret); err != nil {
		return nil, err
	}
	return parse(secret)
}

func newSecret(c scope.Cluster, data map[string][]byte, annotations map[string]string) *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: c.UnownedMeta(SecretName), Type: scope.SecretType, Data: data}
	secret.Annotations, secret.Finalizers = annotations, []string{protection}
	return secret
}

func statusFSID(c scope.Cluster) string {
	return cmp.Or(c.Object.Status.Ceph, &cephv1.CephStatus{}).FSID
}

// Users returns the mons' user and the admin user.
func (id *Identity) Users() (monUser, adminUser ceph.User) {
	const all = "allow *"
	return ceph.User{Entity: "mon.", Key: id.MonKey, Caps: ceph.Caps{"mon": all}},
		ceph.User{Entity: admin, Key: id.AdminKey, Caps: ceph.Caps{"mon": all, "mgr": all, "osd": all, "mds": all}}
}

// Publish protects the identity and writes the keyrings that are derived from it.
func (id *Identity) Publish(ctx context.Context, k *kube.Client, c scope.Cluster) error {
	monUser, adminUser := id.Users()
	adminKeyring := c.Owner().KeyringSecret(AdminKeyringSecret, adminUser)
	adminKeyring.Annotations = c.Spec.Annotations[cephv1.ComponentClusterMetadata]

	_, errAdmin := kube.Apply(audit.Record(ctx), k, adminKeyring)
	_, errMon := kube.Apply(audit.Record(ctx), k, c.Owner().KeyringSecret(MonKeyringSecret, monUser, adminUser))
	return errors.Join(protect(ctx, k, c, id.secret), errAdmin, errMon)
}

// SecretIsBeingDeleted reports whether the Secret has been deleted, so that only its finalizer keeps it.
func (id *Identity) SecretIsBeingDeleted() bool { return id.secret.DeletionTimestamp != nil }

// MarkFirstQuorum records the first quorum. From then on, a mon without a store may only join the other mons.
func (id *Identity) MarkFirstQuorum(ctx context.Context, k *kube.Client) error {
	next := *id
	next.New = false
	return id.replace(ctx, k, next)
}

// RaiseVersions raises the oldest and the newest version that may have written the data. It never lowers either.
func (id *Identity) RaiseVersions(ctx context.Context, k *kube.Client, to Versions) error {
	next := *id
	next.Versions = id.Versions.raisedTo(to)
	return id.replace(ctx, k, next)
}

// SetKeys stores keys that Ceph already accepts.
func (id *Identity) SetKeys(ctx context.Context, k *kube.Client, monKey, adminKey string) error {
	next := *id
	next.MonKey, next.AdminKey = monKey, adminKey
	return id.replace(ctx, k, next)
}

// replace stores a changed copy of the identity. If that fails, id stays as it was.
func (id *Identity) replace(ctx context.Context, k *kube.Client, next Identity) error {
	next.secret = id.secret.DeepCopy()
	err := k.Edit(audit.Record(ctx), next.secret, func() {
		if next.MonKey != id.MonKey || next.AdminKey != id.AdminKey {
			next.secret.Data["mon-secret"], next.secret.Data["ceph-secret"] = []byte(next.MonKey), []byte(next.AdminKey)
		}
		if id.New && !next.New {
			delete(next.secret.Annotations, annotationNew)
		}
		if next.Versions.Newest != id.Versions.Newest {
			kube.Annotate(next.secret, annotationNewest, next.Versions.Newest.String())
		}
		if next.Versions.Oldest != id.Versions.Oldest {
			kube.Annotate(next.secret, annotationOldest, next.Versions.Oldest.String())
		}
	})
	if err == nil {
		*id = next
	}
	return err
}

// Target is what a connection as the admin user needs.
func (id *Identity) Target(mons Mons) ceph.Target {
	// Every reconciler must get the same target, in whatever order it has the mons.
	mons = slices.SortedFunc(slices.Values(mons), func(a, b Mon) int { return strings.Compare(a.ID, b.ID) })
	return ceph.Target{FSID: id.FSID, MonHost: mons.Host(), User: id.User, Key: id.AdminKey}
}

func protect(ctx context.Context, k *kube.Client, c scope.Cluster, obj client.Object) error {
	return k.Edit(audit.Record(ctx), obj, func() {
		kube.MarkManaged(obj)
		obj.SetAnnotations(kube.Merge(obj.GetAnnotations(), c.Spec.Annotations[cephv1.ComponentClusterMetadata]))
		// An object restored from a backup names an owner that no longer exists, and would be garbage-collected.
		obj.SetOwnerReferences(nil)
		if obj.GetDeletionTimestamp() == nil {
			controllerutil.AddFinalizer(obj, protection)
		}
	})
}

// RemoveFinalizers removes the identity's finalizers, so that the namespace of a deleted CephCluster can be deleted
// too.
func RemoveFinalizers(ctx context.Context, k *kube.Client, namespace string) error {
	objects := map[string]client.Object{SecretName: &corev1.Secret{}, EndpointsConfigMap: &corev1.ConfigMap{}}
	for name, obj := range objects {
		found, err := k.Find(ctx, namespace, name, obj)
		if found {
			err = k.Edit(audit.Record(ctx), obj, func() { controllerutil.RemoveFinalizer(obj, protection) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Locate reads the connection details from the cache. It reports false until the cluster's first quorum.
func Locate(ctx context.Context, k *kube.Client, namespace string) (ceph.Target, bool, error) {
	secret, record := &corev1.Secret{}, &corev1.ConfigMap{}
	if found, err := k.Find(ctx, namespace, SecretName, secret); !found {
		return ceph.Target{}, false, err
	}
	if found, err := k.Find(ctx, namespace, EndpointsConfigMap, record); !found {
		return ceph.Target{}, false, err
	}
	id, err := parse(secret)
	if err != nil {
		return ceph.Target{}, false, err
	}
	mons, ok := ParseEndpoints(record.Data["data"])
	if !ok {
		return ceph.Target{}, false, damaged(invalidEntry, "data")
	}
	return id.Target(mons), !id.New, nil
}

// AwaitsRecovery reports whether the identity was restored without its mons.
func (id *Identity) AwaitsRecovery() bool {
	return metav1.HasAnnotation(id.secret.ObjectMeta, AnnotationAwaitingRecovery)
}

// UnusedFSID is the fsid of a cluster that never had a quorum, and whose mons may have stores on the nodes, or "".
func (id *Identity) UnusedFSID() string {
	if id.New {
		return id.FSID
	}
	return id.secret.Annotations[AnnotationAwaitingRecovery]
}

// Become stores the fsid and the keys of a recovered cluster.
func (id *Identity) Become(ctx context.Context, k *kube.Client, fsid, monKey, adminKey string) error {
	if fsid != id.FSID && !id.New {
		return damaged("Secret %s has the fsid %s of a cluster that has had a quorum, so it is not replaced with %s",
			SecretName, id.FSID, fsid)
	}
	secret := id.secret.DeepCopy()
	if err := k.Edit(ctx, secret, func() {
		for key, value := range map[string]string{"fsid": fsid, "mon-secret": monKey, "ceph-secret": adminKey} {
			secret.Data[key] = []byte(value)
		}
		delete(secret.Annotations, annotationNew)
		delete(secret.Annotations, AnnotationAwaitingRecovery)
	}); err != nil {
		return err
	}
	next, err := parse(secret)
	if err == nil {
		*id = *next
	}
	return err
}
