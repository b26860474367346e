package identity

import (
	"context"
	"encoding/json"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

const (
	// LabelBackup marks the Secret with a backup. The value is the cluster's namespace.
	LabelBackup = "rookery.io/identity-of"
	keyBackup   = "identity.json"
)

// backup is the content of the Secret that keeps the identity outside the cluster's namespace.
type backup struct {
	Secret      map[string][]byte `json:"secret"`
	Annotations map[string]string `json:"annotations"`
	Endpoints   map[string]string `json:"endpoints"`
}

// BackupKey locates the backup. Another dataDirHostPath means other mon stores, and so another cluster.
func BackupKey(c scope.Cluster) client.ObjectKey {
	name := "rookery-identity-" + c.Namespace + "-" + kube.Hash(c.HostPath())[:8]
	if c.Operator.Namespace == c.Namespace {
		return client.ObjectKey{Namespace: metav1.NamespaceSystem, Name: name}
	}
	return client.ObjectKey{Namespace: c.Operator.Namespace, Name: name}
}

// parseBackup returns a nil Identity if the backup is missing or unreadable.
func parseBackup(c scope.Cluster, secret *corev1.Secret) (content backup, id *Identity) {
	if secret != nil && json.Unmarshal(secret.Data[keyBackup], &content) == nil {
		id, _ = parse(newSecret(c, content.Secret, content.Annotations))
	}
	return content, id
}

// UpdateBackup keeps the backup current. accepted is true if the mons have accepted the identity in this reconcile.
func (id *Identity) UpdateBackup(
	ctx context.Context, k *kube.Client, c scope.Cluster, record *Record, accepted bool,
) error {
	if id.New {
		return nil
	}
	key := BackupKey(c)
	secret, _, err := k.Named.Secret(ctx, key.Namespace, key.Name)
	current := backup{Secret: id.secret.Data, Endpoints: record.object.Data, Annotations: map[string]string{
		annotationNewest: id.secret.Annotations[annotationNewest],
		annotationOldest: id.secret.Annotations[annotationOldest],
	}}
	previous, previousID := parseBackup(c, secret)
	write, archive := planBackup(id, previousID, accepted)
	if err != nil || !write || kube.Hash(previous) == kube.Hash(current) {
		return err
	}
	if archive {
		name := key.Name + "-" + previousID.FSID[:8]
		archiving := audit.As(ctx, audit.Changes, "IdentityArchived", "Secret "+name,
			"moved the backup of the earlier cluster %s to Secret %s/%s, because cluster %s has replaced it",
			previousID.FSID, key.Namespace, name, id.FSID)
		if err := writeBackup(archiving, k, c, name, previous); err != nil {
			return err
		}
	}
	return writeBackup(audit.Record(ctx), k, c, key.Name, current)
}

func writeBackup(ctx context.Context, k *kube.Client, c scope.Cluster, name string, content backup) error {
	text, err := json.Marshal(content)
	if err != nil {
		return err
	}
	labels := map[string]string{LabelBackup: c.Namespace}
	return k.ApplyUncached(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: BackupKey(c).Namespace, Name: name, Labels: labels},
		Data:       map[string][]byte{keyBackup: text},
	})
}

// Recover restores the Secret and the ConfigMap from the backup, if they are missing or older than the backup.
// id is nil if the Secret is missing.
func Recover(ctx context.Context, k *kube.Client, c scope.Cluster, id *Identity) (*Identity, error) {
	live, endpoints := stored{id: id}, &corev1.ConfigMap{}
	hasRecord, err := k.FindLive(ctx, c.Namespace, EndpointsConfigMap, endpoints)
	if err != nil {
		return nil, err
	}
	if hasRecord {
		live.endpoints = kube.Merge(endpoints.Data)
	}
	needsBackup := id == nil || (!hasRecord && !id.New)
	key, secret := BackupKey(c), &corev1.Secret{}
	if !needsBackup {
		// An unreadable backup must not block a complete identity. UpdateBackup reports or replaces it.
		secret, _, _ = k.Named.Secret(ctx, key.Namespace, key.Name)
	} else if err := k.Live.Get(ctx, key, secret); err != nil {
		return id, client.IgnoreNotFound(err)
	}
	content, backupID := parseBackup(c, secret)
	if needsBackup && backupID == nil {
		return nil, damaged("the backup of this cluster's identity in Secret %s cannot be read; restore Secret %s and "+
			"ConfigMap %s from another backup", key, SecretName, EndpointsConfigMap)
	}

	write := planRecovery(live, stored{backupID, content.Endpoints}, statusFSID(c))
	ctx = audit.As(ctx, audit.Changes, "IdentityRecovered", "Secret "+SecretName, "restored the identity from its "+
		"backup in Secret %s, because Secret %s or ConfigMap %s was missing or older", key, SecretName, EndpointsConfigMap)
	if write.endpoints != nil && hasRecord {
		err = k.Edit(ctx, endpoints, func() { endpoints.Data = write.endpoints })
	} else if write.endpoints != nil {
		err = k.Add(ctx, &corev1.ConfigMap{ObjectMeta: c.UnownedMeta(EndpointsConfigMap), Data: write.endpoints})
	}
	switch {
	case err != nil || write.id == nil:
		return id, err
	case id == nil:
		return write.id, k.Add(ctx, write.id.secret)
	default:
		return id, id.replace(ctx, k, *write.id)
	}
}

// Delete deletes the identity of a cluster whose data is wiped. The Secret is deleted last, because its existence
// shows that the cleanup is unfinished.
func Delete(ctx context.Context, k *kube.Client, c scope.Cluster) error {
	secret := &corev1.Secret{}
	err := k.Live.Get(ctx, BackupKey(c), secret)
	ctx = audit.Default(ctx, audit.New(audit.Deletes, "IdentityForgotten", "Secret "+SecretName,
		"deleted the identity of cluster %s and its backup, because the cluster's data is wiped", c.FSID))
	if _, backupID := parseBackup(c, secret); err == nil && mayDeleteBackup(backupID, c.FSID) {
		err = k.Delete(ctx, secret, client.DisableReadYourWritesConsistency)
	}
	if err = errors.Join(client.IgnoreNotFound(err), RemoveFinalizers(ctx, k, c.Namespace)); err != nil {
		return err
	}
	if err := k.RemoveNamed(ctx, c.Namespace, EndpointsConfigMap, &corev1.ConfigMap{}); err != nil {
		return err
	}
	return k.RemoveNamed(ctx, c.Namespace, SecretName, &corev1.Secret{})
}
