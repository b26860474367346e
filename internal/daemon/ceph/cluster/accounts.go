package cluster

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// toolboxAccount is the ServiceAccount of Rook's toolbox. Rook's users add their image pull secrets to it.
const toolboxAccount = "rook-ceph-default"

// ensureAccounts creates the toolbox's ServiceAccount if it is missing, and copies its image pull secrets to the
// ServiceAccount "default", which the cluster's pods use. In the pod templates, a changed list of secrets would
// restart every daemon.
func ensureAccounts(ctx context.Context, k *kube.Client, c scope.Cluster) error {
	toolbox, found, err := k.Named.ServiceAccount(ctx, c.Namespace, toolboxAccount)
	if err != nil {
		return err
	}
	if !found {
		account := &corev1.ServiceAccount{ObjectMeta: c.Owner().Meta(toolboxAccount)}
		err := k.Create(ctx, account, client.FieldOwner(kube.FieldManager), client.DisableReadYourWritesConsistency)
		if apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
			return nil
		}
		return client.IgnoreAlreadyExists(err)
	}
	if len(toolbox.ImagePullSecrets) == 0 {
		return nil
	}
	account, found, err := k.Named.ServiceAccount(ctx, c.Namespace, "default")
	if !found {
		return err
	}
	before := account.DeepCopy()
	for _, secret := range toolbox.ImagePullSecrets {
		if !slices.Contains(account.ImagePullSecrets, secret) {
			account.ImagePullSecrets = append(account.ImagePullSecrets, secret)
		}
	}
	if len(account.ImagePullSecrets) == len(before.ImagePullSecrets) {
		return nil
	}
	ctx = audit.As(ctx, audit.Changes, "Updated", "ServiceAccount default",
		"added the image pull secrets of ServiceAccount %s to ServiceAccount default, which the pods use", toolboxAccount)
	return k.Patch(ctx, account, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}),
		client.FieldOwner(kube.FieldManager), client.DisableReadYourWritesConsistency)
}
