package diskkey

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// LabelBackup marks the Secret with the copy of the key Secrets. The value is the cluster's namespace.
const LabelBackup = "rookery.io/keys-of"

// backupKey locates the Secret that keeps a copy of the key Secrets beside the identity's backup. It has one entry
// for each PVC. No entry is ever dropped: a volume can outlive its PVC and its namespace.
func backupKey(c scope.Cluster) client.ObjectKey {
	return client.ObjectKey{Namespace: identity.BackupKey(c).Namespace, Name: "rookery-osd-keys-" + c.FSID}
}

// loadBackup sets m.backup, and returns the Secret or nil.
func (m *Keeper) loadBackup(ctx context.Context) (*corev1.Secret, error) {
	key := backupKey(m.c)
	secret, found, err := m.kube.Named.Secret(ctx, key.Namespace, key.Name)
	if m.backup = map[string]backupEntry{}; !found {
		return nil, err
	}
	for pvc, text := range secret.Data {
		var entry backupEntry
		// An unreadable entry is replaced by the current Secret, and stays if there is none.
		if json.Unmarshal(text, &entry) == nil {
			m.backup[pvc] = entry
		}
	}
	return secret, nil
}

func (m *Keeper) updateBackup(ctx context.Context, stored *corev1.Secret) (err error) {
	changed, data := map[string]backupEntry{}, map[string][]byte{}
	for pvc := range m.secrets {
		live, last := m.record(pvc), m.backup[pvc]
		if next := nextBackup(live, last); live.FSID == m.c.FSID && toJSON(next) != toJSON(last) {
			changed[pvc], data[pvc] = next, []byte(toJSON(next))
		}
	}
	if len(changed) == 0 {
		return nil
	}
	ctx, key := audit.Record(ctx), backupKey(m.c)
	if stored == nil {
		labels := map[string]string{LabelBackup: m.c.Namespace}
		meta := metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, Labels: labels}
		err = m.kube.Create(ctx, &corev1.Secret{ObjectMeta: meta, Data: data}, client.DisableReadYourWritesConsistency)
	} else {
		next := stored.DeepCopy()
		next.Data = data
		for pvc, text := range stored.Data {
			if data[pvc] == nil {
				data[pvc] = text
			}
		}
		err = m.kube.Patch(ctx, next, client.MergeFromWithOptions(stored, client.MergeFromWithOptimisticLock{}),
			client.DisableReadYourWritesConsistency)
	}
	if err == nil {
		maps.Copy(m.backup, changed)
	} else if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		return nil // The watch lags behind, and triggers another reconcile when it catches up.
	}
	return err
}

func deleteAction() audit.Action {
	return audit.New(audit.Deletes, "DiskKeysDeleted", "the encryption keys",
		"deleted the Secrets with the OSDs' encryption keys and their backup, because the cluster's data is destroyed")
}

// ExpectDelete tells a dry run that a cleanup will end with Delete.
func ExpectDelete(ctx context.Context, snap *scope.Snapshot) {
	if slices.ContainsFunc(encryptedOSDs(snap), func(d *appsv1.Deployment) bool { return d.Labels[labelOSDPVC] != "" }) {
		audit.Expect(ctx, deleteAction())
	}
}

// Delete deletes the key Secrets of a cluster whose data is wiped, and their backup. Keys in a KMS stay there.
func Delete(ctx context.Context, k *kube.Client, c scope.Cluster) error {
	ctx = audit.With(ctx, deleteAction())
	var list corev1.SecretList
	err := k.Live.List(ctx, &list, client.InNamespace(c.Namespace), client.MatchingLabels(c.Owner().Selector()))
	if err != nil {
		return fmt.Errorf("list the Secrets with the OSDs' encryption keys: %w", err)
	}
	for _, secret := range kube.Items[*corev1.Secret](&list) {
		if deletedWithCluster(secret, c.FSID) {
			err = errors.Join(err, k.Remove(ctx, secret))
		}
	}
	backup := &corev1.Secret{}
	if err == nil {
		if err = k.Live.Get(ctx, backupKey(c), backup); err == nil {
			err = k.Delete(ctx, backup, client.DisableReadYourWritesConsistency)
		}
	}
	return client.IgnoreNotFound(err)
}
