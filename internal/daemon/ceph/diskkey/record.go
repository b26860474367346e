package diskkey

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kms/request"
	"github.com/rookery-io/rookery/internal/kube"
)

const (
	// LabelPVC is Rook's label on a key Secret. It names the data PVC.
	LabelPVC = "pvc_name"
	// dataKey is the key of a key Secret that contains the key or, for KMIP, its identifier.
	dataKey = "dmcrypt-key"
	// annotationRecord contains a record without its value. Rook ignores the annotation, and keeps it.
	annotationRecord = "rookery.io/key"
)

// record is the content of a key Secret. Every encrypted data PVC has such a Secret, even if its key is in a KMS, so
// that no edit of the spec makes the operator forget where the key is.
type record struct {
	// Value is the key, or its KMIP identifier. It is not used for another KMS.
	Value []byte `json:"value,omitempty"`
	// KMS has the settings that the OSD uses. It is zero if Value is the key.
	KMS  request.KMS `json:"kms,omitzero"`
	FSID string      `json:"fsid"`
	// Written tells which of two copies is newer. It is zero if the operator has not written the Secret.
	Written time.Time `json:"written"`
}

// recordOf reads a key Secret, which may be nil.
func recordOf(secret *corev1.Secret) (r record) {
	if secret == nil {
		return r
	}
	if json.Unmarshal([]byte(secret.Annotations[annotationRecord]), &r) != nil {
		r = record{}
	}
	r.Value = secret.Data[dataKey]
	return r
}

func (r record) adopted() bool { return !r.Written.IsZero() }

// at returns the record as a cluster writes it at a time. Written increases even if the clock has gone back.
func (r record) at(c scope.Cluster, now time.Time) record {
	if now = now.UTC().Truncate(time.Second); !now.After(r.Written) {
		now = r.Written.Add(time.Second)
	}
	r.FSID, r.Written = cmp.Or(r.FSID, c.FSID), now
	return r
}

// writeRecord creates a key Secret if live is nil, or else changes live unless it has changed since it was read.
// The Secret has no owner, because the data must outlive the CephCluster.
func writeRecord(
	ctx context.Context, k *kube.Client, c scope.Cluster, pvc string, live *corev1.Secret, r record,
) (*corev1.Secret, error) {
	secret := cmp.Or(live.DeepCopy(),
		&corev1.Secret{ObjectMeta: c.UnownedMeta(request.KeyName(pvc)), Type: scope.SecretType})
	fill := func() {
		secret.OwnerReferences = nil
		secret.Labels = kube.Merge(secret.Labels, c.Owner().Selector(), map[string]string{LabelPVC: pvc})
		kube.MarkManaged(secret)
		if secret.Data == nil {
			secret.Data = map[string][]byte{}
		}
		if delete(secret.Data, dataKey); len(r.Value) > 0 {
			secret.Data[dataKey] = r.Value
		}
		r.Value = nil
		kube.Annotate(secret, annotationRecord, toJSON(r))
	}
	if live != nil {
		return secret, k.Edit(ctx, secret, fill)
	}
	fill()
	return secret, k.Add(ctx, secret)
}

// listSecrets returns the cached key Secrets by their PVC. They are shared with the cache.
func listSecrets(ctx context.Context, k *kube.Client, c scope.Cluster) (map[string]*corev1.Secret, error) {
	var list corev1.SecretList
	err := k.List(ctx, &list, client.InNamespace(c.Namespace), client.HasLabels{LabelPVC}, client.UnsafeDisableDeepCopy)
	if err != nil {
		return nil, fmt.Errorf("list the Secrets with the OSDs' encryption keys: %w", err)
	}
	secrets := map[string]*corev1.Secret{}
	for _, secret := range kube.Items[*corev1.Secret](&list) {
		if pvc := secret.Labels[LabelPVC]; secret.Name == request.KeyName(pvc) {
			secrets[pvc] = secret
		}
	}
	return secrets, nil
}

// findSecret returns a PVC's key Secret, or nil if the API server has none.
func findSecret(ctx context.Context, k *kube.Client, c scope.Cluster, pvc string) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	if found, err := k.FindLive(ctx, c.Namespace, request.KeyName(pvc), secret); !found {
		return nil, err
	}
	return secret, nil
}

func toJSON[T record | backupEntry | request.Request](value T) string {
	text, _ := json.Marshal(value) //nolint:errchkjson // plain structs
	return string(text)
}
