package csi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// revokeOldest removes the oldest set of users if the spec does not keep it and no volume is mounted with it.
// The drivers' Secrets must already contain the current set.
func revokeOldest(
	ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, record *userSets, r *status.Report,
) {
	// The snapshot's time would be too early: it is from before the Secrets were written.
	now, keep := time.Now(), int(c.Spec.Security.Cephx.CSI.KeepPriorKeyCountMax)
	var seen usage
	if len(record.surplus(keep)) > 0 {
		seen = observeUsage(ctx, k, client, c.Namespace)
	}
	p := planRevocation(*record, keep, &seen, now)
	p.Run(ctx, r, func(ctx context.Context, op operation) error {
		if op.store == nil {
			return cmp.Or(ceph.Together(op.removeUsers, func(user string) error { return client.RemoveUser(ctx, user) })...)
		}
		*record = *op.store
		return ceph.SaveRecord(ctx, client, recordKey, record)
	})
}

func observeUsage(ctx context.Context, k *kube.Client, client *ceph.Client, namespace string) usage {
	var attachments storagev1.VolumeAttachmentList
	var volumes corev1.PersistentVolumeList
	sessions, err := client.Sessions(ctx)
	if err != nil {
		return usage{unknown: fmt.Sprintf("the mons' clients cannot be listed (%v)", err)}
	}
	if err := errors.Join(k.Live.List(ctx, &attachments), k.Live.List(ctx, &volumes)); err != nil {
		return usage{unknown: fmt.Sprintf("the attached volumes cannot be listed (%v)", err)}
	}
	return usage{namespace: namespace, sessions: sessions, attachments: attachments.Items, volumes: volumes.Items}
}
